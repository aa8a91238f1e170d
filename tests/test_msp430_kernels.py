"""The MSP430's kernels against Python integers, on operands that drive their carries."""

import hashlib
from functools import cache

import pytest

from motecrypt.api import Aligned, CurveApi
from motecrypt.bench import Bench, msp430_kernels
from motecrypt.curves import CURVES, P192, P224, P256, SECP160R1
from motecrypt.errors import CheckError
from motecrypt.generate.constants import CONSTANTS
from motecrypt.generate.formula import formula
from motecrypt.generate.layout import Register as R
from motecrypt.generate.layout import register_bytes
from motecrypt.generate.msp430 import BACKEND, common_routines
from motecrypt.simulate.msp430.build import Build
from motecrypt.simulate.msp430.device import Msp430Device
from motecrypt.simulate.msp430.field import FieldKernels
from motecrypt.simulate.port import kernel_names
from motecrypt.simulate.targets import MSP430
from support.jobs import Job
from support.msp430 import JUNK, patterned
from support.msp430_field import failures, landmarks, runs_of_ones
from support.msp430_mulacc import KINDS, device_of_kind
from support.mutants import mutant_library

tuned = pytest.mark.parametrize(
    "curve", [P256, SECP160R1, P192, P224], ids=lambda curve: curve.name
)
amounts = pytest.mark.parametrize("count", [100, pytest.param(2000, marks=pytest.mark.full)])


@cache
def field_for(curve, root=None):
    build = Build(root=root) if root else None
    return FieldKernels(Msp430Device.with_functions(kernel_names(curve), build), curve)


@tuned
@amounts
@pytest.mark.parametrize("kernel", ["mul", "sqr", "add", "sub"])
def test_field_arithmetic(curve, kernel, count, random):
    assert failures(field_for(curve), kernel, random, count) == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("curve", "kernel", "old", "new"),
    [
        (P256, "add", "addc r11, r5", "addc #0, r5"),
        (SECP160R1, "mul", "addc #0, r5\n\tmov 40(r1)", "mov 40(r1)"),
    ],
    ids=("prediction", "last-wrap"),
)
def test_a_rare_lost_carry_is_caught(curve, kernel, old, new, random):
    root = mutant_library(f"generated/msp430/{curve.name}_msp430.S", old, new)
    assert failures(field_for(curve, root), kernel, random, 2000)


@pytest.mark.parametrize("name", msp430_kernels.ROWS)
def test_the_studys_products_and_squares(name, random):
    bits = msp430_kernels.ROWS[name][1]
    values = [*runs_of_ones(bits), *(patterned(random, bits // 8) for _ in range(60))]
    pairs = [(x, random.choice((x, 2**bits - 1, random.choice(values)))) for x in values]
    msp430_kernels.check(msp430_kernels.study_device(), name, pairs)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("add @r13, ", "mov @r13, ", "differs from the reference"),
        ("\tpop r2\n\tpush r2\n", "", "keeps interrupts off"),
        ("\tret\n", "\ttst 2(r1)\n\tjeq 1f\n\tnop\n1:\tret\n", "instruction path"),
    ],
    ids=("carry", "pause", "branch"),
)
@pytest.mark.full
def test_the_study_catches_a_fault(old, new, complaint):
    name = "mul160.columns"
    device = msp430_kernels.device_with({name: msp430_kernels.source(name).replace(old, new)})
    with pytest.raises(CheckError, match=complaint):
        msp430_kernels.check(device, name, [(0, 0), (2**160 - 1, 2**160 - 1)])


def test_the_shipped_methods_are_the_fastest_of_the_study():
    bench, study = Bench(MSP430), msp430_kernels.STUDY
    results = {(target, name): bench.measure(name) for target, name in study.rows}
    cycles = {name: figures.cycles for (_, name), figures in results.items()}
    for size, method in (
        ("mul128", "rows"),
        ("mul160", "rows"),
        ("mul256", "karatsuba-rows"),
        ("sqr128", "columns"),
        ("sqr160", "columns"),
    ):
        rivals = [name for name in cycles if name.startswith(size)]
        assert min(rivals, key=cycles.get) == f"{size}.{method}"
    assert cycles["p256.field.sqr"] < cycles["p256.field.sqr.no-karatsuba"]
    assert all(len(row) == len(it.headings) for it in study.tables(results) for row in it.rows)


@tuned
def test_reduction_and_masked_moves(curve, random):
    field, size = field_for(curve), curve.field_bytes
    paths = {"reduce": set(), "choose": set(), "swap": set()}

    def run(kernel, *arguments, **options):
        after = field.run(kernel, *arguments, **options)
        paths[kernel].add(field.device.last_run.path)
        return after

    for a in [*landmarks(curve), *(patterned(random, size) for _ in range(40))]:
        b, into, mask = patterned(random, size), random.randrange(3), random.random() < 0.5
        junk = 256**field.width - 256**size
        assert run("reduce", a + junk, b + junk, into=into)[into] == a % curve.p
        assert run("choose", a, b, into=into, mask=mask)[into] == (b if mask else a)
        assert run("swap", a, b, mask=mask) == ([b, a, 0] if mask else [a, b, 0])
    assert [len(found) for found in paths.values()] == [1, 1, 1]


@tuned
def test_formulas_from_outside_the_library(curve, tmp_path, random):
    @formula()
    def mixed(t):
        """Use a product and the mask."""
        return {R.Z: (t[R.X] * t[R.Y]).or_if_mask(t[R.X] - t[R.Y]).reduced()}

    (tmp_path / "extra.S").write_text(BACKEND.formula_source(curve, "extra", {40: mixed}))
    name, count = f"mote_{curve.name}_extra_formulas", register_bytes(curve) // 2
    device = Msp430Device.with_functions([name], extra=[tmp_path / "extra.S"])
    x, y = random.randrange(curve.p), random.randrange(curve.p)
    for mask, z in ((0, x * y * pow(BACKEND.radixes[curve.p], -1, curve.p)), (0xFFFF, x - y)):
        file = Aligned(bytes(2 * count * R.X) + words(x, count) + words(y, 2 * count))
        device.call(name, file, 40, mask, None)
        assert file[-2 * count :] == words(z % curve.p, count)


@pytest.fixture(scope="module", params=KINDS)
def device(request):
    names = [routine.replaces for routine in common_routines() if routine.replaces]
    return device_of_kind(request.param, [*names, "mote_sha256", "mote_sha384"])


@cache
def device_with_jobs(kind, curve):
    """Flash does not hold every curve at once."""
    names = ("load", "store", "load_constant", "divide_start", "divide_batches")
    names += ("divide_step_vartime",)
    names += ("mod_mul", "mod_add", "mod_sub", f"{curve.name}_public_key_start")
    return device_of_kind(kind, [f"mote_{name}" for name in names])


def words(value, count):
    return Aligned((value % (1 << 16 * count)).to_bytes(2 * count, "little"))


def call(device, name, *arguments):
    """Return a whole word. A narrow argument may have anything in its upper byte."""
    device.call(name, *arguments)
    return device.machine.registers()[12]


def test_word_products_and_inverses(device, random):
    for a in (0, 1, 0x8000, 0xFFFF, *(random.getrandbits(16) for _ in range(100))):
        b = random.choice((0xFFFF, random.getrandbits(16)))
        low = call(device, "mote_word_product", a, b)
        assert device.machine.registers()[13] << 16 | low == a * b
        assert call(device, "mote_negated_inverse", a | 1) * (a | 1) % 2**16 == 0xFFFF


@amounts
def test_montgomery_and_multiply_add(device, count, random):
    for _ in range(count):
        n = random.choice((1, 2, 3, 12, 24))
        a, b, m = (random.choice((patterned(random, 2 * n), 256 ** (2 * n) - 1)) for _ in range(3))
        m, radix = m | 1, 1 << 16 * n
        b, total = random.choice((b % m, m - 1)), words(-1, 2 * n)
        inputs = words(a, n), words(b, n), words(m, n)
        carry = call(device, "mote_mp_montgomery", total, *inputs, n + JUNK)
        multiple = a * b * pow(-m, -1, radix) % radix
        assert total[2 * n :] + words(carry, 1) == words((a * b + multiple * m) // radix, n + 1)

        total, factor = words(m, n), patterned(random, 2)
        carry = call(device, "mote_mp_mul_add", total, words(a, n), factor, n)
        assert total + words(carry, 1) == words(m + a * factor, n + 1)


def test_masked_sums_and_differences(device, random):
    for masks, sign in [(0x00FF, 1), (0xFFFF, -1), (0x0000, 0), (0xFF00, 0)] * 40:
        n = random.choice((1, 13, 24))
        a, b = patterned(random, 2 * n), patterned(random, 2 * n)
        buffers = words(a, n), words(b, n), words(0, n)
        result = random.choice(buffers)
        carry = call(device, "mote_mp_combine", result, *buffers[:2], masks, n + JUNK)
        assert result == words(a + sign * b, n)
        assert carry == 0xFF * (a + sign * b >= (0 if masks >> 8 else 1 << 16 * n))


@amounts
@pytest.mark.parametrize("with_modulus", [False, True])
def test_matrix_transform(device, with_modulus, count, random):
    scale = 1 << 14
    for _ in range(count):
        n = random.choice((2, 3, 13, 25))
        x, y, m = ((patterned(random, 2 * n) ^ 1 << 16 * n - 1) - (1 << 16 * n - 1) for _ in "xym")
        rows = []
        for _ in range(2):
            first = random.choice((0, scale, random.randrange(scale)))
            signs = [random.choice((1, -1)) for _ in range(2)]
            third = random.choice((scale // 2, -scale // 2, 0, random.randrange(scale // 2)))
            rows.append((signs[0] * first, signs[1] * (scale - first), third))
        pair = Aligned(words(x, n) + words(y, n))
        matrix = Aligned(b"".join(words(factor, 1) for row in rows for factor in row))
        modulus = words(m, n) if with_modulus else None
        device.call("mote_mp_transform", pair, modulus, matrix, n + JUNK)
        sums = (u * x + v * y + w * m * with_modulus for u, v, w in rows)
        assert pair == b"".join(words(total // scale, n) for total in sums)


@pytest.mark.parametrize("skew", [0, 1])
@pytest.mark.parametrize(("size", "entries"), [(8, 1), (48, 16), (96, 5)])
def test_table_scan_at_either_alignment(device, skew, size, entries, random):
    table, paths = [random.randbytes(size) for _ in range(entries)], set()
    address = device.store_in_flash(bytes(skew) + b"".join(table)) + skew
    for index, expected in enumerate(table):
        out = Aligned(b"\xff" * (size + 2))
        narrow = (number + JUNK for number in (size, entries, index))
        device.call("mote_table_scan", out, *narrow, words(address, 1))
        assert out == expected + b"\xff\xff"
        paths.add(device.last_run.path)
    assert len(paths) == 1


@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
@pytest.mark.parametrize("constant", ["P", "N"])
@pytest.mark.parametrize("kind", KINDS)
def test_registers_modulo_each_modulus(kind, curve, constant, random):
    device = device_with_jobs(kind, curve)
    modulus, number = getattr(curve, constant.lower()), list(CONSTANTS).index(constant)
    size, paths = register_bytes(curve), set()
    job = Job(CurveApi(device, curve), "public_key", bytes(curve.order_bytes - 1) + b"\1", None)

    def load(register, value):
        device.call("mote_load", job.memory, register, value.to_bytes(size, "big"), size)

    def value(register):
        out = bytearray(size)
        device.call("mote_store", job.memory, out, size, register)
        return int.from_bytes(out, "big")

    for a in (0, 1, modulus - 1, *(patterned(random, size) % modulus for _ in range(4))):
        device.call("mote_load_constant", job.memory, R.MODULUS, number)
        b = random.choice((a, -a % modulus, modulus - 1, patterned(random, size) % modulus))
        results = {"mul": a * b * pow(256, -size, modulus), "add": a + b, "sub": a - b}
        for name, expected in results.items():
            into = random.choice((R.X, R.Y, R.Z))
            load(R.X, a)
            load(R.Y, b)
            device.call(f"mote_mod_{name}", job.memory, into + JUNK, R.X + JUNK, R.Y + JUNK)
            paths.add(device.last_run.path)
            assert value(into) == expected % modulus
        for step, *trim in (("mote_divide_batches", None), ("mote_divide_step_vartime",)):
            load(R.T3, b)
            load(R.Z, a)
            device.call("mote_divide_start", job.memory, number)
            while not device.call(step, job.memory, *trim):
                pass
            assert value(R.Z) == b * pow(a, modulus - 2, modulus) % modulus
    assert len(paths) == 3


@pytest.mark.parametrize("name", ["sha256", "sha384"])
def test_hashes(device, name, random):
    for size in (0, 1, 55, 56, 64, 111, 112, 128, 1000):
        for message in (random.randbytes(size), b"\xff" * size):
            expected = hashlib.new(name, message).digest()
            digest = bytearray(len(expected))
            device.call(f"mote_{name}", digest, message, size)
            assert digest == expected
