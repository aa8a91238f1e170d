"""The Montgomery products: the row that serves every curve and order, and RSA's columns."""

from enum import IntEnum

from motecrypt.generate.mcs51.frame import ADVANCE, Frame
from motecrypt.generate.mcs51.isa import Routine
from motecrypt.generate.mcs51.loops import take
from motecrypt.generate.mcs51.mulacc import Replacement, rows
from motecrypt.generate.mcs51.mulacc.instruction import CLAIM, DRAIN, RESTORE
from motecrypt.generate.mcs51.rsa_blocks import BLOCK
from motecrypt.generate.mcs51.rsa_columns import enter_column, next_pair
from motecrypt.generate.mcs51.rsa_reduction import INVERSE_OFFSET

_NEEDLESS = ("add_square", "half_product", "distance", "reduce", "low", "high")

_ROOM = 2 * BLOCK + rows.stacked(BLOCK)
"""A product and x, which follow exc on the stack."""
_PRODUCT = 1 - _ROOM


class _Slot(IntEnum):
    """A column's frame, counted from sp."""

    COLUMN = _PRODUCT - 10
    A = _PRODUCT - 8
    B = _PRODUCT - 6
    PAIRS = _PRODUCT - 4
    MIDDLE = _PRODUCT - 3
    DOUBLES = _PRODUCT - 2


def looped_row(module: str) -> Replacement:
    code = Routine("mote_montgomery_row", "Adds r2 times a number to the sum, as the stock one.")
    code.expand(CLAIM)
    code("mov dpl, @r0; inc r0; mov dph, @r0")
    code("mov a, r6; mov r1, a; mov a, r7; rr a; mov r0, a; mov b, r2")
    with code.loop("r0"):
        code.unroll(2, "movx a, @dptr; inc dptr; mulacc at_r1, a; inc r1")
    code(f"{DRAIN}; add a, @r1; mov @r1, a; inc r1; clr a; addc a, @r1; mov @r1, a")
    code.expand(RESTORE)
    code("ret")
    return Replacement(module, frozenset([code.name]), [code])


def _leave(code: Routine, room: int, pushed: int) -> None:
    code.offset("sp", "sp", -room)
    code.expand(RESTORE)
    code.offset("sp", "sp", -pushed)
    code("ret")


def _add(frame: Frame) -> Routine:
    code = enter_column(frame)
    code("mov a, r6; push acc")
    code.expand(CLAIM)
    code.offset("sp", "sp", _ROOM)
    top = code.mark("next")
    code.point(from_sp=_Slot.A)
    code.offset("r0", "sp", _Slot.PAIRS)
    code(f"mov a, @r0; jnz {code.label('pair')}")
    code(f"inc r0; mov a, @r0; jz {code.label('done')}; ljmp {code.label('middle')}")
    code.mark("done")
    _leave(code, _ROOM, _Slot.DOUBLES + 1 - _Slot.COLUMN)

    code.mark("pair")
    code("dec @r0; mov r0, sp")
    rows.load_x(code, BLOCK)
    code.point(from_sp=_Slot.B)
    rows.multiply(code, BLOCK, _PRODUCT)
    code.offset("r0", "sp", _Slot.DOUBLES)
    code(f"mov a, @r0; jz {code.label('onto')}")
    code.offset("r0", "sp", _PRODUCT)
    code("clr c")
    with code.loop("r7", 4):
        code.unroll(BLOCK // 2, "mov a, @r0; rlc a; mov @r0, a; inc r0")
    code("clr a; rlc a")

    code.mark("onto")
    code.comment("a is the product's top bit.")
    code("mov r5, a")
    code.point(from_sp=_Slot.COLUMN)
    code.offset("r0", "sp", _PRODUCT)
    code("clr c")
    for _ in range(2):
        frame.run(code, "onto", BLOCK)
    code("movx a, @dptr; addc a, r5; movx @dptr, a")
    next_pair(code, _Slot.A)
    code(f"ljmp {top}")

    code.mark("middle")
    code("dec @r0")
    rows.square(code, BLOCK, _PRODUCT)
    code(f"clr a; ljmp {code.label('onto')}")
    return code


def _reduce(frame: Frame) -> Routine:
    code = frame.routine(
        "reduce",
        """sum = (sum + q * modulus) / B. Each row finds its byte of q. The stack holds the column,
        exc, the sum, the modulus as x, and the inverse's lowest byte.""",
    )
    # Counted from sp, once the frame stands.
    total = _PRODUCT - 1
    column = total - 3
    quotient = column - 4
    code("push dpl; push dph")
    take(code, None, None, "dph", "dpl", pushed=2)
    code.expand(CLAIM)
    code.offset("sp", "sp", _ROOM + 1)
    code("mov r0, sp; dec r0")
    rows.load_x(code, BLOCK)
    code.point(INVERSE_OFFSET, from_sp=column)
    code("movx a, @dptr; mov r0, sp; mov @r0, a")
    code.point(from_sp=column)
    code.offset("r0", "sp", total)
    frame.run(code, "load", BLOCK)
    code.point(from_sp=quotient)
    code.offset("r1", "sp", total)
    factor = "mov r0, sp; mov b, @r0; dec r0; mov a, @r1; mul ab; movx @dptr, a; inc dptr"
    rows.add_rows(code, BLOCK, factor)

    code.comment("Take in the sum's upper bytes, which become 0.")
    code("mov a, r1; mov r0, a; mov r2, a")
    code.point(BLOCK, from_sp=column)
    code("clr c")
    with code.loop("r7", BLOCK // 8):
        code.unroll(8, f"movx a, @dptr; addc a, @r0; mov @r0, a; clr a; movx @dptr, a; {ADVANCE}")
    code("movx a, @dptr; addc a, #0; xch a, r2; mov r0, a; clr a; movx @dptr, a")
    code.point(from_sp=column)
    frame.run(code, "store", BLOCK)
    code("mov a, r2; movx @dptr, a")
    _leave(code, _ROOM + 1, 2)
    return code


def columns(module: str) -> Replacement:
    """They call the stock module's passes."""
    frame = Frame("mote_column", BLOCK)
    needless = frozenset(f"{frame.prefix}_{name}" for name in _NEEDLESS)
    return Replacement(module, needless, [_add(frame), _reduce(frame)])
