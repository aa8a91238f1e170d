"""Point formulas as direct calls to the field kernels, and their entry from C."""

import re
from collections.abc import Mapping, Sequence

from motecrypt.curves import Curve
from motecrypt.generate import weierstrass
from motecrypt.generate.avr.isa import CALL_SAVED, XL, YL, ZL, R, Reg, Routine
from motecrypt.generate.formula import Formula, Operation
from motecrypt.generate.layout import Register, register_bytes

CONVENTION = """\
/* Kernels and formulas share a private calling convention, so registers are saved once a formula.
 * Y is the register file, whose first three registers are scratch. The T flag is the mask. Both are
 * kept, and every other register is lost. A kernel takes a in X, b in Z, and r in r25:r24.
 * Needs:   any operands as wide as the field.   Gives: a result as wide, not always below p.
 * Overlap: r may be a or b.
 * Timing:  the same for all operands and masks. */
"""

SHARED_FILE = "formulas.h"
"""Holds the library's formulas once, for every curve's file to include."""

_ANY_CURVE, _ANY_WIDTH = "CURVE", "WIDTH"

_RESULT = R[24]

_SAVED = [register.number for register in CALL_SAVED]

_MACROS = rf"""/* Points the pair at low to a register of the file. */
.macro POINT low, number
    movw \low, r28
    subi \low, lo8(-\number * {_ANY_WIDTH})
    sbci \low + 1, hi8(-\number * {_ANY_WIDTH})
.endm

/* Gives a numbered kernel the registers a, b and r, where it has them. */
.macro NUMBERS a, b, r
    ldi r26, \a
    .ifnb \b
    ldi r30, \b
    .endif
    .ifnb \r
    ldi r24, \r
    .endif
.endm

/* Starts a mote_formulas function. */
.macro DISPATCH
    .irp saved, {", ".join(map(str, _SAVED))}
    push \saved
    .endr
    movw r28, r24
    bst r20, 0
.endm

/* Runs the formula if it has the number in r22. */
.macro CASE number, formula
    cpi r22, \number
    brne 1f
    FAR_CALL \formula
    rjmp 2f
1:
.endm

.macro RETURN_TO_C
2:
    .irp saved, {", ".join(map(str, reversed(_SAVED)))}
    pop \saved
    .endr
    clr r1
    ret
.endm
"""


def _arguments(operation: Operation) -> dict[Reg, Register]:
    arguments = dict(zip((XL, ZL), operation.operands, strict=False))
    return arguments if operation.result is None else arguments | {_RESULT: operation.result}


def _set_pointers(code: Routine, arguments: dict[Reg, Register]) -> None:
    done: dict[Register, Reg] = {}
    for pointer, register in arguments.items():
        if register in done:
            code("movw", pointer, done[register])
        else:
            code("POINT", pointer.number, register.value)
            done[register] = pointer


def _formula(prefix: str, group: str, item: Formula, *, direct: bool) -> Routine:
    """A direct one sets up its own pointers. The rest pass register numbers, in half the flash."""
    code = Routine(f"{prefix}_{group}_{item.name}", item.summary)
    for operation in item.operations:
        code.comment(str(operation))
        kernel = f"{prefix}_{operation.kind}"
        if direct:
            _set_pointers(code, _arguments(operation))
        else:
            kernel += "_numbered"
            numbers = {pointer: r.value for pointer, r in _arguments(operation).items()}
            code("NUMBERS", *(numbers.get(pointer, "") for pointer in (XL, ZL, _RESULT)))
        code("FAR_JUMP" if operation is item.operations[-1] else "FAR_CALL", kernel)
    if not item.operations:
        code("ret")
    return code


def _numbered_kernels(prefix: str, items: tuple[Formula, ...]) -> list[Routine]:
    locate = Routine(f"{prefix}_locate", "Turns register numbers in r26, r30 and r24 to pointers.")
    locate("ldi", R[16], _ANY_WIDTH)
    for low in (XL, ZL, _RESULT):
        locate("mul", low, R[16])
        locate("movw", low, YL)
        locate.chain("add", "adc", R[low.number : low.number + 2], R[:2])
    locate("ret")

    routines = [locate]
    kinds = {
        op.kind for item in items if item.role not in weierstrass.IN_LOOPS for op in item.operations
    }
    for kind in sorted(kinds):
        code = Routine(f"{prefix}_{kind}_numbered", f"{prefix}_{kind}, on register numbers.")
        code("FAR_CALL", locate.name)
        code("FAR_JUMP", f"{prefix}_{kind}")
        routines.append(code)
    return routines


def _dispatcher(prefix: str, name: str, group: str, items: Mapping[int, Formula]) -> Routine:
    code = Routine(f"{prefix}_{name}_formulas", "A mote_formulas function: see field/engine.h.")
    code("DISPATCH")
    for number, item in items.items():
        code("CASE", number, f"{prefix}_{group}_{item.name}")
    code("RETURN_TO_C")
    return code


def _formula_routines(curve: Curve, prefix: str) -> list[Routine]:
    items = weierstrass.formulas(curve)
    return [
        *_numbered_kernels(prefix, items),
        *(_formula(prefix, "formula", f, direct=f.role in weierstrass.IN_LOOPS) for f in items),
        *(
            _dispatcher(prefix, name, "formula", {weierstrass.number(f): f for f in members})
            for name, members in weierstrass.formula_sets(curve).items()
        ),
    ]


def _selector(curve: Curve) -> str:
    return f"FOR_{curve.name.upper()}"


def inclusion(curve: Curve) -> str:
    """Return the lines that give a curve's file its formulas."""
    return (
        f"#define {_selector(curve)}\n"
        f"#define {_ANY_CURVE}(name) mote_{curve.name}_##name\n"
        f"#define {_ANY_WIDTH} {register_bytes(curve)}\n"
        f'#include "generated/avr/{SHARED_FILE}"\n'
    )


def shared_formulas(curves: Sequence[Curve]) -> str:
    """Return each routine once. One that only some curves use stands under a condition."""
    users: dict[str, list[Curve]] = {}
    for curve in curves:
        for routine in _formula_routines(curve, _ANY_CURVE):
            text = re.sub(rf"\b{_ANY_CURVE}_(\w+)", rf"{_ANY_CURVE}(\1)", routine.in_library())
            users.setdefault(text, []).append(curve)

    def guarded(text: str, chosen: list[Curve]) -> str:
        others = [curve for curve in curves if curve not in chosen]
        if not others:
            return text
        if len(chosen) <= len(others):
            condition = " || ".join(f"defined({_selector(curve)})" for curve in chosen)
        else:
            condition = " && ".join(f"!defined({_selector(curve)})" for curve in others)
        return f"#if {condition}\n{text}#endif\n"

    return "\n".join([_MACROS, *(guarded(*item) for item in users.items())])


def extra_formula_routines(
    curve: Curve, name: str, items: Mapping[int, Formula]
) -> list[Routine | str]:
    """Return a set of formulas that is not the library's."""
    prefix = f"mote_{curve.name}"
    return [
        f"#define {_ANY_WIDTH} {register_bytes(curve)}\n\n{_MACROS}",
        *(_formula(prefix, name, item, direct=True) for item in items.values()),
        _dispatcher(prefix, name, name, items),
    ]
