"""The core in Verilog, compared with simavr after every instruction."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from motecrypt.errors import CheckError
from motecrypt.hardware.avr.machine import CoreRun, VerilogMachine
from motecrypt.hardware.model import Model
from motecrypt.objects import host_program
from motecrypt.simulate.avr.image import Image
from motecrypt.simulate.avr.machine import NOWHERE
from motecrypt.simulate.process import LineProcess


@dataclass(frozen=True)
class Findings:
    """What has been compared so far."""

    instructions: int = 0
    entries: int = 0
    """Of interrupts."""
    words: int = 0
    """How many different first words those instructions had."""
    mismatches: int = 0
    """Comparing stops at the first."""


@cache
def _checker() -> Path:
    source = Path(__file__).with_name("lockstep.c")
    return host_program("avr_lockstep", [source], "-O2", "-lsimavr", "-lelf")


class LockstepMachine(VerilogMachine):
    """The checker adds FAST's timing, mulacc and carry to simavr. It lacks bitserial."""

    def __init__(self, image: Image, model: Model) -> None:
        super().__init__(image, model)
        chosen = dict(model.design.parameters)
        options = (str(chosen.get(name, 0)) for name in ("FAST", "EXTENSION"))
        self._simavr = LineProcess(_checker(), *options)
        self._board.trace_file = self._simavr.input_descriptor
        self.findings = Findings()

    def run(self, limit: int, stop: int = NOWHERE) -> CoreRun:
        """Raises CheckError at a mismatch."""
        run = super().run(limit, stop)
        instructions, entries, words, *complaint = self._simavr.reply().split(maxsplit=3)
        self.findings = Findings(int(instructions), int(entries), int(words), len(complaint))
        if complaint:
            raise CheckError(f"the AVR core is out of step: {complaint[0]}")
        return run
