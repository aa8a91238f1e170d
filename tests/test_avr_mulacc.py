"""The AVR's kernels for its two multiply-accumulate extensions, on the core in Verilog."""

from functools import cache
from itertools import cycle
from pathlib import Path
from random import Random

import pytest

from motecrypt import reference
from motecrypt.api import CurveApi, Status, TapeRng
from motecrypt.bench import cases
from motecrypt.binary_curves import K163
from motecrypt.curves import P192, P256, SECP160R1, SECP256K1
from motecrypt.errors import CheckError, UserError
from motecrypt.generate.avr import EXTENDED_CURVES
from motecrypt.generate.avr.mulacc.mode import LONGEST_HOLD
from motecrypt.generate.calls import prefix
from motecrypt.hardware.avr import products
from motecrypt.hardware.avr.cores import CORES
from motecrypt.hardware.avr.machine import MODE, STATUS, VerilogMachine
from motecrypt.hardware.model import Model
from motecrypt.operands import TOP, landmarks, patterned
from motecrypt.prove import solver
from motecrypt.prove.contract import Operation
from motecrypt.prove.engine import prove
from motecrypt.prove.field import Mistake, Mutant
from motecrypt.simulate.avr.device import AvrDevice, image_with
from motecrypt.simulate.avr.field import FieldKernels
from motecrypt.simulate.avr.image import read_image
from motecrypt.simulate.avr.machine import Machine
from motecrypt.simulate.targets import ATMEGA128
from motecrypt.sources import library_root
from motecrypt.tools import run_tool, scratch_folder
from support import model
from support.avr_field import is_right, operands, residues
from support.mulacc_proof import ANY_REGISTER, OUT_TO_MODE, Field, GuraMachine, ThesisMachine
from support.rtl import mutant
from support.samples import sample, special_points, special_scalars

MULACC, CARRY = "avr-mulacc", "avr-carry-mulacc"
OPTIONS = {MULACC: "-DMOTE_AVR_MULACC", CARRY: "-DMOTE_AVR_CARRY_MULACC"}
SEMANTICS = {MULACC: ThesisMachine, CARRY: GuraMachine}
HANDLER, WHOLE = (
    Path(__file__).parent / "support" / name for name in ("mulacc_avr.S", "p256_whole_avr.S")
)
INTERRUPTS_ON = b"\x80"
ADC, SBC = 0x1C00, 0x0800

full = pytest.mark.full
both_cores = pytest.mark.parametrize("core", OPTIONS)
both_kernels = pytest.mark.parametrize("kernel", ["mul", "sqr"])


def settings(*quick):
    return pytest.mark.parametrize(
        ("core", "curve"),
        [
            pytest.param(
                core, curve, id=f"{core}-{curve.name}", marks=() if (core, curve) in quick else full
            )
            for core in OPTIONS
            for curve in EXTENDED_CURVES
        ],
    )


@cache
def kernel_image(core, curve):
    """Link one curve's kernels, without the rest of the library."""
    root, folder = library_root(), scratch_folder()
    (folder / "main.s").write_text(".global main\nmain: ret\n")
    sources = [folder / "main.s", root / f"generated/avr/{curve.name}_mulacc_avr.S", HANDLER]
    sources += [WHOLE] if curve is P256 else []
    options = ("-mmcu=atmega128", OPTIONS[core], f"-I{root}")
    run_tool("avr-gcc", *options, *sources, "-o", folder / "kernels.elf")
    return read_image(folder / "kernels.elf")


def booted(image, core):
    """The stock part is simavr's."""
    if core == ATMEGA128.name:
        return AvrDevice(Machine(image, ATMEGA128))
    return AvrDevice(VerilogMachine(image, Model(CORES[core].system(P256))))


def kernels_on(core, curve):
    return FieldKernels(booted(kernel_image(core, curve), core), curve)


def library_image(core, *functions):
    build = CORES[core].build(P256, library_root())
    return image_with([*functions, "__vector_1"], build, [HANDLER])


def api_on(core, curve, *calls):
    functions = (f"mote_{curve.name}_{call}" for call in calls)
    return CurveApi(booted(library_image(core, *functions), core), curve)


def interrupt(machine, period):
    machine.write(STATUS, INTERRUPTS_ON)
    machine.interrupt_every(period)


def opcodes(image, name):
    (function,) = (function for function in image.functions if function.name == name)
    addresses = range(function.address, function.address + function.size, 2)
    return [(address, image.opcode(address)) for address in addresses]


def carries(image, name):
    found = [item for item in opcodes(image, name) if item[1] & 0xFC00 in (ADC, SBC)]
    assert found
    return found


def without_carry(opcode):
    return (opcode ^ 0x1000).to_bytes(2, "little")


@both_kernels
@settings((MULACC, P256))
def test_arithmetic_on_one_path(core, curve, kernel):
    kernels, paths = kernels_on(core, curve), set()
    found = operands(curve, kernel, 100)[:: 3 if kernel == "mul" else 1]
    for (a, b), into in zip(found, cycle((0, 1, 2)), strict=False):
        assert is_right(kernels, kernel, a, b, into), f"{a:#x}, {b:#x}"
        paths.add(kernels.device.last_run.path)
    for into in (0, 2):
        assert is_right(kernels, kernel, 256**curve.field_bytes - 1, None, into)
    assert len(paths) == 1
    assert kernels.device.machine.read(MODE, 1) == b"\0"


@both_kernels
@settings((MULACC, P256))
def test_interrupts_wait_no_longer_than_the_bound(core, curve, kernel, random):
    """With a period of 1, a handler runs wherever one can."""
    kernels, bits = kernels_on(core, curve), 8 * curve.field_bytes
    for period in (1, 61, 97):
        interrupt(kernels.device.machine, period)
        assert is_right(kernels, kernel, random.getrandbits(bits), random.getrandbits(bits))
        run = kernels.device.last_run
        assert run.interrupts
        assert 0 < run.longest_masked <= LONGEST_HOLD


def test_a_kernel_that_never_pauses_is_caught():
    kernels = kernels_on(MULACC, P256)
    machine = kernels.device.machine
    found = opcodes(machine.image, "mote_p256_mul")
    for address in [at for at, opcode in found if opcode & ~ANY_REGISTER == OUT_TO_MODE][1:-1]:
        machine.program(address, bytes(2))
    assert is_right(kernels, "mul", 3, 5)
    assert kernels.device.last_run.longest_masked > LONGEST_HOLD


def whole_products(count):
    """Return patterns, and products whose result is a pattern or lies at the quotient's marks."""
    random, p, marks = Random("whole"), P256.p, landmarks()
    found = [low + high * TOP for low in (0, TOP - 1) for high in marks]
    for _ in range(count):
        found.append(patterned(random) + patterned(random) * TOP)
        for result in (patterned(random), random.choice(marks)):
            start = random.choice((found[-1], random.getrandbits(512)))
            outside = start - (start >> 128) % TOP * 2**128
            found.append(outside + (result - outside * pow(2, -128, p)) % p * 2**128)
    return found


def reduces(kernels, product):
    return (kernels.run("whole", product % TOP, product // TOP)[2] * 2**128 - product) % P256.p == 0


def test_p256s_reduction_of_any_512_bits():
    kernels = FieldKernels(booted(kernel_image(MULACC, P256), ATMEGA128.name), P256)
    for product in whole_products(300):
        assert reduces(kernels, product), f"{product:#x}"


@full
def test_these_products_catch_every_lost_carry_of_the_reduction():
    kernels = FieldKernels(booted(kernel_image(MULACC, P256), ATMEGA128.name), P256)
    machine, found = kernels.device.machine, whole_products(10_000)
    for address, opcode in carries(machine.image, "mote_p256_mulacc_reduction"):
        machine.program(address, without_carry(opcode))
        catch = next((i for i, case in enumerate(found) if not reduces(kernels, case)), None)
        assert catch is not None, hex(address)
        found.insert(0, found.pop(catch))
        machine.program(address, opcode.to_bytes(2, "little"))


@full
@pytest.mark.parametrize(
    ("core", "curve", "operation"),
    [
        pytest.param(core, curve, operation, id=f"{core}-{curve.name}-{operation.value}")
        for core in OPTIONS
        for curve in EXTENDED_CURVES
        for operation in (Operation.MUL, Operation.SQR)
        # The prover cannot bound the carry that the second of three strips drops.
        if (core, operation) != (CARRY, Operation.SQR) or curve in (SECP160R1, P192)
    ],
)
def test_proof(core, curve, operation, monkeypatch):
    monkeypatch.setattr(solver, "_EFFORT", 20_000_000)
    field = Field(curve, kernel_image(core, curve), SEMANTICS[core])
    assert prove(field.kernel(operation), search=False).proved


@full
@both_cores
def test_the_proof_and_the_operands_refuse_a_lost_carry(core):
    image = kernel_image(core, P192)
    address, opcode = carries(image, "mote_p192_sqr")[7]
    fault = Mutant(Mistake.CARRY, address, without_carry(opcode))
    kernel = Field(P192, image, SEMANTICS[core]).kernel(Operation.SQR, fault)
    assert not prove(kernel, search=False).proved
    kernels = kernels_on(core, P192)
    kernels.device.machine.program(address, fault.code)
    assert not all(is_right(kernels, "sqr", *pair) for pair in operands(P192, "sqr", 100))


@full
def test_a_narrow_accumulator_is_caught():
    design = mutant(
        CORES[MULACC].system(P256), "mote_avr_multiplier", "{sum[23:16], ", "{5'b0, sum[18:16], "
    )
    device = AvrDevice(VerilogMachine(kernel_image(MULACC, P256), Model(design)))
    assert not is_right(FieldKernels(device, P256), "mul", TOP - 1, TOP - 1)
    with pytest.raises(CheckError, match="differs from the reference"):
        products.operand_caching(design)


@pytest.mark.parametrize(
    ("core", "row"),
    [
        (MULACC, "mul160.operand-caching"),
        pytest.param(CARRY, "mul160.hybrid", marks=full),
        pytest.param(CARRY, "montgomery528", marks=full),
    ],
)
def test_a_bare_product_counts_its_18_saved_registers_apart(core, row):
    figures = CORES[core].own_rows[row]()
    each = 2 if CORES[core].fast else 4
    assert figures.extra["with_saving"] == figures.cycles + 18 * each


@full
@pytest.mark.parametrize("row", [products.hybrid, products.montgomery_product])
def test_a_bare_product_on_the_wrong_core_is_caught(row):
    with pytest.raises(CheckError, match="differs from the reference"):
        row(CORES[MULACC].system(P256))


@both_kernels
@pytest.mark.parametrize(
    ("built_for", "core"),
    [
        *((built_for, ATMEGA128.name) for built_for in OPTIONS),
        (CARRY, MULACC),
        pytest.param(MULACC, CARRY, marks=full),
        *(pytest.param(built_for, "avr-bitserial", marks=full) for built_for in OPTIONS),
    ],
)
def test_a_kernel_stops_on_a_core_without_its_extension(built_for, core, kernel):
    kernels = FieldKernels(booted(kernel_image(built_for, P256), core), P256)
    with pytest.raises(CheckError, match=f"halted in mote_p256_{kernel}"):
        kernels.run(kernel, 3, 5)


@full
@both_cores
@pytest.mark.parametrize("call", ["keygen", "ecdh", "sign", "verify", "verify_precomputed"])
def test_a_call_stops_on_a_stock_part(core, call, random):
    device = booted(library_image(core, f"mote_secp160r1_{call}"), ATMEGA128.name)
    with pytest.raises(CheckError, match=r"halted in mote_secp160r1_(mul|sqr)"):
        getattr(cases, call)(device, random, "fast", SECP160R1)


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("cc -DMOTE_AVR_MULACC", "AVR core alone"),
        ("avr-gcc -mmcu=atmega103 -DMOTE_AVR_CARRY_MULACC", "AVR core alone"),
        ("avr-gcc -mmcu=atmega328p -DMOTE_AVR_MULACC", "-mmcu=atmega128"),
        ("avr-gcc -mmcu=atmega128 -DMOTE_AVR_MULACC=0", "take no value"),
        ("avr-gcc -mmcu=atmega128 -DMOTE_AVR_MULACC -DMOTE_AVR_CARRY_MULACC", "one extension"),
    ],
)
def test_a_wrong_option_is_refused(command, complaint):
    root = library_root()
    with pytest.raises(UserError, match=complaint):
        run_tool(*command.split(), "-E", f"-I{root}", root / "port/cpu.h")


@full
@pytest.mark.parametrize(("core", "curve"), [(MULACC, P256), (CARRY, SECP160R1)])
def test_edge_keys_and_points_take_one_path(core, curve, random):
    api, paths = api_on(core, curve, "ecdh"), set()
    for value, point in zip(special_scalars(curve)[:4], special_points(curve), strict=False):
        private, peer = model.scalar(curve, value), model.encode(curve, point)
        result = api.ecdh(private, peer, TapeRng(random.randbytes(96)))
        assert result == (Status.OK, reference.ecdh(private, peer, curve))
        paths.add(api.caller.last_run.path)
    assert len(paths) == 1


@full
@both_cores
def test_calls_under_frequent_interrupts(core):
    api, good = api_on(core, SECP160R1, "ecdh", "sign"), sample(SECP160R1)
    interrupt(api.caller.machine, 131)
    assert api.sign(good.private, good.digest) == (Status.OK, good.signature)
    assert api.ecdh(good.private, good.public) == (Status.OK, good.secret)
    run = api.caller.last_run
    assert run.longest_masked <= LONGEST_HOLD < run.interrupts


@full
@both_cores
def test_a_stored_table_still_verifies(core):
    api, good = api_on(core, P256, "verify_precomputed"), sample(P256)
    table = cases.table_for(P256, good.public)
    assert api.verify_precomputed(good.signature, table, good.digest) == Status.OK


@full
@both_cores
def test_no_secret_is_left_behind(core, random):
    device = api_on(core, SECP160R1, "public_key").caller
    assert len(residues(device, SECP160R1, random, cases.public_key)) == 1


@full
@both_cores
@pytest.mark.parametrize(
    ("curve", "profile"), [(P256, "small"), (P256, "hardened"), (SECP256K1, "fast"), (K163, "fast")]
)
def test_the_rest_of_the_library_still_works(core, curve, profile, random):
    device = booted(library_image(core, f"{prefix(curve, profile)}check_public_key"), core)
    assert cases.check_public_key(device, random, profile, curve)[1]
