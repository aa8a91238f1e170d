"""Verification under a key's table in flash."""

from pathlib import Path

import pytest

from motecrypt import reference
from motecrypt.api import CurveApi, InFlash, Status
from motecrypt.curves import CURVES, P256
from motecrypt.precompute import precomputed_table
from support import model
from support.avr import default_device
from support.jobs import Job
from support.libraries import api_for
from support.samples import sample

SECRET, DIGEST = 0x1234567, bytes(range(32))
SIGNATURE = reference.sign(model.scalar(P256, SECRET), DIGEST)
STORED_V1 = Path(__file__).with_name("fixtures") / "p256_table_v1.bin"
STORED_V2 = STORED_V1.with_name("p256_table_v2.bin")


def table_for(secret, tables=None, teeth=None):
    return precomputed_table(P256, P256.multiply(secret, P256.base), tables, teeth)


@pytest.mark.parametrize("stored", [STORED_V1, STORED_V2], ids=["v1", "v2"])
def test_a_stored_table(fast_p256, stored):
    table = stored.read_bytes()
    assert fast_p256.verify_precomputed(SIGNATURE, table, DIGEST) == Status.OK
    assert fast_p256.verify_precomputed(SIGNATURE, table, DIGEST[::-1]) == Status.BAD_SIGNATURE


def test_in_steps():
    api, table = CurveApi(default_device(), P256), InFlash(STORED_V1.read_bytes())
    assert Job(api, "verify_precomputed", SIGNATURE, table, DIGEST, 32).finish() == (Status.OK,)


def test_the_writer_still_writes_both_versions():
    assert table_for(SECRET, 4, teeth=5) == STORED_V1.read_bytes()
    assert table_for(SECRET) == STORED_V2.read_bytes()


@pytest.mark.parametrize("version", [0, 3])
def test_an_unknown_version_is_refused(fast_p256, version):
    table = bytearray(STORED_V2.read_bytes())
    table[4] = version
    assert fast_p256.verify_precomputed(SIGNATURE, bytes(table), DIGEST) == Status.BAD_PUBLIC_KEY


@pytest.mark.parametrize("tables", [1, 3, 13])
def test_other_sizes(fast_p256, tables):
    assert fast_p256.verify_precomputed(SIGNATURE, table_for(SECRET, tables), DIGEST) == Status.OK


@pytest.mark.full
@pytest.mark.parametrize("secret", [1, -1], ids=["G", "-G"])
def test_keys_whose_entries_meet_the_base_points(fast_api, random, secret):
    curve, n = fast_api.curve, fast_api.curve.n
    table, large = precomputed_table(curve, curve.multiply(secret, curve.base)), random.randrange(n)
    for u1, u2 in [(large, large), (n - large, large), (0, large), (large, 1)]:
        total = curve.multiply(u1 + u2 * secret, curve.base)
        signature, digest = model.with_multipliers(curve, u1, u2, total[0] % n if total else 1)
        expected = Status.OK if total else Status.BAD_SIGNATURE
        assert fast_api.verify_precomputed(signature, table, digest) == expected


def test_another_curves_table_is_refused(fast_api):
    good = sample(fast_api.curve)
    for other in (curve for curve in CURVES if curve != fast_api.curve):
        status = fast_api.verify_precomputed(
            good.signature, precomputed_table(other, other.base), good.digest
        )
        assert status == Status.BAD_PUBLIC_KEY


@pytest.mark.parametrize("curve", [c for c in CURVES if c != P256], ids=lambda c: c.name)
def test_each_other_curves_table_of_version_1(curve):
    good, table = sample(curve), STORED_V1.with_name(f"{curve.name}_table_v1.bin").read_bytes()
    api = api_for(curve, "fast", "host32")
    assert api.verify_precomputed(good.signature, table, good.digest) == Status.OK
    point = curve.multiply(int.from_bytes(good.private, "big"), curve.base)
    assert precomputed_table(curve, point, 1, teeth=5) == table


@pytest.mark.parametrize("fill", [b"\0\0", b"\xff\xff", b"\x39\xe3"])
@pytest.mark.parametrize(("tables", "teeth"), [(2, 6), (4, 5)])
def test_erased_entries_allow_no_forgery(fast_api, fill, tables, teeth):
    """Each u2 reads two equal entries of a column with opposite signs, so that they cancel."""
    curve = fast_api.curve
    table = precomputed_table(curve, curve.base, tables, teeth)
    erased = table[:8] + fill * (len(table) // 2 - 4)
    span = teeth * -(-curve.n.bit_length() // (teeth * tables))
    alternating = sum((1 << span) - 1 << span * part for part in range(1, tables, 2))
    for u2 in (1, (2 * alternating + 1) % (1 << curve.n.bit_length() - 1)):
        signature, digest = model.with_multipliers(curve, 1, u2, curve.base[0] % curve.n)
        assert fast_api.verify_precomputed(signature, erased, digest) == Status.BAD_PUBLIC_KEY


@pytest.mark.parametrize("stored", [STORED_V1, STORED_V2], ids=["v1", "v2"])
def test_damaged_tables(fast_p256, stored):
    table = stored.read_bytes()
    headers = [table[:i] + bytes([table[i] ^ 0x20]) + table[i + 1 :] for i in range(8)]
    erased = [
        table[:keep].ljust(len(table), fill)
        for keep in (0, 5, 8, 2000)
        for fill in (b"\0", b"\xff")
    ]
    for damaged in [*headers, *erased, reference.public_key(b"\x01" * 32)]:
        assert fast_p256.verify_precomputed(SIGNATURE, damaged, DIGEST) == Status.BAD_PUBLIC_KEY


def test_bad_arguments_and_signatures(fast_p256):
    table = STORED_V1.read_bytes()
    assert fast_p256.verify_precomputed(SIGNATURE, None, DIGEST) == Status.BAD_ARGUMENT
    assert fast_p256.verify_precomputed(SIGNATURE, table, DIGEST[:15]) == Status.BAD_ARGUMENT
    for half in (bytes(32), model.scalar(P256, P256.n)):
        for signature in (half + SIGNATURE[32:], SIGNATURE[:32] + half):
            assert fast_p256.verify_precomputed(signature, table, DIGEST) == Status.BAD_SIGNATURE


def test_a_point_off_the_curve_gets_no_table():
    with pytest.raises(ValueError, match="not on p256"):
        precomputed_table(P256, (1, 1))


def test_a_shape_that_the_library_cannot_read_gets_no_table():
    with pytest.raises(ValueError, match="5 or 6 teeth, not 7"):
        table_for(SECRET, teeth=7)
