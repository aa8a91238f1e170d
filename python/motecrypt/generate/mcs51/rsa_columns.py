"""The kernels of rsa/column.h.

A product of blocks is one level of subtractive Karatsuba: see karatsuba.py. Each of L, H and M is
pushed, and added to the sum wherever it belongs. Carries out of those additions are only counted,
and join the sum once, at the end of the call.
"""

from enum import IntEnum

from motecrypt.generate.mcs51 import products
from motecrypt.generate.mcs51.frame import ADVANCE, Frame
from motecrypt.generate.mcs51.isa import ZERO, Routine
from motecrypt.generate.mcs51.karatsuba import distance
from motecrypt.generate.mcs51.loops import take
from motecrypt.generate.mcs51.rsa_blocks import BLOCK, HALF
from motecrypt.generate.mcs51.rsa_reduction import reduction_routines

_MODE = "r6"
_SINGLE, _DOUBLE, _SQUARE = 0, 1, 2
"""The modes. Each but the first has a bit of its own."""


class _Slot(IntEnum):
    """The frame, counted from the halves x and y that are multiplied. Their product follows."""

    COLUMN = -12
    A = -10
    B = -8
    PAIRS = -6
    MIDDLE = -5
    """Whether a square follows the pairs."""
    SIGN = -4
    CARRIES = -3
    """What the sum's bytes 32, 48 and 64 are owed. The second is signed."""


_WITH_HALVES = BLOCK - 1
_WITH_PRODUCT = _WITH_HALVES + BLOCK
"""Where sp stands in the frame."""


def _half_product(frame: Frame) -> Routine:
    code = frame.routine(
        "half_product",
        f"""Leaves on the stack the product of the two halves at its top, or the first one's
        square. Where {_MODE} says to double it, r5 takes the bit that leaves. Else r5 is 0.""",
    )
    code("pop dph; pop dpl")
    code.offset("r0", "sp", -_WITH_HALVES)
    code(f"mov a, {_MODE}; jnb acc.1, {code.label('product')}")
    code(f"ljmp {code.label('square')}")
    code.mark("product")
    products.multiply(code, HALF, pushing=True)
    code(f"mov a, {_MODE}; jnz {code.label('double')}; ljmp {code.label('done')}")
    code.mark("double")
    code.offset("r0", "sp", 1 - BLOCK)
    code("clr c")
    code.unroll(BLOCK, "mov a, @r0; rlc a; mov @r0, a; inc r0")
    code(f"clr a; rlc a; ljmp {code.label('done')}")
    code.mark("square")
    products.square(code, HALF, pushing=True)
    code("clr a")
    code.mark("done")
    code("mov r5, a; push dpl; push dph; ret")
    return code


def _start_pass(code: Routine, offset: int) -> None:
    """Point dptr at a byte of the sum, r1 at the count of its carries, and r0 at the product."""
    code.point(offset, from_sp=_Slot.COLUMN - _WITH_PRODUCT)
    code.offset("r1", "sp", _Slot.CARRIES + offset // HALF - _WITH_PRODUCT)
    code.offset("r0", "sp", 1 - BLOCK)
    code("clr c")


def _for_each_operand(frame: Frame, code: Routine, part: str) -> None:
    """Set x and y to the operands of L, H or M. Those of M need H's in place."""
    code.comment(part)
    code.offset("r0", "sp", -_WITH_HALVES)
    for slot in (_Slot.A, _Slot.B):
        if slot is _Slot.B:
            if part == "M":
                code("mov a, r2; mov r3, a")
            code(f"mov a, {_MODE}; jb acc.1, {code.label(part)}")
        code.point(HALF if part == "H" else 0, from_sp=slot - _WITH_HALVES)
        if part == "M":
            frame.call(code, "distance")
        else:
            frame.run(code, "load", HALF)
    code.mark(part)


def _pair(frame: Frame, code: Routine) -> None:
    """Add the product of the blocks at A and B, as the mode says."""
    for part, offsets in (("L", (0, HALF)), ("H", (HALF, BLOCK))):
        _for_each_operand(frame, code, part)
        frame.call(code, "half_product")
        for offset in offsets:
            _start_pass(code, offset)
            frame.run(code, "onto", BLOCK)
            code("mov a, r5; addc a, @r1; mov @r1, a")
        code.offset("sp", "sp", -BLOCK)
    _for_each_operand(frame, code, "M")
    code.offset("r0", "sp", _Slot.SIGN - _WITH_HALVES)
    code("mov a, r2; xrl a, r3; cpl a; mov @r0, a")
    frame.call(code, "half_product")
    code.offset("r0", "sp", _Slot.SIGN - _WITH_PRODUCT)
    code("mov a, @r0; mov r2, a")
    _start_pass(code, HALF)
    code.comment("Where r2 is set, this subtracts: s - M = ~(~s + M).")
    code.unroll(
        BLOCK, f"movx a, @dptr; xrl a, r2; addc a, @r0; xrl a, r2; movx @dptr, a; {ADVANCE}"
    )
    code("mov a, @r1; xrl a, r2; addc a, r5; xrl a, r2; mov @r1, a")
    code.offset("sp", "sp", -BLOCK)


def _settle_carries(code: Routine) -> None:
    code.comment("Pay the carries.")
    code.point(BLOCK, from_sp=_Slot.COLUMN - _WITH_HALVES)
    code.offset("r0", "sp", _Slot.CARRIES - _WITH_HALVES)
    step = "movx a, @dptr; addc a, {}; movx @dptr, a; inc dptr"
    code(f"clr c; {step.format('@r0')}")
    code.unroll(HALF - 1, step.format(ZERO))
    code("inc r0; clr a; addc a, @r0; mov r3, a; rlc a; subb a, acc; mov r2, a")
    code(f"clr c; {step.format('r3')}")
    code.unroll(HALF - 1, step.format("r2"))
    code("inc r0; movx a, @dptr; addc a, r2; add a, @r0; movx @dptr, a")


def enter_column(frame: Frame) -> Routine:
    """Begin both additions: push the frame up to MIDDLE, and set the mode."""
    code = frame.routine(
        "add_square",
        f"""sum += a column of a square: its pairs doubled, and then its middle block's square.
        {_MODE} is {_SINGLE} for a product, {_DOUBLE} to double it, or {_SQUARE} to square.""",
    )
    take(code, "r3", "r2", "r1")
    code(f"dec a; mov b, #{BLOCK}; mul ab; add a, r2; mov r4, a; mov a, b; addc a, r3; mov r5, a")
    code("mov a, r1; clr c; rrc a; mov r1, a; clr a; rlc a; mov r0, a")
    code(f"mov {_MODE}, #{_DOUBLE}; sjmp {code.label('start')}")
    code.enter_at("mote_column_add", "sum += a column of a product.")
    take(code, "r3", "r2", "r5", "r4", "r1")
    code(f"mov r0, #0; mov {_MODE}, #{_SINGLE}")
    code.mark("start")
    code.comment("The frame starts with column, a, b, pairs and middle.")
    code("push dpl; push dph")
    for register in ("r2", "r3", "r4", "r5", "r1", "r0"):
        code(f"mov a, {register}; push acc")
    return code


def next_pair(code: Routine, from_sp: int) -> None:
    """Move the frame's a, which is so far from sp, up a block, and its b down one."""
    code.offset("r0", "sp", from_sp)
    for step in (BLOCK, -BLOCK):
        code(f"mov a, @r0; add a, #{step & 255}; mov @r0, a; inc r0")
        code(f"mov a, @r0; addc a, #{step >> 8 & 255}; mov @r0, a; inc r0")


def _add(frame: Frame) -> Routine:
    code = enter_column(frame)
    code.comment("Then come M's sign, three carries, x and y.")
    code(f"clr a; mov {ZERO}, a")
    code.unroll(-_Slot.SIGN, "push acc")
    code.offset("sp", "sp", BLOCK)

    top = code.mark("next")
    code.offset("r0", "sp", _Slot.PAIRS - _WITH_HALVES)
    code(f"mov a, @r0; jnz {code.label('pair')}")
    code(f"inc r0; mov {_MODE}, #{_SQUARE}; mov a, @r0; jnz {code.label('pair')}")
    code(f"ljmp {code.label('done')}")
    code.mark("pair")
    code("dec @r0")
    _pair(frame, code)
    next_pair(code, _Slot.A - _WITH_HALVES)
    code(f"ljmp {top}")

    code.mark("done")
    _settle_carries(code)
    code.offset("sp", "sp", _Slot.COLUMN - 1 - _WITH_HALVES)
    code("ret")
    return code


def _shift(frame: Frame) -> Routine:
    code = frame.routine("shift", "out = the sum's lowest block, and the sum moves down a block.")
    take(code, "r5", "r4")
    code("mov r2, dpl; mov r3, dph; mov r1, sp; inc r1")
    code.offset("sp", "sp", BLOCK)

    def run(kind: str) -> None:
        code("mov a, r1; mov r0, a")
        frame.run(code, kind, BLOCK)

    run("load")
    code("mov r6, dpl; mov r7, dph; mov dpl, r4; mov dph, r5")
    run("store")
    code("mov dpl, r6; mov dph, r7")
    run("load")
    code("movx a, @dptr; mov r4, a; mov dpl, r2; mov dph, r3")
    run("store")
    code("mov a, r4; movx @dptr, a; clr a")
    code.unroll(BLOCK, "inc dptr; movx @dptr, a")
    code.offset("sp", "sp", -BLOCK)
    code("ret")
    return code


def column_kernels() -> list[Routine]:
    frame = Frame("mote_column", BLOCK)
    routines = [_add(frame), _half_product(frame), distance(frame), _shift(frame)]
    return [*routines, *reduction_routines(frame), *frame.passes()]
