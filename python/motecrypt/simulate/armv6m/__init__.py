"""The Cortex-M0+: arm-none-eabi-gcc and Unicorn."""

from collections.abc import Sequence
from pathlib import Path

from motecrypt.curves import Curve
from motecrypt.generate.armv6m import BACKEND
from motecrypt.simulate.armv6m.build import Build
from motecrypt.simulate.armv6m.device import CortexDevice
from motecrypt.simulate.armv6m.field import FieldKernels
from motecrypt.simulate.armv6m.image import read_image
from motecrypt.simulate.armv6m.machine import LR, NOWHERE, BaseMachine, Machine
from motecrypt.simulate.device import Device
from motecrypt.simulate.port import Port, kernel_names
from motecrypt.simulate.results import FirmwareRun, Size
from motecrypt.simulate.targets import Target
from motecrypt.sources import curves_named


def run_from_reset(machine: BaseMachine, max_cycles: int) -> FirmwareRun:
    """Run a new machine's firmware until main returns, or it ends some other way."""
    run = machine.run(max_cycles, stop=machine.image.symbols.get("main", NOWHERE))
    if run.ending == "returned":
        run = machine.run(max_cycles, stop=machine[LR] & ~1, go_on=True)
    status = (machine[0] + 2**31) % 2**32 - 2**31 if run.ending == "returned" else None
    return FirmwareRun(
        run,
        machine.image.size,
        machine.by_function(),
        machine.shares(lambda instruction: instruction.kind),
        status,
        warnings=[f"the run ended because {machine.complaint}"] if machine.complaint else [],
    )


class _CortexM0Plus(Port):
    method = (
        "arm-none-eabi-gcc 12.2 with `-Os -ffunction-sections -fdata-sections -Wl,--gc-sections`, "
        "run in Unicorn and priced by ARM's table, with no wait states and a one-cycle multiplier."
    )

    def device(
        self, target: Target, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> Device:
        return CortexDevice.with_functions(functions, Build(root=root), extra)

    def size(self, target: Target, main: str, root: Path) -> Size:
        return Build(root=root).link(main, curves=curves_named([main])).size

    def field_symbols(self, curve: Curve) -> Sequence[str]:
        return kernel_names(curve) if curve.p in BACKEND.radixes else ()

    def run_field_kernel(self, device: Device, curve: Curve, kernel: str, a: int, b: int) -> int:
        assert isinstance(device, CortexDevice)
        return FieldKernels(device, curve).run(kernel, a, b)[2]

    def run_firmware(self, path: Path, target: Target, max_cycles: int) -> FirmwareRun:
        return run_from_reset(Machine(read_image(path), target), max_cycles)


PORT = _CortexM0Plus()
