"""An AVR in Verilog, which AvrDevice drives as it does simavr."""

from dataclasses import dataclass

from motecrypt.errors import DoesNotFit, UserError
from motecrypt.hardware.avr.native import IO, board_of, runner
from motecrypt.hardware.design import Design
from motecrypt.hardware.model import Model
from motecrypt.simulate.avr.image import Image
from motecrypt.simulate.avr.machine import NOWHERE
from motecrypt.simulate.results import Run
from motecrypt.simulate.targets import ATMEGA128

CORE = Design("mote_avr")
SYSTEM = Design("mote_avr_system").having(GATED=0)
"""Without clock gates its pins behave alike in every cycle, and it runs three times as fast."""

MODE, RAMPZ, STACK_POINTER, STATUS = 0x42, 0x5B, 0x5D, 0x5F
"""Their addresses in the data space."""
VECTORS = range(1, 35)

_ENDINGS = ("running", "returned", "halted", "limit", "crashed")
_BUS_START = 0x60
_JUMP_TO_SELF, _JUMP, _STORE_DIRECT = 0xCFFF, 0x940C, 0x9200
_CARRIER = 16
_LAST = "core.o_last"


@dataclass(frozen=True)
class CoreRun(Run):
    interrupts: int
    longest_masked: int
    """The most cycles on end with MODE set."""
    longest_wait: int
    """The most cycles that a request waited, for any reason."""


def _load_constant(value: int) -> int:
    return 0xE000 | value >> 4 << 8 | (_CARRIER - 16) << 4 | value & 15


class VerilogMachine:
    """Runs a model of mote_avr_system.

    Between runs the core is parked on an injected jump to itself, so the model may be clocked.
    Registers are set by injected instructions, so every change of state shows on the core's pins.
    Such cycles count in model.cycles, and in no run. A core that a run left asleep or stopped is
    reset before it is next used.
    """

    target = ATMEGA128
    longest_run = 400_000_000
    """No run takes more cycles. Lower it to end a call half-way."""

    def __init__(self, image: Image, model: Model) -> None:
        """Load the image and reset. The model can be recording from its power-up."""
        self.image, self.model = image, model
        self._board = board_of(model)
        self._flash, self._ram = model.memory("flash.memory"), model.memory("ram.memory")
        self._flash[:] = b"\xff" * len(self._flash)
        for address, data in image.flash.items():
            self.program(address, data)
        model.set(i_timer_period=0)
        self.reset()
        self.jump(min(image.flash, default=0))

    def reset(self) -> None:
        """Hold the reset for two cycles, and park at address 0. Memories keep their data."""
        self.model.set(i_reset=1, i_inject=1, i_injected=_JUMP_TO_SELF)
        self.model.tick(2)
        self.model.set(i_reset=0)
        self.model.tick()

    def program(self, address: int, data: bytes) -> None:
        """Write flash."""
        if address + len(data) > len(self._flash):
            raise DoesNotFit("the firmware does not fit the core's 128 KB of flash")
        self._flash[address : address + len(data)] = data

    def _check_span(self, address: int, length: int) -> None:
        if not 0 <= address <= address + length <= self.target.ram_end:
            raise UserError(f"{address:#x} to {address + length:#x} is outside the data space")

    def read(self, address: int, length: int) -> bytes:
        """Read data memory, which starts with the 32 registers."""
        self._check_span(address, length)
        if address >= _BUS_START:
            return bytes(self._ram[address : address + length])
        model = self.model
        space = bytearray().join(map(model.memory, ("core.registers.o_all", IO)))
        if model["core.registers.i_load"]:
            space[model["core.registers.i_load_number"]] = model["core.registers.i_loaded"]
        space[RAMPZ], space[STATUS] = model["core.ports.o_page"], model["core.ports.o_status"]
        space[STACK_POINTER:STATUS] = model.memory("core.ports.o_stack")
        space[MODE] |= model["core.ports.o_mode"]
        return bytes((space + self._ram[_BUS_START:])[address : address + length])

    def write(self, address: int, data: bytes | bytearray) -> None:
        self._check_span(address, len(data))
        inner = data[: max(0, _BUS_START - address)]
        self._ram[address + len(inner) : address + len(data)] = data[len(inner) :]
        if not inner:
            return
        back, kept = self._parked_address(), self.read(_CARRIER, 1)[0]
        for place, byte in enumerate(inner, address):
            self._inject(_load_constant(byte))
            self._inject(_STORE_DIRECT | _CARRIER << 4, place)
            kept = byte if place == _CARRIER else kept
        self._inject(_load_constant(kept))
        self.jump(back)

    def _parked_address(self) -> int:
        """Bring the core to the last cycle of its jump to itself, and return where that is."""
        if not self.model["i_inject"]:
            self.reset()
        self.model.wait(1, _LAST)
        return 2 * self.model["core.o_code_address"]

    def _inject(self, *words: int) -> None:
        """Needs: an instruction's last cycle. Gives: the last cycle of this one."""
        for word in words:
            self.model.set(i_injected=word)
            self.model.tick()
        self.model.set(i_injected=_JUMP_TO_SELF)
        self.model.run(1, _LAST)

    def jump(self, address: int) -> None:
        self._parked_address()
        self._inject(_JUMP, address // 2)
        self._inject(_JUMP_TO_SELF)

    def interrupt_every(self, period: int, vector: int = VECTORS[0]) -> None:
        """Request an interrupt once in each period, or never with 0. avr-libc calls its handler
        __vector_N. The firmware, or a write to STATUS, must set the I flag."""
        if vector not in VECTORS:
            raise UserError(f"the ATmega128 has no vector {vector}: choose from 1 to 34")
        self.model.set(i_timer_period=0)
        self.model.tick()
        self.model.set(i_timer_period=period, i_timer_vector=vector)

    def run(self, limit: int, stop: int = NOWHERE) -> CoreRun:
        """Run until the address stop, the end of the program, or limit cycles.

        An illegal word, or an access beyond RAM, crashes the run at that instruction's address.
        """
        self._parked_address()
        board = self._board
        ending = runner().board_run(board, stop, min(limit, self.longest_run))
        self.model.cycles += board.ticks
        return CoreRun(
            _ENDINGS[ending],
            board.cycles,
            self.target.ram_end - 1 - board.lowest_stack,
            board.path,
            board.address,
            board.interrupts,
            board.longest_masked,
            board.longest_wait,
        )

    def profile(self) -> dict[int, tuple[int, int]]:
        """Return, by address, how often each instruction of the last run ran, and its cycles."""
        rows = enumerate(self._board.profile)
        return {2 * word: (count, cycles) for word, (count, cycles) in rows if cycles}

    def uart_output(self) -> bytes:
        """Return the first 64 KB that the last run wrote to UART 0."""
        return bytes(self._board.uart[: self._board.sent])
