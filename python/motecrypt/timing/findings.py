"""What a check reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from motecrypt.probe.lines import Line

Kind = Literal["branch", "address", "status", "time"]
"""A status is a secret result, on which the caller must branch. A time is a call that took longer
for some secrets, although no branch was found."""


@dataclass(frozen=True)
class Place:
    function: str
    line: Line | None = None
    address: int | None = None


@dataclass(frozen=True)
class Finding:
    kind: Kind
    place: Place
    caller: Place | None = None
    """Of the first time that it ran."""


@dataclass(frozen=True)
class Outcome:
    """One operation in one build."""

    operation: str
    build: str
    findings: Sequence[Finding]
    may_have_cache: bool
    disclosures: Sequence[Place] = ()
    """The marks that made a secret public, where the method sees them."""
    sees_addresses: bool = True

    @property
    def has_secret_addresses(self) -> bool:
        return any(finding.kind == "address" for finding in self.findings)

    def fails(self, finding: Finding) -> bool:
        return finding.kind != "address" or self.may_have_cache

    @property
    def varies(self) -> bool:
        return any(map(self.fails, self.findings))
