"""RSA's column kernels that multiply, on MULACC. rsa/column.h gives the contracts."""

from motecrypt.generate.msp430.isa import CALL_SAVED, R, Reg, Routine
from motecrypt.generate.msp430.mulacc.isa import (
    ACCUMULATOR,
    ZigZag,
    add,
    clear,
    emit,
    move_pointer,
)
from motecrypt.generate.msp430.names import replacement

_HEADER = "rsa/column.h"
_BLOCK_WORDS, _BLOCK_DIGITS = 16, 8
_INVERSE_OFFSET = 68
_SOURCE, _OUT, _COLUMN = R[10:13]
_LOW = ACCUMULATOR[0]


def _add_top_word(code: Routine) -> None:
    """It never overflows, so this leaves the accumulator clear."""
    add(code, "at", _SOURCE)
    emit(code, "shiftacc", "next", _OUT)


def _add() -> Routine:
    code = replacement("mote_column_add", _HEADER)
    a, b, count = R[13:16]
    with code.saving((*ACCUMULATOR, _SOURCE)):
        code("mov.b", count, count)
        clear(code)
        with code.counting_down(count):
            code.each("mov", (_COLUMN, _COLUMN), (_SOURCE, _OUT))
            product = ZigZag(code, _BLOCK_WORDS, a, b)
            for digit in range(2 * _BLOCK_DIGITS):
                product.add_columns(digit)
                add(code, "pair", _SOURCE)
                emit(code, "shiftacc", "pair", _OUT)
            _add_top_word(code)
            product.move_to({a: _BLOCK_WORDS, b: -_BLOCK_WORDS})
    code("ret")
    return code


def _add_square(column_add: str) -> Routine:
    code = replacement("mote_column_add_square", _HEADER)
    a, b, count = R[13:16]
    code.comment("Unlike the stock kernel, this computes every product.")
    code.each("mov.b", (b, b), (count, b))
    code("dec", b)
    for _ in range(_BLOCK_WORDS.bit_length()):
        code("rla", b)
    code("add", a, b)
    code("br", column_add)
    return code


def _add_row(code: Routine, modulus: Reg, factor: Reg) -> None:
    code("mov", _SOURCE, _OUT)
    for _ in range(_BLOCK_DIGITS):
        add(code, "pair", _SOURCE)
        emit(code, "mulacc_by", "pair", modulus, factor)
        emit(code, "shiftacc", "pair", _OUT)
    code.comment("The row's carry waits in the word that it has cleared.")
    code("mov", _LOW, _SOURCE.at(-2 * _BLOCK_WORDS))
    move_pointer(code, _SOURCE, 1 - _BLOCK_WORDS)
    move_pointer(code, modulus, -_BLOCK_WORDS)


def _reduce() -> Routine:
    code = replacement("mote_column_reduce", _HEADER)
    inverse, factor = R[8:10]
    q, modulus, count = R[13:16]
    with code.saving(CALL_SAVED):
        starts = _COLUMN.at(_INVERSE_OFFSET), _COLUMN, _BLOCK_WORDS
        code.each("mov", starts, (inverse, _SOURCE, count))
        with code.counting_down(count):
            code("clr", _LOW)
            emit(code, "mulacc_by", "at", _SOURCE, inverse)
            code("mov", _LOW, factor)
            emit(code, "shiftacc", "next", q)
            clear(code)
            _add_row(code, modulus, factor)
        code.each("mov", (0, _COLUMN), (_LOW, _OUT))
        for _ in range(_BLOCK_DIGITS):
            add(code, "pair", _SOURCE)
            add(code, "pair", _COLUMN)
            emit(code, "shiftacc", "pair", _OUT)
        _add_top_word(code)
        for _ in range(_BLOCK_DIGITS):
            emit(code, "shiftacc", "pair", _OUT)
    code("ret")
    return code


def kernels() -> list[Routine]:
    column_add = _add()
    return [column_add, _add_square(column_add.name), _reduce()]
