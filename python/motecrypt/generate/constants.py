"""The bytes that a curve keeps in flash, for a back end whose field elements carry a factor R."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from math import isqrt
from typing import Literal

from motecrypt.curves import Curve
from motecrypt.generate.comb import Comb
from motecrypt.generate.layout import register_bytes

Pieces = tuple[tuple[str, bytes], ...]

_DIRECTIVES = (("quad", 8), ("long", 4), ("short", 2))


@dataclass(frozen=True)
class Table:
    """A named array in flash, in captioned pieces."""

    symbol: str
    pieces: Pieces

    @property
    def size(self) -> int:
        return sum(len(data) for _, data in self.pieces)


def hex_rows(data: bytes) -> Iterator[str]:
    for start in range(0, len(data), 16):
        yield ", ".join(f"0x{byte:02x}" for byte in data[start : start + 16])


def data_rows(data: bytes) -> Iterator[str]:
    """Yield the GNU assembler's directives for an even number of bytes, on a little-endian CPU."""
    directive, unit = next(kind for kind in _DIRECTIVES if len(data) % kind[1] == 0)
    values = [f"0x{data[i : i + unit][::-1].hex()}" for i in range(0, len(data), unit)]
    for start in range(0, len(values), 32 // unit):
        yield f".{directive} {','.join(values[start : start + 32 // unit])}"


def element_macro(width: int) -> str:
    """Return the C that element_row needs, for elements of a multiple of four bytes."""
    names = [f"w{index}" for index in range(width // 4)]
    return f"""/* E lays out an element's hexadecimal words as little-endian bytes. */
#define W(w) (w) & 255, (w) >> 8 & 255, (w) >> 16 & 255, (w) >> 24
#define E({", ".join(reversed(names))}) \\
    {", ".join(f"W(0x##{name}##UL)" for name in names)}
"""


def element_row(data: bytes) -> str:
    """Return a C initialiser for one little-endian element."""
    return f"E({data[::-1].hex(',', 4)}),"


def divsteps(modulus: int) -> int:
    """Return enough half-delta divsteps for a modulus.

    Bernstein and Harrison's HOL Light theorem: 9437 * bits + 1 <= 4096 * steps suffices.
    """
    return -(-(9437 * modulus.bit_length() + 1) // 4096)


def stored_radix(curve: Curve) -> int:
    """Return the factor on the coordinates of a precomputed table. Stored tables fix it."""
    return 1 << 8 * (curve.field_bytes // 2)


def portable_radix(curve: Curve) -> int:
    return 1 << 8 * register_bytes(curve)


PARAMETERS: dict[str, Callable[[Curve, int], int]] = {
    "REGISTER_BYTES": lambda curve, _: register_bytes(curve),
    "FIELD_BITS": lambda curve, _: curve.p.bit_length(),
    "ORDER_BITS": lambda curve, _: curve.n.bit_length(),
    "DIVSTEPS": lambda curve, _: divsteps(max(curve.p, curve.n)),
    "COMB_SHAPE": lambda curve, _: Comb(curve).shape,
    "COMB_COLUMNS": lambda curve, _: Comb(curve).columns,
    "COMB_GUARDED": lambda curve, _: Comb(curve).guarded_additions(),
    "CONVERTS_TABLES": lambda curve, r: r != stored_radix(curve),
}

CONSTANTS: dict[str, Callable[[Curve, int], int]] = {
    "P": lambda curve, _: curve.p,
    "N": lambda curve, _: curve.n,
    "R_SQUARED": lambda curve, r: r * r % curve.p,
    "B": lambda curve, r: 4 * curve.b * r % curve.p,
    "HALF": lambda curve, _: (curve.p + 1) // 2,
    "LADDER_FACTOR": lambda curve, r: (-48 * curve.a or 1) * r * r % curve.p,
    "TABLE_FACTOR": lambda curve, r: r * r * pow(stored_radix(curve), -1, curve.p) % curve.p,
}


def constant_pieces(curve: Curve, radix: int, constants: Mapping[str, int]) -> Pieces:
    """Return the curve's parameters, followed by these constants. All are little-endian."""
    width = register_bytes(curve)
    return (
        *((name, value(curve, radix).to_bytes(2, "little")) for name, value in PARAMETERS.items()),
        *((name, value.to_bytes(width, "little")) for name, value in constants.items()),
    )


def curve_tables(curve: Curve, radix: int) -> tuple[Table, Table]:
    """Return the curve's parameters and constants, and its comb."""
    if not (curve.n > 7 and curve.p < 2 * curve.n and max(curve.p, curve.n) < 2**384):
        raise ValueError(f"{curve.name} needs an order above 7 and p / 2, and 384 bits at most")
    if curve.a not in (-3, 0):
        raise ValueError(f"{curve.name} needs a = -3 or a = 0")
    constants = {name: value(curve, radix) for name, value in CONSTANTS.items()}
    entries = Comb(curve).entries(curve.base, radix)
    return (
        Table(f"mote_{curve.name}_constants", constant_pieces(curve, radix, constants)),
        Table(f"mote_{curve.name}_comb", tuple((f"entry {i}", e) for i, e in enumerate(entries))),
    )


def _cube_root(value: int) -> int:
    root = 0
    for bit in reversed(range(value.bit_length() // 3 + 1)):
        if (root | 1 << bit) ** 3 <= value:
            root |= 1 << bit
    return root


def sha256_tables() -> tuple[Table, Table]:
    """Return SHA-256's constants, from their definitions in FIPS 180-4, 5.3.3 and 4.2.2."""
    primes = [n for n in range(2, 312) if all(n % d for d in range(2, n))]

    def table(name: str, caption: str, roots: list[int]) -> Table:
        order: Literal["big", "little"] = "big" if name == "initial_state" else "little"
        data = b"".join((root % 2**32).to_bytes(4, order) for root in roots)
        return Table(f"mote_sha256_{name}", ((f"fractions of the {caption}", data),))

    return (
        table("initial_state", "square roots of 8 primes", [isqrt(n << 64) for n in primes[:8]]),
        table("round_constants", "cube roots of 64 primes", [_cube_root(n << 96) for n in primes]),
    )
