"""The 8051: SDCC and ucsim, with the CC1010's instruction timings."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from motecrypt.curves import Curve
from motecrypt.generate.mcs51 import BACKEND
from motecrypt.simulate.device import EMPTY_MAIN, TAPE_RNG, TAPE_SYMBOLS, Device
from motecrypt.simulate.mcs51.build import OPTIONS, check_fit, link
from motecrypt.simulate.mcs51.device import Mcs51Device
from motecrypt.simulate.mcs51.field import run_kernel
from motecrypt.simulate.mcs51.image import Image, read_image
from motecrypt.simulate.mcs51.machine import DPH, DPL, Machine
from motecrypt.simulate.port import Port, kernel_names
from motecrypt.simulate.results import FirmwareRun, Size
from motecrypt.simulate.targets import Target

_CC1010_INTERNAL_RAM = 128
_NEARLY_FULL = 200
_MULACC_PROBE = bytes.fromhex("a500 b402fd")
"""mulacc a, a; cjne a, #2, ."""
_MOST_STEPS = 2**31 - 1


def _size(image: Image) -> Size:
    return Size(len(image.code), image.static_ram_bytes)


class Mcs51Port(Port):
    method = (
        f"SDCC 4.2 with `{' '.join(OPTIONS)}`, run in ucsim 0.6 as an 8052. Cycles are the "
        "CC1010's instruction cycles of four clocks, with no wait states. `internal_ram` is the "
        "registers and the stack: a CC1010 has 128 bytes, and an 8052 has 256."
    )
    machine: type[Machine] = Machine
    mulacc = False

    def device(
        self, target: Target, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> Mcs51Device:
        keep = (*functions, *TAPE_SYMBOLS)
        image = link(target, EMPTY_MAIN, root, keep, (TAPE_RNG, *extra), self.mulacc)
        return Mcs51Device(self.machine(image, target))

    def size(self, target: Target, main: str, root: Path) -> Size:
        return _size(link(target, main, root, mulacc=self.mulacc))

    def field_symbols(self, curve: Curve) -> Sequence[str]:
        return kernel_names(curve) if curve.p in BACKEND.radixes else ()

    def run_field_kernel(self, device: Device, curve: Curve, kernel: str, a: int, b: int) -> int:
        assert isinstance(device, Mcs51Device)
        return run_kernel(device, curve, kernel, a, b)

    def run_firmware(self, path: Path, target: Target, max_cycles: int) -> FirmwareRun:
        image = read_image(path)
        check_fit(image, target)
        machine = self.machine(image, target)
        # No instruction takes less than a cycle, so the limit is never met early.
        run = machine.boot(min(max_cycles, _MOST_STEPS))
        used = machine.highest_sp + 1 - machine.added_stack
        warnings = []
        if not image.linked:
            warnings.append(
                f"no {path.stem}.map lies beside it, so names and static RAM are unknown"
            )
        if machine.miscounted:
            warnings.append(
                "it reads its own instructions as data, and those reads count as cycles"
            )
        if machine.highest_sp == len(machine.internal) - 1:
            warnings.append("the stack overflowed, so this run may be wrong")
        elif run.ending in ("crashed", "limit") and used > _NEARLY_FULL:
            warnings.append("the stack may have overflowed and wrapped: make large locals static")
        elif used > _CC1010_INTERNAL_RAM:
            warnings.append(
                f"it uses {used} bytes of internal RAM, and a CC1010 has {_CC1010_INTERNAL_RAM}"
            )
        result = bytes(machine.registers[half] for half in (DPL, DPH))
        outcome = FirmwareRun(
            replace(run, stack_bytes=max(0, used - image.stack_start)),
            _size(image),
            machine.shares(image.function_at),
            machine.shares(lambda address: machine.opcodes[machine.code[address]].group),
            int.from_bytes(result, "little", signed=True) if run.ending == "returned" else None,
            machine.uart,
            warnings,
        )
        if not self.mulacc and image.code[: run.last_address + 3].endswith(_MULACC_PROBE):
            return replace(outcome, warnings=()).stuck_without("cc1010-mulacc")
        return outcome


PORT = Mcs51Port()
