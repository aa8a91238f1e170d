"""Calls single functions of a Cortex-M firmware."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from motecrypt.errors import CheckError, DoesNotFit
from motecrypt.simulate.armv6m.build import Build
from motecrypt.simulate.armv6m.image import Image
from motecrypt.simulate.armv6m.machine import LR, PC, SP, BaseMachine, Machine
from motecrypt.simulate.device import EMPTY_MAIN, TAPE_RNG, TAPE_SYMBOLS, Device, Value
from motecrypt.simulate.targets import CORTEX_M0PLUS as TARGET
from motecrypt.sources import curves_named

_CALL_SAVED = range(4, 12)
_CYCLE_LIMIT = 2_000_000_000
_CALLER_BYTES = 24
"""The top of the stack, which holds the arguments after the fourth."""


def _marker(register: int) -> int:
    return 0xA5A5_0001 + 0x0101_0100 * register


def image_with(names: Iterable[str], build: Build, extra: Sequence[Path] = ()) -> Image:
    """Return a firmware that holds these functions, and the tape RNG."""
    keep = (*names, *TAPE_SYMBOLS)
    # Where no function names a curve, the extra files may call any.
    curves = curves_named(keep) or (None if extra else ())
    return build.link(EMPTY_MAIN, extra=(TAPE_RNG, *extra), keep=keep, curves=curves)


class CortexDevice(Device):
    """A machine that has booted as far as main. Buffers go above its static data."""

    pointer_bytes = alignment = 4

    def __init__(self, machine: BaseMachine) -> None:
        super().__init__(machine.image.symbols, machine.image.symbols["_end"])
        self.machine = machine
        self.last_run = machine.run(1_000_000, stop=self.symbols["main"])
        machine.stack_top -= _CALLER_BYTES

    @classmethod
    def with_functions(
        cls, names: Iterable[str], build: Build | None = None, extra: Sequence[Path] = ()
    ) -> "CortexDevice":
        """Build and boot a firmware that holds these functions, and the tape RNG."""
        build = build or Build()
        image = image_with(names, build, extra)
        return cls(Machine(image, TARGET, thumb_2=Build.core[0] not in build.core))

    def enter(self, name: str, words: Sequence[int], kept: Iterable[int] = _CALL_SAVED) -> int:
        """Call a function on an empty stack, check that it keeps these registers, and return r0."""
        machine, back = self.machine, self.symbols["main"]
        for register in range(13):
            machine[register] = words[register] if register < len(words[:4]) else _marker(register)
        machine.write(machine.stack_top, b"".join(word.to_bytes(4, "little") for word in words[4:]))
        machine[SP], machine[LR], machine[PC] = machine.stack_top, back | 1, self.symbols[name]
        run = self.last_run = machine.run(_CYCLE_LIMIT, stop=back)
        if machine.stack_top - run.stack_bytes < self.buffers_end:
            raise DoesNotFit(f"{name} needs more RAM than the {TARGET.name} has")
        if run.ending != "returned":
            where = machine.image.function_at(run.last_address)
            raise CheckError(f"{name} did not return: {machine.complaint or run.ending} in {where}")
        if machine[SP] != machine.stack_top:
            raise CheckError(f"{name} moved the stack pointer")
        for register in kept:
            if machine[register] != _marker(register):
                raise CheckError(f"{name} changed r{register}, which it must keep")
        return machine[0]

    def read(self, address: int, length: int) -> bytes:
        return self.machine.read(address, length)

    def write(self, address: int, data: bytes | bytearray) -> None:
        self.machine.write(address, data)

    def store_in_flash(self, data: bytes) -> int:
        """As for buffers, the address is odd."""
        address = (TARGET.flash_bytes - len(data) - 1) | 1
        if address < self.machine.image.size.flash:
            raise DoesNotFit(f"the firmware and its table do not fit the {TARGET.name}")
        self.machine.write(address, data)
        return address

    def invoke(self, name: str, values: Sequence[Value]) -> int:
        return self.enter(name, [value.value for value in values]) & 0xFF
