"""Calls single functions of an AVR firmware."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from motecrypt.errors import CheckError, DoesNotFit
from motecrypt.simulate.avr.build import Build
from motecrypt.simulate.avr.image import Image
from motecrypt.simulate.avr.machine import AnyMachine, Machine
from motecrypt.simulate.device import EMPTY_MAIN, TAPE_RNG, TAPE_SYMBOLS, Device, Value
from motecrypt.simulate.results import Run
from motecrypt.simulate.targets import Target
from motecrypt.sources import curves_named

_STACK_POINTER = 0x5D
_CALL_SAVED = (*range(2, 18), 28, 29)
_CYCLE_LIMIT = 4_000_000_000


def word(value: int) -> bytes:
    return value.to_bytes(2, "little")


def image_with(names: Iterable[str], build: Build, extra: Sequence[str | Path] = ()) -> Image:
    """Link a firmware that holds these functions, and the tape RNG."""
    keep = (*names, *TAPE_SYMBOLS)
    # Where no function names a curve, the extra files may call any.
    curves = curves_named(keep) or (None if extra else ())
    return build.link(EMPTY_MAIN, extra=(TAPE_RNG, *extra), keep=keep, curves=curves)


class AvrDevice(Device):
    """A machine that has booted as far as main. Buffers go above its static data."""

    pointer_bytes, alignment = 2, 1

    def __init__(self, machine: AnyMachine) -> None:
        super().__init__(machine.image.symbols, machine.image.symbols["_end"])
        self.machine = machine
        self.last_run = machine.run(1_000_000, stop=self.symbols["main"])

    @classmethod
    def with_functions(
        cls,
        target: Target,
        names: Iterable[str],
        build: Build | None = None,
        extra: Sequence[str | Path] = (),
    ) -> "AvrDevice":
        """Build and boot a firmware that holds these functions, and the tape RNG."""
        return cls(Machine(image_with(names, build or Build(target.name), extra), target))

    def enter(self, name: str, registers: Mapping[int, bytes]) -> Run:
        """Call a function on an empty stack, with these bytes from these registers up."""
        target, back = self.machine.target, self.symbols["main"]
        pushed = (back // 2).to_bytes(target.return_address_bytes, "big")
        self.machine.write(target.ram_end - len(pushed), pushed)
        self.machine.write(_STACK_POINTER, word(target.ram_end - len(pushed) - 1))
        for number, value in registers.items():
            self.machine.write(number, value)
        self.machine.jump(self.symbols[name])
        run = self.last_run = self.machine.run(_CYCLE_LIMIT, stop=back)
        if target.ram_end - run.stack_bytes < self.buffers_end:
            raise DoesNotFit(f"{name} needs more RAM than the {target.name} has")
        if run.ending != "returned":
            where = f"{self.machine.image.function_at(run.last_address)} at {run.last_address:#x}"
            raise CheckError(f"{name} did not return: {run.ending} in {where}")
        if self.machine.read(_STACK_POINTER, 2) != word(target.ram_end - 1):
            raise CheckError(f"{name} moved the stack pointer")
        return run

    def read(self, address: int, length: int) -> bytes:
        return self.machine.read(address, length)

    def write(self, address: int, data: bytes | bytearray) -> None:
        self.machine.write(address, data)

    def store_in_flash(self, data: bytes) -> int:
        target = self.machine.target
        address = target.flash_bytes - len(data) - 1
        if any(start + len(part) > address for start, part in self.machine.image.flash.items()):
            raise DoesNotFit(f"the firmware and its table do not fit the {target.name}")
        self.machine.program(address, data + b"\xff")
        return address

    def invoke(self, name: str, values: Sequence[Value]) -> int:
        before = bytearray([0xA5, 0, *range(0x42, 0x60)])
        register = 26
        for value in values:
            size = 4 if value.kind == "flash" and self.machine.target.flash_bytes > 0x10000 else 2
            register -= size
            before[register : register + size] = value.value.to_bytes(size, "little")
        self.enter(name, {0: bytes(before)})
        after = self.machine.read(0, 32)
        for number in (1, *_CALL_SAVED):
            if after[number] != before[number]:
                raise CheckError(f"{name} changed r{number}, which it must keep")
        return after[24]
