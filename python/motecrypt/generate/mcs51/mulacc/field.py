"""A tuned field's mul and sqr. The whole product stays on the stack, and is reduced there.

W is its lower half. The upper half follows, and then the return address, exc and x.
"""

from motecrypt.generate.mcs51.field import Prime
from motecrypt.generate.mcs51.frame import Frame, Slot
from motecrypt.generate.mcs51.isa import Routine
from motecrypt.generate.mcs51.mulacc import Replacement, rows
from motecrypt.generate.mcs51.mulacc.instruction import CLAIM, DRAIN, RESTORE

_NEEDLESS = ("half_product", "half_square", "distance", "sqr", "mul", "recombine", "fold")
_NEXT = "mov @r1, a; inc r1"
_STORE = "movx @dptr, a; inc dptr; inc r1"


def _from_sp(frame: Frame, place: int) -> int:
    """Return the distance from sp of a slot, or a byte of the product."""
    return place - (2 * frame.size + 2 + rows.stacked(frame.size))


def _start(frame: Frame, name: str, contract: str) -> Routine:
    """Begin a kernel with the larger frame, and dptr at x."""
    code = frame.routine(name, contract)
    frame.call(code, "locate")
    code("pop dph; pop dpl")
    code.offset("sp", "sp", frame.size)
    code("push dpl; push dph")
    code.expand(CLAIM)
    code.offset("sp", "sp", rows.stacked(frame.size))
    code.point(from_sp=_from_sp(frame, Slot.X))
    return code


def _drop_frame(frame: Frame, code: Routine) -> None:
    """Undo _start, but leave the return address in dptr."""
    code.offset("sp", "sp", -rows.stacked(frame.size))
    code.expand(RESTORE)
    code("pop dph; pop dpl")
    code.offset("sp", "sp", -frame.size)


def _fold_31_bits(frame: Frame) -> Routine:
    code = frame.routine(
        "fold",
        """r = W + c * the upper half, where c = 1 + 128 * 2^24. The carry adds a byte once, and
        exc adds 128 times the byte three places down.""",
    )
    size, late, top = frame.size, ("r2", "r3", "r4"), "r5"
    code.offset("r0", "sp", _from_sp(frame, size))
    code.offset("r1", "sp", _from_sp(frame, 0))
    code("mov b, #128; clr c")

    def step(register: str, multiplies: bool = True) -> str:
        first = f"mulacc at_r1, {register}" * multiplies
        return f"{first}; mov a, @r0; inc r0; mov {register}, a; addc a, @r1; {_NEXT}"

    code(";".join(step(register, multiplies=False) for register in late))
    rounds, rest = divmod(size - len(late), len(late))
    code.unroll(rounds, ";".join(map(step, late)))
    code(";".join(map(step, late[:rest])))
    code.comment("What leaves W is t, at most 2^31 + 1.")
    t = (*late[rest:], *late[:rest], top)
    for register in t[:-1]:
        code(f"clr a; {'rlc a' * (register == t[0])}; mulacc a, {register}; mov {register}, a")
    code(f"{DRAIN}; mov {top}, a")

    code.comment("Add t * c to eight bytes, and store the others.")
    low = 2 * len(t)
    code.point(low, from_sp=_from_sp(frame, Slot.RESULT))
    code.offset("r1", "sp", _from_sp(frame, 0))
    code("clr c")
    for place in range(low - 1):
        code(f"mov a, {t[place]}" if place < len(t) else "clr a")
        code(f"addc a, @r1; {f'mulacc a, {t[place - 3]}' * (place >= 3)}; {_NEXT}")
    code(f"{DRAIN}; addc a, @r1; {_NEXT}")
    code.unroll(size - low, f"clr a; addc a, @r1; {_STORE}")

    code.comment("A sum that wrapped is below 2^63, so one more c changes those eight alone.")
    code("clr a; rrc a; mov r2, a")
    code.point(from_sp=_from_sp(frame, Slot.RESULT))
    code.offset("r1", "sp", _from_sp(frame, 0))
    code(f"mov a, r2; rl a; add a, @r1; {_STORE}")
    code.unroll(2, f"clr a; addc a, @r1; {_STORE}")
    code(f"mov a, r2; addc a, @r1; {_STORE}")
    code.unroll(low - 4, f"clr a; addc a, @r1; {_STORE}")
    _drop_frame(frame, code)
    code("clr a; jmp @a+dptr")
    return code


def _fold_bytes(frame: Frame, prime: Prime) -> Routine:
    code = frame.routine(
        "fold",
        """r = W + c * H, for the upper half H. Runs on into the next routine.
        With u = H + (H >> (N - k)), that is W + unit * u + (u << k), cut to N bits, plus 2^N
        times the carries that r6 counts. One of them is the carry into bit N - k of u.""",
    )
    size, low = frame.size, prime.shift // 8
    add_unit = "addc" if prime.unit > 0 else "subb"

    def combine(mnemonic: str, to: int, source: int, length: int) -> None:
        code.offset("r1", "sp", _from_sp(frame, to))
        code.offset("r0", "sp", _from_sp(frame, source))
        code("clr c")
        code.unroll(length, f"mov a, @r1; {mnemonic} a, @r0; inc r0; {_NEXT}")

    def count(mnemonic: str) -> None:
        code(f"mov a, r6; {mnemonic} a, #0; mov r6, a")

    combine("addc", size, 2 * size - low, low)
    code.unroll(size - 2 * low, f"clr a; addc a, @r1; {_NEXT}")
    code("clr a; rlc a; mov r6, a; rrc a")
    code.unroll(low, f"clr a; addc a, @r1; {_NEXT}")
    count(add_unit)
    combine("addc", low, size, size - low)
    count("addc")
    combine(add_unit, 0, size, size)
    count(add_unit)
    _drop_frame(frame, code)
    code("push dpl; push dph; mov a, r6")
    return code


def field_products(module: str, frame: Frame, prime: Prime) -> Replacement:
    square = _start(frame, "sqr", "r = x^2.")
    rows.square(square, frame.size, _from_sp(frame, 0))
    frame.jump(square, "fold")

    multiply = _start(frame, "mul", "r = x * y. Runs on into the next routine.")
    multiply("mov r0, sp")
    rows.load_x(multiply, frame.size)
    multiply.point(from_sp=_from_sp(frame, Slot.Y))
    rows.multiply(multiply, frame.size, _from_sp(frame, 0))

    fold = _fold_31_bits(frame) if prime.shift % 8 else _fold_bytes(frame, prime)
    needless = frozenset(f"{frame.prefix}_{name}" for name in _NEEDLESS)
    return Replacement(module, needless, [square, multiply, fold])
