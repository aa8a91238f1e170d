"""Firmware for MULACC, on the MSP430 core in Verilog."""

from dataclasses import replace

import pytest

from motecrypt.hardware.model import Model
from motecrypt.hardware.msp430.machine import MULACC_SYSTEM, VerilogMachine
from motecrypt.hardware.msp430.rows import MULACC_BUILD
from motecrypt.simulate.msp430.device import Msp430Device, image_with
from motecrypt.sources import library_root

KINDS = ("stock", pytest.param("mulacc", marks=pytest.mark.full))


def mulacc_image(functions, root=None, extra=()):
    return image_with(functions, replace(MULACC_BUILD, root=root or library_root()), extra)


def mulacc_device(functions, root=None, system=MULACC_SYSTEM):
    return Msp430Device(VerilogMachine(mulacc_image(functions, root), Model(system, seed=1)))


def device_of_kind(kind, functions):
    return mulacc_device(functions) if kind == "mulacc" else Msp430Device.with_functions(functions)
