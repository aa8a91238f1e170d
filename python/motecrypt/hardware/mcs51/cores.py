"""cc1010-mulacc: the CC1010's port, with another machine and the assembler's switch."""

from motecrypt.hardware.cores.core import Core
from motecrypt.hardware.mcs51.machine import MULACC, ModelMachine
from motecrypt.simulate.mcs51 import Mcs51Port
from motecrypt.simulate.mcs51.build import OPTIONS


class _Mulacc(Mcs51Port, Core):
    method = (
        f"SDCC 4.2 with `{' '.join(OPTIONS)}`, run in our own model of an 8052. Cycles are the "
        f"CC1010's instruction cycles of four clocks, and MULACC takes {MULACC.cycles}."
    )
    machine = ModelMachine
    mulacc = True

    def __init__(self) -> None:
        self.own_rows = {}


CORES: dict[str, Core] = {"cc1010-mulacc": _Mulacc()}
