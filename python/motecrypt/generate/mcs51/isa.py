"""8051 instructions as objects, and the routines and sdas8051 modules made of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from motecrypt.generate.constants import Table
from motecrypt.generate.text import NOTICE

Operand = int | str
"""An int is an immediate byte. A str is a register, an addressing mode or a symbol."""

ZERO = "r7"
"""Where the field kernels keep 0: adding a register is a cycle faster than an immediate."""


def _operands(operands: Sequence[Operand]) -> str:
    return ", ".join(f"#{item}" if isinstance(item, int) else item for item in operands)


def _comment(text: str) -> list[str]:
    return [f"; {line.strip()}".rstrip() for line in text.strip().splitlines()]


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    operands: tuple[Operand, ...] = ()

    def __str__(self) -> str:
        return f"\t{self.mnemonic} {_operands(self.operands)}".rstrip()


def parse(text: str) -> tuple[Instruction, ...]:
    """Return the instructions of a text that separates them by semicolons."""
    parts = (item.replace(",", " ").split() for item in text.split(";"))
    return tuple(
        Instruction(words[0], tuple(int(w[1:], 0) if _is_number(w) else w for w in words[1:]))
        for words in parts
        if words
    )


def _is_number(word: str) -> bool:
    return word.startswith("#") and word[1:].lstrip("-")[:1].isdigit()


@dataclass(frozen=True)
class Macro:
    """An assembler macro, whose parameters stand for whole operands."""

    name: str
    contract: str
    parameters: tuple[str, ...]
    body: tuple[Instruction, ...]

    def __str__(self) -> str:
        head = f"\t.macro {self.name} {', '.join(self.parameters)}".rstrip()
        return "\n".join([*_comment(self.contract), head, *map(str, self.body), "\t.endm\n"])


@dataclass(frozen=True)
class Expansion:
    macro: Macro
    arguments: tuple[Operand, ...]
    note: str = ""

    def instructions(self) -> Iterator[Instruction]:
        values: dict[Operand, Operand] = dict(
            zip(self.macro.parameters, self.arguments, strict=True)
        )
        for item in self.macro.body:
            yield Instruction(item.mnemonic, tuple(values.get(o, o) for o in item.operands))

    def __str__(self) -> str:
        text = f"\t{self.macro.name} {_operands(self.arguments)}".rstrip()
        return f"{text} ; {self.note}" if self.note else text


@dataclass(frozen=True)
class Unrolled:
    times: int
    body: tuple[Instruction, ...]

    def instructions(self) -> Iterator[Instruction]:
        return iter(self.body * self.times)

    def __str__(self) -> str:
        if self.times * len(self.body) <= len(self.body) + 2:
            return "\n".join(map(str, self.instructions()))
        return "\n".join([f"\t.rept {self.times}", *map(str, self.body), "\t.endm"])


@dataclass
class Routine:
    """A global function. C knows it by its name, and assembly by `symbol`."""

    name: str
    contract: str
    lines: list[Instruction | Expansion | Unrolled | str] = field(default_factory=list)
    """Instructions, among labels and comments."""
    entries: list[str] = field(default_factory=list)

    @property
    def symbol(self) -> str:
        return f"_{self.name}"

    def __call__(self, text: str) -> None:
        self.lines += parse(text)

    def expand(self, macro: Macro, *arguments: Operand, note: str = "") -> None:
        self.lines.append(Expansion(macro, arguments, note))

    def unroll(self, times: int, text: str) -> None:
        if times > 0:
            self.lines.append(Unrolled(times, parse(text)))

    def comment(self, text: str) -> None:
        self.lines.append(f"\t; {text}")

    def label(self, name: str) -> str:
        """Return the local symbol for name."""
        return f"{self.name.removeprefix('mote_')}.{name}"

    def mark(self, name: str) -> str:
        """Place a label here, and return its symbol."""
        self.lines.append(f"{self.label(name)}:")
        return self.label(name)

    def enter_at(self, name: str, contract: str) -> None:
        """Place a second global entry here."""
        self.entries.append(f"_{name}")
        self.lines += [*_comment(contract), f"_{name}::"]

    @contextmanager
    def loop(self, counter: str, times: int | None = None) -> Iterator[None]:
        """Loop over a short body, as often as counter says if times is None. Keeps the carry."""
        if times is not None:
            self(f"mov {counter}, #{times}")
        top = self.mark(f"loop{len(self.lines)}")
        yield
        self(f"djnz {counter}, {top}")

    def offset(self, to: str, base: str, amount: int) -> None:
        """Set a register to another, or to sp, plus a constant. Loses a and the carry."""
        self(f"mov a, {base}; add a, #{amount}; mov {to}, a")

    def point(self, offset: int = 0, from_sp: int | None = None) -> None:
        """Set dptr to a pointer plus an offset. The pointer is at r1, or so far from sp.

        Loses a, r1 and the carry.
        """
        if from_sp is not None:
            self.offset("r1", "sp", from_sp)
        if offset:
            self(f"mov a, @r1; add a, #{offset}; mov dpl, a")
            self("inc r1; clr a; addc a, @r1; mov dph, a")
        else:
            self("mov dpl, @r1; inc r1; mov dph, @r1")

    def instructions(self) -> Iterator[Instruction]:
        """Yield the instructions in the order of their addresses."""
        for line in self.lines:
            if isinstance(line, Instruction):
                yield line
            elif not isinstance(line, str):
                yield from line.instructions()

    def __str__(self) -> str:
        return "\n".join([*_comment(self.contract), f"{self.symbol}::", *map(str, self.lines), ""])


def _data_row(data: bytes) -> str:
    """A .dw is big-endian, so its digits stand in the order of memory."""
    directive, unit = ("db", 1) if len(data) % 2 else ("dw", 2)
    return f"\t.{directive} 0x{data.hex(' ', unit).replace(' ', ',0x')}"


def _data(table: Table) -> str:
    lines = ["\t.area CONST (CODE)", f"_{table.symbol}::"]
    for caption, data in table.pieces:
        rows = (_data_row(data[at : at + 24]) for at in range(0, len(data), 24))
        lines += [f"\t; {caption}", *rows]
    return "\n".join([*lines, ""])


def module(name: str, summary: str, parts: Iterable[Routine | Table | str]) -> str:
    """Return a source file. SDCC's linker keeps or drops it as a whole."""
    parts = list(parts)
    routines = [part for part in parts if isinstance(part, Routine)]
    macros = {line.macro for item in routines for line in item.lines if isinstance(line, Expansion)}
    named = {
        operand.lstrip("#")
        for routine in routines
        for instruction in routine.instructions()
        for operand in instruction.operands
        if isinstance(operand, str) and operand.lstrip("#").startswith(("_", "s_", "l_"))
    }
    outside = sorted(named - {s for item in routines for s in (item.symbol, *item.entries)})
    head = [
        *_comment(summary),
        *_comment(NOTICE),
        f"\t.module {name}",
        *(f"\t.globl {symbol}" for symbol in outside),
        "\t.area CSEG (CODE)\n",
    ]
    body = (_data(part) if isinstance(part, Table) else str(part) for part in parts)
    return "\n".join([*head, *map(str, sorted(macros, key=lambda macro: macro.name)), *body])
