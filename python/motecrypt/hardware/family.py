"""The hardware targets of `motecrypt bench`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module

from motecrypt.bench.figures import Figures
from motecrypt.errors import UserError
from motecrypt.hardware.design import Design
from motecrypt.hardware.gates import Replay
from motecrypt.simulate.targets import CORES

# Each accelerator's module in this package, which has a FAMILY.
_MODULES = {
    "coprocessor": "coprocessor.rows",
    "dropin": "dropin.rows",
    "tiny": "tiny.rows",
}
ACCELERATORS = tuple(_MODULES)
TARGETS = (*ACCELERATORS, *CORES)


@dataclass(frozen=True)
class Family:
    name: str
    rows: Mapping[str, Sequence[str]]
    """The rows of each profile, which is one configuration of the hardware."""
    measure: Callable[[str, str], Figures]
    """Takes a profile and a row. Raises CheckError unless the result matches a reference."""
    designs: Callable[[], Sequence[Design]]
    """Every top module and configuration that must pass lint."""

    def select(self, profile: str | None, only: str | None) -> list[tuple[str, str]]:
        """Return the profiles and rows that a command's options name. None names all."""
        if profile is not None and profile not in self.rows:
            offered = ", ".join(self.rows)
            raise UserError(f"the {self.name} has no profile {profile!r}: choose from {offered}")
        every = [(p, row) for p, rows in self.rows.items() if profile in (None, p) for row in rows]
        if only is None:
            return every
        names = list(dict.fromkeys(row for _, row in every))
        wanted = list(map(str.strip, only.split(",")))
        for name in wanted:
            if name not in names:
                raise UserError(f"unknown benchmark {name!r}: choose from {', '.join(names)}")
        return [(p, row) for p, row in every if row in wanted]


def family_of(target: str) -> Family:
    module = import_module(f"motecrypt.hardware.{_MODULES.get(target, 'cores.rows')}")
    found: Family = module.family(target) if target in CORES else module.FAMILY
    return found


def energy(replay: Replay, first: int = 0, end: int | None = None) -> int:
    """Return thousands of weighted toggles, over some cycles."""
    return round(sum(replay.toggles[first:end]) / 1000)
