"""Whole calls of the library as it is built for cc1010-mulacc."""

import re
from pathlib import Path

import pytest

from motecrypt import reference
from motecrypt.api import CurveApi, Status, TapeRng
from motecrypt.bench import Bench, cases
from motecrypt.binary_curves import K163
from motecrypt.curves import P192, P224, P256, SECP160R1
from motecrypt.errors import CheckError
from motecrypt.generate.mcs51.mulacc.instruction import OPCODE
from motecrypt.hardware.mcs51.machine import ModelMachine
from motecrypt.simulate.mcs51.build import link
from motecrypt.simulate.mcs51.device import Mcs51Device
from motecrypt.simulate.mcs51.image import read_image
from motecrypt.simulate.mcs51.machine import DPL, Machine
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import CC1010, CORES
from motecrypt.sources import library_root
from motecrypt.timing.catalogue import select
from motecrypt.timing.paths import PathChecker
from support import model
from support.command import motecrypt, run_shell
from support.leftovers import leaks
from support.libraries import api_for
from support.quick_8051 import QuickMachine
from support.samples import sample, special_points, special_scalars

CORE = CORES["cc1010-mulacc"]
DOCS = Path(__file__).parents[1] / "docs"
TUNED = pytest.mark.parametrize("curve", [SECP160R1, P192, P224], ids=lambda curve: curve.name)

INTERRUPTED = """#include <8051.h>
#include <motecrypt.h>
const uint8_t private_key[] = {{{private}}}, public_key[] = {{{public}}};
__xdata uint8_t secret[20];
__xdata uint8_t wrong;
uint8_t high_byte_of_square(uint8_t x);
void tick(void) __interrupt(0) {{
    static __xdata uint8_t ticks;
    const uint8_t x = ++ticks;
    wrong |= high_byte_of_square(x) ^ (uint8_t)((uint16_t)(x * x) >> 8);
}}
int main(void) {{
    IE = 0x81;
    mote_status status = mote_secp160r1_ecdh(secret, private_key, public_key, NULL);
    IE = 0;
    return status;
}}
"""
HANDLER = """
    .area CSEG (CODE)
_high_byte_of_square::
    exc_claim
    mov b, dpl
    mov r0, dpl
    clr a
    mulacc a, r0
    clr a
    mulacc a, a
    mov dpl, a
    {restore}
    ret
"""


def device_with(operation):
    return port_of(CORE).device(CORE, [f"mote_secp160r1_{operation}"], library_root())


def test_key_agreement_takes_one_path_and_leaves_nothing():
    device, good = device_with("ecdh"), sample(SECP160R1)

    def agree(key):
        private = model.scalar(SECP160R1, key)
        expected = reference.ecdh(private, good.public, SECP160R1)
        assert CurveApi(device, SECP160R1).ecdh(private, good.public) == (Status.OK, expected)
        assert device.machine.state.exc == 0

    assert not leaks(device, agree, (3**100, 1))
    assert any(device.machine.code[at] == OPCODE for at in device.machine.counts)


@pytest.mark.full
@TUNED
def test_edge_keys_and_points(curve, random):
    api, points, paths = api_for(curve, "fast", CORE.name), special_points(curve), set()
    for index, key in enumerate(special_scalars(curve)):
        private, peer = model.scalar(curve, key), model.encode(curve, points[index % len(points)])
        rng = TapeRng((random.randbytes(96), bytes(96), b"\xff" * 96)[index % 3])
        assert api.ecdh(private, peer, rng) == (Status.OK, reference.ecdh(private, peer, curve))
        paths.add(api.caller.last_run.path)
    assert len(paths) == 1


@pytest.mark.full
@pytest.mark.parametrize(
    ("curve", "profile"),
    [*((c, "fast") for c in (SECP160R1, P192, P224, P256, K163)), (SECP160R1, "small")],
    ids=lambda value: getattr(value, "name", value),
)
def test_signatures(curve, profile):
    api, good = api_for(curve, profile, CORE.name), sample(curve)
    assert api.sign(good.private, good.digest) == (Status.OK, good.signature)
    assert api.verify(good.signature, good.public, good.digest) == Status.OK
    assert api.verify(good.signature, good.public, good.digest[::-1]) == Status.BAD_SIGNATURE


@pytest.mark.full
@TUNED
def test_a_stored_table(curve):
    api, good = api_for(curve, "fast", CORE.name), sample(curve)
    table = cases.table_for(curve, good.public)
    assert api.verify_precomputed(good.signature, table, good.digest) == Status.OK


@pytest.mark.full
@pytest.mark.parametrize("row", ["modexp512", "rsa1024.private"])
def test_rsa_is_right_and_fits_the_stack(row):
    """A measurement checks its result."""
    assert Bench(CORE).measure(row).extra["internal_ram"] < 224


@pytest.mark.full
def test_the_timing_command_finds_one_path():
    [operation] = select("secp160r1.sign", "fast", CORE.cpu)
    assert not PathChecker(CORE).check(operation).varies


def agrees_under_interrupts(folder, restore):
    good = sample(SECP160R1)
    keys = {name: ", ".join(map(str, getattr(good, name))) for name in ("private", "public")}
    (folder / "handler.asm").write_text(HANDLER.format(restore=restore))
    main, extra = INTERRUPTED.format(**keys), [folder / "handler.asm"]
    machine = ModelMachine(link(CORE, main, library_root(), extra=extra, mulacc=True), CORE)
    machine.state.pulse_period = 251
    assert machine.boot(10**8).ending == "returned"
    assert machine.state.interrupts > machine.state.cycles // 260
    secret, wrong = (machine.external[machine.image.symbols[n] :] for n in ("secret", "wrong"))
    assert wrong[0] == 0
    return (machine.registers[DPL], secret[:20]) == (Status.OK, good.secret)


@pytest.mark.full
def test_a_handler_may_use_mulacc(tmp_path):
    assert agrees_under_interrupts(tmp_path, "exc_restore")


@pytest.mark.full
def test_a_handler_that_loses_exc_is_caught(tmp_path):
    assert not agrees_under_interrupts(tmp_path, "dec sp")


@pytest.mark.full
@pytest.mark.parametrize("kind", [QuickMachine, Machine])
def test_a_cpu_that_stops_at_the_opcode_names_its_address(kind):
    device = Mcs51Device(kind(device_with("ecdh").machine.image, CC1010))
    good = sample(SECP160R1)
    with pytest.raises(CheckError, match=r"did not return: .* at 0x"):
        CurveApi(device, SECP160R1).ecdh(good.private, good.public)


@pytest.mark.full
@pytest.mark.parametrize("operation", ["ecdh", "verify"])
def test_a_cpu_that_ignores_the_opcode_stays_at_the_probe(operation):
    device, good = device_with(operation), sample(SECP160R1)
    code = device.machine.code
    code[:] = code.replace(b"\xe4\xa5\x00\xc0", b"\xe4\0\0\xc0").replace(
        b"\xa5\x00\xb4", b"\0\0\xb4"
    )
    device.machine.state.has_mulacc = False
    inputs = {
        "ecdh": (good.private, good.public),
        "verify": (good.signature, good.public, good.digest),
    }
    with pytest.raises(CheckError, match="did not return: halted"):
        getattr(CurveApi(device, SECP160R1), operation)(*inputs[operation])
    assert code[device.last_run.last_address :].startswith(b"\xb4\x02\xfd")  # cjne a, #2, .


@pytest.mark.full
def test_the_documented_build(tmp_path):
    def block(page, language):
        return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]

    (tmp_path / "main.c").write_text(block("ports/8051.md", "c"))
    done = run_shell(block("hardware/8051-mulacc.md", "sh"), tmp_path)
    assert done.returncode == 0, done.stderr
    assert "main returned 0" in done.stdout
    assert "sdcc" not in done.stderr.lower() and ".c:" not in done.stderr
    assert bytes.fromhex("a500 b402fd") in read_image(tmp_path / "main.ihx").code  # the probe
    stock = motecrypt("run", tmp_path / "main.ihx")
    assert stock.returncode == 1
    assert "give --target cc1010-mulacc" in stock.stderr
