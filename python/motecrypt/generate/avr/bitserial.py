"""Field kernels for the core's bit-serial multiplier. docs/hardware/avr-core.md describes it.

One text serves the four primes, since a build has only one. A product is divided by 1.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby

from motecrypt.curves import Curve
from motecrypt.generate.avr.isa import CALL_SAVED, XL, YL, ZL, R, Reg, Routine
from motecrypt.generate.layout import Register, register_bytes

RADIX = 1

_MODE, _ON, _INVERTING = "IO_MODE", 1, 3
_RESULT = R[24]
_HELD_BYTES = 24
"""Of the multiplicand, in r0 upwards."""

_PREFACE = f"""\
/* The kernels have the calling convention of the curve's own file, and use no scratch register.
 * Each holds interrupts off while MODE is set. MODE's upper bits read as BYTES, and arithmetic
 * traps where they do not. */
#define BYTES (MOTE_AVR_BITSERIAL / 8)

/* In the mode, loads and stores of these reach the multiplier. */
#define EXTENSION r24
#define WORK r28
#define MULTIPLIER r29
#define WORK_ADD mul r0, r0
#define WORK_FOLD muls r16, r16

.macro LOAD_MULTIPLICAND pointer
    .set .Lbyte, 0
    .rept BYTES
    .if .Lbyte < {_HELD_BYTES}
    ld .Lbyte, \\pointer
    .else
    ld EXTENSION, \\pointer
    .endif
    .set .Lbyte, .Lbyte + 1
    .endr
.endm

/* Points the pair at low to a register of the file. */
.macro POINT low, number
    movw \\low, r28
    subi \\low, lo8(-\\number * WIDTH)
    sbci \\low + 1, hi8(-\\number * WIDTH)
.endm

/* Squares the power so many times, and multiplies it by a register. */
.macro RAISE squarings, factor
    ldi r16, \\squarings + 1
    POINT 30, \\factor
    rcall mote_bitserial_raise
.endm

/* Copies a register, and brings it below p: x - p wraps round to x unless it is exact. */
.macro COPY to, from
    POINT 24, \\to
    POINT 26, \\from
    movw r30, r28
    FAR_CALL CURVE(sub)
.endm
"""


@contextmanager
def _each_byte(code: Routine) -> Iterator[None]:
    code(".rept", "BYTES")
    yield
    code(".endr")


def _set_mode(code: Routine, carrier: Reg, value: int) -> None:
    code("ldi", carrier, value)
    code("out", _MODE, carrier)


def _trap_unless_mode(code: Routine, carrier: Reg, value: int) -> None:
    code("in", carrier, _MODE)
    code("cpi", carrier, f"BYTES + {value}")
    code("brne", "CURVE(bitserial_missing)")


def _entry(kernel: str, contract: str) -> Routine:
    """The arithmetic is one section, whose functions run on into each other."""
    code = Routine(f"CURVE({kernel})", contract, beside="mote_bitserial_arithmetic")
    code(".global", code.name)
    return code


def _arithmetic() -> list[Routine]:
    square = _entry("sqr", "r = a^2 modulo p.")
    square("movw", ZL, XL)

    product = _entry("mul", "r = a * b modulo p.")
    _set_mode(product, R[16], _ON)
    product("LOAD_MULTIPLICAND", "X+")
    product("adiw", ZL, "BYTES")
    product("ldi", XL, "BYTES")
    product.comment("A pass must take eight cycles or more, as the multiplier does.")
    product.lines.append("1:")
    product("ld", "MULTIPLIER", "-Z")
    _trap_unless_mode(product, R[27], _ON)
    product("nop")
    product("dec", XL)
    product("brne", "1b")
    product.comment("Its last two steps fall here.")
    product("movw", ZL, _RESULT)
    product("rjmp", ".Lstore")

    trap = _entry("bitserial_missing", "Stops a core that lacks the multiplier for this prime.")
    trap("cli")
    trap("break")
    trap.lines.append("1:")
    trap("rjmp", "1b")

    difference = _entry("sub", "r = a - b modulo p, as the complement of ~a + b.")
    difference("ldi", R[16], _INVERTING)
    difference("rjmp", ".Lsum")

    total = _entry("add", "r = a + b modulo p.")
    total("ldi", R[16], _ON)
    total.lines.append(".Lsum:")
    _trap_unless_mode(total, R[17], 0)
    total("out", _MODE, R[16])
    with _each_byte(total):
        total("ld", "WORK", "X+")
    total("LOAD_MULTIPLICAND", "Z+")
    total("movw", ZL, _RESULT)
    total("clr", XL)
    total("WORK_ADD")
    total.lines.append(".Lstore:")
    total("WORK_FOLD")
    total("WORK_FOLD")
    with _each_byte(total):
        total("st", "Z+", "WORK")
    total("out", _MODE, XL)
    total("ret")
    return [square, product, trap, difference, total]


def _moves() -> list[Routine]:
    choice = Routine(
        "CURVE(choose)", "r = T ? b : a. In the mode, T makes a store of r0 one of r1."
    )
    choice("movw", R[22], YL)
    choice("movw", YL, _RESULT)
    _set_mode(choice, R[16], _ON)
    with _each_byte(choice):
        choice("ld", R[0], "X+")
        choice("ld", R[1], "Z+")
        choice("st", "Y+", R[0])
    _set_mode(choice, R[16], 0)
    choice("movw", YL, R[22])
    choice("ret")

    swap = Routine("CURVE(swap)", "Exchanges a and b if T is set.")
    _set_mode(swap, R[16], _ON)
    with _each_byte(swap):
        swap("ld", R[0], "X")
        swap("ld", R[1], "Z")
        swap("st", "X+", R[0])
        swap("st", "Z+", R[1])
    _set_mode(swap, R[16], 0)
    swap("ret")
    return [choice, swap]


_POWER = Register.T2
_ONES = {1: Register.Z, 2: Register(1), 4: Register(2), 8: Register.T0, 16: Register.T1}
"""By k, the register that holds Z^(2^k - 1)."""


@dataclass(frozen=True)
class Raising:
    """Squares the power so many times, and then multiplies it by Z^(2^ones - 1)."""

    squarings: int
    ones: int


def inversion_chain(prime: int) -> Iterator[Raising]:
    """Yield the steps from Z^(2^16 - 1) to Z^(p - 2). Needs: p starts with 16 ones."""
    zeros = 0
    for bit, run in groupby(f"{prime - 2:b}"[max(_ONES) :]):
        left = len(list(run))
        while bit == "1" and left:
            ones = max(count for count in _ONES if count <= left)
            yield Raising(zeros + ones, ones)
            left, zeros = left - ones, 0
        zeros = left


def _raise(caller: str) -> Routine:
    code = Routine("mote_bitserial_raise", "See RAISE.", beside=caller)
    with code.saving((ZL, R[31])):
        code("POINT", _RESULT.number, _POWER.value)
        code("rjmp", "2f")
        code.lines.append("1:")
        code.comment("The kernel keeps r25:r24.")
        with code.saving((R[16],)):
            code("FAR_CALL", "CURVE(sqr)")
        code.lines.append("2:")
        code("movw", XL, _RESULT)
        code("dec", R[16])
        code("brne", "1b")
    code("FAR_JUMP", "CURVE(mul)")
    return code


def _division() -> list[Routine]:
    code = Routine("mote_divide_by_power", "See field/kernels.h.")
    code("movw", ZL, R[24])
    code("subi", R[22], "WIDTH")
    code(".irp", "byte", "PRIME")
    code("ld", R[18], "Z+")
    code("subi", R[18], "\\byte")
    code("or", R[22], R[18])
    code(".endr")
    code("breq", "1f")
    code("ldi", R[24], 0)
    code("ret")
    code.lines.append("1:")
    with code.saving(CALL_SAVED):
        code("movw", YL, R[24])
        code("COPY", _POWER.value, Register.Z.value)
        for ones in sorted(_ONES)[:-1]:
            code("RAISE", ones, _ONES[ones].value)
            code("COPY", _ONES[2 * ones].value, _POWER.value)
        code("FINISH_INVERSE")
        code("RAISE", 0, Register.T3.value)
        code("COPY", Register.Z.value, _POWER.value)
    code("clr", R[1])
    code("ldi", R[24], 1)
    code("ret")
    return [code, _raise(code.name)]


def _settings(curve: Curve) -> str:
    chain = Routine("FINISH_INVERSE", "Takes the power from Z^(2^16 - 1) to Z^(p - 2).")
    for step in inversion_chain(curve.p):
        chain("RAISE", step.squarings, _ONES[step.ones].value)
    prime = ",".join(map(str, curve.p.to_bytes(curve.field_bytes, "little")))
    return (
        f"#if MOTE_AVR_BITSERIAL == {curve.p.bit_length()}\n"
        f"#define CURVE(name) mote_{curve.name}_##name\n"
        f"#define WIDTH {register_bytes(curve)}\n"
        f"#define PRIME {prime}\n"
        f"{chain.as_macro().definition}#endif\n"
    )


def kernel_parts(curves: tuple[Curve, ...]) -> list[Routine | str]:
    return [
        "#ifdef MOTE_AVR_BITSERIAL",
        *map(_settings, curves),
        _PREFACE,
        *_arithmetic(),
        *_moves(),
        *_division(),
        "#endif\n",
    ]
