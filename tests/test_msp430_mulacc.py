"""The library built for MULACC. test_msp430_kernels.py and test_msp430_rsa.py run its loops."""

from dataclasses import replace
from functools import cache, partial

import pytest

from motecrypt import reference
from motecrypt.api import CurveApi, Status, TapeRng
from motecrypt.bench import Bench, cases
from motecrypt.binary_curves import K163
from motecrypt.curves import P224, P256, P384, SECP160R1, SECP256K1
from motecrypt.errors import CheckError, UserError
from motecrypt.generate.calls import prefix
from motecrypt.generate.msp430.mulacc import OPTION
from motecrypt.generate.msp430.mulacc.fields import radix
from motecrypt.hardware.cores.core import THESIS_CURVES
from motecrypt.hardware.model import Model
from motecrypt.hardware.msp430.lockstep import LockstepMachine
from motecrypt.hardware.msp430.machine import MULACC_SYSTEM, VerilogMachine
from motecrypt.hardware.msp430.rows import MULACC_BUILD
from motecrypt.simulate.msp430.device import Msp430Device, image_with
from motecrypt.simulate.msp430.field import FieldKernels
from motecrypt.simulate.msp430.machine import MULTIPLIER, VECTORS, Machine
from motecrypt.simulate.port import kernel_names
from motecrypt.simulate.targets import CORES
from motecrypt.sources import library_root
from motecrypt.tools import run_tool
from support import model
from support.msp430 import multiplier_state, patterned, traces
from support.msp430_field import failures
from support.msp430_mulacc import mulacc_device, mulacc_image
from support.mutants import mutant_library, trimmed_library
from support.rtl import mutant
from support.samples import sample, special_points, special_scalars, wiped

tuned = pytest.mark.parametrize("curve", THESIS_CURVES, ids=lambda curve: curve.name)

HANDLER = """#include "generated/msp430/mulacc_assembly.h"
    .text
    .global harness_handler
harness_handler:
    .irp n, 4, 5, 6, 7, 14, 15
    push r\\n
    mov #0x4321 + 0x2101 * (\\n % 4) + \\n % 2, r\\n
    .endr
    mov r1, r14
    mov #harness_handler + 8, r15
    sqracc 5, r14, r15
    mov r1, r14
    sub #4, r14
    shiftacc pair, r14
    .irp n, 15, 14, 7, 6, 5, 4
    pop r\\n
    .endr
    reti
"""


def only_fields(root=None):
    return trimmed_library(lambda path: path.match("msp430/[ps][0-9e]*.S"), root)


_fields_root = cache(only_fields)


def field_for(curve, root=None, system=MULACC_SYSTEM):
    return FieldKernels(mulacc_device(kernel_names(curve), root or _fields_root(), system), curve)


@pytest.mark.parametrize(
    ("curve", "count"),
    [(P256, 20), *(pytest.param(curve, 800, marks=pytest.mark.full) for curve in THESIS_CURVES)],
    ids=lambda part: getattr(part, "name", part),
)
def test_field_arithmetic(curve, count, random):
    field = field_for(curve)
    for kernel in ("mul", "sqr", "add", "sub"):
        assert failures(field, kernel, random, count, radix(curve)) == [], kernel


@pytest.mark.full
@tuned
def test_the_masked_choice(curve, random):
    field, paths = field_for(curve), set()
    for into, mask in [(into, mask) for into in range(3) for mask in (False, True)] * 3:
        a, b = (patterned(random, curve.field_bytes) for _ in "ab")
        assert field.run("choose", a, b, into=into, mask=mask)[into] == (b if mask else a)
        paths.add(field.device.last_run.path)
    assert len(paths) == 1


@pytest.mark.full
@pytest.mark.parametrize(
    ("curve", "kernel", "old", "new"),
    [
        (P256, "add", "addc r11, r9", "addc #0, r9"),
        (P256, "sub", "subc r11, r9", "subc #0, r9"),
        (SECP160R1, "mul", "\tbit #1, r4\n\trrc r5\n", ""),
    ],
    ids=("sum's prediction", "difference's prediction", "last wrap"),
)
def test_a_rare_lost_carry_is_caught(curve, kernel, old, new, random):
    root = only_fields(mutant_library(f"generated/msp430/{curve.name}_mulacc_msp430.S", old, new))
    assert failures(field_for(curve, root), kernel, random, 800, radix(curve))


@pytest.mark.full
def test_a_fault_in_the_core_is_caught(random):
    system = mutant(MULACC_SYSTEM, "mote_msp430_accumulator", "{16{i_accumulator[63]}}", "16'b0")
    assert failures(field_for(P224, system=system), "mul", random, 20, radix(P224))


@cache
def api_for(curve):
    calls = ("ecdh", "sign", "verify", "verify_precomputed", "public_key")
    return CurveApi(mulacc_device([f"mote_{curve.name}_{call}" for call in calls]), curve)


@pytest.mark.full
@tuned
def test_edge_keys_and_points_take_one_path(curve, random):
    api, paths = api_for(curve), set()
    peers = [model.encode(curve, point) for point in special_points(curve)]
    for index, value in enumerate([*special_scalars(curve)[:6], random.randrange(1, curve.n)]):
        private, peer = model.scalar(curve, value), peers[index % len(peers)]
        rng = TapeRng((random.randbytes(96), bytes(96), b"\xff" * 96)[index % 3])
        assert api.ecdh(private, peer, rng) == (Status.OK, reference.ecdh(private, peer, curve))
        paths.add(api.caller.last_run.path)
        assert api.public_key(private) == (Status.OK, reference.public_key(private, curve))
    assert len(paths) == 1


@pytest.mark.full
@tuned
def test_signatures_stored_tables_and_refusals(curve):
    api, good = api_for(curve), sample(curve)
    assert api.sign(good.private, good.digest) == (Status.OK, good.signature)
    table = cases.table_for(curve, good.public)
    assert api.verify_precomputed(good.signature, table, good.digest) == Status.OK
    assert api.verify_precomputed(good.signature, table, good.digest[::-1]) == Status.BAD_SIGNATURE
    off_curve = good.public[:-1] + bytes([good.public[-1] ^ 1])
    assert api.ecdh(good.private, off_curve) == (Status.BAD_PUBLIC_KEY, wiped(good.secret))


@pytest.mark.full
@pytest.mark.parametrize(
    ("curve", "profile", "call"),
    [
        *((curve, "fast", call) for curve in (SECP160R1, P256) for call in ("ecdh", "sign")),
        (SECP256K1, "fast", "ecdh"),
        (P384, "fast", "sign"),
        (P384, "fast", "public_key"),
        (K163, "fast", "sign"),
        (SECP160R1, "small", "ecdh"),
        (P256, "hardened", "ecdh"),
    ],
    ids=lambda part: getattr(part, "name", part),
)
def test_secrets_change_neither_the_path_nor_what_is_left(curve, profile, call, random):
    device = mulacc_device([f"{prefix(curve, profile)}{call}"])
    case = partial(getattr(cases, call), random=random, profile=profile, curve=curve)
    assert traces(device, case) == (1, 1)
    assert multiplier_state(device.machine) == (0, 0)


@pytest.mark.full
def test_a_word_left_in_the_multiplier_is_caught(random):
    root = mutant_library("port/cpus/msp430_wipe.c", ".word 0x1c0c", "nop")
    device = mulacc_device(["mote_secp160r1_ecdh"], root)
    assert traces(device, partial(cases.ecdh, random=random, curve=SECP160R1)) == (1, 2)


@pytest.mark.full
@pytest.mark.parametrize("row", ["rsa1024.public", "rsa1024.private", "p224.import_public_key"])
def test_other_rows_match_their_references(row):
    assert Bench(CORES["msp430-mulacc"]).measure(row).cycles


def interrupted(curve, handler, folder):
    """The lockstep also ends a run that touches the multiplier's addresses."""
    (source := folder / "handler.S").write_text(handler)
    image = mulacc_image([f"mote_{curve.name}_sign", "harness_handler"], extra=[source])
    device = Msp430Device(LockstepMachine(image, Model(MULACC_SYSTEM)))
    device.write(VECTORS, device.symbols["harness_handler"].to_bytes(2, "little"))
    device.machine.interrupt_every(151, VECTORS)
    return device


@pytest.mark.full
@tuned
def test_a_handler_may_use_the_extension_and_is_never_masked(curve, tmp_path, random):
    run, matched = cases.sign(interrupted(curve, HANDLER, tmp_path), random, "fast", curve)
    assert matched
    assert run.longest_masked == 0
    assert run.interrupts >= run.cycles // 151 - 1


@pytest.mark.full
def test_a_handler_that_loses_the_accumulator_is_caught(tmp_path, random):
    careless = HANDLER.replace("    reti", "    addacc at, r1\n    reti")
    device = interrupted(SECP160R1, careless, tmp_path)
    device.machine.longest_run = 4_000_000
    with pytest.raises(CheckError):
        cases.sign(device, random, "fast", SECP160R1)


@pytest.mark.full
@pytest.mark.parametrize("kind", [VerilogMachine, Machine], ids=("stock core", "simulator"))
def test_a_cpu_without_the_extension_stops_at_its_first_product(kind, random):
    for call in ("ecdh", "verify"):
        device = Msp430Device(kind(mulacc_image([f"mote_secp160r1_{call}"])))
        with pytest.raises(CheckError, match=r"lacks.* in mote_secp160r1_(mul|sqr)$"):
            getattr(cases, call)(device, random, "fast", SECP160R1)


@pytest.mark.full
def test_a_cpu_that_ignores_the_instructions_gets_a_fault():
    ignoring = mutant(MULACC_SYSTEM, "mote_msp430_mulacc", "multiply || add || shift;", "1'b0;")
    device = mulacc_device(["mote_secp160r1_ecdh", "mote_secp160r1_verify"], system=ignoring)
    api, good = CurveApi(device, SECP160R1), sample(SECP160R1)
    assert api.ecdh(good.private, good.public) == (Status.FAULT, wiped(good.secret))
    assert api.verify(good.signature, good.public, good.digest) == Status.FAULT


def multiplier_users(image):
    """Name the functions with an instruction whose second or third word is such an address."""
    machine, addresses = Machine(image), range(MULTIPLIER, MULTIPLIER + 16, 2)
    return {
        function.name
        for function in image.functions
        for at in range(function.address, function.address + function.size, 2)
        if (machine.word(at) & 0xF08F == 0x4082 or machine.word(at) & 0xFF30 == 0x4210)
        and machine.word(at + 2) in addresses
    } | {name for name in image.symbols if name.endswith("_hw")}


@pytest.mark.full
def test_no_code_for_the_multiplier_is_linked():
    calls = ["mote_p256_sign", "mote_p256_verify", "mote_p256_small_ecdh", "mote_rsa_private"]
    assert multiplier_users(mulacc_image(calls)) == set()
    assert {"mote_msp430_word_product", "__mspabi_mpyi_hw"} < multiplier_users(image_with(calls))


@pytest.mark.full
def test_c_and_assembly_must_agree():
    with pytest.raises(UserError, match="mote_msp430_has_mulacc"):
        image_with(["mote_secp160r1_ecdh"], replace(MULACC_BUILD, assembly_options=()))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (f"--target=msp430 -D{OPTION}=0", "takes no value"),
        (f"--target=msp430 -D{OPTION} -mmcu=msp430f1611", "replaces the multiplier"),
        (f"--target=msp430 -D{OPTION} -DMOTE_MSP430_MULTIPLIER=0x4C0", "replaces the multiplier"),
        (f"--target=msp430 -D{OPTION} -DMOTE_WORD_BITS=8", "16-bit words"),
        (f"--target=armv6m-none-eabi -D{OPTION}", "MSP430 core alone"),
    ],
)
def test_a_wrong_use_of_the_option_is_named(options, complaint):
    root = library_root()
    with pytest.raises(UserError, match=complaint):
        run_tool("clang-19", *options.split(), f"-I{root}", "-E", root / "port/cpu.h")
