"""The benchmarks of our CPUs: every row of the library, with the core's area, and their own."""

from collections.abc import Sequence
from dataclasses import replace

from motecrypt.bench import Bench, account, classes
from motecrypt.bench.figures import Figures
from motecrypt.bench.row import Row
from motecrypt.curves import AnyCurve
from motecrypt.errors import UserError
from motecrypt.hardware.cores.core import THESIS_CURVES, VerilogCore, core_of, curve_of
from motecrypt.hardware.cores.energy import Meter
from motecrypt.hardware.family import Family
from motecrypt.hardware.model import Model
from motecrypt.hardware.synthesis import synthesise
from motecrypt.simulate.device import Device
from motecrypt.simulate.targets import CORES, PART_OF_CORE, Target

ECDH_ROWS = tuple(f"{curve.name}.ecdh" for curve in THESIS_CURVES)
_8051_ROWS = (*ECDH_ROWS[:-1], "modexp512")


def usual_rows(name: str) -> tuple[str, ...]:
    """Return the rows of the report."""
    core = core_of(name)
    calls = ECDH_ROWS if isinstance(core, VerilogCore) else _8051_ROWS
    return (*calls, *core.own_rows)


class CoreBench(Bench):
    def __init__(self, target: Target, profile: str = "fast") -> None:
        super().__init__(target, profile)
        self._core = core_of(target.name)
        self._own_rows = self._core.own_rows if profile == "fast" else {}
        self._meters: dict[str, tuple[Meter, int]] = {}

    def _why_not(self, name: str) -> str:
        part = PART_OF_CORE[self.target.name]
        if self.profile != "fast":
            return super()._why_not(name)
        rows = ", ".join(usual_rows(self.target.name))
        return f"give {rows}, or a call that `motecrypt bench --target {part.name}` shows"

    def select(
        self, only: str | None = None, curves: Sequence[AnyCurve] | None = None
    ) -> list[str]:
        if only is None and curves is None and self.profile == "fast":
            return list(usual_rows(self.target.name))
        if only is None:
            return super().select(None, curves)
        names = list(dict.fromkeys(map(str.strip, only.split(","))))
        for name in names:
            if name.endswith((classes.SUFFIX, account.SUFFIX)):
                raise UserError(f"{name} is for a simulator: leave out --target, or name a part")
            if name not in self._own_rows:
                self._row(name)
        return names

    def device_for(self, *names: str) -> Device:
        if not isinstance(self._core, VerilogCore) or ",".join(names) not in ECDH_ROWS:
            return super().device_for(*names)
        functions = self._row(names[0]).functions
        curve = curve_of(functions)
        model = Model(self._core.system(curve))
        meter = Meter(model, self._core.blocks(curve))
        device = self._core.boot(model, functions, self.root)
        self._meters[names[0]] = meter, model.cycles
        return device

    def _hardware(self, row: Row, cycles: int | None) -> dict[str, int]:
        if not isinstance(self._core, VerilogCore):
            return {}
        blocks = self._core.blocks(curve_of([*row.functions, f"mote_{row.name.replace('.', '_')}"]))
        metrics = {"area": sum(synthesise(design).area for design in blocks.values())}
        if row.name in ECDH_ROWS and cycles:
            meter, start = self._meters[row.name]
            metrics["energy"] = meter.energy(start, cycles)
        return metrics

    def measure(self, name: str) -> Figures:
        if name in self._own_rows:
            return self._own_rows[name]()
        figures = super().measure(name)
        hardware = self._hardware(self._row(name), figures.cycles)
        return replace(figures, extra={**figures.extra, **hardware})


def family(name: str) -> Family:
    core = core_of(name)
    return Family(
        name,
        {"fast": usual_rows(name)},
        lambda profile, row: CoreBench(CORES[name], profile).measure(row),
        core.designs if isinstance(core, VerilogCore) else tuple,
    )
