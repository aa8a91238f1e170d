"""The table of curves, and plain affine arithmetic on them."""

from dataclasses import dataclass

Point = tuple[int, int] | None
"""An affine point. None is the point at infinity."""


@dataclass(frozen=True)
class Curve:
    """y^2 = x^3 - 3x + b modulo p, with a group of prime order n."""

    name: str
    title: str
    p: int
    b: int
    n: int
    base: tuple[int, int]
    comb_tables: int
    """More tables cost flash, and save doublings."""
    oid: str = "2.999"
    """Names the curve in a SubjectPublicKeyInfo. The default is the arc for examples."""

    @property
    def a(self) -> int:
        return -3

    @property
    def field_bytes(self) -> int:
        return (self.p.bit_length() + 7) // 8

    @property
    def order_bytes(self) -> int:
        return (self.n.bit_length() + 7) // 8

    def negate(self, point: Point) -> Point:
        return None if point is None else (point[0], -point[1] % self.p)

    def add(self, left: Point, right: Point) -> Point:
        if left is None or right is None:
            return left or right
        if left == self.negate(right):
            return None
        (x1, y1), (x2, y2) = left, right
        rise, run = (3 * x1 * x1 + self.a, 2 * y1) if left == right else (y2 - y1, x2 - x1)
        slope = rise * pow(run, -1, self.p)
        x3 = (slope * slope - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p

    def multiply(self, scalar: int, point: Point) -> Point:
        """Return scalar times point, in variable time: for tables and tests only."""
        result: Point = None
        for bit in bin(scalar % self.n)[2:]:
            result = self.add(result, result)
            if bit == "1":
                result = self.add(result, point)
        return result


P256 = Curve(
    name="p256",
    title="NIST P-256 (secp256r1, prime256v1)",
    p=2**256 - 2**224 + 2**192 + 2**96 - 1,
    b=0x5AC635D8AA3A93E7B3EBBD55769886BC651D06B0CC53B0F63BCE3C3E27D2604B,
    n=0xFFFFFFFF00000000FFFFFFFFFFFFFFFFBCE6FAADA7179E84F3B9CAC2FC632551,
    base=(
        0x6B17D1F2E12C4247F8BCE6E563A440F277037D812DEB33A0F4A13945D898C296,
        0x4FE342E2FE1A7F9B8EE7EB4A7C0F9E162BCE33576B315ECECBB6406837BF51F5,
    ),
    comb_tables=4,
    oid="1.2.840.10045.3.1.7",
)

CURVES = (P256,)
