"""The tuned 8051 fields, with and without MULACC, on operands that drive every carry."""

from dataclasses import replace
from functools import cache
from itertools import product

import pytest

from motecrypt.curves import P192, P224, SECP160R1
from motecrypt.generate.formula import Formula, Operation
from motecrypt.generate.layout import Register, register_bytes
from motecrypt.generate.mcs51 import BACKEND, TUNED_PRIMES
from motecrypt.generate.mcs51.field import field_kernels
from motecrypt.generate.mcs51.frame import Frame
from motecrypt.simulate.mcs51.device import word
from motecrypt.simulate.mcs51.timing import OPCODES
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import CC1010, CORES
from motecrypt.sources import library_root
from motecrypt.tools import scratch_folder

CURVES = pytest.mark.parametrize("curve", [SECP160R1, P192, P224], ids=lambda curve: curve.name)
MULACC = CORES["cc1010-mulacc"]
PARTS = pytest.mark.parametrize("part", [CC1010, MULACC], ids=lambda part: part.name)

# ucsim starts anew for each call, so one call runs many register files in a larger RAM.
ROOMY_END = 0xC000
DRIVER = """#include "field/engine.h"
void {formulas}(mote_word *file, uint8_t formula, mote_word mask, mote_engine *e);
void run_files(mote_word *file, uint16_t count, uint16_t stride, uint8_t mask) {{
    for (; count != 0; count--, file += stride) {{
        {formulas}(file, 0, mask, NULL);
    }}
}}
"""

X, Y, SUM, DIFFERENCE, SQUARE, REDUCED, CHOSEN, PRODUCT = list(Register)[3:11]
REGISTERS = PRODUCT + 1
CLEAR_CARRY, ADDC_TO_ADD = 0xC3, 0x10
# The square and the product replace an operand.
EVERY_KERNEL = Formula(
    "all",
    "Every kernel.",
    (
        Operation("add", SUM, (X, Y)),
        Operation("sub", DIFFERENCE, (X, Y)),
        Operation("reduce", REDUCED, (X,)),
        Operation("choose", CHOSEN, (X, Y)),
        Operation("swap", None, (X, Y)),
        Operation("sqr", SQUARE, (SQUARE,)),
        Operation("mul", PRODUCT, (PRODUCT, CHOSEN)),
    ),
)


@cache
def device_for(curve, part):
    folder = scratch_folder()
    (folder / "test.asm").write_text(BACKEND.formula_source(curve, "test", {0: EVERY_KERNEL}))
    (folder / "driver.c").write_text(DRIVER.format(formulas=f"mote_{curve.name}_test_formulas"))
    roomy = replace(part, ram_end=ROOMY_END)
    return port_of(part).device(roomy, [], library_root(), sorted(folder.iterdir()))


def wrong_pairs(curve, pairs, mask, part=CC1010):
    """Run every kernel on each pair, and return those with a wrong result."""
    device, p, width = device_for(curve, part), curve.p, register_bytes(curve)
    top, stride, wrong = 256**curve.field_bytes, REGISTERS * width, []
    padding = 256**width - top
    room = (ROOMY_END - device.free_ram) // stride
    for batch in (pairs[at : at + room] for at in range(0, len(pairs), room)):
        files = (
            {X: x, Y: y, SQUARE: x, PRODUCT: x if mask else y}.get(index, 0) | padding
            for x, y in batch
            for index in range(REGISTERS)
        )
        device.write(device.free_ram, b"".join(value.to_bytes(width, "little") for value in files))
        arguments = [word(device.free_ram) + b"\0", word(len(batch)), word(stride), bytes([mask])]
        device.enter("run_files", arguments)
        for number, (x, y) in enumerate(batch):
            start = device.free_ram + number * stride
            whole = [
                int.from_bytes(device.read(start + index * width, width), "little")
                for index in range(REGISTERS)
            ]
            got = [value % top for value in whole]
            residues = {SUM: x + y, DIFFERENCE: x - y, SQUARE: x * x, PRODUCT: x * y}
            if (
                any((got[index] - value) % p for index, value in residues.items())
                or whole[REDUCED] != x % p
                or [got[X], got[Y], got[CHOSEN]] != ([y, x, y] if mask else [x, y, x])
            ):
                wrong.append((x, y))
    return wrong


def edge_pairs(curve, random):
    """Return pairs at the ends of the range, and products whose reduction wraps twice."""
    p, top = curve.p, 256**curve.field_bytes
    c, half = top - p, 256 ** (curve.field_bytes // 2)
    ends = [0, 1, p - 1, p, top - 1, half - 1, top - half]
    pairs = list(product(ends, ends))
    for result in (0, 1, c - 1, c, 2 * c - 1, 2 * c, 3 * c + 1, 4 * c, -1, -c, -c - 1, -2 * c):
        for x in (random.randrange(1, p), p - random.randrange(1, c)):
            pairs.append((x, result * pow(x, -1, p) % p))
    return pairs


def patterned(curve, random):
    """Return runs of 00 and FF among random bytes, often with equal halves."""
    size = curve.field_bytes
    runs = (random.choice((b"\0", b"\xff", b"\xff", random.randbytes(1))) for _ in range(size))
    data = b"".join(run * random.choice((1, 3, 4, 8)) for run in runs)
    repeated = random.choice((size, size, size // 2))
    value = int.from_bytes(data[:repeated] * (size // repeated), "little")
    return (value + (random.randrange(-1, 2) << 8 * random.randrange(size))) % 256**size


def patterned_pairs(curve, random):
    """Return patterned operands, and operands whose product is patterned."""
    pairs = [(patterned(curve, random), patterned(curve, random)) for _ in range(600)]
    for x, result in pairs[:300]:
        pairs.append((x, result * pow(x % curve.p or 1, -1, curve.p) % curve.p))
    return pairs


@PARTS
@CURVES
def test_edge_operands(curve, part, random):
    assert not wrong_pairs(curve, edge_pairs(curve, random), 0, part)
    pairs = [(patterned(curve, random), patterned(curve, random)) for _ in range(30)]
    assert not wrong_pairs(curve, pairs, 0xFF, part)


@pytest.mark.full
@PARTS
@CURVES
def test_many_patterned_operands(curve, part, random):
    assert not wrong_pairs(curve, patterned_pairs(curve, random), 0, part)


@pytest.mark.full
@CURVES
def test_each_carry_lost_from_a_reduction_with_mulacc_is_caught(curve, random):
    machine = device_for(curve, MULACC).machine
    pairs = [*edge_pairs(curve, random), *patterned_pairs(curve, random)]
    assert not wrong_pairs(curve, pairs, 0, MULACC)
    fold = f"mote_{curve.name}_fold"
    ran = [at for at in machine.counts if machine.image.function_at(at) == fold]
    carries = [at for at in ran if OPCODES[machine.code[at]].mnemonic == "addc"]
    # Those that start a chain have no carry to lose.
    chained = [at for at in carries if CLEAR_CARRY not in machine.code[at - 4 : at]]
    assert len(chained) > curve.field_bytes
    for at in chained:
        machine.code[at] -= ADDC_TO_ADD
        try:
            batches = (pairs[first : first + 40] for first in range(0, len(pairs), 40))
            assert any(wrong_pairs(curve, batch, 0, MULACC) for batch in batches), hex(at)
        finally:
            machine.code[at] += ADDC_TO_ADD


@CURVES
def test_kernels_keep_the_exc_of_a_product_that_they_interrupt(curve, random):
    state, paths = device_for(curve, MULACC).machine.state, set()
    for exc in (0xFF, 0x5A, 1, 0):
        state.exc = exc
        assert not wrong_pairs(curve, [(patterned(curve, random), curve.p - 1)], 0, MULACC)
        assert state.exc == exc
        paths.add(state.path)
    assert len(paths) == 1


def test_a_carry_lost_from_the_second_wrap_is_caught(random):
    curve, device = SECP160R1, device_for(SECP160R1, CC1010)
    code, finish = device.machine.code, device.symbols["mote_secp160r1_finish"]
    addc_r5, add_r5 = 0x3D, 0x2D
    place = code.index(bytes([0xE4, addc_r5]), finish) + 1
    code[place] = add_r5
    try:
        assert not wrong_pairs(curve, [(random.randrange(curve.p), 3**100)], 0)
        assert wrong_pairs(curve, edge_pairs(curve, random), 0)
    finally:
        code[place] = addc_r5


@CURVES
def test_kernels_branch_only_to_close_counted_loops(curve):
    frame = Frame("mote", curve.field_bytes)
    routines = field_kernels(frame, TUNED_PRIMES[curve.p], register_bytes(curve))
    branches = {opcode.mnemonic for opcode in OPCODES if opcode.group == "branch"}
    used = {item.mnemonic for routine in routines for item in routine.instructions()}
    assert used & branches == {"ljmp", "djnz"}
