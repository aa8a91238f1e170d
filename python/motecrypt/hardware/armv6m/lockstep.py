"""The core in Verilog, compared with Unicorn and the timing table after every instruction.

Unicorn has no exceptions, sleep or MULACC. Those are modelled here, on its registers and memory.
"""

import ctypes
import struct
from contextlib import suppress
from ctypes import POINTER, byref, c_char, c_int, c_uint8, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from functools import cache, partial

from motecrypt.errors import CheckError
from motecrypt.generate.armv6m.isa import is_mulacc
from motecrypt.hardware.armv6m.machine import RAM, VerilogMachine, thumb
from motecrypt.hardware.armv6m.native import Board, Ending, runner
from motecrypt.hardware.model import Model
from motecrypt.simulate.armv6m import timing
from motecrypt.simulate.armv6m.image import Image
from motecrypt.simulate.armv6m.machine import LR, NOWHERE, PC, SP
from motecrypt.simulate.armv6m.tracer import add_hook, native_unicorn, unicorn

ENTRY_CYCLES, RETURN_CYCLES = 13, 10
"""A return takes that much longer than the bx that starts it, and one less beyond a pop."""

_XPSR, _PRIMASK, _CONTROL = 16, 17, 18
_NAMES = (*(f"R{number}" for number in range(16)), "XPSR", "PRIMASK", "CONTROL", "MSP", "PSP")
_FRAME = (0, 1, 2, 3, 12, LR, PC, _XPSR)
_SPECIAL_REGISTERS = (*range(10), 16, 20)
_WORD, _THUMB, _PADDED, _IPSR = 0xFFFF_FFFF, 1 << 24, 1 << 9, 0x1FF
_SVCALL, _FIRST_LINE, _TO_THREAD = 11, 16, 0xFFFF_FFF9
_SVC, _YIELD, _WFE, _WFI = 0xDF, 0xBF10, 0xBF20, 0xBF30
_CONDITIONAL, _FOR_THE_HOST = 0x40, 0x80

_Price = ctypes.CFUNCTYPE(c_uint32, c_uint32)


class _Outcome(IntEnum):
    RUNNING = 0
    ENDED = 1
    MISMATCH = 2
    ENTRY = 3
    HOST_INSTRUCTION = 4
    FAULT = 5


class Findings(ctypes.Structure):
    """What has been compared so far. lockstep.c describes the fields."""

    _fields_ = (
        ("functions", c_void_p * 4),
        ("price", _Price),
        ("engine", c_void_p),
        ("board", POINTER(Board)),
        *((name, c_uint64) for name in ("instructions", "mismatches", "outcome", "ending")),
        *((name, c_uint64) for name in ("is_open", "is_instruction", "address", "opcode", "spent")),
        *((name, c_uint64) for name in ("expected", "is_conditional", "calls", "store_count")),
        ("names", c_int * (len(_NAMES) + 1)),
        ("stores", c_uint32 * 3 * 10),
        *((name, c_uint8 * 0x10000) for name in ("agreed", "prices")),
        ("complaint", c_char * 128),
    )


def _decoded(opcode: int) -> timing.Instruction:
    code = thumb(opcode >> 16, opcode & 0xFFFF) if opcode >> 16 else thumb(opcode)
    return next(timing.decode(0, code))


def _must_stop(opcode: int) -> bool:
    """Return whether ARMv6-M has no such instruction, leaves it unpredictable, or faults at it."""
    if opcode >> 20 == 0xF38 or opcode >> 16 == 0xF3EF:
        register = opcode >> (16 if opcode >> 20 == 0xF38 else 8) & 15
        is_special = opcode & 0xFF in _SPECIAL_REGISTERS and register not in (SP, PC)
        if opcode & 0xD000 != 0xD000 and not is_special:
            return True
    is_empty_list = opcode in (0xB400, 0xBC00) or opcode & ~0xF00 == 0xC000
    is_trap = opcode >> 8 in (0xBE, 0xDE) or opcode >> 4 == 0xF3BF_8F7
    return is_empty_list or is_trap or _decoded(opcode).kind == timing.FOREIGN


@cache
def _price(opcode: int) -> int:
    if _must_stop(opcode) or opcode >> 8 == _SVC:
        return _FOR_THE_HOST | 1
    found = _decoded(opcode)
    flags = _FOR_THE_HOST if opcode in (_YIELD, _WFE, _WFI) else 0
    return found.cycles | flags | (_CONDITIONAL if found.kind == timing.CONDITIONAL else 0)


class LockstepMachine(VerilogMachine):
    """A run raises CheckError at a mismatch. It must start in thread mode."""

    def __init__(self, image: Image, model: Model) -> None:
        super().__init__(image, model)
        uc, native = unicorn(), native_unicorn()
        self.entries = self.returns = 0
        # UC_MODE_MCLASS would override the model with a Cortex-M33.
        self._engine = engine = uc.Uc(uc.UC_ARCH_ARM, uc.UC_MODE_THUMB)
        engine.ctl_set_cpu_model(uc.arm_const.UC_CPU_ARM_CORTEX_M0)
        engine.mem_map(self.flash.start, len(self.flash), uc.UC_PROT_READ | uc.UC_PROT_EXEC)
        engine.mem_map(RAM.start, len(RAM), uc.UC_PROT_ALL)
        for span in (self.flash, RAM):
            engine.mem_write(span.start, self.read(span.start, len(span)))
        self._names = [getattr(uc.arm_const, f"UC_ARM_REG_{name}") for name in _NAMES]
        calls = (native.uc_reg_read_batch, native.uc_reg_write, native.uc_mem_read)
        self.findings = Findings(
            tuple(ctypes.cast(call, c_void_p) for call in (*calls, native.uc_emu_stop)),
            _Price(_price),
            engine._uch,
            ctypes.pointer(self.board),
            names=tuple(self._names),
        )
        hook = partial(add_hook, engine, state=self.findings)
        hook(uc.UC_HOOK_CODE, runner().lockstep_on_code)
        hook(uc.UC_HOOK_MEM_WRITE, runner().lockstep_on_write)

    def write(self, address: int, data: bytes | bytearray) -> None:
        super().write(address, data)
        self._engine.mem_write(address, bytes(data))

    def _get(self, register: int) -> int:
        return int(self._engine.reg_read(self._names[register]))

    def _set(self, register: int, value: int) -> None:
        self._engine.reg_write(self._names[register], value & _WORD | (register == PC))

    def _call(self, name: str, *arguments: int) -> None:
        getattr(runner(), f"lockstep_{name}")(byref(self.findings), *map(c_uint32, arguments))

    def _mismatch(self, complaint: str) -> CheckError:
        return CheckError(f"the ARMv6-M core is out of step: {complaint}")

    def _expect(self, ending: Ending) -> Ending:
        """Return how the core's open step ended, which must be thus."""
        state = self.findings
        if state.ending != ending:
            state.mismatches += 1
            raise self._mismatch(
                f"after {state.opcode:#x} at {state.address:#x}, it is "
                f"{Ending(state.ending).name.lower()} and not {ending.name.lower()}"
            )
        return ending

    def _enter(self) -> Ending:
        state, lines = self.findings, self.board.last_lines
        number = _SVCALL if state.calls else _FIRST_LINE + (lines & -lines).bit_length() - 1
        self._call("open")
        state.opcode, state.expected, state.is_conditional = 0, ENTRY_CYCLES, False
        *words, status = map(self._get, _FRAME)
        stack = self._get(SP)
        frame = stack - 32 & ~4
        vector = int.from_bytes(self.read(self.vector_table + 4 * number, 4), "little")
        if frame not in RAM or frame + 28 not in RAM or vector % 2 == 0:
            return self._expect(Ending.STOPPED)
        words.append(status & 0xF000_0000 | _THUMB | (_PADDED if stack & 4 else 0))
        self._engine.mem_write(frame, struct.pack("<8I", *words))
        for index, word in enumerate(words):
            self._call("add_store", frame + 4 * index, 4, word)
        self._set(SP, frame)
        self._set(LR, _TO_THREAD | self._get(_CONTROL) << 1)
        self._set(_CONTROL, 0)
        self._set(_XPSR, status | number)
        self._set(PC, vector)
        self.entries += 1
        return self._expect(Ending.RUNNING)

    def _return(self, code: int) -> Ending:
        """Needs: code is a valid EXC_RETURN, and the frame is whole."""
        self._set(_XPSR, self._get(_XPSR) & ~_IPSR)
        self._set(_CONTROL, code >> 1 & 2)
        frame = self._get(SP)
        *words, status = struct.unpack("<8I", self._engine.mem_read(frame, 32))
        for register, word in zip(_FRAME, (*words, status & ~_PADDED), strict=True):
            self._set(register, word)
        self._set(SP, frame + 32 | (4 if status & _PADDED else 0))
        self.findings.expected += RETURN_CYCLES - (self.findings.opcode >> 8 == 0xBD)
        self.returns += 1
        return self._expect(Ending.RUNNING)

    def _multiply(self, opcode: int) -> None:
        first, second = opcode & 15, opcode >> 4 & 15
        factor = {SP: _WORD, PC: 1}.get(second) or self._get(second)
        total = sum(self._get(10 + index) << 32 * index for index in range(3))
        total = (total + self._get(first) * factor) % 2**96
        if opcode >> 8 == 0xB7:
            self._set(first, total)
            total >>= 32
        for index in range(3):
            self._set(10 + index, total >> 32 * index)

    def _run_on_the_host(self) -> Ending:
        state, opcode = self.findings, self.findings.opcode
        if self.has_mulacc and is_mulacc(opcode):
            self._multiply(opcode)
        elif opcode >> 8 == _SVC:
            if self._get(_PRIMASK) or self._get(_XPSR) & _IPSR:
                return self._expect(Ending.STOPPED)
            state.calls = True
        elif opcode in (_WFE, _WFI):
            if state.ending in (Ending.HALTED, Ending.LIMIT):
                return Ending(state.ending)
            state.expected = max(state.expected, state.spent)
        elif opcode != _YIELD:
            self._expect(Ending.STOPPED)
            state.agreed[opcode >> 16 or opcode] = True
            return Ending.STOPPED
        self._set(PC, state.address + 2)
        return self._expect(Ending.RUNNING)

    def _follow_unicorn(self) -> Ending:
        """Unicorn has given up: at an access, at a fetch, or at a return from an exception."""
        state, address = self.findings, self._get(PC)
        if state.is_open and state.ending == Ending.STOPPED:
            if self._get(_XPSR) & _THUMB and address != state.address:
                self._expect(Ending.RUNNING)
            return Ending.STOPPED
        if state.is_open and address | 5 == _TO_THREAD | 4 and self._get(_XPSR) & _IPSR:
            return self._return(address)
        self._call("close")
        if state.outcome != _Outcome.RUNNING:
            return self._follow_outcome()
        self._call("open")
        return self._expect(Ending.STOPPED)

    def _follow_outcome(self) -> Ending:
        state = self.findings
        match state.outcome:
            case _Outcome.RUNNING:
                return self._follow_unicorn()
            case _Outcome.ENDED:
                return Ending(state.ending)
            case _Outcome.ENTRY:
                return self._enter()
            case _Outcome.HOST_INSTRUCTION:
                return self._run_on_the_host()
            case _Outcome.FAULT:
                return self._expect(Ending.STOPPED)
        raise self._mismatch(state.complaint.decode())

    def _advance(self) -> Ending:
        self._call("align")
        ending = Ending.RUNNING
        while ending == Ending.RUNNING:
            self.findings.outcome = _Outcome.RUNNING
            with suppress(unicorn().UcError):
                self._engine.emu_start(self._get(PC) | 1, NOWHERE)
            ending = self._follow_outcome()
        if ending == Ending.STOPPED:
            if self.findings.is_instruction and self[PC] != self.findings.address:
                self.findings.mismatches += 1
                raise self._mismatch(f"it stopped at {self[PC]:#x}, not {self.findings.address:#x}")
            # What a faulting instruction has stored is not defined.
            self._engine.mem_write(RAM.start, self.read(RAM.start, len(RAM)))
        return ending
