"""256-bit operands that drive carries, which random ones miss."""

from motecrypt.curves import P256

TOP = 2**256


def landmarks(modulus=P256.p):
    centres = [
        0,
        modulus,
        TOP,
        modulus // 2,
        TOP - modulus,
        2**223,
        modulus + 2**223,
        2**128,
        2**255,
    ]
    return sorted({(centre + step) % TOP for centre in centres for step in (-2, -1, 0, 1)})


def patterned(random):
    """Return runs of 00 and FF with a few other bytes, often with equal halves or quarters."""
    unit = random.choice((1, 4, 4, 8))
    data = b""
    while len(data) < 32:
        run = unit * random.choice((1, 1, 2, 3, 4))
        data += random.choice((b"\x00" * run, b"\xff" * run) * 3 + (random.randbytes(run),))
    repeated = random.choice((32, 32, 32, 16, 8))
    value = int.from_bytes(data[:repeated] * (32 // repeated), "little")
    nudge = random.choice((0, 0, 1, -1, 2, -2)) << 8 * unit * random.randrange(32 // unit)
    return (value + nudge) % TOP


def pairs(random, count, solve):
    """Yield landmark pairs, patterned pairs, and pairs whose result is a pattern.

    solve(a, result) gives the second operand for a wanted result.
    """
    marks = landmarks()
    yield from ((a, b) for a in marks for b in marks)
    for _ in range(count):
        a = patterned(random)
        yield a, patterned(random)
        yield a, solve(a, patterned(random))
        a = random.getrandbits(256)
        yield a, solve(a, random.choice((patterned(random), random.choice(marks))))
