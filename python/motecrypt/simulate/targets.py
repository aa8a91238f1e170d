"""The simulated parts."""

from dataclasses import dataclass

from motecrypt.errors import UserError


@dataclass(frozen=True)
class Target:
    name: str
    """Also the part's name in avr-gcc and simavr."""
    flash_bytes: int
    ram_end: int
    """The address after the last byte of RAM."""
    hertz: int = 16_000_000

    @property
    def return_address_bytes(self) -> int:
        return 3 if self.flash_bytes > 128 * 1024 else 2

    def milliseconds(self, cycles: int) -> float:
        return round(1000 * cycles / self.hertz, 3)


ATMEGA128 = Target("atmega128", 128 * 1024, 0x1100)
ATMEGA328P = Target("atmega328p", 32 * 1024, 0x900)
ATMEGA2560 = Target("atmega2560", 256 * 1024, 0x2200)
TARGETS = {target.name: target for target in (ATMEGA128, ATMEGA328P, ATMEGA2560)}


def find_target(name: str) -> Target:
    if name not in TARGETS:
        raise UserError(f"unknown target {name!r}: choose from {', '.join(TARGETS)}")
    return TARGETS[name]


def target_for(part: str | None, chosen: str | None) -> Target:
    """Return the target for a firmware that names this part, or none, given the user's choice."""
    if part in TARGETS and chosen not in (None, part) and chosen in TARGETS:
        raise UserError(f"the firmware is built for the {part}: give that --target, or none")
    if part not in TARGETS and chosen is None:
        built = f"is built for the {part}" if part else "does not name its part"
        raise UserError(f"the firmware {built}: give a --target from {', '.join(TARGETS)}")
    return find_target(chosen or part or "")
