"""Calls single functions of a firmware, the way compiled C would."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from motecrypt.api import Argument, InFlash, TapeRng
from motecrypt.errors import CheckError
from motecrypt.simulate.build import TAPE_RNG, Build
from motecrypt.simulate.machine import Machine, Run
from motecrypt.simulate.targets import Target

EMPTY_MAIN = "int main(void) { return 0; }\n"

_STACK_POINTER = 0x5D
_CALL_SAVED = (*range(2, 18), 28, 29)
_CYCLE_LIMIT = 4_000_000_000


def word(value: int) -> bytes:
    return value.to_bytes(2, "little")


class Device:
    """A machine that has booted as far as main. Buffers go above its static data."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.symbols = machine.image.symbols
        self.free_ram = self.symbols["_end"]
        self.buffers_end = self.free_ram
        self.last_run = machine.run(1_000_000, stop=self.symbols["main"])
        self._rng: TapeRng | None = None

    @classmethod
    def with_functions(
        cls,
        target: Target,
        names: Iterable[str],
        build: Build | None = None,
        extra: Sequence[str | Path] = (),
    ) -> "Device":
        """Build and boot a firmware that holds these functions, and the tape RNG."""
        keep = (*names, "harness_rng", "harness_tape")
        image = (build or Build(target.name)).link(EMPTY_MAIN, extra=(TAPE_RNG, *extra), keep=keep)
        return cls(Machine(image, target))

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
        if run.ending != "returned":
            where = self.machine.image.function_at(run.last_address)
            raise CheckError(f"{name} did not return: {run.ending} in {where}")
        if self.machine.read(_STACK_POINTER, 2) != word(target.ram_end - 1):
            raise CheckError(f"{name} moved the stack pointer")
        if target.ram_end - run.stack_bytes < self.buffers_end:
            raise CheckError(f"the stack of {name} ran into its data")
        return run

    def _place(self, argument: Argument, places: dict[int, int]) -> int:
        if argument is None or isinstance(argument, int):
            return argument or 0
        if isinstance(argument, InFlash):
            if argument.data is None:
                return 0
            address = self.machine.target.flash_bytes - len(argument.data) - 1
            self.machine.program(address, argument.data + b"\xff")
            return address
        if isinstance(argument, TapeRng):
            if argument is not self._rng:
                self.machine.write(self.symbols["harness_tape"], argument.encode())
                self._rng = argument
            return self.symbols["harness_rng"]
        if id(argument) not in places:
            places[id(argument)] = self.buffers_end
            self.machine.write(self.buffers_end, argument)
            self.buffers_end += len(argument)
        return places[id(argument)]

    def call(self, name: str, *arguments: Argument) -> int:
        """Call a C function, check that it keeps the calling convention, and return its byte."""
        self.buffers_end = self.free_ram
        places: dict[int, int] = {}
        before = bytearray([0xA5, 0, *range(0x42, 0x60)])
        register = 26
        for argument in arguments:
            is_far = isinstance(argument, InFlash) and self.machine.target.flash_bytes > 0x10000
            size = 4 if is_far else 2
            register -= size
            before[register : register + size] = self._place(argument, places).to_bytes(
                size, "little"
            )
        self.enter(name, {0: bytes(before)})
        after = self.machine.read(0, 32)
        for number in (1, *_CALL_SAVED):
            if after[number] != before[number]:
                raise CheckError(f"{name} changed r{number}, which it must keep")
        for argument in arguments:
            if isinstance(argument, bytes | bytearray):
                contents = self.machine.read(places[id(argument)], len(argument))
                if isinstance(argument, bytearray):
                    argument[:] = contents
                elif contents != argument:
                    raise CheckError(f"{name} changed an input")
        return after[24]
