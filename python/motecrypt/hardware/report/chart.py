"""Area against time, beside the thesis's points: for the accelerators, and for the cores."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from motecrypt.bench.pages.charts import as_svg, stamp
from motecrypt.hardware.cores.published import CHAPTER_5, CHAPTER_7, Published
from motecrypt.hardware.family import ACCELERATORS
from motecrypt.hardware.report.cores import in_thesis_form, rows_of_cores
from motecrypt.hardware.report.published import published
from motecrypt.hardware.report.tables import Results, label, with_area
from motecrypt.simulate.targets import CORES

_COLOURS = ("#0072b2", "#d55e00", "#009e73")
_CPU_NAMES = {"avr": "AVR", "msp430": "MSP430", "armv6m": "Cortex-M0+"}

_LABEL_OFFSETS = {
    "msp430-core": (-31, -3),
    "avr-carry-mulacc": (-10, 6),
    "avr-core": (23, -6),
    "avr-mulacc": (-28, -3),
}
"""In points, where a label below its point would meet another."""


class Point(NamedTuple):
    group: str
    label: str
    ours: tuple[float, float]
    """Thousands of cycles, and of GE."""
    theirs: tuple[float, float] | None


def _accelerators(results: Results) -> Iterator[Point]:
    for target in ACCELERATORS:
        for key, row in with_area(results, target).items():
            ours = (row.cycles or 0) / 1000, row.extra["area"] / 1000
            theirs = published(target, key.profile, key.name)
            if key.name.endswith(".scalar_mul"):
                other = theirs and (theirs.cycles / 1000, theirs.area / 1000)
                yield Point(target, label(key).removesuffix(".scalar_mul"), ours, other)


def _place(row: Published) -> tuple[float, float]:
    return row.kilocycles, row.area / 1000


def _cores(results: Results) -> Iterator[Point]:
    rows = rows_of_cores(results)
    thesis = CHAPTER_5["p256"] | CHAPTER_7["p256"]
    for core in CORES:
        if row := rows.get((core, "p256.ecdh")):
            ours = _place(in_thesis_form(core, row))
            theirs = _place(thesis[core]) if core in thesis else None
            yield Point(_CPU_NAMES[CORES[core].cpu], core, ours, theirs)


class Chart(NamedTuple):
    file: str
    subject: str
    points: Callable[[Results], Iterator[Point]]
    least_area: int = 0
    """Where the axis starts, in thousands of GE."""

    def stamp(self, results: Results) -> str:
        return stamp(list(self.points(results)))

    def draw(self, results: Results) -> str:
        """Return the chart as SVG."""
        from matplotlib.figure import Figure
        from matplotlib.ticker import LogLocator, NullFormatter

        figure, points = Figure(figsize=(9, 5.5), layout="constrained"), list(self.points(results))
        title = f"{self.subject}: ● ours, simulated; ○ the thesis's, in another library"
        axes = figure.add_subplot(title=title, xscale="log")
        colours = dict(zip(dict.fromkeys(point.group for point in points), _COLOURS, strict=True))
        for group, colour in colours.items():
            xs, ys = zip(*(point.ours for point in points if point.group == group), strict=True)
            axes.scatter(xs, ys, color=colour, label=group, zorder=3)
        for point in points:
            colour = colours[point.group]
            place = {"textcoords": "offset points", "ha": "center", "fontsize": 8, "color": colour}
            offset = _LABEL_OFFSETS.get(point.label, (0, -12))
            axes.annotate(point.label, point.ours, offset, **place)  # type: ignore[arg-type]
            if point.theirs:
                axes.plot(*zip(point.ours, point.theirs, strict=True), color=colour, linewidth=0.6)
                axes.scatter(*point.theirs, facecolor="white", edgecolor=colour, zorder=3)
        axes.set(xlabel="thousands of cycles (logarithmic)", ylabel="thousands of GE")
        axes.margins(0.08)
        axes.set_ylim(self.least_area, None)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
        axes.xaxis.set_major_formatter("{x:,g}")
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(alpha=0.3)
        axes.legend(loc="lower left", frameon=False)
        return as_svg(figure, self.file, self.stamp(results))


CHARTS = (
    Chart("area-against-time.svg", "One scalar multiplication", _accelerators),
    Chart("cores.svg", "P-256, core with memories", _cores, least_area=18),
)
