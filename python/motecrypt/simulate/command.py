"""`motecrypt run`: the profile of one run of a firmware."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click
from rich import box
from rich.table import Table
from rich.text import Text

from motecrypt.errors import CheckError
from motecrypt.simulate.identify import target_or_core_for
from motecrypt.simulate.port import port_of
from motecrypt.simulate.results import FirmwareRun, Share
from motecrypt.simulate.targets import CC1010, Target
from motecrypt.terminal import console, json_option, tell


def _as_json(name: str, target: Target, result: FirmwareRun) -> dict[str, object]:
    run = result.run
    return {
        "target": target.name,
        "name": name,
        "ending": "halted" if run.ending == "returned" else run.ending,
        "exit_status": result.exit_status,
        "cycles": run.cycles,
        "milliseconds": target.milliseconds(run.cycles),
        "flash": result.size.flash,
        "ram": result.size.static_ram + run.stack_bytes,
        "stack": run.stack_bytes,
        "uart": result.uart.decode(errors="replace"),
        "functions": [asdict(share) for share in result.functions],
        "instructions": [asdict(share) for share in result.instructions],
    }


def _printable(text: str) -> str:
    """Keep a firmware's text from steering the terminal."""
    return "".join(c if c.isprintable() or c in "\n\t" else "?" for c in text.replace("\r", ""))


def _table(heading: str, shares: Sequence[Share], total: int) -> Table:
    table = Table(heading, box=box.SIMPLE_HEAD)
    for column in ("instructions", "cycles", "share"):
        table.add_column(column, justify="right", no_wrap=True)
    for share in shares:
        figures = (f"{share.instructions:,}", f"{share.cycles:,}", f"{share.cycles / total:.1%}")
        table.add_row(Text(_printable(share.name)), *figures)
    return table


def _show(target: Target, result: FirmwareRun, top: int) -> None:
    if sent := result.uart:
        console.rule("UART")
        console.print(Text(_printable(sent.decode(errors="replace")).rstrip("\n")))
        console.rule()
    if result.exit_status is not None:
        console.print(f"main returned {result.exit_status}")
    run, size = result.run, result.size
    console.print(
        f"{run.cycles:,} cycles, {target.milliseconds(run.cycles):,.2f} ms on a simulated "
        f"{target.name} at {target.clock}\n"
        f"{size.flash:,} bytes of flash; RAM: {size.static_ram:,} static, "
        f"{run.stack_bytes:,} of stack"
    )
    console.print(_table("function, without callees", result.functions[:top], run.cycles))
    console.print(_table("instruction class", result.instructions, run.cycles))


@click.command()
@click.argument("firmware", type=click.Path(path_type=Path, readable=False))
@click.option(
    "--target",
    help="The simulated part, or one of our cores. By default, the part that the file names.",
)
@click.option(
    "--max-cycles",
    type=click.IntRange(1, 10**15),
    default=500_000_000,
    help="Stop after this many cycles, or instructions on the 8051.",
)
@click.option("--top", type=click.IntRange(1), default=15, help="How many functions to list.")
@json_option
def run(firmware: Path, target: str | None, max_cycles: int, top: int, as_json: bool) -> None:
    """Profile a firmware until main returns, or it sleeps with interrupts off."""
    part = target_or_core_for(firmware, target)
    result = port_of(part).run_firmware(firmware, part, max_cycles)
    for warning in result.warnings:
        tell(f"warning: {warning}")
    if as_json:
        print(json.dumps([_as_json(firmware.name, part, result)], indent=2))
    else:
        _show(part, result, top)
    if result.run.ending == "limit":
        unit = "instructions" if part.cpu == CC1010.cpu else "cycles"
        tell(f"still running after {max_cycles:,} {unit}: raise --max-cycles to see more")
    if result.run.ending == "crashed":
        raise CheckError(f"the firmware crashed at {result.run.last_address:#x}")
