"""The configurations of the AVR core, as targets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from pathlib import Path

from motecrypt.bench.figures import Figures
from motecrypt.curves import P256, Curve
from motecrypt.generate.avr import bitserial
from motecrypt.hardware.avr import products
from motecrypt.hardware.avr.machine import CORE, SYSTEM, VerilogMachine
from motecrypt.hardware.avr.rows import lockstep
from motecrypt.hardware.cores.core import THESIS_CURVES, Core, VerilogCore, curve_of
from motecrypt.hardware.design import Design
from motecrypt.hardware.model import Model
from motecrypt.simulate.avr import PORT, firmware_run, size_of
from motecrypt.simulate.avr.build import Build
from motecrypt.simulate.avr.device import AvrDevice, image_with
from motecrypt.simulate.avr.extensions import bitserial_bits
from motecrypt.simulate.avr.image import read_image
from motecrypt.simulate.device import Device
from motecrypt.simulate.results import FirmwareRun, Size
from motecrypt.simulate.targets import ATMEGA128, Target


class Extension(IntEnum):
    """The values of the Verilog's parameter."""

    NONE = 0
    MULACC = 1
    CARRY = 2
    BITSERIAL = 3


def _bits(curve: Curve) -> int:
    return curve.p.bit_length()


def _curve_with(bits: int | None) -> Curve:
    return next((curve for curve in THESIS_CURVES if _bits(curve) == bits), P256)


@dataclass
class AvrCore(VerilogCore):
    fast: bool
    extension: Extension = Extension.NONE
    own_rows: Mapping[str, Callable[[], Figures]] = field(default_factory=dict)
    method = (
        "avr-gcc 5.4 with `-Os -ffunction-sections -fdata-sections -Wl,--gc-sections`, "
        "run on `mote_avr` in Verilator."
    )

    def _configured(self, design: Design, curve: Curve) -> Design:
        design = design.having(FAST=int(self.fast), EXTENSION=int(self.extension))
        serial = self.extension == Extension.BITSERIAL
        return design.having(PRIME_BITS=_bits(curve)) if serial else design

    def system(self, curve: Curve) -> Design:
        return self._configured(SYSTEM, curve)

    def blocks(self, curve: Curve) -> Mapping[str, Design]:
        return {"core": self._configured(CORE, curve)}

    def designs(self) -> Sequence[Design]:
        cores = dict.fromkeys(self._configured(CORE, curve) for curve in THESIS_CURVES)
        return *cores, self.system(P256)

    def build(self, curve: Curve, root: Path) -> Build:
        """Return how to compile the library for the hardware of this curve."""
        option = {
            Extension.NONE: (),
            Extension.MULACC: ("-DMOTE_AVR_MULACC",),
            Extension.CARRY: ("-DMOTE_AVR_CARRY_MULACC",),
            Extension.BITSERIAL: (f"-DMOTE_AVR_BITSERIAL={_bits(curve)}",),
        }[self.extension]
        return Build(ATMEGA128.name, ("-Os", *option), root)

    def boot(
        self, model: Model, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> AvrDevice:
        curve = _curve_with(dict(model.design.parameters).get("PRIME_BITS"))
        image = image_with(functions, self.build(curve, root), extra)
        return AvrDevice(VerilogMachine(image, model))

    def size(self, target: Target, main: str, root: Path) -> Size:
        return size_of(self.build(curve_of([main]), root).link(main))

    def field_symbols(self, curve: Curve) -> Sequence[str]:
        return PORT.field_symbols(curve)

    def radix(self, target: Target, curve: Curve) -> int:
        serial = self.extension == Extension.BITSERIAL and curve in THESIS_CURVES
        return bitserial.RADIX if serial else super().radix(target, curve)

    def run_field_kernel(self, device: Device, curve: Curve, kernel: str, a: int, b: int) -> int:
        return PORT.run_field_kernel(device, curve, kernel, a, b)

    def run_firmware(self, path: Path, target: Target, max_cycles: int) -> FirmwareRun:
        """A bit-serial multiplier gets the prime that the firmware asks for."""
        image = read_image(path)
        machine = VerilogMachine(image, Model(self.system(_curve_with(bitserial_bits(image)))))
        machine.longest_run = max_cycles
        result = firmware_run(machine, max_cycles)
        if result.run.ending != "crashed" or result.warnings:
            return result
        if machine.model["o_stopped"]:
            word = machine.model["core.i_code"]
            return result.crashed(f"the core lacks the instruction {word:#06x}")
        return result.crashed("of an access beyond RAM")


class PortableAvrCore(AvrCore):
    """Runs the library without its assembly."""

    def build(self, curve: Curve, root: Path) -> Build:
        return Build(ATMEGA128.name, ("-Os", "-DMOTE_AVR_PORTABLE"), root)

    def field_symbols(self, curve: Curve) -> Sequence[str]:
        return ()


def _with_rows(core: AvrCore, rows: Mapping[str, Callable[[Design], Figures]]) -> AvrCore:
    core.own_rows = {name: partial(row, core.system(P256)) for name, row in rows.items()}
    return core


CORES: dict[str, Core] = {
    "avr-core": AvrCore(fast=False, own_rows={"lockstep": lockstep}),
    "avr-core-c": PortableAvrCore(fast=False),
    "avr-fast": AvrCore(fast=True),
    "avr-mulacc": _with_rows(
        AvrCore(fast=True, extension=Extension.MULACC),
        {"mul160.operand-caching": products.operand_caching},
    ),
    "avr-carry-mulacc": _with_rows(
        AvrCore(fast=False, extension=Extension.CARRY),
        {"mul160.hybrid": products.hybrid, "montgomery528": products.montgomery_product},
    ),
    "avr-bitserial": AvrCore(fast=True, extension=Extension.BITSERIAL),
}
