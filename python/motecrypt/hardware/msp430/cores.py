"""Our MSP430 as a target: with the F1611's multiplier, or with MULACC in its place."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from motecrypt.bench.figures import Figures
from motecrypt.curves import Curve
from motecrypt.generate.msp430 import mulacc
from motecrypt.hardware.cores.core import Core, VerilogCore
from motecrypt.hardware.design import Design
from motecrypt.hardware.model import Model
from motecrypt.hardware.msp430 import rows
from motecrypt.hardware.msp430.machine import (
    CORE,
    MULACC_CORE,
    MULACC_SYSTEM,
    SYSTEM,
    VerilogMachine,
)
from motecrypt.simulate.device import Device
from motecrypt.simulate.msp430 import Msp430Port
from motecrypt.simulate.msp430.build import Build
from motecrypt.simulate.msp430.device import Msp430Device, image_with
from motecrypt.simulate.msp430.image import Image
from motecrypt.simulate.targets import Target

_METHOD = (
    "clang 19 and lld with `{} -Os -ffunction-sections -fdata-sections` and `--gc-sections`, and "
    "the core in Verilator."
)


class _Msp430Core(VerilogCore, Msp430Port):
    def __init__(self, system: Design, blocks: Mapping[str, Design], row: Callable[[], Figures]):
        self._system, self._blocks = system, blocks
        self.own_rows = {"lockstep": row}

    def system(self, curve: Curve) -> Design:
        return self._system

    def blocks(self, curve: Curve) -> Mapping[str, Design]:
        return self._blocks

    def designs(self) -> Sequence[Design]:
        return *self._blocks.values(), self._system, self._system.having(GATED=0)

    def boot(
        self, model: Model, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> Device:
        return Msp430Device(VerilogMachine(image_with(functions, self.build(root), extra), model))

    def machine(self, image: Image) -> VerilogMachine:
        return VerilogMachine(image, Model(self._system))


class _Stock(_Msp430Core):
    method = _METHOD.format("-mmcu=msp430f1611")


class _Mulacc(_Msp430Core):
    method = _METHOD.format(f"-D{mulacc.OPTION}")

    def build(self, root: Path) -> Build:
        return replace(rows.MULACC_BUILD, root=root)

    def radix(self, target: Target, curve: Curve) -> int:
        return mulacc.fields.radix(curve)


CORES: dict[str, Core] = {
    "msp430-core": _Stock(
        SYSTEM,
        {"board.core": CORE, "board.classic.multiplier": Design("mote_msp430_multiplier")},
        rows.stock_lockstep,
    ),
    "msp430-mulacc": _Mulacc(MULACC_SYSTEM, {"board.core": MULACC_CORE}, rows.mulacc_lockstep),
}
