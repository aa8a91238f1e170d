"""SEC 1, FIPS 186 and RFC 6979 on Python integers, for cases that OpenSSL cannot be asked."""

import hmac


def scalar(curve, value):
    return value.to_bytes(curve.order_bytes, "big")


def coordinate(curve, value):
    return value.to_bytes(curve.field_bytes, "big")


def encode(curve, point):
    return b"\x04" + coordinate(curve, point[0]) + coordinate(curve, point[1])


def signature(curve, r, s):
    return scalar(curve, r) + scalar(curve, s)


def leftmost(curve, data):
    return int.from_bytes(data, "big") >> max(0, 8 * len(data) - curve.n.bit_length())


def digest_of(curve, value):
    """Return a 32-byte digest that signs as this integer."""
    return (value << 256 - curve.n.bit_length()).to_bytes(32, "big")


def nonces(curve, key, digest, hedge):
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


def sign(curve, key, digest, hedge=b""):
    for nonce in nonces(curve, key, digest, hedge):
        r = curve.multiply(nonce, curve.base)[0] % curve.n
        s = (leftmost(curve, digest) + r * key) * pow(nonce, -1, curve.n) % curve.n
        if r and s:
            return signature(curve, r, s)
    raise AssertionError


def with_multipliers(curve, u1, u2, r):
    """Return a signature and a digest whose verification computes u1 G + u2 Q."""
    s = r * pow(u2, -1, curve.n) % curve.n
    return signature(curve, r, s), digest_of(curve, u1 * s % curve.n)


def lift(curve, x):
    """Return a point with this x, or None. p is 3 modulo 4."""
    square = (x**3 + curve.a * x + curve.b) % curve.p
    y = pow(square, (curve.p + 1) // 4, curve.p)
    return (x, y) if y * y % curve.p == square else None
