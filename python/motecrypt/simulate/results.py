"""What a simulator reports."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Run:
    ending: str
    """returned (at the stop address), sent (the awaited bytes), halted, crashed or limit."""
    cycles: int
    stack_bytes: int
    path: int
    """A hash of the instructions that ran."""
    last_address: int


@dataclass(frozen=True)
class Share:
    """The part of a run that one function, or one class of instructions, took."""

    name: str
    instructions: int
    cycles: int


def tally(parts: Iterable[tuple[str, int, int]]) -> list[Share]:
    """Add up (name, instructions, cycles) by name, in order of falling cycles."""
    counts: Counter[str] = Counter()
    cycles: Counter[str] = Counter()
    for name, count, spent in parts:
        counts[name] += count
        cycles[name] += spent
    return [Share(name, counts[name], spent) for name, spent in cycles.most_common()]


@dataclass(frozen=True)
class Size:
    flash: int
    """Code, constants and the initial values of variables."""
    static_ram: int


@dataclass(frozen=True)
class FirmwareRun:
    """One run of a whole firmware, from reset."""

    run: Run
    size: Size
    functions: Sequence[Share]
    instructions: Sequence[Share]
    """Both are in order of falling cycles."""
    exit_status: int | None = None
    """main's result, where it is known."""
    uart: bytes = b""
    warnings: Sequence[str] = ()

    def crashed(self, reason: str) -> "FirmwareRun":
        run, warning = replace(self.run, ending="crashed"), f"the run ended because {reason}"
        return replace(self, run=run, warnings=[*self.warnings, warning])

    def stuck_without(self, core: str) -> "FirmwareRun":
        return self.crashed(f"the library was built for an extension: give --target {core}")
