"""Published vectors: NIST's CAVP files, and the examples of RFC 6979."""

import hashlib

import pytest

from motecrypt.api import Status, output_buffer
from motecrypt.binary_curves import B163, BINARY_CURVES, C2TNB191V1, K163, K233, BinaryCurve
from motecrypt.curves import P192, P224, P256, P384
from motecrypt.hardware.msp430.machine import VerilogMachine
from support.libraries import ACCELERATED, HOSTS, PORTS, api_for, setting
from support.vectors import records

NIST_CURVES = (P192, P224, P256, P384)
NIST_BINARY = tuple(curve for curve in BINARY_CURVES if curve != C2TNB191V1)
QUICK_BINARY = (B163, K233)
EXTENDED = ("avr-mulacc", "avr-carry-mulacc", "avr-bitserial", "msp430-mulacc", "m0plus-mulacc")


@pytest.fixture(
    params=[
        *(setting(c, "fast", "host32", quick=True) for c in NIST_CURVES),
        *(setting(c, "small", "host32", quick=c == P256) for c in NIST_CURVES),
        *(setting(P256, p, name, quick=False) for p in ("fast", "small") for name in HOSTS[:2]),
        *(
            setting(c, "fast", name, quick=False)
            for c in NIST_CURVES
            for name in (*PORTS, "rv32imc")
        ),
        *(setting(c, "fast", "cc1010-mulacc", quick=False) for c in (P192, P224)),
        *(setting(c, "fast", name, quick=False) for c in (P192, P224, P256) for name in EXTENDED),
        *(setting(c, "fast", "host32", quick=c in QUICK_BINARY) for c in NIST_BINARY),
        *(setting(c, "fast", name, quick=False) for c in (B163, K163) for name in PORTS[:3]),
        *(setting(B163, "fast", name, quick=False) for name in ACCELERATED),
    ]
)
def nist(request):
    return api_for(*request.param)


def section(curve):
    return f"{curve.name[0].upper()}-{curve.name[1:]}"


def cases(api, file, count):
    """Return a curve's cases: all, but only every fifth for the slowest pair of curve and CPU."""
    found = [case for case in records(file, section(api.curve)) if "N" not in case[1]]
    assert len(found) == count
    return found[::5] if (api.curve, getattr(api.caller, "name", "")) == (P384, "cc1010") else found


def number(curve, fields, name):
    return int(fields[name], 16).to_bytes(curve.field_bytes, "big")


def scalar(curve, fields, name):
    return int(fields[name], 16).to_bytes(curve.order_bytes, "big")


def point(curve, fields, prefix="Q"):
    return b"\x04" + number(curve, fields, f"{prefix}x") + number(curve, fields, f"{prefix}y")


def signed(curve, heading, fields):
    algorithm = heading.split(",")[1].replace("-", "").lower()
    digest = hashlib.new(algorithm, bytes.fromhex(fields["Msg"])).digest()
    return scalar(curve, fields, "R") + scalar(curve, fields, "S"), point(curve, fields), digest


def test_key_pairs(nist):
    for _, fields in cases(nist, "ecdsa/KeyPair.rsp", 10):
        private, public = scalar(nist.curve, fields, "d"), point(nist.curve, fields)
        assert nist.public_key(private) == (Status.OK, public)


def test_public_key_validation(nist):
    found = records("ecdsa/PKV.rsp", section(nist.curve))
    assert len(found) == 12
    for _, fields in found:
        valid = fields["Result"].startswith("P")
        if max(int(fields["Qx"], 16), int(fields["Qy"], 16)) >> 8 * nist.curve.field_bytes:
            assert not valid
            continue
        expected = Status.OK if valid else Status.BAD_PUBLIC_KEY
        assert nist.check_public_key(point(nist.curve, fields)) == expected


def test_key_agreement(nist):
    curve = nist.curve
    agree = nist.ecdh_cofactor if isinstance(curve, BinaryCurve) else nist.ecdh
    for _, fields in cases(nist, "ecdh/KAS_ECC_CDH_PrimitiveTest.txt", 25):
        result = agree(scalar(curve, fields, "dIUT"), point(curve, fields, "QCAVS"))
        assert result == (Status.OK, number(curve, fields, "ZIUT"))


def test_signature_verification(nist):
    """Verilog is slow to simulate, so it gets a sample. An accelerator does little of this."""
    found = cases(nist, "ecdsa/SigVer.rsp", 75)
    if isinstance(getattr(nist.caller, "machine", None), VerilogMachine):
        found = found[::16]
    elif getattr(nist.caller, "name", "") in EXTENDED:
        found = [case for case in found if case[0].endswith("SHA-256")]
        assert len(found) == 15
    for heading, fields in found:
        expected = Status.OK if fields["Result"].startswith("P") else Status.BAD_SIGNATURE
        assert nist.verify(*signed(nist.curve, heading, fields)) == expected


@pytest.mark.parametrize(
    "curve",
    [
        *NIST_CURVES,
        *(pytest.param(c, marks=() if c == B163 else pytest.mark.full) for c in NIST_BINARY),
    ],
    ids=lambda curve: curve.name,
)
def test_generated_signatures(curve):
    """The API takes no nonce, so the file's nonce is checked as a private key against r."""
    api = api_for(curve, "fast", "host32")
    for heading, fields in cases(api, "ecdsa/SigGen.txt", 75):
        assert api.verify(*signed(curve, heading, fields)) == Status.OK
        x = api.public_key(scalar(curve, fields, "k"))[1][1 : 1 + curve.field_bytes]
        assert int.from_bytes(x, "big") % curve.n == int(fields["R"], 16)


@pytest.mark.full
@pytest.mark.parametrize("name", ACCELERATED)
def test_generated_signatures_nonces_on_an_accelerator(name):
    api = api_for(B163, "fast", name)
    for _, fields in cases(api, "ecdsa/SigGen.txt", 75):
        x = api.public_key(scalar(B163, fields, "k"))[1][1 : 1 + B163.field_bytes]
        assert int.from_bytes(x, "big") % B163.n == int(fields["R"], 16)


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
def test_rfc_6979_appendix_a_2_5(fast_p256, message, r, s):
    key = bytes.fromhex("C9AFA9D845BA75166B5C215767B1D6934E50C3DB36E89B127B8A622B120F6721")
    digest = hashlib.sha256(message).digest()
    assert fast_p256.sign(key, digest) == (Status.OK, bytes.fromhex(r + s))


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
