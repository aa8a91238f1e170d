"""On each part and optimisation level: right results, one path, a clean stack, and interrupts."""

from functools import cache, partial

import pytest

from motecrypt import reference
from motecrypt.api import CurveApi, Status, TapeRng
from motecrypt.bench import cases
from motecrypt.curves import CURVES, P256, SECP160R1
from motecrypt.errors import CheckError
from motecrypt.simulate.avr.build import Build
from motecrypt.simulate.avr.device import AvrDevice
from motecrypt.simulate.avr.profile import by_instruction_class
from motecrypt.simulate.device import EMPTY_MAIN
from motecrypt.simulate.targets import ATMEGA128, ATMEGA328P, ATMEGA2560
from motecrypt.tools import scratch_folder
from support import model
from support.avr import NO_MULTIPLIER, TIMER, device_with_timer, functions_for
from support.jobs import Job
from support.mutants import mutant_library


def linked_at(address):
    return Build(ATMEGA2560.name, ("-Os", f"-Wl,--section-start=.text={address:#x}"))


FIRMWARES = {
    **{
        "".join(options): (ATMEGA128, Build(ATMEGA128.name, options))
        for options in [
            ("-O0",),
            ("-O1",),
            ("-Os",),
            ("-O2",),
            ("-O3",),
            ("-Os", "-flto"),
            ("-O2", "-flto"),
        ]
    },
    "atmega328p": (ATMEGA328P, Build(ATMEGA328P.name)),
    "atmega2560": (ATMEGA2560, Build(ATMEGA2560.name)),
    "atmega2560-across-64K": (ATMEGA2560, linked_at(0xF600)),
    "atmega2560-across-128K": (ATMEGA2560, Build(ATMEGA2560.name), 120 * 1024),
    "atmega2560-above-192K": (ATMEGA2560, linked_at(0x31000)),
}
QUICK = ("-O0", "-Os", "-O2-flto", "atmega328p", "atmega2560-across-64K", "atmega2560-above-192K")


def firmwares(names=FIRMWARES, quick=QUICK):
    """Each compiles the library anew, so CI takes the extremes."""
    params = [it if it in quick else pytest.param(it, marks=pytest.mark.full) for it in names]
    return pytest.mark.parametrize("firmware", params)


SECRET_CASES = [
    cases.keygen,
    cases.public_key,
    cases.ecdh,
    cases.sign,
    cases.sha256,
    cases.hmac_sha256,
]
CASES = [*SECRET_CASES, cases.check_public_key, cases.verify]


@cache
def device_for(target, build, padding=0):
    """padding is the size of other constants, which the linker puts first."""
    source = scratch_folder() / "padding.S"
    source.write_text(f'.section .progmem.data,"a"\n.global pad\npad: .space {padding + 2}\n')
    return AvrDevice.with_functions(target, (*functions_for(target), "pad"), build, extra=[source])


def traces(device, random, case, count=2, profile="fast"):
    """Return the paths of some checked runs, and what each left in the registers and free RAM."""
    machine, paths, residues = device.machine, set(), set()
    for _ in range(count):
        machine.write(device.free_ram, bytes(machine.target.ram_end - device.free_ram))
        run, matched = case(device, random, profile)
        assert matched
        free_ram = machine.read(device.buffers_end, machine.target.ram_end - device.buffers_end)
        paths.add(run.path)
        residues.add((machine.read(0, 32), free_ram))
    return paths, residues


@pytest.mark.parametrize(
    ("firmware", "count"),
    [
        *((name, 3) for name in QUICK),
        *(pytest.param(name, 12, marks=pytest.mark.full) for name in FIRMWARES),
    ],
)
def test_secrets_change_neither_the_path_nor_what_is_left_behind(firmware, count, random):
    device = device_for(*FIRMWARES[firmware])
    for case in SECRET_CASES:
        paths, residues = traces(device, random, case, count)
        assert len(paths) == 1, case.__name__
        assert len(residues) == 1, case.__name__


@pytest.mark.full
@pytest.mark.parametrize("firmware", ["-O0", "-O2-flto"])
@pytest.mark.parametrize("curve", [c for c in CURVES if c != P256], ids=lambda c: c.name)
def test_so_it_is_on_the_other_curves(firmware, curve, random):
    target, build = FIRMWARES[firmware]
    names = [f"mote_{curve.name}_{call}" for call in ("ecdh", "sign")]
    device = AvrDevice.with_functions(target, names, build)
    for case in (cases.ecdh, cases.sign):
        paths, residues = traces(device, random, partial(case, curve=curve))
        assert (len(paths), len(residues)) == (1, 1), case.__name__


@firmwares()
def test_verification(firmware, random):
    device = device_for(*FIRMWARES[firmware])
    assert cases.check_public_key(device, random)[1]
    assert cases.verify(device, random)[1]


@pytest.mark.parametrize(
    "firmware", ["-O0", "-O2-flto", "atmega2560-across-64K", "atmega2560-above-192K"]
)
def test_encodings_and_precomputed_verification(firmware, random):
    device = device_for(*FIRMWARES[firmware])
    assert cases.verify_precomputed(device, random)[1]
    assert cases.import_public_key(device, random)[1]
    assert cases.import_public_key(device, random, "small")[1]


@pytest.mark.full
@firmwares([name for name in FIRMWARES if name != "atmega328p"], quick=["-Os"])
def test_the_small_profile_has_one_path_and_leaves_nothing(firmware, random):
    device = device_for(*FIRMWARES[firmware])
    for case in (cases.keygen, cases.public_key, cases.ecdh, cases.sign):
        paths, residues = traces(device, random, case, profile="small")
        assert (len(paths), len(residues)) == (1, 1), case.__name__
    assert cases.verify(device, random, "small")[1]


@pytest.mark.full
def test_the_small_profile_with_a_timer_on_the_atmega328p(random):
    names = ("mote_p256_small_sign", "harness_start_timer")
    device = AvrDevice.with_functions(ATMEGA328P, names, extra=[TIMER])
    device.call("harness_start_timer", 499)
    assert cases.sign(device, random, "small")[1]


@pytest.mark.parametrize(
    ("firmware", "profile"),
    [
        *((name, "fast") for name in ("-O0", "-Os")),
        *(pytest.param(name, "fast", marks=pytest.mark.full) for name in ("-O2", "-Os-flto")),
        pytest.param("-Os", "small", marks=pytest.mark.full),
    ],
)
def test_special_secrets_take_the_same_path(firmware, profile, random):
    device = device_for(*FIRMWARES[firmware])
    api, n = CurveApi(device, P256, profile), P256.n
    peers = [model.encode(P256, point) for point in (P256.base, model.lift(P256, 0))]
    paths = {"ecdh": set(), "public_key": set(), "sign": set()}
    for i, value in enumerate([1, n - 1, 2, n - 2, n // 2, 2**256 - n, random.randrange(n)]):
        private, tape = (
            model.scalar(P256, value),
            [bytes(64), b"\xff" * 64, random.randbytes(64)][i % 3],
        )
        for name, inputs in [
            ("ecdh", [peers[i % 2]]),
            ("public_key", []),
            ("sign", [tape[:1] * 32]),
        ]:
            assert getattr(api, name)(private, *inputs, TapeRng(tape))[0] == Status.OK
            paths[name].add(device.last_run.path)
    assert [len(found) for found in paths.values()] == [1, 1, 1]


@firmwares(["-O0", "-Os", "-O2", "-Os-flto"])
def test_no_step_leaves_a_secret_outside_its_job(firmware, random):
    device = device_for(*FIRMWARES[firmware])
    machine, peer, histories = device.machine, model.encode(P256, P256.base), []

    def residue():
        free = machine.read(device.buffers_end, machine.target.ram_end - device.buffers_end)
        machine.write(device.free_ram, bytes(machine.target.ram_end - device.free_ram))
        return machine.read(0, 32), free

    for private in (random.randbytes(32), random.randbytes(32)):
        residue()
        history = []
        for operation, inputs in [("ecdh", [peer]), ("sign", [bytes(32), 32])]:
            job = Job(CurveApi(device, P256), operation, private, *inputs, TapeRng(private))
            history.append(residue())
            while job.step() == Status.AGAIN:
                history.append(residue())
        histories.append(history)
    assert [i for i, (a, b) in enumerate(zip(*histories, strict=True)) if a != b] == []


@pytest.mark.full
@firmwares(["-Os", "-O2-flto", "atmega328p", "atmega2560"], quick=["-Os"])
def test_with_a_timer_interrupt_throughout(firmware, random):
    device = device_with_timer(*FIRMWARES[firmware], period=499)
    for case in CASES:
        before = device.machine.read(device.symbols["harness_ticks"], 4)
        run, matched = case(device, random)
        after = device.machine.read(device.symbols["harness_ticks"], 4)
        assert matched
        assert (
            int.from_bytes(after, "little") - int.from_bytes(before, "little") > run.cycles // 510
        )


def test_the_comb_really_straddles_64_kilobytes():
    start = device_for(*FIRMWARES["atmega2560-across-64K"]).symbols["mote_p256_comb"]
    assert start < 0x10000 < start + 4096


@pytest.mark.full
@pytest.mark.parametrize(
    "case",
    [
        cases.hmac_sha256,
        pytest.param(partial(cases.public_key, curve=SECP160R1), id="secp160r1"),
        *(
            pytest.param(case, marks=pytest.mark.full)
            for case in (cases.public_key, cases.sign, cases.ecdh)
        ),
    ],
)
def test_part_without_a_multiplier(case, random):
    names = (*functions_for(ATMEGA128), "mote_secp160r1_public_key")
    device = AvrDevice.with_functions(ATMEGA128, names, NO_MULTIPLIER)
    paths, residues = traces(device, random, case)
    assert (len(paths), len(residues)) == (1, 1)
    assert "multiply" not in [share.name for share in by_instruction_class(device.machine)]


@pytest.mark.full
def test_verification_without_a_multiplier():
    private, digest = bytes(range(1, 33)), bytes(range(32))
    api = CurveApi(device_for(ATMEGA128, NO_MULTIPLIER), P256)
    signature, public = reference.sign(private, digest), reference.public_key(private)
    assert api.verify(signature, public, digest) == Status.OK


@pytest.mark.parametrize(
    "mcu",
    [
        "attiny1634",
        *(
            pytest.param(it, marks=pytest.mark.full)
            for it in ("at90usb162", "atmega88", "atxmega128a1")
        ),
    ],
)
def test_other_parts_link(mcu):
    image = Build(mcu).link(EMPTY_MAIN, keep=["mote_hmac_sha256"])
    assert "mote_sha256_compress" in image.symbols


def mutant(file, old, new):
    return Build(ATMEGA128.name, root=mutant_library(file, old, new))


def test_a_secret_branch_is_caught(random):
    build = mutant("curve/ladder.c", "e->part = bit;", "if (changed) { e->part = bit; }")
    assert len(traces(device_for(ATMEGA128, build), random, cases.ecdh)[0]) == 2


def test_a_secret_left_on_the_stack_is_caught(random):
    deep = "{ volatile mote_word deep[200]; deep[0] = *mote_register(e, MOTE_K); (void)deep; }"
    build = mutant("curve/ladder.c", "e->part = bit;", f"e->part = bit; {deep}")
    assert len(traces(device_for(ATMEGA128, build), random, cases.ecdh)[1]) == 2


def test_a_lost_register_is_caught(random):
    build = mutant("generated/avr/sha256_avr.S", "pop r2\n", "pop r0\n")
    with pytest.raises(CheckError, match="changed r2"):
        cases.sha256(device_for(ATMEGA128, build), random)


def test_data_below_the_stack_pointer_is_caught(random):
    below_stack = "push r5\npop r5\nin r26, IO_SPL\nin r27, IO_SPH\nld r5, X\n"
    planted = f"push r26\npush r27\n{below_stack}pop r27\npop r26\nstd Y+35, r5\n"
    build = mutant("generated/avr/sha256_avr.S", "std Y+35, r5\n", planted)
    assert cases.hmac_sha256(device_for(ATMEGA128, build), random)[1]
    assert not cases.hmac_sha256(device_with_timer(ATMEGA128, build, period=499), random)[1]
