"""Each CPU's assembled kernels of rsa/column.h and rsa/blocks.h, against Python integers."""

import re
import shutil
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import count as counter
from itertools import islice, product
from random import Random

import pytest

from motecrypt.errors import CheckError
from motecrypt.operands import patterned
from motecrypt.simulate.avr.device import AvrDevice
from motecrypt.simulate.avr.machine import Machine
from motecrypt.simulate.device import Value
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import ATMEGA128, ATMEGA328P, ATMEGA2560, CORES, TARGETS
from motecrypt.sources import library_root
from motecrypt.tools import scratch_folder
from support.avr import TIMER
from support.libraries import PORTS
from support.quick_8051 import quick_8051_device

BLOCK, MOST_BLOCKS = 32, 16
B, SUM_LIMIT = 256**BLOCK, 2**520
SUM_BYTES, INVERSE_BYTES, SCRATCH_BYTES = 68, 8, 64
ROOM = 1536
"""The bytes of operands that fit the smallest part."""

KERNELS = {
    "MOTE_ASM_COLUMNS": ("column_add", "column_add_square", "column_reduce", "column_shift"),
    "MOTE_ASM_BLOCKS": ("blocks_add", "blocks_subtract", "blocks_scan"),
}


@cache
def kernels_of(name):
    header = (library_root() / f"port/cpus/{TARGETS[name].cpu}.h").read_text()
    return [
        kernel
        for switch, kernels in KERNELS.items()
        if re.search(rf"#define {switch}\b", header)
        for kernel in kernels
    ]


@cache
def device_for(name, root=None):
    target, root = TARGETS[name], root or library_root()
    functions = tuple(f"mote_{kernel}" for kernel in kernels_of(name))
    if target.cpu == "mcs51":
        return quick_8051_device(functions, root)
    return port_of(target).device(target, functions, root)


def to_bytes(value, size=BLOCK):
    return value.to_bytes(size, "little")


def joined(blocks):
    return b"".join(map(to_bytes, blocks))


class Memory:
    """Operands among random neighbours, with what a call must leave of them."""

    def __init__(self, device, random):
        self.device, self.random = device, random
        # Any pointer may have to carry into its high byte.
        self.start = device.free_ram + random.randrange(256)
        self.start += -self.start % device.alignment
        self.before, self.after, self.scratch = bytearray(), bytearray(), slice(0)
        self.place(b"")

    def place(self, before, after=None):
        """Return the address of an operand. It must stay as it is, unless after is given."""
        address, fence = self.start + len(self.before), self.random.randbytes(8)
        self.before += before + fence
        self.after += (before if after is None else after) + fence
        return Value("ram", address)

    def place_column(self, before, after, inverse=None):
        rest = inverse or self.random.randbytes(INVERSE_BYTES)
        rest += self.random.randbytes(SCRATCH_BYTES)
        scratch = len(self.before) + SUM_BYTES + INVERSE_BYTES
        self.scratch = slice(scratch, scratch + SCRATCH_BYTES)
        return self.place(to_bytes(before, SUM_BYTES) + rest, to_bytes(after, SUM_BYTES) + rest)

    def call(self, kernel, *arguments):
        """Check the memory that a kernel leaves, and return its byte."""
        values = [x if isinstance(x, Value) else Value("number", x) for x in arguments]
        self.device.write(self.start, self.before)
        self.device.buffers_end = self.start + len(self.before)
        result = self.device.invoke(f"mote_{kernel}", values)
        found = bytearray(self.device.read(self.start, len(self.before)))
        found[self.scratch] = self.after[self.scratch]
        assert found.hex() == self.after.hex(), f"{kernel} on {self.before.hex()}"
        return result


def above(address, blocks):
    return Value("ram", address.value + BLOCK * blocks)


# Equal halves, and each sign of their difference, at two levels of Karatsuba's method.
LANDMARKS = [0, 1, B - 1, B - 2, B // 2, 2**128, 2**128 + 1, 2**128 - 1, B - 2**128]
LANDMARKS += [(2**128 + 1) * (2**64 - 1), (2**128 + 1) * (2**128 - 2**64), B - 2**192 + 2**64 - 1]


def any_block(random):
    kind = random.randrange(6)
    if kind == 0:
        return random.choice(LANDMARKS)
    return patterned(random) if kind < 4 else random.getrandbits(8 * BLOCK)


def any_sum(random, addend):
    """Return a sum that has room for addend. Often it, or the result, makes long carries."""
    room = SUM_LIMIT - addend
    pattern = patterned(random, 2 * BLOCK) + (random.choice((0, 1, 127, 128, 255)) << 512)
    zeros = 8 * random.randrange(2 * BLOCK + 1)
    rounded = (random.randrange(addend, SUM_LIMIT) >> zeros << zeros) - random.randrange(2)
    choices = (0, room - 1, pattern, pattern - addend, rounded - addend, rounded - addend, rounded)
    return random.choice((*choices, random.randrange(room))) % room


def counts(trials):
    """Yield every count twice, and then the small ones that most trials need."""
    yield from [*range(1, MOST_BLOCKS + 1)] * 2
    yield from (1, 1, 2, 3) * (trials // 4)


def block_lists(random, trials):
    """Yield pairs of lists of equal length. Each length starts with the largest blocks."""
    yield from (([B - 1] * count,) * 2 for count in range(1, MOST_BLOCKS + 1))
    yield from (([a], [b]) for a, b in product(LANDMARKS, repeat=2))
    yield from (([a, b], [b, a]) for a, b in product(LANDMARKS[2::2], repeat=2))
    for count in counts(trials):
        yield tuple([any_block(random) for _ in range(count)] for _ in range(2))


def column_add(device, random, trials):
    for a, b in block_lists(random, trials):
        addend = sum(x * y for x, y in zip(a, b[::-1], strict=True))
        total, memory = any_sum(random, addend), Memory(device, random)
        column = memory.place_column(total, total + addend)
        left, right = memory.place(joined(a)), memory.place(joined(b))
        memory.call("column_add", column, left, above(right, len(b) - 1), len(a))
        yield len(a)


def column_add_square(device, random, trials):
    for _, a in block_lists(random, trials):
        addend = sum(x * y for x, y in zip(a, a[::-1], strict=True))
        total, memory = any_sum(random, addend), Memory(device, random)
        column = memory.place_column(total, total + addend)
        memory.call("column_add_square", column, memory.place(joined(a)), len(a))
        yield len(a)


def column_reduce(device, random, trials):
    pairs = [*product(LANDMARKS, repeat=2)]
    pairs += [(any_block(random), any_block(random)) for _ in range(2 * trials)]
    for q, modulus in ((q, modulus | 1) for q, modulus in pairs):
        addend, memory = q * modulus, Memory(device, random)
        total = any_sum(random, addend)
        result = max((total + addend) // B, -(-addend // B))
        if random.randrange(4) == 0:
            q = -total * pow(modulus, -1, B) % B
            addend, total = q * modulus, total % (SUM_LIMIT - B * B)
            result = (total + addend) // B
        inverse = to_bytes(-pow(modulus, -1, 2**64) % 2**64, INVERSE_BYTES)
        column = memory.place_column(result * B - addend, result, inverse)
        quotient = memory.place(random.randbytes(BLOCK), to_bytes(q))
        memory.call("column_reduce", column, quotient, memory.place(to_bytes(modulus)))
        yield ()


def column_shift(device, random, trials):
    for total in (SUM_LIMIT - 1, 0, *(random.randrange(SUM_LIMIT) for _ in range(trials // 8))):
        memory = Memory(device, random)
        column = memory.place_column(total, total // B)
        out = memory.place(random.randbytes(BLOCK), to_bytes(total % B))
        memory.call("column_shift", column, out)
        yield ()


def _combine(kernel, sign, device, random, trials):
    for blocks in counts(trials // 8):
        size = BLOCK * blocks
        top = 256**size
        r, a = (int.from_bytes(joined(any_block(random) for _ in range(blocks))) for _ in range(2))
        ripples = [(top - 1, 1), (0, 1), (r, top - 1 - r), (r, -r % top), (r, r), (top - 1, None)]
        for left, right in [(r, a), (r, None), *random.sample(ripples, 3)]:
            mask = random.choice((0, 0xFF, 0xFF))
            total = left + sign * (left if right is None else right) * (mask & 1)
            memory = Memory(device, random)
            result = memory.place(to_bytes(left, size), to_bytes(total % top, size))
            other = result if right is None else memory.place(to_bytes(right, size))
            carry = memory.call(kernel, result, other, mask, blocks)
            assert carry == (0 if 0 <= total < top else 0xFF)
            yield blocks


def blocks_add(device, random, trials):
    return _combine("blocks_add", 1, device, random, trials)


def blocks_subtract(device, random, trials):
    return _combine("blocks_subtract", -1, device, random, trials)


def blocks_scan(device, random, _trials):
    for entries, blocks in product((2, 4, 8, 16, 32), range(1, MOST_BLOCKS + 1)):
        size = BLOCK * blocks
        if size * (entries + 1) > ROOM:
            continue
        for index in range(entries) if blocks == 1 else (0, entries - 1, random.randrange(entries)):
            memory, table = Memory(device, random), random.randbytes(size * entries)
            wanted = table[index * size :][:size]
            result = memory.place(random.randbytes(size) + table, wanted + table)
            memory.call("blocks_scan", result, index, entries, blocks)
            yield entries, blocks


CHECKS = {kernel: globals()[kernel] for kernels in KERNELS.values() for kernel in kernels}
"""Each runs and checks calls of a kernel, and yields what the last one's timing may depend on."""


def check(device, kernel, trials):
    paths = defaultdict(set)
    for public in CHECKS[kernel](device, Random(f"{kernel}{trials}"), trials):
        paths[public].add((device.last_run.path, device.last_run.cycles))
    assert {len(found) for found in paths.values()} == {1}, "the path depends on a secret"


every_kernel = pytest.mark.parametrize(
    ("name", "kernel"), [(name, kernel) for name in PORTS for kernel in kernels_of(name)]
)


@pytest.mark.parametrize("trials", [100, pytest.param(1500, marks=pytest.mark.full)])
@every_kernel
def test_results_and_neighbours_on_one_path(name, kernel, trials):
    check(device_for(name), kernel, trials)


@pytest.mark.full
@pytest.mark.parametrize("kernel", KERNELS["MOTE_ASM_COLUMNS"])
def test_the_8051s_columns_with_mulacc(kernel):
    core = CORES["cc1010-mulacc"]
    device = port_of(core).device(core, [f"mote_{kernel}"], library_root())
    device.machine.state.exc = 0x5A
    check(device, kernel, 400)
    assert device.machine.state.exc == 0x5A


_WITH_CARRY = {"avr": "adc", "armv6m": "adcs", "msp430": "addc", "mcs51": "addc"}


@cache
def library_that_loses_carries(cpu):
    """Return the root of a copy in which every fifth addition of RSA's ignores its carry."""
    root, seen = scratch_folder() / "src", counter()
    shutil.copytree(library_root(), root)
    plain = "adds" if cpu == "armv6m" else "add"
    for file in sorted((root / "generated" / cpu).iterdir()):
        if re.search("mote_(column|blocks)_", text := file.read_text()):
            pattern = rf"\b{_WITH_CARRY[cpu]}\b"
            file.write_text(re.sub(pattern, lambda x: x[0] if next(seen) % 5 else plain, text))
    return root


@pytest.mark.full
@pytest.mark.parametrize("name", [name for name in PORTS if "column_add" in kernels_of(name)])
def test_lost_carries_are_caught(name):
    device = device_for(name, library_that_loses_carries(TARGETS[name].cpu))
    for kernel in ("column_add", "column_add_square", "column_reduce"):
        with pytest.raises((AssertionError, CheckError)):
            check(device, kernel, 100)


@pytest.mark.parametrize("name", [name for name in PORTS if "column_shift" in kernels_of(name)])
@pytest.mark.parametrize("fault", ["neighbour", "inverse", "timing"])
def test_other_faults_are_caught(name, fault, monkeypatch):
    device = device_for(name)
    invoke, calls = device.invoke, counter()

    def faulty(function, values):
        result = invoke(function, values)
        if fault == "timing":
            run = device.last_run
            device.last_run = replace(run, cycles=run.cycles + next(calls) % 2)
        else:
            address = values[0].value + (SUM_BYTES if fault == "inverse" else -1)
            device.write(address, bytes([device.read(address, 1)[0] ^ 1]))
        return result

    monkeypatch.setattr(device, "invoke", faulty)
    with pytest.raises(AssertionError, match="secret" if fault == "timing" else "column_shift on"):
        check(device, "column_shift", 100)


def avr_with_timer(target):
    names = [*(f"mote_{kernel}" for kernel in CHECKS), "harness_start_timer", "harness_ticks"]
    return AvrDevice.with_functions(target, names, extra=[TIMER])


@pytest.mark.full
@pytest.mark.parametrize("target", [ATMEGA328P, ATMEGA2560], ids=lambda target: target.name)
def test_other_avr_parts_within_their_stack_and_under_interrupts(target, random):
    device = avr_with_timer(target)
    for kernel, calls in CHECKS.items():
        for _ in islice(calls(device, random, 8), 20):
            assert device.last_run.stack_bytes <= 32, kernel
    device.call("harness_start_timer", 997)
    for calls in CHECKS.values():
        assert list(islice(calls(device, random, 8), 40))
    assert int.from_bytes(device.read(device.symbols["harness_ticks"], 4), "little") > 1000


def carry_mutants(image, name):
    """Yield each adc and sbc of an AVR function as the add or sub that ignores its carry."""
    (function,) = (function for function in image.functions if function.name == name)
    for address in range(function.address, function.address + function.size, 2):
        if image.opcode(address) & 0xFC00 in (0x1C00, 0x0800):
            yield address, image.opcode(address) ^ 0x1000


def all_right(calls):
    """Return whether all these calls are right. One that is not moves to the front."""
    for index, (memory, arguments) in enumerate(calls):
        try:
            memory.call(*arguments)
        except AssertionError:
            calls.insert(0, calls.pop(index))
            return False
    return True


@pytest.mark.full
@pytest.mark.parametrize(
    ("kernel", "routines", "harmless"),
    [
        ("column_add_square", ("add", "add_difference", "add_m", "add_h", "add_l"), 3),
        ("column_reduce", ("reduce", "reduce_rows"), 0),
    ],
)
def test_single_lost_carries_are_caught_on_the_avr(kernel, routines, harmless, monkeypatch):
    """Each adc and sbc in turn ignores its carry. For a few, it is always clear or unused."""
    original, calls = device_for(ATMEGA128.name).machine, []
    image, device = original.image, AvrDevice(Machine(original.image, original.target))
    with monkeypatch.context() as patch:
        patch.setattr(Memory, "call", lambda memory, *arguments: calls.append((memory, arguments)))
        list(CHECKS[kernel](device, Random(kernel), 1500))
    missed, mutants = (
        [],
        [x for name in routines for x in carry_mutants(image, f"mote_column_{name}")],
    )
    for address, opcode in mutants:
        device.machine.program(address, opcode.to_bytes(2, "little"))
        missed += [hex(address)] * all_right(calls)
        device.machine.program(address, image.opcode(address).to_bytes(2, "little"))
    assert len(mutants) > 200
    assert len(missed) <= harmless, missed
