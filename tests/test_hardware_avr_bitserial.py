"""The AVR core's bit-serial multiplier, its kernels, and the library built for it."""

from functools import cache
from itertools import cycle
from random import Random

import pytest

from motecrypt import reference
from motecrypt.api import CurveApi, Status, TapeRng, function_names
from motecrypt.bench import cases
from motecrypt.binary_curves import K163
from motecrypt.curves import P224, P256, SECP160R1, SECP256K1
from motecrypt.errors import CheckError, UserError
from motecrypt.generate.layout import Register, register_bytes
from motecrypt.hardware.avr.cores import CORES
from motecrypt.hardware.avr.machine import MODE, VerilogMachine
from motecrypt.hardware.cores.core import THESIS_CURVES
from motecrypt.hardware.gates import replay
from motecrypt.hardware.model import Model
from motecrypt.hardware.synthesis import synthesise
from motecrypt.operands import landmarks, pairs, pairs_that_wrap, patterned, square_root
from motecrypt.simulate.avr.device import AvrDevice, image_with
from motecrypt.simulate.avr.field import FieldKernels
from motecrypt.simulate.avr.image import read_image
from motecrypt.simulate.avr.machine import Machine
from motecrypt.simulate.device import EMPTY_MAIN
from motecrypt.simulate.targets import ATMEGA128
from motecrypt.sources import library_root
from motecrypt.tools import run_tool
from support import model
from support.avr import TIMER
from support.avr_core import linked, machine_with, system
from support.jobs import Job
from support.mutants import mutant_library
from support.rtl import mutant
from support.samples import sample, special_points, special_scalars

CORE = CORES["avr-bitserial"]
KERNELS = "generated/avr/bitserial_avr.S"
TIMER1_COMPARE = 12


def each(curves, quick=()):
    marks = {curve: () if curve in quick else pytest.mark.full for curve in curves}
    return pytest.mark.parametrize(
        "curve", [pytest.param(curve, id=curve.name, marks=marks[curve]) for curve in curves]
    )


every_prime = each(THESIS_CURVES, quick=[P256])


def serial(curve):
    return system("avr-bitserial", curve)


class Unit:
    """The manual's account of the multiplier, which also writes the program that it describes."""

    def __init__(self, curve, random):
        self.bits, self.size, self.random = curve.p.bit_length(), curve.field_bytes, random
        self.c = 2**self.bits - curve.p
        self.a, self.work, self.inverting, self.t = bytearray(32), 0, 0, 0
        self.inputs, self.outputs = bytearray(), bytearray()
        self.lines = ["LOAD_PAIR 26, 0x100", "LOAD_PAIR 30, 0xe00", "ldi r25, 1", "out 0x22, r25"]
        self.lines += [f"clr r{number}" for number in range(24)]

    def _load(self, register):
        self.inputs.append(self.random.choice((0xFF, 0xFF, self.random.getrandbits(8))))
        self.lines.append(f"ld r{register}, X+")
        return self.inputs[-1]

    def _compute(self, start, bit):
        high, low = divmod(start, 2**self.bits)
        self.work = low + high * self.c + bit * int.from_bytes(self.a[: self.size], "little")

    def _shift(self, byte):
        self.work = self.work % 2**self.bits >> 8 | byte << self.bits - 8

    def fill_multiplicand(self):
        for number in range(24):
            self.a[number] = self._load(number)
        for _ in range(self.size - 24):
            self.a[24 : self.size] = (*self.a[25 : self.size], self._load(24))
        self.lines.append("nop")

    def fill_work(self):
        for _ in range(self.random.choice((1, self.size))):
            self._shift(self._load(28) ^ self.inverting)
        self.lines.append("nop")

    def multiply(self):
        for _ in range(self.random.randrange(1, 5)):
            for bit in f"{self._load(29):08b}":
                self._compute(2 * self.work, int(bit))
            self.lines += ["nop"] * self.random.choice((7, 7, 9))
        self.lines.append("nop")

    def add_or_fold(self):
        bit = self.random.getrandbits(1)
        self._compute(self.work, bit)
        self.lines.append("mul r3, r9" if bit else "muls r16, r17")

    def store_work(self):
        for _ in range(self.random.choice((1, self.size))):
            self.outputs.append(self.work & 0xFF ^ self.inverting)
            self._shift(0)
            self.lines.append("st Z+, r28")

    def store_register(self):
        self.t, number = self.random.getrandbits(1), self.random.randrange(3)
        self.outputs.append(self.a[number ^ (self.t and number < 2)])
        self.lines += ["set" if self.t else "clt", f"st Z+, r{number}"]

    def set_mode(self):
        if self.random.random() < 0.3:
            self.work, self.a[24:] = 0, bytes(8)
            self.lines += ["ldi r25, 0", "out 0x22, r25"]
        mode = self.random.choice((1, 3))
        self.inverting = 0xFF * (mode >> 1)
        self.outputs.append(self.size + mode)
        self.lines += [f"ldi r25, {mode}", "out 0x22, r25", "in r25, 0x22", "st Z+, r25"]


def instructions_do_as_described(design, curve, random):
    unit = Unit(curve, random)
    steps = (unit.fill_multiplicand, unit.fill_work, unit.store_register, unit.set_mode)
    steps += (unit.multiply, unit.add_or_fold) * 3 + (unit.store_work,)
    while len(unit.inputs) < 0xC00 and len(unit.outputs) < 0x280:
        random.choice(steps)()
    machine = machine_with(design, "\n".join(unit.lines))
    machine.write(0x100, unit.inputs)
    machine.write(28, b"YY")
    assert machine.run(100_000).ending == "halted"
    return (machine.read(0xE00, len(unit.outputs)), machine.read(28, 2)) == (unit.outputs, b"YY")


@every_prime
def test_random_instructions_against_a_model(curve, random):
    assert all(instructions_do_as_described(serial(curve), curve, random) for _ in range(5))


@cache
def kernel_image(curve, root=None):
    root = root or library_root()
    option = f"-DMOTE_AVR_BITSERIAL={curve.p.bit_length()}"
    return read_image(linked(EMPTY_MAIN, ".c", root / KERNELS, option, f"-I{root}"))


def kernels_on(design, curve, root=None):
    return FieldKernels(AvrDevice(VerilogMachine(kernel_image(curve, root), Model(design))), curve)


def operands(curve, kernel, count):
    p, top, random = curve.p, 256**curve.field_bytes, Random(kernel)
    solve = {
        "mul": lambda a, result: result * pow(a, -1, p) % p if a % p else 0,
        "sqr": lambda _, result: square_root(result, p),
        "add": lambda a, result: (result - a) % top,
        "sub": lambda a, result: (a - result) % top,
    }[kernel]
    found = [*pairs(random, count, solve, p), *pairs_that_wrap(random, count, solve, p)]
    return [(b, b) for b in dict.fromkeys(b for _, b in found)] if kernel == "sqr" else found


def is_right(kernels, kernel, a, b, into=2):
    expected = {"mul": a * b, "sqr": a * a, "add": a + b, "sub": a - b}[kernel]
    before, after = [a, b, 0], kernels.run(kernel, a, b, into=into)
    before[into] = after[into]
    return after == before and (after[into] - expected) % kernels.curve.p == 0


@pytest.mark.parametrize("stride", [37, pytest.param(1, marks=pytest.mark.full)])
@pytest.mark.parametrize("kernel", ["mul", "sqr", "add", "sub"])
@every_prime
def test_arithmetic_on_one_path_and_its_hold_off(curve, kernel, stride):
    kernels, runs = kernels_on(serial(curve), curve), set()
    for (a, b), into in zip(operands(curve, kernel, 50)[::stride], cycle(range(3)), strict=False):
        assert is_right(kernels, kernel, a, b, into), f"{a:#x}, {b:#x}"
        runs.add(kernels.device.last_run)
    (run,) = runs
    assert run.longest_masked <= 10 * curve.field_bytes + 7


@every_prime
def test_masked_moves_on_one_path(curve, random):
    kernels, runs = kernels_on(serial(curve), curve), set()
    a, b = (random.getrandbits(8 * curve.field_bytes) for _ in range(2))
    for mask in (False, True):
        assert kernels.run("swap", a, b, mask=mask) == ([b, a, 0] if mask else [a, b, 0])
        runs.add(kernels.device.last_run)
        for into in range(3):
            assert kernels.run("choose", a, b, into=into, mask=mask)[into] == (b if mask else a)
            runs.add(kernels.device.last_run)
    assert len(runs) == 2


def divided(device, curve, modulus, numerator, divisor, extra_words=0):
    """Return the verdict, and the registers from X up."""
    width, values = register_bytes(curve), [modulus, *[0] * 5, numerator, 1, 2, divisor, 3]
    file = bytearray().join(value.to_bytes(width, "little") for value in values)
    verdict = device.call("mote_divide_by_power", file, width + extra_words)
    starts = range(Register.X * width, len(file), width)
    return verdict, [int.from_bytes(file[at : at + width], "little") for at in starts]


@every_prime
def test_division_on_one_path(curve, random):
    device, p, paths = kernels_on(serial(curve), curve).device, curve.p, set()
    values = [x for x in (*landmarks(p)[::5], patterned(random, curve.field_bytes)) if x < p]
    for quotient, divisor in zip(values, [random.randrange(p), *values[:0:-1]], strict=True):
        assert divided(device, curve, p, quotient * divisor % p, divisor) == (
            1,
            [1, 2, quotient, 3],
        )
        paths.add(device.last_run.path)
    assert divided(device, curve, p, 5, 0) == (1, [1, 2, 0, 3])
    assert paths == {device.last_run.path}
    for other in (curve.n, *(p ^ 1 << 8 * byte for byte in range(curve.field_bytes))):
        assert divided(device, curve, other, 5, 7) == (0, [1, 2, 7, 3])
    assert divided(device, curve, p, 5, 7, extra_words=8) == (0, [1, 2, 7, 3])


def test_no_operand_stays_in_the_multiplier():
    kernels = kernels_on(serial(P256), P256)
    machine = kernels.device.machine
    for kernel in ("mul", "sub"):
        kernels.run(kernel, P256.p - 1, P256.n)
        assert machine.read(MODE, 1) == b"\0"
        for register in ("product", "extended.extension", "multiplier"):
            assert machine.model[f"core.with_bitserial.unit.{register}.o_data"] == 0


@pytest.mark.parametrize("kernel", ["mul", "sqr", "add", "sub"])
@pytest.mark.parametrize(
    ("name", "curve"),
    [
        ("avr-core", P256),
        ("avr-bitserial", P224),
        ("atmega128", P256),
        pytest.param("avr-mulacc", P256, marks=pytest.mark.full),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_arithmetic_traps_on_another_core_or_prime(name, curve, kernel):
    image = kernel_image(curve)
    machine = VerilogMachine(image, Model(system(name))) if name in CORES else None
    kernels = FieldKernels(AvrDevice(machine or Machine(image, ATMEGA128)), curve)
    with pytest.raises(CheckError, match=r"(crashed|halted) in .*bitserial_missing"):
        kernels.run(kernel, 2, 3)


@pytest.mark.parametrize(
    ("compiler", "option", "complaint"),
    [
        (("avr-gcc", "-mmcu=atmega128"), "", "160, 192, 224 or 256"),
        (("avr-gcc", "-mmcu=atmega128"), "=384", "160, 192, 224 or 256"),
        (("avr-gcc", "-mmcu=attiny85"), "=256", "AVR core alone"),
        (("avr-gcc", "-mmcu=atmega328p"), "=256", "-mmcu=atmega128"),
        (("cc",), "=256", "AVR core alone"),
    ],
)
def test_a_wrong_option_is_refused(compiler, option, complaint):
    root = library_root()
    with pytest.raises(UserError, match=complaint):
        run_tool(*compiler, f"-DMOTE_AVR_BITSERIAL{option}", f"-I{root}", "-E", root / "port/cpu.h")


@pytest.mark.full
@pytest.mark.parametrize(
    ("old", "new"),
    [("start[BITS+2] ? C4 :", "start[BITS+2] ? C3 :"), ("C3 = C2 + C", "C3 = C2 ^ C")],
)
def test_a_fault_in_the_multiplier_is_caught(old, new, random):
    design = mutant(serial(P256), "mote_avr_bitserial", old, new)
    kernels = kernels_on(design, P256)
    assert not all(is_right(kernels, "mul", *pair) for pair in operands(P256, "mul", 50))
    assert not all(instructions_do_as_described(design, P256, random) for _ in range(5))


@pytest.mark.full
@pytest.mark.parametrize(
    ("kernel", "old", "new"),
    [("add", "\tWORK_FOLD\n", ""), ("mul", "\tWORK_FOLD\n", ""), ("mul", "\tnop\n", "")],
)
def test_a_fault_in_a_kernel_is_caught(kernel, old, new):
    kernels = kernels_on(serial(P256), P256, mutant_library(KERNELS, old, new))
    assert not all(is_right(kernels, kernel, *pair) for pair in operands(P256, kernel, 50))


@pytest.mark.full
def test_the_netlist_does_as_the_source_does():
    netlist, recording = synthesise(CORE.blocks(P256)["core"]), Model(serial(P256))
    recording.record(netlist.widths, "core")
    kernels = FieldKernels(AvrDevice(VerilogMachine(kernel_image(P256), recording)), P256)
    for kernel in ("mul", "add", "sub", "swap"):
        for a, b in operands(P256, "mul", 10)[::-53]:
            kernels.run(kernel, a, b, mask=bool(a & 1))
    assert len(replay(netlist, recording.recorded()).toggles) == recording.cycles


@cache
def library_image(curve):
    names = (*function_names(curve), "harness_start_timer", "harness_ticks")
    return image_with(names, CORE.build(curve, library_root()), [TIMER])


def api_on(curve, design=None):
    machine = VerilogMachine(library_image(curve), Model(design or serial(curve)))
    return CurveApi(AvrDevice(machine), curve)


@each(THESIS_CURVES)
def test_edge_keys_and_points_take_one_path_and_leave_nothing(curve, random):
    api, residues = api_on(curve), set()
    device = api.caller
    for value, point in zip(special_scalars(curve), special_points(curve), strict=False):
        private, peer = model.scalar(curve, value), model.encode(curve, point)
        device.write(device.free_ram, bytes(ATMEGA128.ram_end - device.free_ram))
        result = api.ecdh(private, peer, TapeRng(random.randbytes(96)))
        assert result == (Status.OK, reference.ecdh(private, peer, curve))
        stack = device.read(device.buffers_end, ATMEGA128.ram_end - device.buffers_end)
        residues.add((device.last_run.path, device.read(0, 32), stack))
    assert len(residues) == 1


@each([SECP160R1, P224, P256])
def test_steps_roots_and_a_stored_table(curve, random):
    api, good = api_on(curve), sample(curve)
    job = Job(api, "sign", good.private, good.digest, len(good.digest), None)
    assert job.finish() == (Status.OK, good.signature)
    table = cases.table_for(curve, good.public)
    assert api.verify_precomputed(good.signature, table, good.digest) == Status.OK
    assert cases.import_public_key(api.caller, random, "fast", curve)[1]


@each([SECP160R1, P256])
def test_calls_bear_interrupts_which_wait_a_bounded_time(curve, random):
    device = api_on(curve).caller
    device.call("harness_start_timer", 1)
    device.machine.interrupt_every(997, TIMER1_COMPARE)
    run, matched = cases.ecdh(device, random, "fast", curve)
    assert matched
    assert run.interrupts >= run.cycles // 997 - 1
    assert run.longest_masked == 10 * curve.field_bytes + 7 <= run.longest_wait + 20
    assert run.longest_wait <= run.longest_masked + 4


@pytest.mark.full
def test_whole_calls_fail_closed_on_another_core():
    good = sample(P256)
    for call in (
        lambda api: api.ecdh(good.private, good.public),
        lambda api: api.public_key(good.private),
        lambda api: api.verify(good.signature, good.public, good.digest),
    ):
        with pytest.raises(CheckError, match="crashed in mote_p256_bitserial_missing"):
            call(api_on(P256, system("avr-core")))


@pytest.mark.full
@pytest.mark.parametrize(
    ("prime", "curve", "profile", "call"),
    [
        (P256, P256, "hardened", "public_key"),
        (P256, SECP256K1, "fast", "public_key"),
        (P256, K163, "fast", "sign"),
        (SECP160R1, P256, "fast", "public_key"),
        (SECP160R1, SECP160R1, "small", "check_public_key"),
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_other_curves_and_profiles_work_in_such_a_build(prime, curve, profile, call, random):
    functions = [name for name in function_names(curve, profile) if name.endswith(call)]
    device = CORE.boot(Model(serial(prime)), functions, library_root())
    assert getattr(cases, call)(device, random, profile, curve)[1]
