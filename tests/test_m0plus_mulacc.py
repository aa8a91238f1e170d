"""The library with MOTE_ARMV6M_MULACC, on the core that has it and on those that do not.

The stock back end's cases and checks serve here too, so they are imported.
"""

from functools import cache
from random import Random

import pytest
import test_armv6m_builds as builds
import test_armv6m_field as field
import test_armv6m_loops as loops
import test_ports as ports

from motecrypt.api import CurveApi, Status, function_names
from motecrypt.bench import Bench, cases
from motecrypt.curves import P192, P224, P256, SECP160R1, SECP256K1
from motecrypt.errors import CheckError, UserError
from motecrypt.generate.calls import profiles_of
from motecrypt.hardware.armv6m.cores import M0PlusCore
from motecrypt.hardware.armv6m.machine import SYSTEM, VerilogMachine, thumb
from motecrypt.hardware.model import Model
from motecrypt.simulate.armv6m.build import CLANG, GCC
from motecrypt.simulate.armv6m.device import CortexDevice, image_with
from motecrypt.simulate.armv6m.field import FieldKernels
from motecrypt.simulate.armv6m.machine import Machine
from motecrypt.simulate.device import EMPTY_MAIN
from motecrypt.simulate.targets import CORES, CORTEX_M0PLUS
from motecrypt.sources import library_root
from motecrypt.tools import run_tool
from support.rtl import mutant
from support.samples import sample

EXTENDED = SYSTEM.having(MULACC=1)
BUILD = M0PlusCore(mulacc=True).build(library_root())
CURVES = (SECP160R1, P192, P224, P256)
PRODUCTS = ("mul", "sqr")

# push {r4, r5, lr}; mov r4, r10; mov r5, r11; mulacc r0, ones; mulshift r1, r2; muls r3, r1;
# mov r10, r4; mov r11, r5; pop {r4, r5, pc}
HANDLER = thumb(0xB530, 0x4654, 0x465D, 0xB8D0, 0xB721, 0x434B, 0x46A2, 0x46AB, 0xBD30)

each_curve = pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)


def on_core(image, system=EXTENDED):
    return CortexDevice(VerilogMachine(image, Model(system)))


@cache
def kernels_image():
    """The extension's own files, with no other part of the library."""
    names = [f"mote_{curve.name}_{kernel}" for curve in CURVES for kernel in PRODUCTS]
    kept = (f"-Wl,-u,{name}" for name in (*names, "mote_word_product", "mote_mp_mul_add"))
    files = sorted((BUILD.root / "generated/armv6m").glob("*mulacc*.S"))
    return BUILD.link_alone(EMPTY_MAIN, *files, *kept)


@cache
def library_image(curve):
    names = [name for profile in profiles_of(curve) for name in function_names(curve, profile)]
    return image_with(names, BUILD)


def api_of(curve, profile="fast"):
    return CurveApi(on_core(library_image(curve)), curve, profile)


@each_curve
@pytest.mark.parametrize("kernel", PRODUCTS)
@pytest.mark.parametrize("count", [8, pytest.param(500, marks=pytest.mark.full)])
def test_products_are_right_and_take_one_path(curve, kernel, count, random):
    kernels, runs = FieldKernels(on_core(kernels_image()), curve), set()
    pairs = field.cases(curve, kernel, random, count)
    for a, b in pairs if count > 8 else random.sample(pairs, min(len(pairs), 150)):
        assert field.is_right(kernels, kernel, a, b), f"{a:#x}, {b:#x}"
        runs.add(kernels.device.last_run)
    assert len(runs) == 1
    a, b = pairs[-1]
    in_place = kernels.run(kernel, a, b, into=0)[0]
    assert in_place % curve.p == field.expected(curve, kernel, a, b)


@pytest.mark.full
def test_the_cases_catch_a_lost_carry_in_the_accumulator(random):
    broken = mutant(EXTENDED, "mote_m0plus_multiplier", "sum[64]}", "sum[64] && !i_shift}")
    for curve in CURVES:
        kernels = FieldKernels(on_core(kernels_image(), broken), curve)
        for kernel in PRODUCTS:
            pairs = field.cases(curve, kernel, random, 8)
            assert not all(field.is_right(kernels, kernel, a, b) for a, b in pairs)


def test_word_products_are_right(random):
    device, words = on_core(kernels_image()), (0, 1, 0xFFFF, 2**31, 2**32 - 1, 0x9E37_79B9)
    for a in words:
        for b in words:
            assert device.enter("mote_word_product", [a, b]) + (device.machine[1] << 32) == a * b
    for length in (1, 13):
        loops.test_multiply_and_add(device, length, random)


@pytest.mark.full
def test_division_and_montgomery_are_right(random):
    device = on_core(image_with((f"mote_{name}" for name in loops.FUNCTIONS), BUILD))
    for has_modulus in (False, True):
        loops.test_transform(device, 9, has_modulus, random)
    loops.test_montgomery(device, P256, random)
    loops.test_small_multiply(device, random)


@pytest.mark.parametrize("thumb_2", [False, True], ids=["m0plus", "m33"])
def test_a_stock_part_traps_at_the_first_product(thumb_2):
    device = CortexDevice(Machine(kernels_image(), CORTEX_M0PLUS, thumb_2=thumb_2))
    with pytest.raises(CheckError, match=r"did not return.*mote_p256_mul"):
        FieldKernels(device, P256).run("mul", 3, 5)


@pytest.mark.full
@pytest.mark.parametrize("profile", ["fast", "small"])
def test_our_stock_core_releases_and_accepts_nothing(profile):
    device, good = on_core(library_image(P256), SYSTEM), sample(P256)
    api = CurveApi(device, P256, profile)
    for call, arguments in [
        (api.ecdh, (good.private, good.public)),
        (api.sign, (good.private, good.digest)),
        (api.verify, (good.signature, good.public, good.digest)),
    ]:
        with pytest.raises(CheckError, match="undefined") as caught:
            call(*arguments)
        address = device.last_run.last_address
        assert f"{address:#x}" in str(caught.value)
        assert device.read(address + 1, 1) in (b"\xb7", b"\xb8")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (("cc", "-DMOTE_ARMV6M_MULACC"), "ARMv6-M core alone"),
        ((*GCC, *BUILD.flags, "-mbig-endian"), "little-endian"),
        ((*GCC, "-mcpu=cortex-m0plus", "-DMOTE_ARMV6M_MULACC=0"), "takes no value"),
    ],
)
def test_a_wrong_use_of_the_option_is_refused(command, complaint):
    with pytest.raises(UserError, match=complaint):
        run_tool(*command, f"-I{BUILD.root}", "-E", BUILD.root / "port/cpu.h")


@pytest.mark.full
def test_clang_assembles_the_kernels(tmp_path, random):
    objects = []
    for source in sorted((BUILD.root / "generated/armv6m").glob("*mulacc*.S")):
        objects.append(tmp_path / f"{source.stem}.o")
        run_tool(*CLANG, *BUILD.flags, "-c", source, "-o", objects[-1])
    kept = [f"-Wl,-u,{f.name}" for f in kernels_image().functions if f.name.startswith("mote_")]
    device = on_core(BUILD.link_alone(EMPTY_MAIN, *objects, *kept))
    for curve in CURVES:
        a, b = (random.randrange(curve.p) for _ in range(2))
        assert all(field.is_right(FieldKernels(device, curve), kernel, a, b) for kernel in PRODUCTS)


@pytest.mark.full
@each_curve
def test_edge_keys_and_points_take_one_path(curve, random):
    api = api_of(curve)
    api.caller.name = "m0plus-mulacc"
    assert len(ports.ecdh_paths(api, random)) == 1


@pytest.mark.full
@each_curve
def test_calls_leave_no_trace_and_a_stored_table_serves(curve, random):
    api, good = api_of(curve), sample(curve)
    assert builds.leaks(api, random) == []
    table = cases.table_for(curve, good.public)
    assert api.verify_precomputed(good.signature, table, good.digest) == Status.OK


@pytest.mark.full
@pytest.mark.parametrize(
    ("curve", "profile"), [(SECP160R1, "small"), (P256, "hardened"), (SECP256K1, "fast")]
)
def test_other_profiles_and_curves_work(curve, profile, random):
    assert cases.sign(api_of(curve).caller, random, profile, curve)[1]


@pytest.mark.full
def test_rsa_works_and_gains():
    ours, stock = (
        Bench(t).measure("rsa1024.public") for t in (CORES["m0plus-mulacc"], CORTEX_M0PLUS)
    )
    assert ours.cycles < stock.cycles


@pytest.mark.full
@pytest.mark.parametrize(("curve", "case"), [(P256, cases.ecdh), (SECP160R1, cases.sign)])
def test_calls_are_right_under_interrupts_that_wait_no_longer(curve, case):
    device = on_core(library_image(curve))
    device.machine.install_handlers(HANDLER)
    device.machine.interrupt_every(151)
    run, matched = case(device, Random(0), "fast", curve)
    assert matched
    assert device.machine.board.interrupts >= run.cycles // 151 - 1
    assert device.machine.board.longest_wait <= 12


def test_a_handler_may_multiply_if_it_keeps_r10_and_r11(random):
    def all_right(handler):
        kernels = FieldKernels(on_core(kernels_image()), P256)
        kernels.device.machine.install_handlers(handler)
        kernels.device.machine.interrupt_every(67)
        pairs = [(random.getrandbits(256), random.getrandbits(256)) for _ in range(40)]
        return all(field.is_right(kernels, "mul", a, b) for a, b in pairs)

    assert all_right(HANDLER)
    assert not all_right(HANDLER.replace(thumb(0x46AB), thumb(0xBF00)))
