"""The row lockstep: how long the core keeps step with Unicorn, and its area."""

from random import Random

from motecrypt.bench import cases
from motecrypt.bench.figures import Figures
from motecrypt.binary_curves import B163
from motecrypt.curves import P256, SECP160R1, AnyCurve
from motecrypt.errors import CheckError
from motecrypt.hardware.armv6m.lockstep import Findings, LockstepMachine
from motecrypt.hardware.armv6m.machine import CORE, SYSTEM
from motecrypt.hardware.armv6m.programs import EVERY_OPCODE, HANDLERS, RandomPrograms
from motecrypt.hardware.design import Design
from motecrypt.hardware.gates import replay
from motecrypt.hardware.model import Model
from motecrypt.hardware.synthesis import Netlist, synthesise
from motecrypt.simulate.armv6m.build import Build
from motecrypt.simulate.armv6m.device import CortexDevice, image_with

# Each call, and the period of its interrupts.
_FIRMWARE: tuple[tuple[AnyCurve, cases.Case, str, int], ...] = (
    (P256, cases.ecdh, "ecdh", 0),
    (SECP160R1, cases.sign, "sign", 211),
    (B163, cases.sign, "sign", 1009),
)


def _run_firmware(curve: AnyCurve, case: cases.Case, call: str, period: int) -> Findings:
    machine = LockstepMachine(image_with([f"mote_{curve.name}_{call}"], Build()), Model(SYSTEM))
    device = CortexDevice(machine)
    machine.install_handlers(*HANDLERS)
    machine.interrupt_every(period, 0b100)
    if not case(device, Random(0), "fast", curve)[1]:
        raise CheckError(f"{curve.name}.{call} on the ARMv6-M core differs from the reference")
    return machine.findings


def _run_random_programs() -> Findings:
    programs = RandomPrograms(0, Model(SYSTEM))
    programs.try_opcodes()
    programs.try_arithmetic(400)
    return programs.machine.findings


def check_netlist(netlist: Netlist, system: Design) -> None:
    """Raises CheckError unless the gates do as the system's core does, on random programs."""
    model = Model(system)
    model.record(netlist.widths, "core")
    programs = RandomPrograms(1, model, EVERY_OPCODE[::211])
    programs.try_opcodes()
    programs.try_arithmetic(6)
    replay(netlist, model.recorded())


def lockstep() -> Figures:
    findings = [*(_run_firmware(*call) for call in _FIRMWARE), _run_random_programs()]
    netlist = synthesise(CORE)
    check_netlist(netlist, SYSTEM)
    extra = {
        "instructions": sum(found.instructions for found in findings),
        "mismatches": sum(found.mismatches for found in findings),
        "area": netlist.area,
    }
    return Figures("lockstep", extra=extra)
