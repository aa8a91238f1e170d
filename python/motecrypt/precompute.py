"""The table that verify_precomputed reads. docs/api.md gives its format."""

from dataclasses import replace

from motecrypt.curves import Curve
from motecrypt.generate.comb import Comb
from motecrypt.generate.constants import stored_radix

VERSION = 1


def precomputed_table(curve: Curve, point: tuple[int, int], tables: int | None = None) -> bytes:
    """Return the table for a public key, by default with as many parts as the base point's."""
    x, y = point
    if (y * y - x**3 - curve.a * x - curve.b) % curve.p:
        raise ValueError(f"the point is not on {curve.name}")
    comb = Comb(replace(curve, comb_tables=tables or curve.comb_tables))
    header = b"MCPT" + bytes([VERSION, comb.tables]) + (curve.n % 2**16).to_bytes(2, "big")
    return header + b"".join(comb.entries(point, stored_radix(curve)))
