"""Kernels for our MSP430 core's MULACC. They replace every stock kernel that multiplies."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby

from motecrypt.curves import Curve
from motecrypt.generate.backend import switch
from motecrypt.generate.constants import portable_radix
from motecrypt.generate.msp430.elements import CONVENTION
from motecrypt.generate.msp430.isa import Routine
from motecrypt.generate.msp430.mulacc import fields, isa, loops, rsa
from motecrypt.generate.msp430.names import renamed
from motecrypt.generate.text import header, tabbed

OPTION = "MOTE_MSP430_MULACC"

_MACROS_FILE = "mulacc_assembly.h"
_SHARED_WITH_RSA = renamed("mote_column_shift")


def left_out(parts: Iterable[Routine | str]) -> list[Routine | str]:
    """Return stock code that a build for MULACC does not assemble."""
    return [f"#ifndef {OPTION}", *parts, "#endif\n"]


def _partly_left_out(
    routines: Iterable[Routine], goes: Callable[[Routine], bool]
) -> Iterator[Routine | str]:
    for replaced, group in groupby(routines, goes):
        run = list(group)
        yield from left_out(run) if replaced else run


def stock_elements(curve: Curve, routines: Iterable[Routine]) -> Iterator[Routine | str]:
    ours = {routine.name for routine in fields.kernels(curve)}
    return _partly_left_out(routines, lambda routine: routine.name in ours)


def stock_loops(routines: Iterable[Routine]) -> Iterator[Routine | str]:
    ours = {routine.name for routine in loops.kernels()}
    return _partly_left_out(routines, lambda routine: routine.name in ours)


def stock_columns(routines: Iterable[Routine]) -> Iterator[Routine | str]:
    return _partly_left_out(routines, lambda routine: routine.name != _SHARED_WITH_RSA)


def stock_tables(curve: Curve, tables: list[str]) -> list[Routine | str]:
    """A curve whose radix is the portable one here takes the portable tables."""
    portable = fields.radix(curve) == portable_radix(curve)
    return left_out(tables) if tables and portable else [*tables]


def _switches_header(radixes: Mapping[Curve, int]) -> str:
    names = (
        name
        for curve, radix in radixes.items()
        if radix != fields.radix(curve)
        for name in (
            switch(curve, "TABLES"),
            *(f"mote_{curve.name}_{table}" for table in ("constants", "comb")),
        )
    )
    return header(
        "With MULACC, these curves have the portable representation and its tables.",
        "MOTE_GENERATED_MSP430_MULACC_H",
        "\n".join(f"#undef {name}" for name in names),
    )


def files(
    radixes: Mapping[Curve, int], assembly_file: Callable[[str, list[Routine | str], str], str]
) -> dict[str, str]:
    """Return the extension's files, given the stock fields' radixes and the back end's printer."""

    def source(summary: str, parts: Iterable[Routine | str]) -> str:
        include = f'#include "generated/msp430/{_MACROS_FILE}"\n'
        return assembly_file(f"{summary}, with MULACC.", [include, *parts], f"{OPTION}_ASSEMBLY")

    return {
        "mulacc.h": _switches_header(radixes),
        _MACROS_FILE: header(
            "The MULACC extension's instructions. docs/hardware/msp430-core.md describes them.",
            "MOTE_GENERATED_MSP430_MULACC_ASSEMBLY_H",
            tabbed(
                f"/* A register that an instruction cannot name has no symbol. */\n{isa.macros()}"
            ),
        ),
        "kernels_mulacc_msp430.S": source("Loops that serve every curve", loops.kernels()),
        "rsa_mulacc_msp430.S": source("RSA's kernels", rsa.kernels()),
        **{
            f"{curve.name}_mulacc_msp430.S": source(
                f"{curve.title}: field kernels", [CONVENTION, *fields.kernels(curve)]
            )
            for curve in radixes
        },
    }
