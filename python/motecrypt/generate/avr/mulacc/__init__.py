"""Field kernels for the AVR's two multiply-accumulate extensions.

Each makes the whole product in the scratch registers, in its extended mode. Both then share a
reduction, which runs outside the mode.
"""

from collections.abc import Callable

from motecrypt.curves import Curve
from motecrypt.generate.avr import folding
from motecrypt.generate.avr.isa import R, Routine
from motecrypt.generate.avr.mulacc import columns, p256_reduction, rows

SHARED_FILE = "mulacc.h"
MACROS = f"{columns.MACROS}\n{rows.MACROS}"
INCLUSION = f'#include "generated/avr/{SHARED_FILE}"\n'

_FOLD_WIDTHS = {"secp160r1": 4, "p192": 21, "p224": 24}
"""How many columns each folding reduction sums at a time, at its fastest."""


def _reduction(name: str, shape: folding.Shape | None) -> Routine:
    divided = "" if shape else " / 2^128"
    code = Routine(name, f"r = the product at Y{divided} modulo p. It pops r's address.")
    if shape:
        code.lines += folding.whole_product_reduction(shape, _FOLD_WIDTHS[shape.name]).assemble()
    else:
        code.lines += p256_reduction.reduction().assemble()
    code("ret")
    return code


def curve_parts(curve: Curve, shape: folding.Shape | None) -> list[Routine | str]:
    """Return a curve's mul and sqr for both extensions. Only P-256 has no shape."""
    prefix = f"mote_{curve.name}"
    reduction = _reduction(f"{prefix}_mulacc_reduction", shape)

    def kernel(name: str, contract: str, write: Callable[[Routine, int], None]) -> Routine:
        code = Routine(f"{prefix}_{name}", f"As {contract} in {curve.name}_avr.S.")
        code("push", R[24])
        code("push", R[25])
        write(code, curve.field_bytes)
        code("FAR_JUMP", reduction.name)
        code.lines = list(columns.packed(code.lines))
        return code

    return [
        "#if defined(MOTE_AVR_MULACC) || defined(MOTE_AVR_CARRY_MULACC)",
        INCLUSION,
        "#ifdef MOTE_AVR_MULACC",
        kernel("mul", "r = a * b", columns.field_product),
        kernel("sqr", "r = a^2", columns.field_square),
        "#else",
        kernel("mul", "r = a * b", rows.field_product),
        kernel("sqr", "r = a^2", rows.field_square),
        "#endif\n",
        reduction,
        "#endif",
    ]
