"""Checks operations on the 8051, by how often each instruction runs with different secrets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from motecrypt.api import Argument
from motecrypt.simulate.mcs51 import Mcs51Port
from motecrypt.simulate.mcs51.build import OPTIONS
from motecrypt.simulate.mcs51.device import Mcs51Device
from motecrypt.simulate.mcs51.image import Image
from motecrypt.simulate.mcs51.timing import OPCODES
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import Target
from motecrypt.sources import curves_named, library_root, source_files
from motecrypt.timing.findings import Finding, Outcome, Place
from motecrypt.timing.listings import places_in
from motecrypt.timing.trial import EXTREMES, Operation, Pattern, Trial

_BRANCHES = {*range(0x10, 0x80, 0x10), *range(0xB4, 0xC0), 0xD5, *range(0xD8, 0xE0)}
"""JBC to JNZ, CJNE and DJNZ."""


@dataclass(frozen=True)
class _Call:
    name: str
    counts: dict[int, int]
    reads: int
    """A hash of the reads of code memory, as code or as data."""


class _CountedTrial(Trial):
    def __init__(self, device: Mcs51Device, operation: Operation, pattern: Pattern) -> None:
        super().__init__(device, operation, pattern)
        self._machine = device.machine
        self.calls: list[_Call] = []

    def invoke(self, name: str, arguments: Sequence[Argument], has_status: bool) -> int:
        result = super().invoke(name, arguments, has_status)
        self.calls.append(_Call(name, self._machine.counts, self.device.last_run.path))
        return result


def _partings(image: Image, one: _Call, other: _Call) -> list[int]:
    """Return the branches that ran equally often but went different ways, or else ended loops."""

    def surplus(address: int) -> int:
        return one.counts.get(address, 0) - other.counts.get(address, 0)

    ran = sorted(at for at in one.counts.keys() & other.counts if image.code[at] in _BRANCHES)
    onward = {at: surplus(at + OPCODES[image.code[at]].length) for at in ran}
    forks = [at for at in ran if onward[at] and not surplus(at)]
    return forks or [at for at in ran if surplus(at) and onward[at] in (0, surplus(at))]


@dataclass(frozen=True)
class PathChecker:
    target: Target
    root: Path = field(default_factory=library_root)

    def check(self, operation: Operation) -> Outcome:
        operation.require_one_path()
        extra = [operation.source] if operation.source else []
        port = port_of(self.target)
        assert isinstance(port, Mcs51Port)
        linked = port.device(self.target, operation.symbols, self.root, extra)
        image, trials = linked.machine.image, []
        for pattern in ("random", *EXTREMES):
            trials.append(
                _CountedTrial(Mcs51Device(port.machine(image, self.target)), operation, pattern)
            )
            trials[-1].run()
        sources = [*extra, *source_files(self.root, curves_named(operation.symbols), (".c",))]
        findings = (
            finding
            for other in trials[1:]
            for one, another in zip(trials[0].calls, other.calls, strict=False)
            for finding in self._differences(image, sources, one, another)
        )
        return Outcome(operation.name, " ".join(OPTIONS), list(dict.fromkeys(findings)), False)

    def _differences(
        self, image: Image, sources: Sequence[Path], one: _Call, other: _Call
    ) -> Iterator[Finding]:
        if one.counts == other.counts:
            if one.reads != other.reads:
                yield Finding("address", Place(one.name))
        elif branches := _partings(image, one, other):
            places = places_in(image, sources, self.root)
            for at in branches:
                yield Finding("branch", places.get(at, Place(image.function_at(at), None, at)))
        else:
            yield Finding("time", Place(one.name))
