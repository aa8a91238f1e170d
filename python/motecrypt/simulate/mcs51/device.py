"""Calls single functions of an 8051 firmware, by SDCC's --stack-auto convention."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from motecrypt.errors import CheckError, DoesNotFit
from motecrypt.simulate.device import EMPTY_MAIN, TAPE_RNG, TAPE_SYMBOLS, Device, Value
from motecrypt.simulate.mcs51.build import link
from motecrypt.simulate.mcs51.machine import ACC, DPH, DPL, RETURN_ADDRESS, SP, B, Machine
from motecrypt.simulate.targets import Target

_INSTRUCTION_LIMIT = 2_000_000_000

# The last byte of a generic pointer names its memory.
_TAGS = {"number": b"", "flash": b"", "ram": b"\x00", "constant": b"\x80"}

# The public calls take only pointers and lengths. Tests also call these, with narrower arguments.
_WIDTHS = {
    "mote_load": (2, 1, 3, 1),
    "mote_store": (2, 3, 1, 1),
    "mote_column_add": (2, 2, 2, 1),
    "mote_column_add_square": (2, 2, 1),
    "mote_column_reduce": (2, 2, 2),
    "mote_column_shift": (2, 2),
    "mote_blocks_add": (2, 2, 1, 1),
    "mote_blocks_subtract": (2, 2, 1, 1),
    "mote_blocks_scan": (2, 1, 1, 1),
}


def word(value: int) -> bytes:
    return value.to_bytes(2, "little")


class Mcs51Device(Device):
    pointer_bytes = 3
    alignment = 1

    def __init__(self, machine: Machine) -> None:
        super().__init__(machine.image.symbols, machine.image.external_end)
        self.machine = machine
        self.last_run = machine.boot(100_000)

    @classmethod
    def with_functions(
        cls, target: Target, names: Iterable[str], root: Path, extra: Sequence[Path] = ()
    ) -> "Mcs51Device":
        image = link(target, EMPTY_MAIN, root, (*names, *TAPE_SYMBOLS), (TAPE_RNG, *extra))
        return cls(Machine(image, target))

    def read(self, address: int, length: int) -> bytes:
        return bytes(self.machine.external[address : address + length])

    def write(self, address: int, data: bytes | bytearray) -> None:
        if address + len(data) > len(self.machine.external):
            name = self.machine.target.name
            raise DoesNotFit(f"the call's data is too large for the {name}: use a smaller curve")
        self.machine.external[address : address + len(data)] = data

    def store_in_flash(self, data: bytes) -> int:
        address, target = len(self.machine.image.code), self.machine.target
        if address + len(data) > target.flash_bytes:
            raise DoesNotFit(f"the table is too large for the {target.name}: use fewer combs")
        self.machine.code[address:] = data
        return address

    def enter(self, name: str, arguments: Sequence[bytes]) -> int:
        """Call a function with these arguments, each little-endian. Return dph and dpl."""
        machine, bottom = self.machine, self.machine.image.stack_start
        stacked = b"".join(reversed(arguments[1:])) + word(RETURN_ADDRESS)
        machine.internal[bottom : bottom + len(stacked)] = stacked
        machine.registers[SP] = top = bottom + len(stacked) - 1
        first = (arguments[0] if arguments else b"").ljust(4, b"\xa5")
        machine.registers.update(zip((DPL, DPH, B, ACC), first, strict=True))
        run = machine.run(self.symbols[name], _INSTRUCTION_LIMIT)
        self.last_run = replace(run, stack_bytes=max(machine.highest_sp, top) + 1 - bottom)
        if machine.highest_sp == len(machine.internal) - 1:
            raise DoesNotFit(f"the stack of {name} outgrows an 8052's RAM: use a smaller curve")
        if run.ending != "returned":
            place = f"{machine.image.function_at(run.last_address)}, at {run.last_address:#06x}"
            raise CheckError(f"{name} did not return: {run.ending} in {place}")
        if machine.miscounted:
            raise CheckError(f"the instructions counted in {name} are not those that ucsim ran")
        if machine.registers[SP] != top - 2:
            raise CheckError(f"{name} moved the stack pointer")
        return machine.registers[DPH] << 8 | machine.registers[DPL]

    def invoke(self, name: str, values: Sequence[Value]) -> int:
        arguments = [word(item.value) + _TAGS[item.kind] for item in values]
        if name in _WIDTHS:
            arguments = [item[:size] for item, size in zip(arguments, _WIDTHS[name], strict=True)]
        beyond = self.read(self.buffers_end, len(self.machine.external))
        result = self.enter(name, arguments) & 0xFF
        if self.read(self.buffers_end, len(beyond)) != beyond:
            raise CheckError(f"{name} wrote beyond its buffers")
        return result

    def extra_metrics(self) -> dict[str, int]:
        return {"internal_ram": self.machine.image.stack_start + self.last_run.stack_bytes}
