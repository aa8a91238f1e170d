"""The MSP430: clang, lld, and an instruction-set simulator with TI's timing tables."""

from collections.abc import Sequence
from pathlib import Path

from motecrypt.curves import Curve
from motecrypt.errors import UserError
from motecrypt.generate.msp430 import BACKEND
from motecrypt.simulate.device import Device
from motecrypt.simulate.msp430.build import Build
from motecrypt.simulate.msp430.device import Msp430Device
from motecrypt.simulate.msp430.field import FieldKernels
from motecrypt.simulate.msp430.image import Image, read_image
from motecrypt.simulate.msp430.machine import RESET_VECTOR, AnyMachine, Machine
from motecrypt.simulate.msp430.profile import by_function, by_instruction_class
from motecrypt.simulate.port import Port, kernel_names
from motecrypt.simulate.results import FirmwareRun, Size
from motecrypt.simulate.targets import Target
from motecrypt.sources import curves_named

_CALL = 0x12B0


class Msp430Port(Port):
    method = (
        "clang 19 and lld with `-mmcu=msp430f1611 -Os -ffunction-sections -fdata-sections` and "
        "`--gc-sections`, and the tool's own simulator with TI's tables for the classic CPU."
    )

    def build(self, root: Path) -> Build:
        return Build(root=root)

    def machine(self, image: Image) -> AnyMachine:
        return Machine(image)

    def device(
        self, target: Target, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> Device:
        return Msp430Device.with_functions(functions, self.build(root), extra)

    def size(self, target: Target, main: str, root: Path) -> Size:
        return read_image(self.build(root).link(main, curves=curves_named([main]))).size

    def field_symbols(self, curve: Curve) -> Sequence[str]:
        return kernel_names(curve) if curve.p in BACKEND.radixes else ()

    def run_field_kernel(self, device: Device, curve: Curve, kernel: str, a: int, b: int) -> int:
        assert isinstance(device, Msp430Device)
        return FieldKernels(device, curve).run(kernel, a, b)[2]

    def run_firmware(self, path: Path, target: Target, max_cycles: int) -> FirmwareRun:
        image = read_image(path)
        machine = self.machine(image)
        if machine.word(RESET_VECTOR) == 0xFFFF:
            raise UserError(f"{path} has no reset vector: put its entry at {RESET_VECTOR:#x}")
        run = machine.run(max_cycles)
        # Start-up code that stops just after its call of main leaves the result in r12.
        before = [machine.word(max(0, run.last_address - distance)) for distance in (4, 2)]
        exited = run.ending == "halted" and before == [_CALL, image.symbols.get("main")]
        return FirmwareRun(
            run,
            image.size,
            by_function(machine),
            by_instruction_class(machine),
            (machine.registers()[12] ^ 0x8000) - 0x8000 if exited else None,
            machine.uart_output(),
            [f"{image.function_at(run.last_address)} met {run.fault}"] if run.fault else [],
        )


PORT = Msp430Port()
