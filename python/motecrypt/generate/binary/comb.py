"""The combs of binary curves, in lambda coordinates. src/binary/lambda.h describes them."""

from dataclasses import dataclass
from functools import cache

from motecrypt.binary_curves import BinaryCurve
from motecrypt.generate.comb import TEETH, SignedComb
from motecrypt.generate.constants import element_macro, element_row
from motecrypt.generate.layout import register_bytes
from motecrypt.group import Point


def shift(curve: BinaryCurve) -> int:
    """Return the even s for which a + s^2 + s is 0 or 1. Adding sx to y gives the curve that a."""
    return curve.field.half_trace(curve.a) & ~1


@dataclass(frozen=True)
class BinaryComb(SignedComb):
    curve: BinaryCurve

    def coordinates(self, base: Point) -> list[int]:
        """Return x and then lambda for every entry, table by table."""
        s, divide = shift(self.curve), self.curve.field.divide
        return [value for x, y in self.points(base) for value in (x, x ^ divide(y, x) ^ s)]


def default_tables(curve: BinaryCurve) -> int:
    """A second table spares about an eighth of the products, and a third a twentieth."""
    return 3 if 160 <= curve.field_bits < 200 else 2 if curve.n.bit_length() >= 2 * TEETH else 1


@cache
def base_comb(curve: BinaryCurve) -> BinaryComb:
    """Return the base point's comb. A tiny order may need more columns to miss infinity."""
    for spare_columns in range(curve.n.bit_length() // 2 + 2):
        comb = BinaryComb(curve, default_tables(curve), spare_columns)
        if comb.columns * comb.tables > 1 and comb.misses_infinity():
            return comb
    raise ValueError(f"every comb of {curve.name} has an entry at infinity")


def parameters(curve: BinaryCurve) -> dict[str, int]:
    """Return the curve's COMB_ parameters."""
    comb = base_comb(curve)
    return {
        "COMB_SHAPE": comb.shape,
        "COMB_COLUMNS": comb.columns,
        "COMB_GUARDED": comb.guarded_additions(),
    }


def comb_array(curve: BinaryCurve) -> str:
    """Return the C that defines the base point's comb, with one element of the field a line."""
    comb, width, symbol = base_comb(curve), register_bytes(curve), f"mote_{curve.name}_comb"
    values = (shift(curve), *comb.coordinates(curve.base))
    lines = [element_row(value.to_bytes(width, "little")) for value in values]
    body = "\n".join(lines)
    return f"""{element_macro(width)}
/* The shift, and then each entry's x and lambda. */
const uint8_t {symbol}[{width * len(lines)}] MOTE_IN_FLASH({symbol}) = {{
{body}
}};
"""
