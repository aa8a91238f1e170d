"""mote_column_reduce of rsa/column.h, which finds the quotient a byte at a time as it scans.

Columns have every length up to a block's, so each enters a shared chain of steps part of the way.
"""

from motecrypt.generate.mcs51.frame import Frame
from motecrypt.generate.mcs51.isa import ZERO, Macro, Routine, parse
from motecrypt.generate.mcs51.loops import take
from motecrypt.generate.mcs51.products import MAC, UP
from motecrypt.generate.mcs51.rsa_blocks import BLOCK

INVERSE_OFFSET = 68
_SUM = ("r2", "r3", "r4")
"""A column's sum at the end of a chain. Each step turns the roles of these by one."""

_TURNS = {
    1: Macro(
        "turn_1",
        "Moves the sum (r2, r3, 0) to (r3, r4, r2).",
        (),
        parse("clr a; xch a, r2; xch a, r3; mov r4, a"),
    ),
    2: Macro(
        "turn_2",
        "Moves the sum (r2, r3, 0) to (r4, r2, r3).",
        (),
        parse("clr a; xch a, r3; xch a, r2; mov r4, a"),
    ),
}


def _chain(frame: Frame, name: str, contract: str) -> Routine:
    """Return the steps of a column, with an entry NAME.n for a column of n of them."""
    code = frame.routine(name, contract)
    for left in range(BLOCK - 1, 0, -1):
        code.mark(str(left))
        turn = -left % len(_SUM)
        code.expand(MAC, *_SUM[turn:], *_SUM[:turn])
        code.expand(UP)
    code.mark("0")
    return code


def _low_column(frame: Frame) -> Routine:
    code = _chain(
        frame,
        "low",
        """Adds a low column's known products, and finds the byte of q that cancels it. Then starts
        the next column, with the byte of the sum at dptr.""",
    )
    code("mov a, r2; mov b, r5; mul ab; mov @r0, a; mov b, @r1; mul ab")
    code("add a, r2; mov a, b; addc a, r3; mov r2, a; clr a; addc a, r4; mov r3, a")
    code("movx a, @dptr; inc dptr; add a, r2; mov r2, a; clr a; mov r4, a; addc a, r3; mov r3, a")
    code.offset("r1", "r0", BLOCK + 1)
    code("mov a, r6; mov r0, a; ret")
    return code


def _high_column(frame: Frame) -> Routine:
    code = _chain(
        frame,
        "high",
        """Adds a high column's products, and leaves its byte over one that q no longer needs. Then
        starts the next column, with the byte of the sum at dptr, which it zeroes.""",
    )
    code.offset("r0", "r1", -BLOCK)
    code("mov a, r2; mov @r0, a; inc r0; inc r0")
    code.offset("r1", "r6", 2 * BLOCK - 1)
    code("movx a, @dptr; add a, r3; mov r2, a; clr a; movx @dptr, a; inc dptr")
    code(f"xch a, r4; addc a, {ZERO}; mov r3, a; ret")
    return code


def _column(code: Routine, chain: Routine, steps: int) -> None:
    if turn := -steps % len(_SUM):
        code.expand(_TURNS[turn])
    code(f"lcall {chain.label(str(steps))}")


def reduction_routines(frame: Frame) -> list[Routine]:
    low, high = _low_column(frame), _high_column(frame)
    code = frame.routine(
        "reduce",
        """sum = (sum + q * modulus) / B. q and then the modulus lie on the stack, from r6 on.
        r5 is the inverse's lowest byte.""",
    )
    # Counted from sp, once the frame stands.
    column = -2 * BLOCK - 1
    quotient = column - 4

    def run(kind: str) -> None:
        code("mov a, r6; mov r0, a")
        frame.run(code, kind, BLOCK)

    code("push dpl; push dph")
    take(code, None, None, "dph", "dpl", pushed=2)
    code("mov r6, sp; inc r6")
    code.offset("sp", "sp", 2 * BLOCK)
    code.offset("r0", "r6", BLOCK)
    frame.run(code, "load", BLOCK)
    code.point(INVERSE_OFFSET, from_sp=column)
    code("movx a, @dptr; mov r5, a")
    code.point(from_sp=column)
    code(f"movx a, @dptr; inc dptr; mov r2, a; clr a; mov r3, a; mov r4, a; mov {ZERO}, a")
    code.offset("r1", "r6", BLOCK)
    code("mov a, r6; mov r0, a")
    for steps in range(BLOCK):
        _column(code, low, steps)

    code.point(from_sp=quotient)
    run("store")
    code.point(BLOCK + 1, from_sp=column)
    code.offset("r0", "r6", 1)
    code.offset("r1", "r6", 2 * BLOCK - 1)
    for steps in reversed(range(BLOCK)):
        _column(code, high, steps)

    code.point(from_sp=column)
    run("store")
    code("mov a, r2; movx @dptr, a")
    code.offset("sp", "sp", column - 1)
    code("ret")
    return [code, low, high]
