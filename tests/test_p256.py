"""P-256 against OpenSSL, on random cases and on the special ones that other libraries get wrong."""

import pytest

from motecrypt import reference
from motecrypt.api import Status, TapeRng
from motecrypt.curves import P256
from motecrypt.generate.comb import TEETH, Comb
from support import model

N, G = P256.n, P256.base
SPECIAL_KEYS = [
    1,
    2,
    3,
    N - 1,
    N - 2,
    N - 3,
    N // 2,
    N // 2 + 1,
    2**255,
    2**256 - N - 1,
    2**256 - N,
]


def key(value):
    return model.scalar(P256, value)


def encoded(point):
    return model.encode(P256, point)


@pytest.mark.parametrize("rounds", [4, pytest.param(12, marks=pytest.mark.full)])
def test_random_cases(p256, random, rounds):
    for _ in range(rounds):
        rng = TapeRng(random.randbytes(128))
        status, private, public = p256.keygen(rng)
        assert (status, public) == (Status.OK, reference.public_key(private))
        peer, digest = reference.public_key(key(random.randrange(1, N))), random.randbytes(32)
        assert p256.ecdh(private, peer, rng) == (Status.OK, reference.ecdh(private, peer))
        assert p256.sign(private, digest) == (Status.OK, reference.sign(private, digest))
        status, hedged = p256.sign(private, digest, rng)
        assert status == Status.OK
        assert reference.verifies(hedged, public, digest)
        assert p256.verify(hedged, public, digest) == Status.OK
        tampered = int.from_bytes(hedged, "big") ^ 1 << random.randrange(512)
        assert p256.verify(tampered.to_bytes(64, "big"), public, digest) == Status.BAD_SIGNATURE


def test_special_private_keys(p256, random):
    peer, digest = reference.public_key(key(random.randrange(1, N))), random.randbytes(32)
    for private in map(key, SPECIAL_KEYS):
        public, signature = reference.public_key(private), reference.sign(private, digest)
        assert p256.public_key(private) == (Status.OK, public)
        assert p256.ecdh(private, peer) == (Status.OK, reference.ecdh(private, peer))
        assert p256.sign(private, digest) == (Status.OK, signature)
        assert p256.verify(signature, public, digest) == Status.OK


def test_special_points_going_in_and_coming_out(p256, random):
    candidates = (model.lift(P256, x % P256.p) for x in (0, 1, 2, 3, 4, 5, -1, -2, -3, 2**248 - 1))
    points = [point for point in candidates if point]
    assert points[0][0] == 0
    for point in [P256.negate(points[0]), *points]:
        secret = random.randrange(1, N)
        for private in (key(secret), key(N - 1)):
            expected = reference.ecdh(private, encoded(point))
            assert p256.ecdh(private, encoded(point)) == (Status.OK, expected)
        source = encoded(P256.multiply(pow(secret, -1, N), point))
        assert p256.ecdh(key(secret), source) == (Status.OK, model.coordinate(P256, point[0]))


def test_keys_near_a_doubling_in_the_last_comb_addition(p256):
    comb = Comb(P256)
    weights = [1 << comb.columns * (TEETH * (comb.tables - 1) + tooth) for tooth in range(TEETH)]
    for signs in range(1 << TEETH - 1):
        entry = sum(w if signs >> i & 1 else -w for i, w in enumerate(weights))
        private = key(2 * entry % N)
        assert p256.public_key(private) == (Status.OK, reference.public_key(private))


def test_digests_of_any_length_and_value(p256, random):
    secret = random.randrange(1, N)
    public = reference.public_key(key(secret))
    short_and_long = [random.randbytes(length) for length in (16, 20, 31, 33, 64, 300)]
    for digest in [bytes(32), key(N), b"\xff" * 32, *short_and_long]:
        signature = model.sign(P256, secret, digest)
        assert p256.sign(key(secret), digest) == (Status.OK, signature)
        assert p256.verify(signature, public, digest) == Status.OK
        assert reference.verifies(signature, public, digest[:32].rjust(32, b"\0"))


def test_hedged_nonce_is_rfc_6979_with_extra_data(p256, random):
    secret, digest = random.randrange(1, N), random.randbytes(32)
    for tape in (random.randbytes(64), bytes(32), b"\xff" * 32):
        expected = model.sign(P256, secret, digest, hedge=tape[:32])
        assert p256.sign(key(secret), digest, TapeRng(tape)) == (Status.OK, expected)


def test_verification_where_partial_sums_meet(p256, random):
    large = random.randrange(N)
    for secret, u1, u2 in [
        *((1, 1, 1), (1, large, large), (N - 1, large, large), (1, 0, large), (2, N - 2, 1)),
        *((1, N - 1, N - 1), (large, large, 1), (large, N - large, 1), (3, 1, N - 1)),
    ]:
        total = P256.multiply(u1 + u2 * secret, G)
        signature, digest = model.with_multipliers(P256, u1, u2, total[0] % N if total else 1)
        public = reference.public_key(key(secret))
        assert reference.verifies(signature, public, digest) == bool(total)
        assert p256.verify(signature, public, digest) == (
            Status.OK if total else Status.BAD_SIGNATURE
        )


def test_verification_where_x_is_above_the_order(p256, random):
    """r + n counts as an x only below p."""
    digest, s = random.randbytes(32), random.randrange(1, N)
    above = next(point for x in range(N + 1, N + 50) if (point := model.lift(P256, x)))
    for point, r, valid in [(above, above[0] - N, True), (model.lift(P256, 0), P256.p - N, False)]:
        shifted = P256.add(P256.multiply(s, point), P256.multiply(-model.leftmost(P256, digest), G))
        public = encoded(P256.multiply(pow(r, -1, N), shifted))
        signature = model.signature(P256, r, s)
        assert reference.verifies(signature, public, digest) == valid
        assert p256.verify(signature, public, digest) == (
            Status.OK if valid else Status.BAD_SIGNATURE
        )


def test_outputs_may_overlap_inputs(p256, random):
    private, digest = key(random.randrange(1, N)), random.randbytes(32)
    public = reference.public_key(private)
    buffer = bytearray(private.ljust(65))
    assert p256.call("public_key", buffer, buffer, None) == Status.OK
    assert buffer == public
    assert p256.call("ecdh", buffer, private, buffer, None) == Status.OK
    assert buffer[:32] == reference.ecdh(private, public)
    buffer = bytearray(digest.ljust(64))
    assert p256.call("sign", buffer, private, buffer, 32, None) == Status.OK
    assert buffer == reference.sign(private, digest)
