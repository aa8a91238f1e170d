"""The small profile's Montgomery multiplication: two short loops, for a sparse prime."""

from collections.abc import Mapping

from motecrypt.generate.avr.isa import XL, YH, YL, ZL, Address, R, Routine

_PASSES, _COUNT, _ZERO = R[16], R[17], R[10]


def _product(code: Routine, size: int) -> None:
    """(Y) += (X) * (Z), four bytes of Z in each pass. Four bytes of the sum stay in registers."""
    factors, byte = R[12:16], R[11]
    window, middle, top = (R[18], R[20], R[21], R[19]), R[22:24], R[24:26]
    with code.repeat(_PASSES, size // 4):
        for register in factors:
            code("ld", register, "Z+")
        code("clr", R[18])
        code("clr", R[19])
        code("movw", R[20], R[18])
        with code.repeat(_COUNT, size):
            code("ld", byte, "X+")
            code("mul", byte, factors[3])
            code("movw", top[0], R[0])
            code("mul", byte, factors[1])
            code("ld", middle[0], "Y")
            code.chain("add", "adc", [*window, top[1]], [middle[0], R[0], R[1], top[0], _ZERO])
            code("mul", byte, factors[2])
            code("movw", middle[0], R[0])
            code("mul", byte, factors[0])
            code.chain("add", "adc", [R[0], R[1], *middle, top[1]], [*window, _ZERO])
            code("st", "Y+", R[0])
            code("mov", window[0], R[1])
            code("movw", window[1], middle[0])
            code("mov", window[3], top[1])
        for register in window:
            code("st", "Y+", register)
        code("sbiw", XL, size)
        code("sbiw", YL, size)


def _reduction(code: Routine, size: int, prime_words: Mapping[int, int]) -> None:
    """Divide by R, a column at a time. Y starts at `size` zeros below the product.

    The prime ends in 0xFF, so each low column is itself the byte of the multiple that clears it. It
    stays in place, and returns at the prime's other digits. High columns are replaced by zeros.
    """
    total, keep = R[24:26], R[18]
    code("clr", total[0])
    code("clr", total[1])
    code("ldi", keep, 0xFF)
    half = code.mark("half")
    code("movw", ZL, R[22])
    with code.repeat(_COUNT, size):
        for word, digit in {**prime_words, 0: 1}.items():
            code("ldd", R[0], Address("Y", size - 4 * word))
            code.chain(*(("add", "adc") if digit > 0 else ("sub", "sbc")), total, [R[0], _ZERO])
        code("st", "Z+", total[0])
        code("and", total[0], keep)
        code("std", Address("Y", size), total[0])
        code("adiw", YL, 1)
        code("mov", total[0], total[1])
        code("lsl", total[1])
        code("sbc", total[1], total[1])
    code("com", keep)
    code("breq", half)
    code("neg", total[0])


def small_multiply(prefix: str, size: int, prime_words: Mapping[int, int]) -> Routine:
    code = Routine(f"{prefix}_small_multiply", "A mote_multiply function: see field/engine.h.")
    with code.saving([*R[10:18], YL, YH]):
        code("push", R[24])
        code("push", R[25])
        code("movw", XL, R[22])
        code("movw", ZL, R[20])
        code("movw", YL, R[18])
        code("clr", _ZERO)
        with code.repeat(_COUNT, 2 * size):
            code("st", "Y+", _ZERO)
        code("sbiw", YL, size)
        _product(code, size)
        code.offset(YL, -2 * size)
        code("pop", R[23])
        code("pop", R[22])
        _reduction(code, size, prime_words)
    code("clr", R[1])
    code("ret")
    return code
