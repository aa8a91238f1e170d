"""Published vectors: NIST's CAVP files, and the examples of RFC 6979."""

import hashlib

import pytest

from motecrypt.api import Status, output_buffer
from support.vectors import records


def number(fields, name):
    return int(fields[name], 16).to_bytes(32, "big")


def point(fields, prefix="Q"):
    return b"\x04" + number(fields, f"{prefix}x") + number(fields, f"{prefix}y")


def signed(heading, fields):
    algorithm = heading.split(",")[1].replace("-", "").lower()
    digest = hashlib.new(algorithm, bytes.fromhex(fields["Msg"])).digest()
    return number(fields, "R") + number(fields, "S"), point(fields), digest


def test_key_pairs(p256):
    cases = [fields for _, fields in records("ecdsa/KeyPair.rsp", "P-256") if "d" in fields]
    assert len(cases) == 10
    for fields in cases:
        assert p256.public_key(number(fields, "d")) == (Status.OK, point(fields))


def test_public_key_validation(p256):
    cases = records("ecdsa/PKV.rsp", "P-256")
    assert len(cases) == 12
    for _, fields in cases:
        valid = fields["Result"].startswith("P")
        if max(int(fields["Qx"], 16), int(fields["Qy"], 16)) >> 256:
            assert not valid
            continue
        expected = Status.OK if valid else Status.BAD_PUBLIC_KEY
        assert p256.check_public_key(point(fields)) == expected


def test_key_agreement(p256):
    cases = records("ecdh/KAS_ECC_CDH_PrimitiveTest.txt", "P-256")
    assert len(cases) == 25
    for _, fields in cases:
        result = p256.ecdh(number(fields, "dIUT"), point(fields, "QCAVS"))
        assert result == (Status.OK, number(fields, "ZIUT"))


def test_signature_verification(p256):
    cases = records("ecdsa/SigVer.rsp", "P-256")
    assert len(cases) == 75
    for heading, fields in cases:
        expected = Status.OK if fields["Result"].startswith("P") else Status.BAD_SIGNATURE
        assert p256.verify(*signed(heading, fields)) == expected


@pytest.mark.parametrize("stride", [5, pytest.param(1, marks=pytest.mark.full)])
def test_generated_signatures(p256, stride):
    """The API takes no nonce, so the file's nonce is checked as a private key against r."""
    cases = records("ecdsa/SigGen.txt", "P-256")
    assert len(cases) == 75
    for heading, fields in cases[::stride]:
        assert p256.verify(*signed(heading, fields)) == Status.OK
        assert p256.public_key(number(fields, "k"))[1][1:33] == number(fields, "R")


@pytest.mark.parametrize(
    ("message", "r", "s"),
    [
        (
            b"sample",
            "EFD48B2AACB6A8FD1140DD9CD45E81D69D2C877B56AAF991C34D0EA84EAF3716",
            "F7CB1C942D657C41D436C7A1B6E29F65F3E900DBB9AFF4064DC4AB2F843ACDA8",
        ),
        (
            b"test",
            "F1ABB023518351CD71D881567B1EA663ED3EFCF6C5132B354F28D3B0B7D38367",
            "019F4113742A2B14BD25926B49C649155F267E60D3814B4C0CC84250E46F0083",
        ),
    ],
    ids=["sample", "test"],
)
def test_rfc_6979_appendix_a_2_5(p256, message, r, s):
    key = bytes.fromhex("C9AFA9D845BA75166B5C215767B1D6934E50C3DB36E89B127B8A622B120F6721")
    assert p256.sign(key, hashlib.sha256(message).digest()) == (Status.OK, bytes.fromhex(r + s))


def sha256(library, message):
    digest = output_buffer(32)
    library.call("mote_sha256", digest, message, len(message))
    return bytes(digest)


def test_sha256_short_messages(library):
    cases = records("sha/SHA256ShortMsg.rsp", "L = 32")
    assert len(cases) == 65
    for _, fields in cases:
        message = bytes.fromhex(fields["Msg"])[: int(fields["Len"]) // 8]
        assert sha256(library, message).hex() == fields["MD"]


@pytest.mark.parametrize("rounds", [1, pytest.param(20, marks=pytest.mark.full)])
def test_sha256_monte_carlo(library, rounds):
    (_, first), *cases = records("sha/SHA256Monte.rsp", "L = 32")
    digest = bytes.fromhex(first["Seed"])
    for _, fields in cases[:rounds]:
        recent = digest * 3
        for _ in range(1000):
            digest = sha256(library, recent)
            recent = recent[32:] + digest
        assert digest.hex() == fields["MD"]


def test_hmac(library):
    cases = records("hmac/HMAC.rsp", "L=32")
    assert len(cases) == 225
    for _, fields in cases:
        key, message, mac = (
            bytes.fromhex(fields["Key"]),
            bytes.fromhex(fields["Msg"]),
            bytearray(32),
        )
        library.call("mote_hmac_sha256", mac, key, len(key), message, len(message))
        assert mac[: int(fields["Tlen"])].hex() == fields["Mac"]
