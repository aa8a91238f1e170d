"""AVR instructions as objects, and routines made of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from motecrypt.generate.labels import Labelling


@dataclass(frozen=True, order=True)
class Reg:
    number: int

    def __str__(self) -> str:
        return f"r{self.number}"


@dataclass(frozen=True)
class Address:
    """Memory at Y or Z, plus a displacement."""

    pointer: str
    offset: int

    def __post_init__(self) -> None:
        if self.pointer not in ("Y", "Z") or not 0 <= self.offset < 64:
            raise ValueError(f"the AVR cannot address {self}")

    def __str__(self) -> str:
        return f"{self.pointer}+{self.offset}"


Operand = Reg | Address | int | str
"""An int is an immediate. A str is a label, a symbol, or a pointer mode such as X+."""

R = tuple(Reg(number) for number in range(32))
XL, XH, YL, YH, ZL, ZH = R[26:]
CALL_SAVED = (*R[2:18], YL, YH)
"""The registers that avr-gcc expects a function to keep. It also expects 0 in r1."""


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    operands: tuple[Operand, ...] = ()

    def __str__(self) -> str:
        return f"    {self.mnemonic} {', '.join(map(str, self.operands))}".rstrip()


@dataclass(frozen=True)
class Macro(Instruction):
    """Stands for a fixed run of instructions. A file gives its `definition` before any use."""

    contract: str = ""
    body: tuple[Instruction | str, ...] = ()

    @property
    def definition(self) -> str:
        head = [f"/* {self.contract} */", f"    .macro {self.mnemonic}"]
        return "\n".join([*head, *map(str, self.body), "    .endm\n"])


_CYCLES = {
    **dict.fromkeys(("mul", "muls", "mulsu", "adiw", "sbiw", "push", "pop", "rjmp"), 2),
    **dict.fromkeys(("ld", "ldd", "st", "std"), 2),
    **dict.fromkeys(("rcall", "LOAD_FLASH"), 3),
    **dict.fromkeys(("ret", "FAR_CALL"), 4),
}


def cycles(instructions: Sequence[Instruction]) -> int:
    """Price one pass over straight-line code on the ATmega128, without its callees."""
    return sum(_CYCLES.get(instruction.mnemonic, 1) for instruction in instructions)


@dataclass
class Routine(Labelling):
    """A function in its own section, or in the section of the routine named by `beside`."""

    name: str
    contract: str
    beside: str = ""
    lines: list[Instruction | str] = field(default_factory=list)
    """Instructions, among labels, comments and preprocessor lines."""

    def __call__(self, mnemonic: str, *operands: Operand) -> None:
        self.lines.append(Instruction(mnemonic, operands))

    def chain(self, first: str, rest: str, left: Sequence[Reg], right: Sequence[Reg]) -> None:
        """Apply an operation byte by byte, such as add and then adc."""
        for index, pair in enumerate(zip(left, right, strict=True)):
            self(rest if index else first, *pair)

    def offset(self, low: Reg, amount: int) -> None:
        """Add a constant to the register pair at low, which is r16 or above."""
        self("subi", low, -amount & 0xFF)
        self("sbci", R[low.number + 1], -amount >> 8 & 0xFF)

    @contextmanager
    def repeat(self, counter: Reg, times: int) -> Iterator[None]:
        """Loop over a short body. The carry flag survives from pass to pass."""
        self("ldi", counter, times)
        top = self.mark(f"loop{len(self.lines)}")
        yield
        self("dec", counter)
        self("brne", top)

    @contextmanager
    def saving(self, registers: Sequence[Reg]) -> Iterator[None]:
        for register in registers:
            self("push", register)
        yield
        for register in reversed(registers):
            self("pop", register)

    @contextmanager
    def only_if(self, condition: str) -> Iterator[None]:
        self.lines.append(f"#if {condition}")
        yield
        self.lines.append("#endif")

    def as_macro(self) -> Macro:
        return Macro(self.name, (), self.contract, tuple(self.lines))

    def _heading(self) -> str:
        contract = "\n * ".join(line.strip() for line in self.contract.strip().splitlines())
        return f"/* {contract} */"

    def in_library(self) -> str:
        """As str, but with the macros of port/avr_assembly.h."""
        start = (
            f"LOCAL_FUNCTION {self.name}, {self.beside}" if self.beside else f"FUNCTION {self.name}"
        )
        return "\n".join([self._heading(), start, *map(str, self.lines), f"END {self.name}\n"])

    def __str__(self) -> str:
        head = [
            self._heading(),
            f'    .section .text.{self.beside or self.name},"ax",@progbits',
            *([] if self.beside else [f"    .global {self.name}"]),
            f"    .type {self.name}, @function",
            f"{self.name}:",
        ]
        return "\n".join([*head, *map(str, self.lines), f"    .size {self.name}, .-{self.name}\n"])
