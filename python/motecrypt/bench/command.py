"""The bench command."""

import json
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import click
from click.core import ParameterSource
from rich.console import Console
from rich.progress import track

from motecrypt.bench import Bench, account, pages, report
from motecrypt.bench.figures import Figures
from motecrypt.bench.pages.plan import Key, headline_keys
from motecrypt.bench.pages.regressions import listed
from motecrypt.bench.study import Study, studies
from motecrypt.binary_curves import BINARY_CURVES
from motecrypt.curves import ALL_CURVES, CURVES, AnyCurve
from motecrypt.errors import CheckError, DoesNotFit, UserError
from motecrypt.hardware import family
from motecrypt.hardware import report as hardware_report
from motecrypt.hardware.cores.rows import CoreBench
from motecrypt.hardware.report import record as hardware_rows
from motecrypt.hardware.report.cores import every_metric
from motecrypt.hardware.report.tables import CAVEAT, side_by_side
from motecrypt.keys.named_curves import find_curve
from motecrypt.simulate.targets import ATMEGA128, CORES, TARGETS, Target, find_target
from motecrypt.sources import library_root
from motecrypt.terminal import console, json_option, tell

Item = TypeVar("Item")

_CURVE_GROUPS: dict[str, Sequence[AnyCurve]] = {
    "prime": CURVES,
    "binary": BINARY_CURVES,
    "all": ALL_CURVES,
}

_CORES_STUDY = "cores"

_FOR_HARDWARE = ("--target", "--profile", "--only", "--json")
_NEEDS = {"--check": "--report", "--accept-worse": "--report", "--all": "--guard"}


def _tracked(items: Iterable[Item], total: int) -> Iterable[Item]:
    screen = Console(stderr=True)
    return track(
        items, "Measuring", total, console=screen, transient=True, disable=not screen.is_terminal
    )


def measure(measurer: Bench, names: Sequence[str], *, skipping: bool = False) -> list[Figures]:
    """Measure rows, with a progress bar. skipping leaves out those that do not fit the part."""
    rows = []
    for name in _tracked(names, len(names)):
        try:
            rows.append(measurer.measure(name))
        except DoesNotFit as error:
            if not skipping:
                raise DoesNotFit(f"{name}: {error}") from error
            tell(f"left out {name}: {error}")
    return rows


def _curves(text: str) -> Sequence[AnyCurve]:
    if text in _CURVE_GROUPS:
        return _CURVE_GROUPS[text]
    curves = []
    for name in map(str.strip, text.split(",")):
        if (curve := find_curve(name)) is None:
            offered = [*(curve.name for curve in ALL_CURVES), *_CURVE_GROUPS]
            raise UserError(
                f"unknown curve {name!r}: choose from {', '.join(offered[:-1])} or {offered[-1]}"
            )
        curves.append(curve)
    return curves


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count} rows"


def _rows_named(study: Study, only: str) -> list[tuple[Target, str]]:
    """Return the rows of a comma-separated list, on each of the study's targets that has them."""
    targets, rows = dict.fromkeys(target for target, _ in study.rows), []
    for name in dict.fromkeys(map(str.strip, only.split(","))):
        found = [(t, name) for t in targets if (t, name) in study.rows or study.accepts(t, name)]
        if not found:
            raise UserError(
                f"the study {study.name} has no row {name!r}: give one such as "
                f"{study.rows[0][1]}, or leave out --study for one of the library's"
            )
        rows += found
    return rows


def _study(name: str, only: str | None, as_json: bool) -> None:
    if name not in studies():
        raise UserError(
            f"unknown study {name!r}: choose from {', '.join(studies())}, {_CORES_STUDY}"
        )
    study = studies()[name]
    wanted = study.rows if only is None else _rows_named(study, only)
    results = {(t, row): Bench(t).measure(row) for t, row in _tracked(wanted, len(wanted))}
    if as_json:
        rows = (report.as_json([row], target, "fast") for (target, _), row in results.items())
        print(json.dumps([row for (row,) in rows], indent=2))
    elif only is None:
        for table in study.tables(results):
            report.show_study_table(console, table)
    else:
        for target in dict.fromkeys(target for target, _ in results):
            measured = [row for (t, _), row in results.items() if t == target]
            report.show_rows(console, measured, target, "fast")


def _hardware(wanted: Sequence[Key], as_json: bool) -> None:
    results = hardware_report.results_of(dict(_tracked(hardware_rows.measure(wanted), len(wanted))))
    if as_json:
        rows = (report.as_json([row], key.target, key.profile) for key, row in results.items())
        print(json.dumps([row for (row,) in rows], indent=2))
        return
    for table in side_by_side(results):
        report.show_study_table(console, table)
    console.print(CAVEAT)


def _rows_of_cores(only: str | None) -> list[Key]:
    every = hardware_rows.every_key(CORES)
    offered = list(dict.fromkeys(key.name for key in every))
    names = offered if only is None else list(map(str.strip, only.split(",")))
    for name in names:
        if name not in offered:
            raise UserError(
                f"the study cores has no row {name!r}: choose from {', '.join(offered)}"
            )
    return [key for key in every if key.name in names]


def _bench_for(target: str, profile: str) -> Bench:
    if target in CORES:
        return CoreBench(CORES[target], profile)
    return Bench(find_target(target, also=family.TARGETS), profile)


def _report(folder: Path, hardware: bool, check: bool, accept_worse: bool) -> None:
    if hardware:
        write, stale = (
            partial(hardware_report.write, folder),
            partial(hardware_report.stale, folder),
        )
    else:
        root = library_root()
        write, stale = partial(pages.write, folder, root), partial(pages.stale, folder, root)
    if not check:
        count, worse = write(_tracked, accept_worse=accept_worse)
        if worse:
            print(f"Accepted as worse:{listed(worse)}")
        print(f"Measured {_rows(count)}, and wrote the report in {folder}")
    elif outdated := stale():
        remedy = f"run `motecrypt bench {'--hardware ' * hardware}--report {folder}`"
        raise CheckError(f"stale in {folder}: {', '.join(outdated)}; {remedy}")
    else:
        print(f"The report in {folder} is current")


def _guard(folder: Path, every: bool, measurer: Bench, only: str | None) -> None:
    if only is not None:
        wanted = [Key(measurer.target, measurer.profile, name) for name in measurer.select(only)]
    else:
        # With no record, the headline rows are reported as missing.
        wanted = [*(pages.read_record(folder) if every else ())] or headline_keys()
    if better := pages.guard(folder, library_root(), wanted, _tracked):
        print(f"Better, which `motecrypt bench --report {folder}` will record:{listed(better)}")
    print(f"Measured {_rows(len(wanted))}, and none is worse than in {folder / pages.RECORD}")


def _accounts(only: str | None) -> str:
    names = account.ROWS if only is None else map(str.strip, only.split(","))
    return ",".join(name.removesuffix(account.SUFFIX) + account.SUFFIX for name in names)


def _given(context: click.Context) -> list[str]:
    return [
        option.opts[0]
        for option in context.command.params
        if context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
    ]


def _refuse_mixed_options(given: list[str], target: str) -> None:
    for option in given if target in family.TARGETS else ():
        if option not in _FOR_HARDWARE and not (option == "--curve" and target in CORES):
            raise UserError(f"{option} is not for the {target}: leave out {option} or --target")
    for option, leader in _NEEDS.items():
        if option in given and leader not in given:
            raise UserError(f"{option} is for a {leader.removeprefix('--')}: add {leader} DIR")
    if "--guard" in given and "--only" not in given and {"--target", "--profile"} & set(given):
        raise UserError("--guard takes a --target or --profile only for named rows: add --only ROW")
    for leader, companions in (
        ("--report", ("--check", "--accept-worse", "--hardware")),
        ("--check", ("--report", "--hardware")),
        ("--hardware", ("--report", "--check", "--accept-worse", "--json")),
        ("--guard", ("--all", "--only", "--target", "--profile")),
        ("--all", ("--guard",)),
        ("--account", ("--only", "--target", "--profile", "--json")),
        ("--study", ("--only", "--json")),
        ("--only", ("--study", "--guard", "--account", "--target", "--profile", "--json")),
    ):
        for option in given if leader in given else ():
            if option not in (leader, *companions):
                raise UserError(f"{leader} chooses its own rows and output: leave out {option}")


@click.command()
@click.option(
    "--target",
    default=ATMEGA128.name,
    help=f"The simulated part: {', '.join(TARGETS)}. Or hardware: {', '.join(family.TARGETS)}.",
)
@click.option(
    "--profile",
    default="fast",
    help="The library's profile: fast, small or hardened. "
    "For an accelerator, a configuration such as d1-sqr, and by default all.",
)
@click.option(
    "--curve",
    metavar="NAME[,NAME]",
    help="Whose rows to measure, or prime, binary or all. "
    "By default p256, secp160r1 on the cc1010, or on a core the ECDH of its tuned curves.",
)
@click.option(
    "--only",
    metavar="NAME[,NAME]",
    help="Measure only these rows. ROW.classes sorts a row's instructions by class.",
)
@click.option(
    "--account",
    "as_account",
    is_flag=True,
    help="Sort every cycle of P-256's ECDH, signing and verification by part.",
)
@click.option(
    "--study",
    metavar="NAME",
    help="Set a paper's experiment beside its figures: "
    "multiplication, methods, 8051, msp430, rsa, workload or cores.",
)
@click.option("--hardware", is_flag=True, help="Measure every row of every hardware target.")
@click.option(
    "--report",
    "folder",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Write the figures pages and their charts there.",
)
@click.option(
    "--check", is_flag=True, help="With --report: fail if it is stale, and change nothing."
)
@click.option(
    "--accept-worse", is_flag=True, help="With --report: record figures that got worse, too."
)
@click.option(
    "--guard",
    "guarded",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Measure the headline rows, and fail if one is worse than in the report there.",
)
@click.option("--all", "every", is_flag=True, help="With --guard: measure every row of the report.")
@json_option
@click.pass_context
def bench(
    context: click.Context,
    target: str,
    profile: str,
    curve: str | None,
    only: str | None,
    as_account: bool,
    study: str | None,
    hardware: bool,
    folder: Path | None,
    check: bool,
    accept_worse: bool,
    guarded: Path | None,
    every: bool,
    as_json: bool,
) -> None:
    """Measure cycles, time, flash, RAM and area, with every result checked."""
    given = _given(context)
    _refuse_mixed_options(given, target)
    if folder is not None:
        _report(folder, hardware, check, accept_worse)
    elif hardware:
        _hardware(hardware_rows.every_key(), as_json)
    elif target in family.ACCELERATORS:
        chosen = profile if "--profile" in given else None
        _hardware(hardware_rows.keys(target, chosen, only), as_json)
    elif study == _CORES_STUDY:
        _hardware(_rows_of_cores(only), as_json)
    elif guarded is not None:
        _guard(guarded, every, Bench(find_target(target), profile), only)
    elif study is not None:
        _study(study, only, as_json)
    else:
        measurer = _bench_for(target, profile)
        curves = None if curve is None else _curves(curve)
        only = _accounts(only) if as_account else only
        rows = measure(measurer, measurer.select(only, curves), skipping=only is None)
        if as_json:
            print(json.dumps(report.as_json(rows, measurer.target, profile), indent=2))
        elif target in CORES:
            report.show_study_table(console, every_metric(rows, target, profile))
            console.print(CAVEAT)
        else:
            report.show_rows(console, rows, measurer.target, profile)
