"""The core in Verilog, compared with the simulator after every instruction."""

import ctypes
from ctypes import c_char, c_size_t, c_uint8, c_uint64, c_void_p
from dataclasses import replace
from functools import cache
from pathlib import Path

from motecrypt.errors import CheckError
from motecrypt.hardware.model import Model
from motecrypt.hardware.msp430.machine import VerilogMachine, has_mulacc
from motecrypt.objects import host_program
from motecrypt.simulate.msp430 import machine as simulator
from motecrypt.simulate.msp430.image import Image
from motecrypt.simulate.msp430.machine import NOWHERE, Msp430Run


class Findings(ctypes.Structure):
    """What has been compared so far. lockstep.c describes the fields."""

    _fields_ = (
        *((name, c_uint64) for name in ("instructions", "mismatches", "sleeps")),
        ("entries", c_uint64 * 15),
        ("agreed", c_uint8 * 0x10000),
        ("complaint", c_char * 128),
    )


@cache
def _checker() -> ctypes.CDLL:
    sources = (
        *(Path(__file__).with_name(name) for name in ("lockstep.c", "board.c", "mulacc.c")),
        *(Path(simulator.__file__).with_name(name) for name in ("cpu.c", "bus.c")),
    )
    options = ("-O2", "-shared", "-fPIC", "-Wl,-Bsymbolic,--wrap=msp430_read,--wrap=msp430_write")
    return ctypes.CDLL(str(host_program("lockstep.so", sources, *options)))


class LockstepMachine(VerilogMachine):
    """Its top must have nothing but the core that changes RAM."""

    def __init__(self, image: Image, model: Model | None = None) -> None:
        self._state = ctypes.create_string_buffer(
            c_size_t.in_dll(_checker(), "lockstep_bytes").value
        )
        self.findings = Findings.from_buffer(self._state)
        super().__init__(image, model)
        self._board.watcher = ctypes.cast(_checker().lockstep_watch, c_void_p)
        self._board.watcher_state = ctypes.addressof(self._state)

    def reset(self) -> None:
        super().reset()
        _checker().lockstep_reset(self._state, has_mulacc(self.model.design))

    def run(self, limit: int, stop: int = NOWHERE) -> Msp430Run:
        """Raises CheckError at a mismatch. A step with no defined result crashes the run."""
        _checker().lockstep_align(self._state, ctypes.byref(self._board))
        run = super().run(limit, stop)
        if self.findings.mismatches:
            raise CheckError(f"the MSP430 core is out of step: {self.findings.complaint.decode()}")
        if run.ending == "crashed" and not run.fault:
            return replace(run, fault=self.findings.complaint.decode())
        return run
