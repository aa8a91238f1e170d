"""`motecrypt leakage` on firmware: the hardened ladder holds, and the others and mutants do not."""

import json
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from motecrypt.errors import CheckError
from motecrypt.leakage import campaign
from motecrypt.leakage.checks import CORRELATION, MEANS
from motecrypt.leakage.recorder import Recorder
from motecrypt.leakage.rows import failure
from motecrypt.leakage.settings import Settings
from motecrypt.leakage.subjects import find_subject
from motecrypt.simulate.targets import CORTEX_M0PLUS
from support.command import assert_mistake, motecrypt
from support.mutants import mutant_library

FEW = ("--traces", 2, "--profiling-traces", 3)


def rows_of(*arguments, status):
    result = motecrypt("leakage", "--json", *arguments)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def assert_holds(row):
    assert row["checked"] is True
    assert 45 < row["bits_recovered_percent"] < 55
    assert row["control_bits_recovered_percent"] >= 99
    assert row["t_test"]["passed"]
    assert list(row["leaking_instructions"]) == ["second_order"]
    # Scored against the wrong scalar, every check would give 50%. This one shows that it is right.
    assert row["second_order_percent"] >= 99


@pytest.mark.full
def test_a_quick_run_with_its_files(tmp_path):
    plot, folder = tmp_path / "leakage.svg", tmp_path / "traces"
    files = ("--plot", plot, "--save", folder)
    (row,) = rows_of("--target", "cortex-m0plus", *FEW, "--t-test-traces", 10, *files, status=0)
    assert_holds(row)
    assert (row["name"], row["profile"], row["noise"]) == ("p256.ecdh", "hardened", 1)
    assert row["traces"] == 2

    assert "<svg" in plot.read_text()
    arrays = {path.stem: np.load(path) for path in folder.iterdir()}
    assert sorted(arrays) == ["addresses", "bits0", "t_test", "trace0"]
    assert arrays["trace0"].shape == (len(arrays["bits0"]), len(arrays["addresses"]))
    assert arrays["trace0"].shape == (row["rounds"], row["samples_per_round"])
    assert arrays["trace0"].std(axis=0).min() == pytest.approx(1, abs=0.2)


@pytest.mark.full
def test_the_hardened_ladder_holds_on_the_avr():
    """A leak of one bit through one flag hides in noise, so there is a run without."""
    rows = rows_of("--noise", "0,1", status=0)
    for row in rows:
        assert_holds(row)
        assert row["traces"] == 20
        assert row["t_test"]["setup_leaking_samples"] > 0
    assert [row["noise"] for row in rows] == [0, 1]


@pytest.mark.full
def test_the_hardened_ladder_holds_on_the_msp430():
    (row,) = rows_of("--target", "msp430", "--noise", 0, *FEW, "--t-test-traces", 20, status=0)
    assert_holds(row)


@pytest.mark.full
def test_the_fast_and_the_thesis_ladders_give_up_their_keys():
    names = ["secp160r1.ecdh", "secp160r1.ecdh.wenger-ladder", "secp160r1.ecdh.park-ladder"]
    chosen = ("--target", "cortex-m0plus", "--profile", "fast", "--only", ",".join(names))
    rows = rows_of(*chosen, *FEW, status=1)
    assert [row["name"] for row in rows] == names
    for row in rows:
        assert min(row["difference_of_means_percent"], row["round_correlation_percent"]) >= 99
        assert not row["t_test"]["passed"]


@pytest.mark.full
def test_people_get_a_table_and_the_instructions(tmp_path):
    chosen = ("--target", "cortex-m0plus", "--profile", "small", "--only", "secp160r1.ecdh")
    plot = tmp_path / "small.png"
    result = motecrypt("leakage", *chosen, *FEW, "--model", "distance", "--plot", plot)
    assert result.returncode == 1
    assert "gives up 100.0% of its bits" in result.stderr
    assert "Difference of means" in result.stdout
    assert "in mote_" in result.stdout
    assert plot.read_bytes().startswith(b"\x89PNG")


SETTINGS = Settings(traces=2, profiling_traces=3)


def silently(description, items, total):
    return items


def mutant(profile, file, old, new):
    subject = find_subject("p256.ecdh", CORTEX_M0PLUS, profile)
    return replace(subject, build=partial(subject.build, root=mutant_library(file, old, new)))


@pytest.mark.full
def test_a_swap_in_one_share_is_caught():
    copy = "mote_copy(e, MOTE_SHARE_B, MOTE_SHARE_A, 2);"
    zero = "mote_wipe(mote_register(e, MOTE_SHARE_A), 64);"
    subject = mutant("hardened", "hardened/hardened_ladder.c", copy, zero + copy)
    evaluation = campaign.single_trace_checks(subject, SETTINGS, silently)
    assert evaluation.scores.best(1, MEANS).percent >= 99
    test = campaign.t_test(evaluation.recorder, SETTINGS, silently)
    assert np.abs(test.t[1][test.ladder_start :]).max() > test.threshold


@pytest.mark.full
def test_two_shares_without_new_coordinates_are_caught():
    last = "const bool last = e->count == 0;"
    keep = "if (!last) { mote_copy(e, SCALED_GAP, GAP_SQUARED, 1); return; }"
    subject = mutant("hardened", "hardened/hardened_prime.c", last, last + keep)
    scores = campaign.single_trace_checks(subject, SETTINGS, silently).scores
    assert scores.best(1, CORRELATION).percent >= 95


@pytest.mark.full
@pytest.mark.parametrize(
    ("new", "complaint"),
    [
        ("e->part = bit; if (bit) { mote_is_zero(e, MOTE_K); }", "path .* depends on its inputs"),
        ("e->part = 1;", "differs from the reference"),
    ],
)
def test_a_branch_on_the_key_or_a_wrong_result_stops_the_run(new, complaint):
    subject = mutant("fast", "curve/ladder.c", "e->part = bit;", new)
    with pytest.raises(CheckError, match=complaint):
        recorder = Recorder(subject, SETTINGS)
        recorder.trace(recorder.inputs("scoring", 0))


@pytest.mark.parametrize(
    ("recovered", "passed", "control", "reason"),
    [
        (60, True, 99, None),
        (60.1, True, 100, "gives up 60.1%"),
        (50, False, 100, "t-test"),
        (50, True, 98.9, "lower --noise"),
    ],
)
def test_the_verdict(recovered, passed, control, reason):
    row = {"name": "p256.ecdh", "noise": 1, "t_test": {"passed": passed}}
    row |= {"bits_recovered_percent": recovered, "control_bits_recovered_percent": control}
    assert reason in failure(row) if reason else failure(row) is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--target cc1010", "cannot be probed"),
        ("--profile tiny", "unknown profile"),
        ("--only p256.sign", "choose from p256.ecdh"),
        ("--noise 1,nan", "bad --noise"),
        ("--model heat", "unknown --model"),
        ("--plot new.jpg", ".png or .svg"),
        ("--plot old.png", "old.png exists"),
        ("--save missing/traces", "no folder missing"),
    ],
)
def test_mistakes(arguments, cause, tmp_path):
    (tmp_path / "old.png").write_text("kept")
    assert_mistake(motecrypt("leakage", *arguments.split(), cwd=tmp_path), cause)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]
