"""Each mistake gets its named status and zeroed outputs, and nothing hangs."""

import pytest

from motecrypt import reference
from motecrypt.api import Status, TapeRng, output_buffer
from motecrypt.curves import P256
from support import model

N, P = P256.n, P256.p
PRIVATE, DIGEST = bytes(range(1, 33)), bytes(range(32))
PUBLIC, SIGNATURE = reference.public_key(PRIVATE), reference.sign(PRIVATE, DIGEST)
X, Y = P256.base
X0, Y0 = model.lift(P256, 0)

BAD_SCALARS = [model.scalar(P256, value) for value in (0, N, N + 1, 2**256 - 1)]
BAD_POINTS = [
    *(bytes([prefix]) + PUBLIC[1:] for prefix in (0, 2, 3, 5, 6, 7, 0x84)),
    *(
        model.encode(P256, point)
        for point in [(0, 0), (X, Y + 1), (X + 1, Y), (Y, X), (X, 0), (X, P)]
    ),
    model.encode(P256, (X0 + P, Y0)),
    bytes(65),
    b"\x04" + b"\xff" * 64,
]


def test_private_keys(p256):
    for private in BAD_SCALARS:
        assert p256.public_key(private) == (Status.BAD_PRIVATE_KEY, bytes(65))
        assert p256.ecdh(private, PUBLIC) == (Status.BAD_PRIVATE_KEY, bytes(32))
        assert p256.sign(private, DIGEST) == (Status.BAD_PRIVATE_KEY, bytes(64))


def test_public_keys(p256):
    for public in BAD_POINTS:
        assert p256.check_public_key(public) == Status.BAD_PUBLIC_KEY
        assert p256.ecdh(PRIVATE, public) == (Status.BAD_PUBLIC_KEY, bytes(32))
        assert p256.verify(SIGNATURE, public, DIGEST) == Status.BAD_PUBLIC_KEY


def test_signatures_out_of_range(p256):
    for half in BAD_SCALARS:
        for signature in (half + SIGNATURE[32:], SIGNATURE[:32] + half, half + half):
            assert p256.verify(signature, PUBLIC, DIGEST) == Status.BAD_SIGNATURE


def test_short_digests(p256):
    for length in (0, 2, 4, 15):
        assert p256.sign(PRIVATE, DIGEST[:length]) == (Status.BAD_ARGUMENT, bytes(64))
        assert p256.verify(SIGNATURE, PUBLIC, DIGEST[:length]) == Status.BAD_ARGUMENT


@pytest.mark.parametrize(
    ("name", "sizes", "inputs"),
    [
        ("keygen", (32, 65), (TapeRng(b"\x01"),)),
        ("public_key", (65,), (PRIVATE, None)),
        ("check_public_key", (), (PUBLIC,)),
        ("ecdh", (32,), (PRIVATE, PUBLIC, None)),
        ("sign", (64,), (PRIVATE, DIGEST, 32, None)),
        ("verify", (), (SIGNATURE, PUBLIC, DIGEST, 32)),
    ],
)
def test_null_pointers(p256, name, sizes, inputs):
    for index in range(len(sizes) + len(inputs)):
        arguments = [*map(output_buffer, sizes), *inputs]
        if arguments[index] is not None:
            arguments[index] = None
            assert p256.call(name, *arguments) == Status.BAD_ARGUMENT
            assert not any(any(output or ()) for output in arguments[: len(sizes)])


def test_order_of_checks(p256):
    private, public = BAD_SCALARS[0], BAD_POINTS[0]
    assert p256.sign(private, b"short")[0] == Status.BAD_ARGUMENT
    assert p256.ecdh(private, public, TapeRng(b"\x01", calls=0))[0] == Status.BAD_PRIVATE_KEY
    assert p256.verify(bytes(64), public, b"short") == Status.BAD_ARGUMENT
    assert p256.verify(bytes(64), public, DIGEST) == Status.BAD_PUBLIC_KEY


def test_failing_rng(p256):
    assert p256.public_key(PRIVATE, TapeRng(b"\x01", calls=0)) == (Status.RNG_FAILED, bytes(65))
    assert p256.ecdh(PRIVATE, PUBLIC, TapeRng(b"\x01", calls=0)) == (Status.RNG_FAILED, bytes(32))
    for calls in (0, 1):
        assert p256.keygen(TapeRng(b"\x01", calls)) == (Status.RNG_FAILED, bytes(32), bytes(65))
        assert p256.sign(PRIVATE, DIGEST, TapeRng(b"\x01", calls)) == (Status.RNG_FAILED, bytes(64))


@pytest.mark.parametrize("tape", [b"\x00", b"\xff", P.to_bytes(32, "big")], ids=["00", "ff", "p"])
def test_stuck_rng(p256, tape):
    assert p256.keygen(TapeRng(tape)) == (Status.RNG_FAILED, bytes(32), bytes(65))
    assert p256.public_key(PRIVATE, TapeRng(tape)) == (Status.OK, PUBLIC)
    assert p256.ecdh(PRIVATE, PUBLIC, TapeRng(tape)) == (Status.OK, reference.ecdh(PRIVATE, PUBLIC))
    first, second = (p256.sign(PRIVATE, digest, TapeRng(tape))[1] for digest in (DIGEST, PRIVATE))
    assert reference.verifies(first, PUBLIC, DIGEST)
    assert first[:32] != second[:32]


def test_keygen_draws_again_after_a_candidate_out_of_range(p256):
    tape = BAD_SCALARS[0] + BAD_SCALARS[1] + PRIVATE
    assert p256.keygen(TapeRng(tape)) == (Status.OK, PRIVATE, PUBLIC)


def test_statuses_are_four_bit_flips_apart():
    assert all((a ^ b).bit_count() >= 4 for a in Status for b in Status if a != b)
