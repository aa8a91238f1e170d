"""The benchmark of the AVR core: how long it keeps step with simavr, and its area."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from motecrypt.bench import cases
from motecrypt.bench.figures import Figures
from motecrypt.binary_curves import K163
from motecrypt.curves import P256, SECP160R1, AnyCurve
from motecrypt.errors import CheckError
from motecrypt.hardware.avr.lockstep import Findings, LockstepMachine
from motecrypt.hardware.avr.machine import CORE, STATUS, SYSTEM, VECTORS
from motecrypt.hardware.avr.programs import RandomPrograms, kind_of, legal_words
from motecrypt.hardware.gates import replay
from motecrypt.hardware.model import Model
from motecrypt.hardware.synthesis import Netlist, synthesise
from motecrypt.simulate.avr.build import Build
from motecrypt.simulate.avr.device import AvrDevice, image_with
from motecrypt.simulate.targets import ATMEGA128

# Each call, and the period of its interrupts.
_FIRMWARE: tuple[tuple[AnyCurve, cases.Case, str, int], ...] = (
    (SECP160R1, cases.ecdh, "ecdh", 101),
    (P256, cases.sign, "sign", 0),
    (K163, cases.public_key, "public_key", 1009),
)
_RETI, _I_FLAG = b"\x18\x95", b"\x80"
_STOCK = {"FAST": 0, "EXTENSION": 0}


def _run_firmware(curve: AnyCurve, case: cases.Case, call: str, period: int) -> Findings:
    image = image_with([f"mote_{curve.name}_{call}"], Build(ATMEGA128.name))
    machine = LockstepMachine(image, Model(SYSTEM.having(**_STOCK)))
    device = AvrDevice(machine)
    machine.program(4 * VECTORS[0], _RETI)
    machine.write(STATUS, _I_FLAG)
    machine.interrupt_every(period)
    if not case(device, Random(0), "fast", curve)[1]:
        raise CheckError(f"{curve.name}.{call} on the AVR core differs from the reference")
    return machine.findings


def varied_words(each: int, seed: int = 0) -> list[int]:
    """Return legal words at random, as many of a rare operation as of a common one."""
    words, random = legal_words(), Random(seed)
    operations = [(kind_of(w), w >> 8, w & 15 if w >> 11 == 0b10010 else 0) for w in words]
    sizes = Counter(operations)
    return random.choices(words, [1 / sizes[key] for key in operations], k=each * len(sizes))


def _run_every_word() -> Findings:
    programs, words = RandomPrograms(0, Model(SYSTEM.having(**_STOCK))), legal_words()
    programs.try_words([*words, *varied_words(100)])
    found = programs.machine.findings
    if found.words != len(words) - 1:
        raise CheckError(f"the random programs ran {found.words:,} of {len(words):,} words")
    return found


def check_netlist(netlist: Netlist, model: Model, words: Sequence[int] = ()) -> None:
    """Raises CheckError unless the gates do as the core of a new model does, on random programs."""
    model.record(netlist.widths, "core")
    RandomPrograms(1, model).try_words([*varied_words(5), *words])
    replay(netlist, model.recorded())


def lockstep() -> Figures:
    findings = [*(_run_firmware(*call) for call in _FIRMWARE), _run_every_word()]
    netlist = synthesise(CORE.having(**_STOCK))
    check_netlist(netlist, Model(SYSTEM.having(**_STOCK)))
    extra = {
        "instructions": sum(found.instructions for found in findings),
        "mismatches": sum(found.mismatches for found in findings),
        "area": netlist.area,
    }
    return Figures("lockstep", extra=extra)
