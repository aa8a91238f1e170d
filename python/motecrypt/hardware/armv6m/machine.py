"""The core in Verilog, which CortexDevice drives as it does the simulator."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace

from motecrypt.errors import UserError
from motecrypt.generate.armv6m.isa import is_mulacc
from motecrypt.hardware.armv6m.native import Ending, Registers, board_of, runner
from motecrypt.hardware.design import Design
from motecrypt.hardware.model import Model
from motecrypt.simulate.armv6m import timing
from motecrypt.simulate.armv6m.image import RAM_START, Image
from motecrypt.simulate.armv6m.machine import NOWHERE, PC, BaseMachine, vectors
from motecrypt.simulate.armv6m.timing import Instruction
from motecrypt.simulate.results import Run
from motecrypt.simulate.targets import CORTEX_M0PLUS as PART

CORE = Design("mote_m0plus")
SYSTEM = Design("mote_m0plus_system")

RAM = range(RAM_START, PART.ram_end)

_TABLE_BYTES, _VECTORS = 256, 48
_SPARE_FLASH = PART.flash_bytes - 32 * 1024
_BREAKPOINT = 0xBE


def thumb(*halfwords: int) -> bytes:
    return struct.pack(f"<{len(halfwords)}H", *halfwords)


class VerilogMachine(BaseMachine):
    """Runs a model of SYSTEM. Nothing else may clock it.

    After a register is set, the next run starts with a reset and injected instructions that load
    all of them, so every change of state shows on the core's pins. That clears the flags, PRIMASK
    and CONTROL. Those cycles count in model.cycles, and in no run.
    """

    def __init__(self, image: Image, model: Model) -> None:
        self.image, self.model, self.board = image, model, board_of(model)
        self.stack_top, start = vectors(image)[0], min(image.segments)
        self.flash = range(start, start + PART.flash_bytes)
        self.has_mulacc = bool(dict(model.design.parameters).get("MULACC"))
        if start % _TABLE_BYTES or self.flash.stop > RAM_START:
            raise UserError("the core needs the vector table in flash, at a multiple of 256")
        if self.stack_top > RAM.stop or image.static_ram_bytes > len(RAM):
            raise UserError("the firmware needs more than the 16 KB of RAM that the core has")
        self._memories = {self.flash: model.memory("flash.memory"), RAM: model.memory("ram.memory")}
        self._wanted: list[int] | None = None
        for memory in self._memories.values():
            memory[:] = bytes(len(memory))
        for address, data in image.segments.items():
            self._memory(address, len(data))[:] = data
        self.vector_table = start
        model.set(i_inject=0, i_injected=0, i_flash_start=start >> 8, i_vectors=start >> 8)
        runner().board_reset(self.board)
        self._count_ticks()

    def _count_ticks(self) -> None:
        self.model.cycles += self.board.ticks
        self.board.ticks = 0

    def _memory(self, address: int, length: int) -> memoryview:
        for span, memory in self._memories.items():
            if span.start <= address <= address + length <= span.stop:
                return memory[address - span.start :][:length]
        raise UserError(
            f"{address:#x} to {address + length:#x} is not in the core's 256 KB of flash "
            "or 16 KB of RAM: link the firmware for those"
        )

    def holds(self, address: int) -> bool:
        return address in self.flash or address in RAM

    def read(self, address: int, length: int) -> bytes:
        return bytes(self._memory(address, length))

    def write(self, address: int, data: bytes | bytearray) -> None:
        self._memory(address, len(data))[:] = data

    def __getitem__(self, register: int) -> int:
        if self._wanted:
            return self._wanted[register]
        return int(runner().board_register(self.board, register))

    def __setitem__(self, register: int, value: int) -> None:
        self._wanted = self._wanted or [self[number] for number in range(16)]
        self._wanted[register] = value

    def set_all(self, registers: Sequence[int]) -> None:
        self._wanted = list(registers)

    def install_handlers(self, *handlers: bytes) -> None:
        """Use a vector table in spare flash, whose entries are these pieces of code in turn."""
        self.vector_table = self.flash.start + _SPARE_FLASH
        entries, code = [], b""
        for handler in handlers:
            entries.append(self.vector_table + _TABLE_BYTES + len(code) | 1)
            code += handler
        table = struct.pack(f"<{_VECTORS}I", *(entries * _VECTORS)[:_VECTORS])
        self.write(self.vector_table, table.ljust(_TABLE_BYTES, b"\0") + code)
        self.model.set(i_vectors=self.vector_table >> 8)

    def interrupt_every(self, period: int, lines: int = 1) -> None:
        """Raise these lines, one bit for each, once in each period, or never with 0."""
        self.board.period, self.board.lines = period, lines

    def _advance(self) -> Ending:
        return Ending(runner().board_run(self.board))

    def run(self, limit: int, stop: int = NOWHERE, *, go_on: bool = False) -> Run:
        board, self.complaint = self.board, ""
        if self._wanted:
            runner().board_load(board, Registers(*self._wanted))
            self._wanted = None
        if not go_on:
            runner().board_clear(board)
        board.stop, board.limit = stop, min(limit, 1 << 63)
        try:
            ending = self._advance()
        finally:
            self._count_ticks()
        address, name = self[PC], ending.name.lower()
        if ending == Ending.STOPPED:
            is_breakpoint = self.holds(address) and self.read(address + 1, 1)[0] == _BREAKPOINT
            name = "halted" if is_breakpoint else "crashed"
            self.complaint = "" if is_breakpoint else self._why_stopped(address)
        depth = max(0, self.stack_top - board.lowest_sp)
        return Run(name, board.cycles, depth, board.path, address)

    def _instruction(self, address: int) -> Instruction:
        code = self.read(address, 4 if self.holds(address + 2) else 2)
        found = next(timing.decode(address, code))
        if self.has_mulacc and is_mulacc(int.from_bytes(code[:2], "little")):
            return replace(found, kind="multiply", cycles=1)
        return found

    def _why_stopped(self, address: int) -> str:
        if not self.holds(address):
            return f"the core stopped at {address:#x}, where there is no memory"
        kind = self._instruction(address).kind
        if self.model["core.sequencer.o_stacking"] or self.model["core.sequencer.o_vectoring"]:
            cause = "an exception found no stack or no vector"
        elif kind in ("load", "store"):
            cause = "an access is unaligned or has no memory, or an address of code is even"
        elif kind == "branch":
            cause = "an address of code is even, or is no valid return from an exception"
        else:
            cause = "an instruction is undefined or not implemented"
        return f"{cause}, so the core stopped at {address:#x}"

    def _executed(self) -> Iterator[tuple[Instruction, int, int]]:
        for count, cycles, address in self.board.costs[: self.board.cost_count]:
            if self.holds(address):
                yield self._instruction(address), count, cycles
