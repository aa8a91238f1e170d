"""The timing command."""

import json
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import click
from click.core import ParameterSource
from rich.console import Console
from rich.progress import track

from motecrypt.errors import CheckError, DoesNotFit, UserError
from motecrypt.simulate.identify import target_for
from motecrypt.simulate.targets import ATMEGA128, CC1010, CORES, TARGETS
from motecrypt.terminal import console, json_option, tell
from motecrypt.timing import report
from motecrypt.timing.catalogue import VERILOG, catalogue, select
from motecrypt.timing.findings import Outcome
from motecrypt.timing.memcheck import MemcheckChecker
from motecrypt.timing.own_firmware import check_firmware
from motecrypt.timing.paths import PathChecker
from motecrypt.timing.probed import TaintChecker
from motecrypt.timing.runs import RunChecker
from motecrypt.timing.trial import Operation

HOST = "host"

_TARGETS = TARGETS | CORES
_HOST_COMPILERS, _HOST_LEVELS = ("gcc", "clang"), ("-O1", "-O2", "-O3", "-Os")
_FOR_FIRMWARE = ("--secret", "--public", "--max-cycles")
_FOR_LIBRARY = ("--profile", "--only", "--cflags", "--cc", "--list")


class _Checker(Protocol):
    def check(self, operation: Operation) -> Outcome: ...


def _names(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(name.strip() for text in texts for name in text.split(",")))


def _words(text: str) -> tuple[str, ...]:
    try:
        return tuple(shlex.split(text))
    except ValueError as error:
        raise UserError(f"cannot split {text!r} into words: close its quotation") from error


def _checkers(
    target: str, compilers: Sequence[str], builds: Sequence[str], operations: Sequence[Operation]
) -> Sequence[_Checker]:
    if target == HOST:
        if not all(map(_words, compilers)):
            raise UserError("--cc is empty: name a compiler")
        for program in (_words(compiler)[0] for compiler in compilers):
            if shutil.which(program) is None:
                raise UserError(f"--cc names {program!r}, which is no program here: try gcc")
        return [
            MemcheckChecker((*_words(compiler), *_words(options)), operations)
            for compiler in compilers or _HOST_COMPILERS
            for options in builds or _HOST_LEVELS
        ]
    if compilers:
        raise UserError("--cc is for the host: give a FIRMWARE from your compiler instead")
    if target in TARGETS and TARGETS[target] != CC1010:
        return [TaintChecker(TARGETS[target], _words(options)) for options in builds or ("-Os",)]
    if builds:
        raise UserError(f"the {target} has one build: leave out --cflags")
    chosen = _TARGETS[target]
    return [PathChecker(chosen) if chosen.cpu == CC1010.cpu else RunChecker(chosen)]


def _check_library(
    target: str, profile: str, only: str, compilers: Sequence[str], builds: Sequence[str]
) -> dict[str, list[Outcome]]:
    """Return the outcomes under each name."""
    if target != HOST and target not in _TARGETS:
        raise UserError(f"unknown target {target!r}: choose from {', '.join((*_TARGETS, HOST))}")
    cpu = HOST if target == HOST else _TARGETS[target].cpu
    kind = VERILOG if target in CORES and cpu != CC1010.cpu else cpu
    groups = {name: select(name, profile, kind) for name in _names([only])}
    operations = list(dict.fromkeys(each for group in groups.values() for each in group))
    checkers = _checkers(target, compilers, builds, operations)
    work = [(checker, operation) for checker in checkers for operation in operations]
    screen, outcomes = Console(stderr=True), []
    for checker, operation in track(
        work, "Checking", console=screen, transient=True, disable=not screen.is_terminal
    ):
        try:
            outcomes.append((operation, checker.check(operation)))
        except DoesNotFit as error:
            if operation.name in groups:
                raise DoesNotFit(f"{operation.name}: {error}") from error
            tell(f"left out {operation.name}: {error}")
    results = {name: [o for each, o in outcomes if each in group] for name, group in groups.items()}
    if empty := [name for name in results if not results[name]]:
        raise DoesNotFit(f"nothing of {empty[0]} fits the {target}: choose another --target")
    return results


def _refuse_mixed_options(context: click.Context, has_firmware: bool) -> None:
    for option in context.command.params:
        name = option.opts[0]
        if context.get_parameter_source(option.name or "") is not ParameterSource.COMMANDLINE:
            continue
        if has_firmware and name in _FOR_LIBRARY:
            raise UserError(f"a FIRMWARE is checked as it is: leave out {name}")
        if not has_firmware and name in _FOR_FIRMWARE:
            raise UserError(f"{name} is for your own firmware: give its .elf too")


@click.command()
@click.argument("firmware", required=False, type=click.Path(path_type=Path, readable=False))
@click.option(
    "--target",
    help=f"The simulated part: {', '.join(_TARGETS)}, or {HOST} for Valgrind. "
    f"By default the {ATMEGA128.name}, or the part that FIRMWARE names. A core takes no FIRMWARE.",
)
@click.option("--profile", default="fast", help="The library's profile: fast, small or hardened.")
@click.option(
    "--only",
    metavar="NAME[,NAME]",
    default="all",
    help="Operations such as p256.ecdh, or families such as p384.",
)
@click.option("--list", "listing", is_flag=True, help="Print every operation's name.")
@click.option(
    "--cflags",
    "builds",
    metavar="OPTIONS",
    multiple=True,
    help="Build with these in place of -Os. Repeat it for more builds.",
)
@click.option(
    "--cc", "compilers", multiple=True, help="The host's compiler. By default gcc and clang."
)
@click.option(
    "--secret", metavar="VARIABLE[,VARIABLE]", multiple=True, help="FIRMWARE's secret variables."
)
@click.option(
    "--public",
    metavar="VARIABLE[,VARIABLE]",
    multiple=True,
    help="Those that it publishes, such as a signature.",
)
@click.option(
    "--max-cycles",
    type=click.IntRange(1, 10**15),
    default=500_000_000,
    help="Stop FIRMWARE after this many cycles.",
)
@json_option
@click.pass_context
def timing(
    context: click.Context,
    firmware: Path | None,
    target: str | None,
    profile: str,
    only: str,
    listing: bool,
    builds: Sequence[str],
    compilers: Sequence[str],
    secret: Sequence[str],
    public: Sequence[str],
    max_cycles: int,
    as_json: bool,
) -> None:
    """Find branches and addresses that depend on secrets, in the library or in FIRMWARE."""
    _refuse_mixed_options(context, firmware is not None)
    if listing:
        names = list(catalogue(profile))
        print(json.dumps([{"name": n} for n in names], indent=2) if as_json else "\n".join(names))
        return
    common: dict[str, object]
    ended = True
    if firmware is None:
        target = target or ATMEGA128.name
        results = _check_library(target, profile, only, compilers, builds)
        title, common = f"{target}, {profile} profile", {"profile": profile, "checked": True}
    else:
        if target == HOST:
            raise UserError("build a host program with -DMOTE_VALGRIND, and run it under valgrind")
        if target in CORES:
            raise UserError(f"the {target} follows no secrets: leave out FIRMWARE, or --target")
        part = target_for(firmware, target)
        outcome, ended = check_firmware(firmware, part, _names(secret), _names(public), max_cycles)
        if any(finding.place.line is None for finding in outcome.findings):
            tell("some findings have no source line: compile and link with -gdwarf-2")
        target, results = part.name, {firmware.name: [outcome]}
        title, common = f"Simulated {target}", {"profile": None, "ended": ended}
    outcomes = [outcome for group in results.values() for outcome in group]
    if as_json:
        rows = ({"name": name} | report.as_json(group) for name, group in results.items())
        print(json.dumps([{"target": target} | common | row for row in rows], indent=2))
    else:
        report.show(console, outcomes, title, firmware is not None, ended)
    if varying := dict.fromkeys(outcome.operation for outcome in outcomes if outcome.varies):
        raise CheckError(f"timing depends on a secret in {', '.join(varying)}")
    if not ended:
        raise CheckError(
            f"unfinished after {max_cycles:,} cycles, and constant only so far: "
            "raise --max-cycles, or let main return without waiting for a peripheral"
        )
