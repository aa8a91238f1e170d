"""The MULACC extension's instructions, and the assembler macros that encode them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from motecrypt.generate.msp430.isa import Instruction, R, Reg, Routine

ACCUMULATOR = R[4:8]

Mode = Literal["reg", "pair", "at", "next"]
"""Rn; @Rn+ twice, with the second word one place higher; @Rn; @Rn+."""

_SYMBOLS = """\
    .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    .set .Lregister_r\\n, \\n
    .set .Lfactor_r\\n, \\n - 8
    .endr
    .irp n, 12, 13, 14, 15
    .set .Lpointer_r\\n, \\n - 12
    .endr
    .set .Lregister_r1, 1
    .set .Lmode_reg, 0x00
    .set .Lmode_pair, 0x10
    .set .Lmode_at, 0x20
    .set .Lmode_next, 0x30

    .macro encode_zigzag opcode, count, rising, falling
    .if \\count < 1 || \\count > 31
    .error "a zig-zag takes 1 to 31 products"
    .endif
    .word \\opcode + 16 * \\count + 4 * .Lpointer_\\rising + .Lpointer_\\falling
    .endm
"""
_ZIGZAGS = {"mulacc": 0x0800, "mulacc_high": 0x0A00, "sqracc": 0x0C00, "sqracc_high": 0x0E00}
_SCALINGS = {"mulacc_by": 0x1800, "mulacc_by_signed": 0x1840}
_LINEAR = {"addacc": 0x1400, "subacc": 0x1440, "shiftacc": 0x1480}


def macros() -> str:
    operand = ".Lmode_\\mode + .Lregister_\\register"
    forms = (
        (_ZIGZAGS, "count, rising, falling", "encode_zigzag {}, \\count, \\rising, \\falling"),
        (_SCALINGS, "mode, register, factor", f".word {{}} + 256 * .Lfactor_\\factor + {operand}"),
        (_LINEAR, "mode, register", f".word {{}} + {operand}"),
    )
    return _SYMBOLS + "".join(
        f"\n    .macro {name} {parameters}\n    {body.format(f'{opcode:#06x}')}\n    .endm\n"
        for opcodes, parameters, body in forms
        for name, opcode in opcodes.items()
    )


@dataclass(frozen=True)
class Extended(Instruction):
    """Its operands are those of its macro."""

    def __str__(self) -> str:
        return f"    {self.mnemonic} {', '.join(map(str, self.operands))}"


def emit(code: Routine, mnemonic: str, *operands: Reg | int | Mode) -> None:
    code.lines.append(Extended(mnemonic, operands))


def clear(code: Routine) -> None:
    for register in ACCUMULATOR:
        code("clr", register)


def add(code: Routine, mode: Mode, register: Reg, times: int = 1) -> None:
    """Add a small signed multiple of an operand. Only a register may count more than once."""
    for _ in range(abs(times)):
        emit(code, "addacc" if times > 0 else "subacc", mode, register)


def over_words(code: Routine, count: Reg, step: Callable[[Mode], None]) -> None:
    """Loop over count words, two at a time after an odd one. Extended steps keep the flags."""
    name = len(code.lines)
    code("rra", count)
    code("jnc", code.label(f"even{name}"))
    step("next")
    code.mark(f"even{name}")
    code("jeq", code.label(f"done{name}"))
    with code.counting_down(count):
        step("pair")
    code.mark(f"done{name}")


def move_pointer(code: Routine, pointer: Reg, words: int) -> None:
    if words:
        code("add" if words > 0 else "sub", 2 * abs(words), pointer)


def _cycles_to_move(words: int) -> int:
    return 0 if words == 0 else 1 if abs(words) in (1, 2, 4) else 2


class ZigZag:
    """Scans the product of two integers of an even size, two columns at a time.

    Both pointers start at their lowest words. For a square they point at the same integer.
    """

    def __init__(self, code: Routine, size: int, a: Reg, b: Reg, *, square: bool = False) -> None:
        self._code, self._size, self._square = code, size, square
        self._places = {a: 0, b: 0}

    def move_to(self, places: Mapping[Reg, int]) -> None:
        for pointer, place in places.items():
            move_pointer(self._code, pointer, place - self._places[pointer])
        self._places.update(places)

    def add_columns(self, digit: int) -> None:
        """Add the products that belong to one 32-bit digit of the result."""
        low = max(0, 2 * digit + 1 - self._size)
        end = min(2 * digit + 2, self._size)
        a, b = self._places
        start = min(
            ({a: low, b: end}, {b: low, a: end}),
            key=lambda way: sum(_cycles_to_move(way[p] - self._places[p]) for p in way),
        )
        self.move_to(start)
        rising, falling = start
        last_end, last_low = (digit + 1, digit) if self._square else (end, low)
        name = ("sqracc" if self._square else "mulacc") + "_high" * (low == 0)
        emit(self._code, name, (last_end - low) + (end - last_low) - 1, rising, falling)
        self._places.update({rising: last_end, falling: last_low})
