"""Builds signatures and points with chosen properties, on the package's model."""

from motecrypt.model import coordinate, encode, leftmost, scalar, sign, signature

__all__ = [
    "coordinate",
    "digest_of",
    "encode",
    "leftmost",
    "lift",
    "scalar",
    "sign",
    "signature",
    "with_multipliers",
]


def digest_of(curve, value):
    """Return a 32-byte digest that signs as this integer."""
    return (value << 256 - curve.n.bit_length()).to_bytes(32, "big")


def with_multipliers(curve, u1, u2, r):
    """Return a signature and a digest whose verification computes u1 G + u2 Q."""
    s = r * pow(u2, -1, curve.n) % curve.n
    return signature(curve, r, s), digest_of(curve, u1 * s % curve.n)


def lift(curve, x):
    """Return a point with this x, or None. p is 3 modulo 4."""
    square = (x**3 + curve.a * x + curve.b) % curve.p
    y = pow(square, (curve.p + 1) // 4, curve.p)
    return (x, y) if y * y % curve.p == square else None
