"""The tuned back end for the MSP430. All but its binary fields need a multiplier."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from motecrypt.curves import CURVES, P192, P224, P256, SECP160R1, Curve
from motecrypt.generate.backend import Backend
from motecrypt.generate.constants import (
    Table,
    curve_tables,
    data_rows,
    portable_radix,
    sha256_tables,
)
from motecrypt.generate.formula import Formula
from motecrypt.generate.hashes import sha384_tables
from motecrypt.generate.layout import register_bytes
from motecrypt.generate.msp430 import binary, mulacc, p256, secp160r1, trinomials
from motecrypt.generate.msp430.division import division_kernels
from motecrypt.generate.msp430.elements import CONVENTION, element_kernels
from motecrypt.generate.msp430.formulas import (
    FIELD_MACRO,
    definitions,
    extra_formula_routines,
    formula_routines,
)
from motecrypt.generate.msp430.isa import MACROS, MULTIPLIER, Routine
from motecrypt.generate.msp430.loops import loop_kernels, multiplier_check
from motecrypt.generate.msp430.modular import layout_check, modular_kernels
from motecrypt.generate.msp430.names import fram_header, names_header, parts_header, renamed
from motecrypt.generate.msp430.rsa_blocks import block_kernels
from motecrypt.generate.msp430.rsa_columns import column_kernels
from motecrypt.generate.msp430.sha256 import SHA256
from motecrypt.generate.msp430.sha384 import SHA384
from motecrypt.generate.sharing import SHARED_FILE, Sharing
from motecrypt.generate.text import header, labelled, tabbed

MULTIPLIER_ADDRESSES = (0x130, 0x4C0)
"""The first is the default. The 5xx, 6xx and FRAM families have the second."""

_FIELDS: dict[int, tuple[int, Callable[[str], list[Routine]]]] = {
    P256.p: (p256.RADIX, p256.kernels),
    SECP160R1.p: (secp160r1.RADIX, secp160r1.kernels),
    **{c.p: (portable_radix(c), partial(trinomials.kernels, c)) for c in (P192, P224)},
}
_HASHES = ((SHA256, sha256_tables), (SHA384, sha384_tables))
_TUNED_CURVES = tuple(curve for curve in CURVES if curve.p in _FIELDS)


def _data(table: Table) -> str:
    """Return a table that is aligned, unlike the C's."""
    symbol = renamed(table.symbol)
    lines = [
        f'    .section .rodata.{symbol},"a",@progbits',
        "    .balign 2",
        f"    .global {symbol}",
        f"    .type {symbol}, @object",
        f"{symbol}:",
    ]
    for caption, data in table.pieces:
        lines += [f"    {row}" for row in (f"/* {caption} */", *data_rows(data))]
    return "\n".join([*lines, f"    .size {symbol}, {table.size}\n"])


def _text(parts: Iterable[Routine | str]) -> str:
    return tabbed("\n".join(map(str, parts)))


def assembly_file(
    summary: str, parts: Iterable[Routine | str], switch: str = "MOTE_MSP430_ASSEMBLY"
) -> str:
    return labelled(
        summary,
        f"""#include "generated/msp430/assembly.h"

#ifdef {switch}

{_text(parts)}
#elif defined(__ELF__) && defined(__linux__)
    .section .note.GNU-stack,"",%progbits
#endif""",
    )


def _assembly_header() -> str:
    registers = "\n".join(
        f"    .set {register.symbol}, MOTE_MSP430_MULTIPLIER + {2 * index}"
        for index, register in enumerate(MULTIPLIER)
    )
    return header(
        "What the MSP430's assembly files share. They do not ask which part they are built for.",
        "MOTE_GENERATED_MSP430_ASSEMBLY_H",
        f"""#ifndef MOTE_MSP430_MULTIPLIER
#define MOTE_MSP430_MULTIPLIER {MULTIPLIER_ADDRESSES[0]:#x}
#endif

#if defined(__MSP430__) && !defined(__MSP430X_LARGE__)
#define MOTE_MSP430_BINARY_ASSEMBLY
#if MOTE_MSP430_MULTIPLIER != 0
#define MOTE_MSP430_ASSEMBLY
#endif
#ifdef {mulacc.OPTION}
#define {mulacc.OPTION}_ASSEMBLY
#endif

{registers}

{MACROS}
{FIELD_MACRO}
#endif""",
    )


def _field_kernels(curve: Curve) -> list[Routine]:
    return _FIELDS[curve.p][1](f"mote_{curve.name}")


def _element_kernels(curve: Curve) -> list[Routine]:
    return element_kernels(f"mote_{curve.name}", curve.p, register_bytes(curve))


def curve_routines() -> list[list[Routine]]:
    """Return each tuned curve's routines."""
    return [
        [*_field_kernels(curve), *_element_kernels(curve), *formula_routines(curve)]
        for curve in _TUNED_CURVES
    ]


def _shared_routines() -> list[Routine]:
    return [*loop_kernels(), *modular_kernels(), *division_kernels()]


def common_routines() -> list[Routine]:
    """Return the routines that are no one field's, for the default multiplier."""
    return [
        *_shared_routines(),
        multiplier_check(MULTIPLIER_ADDRESSES[0]),
        *column_kernels(),
        *block_kernels(),
        *(function.kernel() for function, _ in _HASHES),
    ]


def _sources() -> dict[str, str]:
    checks = [
        f"#if MOTE_MSP430_MULTIPLIER == {address:#x}\n{multiplier_check(address)}#endif\n"
        for address in MULTIPLIER_ADDRESSES
    ]
    files = {
        "assembly.h": _assembly_header(),
        "parts.h": parts_header(),
        "fram.h": fram_header(),
        "engine_msp430.c": layout_check(),
        "kernels_msp430.S": assembly_file(
            "Loops that serve every curve, on the MSP430.",
            [*mulacc.stock_loops(_shared_routines()), *mulacc.left_out(checks)],
        ),
        "rsa_msp430.S": assembly_file(
            "RSA's kernels on the MSP430.",
            [*mulacc.stock_columns(column_kernels()), *block_kernels()],
        ),
        **mulacc.files({curve: _FIELDS[curve.p][0] for curve in _TUNED_CURVES}, assembly_file),
        "binary.h": binary.switches_header(),
        "binary_msp430.S": assembly_file(
            "Binary fields on the MSP430.", binary.parts(), "MOTE_MSP430_BINARY_ASSEMBLY"
        ),
    }
    for function, make_tables in _HASHES:
        files[f"{function.name}_msp430.S"] = assembly_file(
            f"SHA-{function.name[3:]}'s compression function on the MSP430.",
            [function.kernel(), _data(make_tables()[1])],
        )
    replaced = [routine.replaces for routine in common_routines() if routine.replaces]
    formulas = Sharing("msp430", {curve: formula_routines(curve) for curve in _TUNED_CURVES})
    files[SHARED_FILE] = labelled(
        "Point formulas on the MSP430, which each tuned curve's file includes.",
        _text(formulas.common),
    )
    for curve in _TUNED_CURVES:
        radix = _FIELDS[curve.p][0]
        tables = () if radix == portable_radix(curve) else curve_tables(curve, radix)
        code: list[Routine | str] = [
            *mulacc.left_out(_field_kernels(curve)),
            *mulacc.stock_elements(curve, _element_kernels(curve)),
            definitions(curve),
            *formulas.parts_of(curve),
        ]
        replaced += [table.symbol for table in tables]
        files[f"{curve.name}_msp430.S"] = assembly_file(
            f"{curve.title} on the MSP430: field kernels and formulas.",
            [CONVENTION, *code, *mulacc.stock_tables(curve, [*map(_data, tables)])],
        )
    return {**files, "names.h": names_header(replaced)}


def _formula_source(curve: Curve, name: str, items: Mapping[int, Formula]) -> str:
    return assembly_file(
        f"{curve.title}: more formulas.",
        [definitions(curve), *extra_formula_routines(curve, name, items)],
    )


BACKEND = Backend(
    cpu="msp430",
    radixes={prime: radix for prime, (radix, _) in _FIELDS.items()},
    small_primes=(),
    sources=_sources,
    formula_source=_formula_source,
)
