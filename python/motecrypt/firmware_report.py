"""What `motecrypt run` says of one run of a firmware."""

from collections.abc import Sequence
from dataclasses import asdict

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from motecrypt.simulate.machine import Machine, Run
from motecrypt.simulate.profile import Share, by_function, by_instruction_class


def _exit_status(machine: Machine, run: Run) -> int | None:
    """Return main's result, if the firmware stopped in avr-libc's exit."""
    if run.last_address != machine.image.symbols.get("__stop_program"):
        return None
    return int.from_bytes(machine.read(24, 2), "little", signed=True)


def as_json(name: str, machine: Machine, run: Run) -> dict[str, object]:
    return {
        "target": machine.target.name,
        "name": name,
        "ending": run.ending,
        "exit_status": _exit_status(machine, run),
        "cycles": run.cycles,
        "milliseconds": machine.target.milliseconds(run.cycles),
        "flash": machine.image.flash_bytes,
        "ram": machine.image.static_ram_bytes + run.stack_bytes,
        "stack": run.stack_bytes,
        "uart": machine.uart_output().decode(errors="replace"),
        "functions": [asdict(share) for share in by_function(machine)],
        "instructions": [asdict(share) for share in by_instruction_class(machine)],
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


def show(console: Console, machine: Machine, run: Run, top: int) -> None:
    if sent := machine.uart_output():
        console.rule("UART")
        console.print(Text(_printable(sent.decode(errors="replace")).rstrip("\n")))
        console.rule()
    if (status := _exit_status(machine, run)) is not None:
        console.print(f"main returned {status}")
    target, image = machine.target, machine.image
    console.print(
        f"{run.cycles:,} cycles, {target.milliseconds(run.cycles):,.2f} ms on a simulated "
        f"{target.name} at {target.hertz // 10**6} MHz\n"
        f"{image.flash_bytes:,} bytes of flash; RAM: {image.static_ram_bytes:,} static, "
        f"{run.stack_bytes:,} of stack"
    )
    console.print(_table("function, without callees", by_function(machine)[:top], run.cycles))
    console.print(_table("instruction class", by_instruction_class(machine), run.cycles))
