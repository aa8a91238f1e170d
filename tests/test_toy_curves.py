"""Every point and scalar of small curves, through the shipping ladder, comb and verification."""

from dataclasses import replace
from functools import cache

import pytest

from motecrypt.api import CurveApi, Status, TapeRng
from motecrypt.curves import P256
from motecrypt.generate.comb import Comb
from motecrypt.precompute import precomputed_table
from support import model
from support.exhaustive import comb_misses, verification_misses
from support.host import Host, host
from support.mutants import mutant_library
from support.toy import LARGE_FIELD, LUCAS, SMALL_FIELD, TOYS, TWO_TABLES, ZERO_A, points

tiny_curves = pytest.mark.parametrize("curve", [LARGE_FIELD, SMALL_FIELD], ids=lambda c: c.name)
all_curves = pytest.mark.parametrize("curve", TOYS, ids=lambda c: c.name)


def ladder_misses(api, random, bases):
    curve, rng = api.curve, None
    for point in bases:
        product = None
        for k in range(1, curve.n):
            product = curve.add(product, point)
            rng = TapeRng(random.randbytes(2)) if rng is None else None
            result = api.ecdh(model.scalar(curve, k), model.encode(curve, point), rng)
            if result != (Status.OK, model.coordinate(curve, product[0])):
                yield point, k


@all_curves
def test_ladder(portable, curve, profile, random):
    bases = [curve.base] if curve in (TWO_TABLES, LUCAS) else points(curve)
    assert not list(ladder_misses(CurveApi(portable, curve, profile), random, bases))


@all_curves
def test_comb(portable, curve, profile, random):
    assert not list(comb_misses(CurveApi(portable, curve, profile), random))


@all_curves
def test_signing_with_rejected_nonces(portable, curve, profile, random):
    api = CurveApi(portable, curve, profile)
    for _ in range(400):
        key, digest = random.randrange(1, curve.n), random.randbytes(32)
        signature = model.sign(curve, key, digest)
        assert api.sign(model.scalar(curve, key), digest) == (Status.OK, signature)
        public = model.encode(curve, curve.multiply(key, curve.base))
        assert api.verify(signature, public, digest) == Status.OK


@tiny_curves
@pytest.mark.full
@pytest.mark.parametrize(("bits", "profile"), [(8, "fast"), (16, "fast"), (32, "small")])
def test_verification_under_every_key_on_other_builds(curve, bits, profile):
    assert not list(verification_misses(CurveApi(host(bits), curve, profile), range(1, curve.n)))


@tiny_curves
@pytest.mark.full
def test_verification_under_every_key(curve):
    assert not list(verification_misses(CurveApi(host(32), curve), range(1, curve.n)))


@pytest.mark.parametrize(
    ("curve", "profile"),
    [(curve, p) for curve in (LARGE_FIELD, SMALL_FIELD, ZERO_A) for p in ("fast", "small")],
)
@pytest.mark.full
def test_verification_under_some_keys(curve, profile):
    assert not list(verification_misses(CurveApi(host(32), curve, profile), [1, curve.n - 2]))


@pytest.mark.full
@tiny_curves
@pytest.mark.parametrize("tables", [1, 2])
def test_precomputed_verification(curve, tables):
    """With two tables, the key's comb has fewer columns than the base point's."""
    api = CurveApi(host(32), curve)

    def verify(signature, public, digest):
        return api.verify_precomputed(signature, table(curve, tuple(public[1:]), tables), digest)

    table = cache(precomputed_table)
    assert not list(verification_misses(api, [1, 2, curve.n - 1, 17], verify))


@all_curves
def test_every_compressed_key(curve, profile):
    api, valid = CurveApi(host(8), curve, profile), {(x, y % 2): (x, y) for x, y in points(curve)}
    for x, parity in ((x, parity) for x in range(2 * curve.p) for parity in (0, 1)):
        compressed = bytes([2 + parity]) + model.coordinate(curve, x)
        if (x, parity) in valid:
            public = model.encode(curve, valid[x, parity])
            assert api.import_public_key(compressed) == (Status.OK, public)
            assert api.compress_public_key(public) == (Status.OK, compressed)
        else:
            assert api.import_public_key(compressed)[0] == Status.BAD_PUBLIC_KEY


@pytest.mark.full
@tiny_curves
def test_every_signature_of_one_digest(portable, curve, profile):
    api, key, value = CurveApi(portable, curve, profile), 5, 9
    public, digest = (
        model.encode(curve, curve.multiply(key, curve.base)),
        model.digest_of(curve, value),
    )
    for r in range(curve.n + 2):
        for s in range(curve.n + 2):
            in_range = 0 < r < curve.n and 0 < s < curve.n
            total = in_range and curve.multiply((value + r * key) * pow(s, -1, curve.n), curve.base)
            expected = Status.OK if total and total[0] % curve.n == r else Status.BAD_SIGNATURE
            assert api.verify(model.signature(curve, r, s), public, digest) == expected


@pytest.mark.full
@tiny_curves
def test_every_pair_of_coordinates(portable, curve, profile):
    api, valid = CurveApi(portable, curve, profile), set(points(curve))
    for point in ((x, y) for x in range(2 * curve.p) for y in range(2 * curve.p)):
        expected = Status.OK if point in valid else Status.BAD_PUBLIC_KEY
        assert api.check_public_key(model.encode(curve, point)) == expected


@pytest.mark.parametrize("order", [67, 251, 509, 1021, 16381, 32749])
@pytest.mark.parametrize("teeth", [5, 6])
def test_guarded_additions_against_a_search_of_all_signs(order, teeth):
    comb = Comb(replace(P256, n=order, comb_tables=1, comb_teeth=teeth))
    sums, first_special = {0}, None
    for done, column in enumerate(reversed(range(comb.columns))):
        for tooth in range(teeth):
            weight = 1 << column + comb.columns * tooth
            sums = {(total + sign * weight) % order for total in sums for sign in (1, -1)}
        if done and first_special is None and 0 in sums:
            first_special = done
    assert comb.guarded_additions() == comb.columns - first_special


@pytest.mark.parametrize(
    ("file", "old", "new", "misses"),
    [
        (
            "curve/ladder.c",
            "FINISH, e->special",
            "FINISH, 0",
            lambda api, random: ladder_misses(api, random, [api.curve.base]),
        ),
        ("curve/comb.c", "left <= guarded", "left > 9 + guarded", comb_misses),
        (
            "curve/sum_vartime.c",
            "if (mote_is_zero(e, MOTE_X))",
            "if (false)",
            lambda api, _: verification_misses(api, [1]),
        ),
    ],
    ids=["ladder", "comb", "verification"],
)
@pytest.mark.full
def test_an_incomplete_method_is_caught(file, old, new, misses, random):
    library = Host(32, ("-O0",), mutant_library(file, old, new))
    assert any(
        list(misses(CurveApi(library, curve), random)) for curve in (LARGE_FIELD, SMALL_FIELD)
    )
