"""Puts the caller of docs/faults.md through the campaign, and weaker ones beside it."""

import re
from pathlib import Path
from random import Random

import pytest

from motecrypt import reference
from motecrypt.api import Status
from motecrypt.curves import P256
from motecrypt.faults.call import RecordedCall
from motecrypt.faults.campaign import addresses_in
from motecrypt.faults.harness import Harness
from motecrypt.faults.inputs import Input
from motecrypt.faults.kernels import all_but
from motecrypt.faults.plan import EFFORTS, Planner, Scope
from motecrypt.probe.firmware import build_firmware
from motecrypt.simulate.targets import TARGETS
from motecrypt.tools import scratch_folder
from support.faults import CPUS

MANUAL = (Path(__file__).parents[1] / "docs" / "faults.md").read_text()
[CALLER] = re.findall(r"```c\n(.*?)```", MANUAL, re.DOTALL)
TEST = "    if (verdict != INSTALL) {\n        return;\n    }\n"
INSTALL, PRIVATE, DIGEST = b"\xb4", bytes(range(32)), bytes(range(32, 64))


def recorded(harness, signature):
    arguments = bytearray(1), signature, reference.public_key(PRIVATE), DIGEST
    given = Input("", lambda api: api.caller.call("approve", *arguments), Status.OK, print)
    entry = harness.prepare(given, 80_000_000)
    return RecordedCall(entry, all_but(harness.firmware, entry, set()))


def harness_for(target, text):
    source = scratch_folder() / "approve.c"
    source.write_text(text)
    keep = ["approve", "mote_p256_hardened_verify"]
    firmware = build_firmware(TARGETS[target], keep, extra=[source], lines=True)
    return Harness(firmware, P256, "hardened", "verify", steps=False)


def faults_that_install(harness):
    call = recorded(harness, bytes(64))
    assert call.clean.output != INSTALL
    faults = set()
    for scope in (Scope(addresses=addresses_in(harness.firmware, "approve")), Scope(last=400)):
        faults.update(Planner(call, scope, Random(0)).plan(EFFORTS["deep"], True, True, 0).control)
    assert len(faults) > 2000
    results = zip(sorted(faults), call.inject(sorted(faults)), strict=True)
    return [fault for fault, result in results if result.output == INSTALL]


@pytest.mark.full
@pytest.mark.parametrize(
    "target", [CPUS[0], *(pytest.param(name, marks=pytest.mark.full) for name in CPUS[1:])]
)
def test_the_caller_installs_only_what_is_signed(target):
    harness = harness_for(target, CALLER)
    assert faults_that_install(harness) == []
    assert recorded(harness, reference.sign(PRIVATE, DIGEST)).clean.output == INSTALL


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param(
            {2 * TEST: TEST, "SEAL = 0xB4": "SEAL = 0x11", "= verdict;": "= 0xB4;"}, id="one test"
        ),
        pytest.param({"SEAL = 0xB4": "SEAL = 0", "= verdict;": "= verdict ^ 0xB4;"}, id="no seal"),
        pytest.param(
            {"aligned(2)": "aligned(256)", "room[1 + i]": "room[i]", "room + 1": "room"},
            id="round address",
        ),
    ],
)
def test_a_weaker_caller_is_caught(changes):
    text = CALLER
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    assert faults_that_install(harness_for(CPUS[0], text))
