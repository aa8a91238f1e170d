"""Products and squares for Gura's MULACC, which adds a row's products in one chain.

A strip keeps up to 12 bytes of one operand in registers, with as many bytes of the sum. Each row
multiplies them by a byte of the other operand, and stores the sum's lowest byte. MULACC changes no
flag, so one carry chain adds in what earlier strips have stored.

The sum's registers are a ring, from r2 up. The factors are in r14 and up.
"""

from motecrypt.generate.avr.isa import XL, YL, ZL, Address, R, Reg, Routine
from motecrypt.generate.avr.mulacc.mode import LONGEST_HOLD, MODE, require_extension

WIDEST = 12
FACTORS = R[14:26]
_SUMS, _OTHER_CARRY = R[2:14], R[1]

MACROS = r"""/* Starts a strip. Its sum is a ring of so many registers, from r2 up. */
.macro STRIP width
    .set .Lwidth, \width
    .set .Lturn, 0
.endm

#define SUM(byte) 2 + (.Lturn + byte) % .Lwidth

/* In Gura's mode: adds r0 times so many factors, from r14 up, to the sum. */
.macro PRODUCTS count
    .set .Lbyte, 0
    .rept \count
    mul SUM(.Lbyte), 14 + .Lbyte
    .set .Lbyte, .Lbyte + 1
    .endr
.endm

/* Stores the sum's lowest byte at Y+, after adding the one there with add or adc, if given.
 * Then byte top takes the extended carry. */
.macro END_ROW top, adding
    .ifnb \adding
    ld r0, Y
    \adding SUM(0), r0
    .endif
    st Y+, SUM(0)
    clr SUM(\top)
    mul SUM(\top), SUM(\top)
    .set .Lturn, .Lturn + 1
.endm

/* Runs whole rows, each on the next byte at X. */
.macro ROWS count, adding
    .rept \count
    ld r0, X+
    PRODUCTS .Lwidth
    END_ROW .Lwidth, \adding
    .endr
.endm

/* Runs a row of a square, whose byte at X meets the factors below it, and itself. Its double
 * becomes the next factor. The carry flag is the doubling's, or else waits in r1 while adding. */
.macro DIAGONAL_ROW adding
    ld r0, X+
    .ifnb \adding
    ror r1
    .endif
    sbc SUM(.Lturn), SUM(.Lturn)
    and SUM(.Lturn), r0
    mov 14 + .Lturn, r0
    adc 14 + .Lturn, r0
    .ifnb \adding
    rol r1
    .endif
    PRODUCTS .Lturn
    mul SUM(.Lturn), r0
    END_ROW .Lturn + 1, \adding
.endm

/* Stores the whole sum at Y, after adding the carry flag if adding is given. */
.macro END_STRIP adding
    clr r0
    .set .Lbyte, 0
    .rept .Lwidth
    .ifnb \adding
    adc SUM(.Lbyte), r0
    .endif
    std Y + .Lbyte, SUM(.Lbyte)
    .set .Lbyte, .Lbyte + 1
    .endr
.endm

/* Leaves the mode for a moment, which clears the extended carry and lets interrupts in. */
.macro PAUSE
    clr r0
    out IO_MODE, r0
    inc r0
    out IO_MODE, r0
.endm
"""

_REACH = 64
"""How many bytes one pointer addresses."""

_HOLD_MARGIN = 4
"""Moving X and Y, or leaving the mode."""


class Strips:
    """Writes strips, and pauses between rows so that the mode is never held too long."""

    def __init__(self, code: Routine, *, checked: bool) -> None:
        self.code, self.width, self.held = code, 0, 8
        code("ldi", R[25], 1)
        code("out", MODE, R[25])
        if checked:
            require_extension(code, R[25], R[25])

    def pause(self) -> None:
        self.code("PAUSE")
        self.held = 2

    def spend(self, cycles: int) -> None:
        """Announce code that cannot pause."""
        if self.held + cycles + _HOLD_MARGIN > LONGEST_HOLD:
            self.pause()
        self.held += cycles

    def start(self, width: int) -> None:
        self.width = width
        self.code("STRIP", width)

    def load(self, registers: tuple[Reg, ...], pointer: str, start: int = 0) -> None:
        self.spend(2 * self.width)
        for offset, register in enumerate(registers[: self.width], start):
            self.code("ldd", register, Address(pointer, offset))

    def load_sum(self) -> None:
        self.load(_SUMS, "Y")

    def clear_sum(self) -> None:
        self.spend(self.width)
        self.code("clr", _SUMS[0])
        self.code("clr", _SUMS[1])
        for register in _SUMS[2 : self.width : 2]:
            self.code("movw", register, _SUMS[0])

    def rows(self, count: int, *, adding: bool) -> None:
        """Rows that add need the carry flag to be theirs."""
        each = 2 * self.width + 7 + 3 * adding
        while count:
            self.spend(each)
            run = min(count, 1 + (LONGEST_HOLD - _HOLD_MARGIN - self.held) // each)
            self.code("ROWS", run, *["adc"] * adding)
            self.held, count = self.held + (run - 1) * each, count - run

    def diagonal_rows(self, *, adding: bool) -> None:
        self.spend(sum(2 * row + 13 + 5 * adding for row in range(self.width)))
        self.code(".rept", self.width)
        self.code("DIAGONAL_ROW", *["adc"] * adding)
        self.code(".endr")

    def end(self, *, adding: bool) -> None:
        self.spend(1 + (2 + adding) * self.width)
        self.code("END_STRIP", *["adc"] * adding)

    def move(self, pointer: Reg, amount: int) -> None:
        self.spend(2)
        self.code.offset(pointer, amount)

    def leave(self) -> None:
        """It follows end, which has cleared r0."""
        self.code("out", MODE, R[0])


def _starts(size: int) -> range:
    return range(0, size, WIDEST)


def multiply(code: Routine, size: int, *, checked: bool) -> int:
    """(Y) = (X) * (Z). Return how far Y has moved."""
    strips, count = Strips(code, checked=checked), len(_starts(size))
    start = passed = 0
    for number in range(count):
        width = (size - start + count - number - 1) // (count - number)
        code.comment(f"bytes {start} to {start + width - 1} of (Z)")
        if start:
            strips.move(XL, -size)
            strips.move(YL, strips.width - size)
        strips.start(width)
        if start + width - passed > _REACH:
            strips.move(ZL, start - passed)
            passed = start
        strips.load(FACTORS, "Z", start - passed)
        if start:
            strips.load_sum()
            strips.rows(width, adding=False)
            strips.spend(1)
            code("clc")
            strips.rows(size - width, adding=True)
        else:
            strips.clear_sum()
            strips.rows(size, adding=False)
        strips.end(adding=bool(start))
        start += width
    strips.leave()
    return 2 * size - strips.width


def field_product(code: Routine, size: int) -> None:
    """(Y) = (X) * (Z). It keeps Y."""
    code.offset(YL, -multiply(code, size, checked=True))


def field_square(code: Routine, size: int) -> None:
    """(Y) = (X)^2. It keeps Y. Each byte is multiplied by itself, and by twice all below it.

    No strip carries out of its top. With B = 256^m after m bytes, and (X) = L + B H, the sum is
    L^2 + (2 L mod B) H B. That is below B * 256^size, since L < B and 2 L mod B <= B - 2.
    """
    strips = Strips(code, checked=True)
    for start in _starts(size):
        width = min(WIDEST, size - start)
        code.comment(f"twice bytes {start} to {start + width - 1}")
        if start:
            strips.move(XL, start - size)
            strips.move(YL, start + WIDEST - size)
        strips.start(width)
        strips.spend(2)
        code("clc")
        strips.diagonal_rows(adding=bool(start))
        if not start:
            code("rol", _OTHER_CARRY)
        strips.rows(size - start - width, adding=bool(start))
        strips.end(adding=bool(start))
    strips.leave()
    code.offset(YL, strips.width - 2 * size)
