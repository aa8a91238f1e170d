"""The hardened profile's results and refusals, on the host."""

import pytest

from motecrypt import reference
from motecrypt.api import InFlash, Status, TapeRng
from motecrypt.bench import cases
from motecrypt.bench.steps import trials
from motecrypt.binary_curves import B163, K233, BinaryCurve
from motecrypt.curves import ALL_CURVES, P256, P384, SECP160R1, SECP256K1
from motecrypt.generate.calls import BY_NAME
from motecrypt.generate.hardened import BLINDING_BITS, blinding
from support import model
from support.hardened import TOYS, fresh, hardened, host_api
from support.jobs import Job
from support.samples import sample, special_points, special_scalars, wiped
from support.toy import points

FULL = pytest.mark.full
STUCK = (b"\x00", b"\xff")


@pytest.fixture(params=[32, *(pytest.param(bits, marks=FULL) for bits in (8, 16))])
def bits(request):
    return request.param


@pytest.fixture
def api(bits):
    return host_api(P256, bits)


@pytest.mark.parametrize("curve", ALL_CURVES, ids=lambda c: c.name)
def test_every_curve_would_be_blinded_by_128_bits_to_one_length(curve):
    chosen = blinding(curve, BLINDING_BITS)
    ends = (1 + chosen.least * curve.n, (chosen.least + 2**129 - 1) * curve.n - 1)
    assert (chosen.bits, chosen.least % 2) == (128, 1)
    assert {end.bit_length() for end in ends} == {chosen.rungs + 1}


@pytest.mark.parametrize("curve", TOYS, ids=lambda c: c.name)
@pytest.mark.full
def test_every_scalar_of_a_toy_curve(curve, bits, random):
    """Stuck RNGs give the least and the greatest blinding factor."""
    api = host_api(curve, bits)
    for k, point in enumerate(points(curve), 1):
        for rng in (*map(TapeRng, STUCK), fresh(random)):
            found = api.public_key(model.scalar(curve, k), rng)
            assert found == (Status.OK, model.encode(curve, point))


@pytest.mark.full
@pytest.mark.parametrize("curve", [c for c in TOYS if c.n < 100], ids=lambda c: c.name)
def test_every_point_and_scalar_of_a_toy_curve(curve, bits, random):
    api, multiples = host_api(curve, bits), points(curve)
    for index, point in enumerate(multiples, 1):
        for k in range(1, curve.n):
            found = api.ecdh(model.scalar(curve, k), model.encode(curve, point), fresh(random))
            expected = multiples[index * k % curve.n - 1][0]
            assert found == (Status.OK, model.coordinate(curve, expected))


@pytest.mark.parametrize("curve", TOYS, ids=lambda c: c.name)
def test_signing_is_hedged_rfc_6979_with_rejected_nonces(curve, bits, random):
    api = host_api(curve, bits)
    for _ in range(200):
        key, digest, rng = random.randrange(1, curve.n), random.randbytes(32), fresh(random)
        expected = model.sign(
            curve, key, digest, model.scalar(curve, model.leftmost(curve, rng.tape))
        )
        assert api.sign(model.scalar(curve, key), digest, rng) == (Status.OK, expected)


def test_special_keys_and_points(api, random):
    least = blinding(P256, BLINDING_BITS).least
    around_the_negation = [P256.n - r for r in (least, least + 1, 2 * least - 1, 2 * least)]
    for k in (*special_scalars(P256), *around_the_negation):
        private = model.scalar(P256, k)
        for rng in (*map(TapeRng, STUCK), fresh(random)):
            assert api.public_key(private, rng) == (Status.OK, reference.public_key(private))
    for point in special_points(P256):
        private, peer = sample(P256).private, model.encode(P256, point)
        assert api.ecdh(private, peer, fresh(random)) == (Status.OK, reference.ecdh(private, peer))


def check_every_call(api, random, reference_curve):
    """Run each call in steps and at once. OpenSSL knows the curve as reference_curve."""
    for operation, inputs, outputs in trials(random, reference_curve):
        if "hardened" not in BY_NAME[operation].profiles:
            continue
        job = Job(api, operation, *inputs)
        assert (job.started, job.finish()) == (Status.OK, (Status.OK, *outputs))
        assert not any(job.memory)
        assert job.step() == Status.BAD_ARGUMENT

        again = [TapeRng(x.tape) if isinstance(x, TapeRng) else x for x in inputs]
        found = [bytearray(len(output)) for output in outputs]
        assert (api.call(operation, *found, *again), found) == (Status.OK, outputs)


def test_every_call_in_both_forms(api, random):
    check_every_call(api, random, P256)


@FULL
@pytest.mark.parametrize("curve", [SECP160R1, SECP256K1, P384, B163, K233], ids=lambda c: c.name)
def test_so_it_is_on_other_curves(curve, random):
    api = host_api(hardened(curve), 8 if curve == SECP160R1 else 32)
    check_every_call(api, random, curve)
    for k in special_scalars(curve)[:4]:
        private = model.scalar(curve, k)
        expected = reference.public_key(private, curve)
        assert api.public_key(private, fresh(random)) == (Status.OK, expected)


@pytest.mark.parametrize(
    "curve", [c for c in TOYS if isinstance(c, BinaryCurve)], ids=lambda c: c.name
)
def test_a_point_outside_the_subgroup_is_refused(curve, random):
    api, valid = host_api(curve), set(points(curve))
    on_curve = ((x, y) for x in range(16) for y in range(curve.field_size))
    strays = [point for point in on_curve if curve.contains(point) and point not in valid]
    assert strays
    for point in strays:
        peer = model.encode(curve, point)
        assert api.ecdh(model.scalar(curve, 3), peer, fresh(random))[0] == Status.BAD_PUBLIC_KEY
        assert api.check_public_key(peer) == Status.BAD_PUBLIC_KEY


def test_bad_inputs_are_refused_in_order_and_zero_the_outputs(api, random):
    good, rng = sample(P256), fresh(random)
    off_curve, prefixed = good.public[:-1] + b"\x00", b"\x05" + good.public[1:]
    for private, peer, source, status in [
        (good.private, good.public, None, Status.BAD_ARGUMENT),
        (None, good.public, rng, Status.BAD_ARGUMENT),
        (bytes(32), None, rng, Status.BAD_ARGUMENT),
        (bytes(32), off_curve, rng, Status.BAD_PRIVATE_KEY),
        (model.scalar(P256, P256.n), good.public, rng, Status.BAD_PRIVATE_KEY),
        (good.private, off_curve, rng, Status.BAD_PUBLIC_KEY),
        (good.private, prefixed, rng, Status.BAD_PUBLIC_KEY),
    ]:
        assert api.ecdh(private, peer, source) == (status, bytes(32))
        job = Job(api, "ecdh", private, peer, source)
        assert set(job.memory) == {0, status}
        assert (job.started, job.finish()) == (status, (status, bytes(32)))
    assert api.sign(good.private, good.digest, None) == (Status.BAD_ARGUMENT, bytes(64))
    assert api.sign(good.private, good.digest[:15], rng) == (Status.BAD_ARGUMENT, bytes(64))
    assert api.sign(bytes(32), good.digest, rng) == (Status.BAD_PRIVATE_KEY, bytes(64))
    assert api.public_key(good.private, None) == (Status.BAD_ARGUMENT, bytes(65))
    assert api.keygen(None) == (Status.BAD_ARGUMENT, bytes(32), bytes(65))
    assert api.keygen(TapeRng(b"\xff")) == (Status.RNG_FAILED, bytes(32), bytes(65))
    assert api.call("ecdh", None, good.private, good.public, rng) == Status.BAD_ARGUMENT
    assert api.call("keygen", bytearray(32), None, rng) == Status.BAD_ARGUMENT


def test_verification_refuses_as_the_fast_profile_does(api):
    good = sample(P256)
    table = InFlash(cases.table_for(P256, good.public))
    for operation, signature, key, digest, status in [
        ("verify", good.signature, good.public, good.digest[::-1], Status.BAD_SIGNATURE),
        ("verify", wiped(good.signature), good.public, good.digest, Status.BAD_SIGNATURE),
        ("verify", good.signature, wiped(good.public), good.digest, Status.BAD_PUBLIC_KEY),
        ("verify", None, good.public, good.digest, Status.BAD_ARGUMENT),
        ("verify", good.signature, good.public, good.digest[:15], Status.BAD_ARGUMENT),
        ("verify", good.signature, good.public, good.digest + bytes(300), Status.OK),
        ("verify_precomputed", good.signature, table, good.digest[::-1], Status.BAD_SIGNATURE),
    ]:
        assert api.call(operation, signature, key, digest, len(digest)) == status
        assert Job(api, operation, signature, key, digest, len(digest)).finish() == (status,)
    assert api.check_public_key(good.public) == Status.OK
    assert api.check_public_key(wiped(good.public)) == Status.BAD_PUBLIC_KEY


def test_an_rng_that_fails_at_any_draw_gives_no_result(random):
    api, good, seen = host_api(P256), sample(P256), set()
    for calls in (*range(6), *range(34, 42)):
        status, signature = api.sign(good.private, good.digest, TapeRng(b"\x17", calls))
        assert (status, any(signature)) in ((Status.RNG_FAILED, False), (Status.OK, True))
        seen.add(status)
    assert len(seen) == 2


def test_outputs_may_overlap_inputs(api, random):
    good = sample(P256)
    shared = bytearray(good.private)
    assert api.call("ecdh", shared, shared, good.public, fresh(random)) == Status.OK
    assert shared == good.secret
