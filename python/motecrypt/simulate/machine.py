"""One simulated AVR: its memories, and runs of its firmware."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from motecrypt.errors import UserError
from motecrypt.simulate.image import Image
from motecrypt.simulate.process import LineProcess
from motecrypt.simulate.targets import Target
from motecrypt.tools import run_tool, scratch_folder

NOWHERE = 1
"""An address that the program counter never holds."""


@dataclass(frozen=True)
class Run:
    ending: str
    """returned (the stop address was reached), halted, crashed or limit."""
    cycles: int
    stack_bytes: int
    path: int
    """A hash of the address of every instruction, in order."""
    last_address: int


@cache
def _runner() -> Path:
    program = scratch_folder() / "avr_runner"
    source = Path(__file__).with_name("avr_runner.c")
    run_tool("cc", "-O2", source, "-lsimavr", "-lelf", "-o", program)
    return program


class Machine:
    def __init__(self, image: Image, target: Target) -> None:
        if any(start + len(data) > target.flash_bytes for start, data in image.flash.items()):
            raise UserError(
                f"the firmware does not fit the {target.name}: choose a larger --target"
            )
        self.image = image
        self.target = target
        self._runner = LineProcess(_runner(), target.name, str(target.hertz))
        for address, data in image.flash.items():
            self.program(address, data)
        for address, data in image.eeprom.items():
            self._runner.ask("eeprom", address, data.hex())
        self.jump(min(image.flash))

    def program(self, address: int, data: bytes) -> None:
        """Write flash."""
        self._runner.ask("flash", address, data.hex())

    def read(self, address: int, length: int) -> bytes:
        """Read data memory, which starts with the 32 registers."""
        return bytes.fromhex(self._runner.ask("read", address, length))

    def write(self, address: int, data: bytes | bytearray) -> None:
        if data:
            self._runner.ask("write", address, data.hex())

    def jump(self, address: int) -> None:
        self._runner.ask("jump", address)

    def run(self, limit: int, stop: int = NOWHERE) -> Run:
        """Run until the address stop, the end of the program, or limit cycles."""
        ending, *numbers = self._runner.ask("run", stop, limit).split()
        cycles, lowest, path, address = (int(number, 16) for number in numbers)
        return Run(ending, cycles, self.target.ram_end - 1 - lowest, path, address)

    def profile(self) -> dict[int, tuple[int, int]]:
        """Return, by address, how often each instruction of the last run ran, and its cycles."""
        rows = ([int(n, 16) for n in row.split(":")] for row in self._runner.ask("profile").split())
        return {address: (count, cycles) for address, count, cycles in rows}

    def uart_output(self) -> bytes:
        return bytes.fromhex(self._runner.ask("uart"))
