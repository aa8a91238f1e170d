"""What the tool needs from each of our CPUs, beyond a port."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path

from motecrypt.bench.figures import Figures
from motecrypt.curves import P192, P224, P256, SECP160R1, Curve
from motecrypt.hardware.design import Design
from motecrypt.hardware.model import Model
from motecrypt.simulate.device import Device
from motecrypt.simulate.port import Port
from motecrypt.simulate.targets import CORES, Target
from motecrypt.sources import curves_named

THESIS_CURVES = (SECP160R1, P192, P224, P256)


def curve_of(texts: Sequence[str]) -> Curve:
    """Return the widest of the thesis's curves that these names or programs use, or else P-256."""
    named = curves_named(texts)
    return next((curve for curve in reversed(THESIS_CURVES) if curve in named), P256)


class Core(Port):
    """Its builds select the library's kernels for its extension, where it has one."""

    own_rows: Mapping[str, Callable[[], Figures]]
    """Benchmarks that are no call of the library. Each raises CheckError at a wrong result."""


class VerilogCore(Core):
    """A method that takes a curve gives the hardware for it. Most cores have one for all."""

    @abstractmethod
    def system(self, curve: Curve) -> Design:
        """Return the top that is simulated: the core and its memories."""

    @abstractmethod
    def blocks(self, curve: Curve) -> Mapping[str, Design]:
        """Return what counts as the core's area and energy, by its instance's path in system."""

    @abstractmethod
    def designs(self) -> Sequence[Design]:
        """Return every top and configuration that must pass lint."""

    @abstractmethod
    def boot(
        self, model: Model, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> Device:
        """As device, on a new model of system, which may be recording.

        The blocks' state changes through their pins alone, so that the record replays on their
        netlists. model.cycles counts every cycle.
        """

    def device(
        self, target: Target, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> Device:
        return self.boot(Model(self.system(curve_of(functions))), functions, root, extra)


def core_of(name: str) -> Core:
    """Each CPU's package has a module cores, whose CORES holds them by name."""
    found: Core = import_module(f"motecrypt.hardware.{CORES[name].cpu}.cores").CORES[name]
    return found
