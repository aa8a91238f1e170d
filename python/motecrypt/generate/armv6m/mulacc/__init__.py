"""Kernels for our core's MULACC. Each takes the name and the contract of one that it replaces."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

from motecrypt.curves import Curve
from motecrypt.generate.armv6m.fields import RADIXES, field_kernels
from motecrypt.generate.armv6m.formulas import with_entries
from motecrypt.generate.armv6m.isa import LR, MULACC_OPCODES, MULACC_OPTION, PC, SP, Routine
from motecrypt.generate.armv6m.mulacc.block import ONE, ONES, allocate
from motecrypt.generate.armv6m.mulacc.fields import product_block
from motecrypt.generate.armv6m.mulacc.shared import shared_kernels
from motecrypt.generate.formula import Kind

__all__ = ["HEADER", "MACROS", "curve_kernels", "shared_kernels", "unless_replaced"]

HEADER = "mulacc.h"

MACROS = rf"""
.irp number, {", ".join(map(str, range(SP.number)))}
    .set .Lmulacc_r\number, \number
.endr
.set .Lmulacc_{ONES}, {SP.number}
.set .Lmulacc_{LR}, {LR.number}
.set .Lmulacc_{ONE}, {PC.number}

/* r12:r11:r10 += a * b. a is r0 to r9 or lr. b is also r10 to r12, one, or ones (2^32 - 1). */
.macro mulacc a, b
    .inst.n {MULACC_OPCODES["mulacc"]:#x} + 16 * .Lmulacc_\b + .Lmulacc_\a
.endm

/* Likewise. Then a takes the low word, and the others move down. */
.macro mulshift a, b
    .inst.n {MULACC_OPCODES["mulshift"]:#x} + 16 * .Lmulacc_\b + .Lmulacc_\a
.endm
"""

_OPERANDS: dict[Kind, int] = {"mul": 2, "sqr": 1}


@cache
def curve_kernels(curve: Curve) -> tuple[Routine, ...]:
    """Return the curve's product and square, each after its other entries."""
    stock = {kernel.name: kernel for kernel in field_kernels(curve)}
    routines = []
    for kind, operands in _OPERANDS.items():
        old = stock[f"mote_{curve.name}_{kind}"]
        new = allocate(product_block(curve, operands), old.name, old.contract).code
        # A formula wipes as much stack as the old kernels take.
        assert new.stack_bytes({}) <= old.stack_bytes(stock)
        routines += with_entries(new, kind)
    return tuple(routines)


def unless_replaced(parts: Iterable[Routine | str]) -> Iterator[Routine | str]:
    """Yield the parts, with a guard around those that the option replaces."""
    groups = (shared_kernels(), *map(curve_kernels, RADIXES))
    names = {routine.name for group in groups for routine in group}
    for replaced, run in groupby(parts, lambda x: isinstance(x, Routine) and x.name in names):
        listed = [*run]
        yield from (f"#ifndef {MULACC_OPTION}", *listed, "#endif\n") if replaced else listed
