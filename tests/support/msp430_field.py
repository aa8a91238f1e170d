"""Checks an MSP430's field kernels against Python integers, on operands that drive carries."""

from itertools import combinations

from motecrypt.generate.msp430 import BACKEND
from motecrypt.operands import square_root
from support.msp430 import patterned


def runs_of_ones(bits):
    """Return each run of full words, and its complement. These overflow every column in turn."""
    runs = [(1 << end) - (1 << start) for start, end in combinations(range(0, bits + 1, 16), 2)]
    return [*runs, *(run ^ (1 << bits) - 1 for run in runs)]


def landmarks(curve):
    top, p = 256**curve.field_bytes, curve.p
    centres = (0, p, top - p, 2 * (top - p), 2 * p - top, top // 2, 2**128, 2**224)
    return sorted({(centre + step) % top for centre in centres for step in (-1, 0, 1)})


def operands(curve, radix, kernel, random, count):
    """Yield landmarks, patterns, and pairs whose result is one of those."""
    p, size, marks = curve.p, curve.field_bytes, landmarks(curve)
    yield from ((a, b) for a in marks for b in ([0] if kernel == "sqr" else marks))
    if kernel == "sqr":
        yield from ((a, 0) for a in runs_of_ones(8 * size))
    for _ in range(count):
        yield patterned(random, size), patterned(random, size)
        a = random.choice((patterned(random, size), random.getrandbits(8 * size)))
        near_an_end = random.getrandbits(random.randrange(1, 70)) * random.choice((1, -1))
        wanted = random.choice((patterned(random, size), random.choice(marks), near_an_end))
        if kernel == "sqr":
            yield random.choice((1, -1)) * square_root(wanted * radix % p, p) % p, 0
        elif kernel == "mul":
            yield a, wanted * radix * pow(a % p or 1, -1, p) % p
        else:
            yield a, (wanted - a if kernel == "add" else a - wanted) % p


def failures(field, kernel, random, count, radix=None):
    curve, paths, wrong = field.curve, set(), []
    radix = radix or BACKEND.radixes[curve.p]
    shift, top = pow(radix, -1, curve.p), 256**curve.field_bytes
    for a, b in operands(curve, radix, kernel, random, count):
        expected = {"mul": a * b * shift, "sqr": a * a * shift, "add": a + b, "sub": a - b}[kernel]
        into, junk = random.randrange(3), random.getrandbits(32) * top % 256**field.width
        before = [a + junk, b + junk, 0]
        after = field.run(kernel, *before[:2], into=into)
        result, _ = after.pop(into), before.pop(into)
        if (result % top - expected) % curve.p or after != before:
            wrong.append((a, b))
        paths.add(field.device.last_run.path)
    assert len(paths) == 1
    return wrong
