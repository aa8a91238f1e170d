from random import Random

import pytest

from motecrypt.api import CurveApi
from motecrypt.curves import P256
from support.avr import default_device
from support.host import host


def library_named(name):
    return default_device() if name == "avr" else host(int(name[4:]))


@pytest.fixture(params=[8, 16, 32], ids=lambda bits: f"host{bits}")
def portable(request):
    return host(request.param)


@pytest.fixture(params=["host8", "host16", "host32", "avr"])
def library(request):
    """The portable C at each word size, and the tuned library on a simulated ATmega128."""
    return library_named(request.param)


@pytest.fixture
def fast_p256(library):
    return CurveApi(library, P256)


@pytest.fixture(
    params=[
        *(f"fast-{name}" for name in ("host8", "host16", "host32", "avr")),
        *(f"small-{name}" for name in ("host8", "host16", "host32")),
        pytest.param("small-avr", marks=pytest.mark.full),
    ]
)
def p256(request):
    """Each profile on each library."""
    profile, name = request.param.split("-")
    return CurveApi(library_named(name), P256, profile)


@pytest.fixture(params=["fast", "small"])
def profile(request):
    return request.param


@pytest.fixture
def random(request):
    return Random(request.node.name)
