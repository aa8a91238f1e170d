"""An assembler for the small profile's byte-code. src/small/interpreter.h describes the machine."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum

from motecrypt.generate.constants import Pieces
from motecrypt.generate.formula import Formula, Operation
from motecrypt.generate.layout import Register


class Opcode(IntEnum):
    """The interpreter relies on this order. Odd arithmetic opcodes subtract."""

    ADD_IF = 0  # d = a + (flag ? b : 0), wrapping
    SUB_IF = 1
    COUNT = 2  # sets the loop counter
    DIFFERENCE = 3  # d = a - b, wrapping
    SUM = 4  # d = a + b, wrapping; flag = no carry
    LESS = 5  # d = a - b, wrapping; flag = a < b
    ADD = 6  # modulo register 0
    SUB = 7
    MUL = 8  # d = a * b / R modulo p
    ODD = 9  # flag = d is odd; then halves d if the byte is not 0
    CONSTANT = 10
    EXIT = 11  # gives the byte to the caller, who may resume
    CALL = 12  # two deep at most
    LOOP = 13  # counts down, and jumps unless the counter is 0
    JUMP_IF = 14  # to address 0: returns
    JUMP = 15


class Request(IntEnum):
    """Bytes for EXIT that are no status."""

    Z = 1
    KEY = 2
    NONCE = 3


MODULUS, ZERO, SPARE = Register.MODULUS, Register.PRODUCT_LOW, Register.PRODUCT_HIGH
"""Multiplication has scratch space of its own here, which frees two registers."""

RETURN = "return"

_NAMES = {ZERO: "ZERO", SPARE: "SPARE"}


class Program:
    """Instructions that load constants from a table with these names."""

    def __init__(self, constants: Sequence[str]) -> None:
        self.constants = constants
        self.spare = SPARE
        """The register that comparisons and masked moves overwrite."""
        self._labels: dict[str, int] = {}
        self._lines: list[tuple[str, int, str | None]] = []

    def _emit(self, opcode: Opcode, operand: int, text: str, target: str | None = None) -> None:
        if not 0 <= operand < 1 << 12:
            raise ValueError(f"{opcode.name} {text} does not fit in an instruction")
        here = "".join(f"{name}: " for name, at in self._labels.items() if at == len(self._lines))
        self._lines.append((f"{here}{opcode.name} {text}", opcode << 12 | operand, target))

    def label(self, name: str) -> None:
        self._labels[name] = len(self._lines)

    def __call__(self, opcode: Opcode, to: Register, a: Register, b: Register) -> None:
        if max(to, a, b) > 15:
            raise ValueError("instructions name 16 registers")
        names = ", ".join(_NAMES.get(register, register.name) for register in (to, a, b))
        self._emit(opcode, to << 8 | a << 4 | b, names)

    def odd(self, register: Register, *, halve: bool = False) -> None:
        self._emit(Opcode.ODD, register << 8 | halve, register.name + ", and halve" * halve)

    def constant(self, to: Register, name: str) -> None:
        self._emit(Opcode.CONSTANT, to << 8 | self.constants.index(name), f"{to.name}, {name}")

    def exit(self, status: IntEnum) -> None:
        self._emit(Opcode.EXIT, status, status.name)

    def call(self, label: str) -> None:
        self._emit(Opcode.CALL, 0, label, label)

    def jump(self, label: str) -> None:
        self._emit(Opcode.JUMP, 0, label, label)

    def jump_if(self, label: str) -> None:
        """Jump if the flag is set. The flag must be public."""
        self._emit(Opcode.JUMP_IF, 0, label, label)

    @contextmanager
    def repeat(self, times: int) -> Iterator[None]:
        """Loop over a body, which must not loop itself."""
        self._emit(Opcode.COUNT, times, str(times))
        top = f"loop{len(self._lines)}"
        self.label(top)
        yield
        self._emit(Opcode.LOOP, 0, top, top)

    def move(self, to: Register, source: Register) -> None:
        if to != source:
            self(Opcode.DIFFERENCE, to, source, ZERO)

    def less(self, a: Register, b: Register) -> None:
        self(Opcode.LESS, self.spare, a, b)

    def choose(self, to: Register, clear: Register, chosen: Register) -> None:
        self(Opcode.DIFFERENCE, self.spare, chosen, clear)
        self(Opcode.ADD_IF, to, clear, self.spare)

    def swap_if(self, a: Register, b: Register) -> None:
        self.choose(a, a, b)
        self(Opcode.SUB_IF, b, b, self.spare)

    def formula(self, item: Formula, *, masked: bool = False) -> None:
        """Inline a formula. Its mask is the flag if masked, and otherwise clear."""
        for operation in item.operations:
            self._operation(operation, masked)

    def _operation(self, operation: Operation, masked: bool) -> None:
        to, a, b = operation.result, operation.operands[0], operation.operands[-1]
        if to is None:
            if masked:
                self.swap_if(a, b)
        elif operation.kind == "choose" and masked:
            self.choose(to, a, b)
        elif operation.kind in ("choose", "reduce"):
            self.move(to, a)
        else:
            self({"add": Opcode.ADD, "sub": Opcode.SUB}.get(operation.kind, Opcode.MUL), to, a, b)

    def address(self, label: str) -> int:
        return 0 if label == RETURN else self._labels[label]

    def pieces(self) -> Pieces:
        pieces = []
        for text, word, target in self._lines:
            if (
                target
                and target != RETURN
                and word >> 12 != Opcode.CALL
                and not self.address(target)
            ):
                raise ValueError(f"a jump to {target}, at address 0, would return")
            pieces.append((text, (word + self.address(target or RETURN)).to_bytes(2, "little")))
        return tuple(pieces)
