"""SEC 1, FIPS 186 and RFC 6979 on Python integers, in variable time: never for real keys."""

import hmac
from collections.abc import Iterator

from motecrypt.curves import Curve, Point


def scalar(curve: Curve, value: int) -> bytes:
    return value.to_bytes(curve.order_bytes, "big")


def coordinate(curve: Curve, value: int) -> bytes:
    return value.to_bytes(curve.field_bytes, "big")


def encode(curve: Curve, point: Point) -> bytes:
    assert point is not None
    return b"\x04" + coordinate(curve, point[0]) + coordinate(curve, point[1])


def signature(curve: Curve, r: int, s: int) -> bytes:
    return scalar(curve, r) + scalar(curve, s)


def leftmost(curve: Curve, data: bytes) -> int:
    return int.from_bytes(data, "big") >> max(0, 8 * len(data) - curve.n.bit_length())


def nonces(curve: Curve, key: int, digest: bytes, hedge: bytes) -> Iterator[int]:
    seed = scalar(curve, key) + scalar(curve, leftmost(curve, digest) % curve.n) + hedge
    k, v = bytes(32), b"\x01" * 32
    for separator in (b"\x00", b"\x01"):
        k = hmac.digest(k, v + separator + seed, "sha256")
        v = hmac.digest(k, v, "sha256")
    while True:
        v = hmac.digest(k, v, "sha256")
        if 0 < leftmost(curve, v) < curve.n:
            yield leftmost(curve, v)
        k = hmac.digest(k, v + b"\x00", "sha256")
        v = hmac.digest(k, v, "sha256")


def sign(curve: Curve, key: int, digest: bytes, hedge: bytes = b"") -> bytes:
    for nonce in nonces(curve, key, digest, hedge):
        point = curve.multiply(nonce, curve.base)
        r = point[0] % curve.n if point else 0
        s = (leftmost(curve, digest) + r * key) * pow(nonce, -1, curve.n) % curve.n
        if r and s:
            return signature(curve, r, s)
    raise AssertionError
