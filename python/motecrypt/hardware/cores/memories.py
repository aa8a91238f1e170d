"""Prices program and data memory, from the macros that the thesis chose for each CPU."""

from functools import cache
from statistics import linear_regression

from motecrypt.hardware.cores.published import CHAPTER_5, CHAPTER_7, Published
from motecrypt.simulate.targets import CORES


@cache
def _published(cpu: str) -> list[Published]:
    groups = (*CHAPTER_5.values(), *CHAPTER_7.values())
    return [row for group in groups for name, row in group.items() if CORES[name].cpu == cpu]


def _on_line(points: list[tuple[int, int]], size: int) -> float:
    slope, intercept = linear_regression(*zip(*points, strict=True))
    return intercept + slope * size


def memory_area(cpu: str, flash: int, ram: int) -> int:
    """Return the GE of a ROM and a RAM of these bytes, on the least-squares line of each."""
    rom_points = [(row.flash, row.rom_area) for row in _published(cpu)]
    ram_points = [(row.ram, row.ram_area) for row in _published(cpu)]
    return round(_on_line(rom_points, flash) + _on_line(ram_points, ram))
