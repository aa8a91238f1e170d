"""Tuned fields on MULACC. Elements are any integers as wide as p = R - c, with R a power of two.

All work is on 32-bit digits, which pass through the accumulator. NIST's primes take Montgomery's
reduction by R, within the product's columns: c is 1 or -1 in its lowest digit, so the quotient's
digits are those that leave the accumulator. secp160r1 folds its high half down, as it does on the
stock CPU.
"""

from collections.abc import Sequence

from motecrypt.curves import P256, SECP160R1, Curve
from motecrypt.generate.constants import portable_radix
from motecrypt.generate.msp430 import secp160r1
from motecrypt.generate.msp430.elements import MASK, RESULT, A, B, kernel
from motecrypt.generate.msp430.isa import SP, R, Reg, Routine, words
from motecrypt.generate.msp430.mulacc.isa import ACCUMULATOR, ZigZag, add, clear, emit, move_pointer

_STREAMS, _MULTIPLE, _SCRATCH = R[8:11], R[11], R[12]


def radix(curve: Curve) -> int:
    """Return the factor by which a product is divided."""
    return secp160r1.RADIX if curve == SECP160R1 else portable_radix(curve)


def _signed_digits(value: int) -> dict[int, int]:
    """Return the digits in base 2^32 that are not zero, by their places."""
    found, place = {}, 0
    while value:
        digit = (value + 2**31) % 2**32 - 2**31
        if digit:
            found[place] = digit
        value, place = value - digit >> 32, place + 1
    return found


class _Field:
    def __init__(self, curve: Curve) -> None:
        self.curve, self.prefix = curve, f"mote_{curve.name}"
        self.digits = curve.p.bit_length() // 32
        self.size = 2 * self.digits
        gap = (1 << curve.p.bit_length()) - curve.p
        self.gap = {} if curve == SECP160R1 else _signed_digits(gap)
        self.short = -(-(2 * gap).bit_length() // 32)
        """The digits that a second wrap can reach: the first ends within c of 0 or R."""

    def _wrap(self, code: Routine, sign: int, written: int, digits: int) -> None:
        """Add c times the accumulator, 0 or sign, to r's low digits. RESULT has passed written."""
        code.comment(f"Make up for a {'carry' if sign > 0 else 'borrow'}.")
        low, second = ACCUMULATOR[:2]
        if self.gap:
            code("mov", low, _MULTIPLE)
            if sign < 0:
                code("and", 1, _MULTIPLE)
        elif sign > 0:
            code("bit", 1, low)
            code("rrc", second)
        else:
            code("bic", 0x8000, second)
        move_pointer(code, RESULT, -2 * written)
        code("mov", RESULT, _SCRATCH)
        for digit in range(digits):
            if digit in self.gap:
                add(code, "reg", _MULTIPLE, sign * (self.gap[digit] - (digit == 0)))
            add(code, "pair", _SCRATCH)
            emit(code, "shiftacc", "pair", RESULT)

    def _montgomery(self, code: Routine, product: ZigZag) -> None:
        """(a b + sign q p) / R lies within p of [0, R), so one wrap is enough."""
        sign, places = self.gap[0], [place for place in self.gap if place]
        streams = dict(zip(places, _STREAMS, strict=False))
        code.comment("The quotient goes on the stack, and each term of p has a pointer into it.")
        move_pointer(code, SP, -self.size)
        code.each("mov", [SP] * (len(places) + 1), (_SCRATCH, *streams.values()))
        for digit in range(2 * self.digits):
            product.add_columns(digit)
            for place, pointer in streams.items():
                if place <= digit < place + self.digits:
                    add(code, "pair", pointer, -sign * self.gap[place])
            if digit >= self.digits:
                add(code, "pair", SP, sign)
            emit(code, "shiftacc", "pair", _SCRATCH if digit < self.digits else RESULT)
        self._wrap(code, sign, self.digits, self.digits)

    def _fold(self, code: Routine, product: ZigZag) -> None:
        """low + high (2^31 + 1). On the stack, low overwrites high from one word below."""
        high, shifted, half = _STREAMS
        move_pointer(code, SP, -self.size)
        code.each("mov", (SP, SP, 0x8000), (_SCRATCH, high, half))
        code("push", 0)
        for digit in range(self.digits, 2 * self.digits):
            product.add_columns(digit)
            emit(code, "shiftacc", "pair", _SCRATCH)
        code.comment("The low columns, with the high ones times 2^31 + 1.")
        code.each("mov", (SP, SP), (_SCRATCH, shifted))
        for digit in range(self.digits):
            product.add_columns(digit)
            add(code, "pair", high)
            emit(code, "mulacc_by", "pair", shifted, half)
            emit(code, "shiftacc", "pair", _SCRATCH)
        emit(code, "mulacc_by", "at", shifted, half)
        code.comment("The excess is below 2^32. Multiply it likewise.")
        code.each("mov", (*ACCUMULATOR[:2], 0), (*ACCUMULATOR[2:], _SCRATCH))
        code("clrc")
        for register in (*reversed(ACCUMULATOR[2:]), _SCRATCH):
            code("rrc", register)
        code.chain("add", (_SCRATCH, 0, 0), ACCUMULATOR[1:])
        for _ in range(self.digits):
            add(code, "pair", SP)
            emit(code, "shiftacc", "pair", RESULT)
        move_pointer(code, SP, 1)
        self._wrap(code, 1, self.digits, self.short)

    def product(self, *, square: bool) -> Routine:
        name, formula = ("sqr", "a^2") if square else ("mul", "a * b")
        divisor = "" if radix(self.curve) == 1 else f" / 2^{16 * self.size}"
        pointers = (A, RESULT) if square else (A, B, RESULT)
        code = kernel(f"{self.prefix}_{name}", f"r = {formula}{divisor}.", *pointers)
        if square:
            code("mov", A, B)
        clear(code)
        reduce = self._montgomery if self.gap else self._fold
        reduce(code, ZigZag(code, self.size, A, B, square=square))
        code("ret")
        return code

    def _predict(self, code: Routine, sign: int, top: Sequence[Reg]) -> None:
        """Find how often to take or add P-256's p, 0 to 2 times, from the top 48 bits."""
        code.comment("The top words, moved by 2^223 and the carry times 2^224, say how many p.")
        offset = 2 * (self.size - len(top))
        code.each("mov", (0, *words(A, offset, len(top))), (_MULTIPLE, *top))
        code.chain("add" if sign > 0 else "sub", words(B, offset, len(top)), top)
        code("adc", _MULTIPLE)
        if sign > 0:
            code("cmp", 0x8000, top[0])
            code.each("addc", (_MULTIPLE, 0, 0), (*top[1:], _MULTIPLE))
        else:
            code("xor", 1, _MULTIPLE)
            code("cmp", 0x8000, top[0])
            code.each("subc", (_MULTIPLE, 0, top[0]), (*top[1:], top[0]))
            code("sub", top[0], _MULTIPLE)

    def linear(self, sign: int) -> Routine:
        name, symbol = ("add", "+") if sign > 0 else ("sub", "-")
        code = kernel(f"{self.prefix}_{name}", f"r = a {symbol} b.", A, B, RESULT)
        predicts = self.curve == P256
        if predicts:
            self._predict(code, sign, _STREAMS)
        code.each("mov", (A.next, A.next, 0, 0), ACCUMULATOR)
        for digit in range(self.digits):
            if digit:
                add(code, "pair", A)
            add(code, "pair", B, sign)
            if predicts:
                add(code, "reg", _MULTIPLE, sign * self.gap.get(digit, 0))
            emit(code, "shiftacc", "pair", RESULT)
        if not predicts:
            self._wrap(code, sign, self.digits, self.digits)
            self._wrap(code, sign, self.digits, self.short)
        code("ret")
        return code

    def choose(self) -> Routine:
        code = kernel(f"{self.prefix}_choose", "r = mask ? b : a.", A, B, RESULT)
        clear_bit, set_bit = _STREAMS[:2]
        code.each("mov", (MASK, 1), (set_bit, clear_bit))
        code("and", 1, set_bit)
        code("xor", set_bit, clear_bit)
        clear(code)
        for _ in range(self.digits):
            emit(code, "mulacc_by", "pair", A, clear_bit)
            emit(code, "mulacc_by", "pair", B, set_bit)
            emit(code, "shiftacc", "pair", RESULT)
        code("ret")
        return code


def kernels(curve: Curve) -> list[Routine]:
    field = _Field(curve)
    products = (field.product(square=square) for square in (False, True))
    return [*products, field.linear(1), field.linear(-1), field.choose()]
