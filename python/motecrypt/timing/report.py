"""Timing checks, for people and for programs."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from motecrypt.sources import library_root
from motecrypt.timing.findings import Finding, Outcome, Place

_UNSEEN = "not checked"
_WORDS = {
    "branch": "secret branch in",
    "address": "secret address in",
    "status": "secret status from",
    "time": "time varies with the secret in",
}


def _file(path: Path) -> str:
    """The library's files go by their path in it."""
    for base in (library_root().resolve(), Path.cwd()):
        if path.is_relative_to(base):
            return path.relative_to(base).as_posix()
    return str(path)


def _place_as_json(place: Place) -> dict[str, object]:
    return {
        "function": place.function,
        "file": _file(place.line.file) if place.line else None,
        "line": place.line.number if place.line else None,
        "address": place.address,
    }


def _place_as_text(place: Place) -> str:
    if place.line:
        return f"{place.function} ({_file(place.line.file)}:{place.line.number})"
    return place.function + ("" if place.address is None else f" ({place.address:#x})")


def _count(outcomes: Iterable[Outcome]) -> int:
    return len({outcome.operation for outcome in outcomes})


def as_json(outcomes: Sequence[Outcome]) -> dict[str, object]:
    """An operation counts once, however many builds were checked."""
    disclosed = {_place_as_text(place) for outcome in outcomes for place in outcome.disclosures}
    indexed = _count(outcome for outcome in outcomes if outcome.has_secret_addresses)
    return {
        "operations": _count(outcomes),
        "varying": _count(outcome for outcome in outcomes if outcome.varies),
        "secret_addresses": indexed if all(each.sees_addresses for each in outcomes) else None,
        "operation_names": list(dict.fromkeys(outcome.operation for outcome in outcomes)),
        "builds": list(dict.fromkeys(outcome.build for outcome in outcomes if outcome.build)),
        "findings": [
            {"operation": outcome.operation, "build": outcome.build, "kind": finding.kind}
            | _place_as_json(finding.place)
            | {"caller": _place_as_json(finding.caller) if finding.caller else None}
            for outcome in outcomes
            for finding in outcome.findings
        ],
        "disclosures": sorted(disclosed),
    }


def _finding_as_text(finding: Finding) -> str:
    caller = f", called from {_place_as_text(finding.caller)}" if finding.caller else ""
    return f"{_WORDS[finding.kind]} {_place_as_text(finding.place)}{caller}"


def _table(outcomes: Sequence[Outcome], title: str, ended: bool) -> Table:
    table = Table(
        "", "time", title=title, box=box.SIMPLE_HEAD, pad_edge=False, min_width=len(title)
    )
    table.add_column("secret addresses in")
    for name in dict.fromkeys(outcome.operation for outcome in outcomes):
        own = [outcome for outcome in outcomes if outcome.operation == name]
        indexed = {f.place.function for each in own for f in each.findings if f.kind == "address"}
        varies = any(outcome.varies for outcome in own)
        verdict = "VARIES" if varies else "constant" if ended else "UNFINISHED"
        cells = name, verdict, ", ".join(sorted(indexed)) if own[0].sees_addresses else _UNSEEN
        table.add_row(*cells, style="bold red" if varies else None)
    return table


def show(
    console: Console, outcomes: Sequence[Outcome], title: str, every_finding: bool, ended: bool
) -> None:
    """Print a table, and each finding that fails the check, or every one."""
    console.print(_table(outcomes, title, ended))
    for outcome in outcomes:
        listed = (each for each in outcome.findings if every_finding or outcome.fails(each))
        build = f" [{outcome.build}]" if outcome.build else ""
        for text in dict.fromkeys(map(_finding_as_text, listed)):
            console.print(f"{outcome.operation}{build}: {text}", soft_wrap=True)
    summary = as_json(outcomes)
    indexed = summary["secret_addresses"]
    console.print(
        f"Operations: {summary['operations']}. Varying: {summary['varying']}. "
        f"With secret addresses: {_UNSEEN if indexed is None else indexed}."
    )
