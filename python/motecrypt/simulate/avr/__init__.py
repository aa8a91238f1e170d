"""The AVR: avr-gcc and simavr."""

from collections.abc import Sequence
from pathlib import Path

from motecrypt.curves import Curve
from motecrypt.generate.avr import BACKEND
from motecrypt.simulate.avr.build import Build
from motecrypt.simulate.avr.device import AvrDevice
from motecrypt.simulate.avr.extensions import missed_core
from motecrypt.simulate.avr.field import FieldKernels
from motecrypt.simulate.avr.image import Image, read_image
from motecrypt.simulate.avr.machine import AnyMachine, Machine
from motecrypt.simulate.avr.opcodes import misskipped_addresses
from motecrypt.simulate.avr.profile import by_function, by_instruction_class
from motecrypt.simulate.device import Device
from motecrypt.simulate.port import Port, kernel_names
from motecrypt.simulate.results import FirmwareRun, Size
from motecrypt.simulate.targets import Target


def size_of(image: Image) -> Size:
    return Size(image.flash_bytes, image.static_ram_bytes)


def firmware_run(machine: AnyMachine, max_cycles: int, warnings: Sequence[str] = ()) -> FirmwareRun:
    run = machine.run(max_cycles)
    # avr-libc's exit stops here, with main's result still in its registers.
    exited = run.last_address == machine.image.symbols.get("__stop_program")
    result = FirmwareRun(
        run,
        size_of(machine.image),
        by_function(machine),
        by_instruction_class(machine),
        int.from_bytes(machine.read(24, 2), "little", signed=True) if exited else None,
        machine.uart_output(),
        warnings,
    )
    core = missed_core(machine.image, run.last_address)
    return result.stuck_without(core) if core else result


class _Avr(Port):
    method = (
        "avr-gcc 5.4 with `-Os -ffunction-sections -fdata-sections -Wl,--gc-sections`, "
        "run in simavr 1.6."
    )

    def device(
        self, target: Target, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> Device:
        return AvrDevice.with_functions(target, functions, Build(target.name, root=root), extra)

    def size(self, target: Target, main: str, root: Path) -> Size:
        return size_of(Build(target.name, root=root).link(main))

    def field_symbols(self, curve: Curve) -> Sequence[str]:
        return kernel_names(curve) if curve.p in BACKEND.radixes else ()

    def run_field_kernel(self, device: Device, curve: Curve, kernel: str, a: int, b: int) -> int:
        assert isinstance(device, AvrDevice)
        return FieldKernels(device, curve).run(kernel, a, b)[2] % (1 << 8 * curve.field_bytes)

    def run_firmware(self, path: Path, target: Target, max_cycles: int) -> FirmwareRun:
        image = read_image(path)
        warnings = [
            f"simavr 1.6 misreads the skip at {address:#x}, so this run may be wrong"
            for address in misskipped_addresses(image)
        ]
        return firmware_run(Machine(image, target), max_cycles, warnings)


PORT = _Avr()
