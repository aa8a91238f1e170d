"""The tuned back end for AVR parts with a multiplier."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial

from motecrypt.curves import CURVES, P192, P224, P256, SECP160R1, Curve
from motecrypt.generate.avr import bitserial, formulas, mulacc, p256_linear, p256_multiply, sha384
from motecrypt.generate.avr.binary_arithmetic import TUNED_BINARY_FIELDS
from motecrypt.generate.avr.binary_ladder import binary_field_parts
from motecrypt.generate.avr.elements import element_kernels
from motecrypt.generate.avr.folding import Shape, field_kernels
from motecrypt.generate.avr.isa import Routine
from motecrypt.generate.avr.loops import loop_kernels
from motecrypt.generate.avr.polynomials import polynomial_kernels
from motecrypt.generate.avr.rsa_blocks import block_kernels
from motecrypt.generate.avr.rsa_products import product_kernels
from motecrypt.generate.avr.rsa_reduction import reduction_kernels
from motecrypt.generate.avr.sha256 import compression_kernel
from motecrypt.generate.avr.small import small_multiply
from motecrypt.generate.backend import Backend
from motecrypt.generate.constants import Table, curve_tables, data_rows
from motecrypt.generate.formula import Formula
from motecrypt.generate.layout import register_bytes
from motecrypt.generate.text import labelled, tabbed


@dataclass(frozen=True)
class TunedField:
    radix: int
    """The R by which the field's multiplication divides."""
    kernels: tuple[Callable[[str], list[Routine]], ...]
    """Makers of mul, sqr, add and sub, given the prefix of their names."""
    shape: Shape | None = None
    """The prime, if it is reduced by folding."""


def _folding(name: str, size: int, digits: Mapping[int, int]) -> dict[int, TunedField]:
    shape = Shape(name, size, digits)
    return {(1 << 8 * size) - shape.c: TunedField(1, (partial(field_kernels, shape=shape),), shape)}


TUNED_FIELDS = {
    P256.p: TunedField(
        p256_multiply.RADIX, (p256_multiply.multiplication_kernels, p256_linear.linear_kernels)
    ),
    **_folding("secp160r1", 20, {0: 1, 3: 0x80}),
    **_folding("p192", 24, {0: 1, 8: 1}),
    **_folding("p224", 28, {0: -1, 12: 1}),
    **_folding("secp256k1", 32, {0: 0xD1, 1: 3, 4: 1}),
    **_folding("p384", 48, {0: 1, 4: -1, 12: 1, 16: 1}),
}

EXTENDED_CURVES = (SECP160R1, P192, P224, P256)
"""Those whose kernels an instruction-set extension may replace."""


def _data(table: Table) -> str:
    lines = [
        f'    .section .progmem.data.{table.symbol},"a",@progbits',
        f"    .global {table.symbol}",
        f"    .type {table.symbol}, @object",
        f"{table.symbol}:",
    ]
    for caption, data in table.pieces:
        lines += [f"    {row}" for row in (f"/* {caption} */", *data_rows(data))]
    return "\n".join([*lines, f"    .size {table.symbol}, {table.size}\n"])


def assembly_file(summary: str, parts: Iterable[Routine | str]) -> str:
    body = tabbed("\n".join(p if isinstance(p, str) else p.in_library() for p in parts))
    return labelled(
        summary,
        f"""#include "port/avr_assembly.h"

#if MOTE_AVR_KERNELS

{body}
#elif defined(__ELF__) && defined(__linux__)
    .section .note.GNU-stack,"",%progbits
#endif""",
    )


def _unless_replaced(
    curve: Curve, part: str, items: Iterable[Routine | str]
) -> list[Routine | str]:
    """Leave these out where an extension has its own PRODUCTS, SUMS, MOVES or TABLES."""
    if curve not in EXTENDED_CURVES:
        return list(items)
    return [f"#if !MOTE_AVR_EXTENDED_{part}({curve.p.bit_length()})", *items, "#endif\n"]


def curve_source(curve: Curve, field: TunedField) -> str:
    prefix, width = f"mote_{curve.name}", register_bytes(curve)
    kernels = [routine for make in field.kernels for routine in make(prefix)]
    sums = [routine for routine in kernels if routine.name.endswith(("_add", "_sub"))]
    reduction, *moves = element_kernels(
        prefix, curve.p.to_bytes(curve.field_bytes, "little"), width
    )
    parts: list[Routine | str] = [
        formulas.CONVENTION,
        *_unless_replaced(curve, "PRODUCTS", (item for item in kernels if item not in sums)),
        *_unless_replaced(curve, "SUMS", sums),
        reduction,
        *_unless_replaced(curve, "MOVES", moves),
        formulas.inclusion(curve),
        small_multiply(prefix, width, curve.p),
        *_unless_replaced(curve, "TABLES", map(_data, curve_tables(curve, field.radix))),
    ]
    return assembly_file(f"{curve.title} on the AVR: field kernels, formulas and tables.", parts)


def _bitserial_sources() -> dict[str, str]:
    tables = map(_data, curve_tables(P256, bitserial.RADIX))
    return {
        "bitserial_avr.S": assembly_file(
            "Field kernels for the AVR core's bit-serial multiplier.",
            bitserial.kernel_parts(EXTENDED_CURVES),
        ),
        "p256_bitserial_avr.S": assembly_file(
            "P-256's tables for the AVR core's bit-serial multiplier, whose radix is 1.",
            ["#if MOTE_AVR_EXTENDED_TABLES(256)", *tables, "#endif\n"],
        ),
    }


def _sources() -> dict[str, str]:
    curves = [curve for curve in CURVES if curve.p in TUNED_FIELDS]
    return {
        formulas.SHARED_FILE: labelled(
            "Point formulas in AVR assembly, which each curve's file includes.",
            tabbed(formulas.shared_formulas(curves)),
        ),
        "kernels_avr.S": assembly_file("Loops that serve every curve, on the AVR.", loop_kernels()),
        "polynomial_avr.S": assembly_file(
            "Loops that serve every binary field, on the AVR.", polynomial_kernels()
        ),
        **{
            f"gf{tuned.field.degree}_avr.S": assembly_file(
                f"GF(2^{tuned.field.degree}) on the AVR: products, squares and the ladder's rung.",
                binary_field_parts(tuned),
            )
            for tuned in TUNED_BINARY_FIELDS
        },
        **_bitserial_sources(),
        "rsa_avr.S": assembly_file(
            "RSA's kernels on the AVR.",
            [*product_kernels(), *reduction_kernels(), *block_kernels()],
        ),
        "sha256_avr.S": assembly_file(
            "SHA-256's compression function on the AVR.", [compression_kernel()]
        ),
        "sha384_avr.S": assembly_file(
            "SHA-384's compression function on the AVR.", [sha384.compression_kernel()]
        ),
        **{f"{curve.name}_avr.S": curve_source(curve, TUNED_FIELDS[curve.p]) for curve in curves},
        mulacc.SHARED_FILE: labelled(
            "Macros of the AVR's multiply-accumulate kernels.", tabbed(mulacc.MACROS)
        ),
        **{
            f"{curve.name}_mulacc_avr.S": assembly_file(
                f"{curve.title} on an AVR with a multiply-accumulate extension: mul and sqr.",
                mulacc.curve_parts(curve, TUNED_FIELDS[curve.p].shape),
            )
            for curve in EXTENDED_CURVES
        },
    }


def _formula_source(curve: Curve, name: str, items: Mapping[int, Formula]) -> str:
    return assembly_file(
        f"{curve.title}: more formulas.", formulas.extra_formula_routines(curve, name, items)
    )


BACKEND = Backend(
    cpu="avr",
    radixes={prime: field.radix for prime, field in TUNED_FIELDS.items()},
    small_primes=TUNED_FIELDS.keys(),
    sources=_sources,
    formula_source=_formula_source,
    binary_fields=[tuned.field for tuned in TUNED_BINARY_FIELDS],
)
