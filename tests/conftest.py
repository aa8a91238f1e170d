from random import Random

import pytest

from motecrypt.api import CurveApi
from motecrypt.curves import P256
from support.avr import default_device
from support.host import host


@pytest.fixture(params=[8, 16, 32], ids=lambda bits: f"host{bits}")
def portable(request):
    return host(request.param)


@pytest.fixture(params=["host8", "host16", "host32", "avr"])
def library(request):
    """The portable C at each word size, and the tuned library on a simulated ATmega128."""
    return default_device() if request.param == "avr" else host(int(request.param[4:]))


@pytest.fixture
def p256(library):
    return CurveApi(library, P256)


@pytest.fixture
def random(request):
    return Random(request.node.name)
