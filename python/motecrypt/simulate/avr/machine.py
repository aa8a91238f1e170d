"""One simulated AVR: its memories, and runs of its firmware."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

from motecrypt.errors import DoesNotFit
from motecrypt.objects import host_program
from motecrypt.simulate.avr.image import Image
from motecrypt.simulate.process import LineProcess
from motecrypt.simulate.results import Run
from motecrypt.simulate.targets import Target

NOWHERE = 1
"""An address that the program counter never holds."""


@dataclass(frozen=True)
class FlashOperation:
    kind: str
    """erase or write."""
    page: int
    """The address of its first byte."""
    start: int
    end: int
    """Both are values of Machine.cycles."""


class AnyMachine(Protocol):
    """What simavr and the cores in Verilog both offer. Machine describes each method."""

    image: Image
    target: Target

    def program(self, address: int, data: bytes) -> None: ...

    def read(self, address: int, length: int) -> bytes: ...

    def write(self, address: int, data: bytes | bytearray) -> None: ...

    def jump(self, address: int) -> None: ...

    def run(self, limit: int, stop: int = NOWHERE) -> Run: ...

    def profile(self) -> dict[int, tuple[int, int]]: ...

    def uart_output(self) -> bytes: ...


@cache
def _runner() -> Path:
    sources = [Path(__file__).with_name(f"avr_{part}.c") for part in ("runner", "self_programming")]
    return host_program("avr_runner", sources, "-O2", "-flto", "-lsimavr", "-lelf")


class Machine:
    def __init__(self, image: Image, target: Target) -> None:
        if any(start + len(data) > target.flash_bytes for start, data in image.flash.items()):
            raise DoesNotFit(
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

    def read_flash(self, address: int, length: int) -> bytes:
        """Read flash as a power cut would leave it now."""
        return bytes.fromhex(self._runner.ask("read-flash", address, length))

    def read_eeprom(self, address: int, length: int) -> bytes:
        return bytes.fromhex(self._runner.ask("read-eeprom", address, length))

    def write(self, address: int, data: bytes | bytearray) -> None:
        if data:
            self._runner.ask("write", address, data.hex())

    def jump(self, address: int) -> None:
        self._runner.ask("jump", address)

    def run(self, limit: int, stop: int = NOWHERE) -> Run:
        """Run until the address stop, the end of the program, or limit cycles."""
        return self._run("run", stop, limit)

    def run_until_sent(self, count: int, limit: int) -> Run:
        """As run, but stop once uart_output has count bytes to give."""
        return self._run("await", count, limit)

    def _run(self, command: str, goal: int, limit: int) -> Run:
        ending, *numbers = self._runner.ask(command, goal, limit).split()
        cycles, lowest, path, address = (int(number, 16) for number in numbers)
        return Run(ending, cycles, self.target.ram_end - 1 - lowest, path, address)

    def profile(self) -> dict[int, tuple[int, int]]:
        """Return, by address, how often each instruction of the last run ran, and its cycles."""
        rows = ([int(n, 16) for n in row.split(":")] for row in self._runner.ask("profile").split())
        return {address: (count, cycles) for address, count, cycles in rows}

    def uart_output(self) -> bytes:
        return bytes.fromhex(self._runner.ask("uart"))

    def uart_input(self, data: bytes) -> None:
        """Queue bytes for UART 0. They arrive at its baud rate, and are lost if not read."""
        if data:
            self._runner.ask("receive", 0, data.hex())

    def set_boot_section(self, address: int) -> None:
        """Make resets start at address, give SPM its real timing and limits, and power up."""
        self._runner.ask("boot", address)

    def power_cycle(self) -> None:
        """Lose all but flash and EEPROM. A page that was being changed stays half changed."""
        self._runner.ask("power-cycle")

    def flash_operations(self) -> list[FlashOperation]:
        """Return what the boot section has begun to erase or write since the last call."""
        rows = (row.split(":") for row in self._runner.ask("flash-log").split())
        return [FlashOperation(kind, *(int(n, 16) for n in numbers)) for kind, *numbers in rows]

    @property
    def cycles(self) -> int:
        """The cycles of all runs so far."""
        return int(self._runner.ask("clock").split()[0], 16)

    @property
    def watchdog_resets(self) -> int:
        return int(self._runner.ask("clock").split()[1], 16)
