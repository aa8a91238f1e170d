"""The row of a tuned prime field's inversion: all its steps, in the field's representation."""

from functools import partial
from pathlib import Path
from random import Random

from motecrypt import model
from motecrypt.api import CurveApi, Status, output_buffer
from motecrypt.bench.cases import Checked
from motecrypt.bench.row import Row
from motecrypt.curves import Curve
from motecrypt.jobs import Job
from motecrypt.simulate.device import Device
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import Target

_HARNESS = Path(__file__).with_suffix(".c")
_LOAD, _INVERT, _STORE = "harness_load_element", "harness_invert", "harness_store_element"


def _inversion(target: Target, curve: Curve, device: Device, random: Random) -> Checked:
    element, radix = random.randrange(1, curve.p), port_of(target).radix(target, curve)
    job = Job(CurveApi(device, curve), "public_key", model.scalar(curve, 1), None)
    found = output_buffer(curve.field_bytes)
    device.call(_LOAD, job.memory, model.coordinate(curve, element * radix % curve.p))
    device.call(_INVERT, job.memory)
    run = device.last_run
    device.call(_STORE, job.memory, found)
    expected = model.coordinate(curve, pow(element, -1, curve.p) * radix % curve.p)
    return run, job.started == Status.OK and found == expected


def row(target: Target, curve: Curve) -> Row:
    functions = [f"mote_{curve.name}_public_key_start", _LOAD, _INVERT, _STORE]
    case = partial(_inversion, target, curve)
    return Row(f"{curve.name}.field.inv", case, functions, source=_HARNESS)
