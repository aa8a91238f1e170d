"""The looped kernels that multiply, on MULACC. They serve every curve."""

from functools import partial

from motecrypt.generate.msp430.isa import CALL_SAVED, SP, R, Reg, Routine, words
from motecrypt.generate.msp430.mulacc.isa import ACCUMULATOR, Mode, add, clear, emit, over_words
from motecrypt.generate.msp430.names import replacement

_LOW = ACCUMULATOR[0]
_HALF = ACCUMULATOR[:2]
"""All that one product changes, where it starts from a word."""


def _product(code: Routine, a: Reg, b: Reg, plus: int = 0) -> None:
    code.each("mov", (plus, 0), _HALF)
    emit(code, "mulacc_by", "reg", a, b)


def _word_product() -> Routine:
    code = replacement("mote_word_product", "port/word.h")
    code.each("mov", _HALF, R[14:16])
    _product(code, R[12], R[13])
    code.each("mov", (*_HALF, *R[14:16]), (*R[12:14], *_HALF))
    code("ret")
    return code


def _negated_inverse() -> Routine:
    code = replacement("mote_negated_inverse", "field/modular.h")
    modulus, inverse, step = R[11:14]
    code.comment("(3m xor 2) m is 1 to five bits, and each Newton step doubles that.")
    code("mov", inverse, modulus)
    code("rla", inverse)
    code("add", modulus, inverse)
    code("xor", ~2, inverse)
    code("inc", inverse)
    with code.saving((*_HALF, step)):
        for _ in range(2):
            _product(code, inverse, modulus, plus=2)
            code("mov", _LOW, step)
            _product(code, inverse, step)
            code("mov", _LOW, inverse)
    code("ret")
    return code


def _montgomery(negated_inverse: str) -> Routine:
    """A row for each word of a, which adds both its products in one pass."""
    code = replacement("mote_mp_montgomery", "field/modular.h")
    factor, quotient, source, out, count, a, b, m = R[8:16]
    frame = words(SP, 0, 5)
    _, carry, length, size, rows_left = frame

    def step(mode: Mode) -> None:
        add(code, mode, source)
        emit(code, "mulacc_by", mode, b, factor)
        emit(code, "mulacc_by", mode, m, quotient)
        emit(code, "shiftacc", mode, out)

    with code.saving(CALL_SAVED):
        code.each("mov", (R[12], m.at()), (source, R[12]))
        code.comment("That routine keeps r13 to r15.")
        code("call", negated_inverse)
        code("mov.b", SP.at(2 + 2 * len(CALL_SAVED)), factor)
        code("mov", factor, quotient)
        code("rla", quotient)
        clear(code)
        code.push_words((R[12], _LOW, factor, quotient, factor))
        code("mov", source, out)
        over_words(code, factor, lambda mode: emit(code, "shiftacc", mode, out))
        with code.counting_down(rows_left):
            code.each("mov", (a.next, source.at()), (factor, _LOW))
            emit(code, "mulacc_by", "at", b, factor)
            code.each("mov", (_LOW, 0), (quotient, _LOW))
            code.comment("The inverse is on top of the stack.")
            emit(code, "mulacc_by", "at", SP, quotient)
            code.each("mov", (_LOW, source, length), (quotient, out, count))
            clear(code)
            over_words(code, count, step)
            code.chain("add", (carry, 0), _HALF)
            code.each("mov", (*_HALF, size), (out.at(), carry, count))
            code.each("sub", [count] * 3, (source, b, m))
            code("incd", source)
        code("mov", _HALF[1], R[12])
        code("add", 2 * len(frame), SP)
    code("ret")
    return code


def _mul_add() -> Routine:
    code = replacement("mote_mp_mul_add", "field/kernels.h")
    out, r, a, factor, count = R[11:16]

    def step(mode: Mode) -> None:
        add(code, mode, r)
        emit(code, "mulacc_by", mode, a, factor)
        emit(code, "shiftacc", mode, out)

    with code.saving(ACCUMULATOR):
        clear(code)
        code("mov", r, out)
        over_words(code, count, step)
        code("mov", _LOW, R[12])
    code("ret")
    return code


def _transform() -> Routine:
    """Each row's sum has n + 1 words. The lowest waits in the frame, and a second pass divides."""
    code = replacement("mote_mp_transform", "field/kernels.h")
    factors, pointers, out, count = R[8:11], R[11:14], R[14], R[15]
    frame = words(SP, 0, 12)
    starts, positive, lowest = frame[:3], frame[3:6], frame[6:8]
    no_modulus, matrix, length, size = frame[8:]

    def multiply(mode: Mode) -> None:
        for pointer, factor in zip(pointers, factors, strict=True):
            emit(code, "mulacc_by_signed", mode, pointer, factor)

    def multiply_and_store(mode: Mode) -> None:
        multiply(mode)
        emit(code, "shiftacc", mode, out)

    def point_at_sum(row: int, pointer: Reg) -> None:
        """The first row's lies above the frame, and the second's replaces y."""
        code("mov", starts[1] if row else SP, pointer)
        if not row:
            code("add", 2 * len(frame), pointer)

    def make_frame() -> None:
        x, modulus, given_matrix, n = R[12:16]
        y, absent, bytes_each = R[8:11]
        code("mov.b", n, n)
        code.each("mov", (n, x), (bytes_each, y))
        code("rla", bytes_each)
        code("add", bytes_each, y)
        code.comment("x stands in for a null modulus, with a factor of 0.")
        code("cmp", 1, modulus)
        code("subc", absent, absent)
        code("mov", x, _LOW)
        code("and", absent, _LOW)
        code("bis", _LOW, modulus)
        for integer, mask in zip((x, y, modulus), ACCUMULATOR, strict=False):
            code("mov", integer, mask)
            code("add", bytes_each, mask)
            code("cmp", 0x8000, mask.at(-2))
            code("subc", mask, mask)
        code("sub", bytes_each, SP)
        code.push_words((absent, given_matrix, n, bytes_each))
        code("sub", 2 * len(lowest), SP)
        code.push_words((x, y, modulus, *ACCUMULATOR[:3]))

    def add_up(row: int) -> None:
        code("mov", matrix, out)
        if row:
            code("add", 2 * len(factors), out)
        code.each("mov", (*[out.next] * len(factors), *starts), (*factors, *pointers))
        code("bic", no_modulus, factors[2])
        clear(code)
        multiply("next")
        emit(code, "shiftacc", "reg", count)
        code.each("mov", (count, length), (lowest[row], count))
        code("dec", count)
        point_at_sum(row, out)
        over_words(code, count, multiply_and_store)
        code.comment("A negative integer counted as 2^(16 n) more.")
        code.each("bic", positive, factors)
        code.each("sub", factors, [_LOW] * len(factors))
        emit(code, "shiftacc", "at", out)

    def quadruple(source: Reg, four: Reg, mode: Mode) -> None:
        emit(code, "mulacc_by", mode, source, four)
        emit(code, "shiftacc", mode, source if mode == "reg" else out)

    def divide(row: int) -> None:
        code.comment("Four times the sum, without its lowest word.")
        four, source = factors[:2]
        clear(code)
        code.each("mov", (4, lowest[row], starts[row], length), (four, source, out, count))
        quadruple(source, four, "reg")
        point_at_sum(row, source)
        over_words(code, count, partial(quadruple, source, four))

    with code.saving(CALL_SAVED):
        make_frame()
        for phase in (add_up, divide):
            for row in range(2):
                phase(row)
        code("mov", size, count)
        code.each("add", (2 * len(frame), count), (SP, SP))
    code("ret")
    return code


def _presence_check() -> Routine:
    code = Routine(
        "mote_msp430_has_mulacc",
        """Gives 1 if MULACC works, and else 0, unless the CPU stops. An MSP430X takes the word as a
        prefix of the nop. C and assembly link only if both were built for MULACC.""",
    )
    first, second, errors = 0xFEDB, 0xBA97, R[12]
    code.each("mov", (*_HALF, first, second), (*R[14:16], *R[12:14]))
    _product(code, R[12], R[13])
    code("nop")
    code.each("xor", divmod(first * second, 1 << 16), reversed(_HALF))
    code("mov", _HALF[0], errors)
    code("bis", _HALF[1], errors)
    code.each("mov", R[14:16], _HALF)
    code("cmp", 1, errors)
    code("subc", errors, errors)
    code("and", 1, errors)
    code("ret")
    return code


def kernels() -> list[Routine]:
    inverse = _negated_inverse()
    return [
        _presence_check(),
        _word_product(),
        inverse,
        _montgomery(inverse.name),
        _mul_add(),
        _transform(),
    ]
