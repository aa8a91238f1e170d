"""What the tool needs from each CPU's compiler and simulator."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import get_args

from motecrypt.curves import Curve
from motecrypt.generate import backend_of
from motecrypt.generate.formula import Kind
from motecrypt.simulate.device import Device
from motecrypt.simulate.results import FirmwareRun, Size
from motecrypt.simulate.targets import CORES, Target


def kernel_names(curve: Curve) -> list[str]:
    """Return the symbols of a tuned field's kernels, which are the same on every CPU."""
    return [f"mote_{curve.name}_{kernel}" for kernel in get_args(Kind)]


class Port(ABC):
    """Builds use the options of the published figures, and the library at root.

    They raise DoesNotFit for an image that is too large for the target.
    """

    method: str
    """The compiler, its options, the simulator and the timing model, in Markdown."""

    @abstractmethod
    def device(
        self, target: Target, functions: Sequence[str], root: Path, extra: Sequence[Path] = ()
    ) -> Device:
        """Build and boot a firmware that holds these functions and the tape RNG.

        extra is more C and assembly files to link.
        """

    @abstractmethod
    def size(self, target: Target, main: str, root: Path) -> Size:
        """Link the C text main with the library, and return the image's size."""

    @abstractmethod
    def field_symbols(self, curve: Curve) -> Sequence[str]:
        """Return the functions that run_field_kernel needs: none where the curve is not tuned."""

    def radix(self, target: Target, curve: Curve) -> int:
        """Return the R by which a tuned field's multiplication divides, in a build for it alone."""
        return backend_of(target.cpu).radixes[curve.p]

    @abstractmethod
    def run_field_kernel(self, device: Device, curve: Curve, kernel: str, a: int, b: int) -> int:
        """Run mul, sqr, add or sub from entry to return, on operands below p. Set last_run."""

    @abstractmethod
    def run_firmware(self, path: Path, target: Target, max_cycles: int) -> FirmwareRun:
        """Run a user's firmware from reset. Raises UserError for a file that is none."""


def port_of(target: Target) -> Port:
    if target.name in CORES:
        core: Port = import_module("motecrypt.hardware.cores.core").core_of(target.name)
        return core
    port: Port = import_module(f"motecrypt.simulate.{target.cpu}").PORT
    return port
