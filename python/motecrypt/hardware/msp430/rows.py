"""The lockstep benchmark: how long the core keeps step with the simulator, and its area."""

from random import Random

from motecrypt.bench import cases
from motecrypt.bench.figures import Figures
from motecrypt.binary_curves import B163
from motecrypt.curves import P256, SECP160R1, AnyCurve
from motecrypt.errors import CheckError
from motecrypt.generate.msp430.mulacc import OPTION
from motecrypt.hardware.design import Design
from motecrypt.hardware.gates import replay
from motecrypt.hardware.model import Model
from motecrypt.hardware.msp430.lockstep import Findings, LockstepMachine
from motecrypt.hardware.msp430.machine import CORE, MULACC_CORE, MULACC_SYSTEM, SYSTEM, has_mulacc
from motecrypt.hardware.msp430.programs import EVERY_WORD, EXTENSION_WORDS, RandomPrograms
from motecrypt.hardware.synthesis import Netlist, synthesise
from motecrypt.simulate.msp430.build import Build
from motecrypt.simulate.msp430.device import Msp430Device, image_with
from motecrypt.simulate.msp430.machine import VECTORS

MULACC_BUILD = Build(mcu=None, options=("-Os", f"-D{OPTION}"), assembly_options=(f"-D{OPTION}",))
"""With no part's name, clang calls run-time routines that need no multiplier."""

# Each call, and the period of its interrupts.
_FIRMWARE: tuple[tuple[AnyCurve, cases.Case, str, int], ...] = (
    (SECP160R1, cases.sign, "sign", 101),
    (P256, cases.ecdh, "ecdh", 0),
    (B163, cases.ecdh, "ecdh", 1009),
)
_HANDLER, _RETI = 0x1000, 0x1300


def _run_firmware(
    system: Design, curve: AnyCurve, case: cases.Case, call: str, period: int
) -> Findings:
    image = image_with([f"mote_{curve.name}_{call}"], MULACC_BUILD if has_mulacc(system) else None)
    machine = LockstepMachine(image, Model(system))
    device = Msp430Device(machine)
    machine.write(_HANDLER, _RETI.to_bytes(2, "little"))
    machine.write(VECTORS, _HANDLER.to_bytes(2, "little"))
    machine.interrupt_every(period, VECTORS)
    if not case(device, Random(0), "fast", curve)[1]:
        raise CheckError(f"{curve.name}.{call} on the MSP430 core differs from the reference")
    return machine.findings


def _run_every_word(system: Design) -> Findings:
    programs = RandomPrograms(0, Model(system))
    programs.try_words(EVERY_WORD)
    if not has_mulacc(system):
        programs.try_multiplier(5_000)
    return programs.machine.findings


def check_netlist(netlist: Netlist, system: Design = SYSTEM) -> None:
    """Raises CheckError unless the gates do as the core's source does, on random programs."""
    model = Model(system)
    model.record(netlist.widths, "board.core")
    extension = sorted(EXTENSION_WORDS) if has_mulacc(system) else ()
    RandomPrograms(1, model).try_words([*EVERY_WORD[::23], *extension])
    replay(netlist, model.recorded())


def _lockstep(system: Design, core: Design) -> Figures:
    findings = [
        *(_run_firmware(system, *call) for call in _FIRMWARE),
        _run_every_word(system),
    ]
    netlist = synthesise(core)
    check_netlist(netlist, system)
    extra = {
        "instructions": sum(found.instructions for found in findings),
        "mismatches": sum(found.mismatches for found in findings),
        "area": netlist.area,
    }
    return Figures("lockstep", extra=extra)


def stock_lockstep() -> Figures:
    return _lockstep(SYSTEM, CORE)


def mulacc_lockstep() -> Figures:
    """The reference is the simulator, with mulacc.c for the extension's instructions."""
    return _lockstep(MULACC_SYSTEM, MULACC_CORE)
