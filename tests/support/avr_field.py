"""Operands and checks for the AVR's field kernels, on any machine."""

from functools import cache
from random import Random

from motecrypt.generate.avr import TUNED_FIELDS
from motecrypt.operands import pairs, pairs_that_ripple, pairs_that_wrap, square_root


@cache
def inverse_radix(curve):
    return pow(TUNED_FIELDS[curve.p].radix, -1, curve.p)


def expected(curve, kernel, a, b):
    shift = inverse_radix(curve)
    return {"mul": a * b * shift, "sqr": a * a * shift, "add": a + b, "sub": a - b}[kernel]


@cache
def operands(curve, kernel, count):
    p, radix, top = curve.p, TUNED_FIELDS[curve.p].radix, 256**curve.field_bytes
    solve = {
        "mul": lambda a, result: result * radix * pow(a, -1, p) % p if a % p else 0,
        "sqr": lambda _, result: square_root(result * radix, p),
        "add": lambda a, result: (result - a) % top,
        "sub": lambda a, result: (a - result) % top,
    }[kernel]
    random = Random(kernel)
    found = [*pairs(random, count, solve, p), *pairs_that_wrap(random, count, solve, p)]
    found += pairs_that_ripple(random, count, curve.p)
    return [(b, 0) for b in dict.fromkeys(b for _, b in found)] if kernel == "sqr" else found


def is_right(kernels, kernel, a, b, into=2):
    """Return whether the result is right, and all else is as it was, spare bytes included."""
    curve = kernels.curve
    top = 256**curve.field_bytes
    junk = (256**kernels.width - top) // 3 // top * top
    before = [a + junk, 0 if b is None else b + junk, 0]
    after = kernels.run(kernel, before[0], b and before[1], into=into)
    before[1] *= bool(b)
    result = after[into] % top
    before[into] += result - before[into] % top
    error = result - expected(curve, kernel, a, a if b is None else b)
    return after == before and error % curve.p == 0


def residues(device, curve, random, case):
    """Return what two checked calls leave in the registers and in free RAM."""
    machine, found = device.machine, set()
    for _ in range(2):
        machine.write(device.free_ram, bytes(machine.target.ram_end - device.free_ram))
        assert case(device, random, "fast", curve)[1]
        free_ram = machine.read(device.buffers_end, machine.target.ram_end - device.buffers_end)
        found.add((machine.read(0, 32), free_ram))
    return found
