"""On each part and optimisation level: right results, one path, nothing left, and interrupts."""

import subprocess
from functools import cache, partial

import pytest

from motecrypt.api import CurveApi, Status, TapeRng
from motecrypt.bench import cases
from motecrypt.curves import P192, P224, P256, P384, SECP160R1, SECP256K1
from motecrypt.errors import CheckError, UserError
from motecrypt.generate.msp430.names import PARTS
from motecrypt.simulate.msp430.build import Build
from motecrypt.simulate.msp430.device import Msp430Device
from motecrypt.simulate.msp430.machine import MULTIPLIER
from motecrypt.sources import library_root, source_files
from motecrypt.tools import run_tool, scratch_folder
from support import model
from support.jobs import Job
from support.msp430 import interrupted_device, residue, traces
from support.mutants import mutant_library
from support.samples import sample

LEVELS = ("-O0", "-O1", "-Os", "-O2", "-O3", "-Oz", "-Os -flto", "-O2 -flto")
NO_MULTIPLIER = "msp430g2553"
LEVELS_WITHOUT_MULTIPLIER = ("-O0", "-O1", "-Os", "-O2", "-Oz", "-O2 -flto")
LONGEST_MASKED = 850
"""The promise of docs/ports/msp430.md."""

full = partial(pytest.param, marks=pytest.mark.full)
levels = pytest.mark.parametrize("level", [it if it == "-Os" else full(it) for it in LEVELS])


@cache
def device_for(function, level="-Os", mcu="msp430f1611", root=None):
    """Give each operation its own firmware, so that -O0 fits. The G2553 gets no multiplier."""
    build = Build(mcu, tuple(level.split()), root or library_root())
    multiplier = 0 if mcu in (NO_MULTIPLIER, None) else MULTIPLIER
    return Msp430Device.with_functions(function.split(), build, multiplier=multiplier)


def operation_traces(operation, curve, random, *build, profile="fast"):
    name = f"mote_{curve.name}_{'small_' * (profile == 'small')}{operation}"
    case = partial(getattr(cases, operation), random=random, profile=profile, curve=curve)
    return traces(device_for(name, *build), case)


@levels
def test_secrets_change_neither_the_path_nor_what_is_left(level, random):
    for curve, operation in [(P256, "keygen"), (P256, "ecdh"), (P256, "sign"), (SECP160R1, "ecdh")]:
        assert operation_traces(operation, curve, random, level) == (1, 1), operation
    assert cases.verify(device_for("mote_p256_verify", level), random)[1]


@pytest.mark.full
@pytest.mark.parametrize("curve", [P192, P224], ids=lambda curve: curve.name)
def test_the_other_tuned_fields_likewise(curve, random):
    assert operation_traces("ecdh", curve, random) == (1, 1)


@pytest.mark.full
@pytest.mark.parametrize("level", ["-O0", "-Os", "-Oz", "-O2 -flto"])
def test_looped_kernels_and_the_small_profile_likewise(level, random):
    assert operation_traces("sign", P384, random, level) == (1, 1)
    assert operation_traces("ecdh", SECP160R1, random, level, profile="small") == (1, 1)


@pytest.mark.full
@pytest.mark.parametrize("level", LEVELS_WITHOUT_MULTIPLIER)
def test_without_a_multiplier_likewise(level, random):
    """The comb and the ladder differ only in C that the builds with a multiplier share."""
    assert operation_traces("sign", SECP160R1, random, level, NO_MULTIPLIER) == (1, 1)


@pytest.mark.parametrize(
    ("level", "mcu"),
    [
        ("-Os", "msp430f1611"),
        *(full(level, "msp430f1611") for level in LEVELS if level != "-Os"),
        *(full(level, NO_MULTIPLIER) for level in LEVELS_WITHOUT_MULTIPLIER),
    ],
)
def test_hashes_likewise(level, mcu, random):
    device = device_for("mote_sha256 mote_sha384 mote_hmac_sha256 mote_hmac_sha384", level, mcu)
    for name in ("sha256", "sha384"):
        for case in (cases.digest, cases.mac):
            assert traces(device, partial(case, name, random=random)) == (1, 1), name


@levels
def test_special_keys_take_the_same_path(level, random):
    curve = SECP160R1
    api = CurveApi(device_for("mote_secp160r1_ecdh", level), curve)
    peer, paths = sample(curve).public, set()
    for value, tape in [(1, b"\0"), (curve.n - 1, b"\xff"), (2, b"\1"), (curve.n // 2, b"\x80")]:
        assert api.ecdh(model.scalar(curve, value), peer, TapeRng(tape))[0] == Status.OK
        paths.add(api.caller.last_run.path)
    assert len(paths) == 1


def signing_steps(device, random):
    """Return the path and the residue of each call in the life of a job."""
    private = random.randbytes(32)
    residue(device)
    job = Job(CurveApi(device, P256), "sign", private, bytes(32), 32, TapeRng(private))
    history, status = [], Status.AGAIN
    while True:
        parts = zip(("registers", "multiplier", "stack"), residue(device), strict=True)
        history.append(dict(parts, path=device.last_run.path))
        if status != Status.AGAIN:
            assert status == Status.OK
            return history
        status = job.step()


@pytest.mark.parametrize("level", ["-Os", full("-O0"), full("-O2 -flto")])
def test_no_step_leaves_a_secret_outside_its_job(level, random):
    device = device_for("mote_p256_sign_start mote_p256_sign_step", level)
    histories = [signing_steps(device, random) for _ in range(2)]
    assert [i for i, (a, b) in enumerate(zip(*histories, strict=True)) if a != b] == []


@pytest.mark.full
@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("port/cpus/msp430.h", "WIPE_BYTES 2", "WIPE_BYTES ", "stack"),
        ("port/cpus/msp430_wipe.c", "defined(MOTE_MSP430_KERNELS)", "0", "multiplier"),
        (
            "port/word.h",
            '__asm__("" : "+r"(value));',
            'if (value) __asm__ volatile("nop");',
            "path",
        ),
    ],
    ids=("stack", "multiplier", "branch"),
)
def test_a_residue_or_a_branch_is_caught(file, old, new, expected, random):
    root = mutant_library(file, old, new)
    device = device_for("mote_p256_sign_start mote_p256_sign_step", "-Os", "msp430f1611", root)
    histories = [signing_steps(device, random) for _ in range(2)]
    differing = {what for a, b in zip(*histories, strict=True) for what in a if a[what] != b[what]}
    assert differing == {expected}


@pytest.mark.parametrize(
    "curve", [SECP160R1, P256, *map(full, (P192, P224, P384))], ids=lambda curve: curve.name
)
def test_handlers_may_use_the_multiplier_and_never_wait_long(curve, random):
    device = interrupted_device([f"mote_{curve.name}_sign"])
    run, matched = cases.sign(device, random, "fast", curve)
    assert matched
    assert 0 < run.longest_masked <= LONGEST_MASKED
    assert run.interrupts > run.cycles // LONGEST_MASKED


@pytest.mark.full
def test_an_unguarded_product_is_caught(random):
    root = mutant_library("generated/msp430/secp160r1_msp430.S", "\tdint\n", "")
    assert not cases.sign(
        interrupted_device(["mote_secp160r1_sign"], root), random, curve=SECP160R1
    )[1]


def test_interrupts_stay_off_where_they_were_off(random):
    device = interrupted_device(["mote_secp160r1_sign"])
    device.interrupts_on = False
    run, matched = cases.sign(device, random, curve=SECP160R1)
    assert (matched, run.interrupts) == (True, 0)


def multiplier_chosen(*options):
    """Return the multiplier's address if the C would call the kernels, and else None."""
    header = library_root() / "port/cpu.h"
    _, text = run_tool(
        "clang-19", "--target=msp430", *options, f"-I{library_root()}", "-dM", "-E", header
    )
    macros = dict(line.split(" ", 2)[1:] for line in text.decode().splitlines())
    return macros["MOTE_MSP430_MULTIPLIER"] if "MOTE_MSP430_KERNELS" in macros else None


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        *((f"-mmcu=msp430{part}", "0x130") for part in ("f1611", "f423a", "i2040")),
        *((f"-mmcu=msp430{part}", None) for part in ("g2553", "f157", "f5529", "fr5969")),
        ("-mhwmult=16bit", None),
        ("-mmcu=msp430f1611 -DMOTE_MSP430_MULTIPLIER=0", None),
        ("-mmcu=msp430f2618 -D__MSP430X_LARGE__", None),
        ("-mmcu=msp430f5529 -DMOTE_MSP430_MULTIPLIER=0x4C0", "0x4C0"),
    ],
)
def test_the_part_chooses_the_code(options, expected):
    assert multiplier_chosen(*options.split()) == expected


@pytest.mark.full
def test_clang_knows_each_listed_part_to_have_the_multiplier():
    for part in PARTS:
        command = ["clang-19", "--target=msp430", f"-mmcu={part}", "-###", "-c", "-xc", "-"]
        assert b'"+hwmult16"' in subprocess.run(command, capture_output=True, check=True).stderr


def test_an_unknown_address_is_refused():
    with pytest.raises(UserError, match="must be the address of MPY"):
        multiplier_chosen("-DMOTE_MSP430_MULTIPLIER=1")


@pytest.mark.full
def test_the_override_must_reach_the_assembly_too(random):
    define = "-DMOTE_MSP430_MULTIPLIER=0x4C0"
    with pytest.raises(UserError, match="undefined symbol: mote_msp430_multiplies_at_4c0"):
        Msp430Device.with_functions(["mote_p256_sign"], Build("msp430f5529", ("-Os", define)))
    # That part's own run-time routines are not at hand, so the compiler multiplies in software.
    build = Build(None, ("-Os", define), assembly_options=(define,))
    device = Msp430Device.with_functions(["mote_p256_sign"], build, multiplier=0x4C0)
    assert cases.sign(device, random)[1]


@pytest.mark.parametrize("curve", [SECP256K1, SECP160R1], ids=lambda curve: curve.name)
@pytest.mark.parametrize("profile", ["fast", "small"])
@pytest.mark.full
def test_a_wrong_override_is_a_fault(curve, profile):
    prefix, good = f"mote_{curve.name}_{'small_' * (profile == 'small')}", sample(curve)
    names = " ".join(prefix + name for name in ("verify", "ecdh", "check_public_key"))
    device = device_for(names, "-Os -DMOTE_MSP430_MULTIPLIER=0x130", NO_MULTIPLIER)
    device.write(MULTIPLIER, b"\xff\x3f" * 8)
    api = CurveApi(device, curve, profile)
    assert api.verify(good.signature, good.public, good.digest) == Status.FAULT
    assert api.ecdh(good.private, good.public) == (Status.FAULT, bytes(curve.field_bytes))
    assert api.check_public_key(good.public) == Status.FAULT


@pytest.mark.full
def test_a_plain_build_is_tuned_and_needs_only_the_usual_routines():
    """Every file, those for other CPUs too, with no option but the part and the folder."""
    folder, root = scratch_folder(), library_root()
    options = ("--target=msp430", "-mmcu=msp430f1611", f"-I{root}", "-c")
    for index, source in enumerate(source_files(root)):
        run_tool("clang-19", *options, source, "-o", folder / f"{index}.o")
    run_tool("ld.lld-19", "-r", *folder.glob("*.o"), "-o", folder / "all")
    needed = run_tool("llvm-nm-19", "-uj", folder / "all")[1].decode().split()
    usual = {
        "mpyi_hw",
        "mpyl_hw",
        "slll",
        "srll",
        "sral",
        "divu",
        "remu",
        "divul",
        "memcpy",
        "memset",
    }
    assert {name.removeprefix("__mspabi_") for name in needed} <= usual
    assert b"mote_mp_montgomery" not in run_tool("llvm-nm-19", folder / "all")[1]


def test_a_changed_register_is_caught():
    source = scratch_folder() / "careless.S"
    source.write_text(".text\n.global careless\ncareless: clr r7\nret\n")
    with pytest.raises(CheckError, match="changed r7"):
        Msp430Device.with_functions(["careless", "mote_p256_sign"], extra=[source]).call("careless")
