"""The ARMv6-M core as a target, without MULACC and with it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from motecrypt.curves import Curve
from motecrypt.generate.armv6m.isa import MULACC_OPTION
from motecrypt.hardware.armv6m import rows
from motecrypt.hardware.armv6m.machine import CORE, SYSTEM, VerilogMachine
from motecrypt.hardware.cores.core import Core, VerilogCore
from motecrypt.hardware.design import Design
from motecrypt.hardware.model import Model
from motecrypt.simulate.armv6m import PORT, run_from_reset
from motecrypt.simulate.armv6m.build import Build
from motecrypt.simulate.armv6m.device import CortexDevice, image_with
from motecrypt.simulate.armv6m.image import read_image
from motecrypt.simulate.device import Device
from motecrypt.simulate.results import FirmwareRun, Size
from motecrypt.simulate.targets import Target
from motecrypt.sources import curves_named


class M0PlusCore(VerilogCore):
    def __init__(self, *, mulacc: bool) -> None:
        parameters = {"MULACC": 1} if mulacc else {}
        self._core, self._system = CORE.having(**parameters), SYSTEM.having(**parameters)
        self._options = (*Build.options, f"-D{MULACC_OPTION}") if mulacc else Build.options
        self.own_rows = {} if mulacc else {"lockstep": rows.lockstep}
        self.method = (
            f"arm-none-eabi-gcc 12.2 with `{' '.join(self._options)} -ffunction-sections "
            "-fdata-sections -Wl,--gc-sections`, run on `mote_m0plus` in Verilator."
        )

    def build(self, root: Path) -> Build:
        return Build(options=self._options, root=root)

    def system(self, curve: Curve) -> Design:
        return self._system

    def blocks(self, curve: Curve) -> Mapping[str, Design]:
        return {"core": self._core}

    def designs(self) -> Sequence[Design]:
        sizes = (self._core.having(LINES=lines) for lines in (1, 32))
        return *sizes, self._system, self._system.having(GATED=0)

    def boot(
        self, model: Model, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> CortexDevice:
        return CortexDevice(VerilogMachine(image_with(functions, self.build(root), extra), model))

    def size(self, target: Target, main: str, root: Path) -> Size:
        return self.build(root).link(main, curves=curves_named([main])).size

    def field_symbols(self, curve: Curve) -> Sequence[str]:
        return PORT.field_symbols(curve)

    def run_field_kernel(self, device: Device, curve: Curve, kernel: str, a: int, b: int) -> int:
        return PORT.run_field_kernel(device, curve, kernel, a, b)

    def run_firmware(self, path: Path, target: Target, max_cycles: int) -> FirmwareRun:
        return run_from_reset(VerilogMachine(read_image(path), Model(self._system)), max_cycles)


CORES: dict[str, Core] = {
    "m0plus-core": M0PlusCore(mulacc=False),
    "m0plus-mulacc": M0PlusCore(mulacc=True),
}
