"""Finds the mix-up behind a refused signature, by undoing each known one until it verifies."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric import ec, utils

from motecrypt.api import CurveApi, Status
from motecrypt.keys.files import chunks, is_stream
from motecrypt.keys.key import Key, from_scalar
from motecrypt.keys.named_curves import NAMED_CURVES
from motecrypt.keys.points import load_point, reverse_halves
from motecrypt.keys.signatures import packaging_warning, stream

_HASHES = {
    "sha1": "SHA-1",
    "sha224": "SHA-224",
    "sha256": "SHA-256",
    "sha384": "SHA-384",
    "sha512": "SHA-512",
    "sha3_256": "SHA3-256",
}


@dataclass(frozen=True)
class Attempt:
    api: CurveApi
    key: Key
    file: Path
    head: bytes
    """The file's first bytes."""
    digest: bytes

    def verifies(self, signature: bytes, digest: bytes, point: bytes | None = None) -> bool:
        # Zeros on the left keep the value of a digest that is too short for the library.
        digest = digest.rjust(self.key.curve.width, b"\0")
        return self.api.verify(signature, point or self.key.point, digest) == Status.OK

    @property
    def scalar(self) -> int | None:
        return self.key.private.private_numbers().private_value if self.key.private else None


def _hashing(attempt: Attempt, signature: bytes) -> Iterator[str]:
    name, digest = attempt.key.curve.hash.name, attempt.digest
    spellings = (digest, digest.hex().encode(), f"{digest.hex()}\n".encode())
    if any(attempt.verifies(signature, hashlib.new(name, s).digest()) for s in spellings):
        yield "hashed twice: the signer hashed the file's digest again: give it the file itself"
    if attempt.head and attempt.verifies(signature, attempt.head):
        yield (
            "not hashed: the signer took the file's own bytes as the digest: "
            f"sign its {_HASHES[name]}, or if it is a digest, check the file that it came from"
        )
    if attempt.verifies(signature, digest.hex().encode()):
        yield "digest in hex: the signer took the digest's hex digits as bytes: decode them first"


def _byte_order(attempt: Attempt, signature: bytes) -> Iterator[str]:
    curve, width = attempt.key.curve, attempt.key.curve.width
    signatures = {
        "": signature,
        "each half of the signature": reverse_halves(signature),
        "the whole signature": signature[::-1],
    }
    digests = {"": attempt.digest, "the digest": attempt.digest[::-1]}
    points = {"": attempt.key.point}
    if attempt.scalar:
        scalar = int.from_bytes(attempt.scalar.to_bytes(width, "big"), "little")
        if scalar < curve.parameters.n:
            points["the private key"] = from_scalar(curve, scalar).point
    for in_key, point in points.items():
        for in_signature, raw in signatures.items():
            for in_digest, digest in digests.items():
                parts = " and ".join(filter(None, (in_key, in_signature, in_digest)))
                if parts and attempt.verifies(raw, digest, point):
                    yield f"reversed bytes: it verifies with {parts} reversed: use big-endian"
    if attempt.verifies(signature[width:] + signature[:width], attempt.digest):
        yield "swapped halves: the signature has s before r: write r first"


def _halves(signature: bytes) -> tuple[int, int]:
    middle = len(signature) // 2
    return int.from_bytes(signature[:middle], "big"), int.from_bytes(signature[middle:], "big")


def _other_curves(attempt: Attempt, signature: bytes) -> Iterator[str]:
    """A private key or a compressed point also means something on other curves of its size."""
    key, der = attempt.key, utils.encode_dss_signature(*_halves(signature))
    for curve in NAMED_CURVES:
        if curve is key.curve or curve.width > key.curve.width:
            continue
        try:
            if attempt.scalar:
                public = ec.derive_private_key(attempt.scalar, curve.openssl).public_key()
            elif point := load_point(curve, key.encoding or key.point):
                public = point
            else:
                continue
            public.verify(der, attempt.digest, ec.ECDSA(utils.Prehashed(key.curve.hash)))
        except (InvalidSignature, UnsupportedAlgorithm, ValueError):
            continue
        yield f"wrong curve: it verifies on {curve.label}: sign on {key.curve.label}"


def _other_hashes(attempt: Attempt, signature: bytes) -> Iterator[str]:
    if is_stream(attempt.file):
        return
    expected = attempt.key.curve.hash.name
    hashers = {name: hashlib.new(name) for name in _HASHES if name != expected}
    stream(attempt.file, *(hasher.update for hasher in hashers.values()))
    for name, hasher in hashers.items():
        if attempt.verifies(signature, hasher.digest()):
            yield f"wrong hash: the signer used {_HASHES[name]}: sign with {_HASHES[expected]}"


def _is_possible(key: Key, signature: bytes) -> bool:
    """Return whether any key and file have this signature: r must come from a point's X."""
    curve, (r, s) = key.curve.parameters, _halves(signature)
    if not (0 < r < curve.n and 0 < s < curve.n):
        return False
    candidates = (x.to_bytes(key.curve.width, "big") for x in (r, r + curve.n) if x < curve.p)
    return any(load_point(key.curve, b"\2" + x) for x in candidates)


def _appended(attempt: Attempt, signature: bytes) -> Iterator[str]:
    if is_stream(attempt.file):
        return
    hasher, left = (
        hashlib.new(attempt.key.curve.hash.name),
        attempt.file.stat().st_size - len(signature),
    )
    for chunk in chunks(attempt.file):
        hasher.update(chunk[: max(left, 0)])
        left -= len(chunk)
    if attempt.verifies(signature, hasher.digest()):
        yield f"signature appended: check the file without its last {len(signature)} bytes"


def explain(attempt: Attempt, readings: list[bytes]) -> str:
    """Return one line: the cause, and the remedy."""
    for theory in (_hashing, _byte_order, _other_curves, _other_hashes, _appended):
        for signature in readings:
            for cause in theory(attempt, signature):
                return cause
    if not any(_is_possible(attempt.key, signature) for signature in readings):
        return (
            f"no match: no {attempt.key.curve.label} key gives this signature, so it is damaged "
            "or from another curve: sign the file again"
        )
    warning = packaging_warning(attempt.head)
    return "no match: the file or the signature has changed, or another key signed it" + (
        f" (the file {warning})" if warning else ""
    )
