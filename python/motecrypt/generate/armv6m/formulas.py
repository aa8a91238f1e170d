"""Point formulas as calls to the field kernels, and their entry from C."""

from collections.abc import Mapping, Sequence
from typing import get_args

from motecrypt.curves import Curve
from motecrypt.generate import weierstrass
from motecrypt.generate.armv6m.isa import LR, SAVED_HIGH, SP, Address, R, Reg, Routine, data_section
from motecrypt.generate.formula import Formula, Kind, Operation
from motecrypt.generate.layout import Register, register_bytes

CONVENTION = """\
/* Kernels and formulas share a private calling convention, so registers are saved once a formula.
 * A kernel takes r in r0, a in r1, b in r2 and a mask in r3, and keeps only r9. Its _at entry takes
 * distances from the engine's T0, whose address is on top of the stack. At _onto, r is a.
 * Needs:   any operands of the field's size.   Gives: a result of that size, not always below p.
 * Overlap: r may be a or, except in mul, b.
 * Timing:  the same for all operands and masks. */
"""

_SET_MACRO = r"""
.macro SET register, value
    .if \value > 255
    SET \register, \value-255
    adds \register, #255
    .else
    movs \register, #\value
    .endif
.endm
"""

_KINDS: tuple[Kind, ...] = get_args(Kind)
_KIND_SHIFT = 5

"""These are code. The rest are lists of operations, in a third of the flash."""

_IN_PLACE = ("mul", "sqr", "add", "sub")
"""These have an _onto entry, which spares a call two bytes."""

_PUBLIC_SETS = ("check", "verify", "precomputed", "import")

# How far below T0, in the engine's scratch space, a formula keeps the caller's r4 to r7; the mask,
# its set, the high registers and the return address; and its place in a list.
_CALLER, _MASK, _PLACE = 44, 28, 4


def _arguments(operation: Operation) -> dict[Reg, int]:
    """Return each argument's distance from T0, in registers."""
    operands = operation.operands
    if operation.kind == "mul" and operation.result == operands[1]:
        if operands[0] == operands[1]:
            raise ValueError(f"{operation} must be written as a square")
        operands = operands[::-1]
    if operation.kind == "add" and operation.result == operands[1]:
        operands = operands[::-1]
    pairs = zip(R, (operation.result, *operands), strict=False)
    return {pointer: index - Register.T0 for pointer, index in pairs if index is not None}


def _entry_by_distance(kernel: Routine, kind: Kind) -> Routine:
    code = Routine(f"{kernel.name}_at", f"Runs into {kernel.name}.", beside=kernel.name)
    code("ldr", R[4], Address(SP))
    for pointer in {"sqr": R[:2], "reduce": R[:2], "swap": R[1:3]}.get(kind, R[:3]):
        code("add", pointer, R[4])
    if kind in ("choose", "swap"):
        code("subs", R[4], _MASK)
        code("ldr", R[3], Address(R[4]))
    return code


def _entry_in_place(kernel: Routine) -> Routine:
    code = Routine(f"{kernel.name}_onto", f"Runs into {kernel.name}_at.", beside=kernel.name)
    code("mov", R[0], R[1])
    return code


def _direct(prefix: str, name: str, item: Formula) -> Routine:
    code = Routine(name, item.summary)
    for operation in item.operations:
        code.comment(str(operation))
        arguments, entry = _arguments(operation), "at"
        if operation.kind in _IN_PLACE and arguments[R[0]] == arguments[R[1]]:
            entry = "onto"
            del arguments[R[0]]
        for pointer, distance in arguments.items():
            code.directive(f"SET {pointer}, {distance}*width")
        code("bl", f"{prefix}_{operation.kind}_{entry}")
    code("bl", f"{prefix}_leave")
    return code


def _listed(name: str, item: Formula) -> str:
    rows = []
    for operation in item.operations:
        to, a, b = (_arguments(operation).get(pointer, 0) for pointer in R[:3])
        first = 1 + _KINDS.index(operation.kind) << _KIND_SHIFT | to
        rows.append(f".byte {first}, {a}, {b} /* {operation} */")
    return data_section(name, item.summary, [*rows, ".byte 0"], alignment=2)


def _enter(prefix: str, width: int, leave: Routine) -> Routine:
    code = Routine(
        f"{prefix}_enter",
        """Runs formula r1 of the set at r3, for a mote_formulas function that has pushed lr.
        An odd address is code. An even one is a list of operations: a kernel's number in three bits
        above r, then a, then b. A zero ends it.""",
        beside=leave.name,
    )
    code("adds", R[0], Register.T0 * width - _CALLER)
    code.store(R[0], *R[4:8])
    code.move(R[4:7], SAVED_HIGH)
    code.pop(R[7])
    code.store(R[0], *R[2:8])
    code("adds", R[0], _PLACE)
    code.push(R[0])
    code("mov", R[4], R[3])
    search = code.mark("search")
    code("subs", R[4], 4)
    code("adds", R[3], 1)
    code("ldrb", R[5], Address(R[3]))
    code("cmp", R[5], R[1])
    code("bne", search)
    code("ldr", R[4], Address(R[4]))
    code("lsrs", R[5], R[4], 1)
    code("bcc", code.label("listed"))
    code("bx", R[4])

    operate = code.mark("operate")
    code("lsls", R[0], R[0], 32 - _KIND_SHIFT)
    code("lsrs", R[0], R[0], 32 - _KIND_SHIFT)
    for index in (1, 2):
        code("ldrb", R[index], Address(R[4], index))
    code("movs", R[6], width)
    for pointer in R[:3]:
        code("muls", pointer, R[6])
    code("adds", R[4], 3)
    code("ldr", R[5], Address(SP))
    code("subs", R[5], _PLACE)
    code("str", R[4], Address(R[5]))
    code("lsls", R[7], R[7], 2)
    code("ldr", R[6], f"={prefix}_kernels - 4")
    code("ldr", R[6], Address(R[6], R[7]))
    code("blx", R[6])
    code("ldr", R[5], Address(SP))
    code("subs", R[5], _PLACE)
    code("ldr", R[4], Address(R[5]))
    code.mark("listed")
    code("ldrb", R[0], Address(R[4]))
    code("lsrs", R[7], R[0], _KIND_SHIFT)
    code("bne", operate)
    return code


def _leave(prefix: str, kernel_depth: int) -> Routine:
    code = Routine(
        f"{prefix}_leave", "Returns to C. If the set handles secrets, wipes the kernels' stack."
    )
    code.pop(R[0])
    code("subs", R[0], _MASK)
    code.load(R[0], *R[2:8])
    code.move((*SAVED_HIGH, LR), R[4:8])
    code("subs", R[0], _CALLER - _PLACE)
    code("ldrb", R[3], Address(R[3]))
    code("subs", R[3], 1)
    code("bne", code.label("restore"))
    zeros, words = R[1:8], 1 + kernel_depth // 4
    for register in (*R[1:3], *R[4:8]):
        code("movs", register, 0)
    for left in range(words, 0, -len(zeros)):
        code.push(*zeros[:left])
    code("add", SP, 4 * words)
    code.mark("restore")
    code.load(R[0], *R[4:8])
    code("bx", LR)
    return code


def _set(prefix: str, name: str, group: str, items: Mapping[int, Formula]) -> Routine:
    code = Routine(f"{prefix}_{name}_formulas", "A mote_formulas function: see field/engine.h.")
    code.push(LR)
    code("adr", R[3], code.label("set"))
    code("bl", f"{prefix}_enter")
    code.directive(".balign 4")
    for item in reversed([*items.values()]):
        code.directive(f".word {prefix}_{group}_{item.name}")
    code.mark("set")
    code.comment("Whether they handle secrets, and their numbers from the last one up.")
    code.directive(".byte " + ", ".join(map(str, [int(name not in _PUBLIC_SETS), *items])))
    return code


def definitions(curve: Curve) -> str:
    """Return what a file must hold before its formulas."""
    return f"    .set width, {register_bytes(curve)}\n{_SET_MACRO}"


def with_entries(kernel: Routine, kind: Kind) -> list[Routine]:
    """Return a kernel after its other entries."""
    in_place = [_entry_in_place(kernel)] if kind in _IN_PLACE else []
    return [*in_place, _entry_by_distance(kernel, kind), kernel]


def kernel_parts(
    curve: Curve, kernels: Sequence[Routine], callees: Sequence[Routine]
) -> list[Routine | str]:
    """Return the kernels, and what runs formulas on them."""
    prefix, width = f"mote_{curve.name}", register_bytes(curve)
    by_name = {kernel.name: kernel for kernel in callees}
    kinds = {f"{prefix}_{kind}": kind for kind in _KINDS}
    parts: list[Routine | str] = []
    for kernel in kernels:
        parts += with_entries(kernel, kinds[kernel.name]) if kernel.name in kinds else [kernel]
    leave = _leave(prefix, max(kernel.stack_bytes(by_name) for kernel in kernels))
    entries = [f".word {name}_at" for name in kinds]
    return [
        *parts,
        _enter(prefix, width, leave),
        leave,
        data_section(f"{prefix}_kernels", "The kernels that lists name, from number 1.", entries),
    ]


def formula_parts(curve: Curve) -> list[Routine | str]:
    """Return the formulas, and their sets."""
    prefix = f"mote_{curve.name}"
    parts: list[Routine | str] = []
    for item in weierstrass.formulas(curve):
        name = f"{prefix}_formula_{item.name}"
        direct = item.role in weierstrass.IN_LOOPS
        parts.append(_direct(prefix, name, item) if direct else _listed(name, item))
    for name, members in weierstrass.formula_sets(curve).items():
        parts.append(_set(prefix, name, "formula", {weierstrass.number(f): f for f in members}))
    return parts


def extra_formula_routines(curve: Curve, name: str, items: Mapping[int, Formula]) -> list[Routine]:
    """Return a set of formulas that is not the library's."""
    prefix = f"mote_{curve.name}"
    return [
        *(_direct(prefix, f"{prefix}_{name}_{item.name}", item) for item in items.values()),
        _set(prefix, name, name, items),
    ]
