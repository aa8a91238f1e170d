"""The tuned back end for Cortex-M parts, in the instructions that all of them have."""

from collections.abc import Iterable, Mapping

from motecrypt.curves import P256, Curve
from motecrypt.generate.armv6m import mulacc
from motecrypt.generate.armv6m.columns import column_kernels
from motecrypt.generate.armv6m.divsteps import division_kernels
from motecrypt.generate.armv6m.fields import RADIXES, field_kernels, own_kernels
from motecrypt.generate.armv6m.formulas import (
    CONVENTION,
    definitions,
    extra_formula_routines,
    formula_parts,
    kernel_parts,
)
from motecrypt.generate.armv6m.halves import half_products
from motecrypt.generate.armv6m.isa import MULACC_OPTION, PRELUDE, Routine, data_section
from motecrypt.generate.armv6m.long_integers import long_integer_kernels
from motecrypt.generate.armv6m.loops import loop_kernels
from motecrypt.generate.armv6m.modular import modular_kernels
from motecrypt.generate.armv6m.polynomials import polynomial_kernels
from motecrypt.generate.armv6m.registers import register_kernels
from motecrypt.generate.armv6m.sha256 import compression_parts
from motecrypt.generate.armv6m.sha384 import compression_routines
from motecrypt.generate.armv6m.small import small_routines
from motecrypt.generate.backend import Backend
from motecrypt.generate.constants import Table, curve_tables, data_rows, portable_radix
from motecrypt.generate.formula import Formula
from motecrypt.generate.sharing import SHARED_FILE, Sharing
from motecrypt.generate.text import labelled, tabbed


def _data(table: Table) -> str:
    rows = []
    for caption, data in table.pieces:
        rows += [f"/* {caption} */", *data_rows(data)]
    return data_section(table.symbol, "In this back end's representation.", rows)


def _file(summary: str, parts: Iterable[Routine | str]) -> str:
    return _guarded(summary, "MOTE_ARMV6M_KERNELS", PRELUDE, mulacc.unless_replaced(parts))


def _mulacc_file(summary: str, parts: Iterable[Routine]) -> str:
    include = f'#include "generated/armv6m/{mulacc.HEADER}"\n'
    return _guarded(f"{summary}, with MULACC.", MULACC_OPTION, include, parts)


def _guarded(summary: str, switch: str, prelude: str, parts: Iterable[Routine | str]) -> str:
    body = tabbed("\n".join(map(str, parts)))
    return labelled(
        summary,
        f"""#include "port/cpu.h"

#ifdef {switch}

{prelude}
{body}
#endif

#if defined(__ELF__) && defined(__linux__)
    .section .note.GNU-stack,"",%progbits
#endif""",
    )


def _curve_source(curve: Curve, formulas: Sharing) -> str:
    kernels = kernel_parts(curve, own_kernels(curve), field_kernels(curve))
    parts = [CONVENTION, *kernels, definitions(curve), *formulas.parts_of(curve)]
    if curve == P256:
        parts += small_routines()
    if RADIXES[curve] != portable_radix(curve):
        parts += map(_data, curve_tables(curve, RADIXES[curve]))
    return _file(f"{curve.title} on the Cortex-M: field kernels and formulas.", parts)


def _sources() -> dict[str, str]:
    loops = [*loop_kernels(), *register_kernels(), *modular_kernels(), *division_kernels()]
    formulas = Sharing("armv6m", {curve: formula_parts(curve) for curve in RADIXES})
    rsa = [*column_kernels(), *long_integer_kernels()]
    return {
        "kernels_armv6m.S": _file("Loops that serve every curve, on the Cortex-M.", loops),
        "rsa_armv6m.S": _file("RSA's kernels on the Cortex-M.", rsa),
        "binary_armv6m.S": _file("Binary fields on the Cortex-M.", polynomial_kernels()),
        "sha256_armv6m.S": _file("SHA-256's compression on the Cortex-M.", compression_parts()),
        "sha384_armv6m.S": _file("SHA-384's compression on the Cortex-M.", compression_routines()),
        "halves_armv6m.S": _file(
            "Short products on the Cortex-M, for fields and RSA.", half_products()
        ),
        SHARED_FILE: labelled(
            "Point formulas on the Cortex-M, which each tuned curve's file includes.",
            tabbed("\n".join(formulas.common)),
        ),
        **{f"{curve.name}_armv6m.S": _curve_source(curve, formulas) for curve in RADIXES},
        mulacc.HEADER: labelled("The assembler's macros for MULACC.", f"{PRELUDE}{mulacc.MACROS}"),
        "mulacc_armv6m.S": _mulacc_file(
            "Products for every curve and RSA", mulacc.shared_kernels()
        ),
        **{
            f"{curve.name}_mulacc_armv6m.S": _mulacc_file(
                f"{curve.title}: products", mulacc.curve_kernels(curve)
            )
            for curve in RADIXES
        },
    }


def _formula_source(curve: Curve, name: str, items: Mapping[int, Formula]) -> str:
    routines = extra_formula_routines(curve, name, items)
    return _file(f"{curve.title}: more formulas.", [definitions(curve), *routines])


BACKEND = Backend(
    cpu="armv6m",
    radixes={curve.p: radix for curve, radix in RADIXES.items()},
    small_primes=(P256.p,),
    sources=_sources,
    formula_source=_formula_source,
)
