"""What is the MSP430's own in RSA's kernels: half-block carries, interrupts and the multiplier."""

from functools import cache
from itertools import product

import pytest

from motecrypt.api import Aligned
from motecrypt.generate.msp430.isa import LONGEST_MASKED
from motecrypt.simulate.msp430.build import Build
from motecrypt.simulate.msp430.device import Msp430Device
from motecrypt.sources import library_root
from support.msp430 import JUNK, interrupted_device, patterned
from support.msp430_mulacc import mulacc_device
from support.mutants import mutant_library

KERNELS = [
    *(f"mote_column_{name}" for name in ("add", "add_square", "reduce", "shift")),
    *(f"mote_blocks_{name}" for name in ("add", "subtract", "scan")),
]
FILE = "generated/msp430/rsa_msp430.S"
X, B, SUM_LIMIT = 2**128, 2**256, 2**520
COUNTS = (1, 2, 3, 16)
MOST_STACK = 60


@cache
def device_for(root=None):
    return Msp430Device.with_functions(KERNELS, Build(root=root or library_root()))


def packed(blocks, size=32):
    return Aligned(b"".join(block.to_bytes(size, "little") for block in blocks))


def number(data):
    return int.from_bytes(data, "little")


def halves(random, count):
    """Return a number of so many half blocks, most of them at or near an end of their range."""
    ends = (0, 0, 1, X - 1, X - 1, X - 2, X // 2)
    parts = (
        random.choice((*ends, patterned(random, 16), random.getrandbits(128))) for _ in range(count)
    )
    return number(packed(parts, 16))


def starting_sum(random, added):
    """Return a sum that has extreme half blocks either before or after the addition."""
    total = halves(random, 4) + random.choice((0, 1, 255)) * B * B
    return random.choice((total, total - added)) % (SUM_LIMIT - added)


def on_column(device, name, total, *arguments, inverse=0):
    column = packed([total + (inverse << 8 * 68) + (B * B - 1 << 8 * 76)], 140)
    device.call(f"mote_column_{name}", column, *arguments)
    assert number(column[68:76]) == inverse
    return number(column[:68])


def add(device, random, count):
    a, b = ([halves(random, 2) for _ in range(count)] for _ in "ab")
    added = sum(x * y for x, y in zip(a, reversed(b), strict=True))
    total, top = starting_sum(random, added), 0xE000 + 32 * (count - 1)
    device.write(0xE000, packed(b))
    return on_column(device, "add", total, packed(a), top, count + JUNK) == total + added


def add_square(device, random, count):
    a = [halves(random, 2) for _ in range(count)]
    added = sum(x * y for x, y in zip(a, reversed(a), strict=True))
    total = starting_sum(random, added)
    return on_column(device, "add_square", total, packed(a), count + JUNK) == total + added


def reduce(device, random, _):
    modulus, q, out = halves(random, 2) | 1, halves(random, 2), packed([0])
    high = random.choice((starting_sum(random, q * modulus + B) // B, 0))
    total = high * B + -q * modulus % B
    inverse = pow(-modulus, -1, 2**64)
    after = on_column(device, "reduce", total, out, packed([modulus]), inverse=inverse)
    return (number(out), after) == (q, (total + q * modulus) // B)


def shift(device, random, _):
    total, out = starting_sum(random, 0), packed([0])
    return (on_column(device, "shift", total, out), number(out)) == divmod(total, B)


def combine(device, random, blocks):
    r, a = halves(random, 2 * blocks), halves(random, 2 * blocks)
    for (name, sign), mask in product((("add", 1), ("subtract", -1)), (0, 0xFF)):
        result, other = packed([r], 32 * blocks), packed([a], 32 * blocks)
        carry = device.call(f"mote_blocks_{name}", result, other, mask + JUNK, blocks + JUNK)
        over, rest = divmod(r + sign * a * bool(mask), B**blocks)
        if (carry, number(result)) != (0xFF * bool(over), rest):
            return False
    return True


def scan(device, random, blocks):
    entries = random.choice((2, 8))
    index, table = random.randrange(entries), [halves(random, 2 * blocks) for _ in range(entries)]
    memory = packed([B**blocks - 1, *table], 32 * blocks)
    device.call("mote_blocks_scan", memory, index + JUNK, entries + JUNK, blocks + JUNK)
    return memory == packed([table[index], *table], 32 * blocks)


CASES = (add, add_square, reduce, shift, combine, scan)
each_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.__name__)


def passes(device, case, random, rounds):
    return all(case(device, random, count) for count in COUNTS * rounds)


@each_case
@pytest.mark.parametrize("rounds", [25, pytest.param(250, marks=pytest.mark.full)])
def test_carries_between_half_blocks(case, rounds, random):
    device = device_for()
    for count in COUNTS * rounds:
        assert case(device, random, count)
        assert device.last_run.stack_bytes <= MOST_STACK


@pytest.mark.full
@pytest.mark.parametrize("case", CASES[:4], ids=lambda case: case.__name__)
def test_columns_with_mulacc(case, random):
    device = mulacc_device(KERNELS)
    for count in COUNTS:
        paths = set()
        for _ in range(100):
            assert case(device, random, count)
            paths.add(device.last_run.path)
        assert len(paths) == 1
        assert device.last_run.stack_bytes <= MOST_STACK


@pytest.fixture(scope="module")
def interrupted():
    return interrupted_device(KERNELS)


@pytest.mark.full
@pytest.mark.parametrize("case", CASES[:3], ids=lambda case: case.__name__)
def test_handlers_may_use_the_multiplier_and_never_wait_long(interrupted, case, random):
    for count in COUNTS * 5:
        assert case(interrupted, random, count)
        run = interrupted.last_run
        assert 0 < run.longest_masked <= LONGEST_MASKED
        assert run.interrupts >= run.cycles // LONGEST_MASKED


def test_interrupts_stay_off_where_they_were_off(interrupted, random, monkeypatch):
    monkeypatch.setattr(interrupted, "interrupts_on", False)
    for case in CASES:
        assert case(interrupted, random, 3)
        assert interrupted.last_run.interrupts == 0


@pytest.mark.full
def test_the_other_multiplier_address(random):
    define = "-DMOTE_MSP430_MULTIPLIER=0x4C0"
    build = Build(None, ("-Os", define), assembly_options=(define,))
    device = Msp430Device.with_functions(KERNELS, build, multiplier=0x4C0)
    assert all(passes(device, case, random, 2) for case in CASES)


@pytest.mark.full
def test_an_unguarded_product_is_caught(random):
    device = interrupted_device(KERNELS, mutant_library(FILE, "\tdint\n", ""))
    assert not passes(device, add, random, 1)


@pytest.mark.full
def test_a_rare_lost_carry_is_caught(random):
    root = mutant_library(FILE, "addc #0, r11\n\taddc #0, r15", "addc #0, r11")
    assert not passes(device_for(root), reduce, random, 500)
