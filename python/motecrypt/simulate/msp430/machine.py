"""One simulated MSP430F1611: its memories, and runs of its firmware."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

from motecrypt.errors import UserError
from motecrypt.objects import host_program
from motecrypt.simulate.msp430.image import RAM, Image
from motecrypt.simulate.process import LineProcess
from motecrypt.simulate.results import Run

PC, SP, SR = range(3)
GIE = 0x08
FLASH = range(0x4000, 0x10000)
VECTORS, RESET_VECTOR = 0xFFE0, 0xFFFE
MULTIPLIER = 0x130
NOWHERE = 1
"""An address that the program counter never holds."""

FAULTS = {
    "unaligned": "a word at an odd address",
    "vacant": "an address where the F1611 has no memory",
    "flash-write": "a write to flash, which is not simulated",
    "early-result": "an indirect read of the multiplier before its result is ready",
    "illegal": "an instruction that the classic MSP430 lacks",
}

_INFORMATION = 0x1000


@dataclass(frozen=True)
class Msp430Run(Run):
    fault: str | None
    """Why it crashed."""
    interrupts: int
    longest_masked: int
    """The most cycles from the start of an instruction that cleared GIE until it was set again."""


class AnyMachine(Protocol):
    """What the simulator below and the core in Verilog both offer."""

    image: Image

    def read(self, address: int, length: int) -> bytes: ...
    def word(self, address: int) -> int: ...
    def write(self, address: int, data: bytes | bytearray) -> None: ...
    def set(self, register: int, value: int) -> None: ...
    def registers(self) -> list[int]: ...
    def interrupt_every(self, period: int, vector: int) -> None: ...
    def run(self, limit: int, stop: int = NOWHERE) -> Msp430Run: ...
    def profile(self) -> dict[int, tuple[int, int]]: ...
    def uart_output(self) -> bytes: ...


@cache
def _runner() -> Path:
    sources = [Path(__file__).with_name(f"{part}.c") for part in ("runner", "cpu", "bus")]
    return host_program("msp430_runner", sources, "-O3", "-flto")


class Machine:
    def __init__(self, image: Image, multiplier: int = MULTIPLIER) -> None:
        """Load the image and reset. multiplier is that peripheral's address, or 0 for none."""
        for start, data in image.contents.items():
            end = start + len(data)
            if not (
                _INFORMATION <= start < end <= RAM.stop or FLASH.start <= start < end <= FLASH.stop
            ):
                raise UserError(
                    f"the firmware fills {start:#x} to {end:#x}, which the msp430 target lacks: "
                    "link it for the MSP430F1611"
                )
        self.image = image
        self._runner = LineProcess(_runner())
        self._runner.ask("multiplier", multiplier)
        for address, data in image.contents.items():
            self.write(address, data)
        self.set(PC, self.word(RESET_VECTOR))

    def read(self, address: int, length: int) -> bytes:
        return bytes.fromhex(self._runner.ask("read", address, length))

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 2), "little")

    def write(self, address: int, data: bytes | bytearray) -> None:
        """Write RAM or flash."""
        if data:
            self._runner.ask("write", address, data.hex())

    def set(self, register: int, value: int) -> None:
        self._runner.ask("set", register, value)

    def registers(self) -> list[int]:
        return [int(value, 16) for value in self._runner.ask("registers").split()]

    def interrupt_every(self, period: int, vector: int) -> None:
        """Request the interrupt at this vector once in each period, or never with 0."""
        self._runner.ask("timer", vector, period)

    def run(self, limit: int, stop: int = NOWHERE) -> Msp430Run:
        """Run until the address stop, the end of the program, or limit cycles."""
        ending, *numbers = self._runner.ask("run", stop, limit).split()
        cycles, lowest, highest, path, address, interrupts, masked = (int(n, 16) for n in numbers)
        fault, stack = FAULTS.get(ending), max(0, highest - lowest)
        ending = "crashed" if fault else ending
        return Msp430Run(ending, cycles, stack, path, address, fault, interrupts, masked)

    def profile(self) -> dict[int, tuple[int, int]]:
        """Return, by address, how often each instruction of the last run ran, and its cycles."""
        rows = ([int(n, 16) for n in row.split(":")] for row in self._runner.ask("profile").split())
        return {address: (count, cycles) for address, count, cycles in rows}

    def uart_output(self) -> bytes:
        return bytes.fromhex(self._runner.ask("uart"))
