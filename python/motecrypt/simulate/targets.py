"""The simulated parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from motecrypt.errors import UserError


@dataclass(frozen=True)
class Target:
    name: str
    """For an AVR, also the part's name in avr-gcc and simavr."""
    flash_bytes: int
    ram_end: int
    """The address after the last byte of RAM."""
    hertz: int = 16_000_000
    """Counted cycles in a second."""
    cpu: str = "avr"
    """The name of its packages under simulate/ and generate/."""
    clocks_per_cycle: int = 1
    ram_start: int = 0x100

    @property
    def ram_bytes(self) -> int:
        return self.ram_end - self.ram_start

    @property
    def clock(self) -> str:
        return f"{self.hertz * self.clocks_per_cycle / 10**6:g} MHz"

    @property
    def return_address_bytes(self) -> int:
        return 3 if self.flash_bytes > 128 * 1024 else 2

    def milliseconds(self, cycles: int) -> float:
        return round(1000 * cycles / self.hertz, 3)


ATMEGA128 = Target("atmega128", 128 * 1024, 0x1100)
ATMEGA328P = Target("atmega328p", 32 * 1024, 0x900)
ATMEGA2560 = Target("atmega2560", 256 * 1024, 0x2200)
CORTEX_M0PLUS = Target(
    "cortex-m0plus", 256 * 1024, 0x2000_4000, 48_000_000, "armv6m", ram_start=0x2000_0000
)
MSP430 = Target("msp430", 48 * 1024, 0x3900, 8_000_000, "msp430", ram_start=0x1100)
CC1010 = Target("cc1010", 32 * 1024, 0x800, 3_686_400, "mcs51", clocks_per_cycle=4, ram_start=0)

ONE_OF_EACH_CPU = (ATMEGA128, CORTEX_M0PLUS, MSP430, CC1010)
TARGETS = {t.name: t for t in (ATMEGA128, ATMEGA328P, ATMEGA2560, CORTEX_M0PLUS, MSP430, CC1010)}

PART_OF_CORE = {
    "avr-core": ATMEGA128,
    "avr-core-c": ATMEGA128,
    "avr-fast": ATMEGA128,
    "avr-mulacc": ATMEGA128,
    "avr-carry-mulacc": ATMEGA128,
    "avr-bitserial": ATMEGA128,
    "msp430-core": MSP430,
    "msp430-mulacc": MSP430,
    "m0plus-core": CORTEX_M0PLUS,
    "m0plus-mulacc": CORTEX_M0PLUS,
    "cc1010-mulacc": CC1010,
}
"""Our own CPUs, in hardware/, and the part whose memories and compiler each has."""
CORES = {name: replace(part, name=name) for name, part in PART_OF_CORE.items()}


def find_target(name: str, also: Sequence[str] = ()) -> Target:
    """also names what else the command takes as a target, for the complaint."""
    if name in CORES:
        raise UserError(f"this runs only on a stock part: give --target {PART_OF_CORE[name].name}")
    if name not in TARGETS:
        raise UserError(f"unknown target {name!r}: choose from {', '.join((*TARGETS, *also))}")
    return TARGETS[name]
