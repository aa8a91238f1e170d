"""Every build of the library that tests call, by name."""

from functools import cache

import pytest

from motecrypt.api import CurveApi
from motecrypt.binary_curves import BinaryCurve
from motecrypt.errors import DoesNotFit
from motecrypt.hardware import dropin
from motecrypt.hardware.coprocessor import profiles as coprocessors
from motecrypt.hardware.systems import System
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import CORES, ONE_OF_EACH_CPU, TARGETS
from motecrypt.sources import curves_named, library_root
from support.host import host
from support.quick_8051 import quick_8051_device
from support.rv32 import rv32_device

HOSTS = ("host8", "host16", "host32")
PORTS = tuple(target.name for target in ONE_OF_EACH_CPU)
ACCELERATED = {
    "dropin": System(dropin.DESIGNS["d4-sqr"]),
    "coprocessor": System(coprocessors.PROFILES["d4-sqr"].design()),
}
"""B-163 alone, on our MSP430 in Verilog."""
RV32 = ("rv32imc", "rv32i")

_ON_JOBS = ("mote_wipe", "mote_load", "mote_store")


def _device(name, functions, root):
    if name in RV32:
        return rv32_device(name, functions, root)
    if name == "cc1010":
        return quick_8051_device(functions, root)
    target = (TARGETS | CORES)[name]
    return port_of(target).device(target, functions, root)


class Simulated:
    """Gives each operation a firmware of its own, and skips a test whose firmware does not fit."""

    def __init__(self, name, root=None):
        self.name, self.root, self._devices = name, root or library_root(), {}
        self.device = self._device_for("mote_wipe")
        self.pointer_bytes, self.alignment = self.device.pointer_bytes, self.device.alignment
        self.size_bytes = 2 if self.pointer_bytes < 4 else 4

    @property
    def last_run(self):
        return self.device.last_run

    def _device_for(self, function):
        if function.endswith(("_start", "_step")):
            functions = tuple(f"{function.rsplit('_', 1)[0]}_{form}" for form in ("start", "step"))
        else:
            functions = _ON_JOBS if function in _ON_JOBS else (function,)
        if functions not in self._devices:
            self._devices[functions] = _device(self.name, functions, self.root)
        return self._devices[functions]

    def call(self, name, *arguments):
        try:
            self.device = self._device_for(name)
            return self.device.call(name, *arguments)
        except DoesNotFit as error:
            pytest.skip(str(error))


@cache
def library_named(name):
    if name in ACCELERATED:
        return ACCELERATED[name].msp430()
    return host(int(name[4:])) if name in HOSTS else Simulated(name)


@cache
def library_with(name, *symbols):
    """Return one build that holds all these functions and constants, for calls that share state."""
    if name not in HOSTS:
        return _device(name, symbols, library_root())
    curves = curves_named(symbols)
    binary = any(isinstance(curve, BinaryCurve) for curve in curves)
    return host(int(name[4:]), *curves) if binary else library_named(name)


def library_for(curve, name):
    """Return a build that holds a curve's calls. On the host, each binary curve has its own."""
    if name in HOSTS and isinstance(curve, BinaryCurve):
        return host(int(name[4:]), curve)
    return library_named(name)


def setting(curve, profile, name, quick):
    """Return a parameter for a fixture that calls api_for."""
    marks = () if quick else pytest.mark.full
    return pytest.param((curve, profile, name), id=f"{curve.name}-{profile}-{name}", marks=marks)


def api_for(curve, profile, name):
    return CurveApi(library_for(curve, name), curve, profile)
