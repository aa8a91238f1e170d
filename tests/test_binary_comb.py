"""The base point's comb on binary curves."""

from itertools import product

import pytest

from motecrypt import reference
from motecrypt.api import CurveApi, Status, TapeRng
from motecrypt.binary_curves import B163, BINARY_CURVES, K163, K233, K283
from motecrypt.generate.binary.comb import base_comb, shift
from motecrypt.generate.comb import TEETH
from motecrypt.generate.layout import Register
from support import model
from support.exhaustive import comb_misses
from support.host import Host, host
from support.jobs import Job
from support.libraries import Simulated, api_for, setting
from support.mutants import mutant_library
from support.samples import sample, special_scalars, wiped
from support.toy import BINARY_TOYS, KOBLITZ


@pytest.fixture(params=[setting(c, "fast", "host32", c in (B163, K233)) for c in BINARY_CURVES])
def binary_api(request):
    return api_for(*request.param)


def doubling_keys(curve):
    """Return the keys whose last addition adds a point to itself."""
    comb, keys = base_comb(curve), []
    positions = [comb.columns * (TEETH * (comb.tables - 1) + tooth) for tooth in range(TEETH)]
    top = 1 << TEETH * comb.tables * comb.columns
    for signs in product((0, 1), repeat=TEETH):
        key = (
            2
            * sum((2 * sign - 1) << at for sign, at in zip(signs, positions, strict=True))
            % curve.n
        )
        if key % 2 and signs == tuple((key | top) >> at + 1 & 1 for at in positions):
            keys += [key, curve.n - key]
    return keys


@pytest.mark.full
@pytest.mark.parametrize("curve", BINARY_TOYS, ids=lambda curve: curve.name)
@pytest.mark.parametrize("bits", [32, *(pytest.param(b, marks=pytest.mark.full) for b in (8, 16))])
def test_every_scalar(curve, bits, random):
    assert not list(comb_misses(CurveApi(host(bits, *BINARY_TOYS), curve), random))


def test_special_scalars(binary_api, random):
    curve = binary_api.curve
    for key in (*special_scalars(curve)[:6], *doubling_keys(curve), random.randrange(1, curve.n)):
        private = model.scalar(curve, key)
        rng = random.choice([None, *(TapeRng(tape) for tape in (b"\0", b"\xff", private))])
        assert binary_api.public_key(private, rng) == (
            Status.OK,
            reference.public_key(private, curve),
        )


@pytest.mark.parametrize("curve", BINARY_CURVES + BINARY_TOYS, ids=lambda curve: curve.name)
def test_the_shift_leaves_the_a_that_the_cofactor_implies(curve):
    s = shift(curve)
    assert curve.a ^ curve.field.square(s) ^ s == (curve.cofactor == 2)


@pytest.mark.parametrize("register", [Register.X, Register.Y, Register.Z], ids=lambda r: r.name)
@pytest.mark.parametrize("additions", [20, 31])
@pytest.mark.parametrize("cleared", [False, True], ids=["flipped", "cleared"])
def test_a_corrupted_point_is_not_released(register, additions, cleared):
    """B-163 has 32 additions. A 0 must not pass for one of the cases that the last one mends."""
    job = Job(api_for(B163, "fast", "host32"), "public_key", sample(B163).private, None)
    assert [job.step() for _ in range(1 + additions)] == [Status.AGAIN] * (1 + additions)
    job.load(register, 0 if cleared else job.value(register) ^ 1 << 7)
    assert job.finish() == (Status.FAULT, wiped(sample(B163).public))


def paths(api, random):
    curve, found = api.curve, set()
    keys = (1, curve.n - 1, random.randrange(1, curve.n), *doubling_keys(curve)[:1])
    for index, key in enumerate(keys):
        private, tape = (
            model.scalar(curve, key),
            (random.randbytes(96), bytes(96), b"\xff" * 96)[index % 3],
        )
        expected = Status.OK, reference.public_key(private, curve)
        assert api.public_key(private, TapeRng(tape)) == expected
        found.add(api.caller.last_run.path)
    return found


@pytest.mark.full
@pytest.mark.parametrize("name", ["atmega128", "msp430"])
def test_equal_points_take_the_same_path(name, random):
    """K-283 is among the smallest curves on which some key meets them."""
    assert doubling_keys(K283)
    assert len(paths(api_for(K283, "fast", name), random)) == 1


@pytest.mark.full
def test_a_branch_on_the_digit_is_caught(random):
    sign = "mote_comb_fetch(e, &comb, MOTE_SCAN_TABLE)"
    branch = f"{sign} ? (mote_binary_sqr(e, MOTE_T0, MOTE_PX), MOTE_COMB_NEGATIVE) : 0"
    root = mutant_library("binary/base.c", sign, branch)
    assert len(paths(CurveApi(Simulated("atmega128", root), K163), random)) > 1


@pytest.mark.full
def test_an_unmended_addition_is_caught(random):
    root = mutant_library("binary/base.c", "mote_lambda_mend(e, infinite);", "")
    assert list(comb_misses(CurveApi(Host(32, ("-O0",), root, (KOBLITZ,)), KOBLITZ), random))
