"""The assembled AVR field kernels of every curve, against Python integers."""

from functools import cache
from itertools import cycle

import pytest

from motecrypt.bench import cases
from motecrypt.curves import CURVES, P256, P384
from motecrypt.generate.layout import register_bytes
from motecrypt.operands import (
    landmarks,
    pairs,
    patterned,
)
from motecrypt.simulate.avr.build import Build
from motecrypt.simulate.avr.device import AvrDevice
from motecrypt.simulate.avr.field import FieldKernels
from motecrypt.simulate.avr.machine import Machine
from motecrypt.simulate.port import kernel_names
from motecrypt.simulate.targets import ATMEGA128, ATMEGA328P, ATMEGA2560
from support.avr import TIMER
from support.avr_field import is_right, operands, residues
from support.mutants import mutant_library

OTHER_CURVES = [curve for curve in CURVES if curve is not P256]


def each(curves):
    return pytest.mark.parametrize("curve", curves, ids=lambda curve: curve.name)


every_curve = each(CURVES)
every_kernel = pytest.mark.parametrize("kernel", ["mul", "sqr", "add", "sub"])


@cache
def device_for(curve):
    names = (*kernel_names(curve), f"mote_{curve.name}_small_multiply")
    return AvrDevice.with_functions(ATMEGA128, names)


@pytest.mark.parametrize("count", [100, pytest.param(1000, marks=pytest.mark.full)])
@every_kernel
@every_curve
def test_arithmetic_on_one_path(curve, kernel, count):
    kernels, paths = FieldKernels(device_for(curve), curve), set()
    for (a, b), into in zip(operands(curve, kernel, count), cycle((0, 1, 2)), strict=False):
        assert is_right(kernels, kernel, a, b, into), f"{a:#x}, {b:#x}"
        paths.add(kernels.device.last_run.path)
    assert len(paths) == 1


@every_kernel
@every_curve
def test_one_register_as_both_operands(curve, kernel, random):
    kernels = FieldKernels(device_for(curve), curve)
    for into in (0, 2) * 10:
        assert is_right(kernels, kernel, patterned(random, curve.field_bytes), None, into)


@pytest.mark.parametrize("count", [40, pytest.param(300, marks=pytest.mark.full)])
@every_curve
def test_the_small_profiles_multiplication(curve, count, random):
    device, paths, p, width = device_for(curve), set(), curve.p, register_bytes(curve)
    top = 256**width
    found = [*pairs(random, count, lambda a, result: result * top * pow(a, p - 2, p), p)]
    found += [(patterned(random, width), p - 1) for _ in range(count)]
    for index, (a, b) in enumerate(found):
        places = [bytearray(value.to_bytes(width, "little")) for value in (a, b % p, 0)]
        result, scratch = places[index % 3], bytearray(b"\xff" * 3 * width)
        carry = device.call(f"mote_{curve.name}_small_multiply", result, *places[:2], scratch)
        total = int.from_bytes(result, "little") + {0: 0, 0xFF: top}[carry]
        assert total < 2 * p
        assert (total * top - a * b) % p == 0
        paths.add(device.last_run.path)
    assert len(paths) == 1


@every_curve
def test_reduce(curve, random):
    kernels, paths, p, size = (
        FieldKernels(device_for(curve), curve),
        set(),
        curve.p,
        curve.field_bytes,
    )
    junk = 256**kernels.width - 256**size
    near = [(p + (sign << 8 * byte)) % 256**size for byte in range(size) for sign in (1, -1)]
    for a in [*landmarks(p), *near, *(patterned(random, size) for _ in range(100))]:
        assert kernels.run("reduce", a) == [a, 0, a % p]
        assert kernels.run("reduce", a + junk, into=0) == [a % p, 0, 0]
        paths.add(kernels.device.last_run.path)
    assert len(paths) == 1


@every_curve
def test_masked_moves(curve, random):
    kernels, paths = FieldKernels(device_for(curve), curve), set()
    a, b = (random.getrandbits(8 * curve.field_bytes) for _ in range(2))
    for mask in (False, True):
        assert kernels.run("swap", a, b, mask=mask) == ([b, a, 0] if mask else [a, b, 0])
        swap_path = kernels.device.last_run.path
        for into in range(3):
            assert kernels.run("choose", a, b, into=into, mask=mask)[into] == (b if mask else a)
            paths.add((swap_path, kernels.device.last_run.path))
    assert len(paths) == 1


def carry_mutants(image, name):
    """Yield each adc and sbc as the add or sub that ignores its carry."""
    for function in image.functions:
        if function.name in (name, f"{name}_half", f"{name}_quarter"):
            for address in range(function.address, function.address + function.size, 2):
                if image.opcode(address) & 0xFC00 in (0x1C00, 0x0800):
                    yield address, image.opcode(address) ^ 0x1000


@pytest.mark.parametrize(
    ("stride", "count"), [(64, 100), pytest.param(4, 500, marks=pytest.mark.full)]
)
@every_kernel
@every_curve
def test_these_operands_catch_lost_carries(curve, kernel, stride, count):
    """All are caught in sums and on P-256. In other products, about 1% may be missed.

    Those have carries that are always 0, such as into a byte that starts as 0.
    """
    original, name = device_for(curve).machine, f"mote_{curve.name}_{kernel}"
    device = AvrDevice(Machine(original.image, original.target))
    kernels = FieldKernels(device, curve)
    strict = curve is P256 or kernel in ("add", "sub")
    found = operands(curve, kernel, 2000 if curve is P256 else count)[::-1]
    stride //= 4 if strict else 1
    mutants, missed = [*carry_mutants(original.image, name)][::stride], []
    for address, opcode in mutants:
        device.machine.program(address, opcode.to_bytes(2, "little"))
        catch = next((pair for pair in found if not is_right(kernels, kernel, *pair)), None)
        if catch:
            # Neighbouring faults tend to show on the same operands.
            found.insert(0, found.pop(found.index(catch)))
        else:
            missed.append(hex(address))
        device.machine.program(address, original.image.opcode(address).to_bytes(2, "little"))
    allowed = 0 if strict else 1 + len(mutants) // 100
    assert mutants
    assert len(missed) <= allowed, missed


def calls(curve):
    return [f"mote_{curve.name}_{call}" for call in ("public_key", "ecdh", "sign", "verify")]


@pytest.mark.full
@pytest.mark.parametrize(
    "target",
    [ATMEGA128, pytest.param(ATMEGA2560, marks=pytest.mark.full)],
    ids=lambda target: target.name,
)
@each(OTHER_CURVES)
def test_the_stack_wipe_reaches_below_the_kernels(curve, target, random):
    device = AvrDevice.with_functions(target, calls(curve))
    for case in (cases.public_key, cases.ecdh, cases.sign):
        assert len(residues(device, curve, random, case)) == 1, case.__name__


@pytest.mark.full
def test_a_short_stack_wipe_is_caught(random):
    root = mutant_library("port/cpus/avr.h", "WIPE_BYTES 88", "WIPE_BYTES 24")
    device = AvrDevice.with_functions(ATMEGA128, calls(P384), Build(ATMEGA128.name, root=root))
    assert len(residues(device, P384, random, cases.sign)) == 2


@pytest.mark.full
@each([curve for curve in OTHER_CURVES if curve.field_bytes <= 32])
def test_the_main_calls_fit_an_atmega328p_together_and_bear_interrupts(curve, random):
    names = (*calls(curve), "harness_start_timer")
    device = AvrDevice.with_functions(ATMEGA328P, names, extra=[TIMER])
    for case in (cases.sign, cases.verify):
        assert case(device, random, "fast", curve)[1], case.__name__
    device.call("harness_start_timer", 4999)
    assert cases.ecdh(device, random, "fast", curve)[1]
