"""Checks operations on our Verilog cores, by their paths and cycles with different secrets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from motecrypt.api import Argument
from motecrypt.simulate.device import Device
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import Target
from motecrypt.sources import library_root
from motecrypt.timing.findings import Finding, Outcome, Place
from motecrypt.timing.trial import EXTREMES, Operation, Pattern, Trial


class _TracedTrial(Trial):
    def __init__(self, device: Device, operation: Operation, pattern: Pattern) -> None:
        super().__init__(device, operation, pattern)
        self.calls: list[tuple[str, int, int]] = []

    def invoke(self, name: str, arguments: Sequence[Argument], has_status: bool) -> int:
        result = super().invoke(name, arguments, has_status)
        self.calls.append((name, self.device.last_run.cycles, self.device.last_run.path))
        return result


@dataclass(frozen=True)
class RunChecker:
    target: Target
    root: Path = field(default_factory=library_root)

    def check(self, operation: Operation) -> Outcome:
        operation.require_one_path()
        extra, trials = [operation.source] if operation.source else [], []
        for pattern in ("random", *EXTREMES):
            device = port_of(self.target).device(self.target, operation.symbols, self.root, extra)
            trials.append(_TracedTrial(device, operation, pattern))
            trials[-1].run()
        varying = dict.fromkeys(
            one[0]
            for other in trials[1:]
            for one, another in zip(trials[0].calls, other.calls, strict=False)
            if one != another
        )
        findings = [Finding("time", Place(name)) for name in varying]
        return Outcome(operation.name, "", findings, may_have_cache=False, sees_addresses=False)
