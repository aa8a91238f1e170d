"""The rows of our CPUs as tables, beside the published ones. Each shows what has been measured."""

from collections.abc import Iterator, Mapping, Sequence

from motecrypt.bench.figures import Figures
from motecrypt.bench.pages.plan import Key
from motecrypt.bench.study import Cell, Table
from motecrypt.hardware.cores.core import THESIS_CURVES
from motecrypt.hardware.cores.memories import memory_area
from motecrypt.hardware.cores.published import CHAPTER_5, CHAPTER_7, GAINS, Published
from motecrypt.simulate.targets import CORES

Rows = Mapping[tuple[str, str], Figures]
"""By core and name."""
Chapter = Mapping[str, Mapping[str, Published]]

_CHAPTERS = {
    "Three CPUs (thesis, chapter 5, Table 4)": CHAPTER_5,
    "The AVR's extensions (thesis, chapter 7, Table 2)": CHAPTER_7,
}


def rows_of_cores(results: Mapping[Key, Figures]) -> Rows:
    return {(k.target.name, k.name): row for k, row in results.items() if k.target.name in CORES}


def in_thesis_form(core: str, row: Figures) -> Published:
    """Return one of our ECDH rows. Its energy is in toggles, and its memories' area is one sum."""
    assert row.cycles and row.flash and row.ram
    memories = memory_area(CORES[core].cpu, row.flash, row.ram)
    area, energy = row.extra["area"], row.extra["energy"]
    return Published(round(row.cycles / 1000), row.flash, row.ram, area, memories, 0, energy)


def pairs(rows: Rows, chapter: Chapter, curve: str) -> dict[str, tuple[Published, Published]]:
    """Return our figures and the thesis's, by core."""
    return {
        core: (in_thesis_form(core, rows[core, f"{curve}.ecdh"]), theirs)
        for core, theirs in chapter[curve].items()
        if (core, f"{curve}.ecdh") in rows
    }


def _summary(rows: Rows) -> Table:
    lines: list[list[Cell]] = []
    for core in CORES:
        found = [rows.get((core, f"{curve.name}.ecdh")) for curve in THESIS_CURVES]
        if measured := [row for row in found if row]:
            cycles = (row.cycles if row else None for row in found)
            lines.append([core, *cycles, measured[-1].extra.get("area")])
    return Table(
        "CPU cores: cycles of ECDH",
        ["", *(curve.name for curve in THESIS_CURVES), "Core GE"],
        lines,
        "Each is the whole public call, in Verilator, or for the 8051 in a C model. The bit-serial "
        "core is built for one curve, and its area here is the widest's. `msp430-core` includes "
        "its multiplier. `avr-core-c` is `avr-core` with portable C in place of the assembly.",
    )


def _time_and_memory(rows: Rows, title: str, chapter: Chapter) -> Table:
    lines: list[list[Cell]] = [
        [
            f"{curve} {core}",
            *(cell for both in zip(ours[:3], theirs[:3], strict=True) for cell in both),
        ]
        for curve in chapter
        for core, (ours, theirs) in pairs(rows, chapter, curve).items()
    ]
    return Table(
        f"{title}: time and memory",
        ["", "kCycles", "Thesis", "Program", "Thesis", "Data", "Thesis"],
        lines,
        "Memory is in bytes, and data includes the stack. Ours is ECDH, and the thesis's a scalar "
        "multiplication with both point checks.",
    )


def _relative(values: list[int]) -> list[str]:
    return [f"{value / min(values):.1f}" for value in values]


def _area_and_energy(rows: Rows, title: str, chapter: Chapter) -> Table:
    lines: list[list[Cell]] = []
    for curve in chapter:
        found = pairs(rows, chapter, curve)
        sides = list(zip(*found.values(), strict=True))
        columns: list[list[int] | list[str]] = [
            *([row.core_area for row in side] for side in sides),
            *([row.area for row in side] for side in sides),
            *(_relative([row.microjoules for row in side]) for side in sides),
            *(_relative([row.area * row.kilocycles for row in side]) for side in sides),
        ]
        lines += [[f"{curve} {core}", *cells] for core, *cells in zip(found, *columns, strict=True)]
    headings = ("Core GE", "Total GE", "Energy", "GE x time")
    return Table(
        f"{title}: area and energy",
        ["", *(word for heading in headings for word in (heading, "Thesis"))],
        lines,
        "Totals add a ROM and a RAM of the row's size. Energy and the area-time product are "
        "relative to the curve's lowest. Our energy is the core's alone, and the thesis's has the "
        "memories too.",
    )


def _gains(rows: Rows) -> Table:
    return Table(
        "MULACC, beside the papers",
        ["Cycles", "Ours", "With saving", "Published", "Without MULACC", "Source"],
        [
            [
                *(" ".join(key), rows[key].cycles, rows[key].extra.get("with_saving")),
                *(gain.extended, gain.without, gain.source),
            ]
            for key, gain in GAINS.items()
            if key in rows
        ],
        "The last two figures are the papers'. Gura's scalar multiplications check no point, and "
        "are not constant-time. Our bare products leave out the call, and the second column adds "
        "the saving of registers, as the thesis does. The 8051's figures rest on our choice of "
        "the instruction's time.",
    )


def _lockstep(rows: Rows) -> Table:
    metrics = ("instructions", "mismatches", "area")
    return Table(
        "Lockstep",
        ["", "Instructions", "Mismatches", "GE"],
        [
            [c, *map(row.extra.get, metrics)]
            for (c, name), row in rows.items()
            if name == "lockstep"
        ],
        "Each instruction is compared with simavr, our MSP430 simulator or Unicorn. This area of "
        "`msp430-core` leaves out its multiplier.",
    )


def tables(rows: Rows) -> Iterator[Table]:
    yield _summary(rows)
    for title, chapter in _CHAPTERS.items():
        yield _time_and_memory(rows, title, chapter)
        yield _area_and_energy(rows, title, chapter)
    yield _gains(rows)
    yield _lockstep(rows)


def every_metric(rows: Sequence[Figures], core: str, profile: str) -> Table:
    """Return any rows of one core."""
    names = list(dict.fromkeys(name for row in rows for name in row.metrics()))
    return Table(
        f"Simulated {core}, {profile} profile",
        ["", *names],
        [[row.name, *map(row.metrics().get, names)] for row in rows],
        "Flash and RAM are in bytes, area in GE, and energy in thousands of weighted toggles. "
        "`motecrypt bench --study cores` sets the cores beside the published figures.",
    )
