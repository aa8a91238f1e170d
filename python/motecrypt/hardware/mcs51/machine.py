"""An 8051 with MULACC, on the model in cpu.c and board.c."""

import ctypes
from collections.abc import Callable
from ctypes import c_uint8, c_uint16, c_uint32, c_uint64
from functools import cache
from pathlib import Path

from motecrypt.generate.mcs51.mulacc.instruction import OPCODE
from motecrypt.objects import host_program
from motecrypt.simulate.mcs51.image import Image
from motecrypt.simulate.mcs51.machine import CALL_MAIN, RETURN_ADDRESS, SP, Machine
from motecrypt.simulate.mcs51.timing import OPCODES, Opcode
from motecrypt.simulate.results import Run
from motecrypt.simulate.targets import Target

MULACC = Opcode("mulacc", 2, 6, "multiply")
"""MUL's five cycles, and one for the second byte."""

_PORTS = (0x80, 0x90, 0xA0, 0xB0)
_ENDINGS = ("halted", "crashed", "limit")


class State(ctypes.Structure):
    """The structure of cpu.h."""

    _fields_ = (
        *((name, c_uint64) for name in ("cycles", "path", "table_reads", "interrupts")),
        ("counts", c_uint64 * 0x10000),
        *((name, c_uint32) for name in ("code_bytes", "external_bytes")),
        *((name, c_uint32) for name in ("pulse_period", "since_pulse", "sent_bytes")),
        *((name, c_uint16) for name in ("pc", "written")),
        *((name, c_uint8) for name in ("has_mulacc", "exc", "highest_sp", "serving", "prescaler")),
        *((name, c_uint8 * 256) for name in ("lengths", "costs", "internal", "special")),
        *((name, c_uint8 * 0x10000) for name in ("code", "external", "sent")),
    )


SOURCES = tuple(Path(__file__).with_name(name) for name in ("cpu.c", "board.c"))


@cache
def _runner(sources: tuple[Path, ...]) -> Callable[[State, int, int], int]:
    library = host_program("mcs51.so", sources, "-O2", "-flto", "-shared", "-fPIC")
    prototype = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(State), c_uint64, c_uint32)
    return prototype(("board_run", ctypes.CDLL(str(library))))


class ModelMachine(Machine):
    """exc and the peripherals keep their state from run to run."""

    opcodes = (*OPCODES[:OPCODE], MULACC, *OPCODES[OPCODE + 1 :])
    sources = SOURCES

    def __init__(self, image: Image, target: Target) -> None:
        super().__init__(image, target)
        self.state = State(has_mulacc=True, external_bytes=len(self.external))
        """Set its pulse_period to request interrupt 0 that often."""
        self.state.lengths[:] = [opcode.length for opcode in self.opcodes]
        self.state.costs[:] = [opcode.cycles for opcode in self.opcodes]
        for port in _PORTS:
            self.state.special[port] = 0xFF

    def _load(self, start: int) -> None:
        state = self.state
        state.pc, state.code_bytes, state.highest_sp = start, len(self.code), self.registers[SP]
        state.cycles = state.path = state.table_reads = state.interrupts = state.sent_bytes = 0
        ctypes.memset(state.counts, 0, ctypes.sizeof(c_uint64) * len(self.code))
        for memory, data in (
            (state.code, self.code.ljust(CALL_MAIN, b"\xff") + self.harness()),
            (state.internal, self.internal),
            (state.external, self.external),
        ):
            ctypes.memmove(memory, bytes(data), len(data))
        for address, value in self.registers.items():
            state.special[address] = value

    def _store(self) -> None:
        state = self.state
        self.internal[:] = bytes(state.internal)
        self.external[:] = ctypes.string_at(state.external, len(self.external))
        self.registers = {address: state.special[address] for address in self.registers}
        self.highest_sp, self.uart = state.highest_sp, bytes(state.sent[: state.sent_bytes])
        counts = enumerate(state.counts[: len(self.code)])
        self.counts = {address: count for address, count in counts if count}

    def run(self, start: int, instructions: int) -> Run:
        state, first_sp = self.state, self.registers[SP]
        self._load(start)
        ending = _ENDINGS[_runner(self.sources)(state, instructions, CALL_MAIN)]
        self._store()
        if (ending, state.pc) == ("halted", RETURN_ADDRESS):
            ending = "returned"
        path = state.path ^ state.table_reads
        return Run(ending, state.cycles, self.highest_sp - first_sp, path, state.pc)
