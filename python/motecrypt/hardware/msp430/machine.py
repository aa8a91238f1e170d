"""An MSP430 in Verilog, which Msp430Device drives as it does the simulator."""

from motecrypt.errors import CheckError, UserError
from motecrypt.hardware.design import Design
from motecrypt.hardware.model import Model
from motecrypt.hardware.msp430.native import board_of, runner
from motecrypt.simulate.msp430.image import RAM, Image
from motecrypt.simulate.msp430.machine import FAULTS, FLASH, NOWHERE, PC, VECTORS, Msp430Run

CORE = Design("mote_msp430")
SYSTEM = Design("mote_msp430_system")
MULACC_CORE, MULACC_SYSTEM = CORE.having(MULACC=1), SYSTEM.having(MULACC=1)

_ENDINGS = ("running", "returned", "halted", "limit", "crashed", "crashed")
_ILLEGAL = 4
_MASKABLE_VECTORS = range(VECTORS, VECTORS + 28, 2)
_INFORMATION = range(0x1000, RAM.start)
_MOVE_IMMEDIATE, _JUMP_TO_SELF = 0x4030, 0x3FFF
_FIRST = "board.core.o_first"


def has_mulacc(design: Design) -> bool:
    return bool(dict(design.parameters).get("MULACC"))


class VerilogMachine:
    """Runs a top that has the pins of mote_msp430_system, and its instances board and ram.

    Between runs the core is parked on an injected jump to itself, so the model may be clocked.
    Registers are set by injected instructions, so every change of state shows on the pins. Such
    cycles count in model.cycles, and in no run.
    """

    longest_run = 200_000_000
    """No run takes more cycles. Lower it to end a call half-way."""

    def __init__(self, image: Image, model: Model | None = None) -> None:
        """Load the image and reset. A model of one's own can be recording from its power-up."""
        self.image, self.model = image, model or Model(SYSTEM)
        self._board = board_of(self.model)
        self._flash = self.model.memory("board.flash.memory")
        self._ram = self.model.memory("ram.memory")
        # As in the simulator, RAM starts with what no firmware expects, and flash erased.
        for span, byte in ((RAM, b"\xa5"), (FLASH, b"\xff"), (_INFORMATION, b"\xff")):
            self.write(span.start, byte * len(span))
        for address, data in image.contents.items():
            self.write(address, data)
        self.model.set(i_timer_period=0, i_timer_lines=0)
        self.reset()

    def reset(self) -> None:
        """Hold i_reset for two cycles, and park at the reset vector. Memories keep their data."""
        model = self.model
        model.set(i_reset=1, i_inject=0, i_injected=_JUMP_TO_SELF)
        model.tick(2)
        model.set(i_reset=0)
        model.tick()
        model.set(i_inject=1)
        model.tick()

    def _memory(self, address: int, length: int) -> memoryview:
        for span, memory in ((RAM, self._ram), (FLASH, self._flash), (_INFORMATION, self._flash)):
            if span.start <= address <= address + length <= span.stop:
                return memory[address : address + length]
        raise UserError(
            f"{address:#x} to {address + length:#x} is neither RAM nor flash of the MSP430F1611"
        )

    def read(self, address: int, length: int) -> bytes:
        return bytes(self._memory(address, length))

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 2), "little")

    def write(self, address: int, data: bytes | bytearray) -> None:
        self._memory(address, len(data))[:] = data

    def _is_parked(self) -> bool:
        """If it is, also bring it to the first cycle of its jump."""
        if parked := self.model["i_inject"] == 1:
            self.model.wait(1, _FIRST)
        return parked

    def set(self, register: int, value: int) -> None:
        if not self._is_parked():
            raise CheckError("the core sleeps or has stopped: reset it first")
        # Each word arrives one cycle later. The zeros fall in cycles that read nothing.
        address = value if register == PC else (self._register(PC) - 4) % 0x10000
        words = [0, _MOVE_IMMEDIATE | PC, address, 0]
        words += [] if register == PC else [_MOVE_IMMEDIATE | register, value]
        for word in (*words, _JUMP_TO_SELF):
            self.model.set(i_injected=word)
            self.model.tick()

    def _register(self, number: int) -> int:
        return int(runner().board_register(self._board, number))

    def registers(self) -> list[int]:
        return [self._register(number) for number in range(16)]

    def interrupt_every(self, period: int, vector: int) -> None:
        """Request the interrupt at this vector once in each period, or never with 0."""
        if period and vector not in _MASKABLE_VECTORS:
            raise UserError(f"{vector:#x} is no maskable vector: choose from 0xffe0 to 0xfffa")
        self.model.set(i_timer_period=0)
        self.model.tick()
        line = 1 << _MASKABLE_VECTORS.index(vector) if period else 0
        self.model.set(i_timer_period=period, i_timer_lines=line)

    def run(self, limit: int, stop: int = NOWHERE) -> Msp430Run:
        """Run until the address stop, the end of the program, or limit cycles."""
        self._is_parked()
        board = self._board
        ending = runner().board_run(board, stop, min(limit, self.longest_run))
        self.model.cycles += board.ticks
        address = self._register(PC)
        return Msp430Run(
            _ENDINGS[ending],
            board.cycles,
            max(0, board.highest_sp - board.lowest_sp),
            board.path,
            address,
            f"{FAULTS['illegal']} at {address:#x}" if ending == _ILLEGAL else None,
            board.interrupts,
            board.longest_masked,
        )

    def profile(self) -> dict[int, tuple[int, int]]:
        """Return, by address, how often each instruction of the last run ran, and its cycles."""
        rows = enumerate(self._board.profile)
        return {2 * word: (count, cycles) for word, (count, cycles) in rows if cycles}

    def uart_output(self) -> bytes:
        """The board has no UART."""
        return b""
