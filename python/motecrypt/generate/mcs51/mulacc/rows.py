"""Products row by row. A row is one chain of MULACCs, and r1 moves along the product.

The first bytes of x lie in registers, which spares a step each. The others lie on the stack from
its top down, so that r0 finds them with one move. exc is 0 before and after each row.
"""

from motecrypt.generate.mcs51.isa import Macro, Routine, parse
from motecrypt.generate.mcs51.mulacc.instruction import CLAIM, DRAIN, RESTORE

_HELD = ("r2", "r3", "r4", "r5", "r6")
_FETCH = "movx a, @dptr; inc dptr"
_STEP = "mulacc at_r1, at_r0; inc r1"
_LONGEST_SHORT_ROW = 28
"""A longer row is beyond the reach of djnz."""


def _held_steps(count: int) -> str:
    return "; ".join(f"mulacc at_r1, {register}; inc r1" for register in _HELD[:count])


def _diagonal(place: str, operand: str) -> str:
    return f"""
        mov {place}, a; subb a, acc; anl a, {place}; mulacc a, {operand}; mov @r1, a; inc r1;
        mov a, {place}; rlc a; mov {place}, a; {DRAIN}; mov @r1, a"""


_NEXT_ROW = f"inc r7; mov a, r7; mov r1, a; {_FETCH}; mov b, a"
_HELD_STEPS = Macro(
    "row_held", "The steps of a row whose bytes of x are held.", (), parse(_held_steps(len(_HELD)))
)
_EARLY_START = Macro(
    "row_early",
    "Starts the row of a square after the one at r7, for the next byte at dptr: in a and b.",
    (),
    parse(_NEXT_ROW),
)
_LATE_START = Macro(
    "row_late",
    "As row_early, and then the held steps.",
    (),
    parse(f"row_early; mov r0, sp; {_HELD_STEPS.name}"),
)
_EARLY_END = Macro(
    "row_early_end",
    """Ends a square's row with a * (a + the carry), and shifts a through the carry into place,
    as the next byte of 2x.""",
    ("place",),
    parse(_diagonal("place", "place")),
)
_LATE_END = Macro("row_late_end", "The same, into @r0.", (), parse(_diagonal("@r0", "at_r0")))

MACROS = (CLAIM, RESTORE, _HELD_STEPS, _EARLY_START, _LATE_START, _EARLY_END, _LATE_END)


def stacked(size: int) -> int:
    """Return the bytes that x takes at the top of the stack."""
    return size - len(_HELD)


def load_x(code: Routine, size: int) -> None:
    """Fetch x from dptr, into the registers and from r0 down."""
    for register in _HELD:
        code(f"{_FETCH}; mov {register}, a")
    code.unroll(stacked(size), f"{_FETCH}; mov @r0, a; dec r0")


def add_rows(code: Routine, size: int, factor: str) -> None:
    """Add x times size factors to the size bytes at r1, and write as many more after them.

    The text factor sets a to the next one, and r0 to the top of x. Leaves r1 at the upper half.
    """
    code(f"mov r7, #{size}")
    top = code.mark("row")
    code(f"{factor}; mov b, a")
    code.expand(_HELD_STEPS)
    code.unroll(stacked(size) - 1, f"{_STEP}; dec r0")
    code(f"{_STEP}; {DRAIN}; mov @r1, a")
    code.offset("r1", "r1", 1 - size)
    if size <= _LONGEST_SHORT_ROW:
        code(f"djnz r7, {top}")
    else:
        code(f"djnz r7, {code.label('again')}; sjmp {code.label('added')}")
        code.mark("again")
        code(f"ljmp {top}")
        code.mark("added")


def multiply(code: Routine, size: int, product: int) -> None:
    """Write x times the bytes at dptr, so far from sp. Leaves r1 at the upper half."""
    code.offset("r1", "sp", product + size)
    code("clr a")
    code.unroll(size, "dec r1; mov @r1, a")
    add_rows(code, size, f"{_FETCH}; mov r0, sp")


def square(code: Routine, size: int, product: int) -> None:
    """Write the square of the bytes at dptr, so far from sp.

    2x grows in x's place. Each byte multiplies the bytes of 2x below it, and then itself plus
    the bit that those lack.
    """
    code.offset("r7", "sp", product - 1)
    code("clr c")
    for row, register in enumerate(_HELD):
        code.expand(_EARLY_START)
        code(_held_steps(row))
        code.expand(_EARLY_END, register)
    for steps in range(stacked(size)):
        code.expand(_LATE_START)
        code.unroll(steps, f"{_STEP}; dec r0")
        code.expand(_LATE_END)
