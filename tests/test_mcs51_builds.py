"""The library as SDCC builds it: what fits, what it leaves behind, and interrupts."""

import hashlib
import re
import subprocess
from pathlib import Path

import pytest

from motecrypt.api import CurveApi, Status, TapeRng
from motecrypt.bench.footprint import main_with_calls
from motecrypt.curves import CURVES, P192, P224, P384, SECP160R1
from motecrypt.errors import DoesNotFit
from motecrypt.simulate.mcs51 import PORT
from motecrypt.simulate.mcs51.build import link
from motecrypt.simulate.mcs51.machine import DPL, Machine
from motecrypt.simulate.targets import CC1010
from motecrypt.sources import library_root
from support import model
from support.command import run_shell
from support.jobs import Job
from support.samples import sample

OPERATIONS = ("keygen", "ecdh", "sign", "verify")
PAGE = Path(__file__).parents[1] / "docs" / "ports" / "8051.md"

# The handler uses the stack and the registers. One hash's context lies in internal RAM, and the
# keys lie in code memory.
INTERRUPTED = """#include <8051.h>
#include <motecrypt.h>
const uint8_t private_key[] = {{{private}}}, public_key[] = {{{public}}};
__xdata uint8_t result[84];
__xdata uint16_t ticks;
void count(uint32_t step) {{ volatile uint32_t local = step * 3; ticks += local / 3; }}
void tick(void) __interrupt(1) {{ count(1); TH0 = 0xE0; TL0 = ticks; }}
void hash(void) {{
    mote_sha256_context context;
    mote_sha256_init(&context);
    mote_sha256_update(&context, public_key, sizeof public_key);
    mote_sha256_final(&context, result + 20);
}}
int main(void) {{
    hash();
    TMOD = 1; TH0 = 0xFF; IE = 0x82; TR0 = 1;
    mote_sha256(result + 52, public_key, sizeof public_key);
    mote_status status = mote_secp160r1_ecdh(result, private_key, public_key, NULL);
    IE = 0;
    return status;
}}
"""


def image_with(curve, *operations, profile="fast"):
    calls = [f"{curve.name}.{operation}" for operation in operations]
    return link(CC1010, main_with_calls(calls, profile), library_root())


@pytest.mark.parametrize("curve", [SECP160R1, P192, P224], ids=lambda curve: curve.name)
def test_each_operation_of_a_tuned_curve_fits(curve):
    for operation in OPERATIONS:
        symbols = image_with(curve, operation).symbols
        assert f"mote_{curve.name}_mul" in symbols
        assert not any(name.startswith("mote_portable") for name in symbols)


@pytest.mark.full
@pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)
def test_what_the_manual_says_fits(curve):
    assert f"mote_{curve.name}_verify" in image_with(curve, "keygen", "ecdh", "verify").symbols
    assert f"mote_{curve.name}_sign" in image_with(curve, "sign").symbols
    if curve in (SECP160R1, P192):
        assert f"mote_{curve.name}_verify" in image_with(curve, "sign", "verify").symbols
    if curve != P384:
        small = image_with(curve, *OPERATIONS, profile="small")
        assert f"mote_{curve.name}_small_sign" in small.symbols


@pytest.mark.full
def test_too_many_calls_do_not_fit():
    with pytest.raises(DoesNotFit, match="bytes of code"):
        image_with(P224, *OPERATIONS, "verify_precomputed")


def test_blocking_calls_share_one_workspace():
    def workspace(*operations):
        return image_with(SECP160R1, *operations).linked["l_MOTE_WORKSPACE"]

    assert workspace("ecdh") < workspace("verify") == workspace("ecdh", "verify")


def residue_of_steps(operation, key, wipes=True):
    """Return the stack and the CPU's registers after a start call and after each of two steps."""
    name, good = f"mote_secp160r1_{operation}", sample(SECP160R1)
    device = PORT.device(CC1010, [f"{name}_start", f"{name}_step"], library_root())
    if not wipes:
        device.machine.code[device.symbols["mote_wipe_stack"]] = 0x22  # ret
    inputs = (good.public,) if operation == "ecdh" else (good.digest, len(good.digest))
    private = model.scalar(SECP160R1, key)
    job = Job(CurveApi(device, SECP160R1), operation, private, *inputs, TapeRng(private))
    found = [(bytes(device.machine.internal), device.machine.registers.copy())]
    for _ in range(2):
        assert job.step() == Status.AGAIN
        found.append((bytes(device.machine.internal), device.machine.registers.copy()))
    return found


@pytest.mark.full
@pytest.mark.parametrize("operation", ["ecdh", "sign"])
def test_steps_leave_nothing_that_depends_on_the_key(operation):
    assert residue_of_steps(operation, 3**100) == residue_of_steps(operation, 5**60)


@pytest.mark.full
def test_a_stack_that_is_not_wiped_is_caught():
    first, second = (residue_of_steps("ecdh", key, wipes=False) for key in (3**100, 5**60))
    assert first != second


@pytest.mark.full
def test_a_blocking_call_wipes_its_workspace():
    device, good = PORT.device(CC1010, ["mote_secp160r1_sign"], library_root()), sample(SECP160R1)
    assert CurveApi(device, SECP160R1).sign(good.private, good.digest) == (
        Status.OK,
        good.signature,
    )
    assert not any(device.read(0, device.free_ram))


@pytest.mark.full
def test_interrupts_change_nothing():
    good = sample(SECP160R1)
    keys = {name: ", ".join(map(str, getattr(good, name))) for name in ("private", "public")}
    machine = Machine(link(CC1010, INTERRUPTED.format(**keys), library_root()), CC1010)
    assert (machine.boot(10**8).ending, machine.registers[DPL]) == ("returned", Status.OK)
    result, ticks = (machine.external[machine.image.symbols[n] :] for n in ("result", "ticks"))
    assert result[:84] == good.secret + 2 * hashlib.sha256(good.public).digest()
    assert int.from_bytes(ticks[:2], "little") > 1000


@pytest.mark.full
def test_the_documented_build(tmp_path):
    blocks = dict(re.findall(r"```(c|sh)\n(.*?)```", PAGE.read_text(), re.DOTALL))
    (tmp_path / "main.c").write_text(blocks["c"])
    done = run_shell(blocks["sh"], tmp_path)
    assert done.returncode == 0, done.stderr
    assert "main returned 0" in done.stdout
    assert "sdcc" not in done.stderr.lower() and ".c:" not in done.stderr


def test_other_compiler_options_are_refused(tmp_path):
    source = library_root() / "field" / "engine.c"
    command = ["sdcc", "-mmcs51", "--model-large", f"-I{library_root()}", "-c", source]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode != 0 and "--stack-auto" in done.stderr
