"""Which simulated part a user's firmware is for."""

from collections.abc import Sequence
from pathlib import Path

from motecrypt.errors import UserError
from motecrypt.simulate.avr.image import read_image
from motecrypt.simulate.targets import (
    CC1010,
    CORES,
    CORTEX_M0PLUS,
    MSP430,
    PART_OF_CORE,
    TARGETS,
    Target,
    find_target,
)

_AVR = 83
_BY_ELF_MACHINE = {40: CORTEX_M0PLUS, 105: MSP430}


def _elf_machine(path: Path) -> int | None:
    if not path.is_file():
        raise UserError(f"{path} is not a file: give the path of a linked firmware")
    with path.open("rb") as file:
        start = file.read(20)
    return int.from_bytes(start[18:], "little") if start.startswith(b"\x7fELF") else None


def target_for(path: Path, chosen: str | None, also: Sequence[str] = ()) -> Target:
    """Return the target for a firmware, given the user's choice, if any."""
    target, machine = find_target(chosen, also) if chosen else None, _elf_machine(path)
    if machine is None and (target == CC1010 or (target is None and path.suffix == ".ihx")):
        return CC1010
    if machine not in (None, _AVR, *_BY_ELF_MACHINE):
        raise UserError(f"{path} is built for another CPU: build it for {', '.join(TARGETS)}")
    part = _BY_ELF_MACHINE[machine].name if machine in _BY_ELF_MACHINE else read_image(path).part
    if part in TARGETS:
        if chosen not in (None, part):
            raise UserError(f"the firmware is built for the {part}: give that --target, or none")
        return TARGETS[part]
    if target is None or target.cpu != "avr":
        built = f"is built for the {part}" if part else "does not name its part"
        avrs = ", ".join(name for name in TARGETS if TARGETS[name].cpu == "avr")
        raise UserError(f"the firmware {built}: give a --target from {avrs}")
    return target


def target_or_core_for(path: Path, chosen: str | None) -> Target:
    """As target_for, but the choice may be one of our CPUs, which runs its part's firmware."""
    if chosen not in CORES:
        return target_for(path, chosen, tuple(CORES))
    target_for(path, PART_OF_CORE[chosen].name)
    return CORES[chosen]
