"""ARMv6-M instructions as objects, and routines made of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from motecrypt.generate.labels import Labelling


@dataclass(frozen=True, eq=False)
class Reg:
    """One of R."""

    number: int

    def __lt__(self, other: Reg) -> bool:
        return self.number < other.number

    def __str__(self) -> str:
        return {13: "sp", 14: "lr", 15: "pc"}.get(self.number, f"r{self.number}")


@dataclass(frozen=True)
class Address:
    base: Reg
    offset: int | Reg = 0

    def __str__(self) -> str:
        return f"[{self.base}, {_text(self.offset)}]" if self.offset else f"[{self.base}]"


@dataclass(frozen=True)
class Advancing:
    """The pointer of an ldm or stm, which ends up past the words."""

    base: Reg

    def __str__(self) -> str:
        return f"{self.base}!"


Operand = Reg | Address | Advancing | frozenset[Reg] | int | str
"""An int is an immediate, a set is a register list, and a str is a label or a symbol."""

R = tuple(Reg(number) for number in range(16))
SP, LR, PC = R[13:]
LOW = R[:8]
SAVED_HIGH = (R[8], R[10], R[11])
HIGH = (R[12], *SAVED_HIGH)
"""The high registers that kernels use. Some platforms reserve r9, also in interrupt handlers."""

MULACC_OPTION = "MOTE_ARMV6M_MULACC"
MULACC_OPCODES = {"mulacc": 0xB800, "mulshift": 0xB700}
"""Our core's extension. The low byte holds the second register above the first."""
TOTAL = R[10:13]
"""Its accumulator, from the low word up."""


def is_mulacc(opcode: int) -> bool:
    return opcode & ~0xFF in MULACC_OPCODES.values() and R[opcode & 15] not in (*TOTAL, SP, PC)


def _text(operand: Operand) -> str:
    if isinstance(operand, frozenset):
        return "{" + ", ".join(map(str, sorted(operand))) + "}"
    return f"#{operand}" if isinstance(operand, int) else str(operand)


@dataclass(frozen=True)
class Instruction:
    mnemonic: str
    operands: tuple[Operand, ...] = ()

    def __str__(self) -> str:
        return f"    {self.mnemonic} {', '.join(map(_text, self.operands))}".rstrip()

    @property
    def cycles(self) -> int:
        """The time on a Cortex-M0+, where a conditional branch is not taken."""
        if self.operands and isinstance(listed := self.operands[-1], frozenset):
            return 1 + len(listed) + 2 * (PC in listed)
        if self.mnemonic.startswith(("ldr", "str")):
            return 2
        return {"b": 2, "bx": 2, "blx": 2, "bl": 3}.get(self.mnemonic, 1)


@dataclass
class Routine(Labelling):
    """A function in its own section, or just before the routine named by `beside`."""

    name: str
    contract: str
    beside: str = ""
    lines: list[Instruction | str] = field(default_factory=list)
    """Instructions, among labels, comments and directives."""

    def __call__(self, mnemonic: str, *operands: Operand) -> None:
        self.lines.append(Instruction(mnemonic, operands))

    @property
    def cycles(self) -> int:
        """The time of one pass from top to bottom, without callees."""
        return sum(line.cycles for line in self.lines if isinstance(line, Instruction))

    def stack_bytes(self, callees: Mapping[str, Routine]) -> int:
        """Return the deepest use of the stack by straight-line code and these callees."""
        depth = deepest = 0
        for line in self.lines:
            match line:
                case Instruction("push" | "pop" as mnemonic, (frozenset() as listed,)):
                    depth += 4 * len(listed) * (1 if mnemonic == "push" else -1)
                case Instruction("add", (Reg(SP.number), int() as size)):
                    depth -= size
                case Instruction("sub", (Reg(SP.number), int() as size)):
                    depth += size
                case Instruction("bl", (str() as name,)) if name in callees:
                    deepest = max(deepest, depth + callees[name].stack_bytes(callees))
            deepest = max(deepest, depth)
        return deepest

    def directive(self, text: str) -> None:
        self.lines.append(f"    {text}")

    def push(self, *registers: Reg) -> None:
        self("push", frozenset(registers))

    def pop(self, *registers: Reg) -> None:
        self("pop", frozenset(registers))

    def load(self, pointer: Reg, *registers: Reg) -> None:
        """Load words in the order of the registers' numbers, and advance unless pointer is one."""
        self("ldm", pointer if pointer in registers else Advancing(pointer), frozenset(registers))

    def store(self, pointer: Reg, *registers: Reg) -> None:
        self("stm", Advancing(pointer), frozenset(registers))

    def move(self, to: Iterable[Reg], sources: Iterable[Reg]) -> None:
        for pair in zip(to, sources, strict=True):
            self("mov", *pair)

    def wipe_stack(self, function: str, reach: str, needed: int) -> None:
        """Call a function that wipes the stack, and have the assembler check the macro reach."""
        self.directive(f".if {reach} < {needed}")
        self.directive(f'.error "{reach} does not cover this frame"')
        self.directive(".endif")
        self("bl", function)

    @contextmanager
    def called_from_c(self, *high: Reg, wiped_bytes: int = 0) -> Iterator[None]:
        """Keep r4 to r7 and these high registers. At the end, wipe that much stack and return."""
        carriers = R[4 : 4 + len(high)]
        self.push(*R[4:8], LR)
        if high:
            self.move(carriers, high)
            self.push(*carriers)
        yield
        if high:
            self.pop(*carriers)
            self.move(high, carriers)
        if not wiped_bytes:
            self.pop(*R[4:8], PC)
            return
        self.pop(*R[4:8])
        for register in R[:4]:
            self("movs", register, 0)
        for left in range(wiped_bytes // 4 - 1, 0, -4):
            self.push(*R[: min(4, left)])
        self("add", SP, wiped_bytes - 4)
        self.pop(PC)

    def __str__(self) -> str:
        contract = "\n * ".join(line.strip() for line in self.contract.strip().splitlines())
        head = f"ENTRY {self.name}, {self.beside}" if self.beside else f"FUNCTION {self.name}"
        lines = [f"/* {contract} */", head, *map(str, self.lines)]
        return "\n".join([*lines, f"END {self.name}\n"])


PRELUDE = r"""    .syntax unified
    .thumb

.macro ENTRY name, function
    .section .text.\function,"ax",%progbits
    .balign 2
    .global \name
    .type \name, %function
    .thumb_func
\name:
.endm

.macro FUNCTION name
    ENTRY \name, \name
.endm

.macro CONSTANT name, alignment
    .section .rodata.\name,"a",%progbits
    .balign \alignment
    .global \name
    .type \name, %object
\name:
.endm

.macro END name
    .size \name, .-\name
.endm
"""
"""What a file of routines starts with."""


def data_section(name: str, summary: str, rows: Iterable[str], alignment: int = 4) -> str:
    """Return a constant in its own section."""
    lines = [f"/* {summary} */", f"CONSTANT {name}, {alignment}", *(f"    {row}" for row in rows)]
    return "\n".join([*lines, f"END {name}\n"])
