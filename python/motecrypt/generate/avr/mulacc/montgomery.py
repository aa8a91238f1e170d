"""A Montgomery product on Gura's MULACC, for comparison with the paper. The library has none."""

from motecrypt.generate.avr.isa import XL, YL, ZH, ZL, R, Routine
from motecrypt.generate.avr.mulacc import rows

_WIDTH = 11
_INVERSE, _DIGIT = R[1], R[13]
_BYTE, _OTHER, _MASK, _COUNTER = R[18:22]


def _reduce(code: Routine, size: int) -> None:
    """Add the multiple of (Z) that clears the size bytes at Y. It overwrites as many above them.

    A strip's first rows find its quotient's bytes, which are the factors of the rest.
    """
    strips = rows.Strips(code, checked=False)
    for start in range(0, size, _WIDTH):
        if start:
            strips.move(YL, _WIDTH - size)
        strips.start(_WIDTH)
        strips.load(rows.FACTORS, "Z")
        strips.load_sum()
        for _ in range(_WIDTH):
            strips.spend(4)
            code("mov", R[0], "SUM(0)")
            code("clr", _DIGIT)
            code("mul", _DIGIT, _INVERSE)
            strips.pause()
            strips.spend(2 * _WIDTH + 8)
            code("mov", R[0], _DIGIT)
            code("push", _DIGIT)
            code("PRODUCTS", _WIDTH)
            code("END_ROW", _WIDTH)
        strips.spend(2 * _WIDTH + 4)
        for register in reversed(rows.FACTORS[:_WIDTH]):
            code("pop", register)
        code("movw", XL, ZL)
        code("adiw", XL, _WIDTH)
        code("clc")
        strips.rows(size - _WIDTH, adding=True)
        strips.end(adding=True)
    strips.leave()
    code.offset(YL, _WIDTH - 2 * size)


def _point_x(code: Routine, offset: int) -> None:
    code("movw", XL, YL)
    code.offset(XL, offset)


def _finish(code: Routine, size: int) -> None:
    """Add the two numbers above Y's size bytes, and store the sum modulo (Z) at Y."""
    _point_x(code, 2 * size)
    code.offset(YL, size)
    code("clc")
    with code.repeat(_COUNTER, size):
        code("ld", _BYTE, "Y")
        code("ld", _OTHER, "X+")
        code("adc", _BYTE, _OTHER)
        code("st", "Y+", _BYTE)
    code("sbc", _MASK, _MASK)
    code.offset(YL, -2 * size)
    for subtracting in (False, True):
        _point_x(code, size)
        code("clc")
        with code.repeat(_COUNTER, size):
            code("ld", _BYTE, "X+")
            code("ld", _OTHER, "Z+")
            if subtracting:
                code("and", _OTHER, _MASK)
            code("sbc", _BYTE, _OTHER)
            if subtracting:
                code("st", "Y+", _BYTE)
        if not subtracting:
            code("sbc", _BYTE, _BYTE)
            code("com", _BYTE)
            code("or", _MASK, _BYTE)
            code.offset(ZL, -size)


def montgomery(code: Routine, size: int) -> None:
    """(Y) = (X) * (Z) / 256^size modulo n, for a size that 11 divides. Y has 3 * size bytes.

    n is at r19:r18, and is followed by the byte -1 / n. Both operands must be below it.
    """
    code("push", R[18])
    code("push", R[19])
    code.offset(YL, size - rows.multiply(code, size, checked=False))
    code.comment("set the product's high half aside")
    _point_x(code, size)
    with code.repeat(_COUNTER, size):
        code("ld", _BYTE, "Y+")
        code("st", "X+", _BYTE)
    code.offset(YL, -2 * size)
    code("pop", ZH)
    code("pop", ZL)
    code("movw", XL, ZL)
    code.offset(XL, size)
    code("ld", _INVERSE, "X")
    _reduce(code, size)
    _finish(code, size)
