"""Public keys and signatures in their other encodings, against the cryptography package."""

import pytest
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from motecrypt import reference
from motecrypt.api import InFlash, Status, output_buffer
from motecrypt.curves import P256
from support import model
from support.host import Aligned, Host
from support.jobs import Job

PUBLIC = reference.public_key(bytes(range(1, 33)))


def key_info(key):
    return key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)


def forms(public):
    key = reference.load_public(public)
    compressed, info = key.public_bytes(Encoding.X962, PublicFormat.CompressedPoint), key_info(key)
    compressed_info = b"\x30\x39" + info[2:23] + b"\x03\x22\x00" + compressed
    return [compressed, public, public[1:], info, compressed_info]


def from_flash(api, encoded):
    public = output_buffer(65)
    status = api.call("import_public_key_from_flash", public, InFlash(encoded), len(encoded))
    return status, bytes(public)


def test_every_form_of_a_key(p256, random):
    # These x start with a zero byte, or with what looks like a prefix or a DER tag.
    starts = [0, 1 << 240, *(byte << 248 for byte in (2, 3, 4, 0x30)), random.getrandbits(255)]
    for start in starts:
        point = next(found for x in range(start, start + 99) if (found := model.lift(P256, x)))
        public = model.encode(P256, random.choice((point, P256.negate(point))))
        assert p256.compress_public_key(public) == (Status.OK, forms(public)[0])
        for encoded in forms(public):
            assert p256.import_public_key(encoded) == (Status.OK, public)
        assert from_flash(p256, random.choice(forms(public))) == (Status.OK, public)


def test_import_in_steps_and_in_place(p256):
    compressed = forms(PUBLIC)[0]
    assert Job(p256, "import_public_key", compressed, 33).finish() == (Status.OK, PUBLIC)
    buffer = bytearray(PUBLIC)
    assert p256.call("compress_public_key", buffer, buffer) == Status.OK
    assert buffer[:33] == compressed
    assert p256.call("import_public_key", buffer, buffer, 33) == Status.OK
    assert buffer == PUBLIC


def test_invalid_keys_in_valid_encodings(p256):
    off_curve = [form[:-1] + bytes([form[-1] ^ 1]) for form in forms(PUBLIC)[1:4]]
    no_root = next(x for x in range(99) if not model.lift(P256, x))
    bad_x = [b"\x02" + model.coordinate(P256, x) for x in (no_root, P256.p, 2**256 - 1)]
    bad_prefix = [
        b"\x04" + PUBLIC[1:33],
        b"\x00" + PUBLIC[1:33],
        b"\x06" + PUBLIC[1:],
        b"\x02" + PUBLIC[1:],
    ]
    for encoded in [*off_curve, *bad_x, *bad_prefix, bytes(64)]:
        assert p256.import_public_key(encoded) == (Status.BAD_PUBLIC_KEY, bytes(65))
    assert p256.compress_public_key(off_curve[0]) == (Status.BAD_PUBLIC_KEY, bytes(33))


def test_what_is_no_encoding_of_a_key(p256):
    info = forms(PUBLIC)[3]
    other_curves = [
        key_info(ec.derive_private_key(7, c).public_key()) for c in (ec.SECP256K1(), ec.SECP384R1())
    ]
    changed = [info[:i] + bytes([info[i] ^ 1]) + info[i + 1 :] for i in range(26)]
    cut = [info[:length] for length in range(len(info)) if length not in (33, 64, 65)]
    bare_inside = b"\x30\x58" + info[2:23] + b"\x03\x41\x00" + PUBLIC[1:]
    long_length = b"\x30\x81" + info[1:]
    for encoded in [
        *other_curves,
        *changed,
        *cut,
        info + b"\0",
        bare_inside,
        long_length,
        bytes(347),
    ]:
        assert p256.import_public_key(encoded) == (Status.BAD_ENCODING, bytes(65))
    assert from_flash(p256, info + bytes(300)) == (Status.BAD_ENCODING, bytes(65))


def to_der(api, signature):
    der, length = output_buffer(72), Aligned(b"\xff" * (8 if isinstance(api.caller, Host) else 2))
    status = api.call("signature_to_der", der, length, signature)
    used = int.from_bytes(length, "little")
    assert not any(der[used:])
    return status, bytes(der[:used])


def test_signatures_of_every_length(fast_p256, random):
    values = [0, *(top << 8 * size for size in range(32) for top in (1, 0x7F, 0x80, 0xFF))]
    for r, s in zip(
        [*values, values[-1]], [*random.sample(values, len(values)), 2**256 - 1], strict=True
    ):
        signature = model.signature(P256, r, s)
        der = reference.signature_to_der(signature)
        assert to_der(fast_p256, signature) == (Status.OK, der)
        assert fast_p256.signature_from_der(der) == (Status.OK, signature)


def test_signatures_convert_in_place(fast_p256):
    signature = b"\x80" * 33 + b"\x01" * 31
    buffer = bytearray(signature.ljust(72))
    assert fast_p256.call("signature_to_der", buffer, Aligned(8), buffer) == Status.OK
    assert buffer == reference.signature_to_der(signature)
    assert fast_p256.call("signature_from_der", buffer, buffer, 72) == Status.OK
    assert buffer[:64] == signature


@pytest.mark.parametrize(
    "der",
    [
        pytest.param(text, id=name)
        for name, text in {
            "empty": "",
            "no integers": "3000",
            "one integer": "3003020101",
            "three integers": "3009020101020101020101",
            "trailing byte": "300602010102010100",
            "trailing byte inside": "300702010102010100",
            "cut short": "30060201010201",
            "long-form length": "308106020101020101",
            "indefinite length": "30800201010201010000",
            "set": "3106020101020101",
            "octet string": "3006020101040101",
            "empty integer": "30050200020101",
            "empty second integer": "30050201010200",
            "integer past the end": "3006020501020101",
            "negative": "3006020180020101",
            "needless zero": "300702020001020101",
            "needless zero in s": "30070201010202007f",
            "too wide": "30260221" + "01" * 33 + "020101",
            "256 bytes more": "3006020101020101" + "00" * 256,
        }.items()
    ],
)
def test_only_strict_der_is_read(fast_p256, der):
    assert fast_p256.signature_from_der(bytes.fromhex(der)) == (Status.BAD_ENCODING, bytes(64))


def test_null_pointers(p256):
    for name, size, inputs in [
        ("import_public_key", 65, (None, 65)),
        ("import_public_key_from_flash", 65, (InFlash(None), 65)),
        ("compress_public_key", 33, (None,)),
        ("signature_from_der", 64, (None, 8)),
        ("signature_to_der", 72, (None, bytes(64))),
    ]:
        output = output_buffer(size)
        assert p256.call(name, output, *inputs) == Status.BAD_ARGUMENT
        assert not any(output)
    assert p256.call("import_public_key", None, PUBLIC, 65) == Status.BAD_ARGUMENT
    assert p256.call("compress_public_key", None, PUBLIC) == Status.BAD_ARGUMENT
    assert p256.call("signature_from_der", None, bytes(8), 8) == Status.BAD_ARGUMENT
    assert to_der(p256, None) == (Status.BAD_ARGUMENT, b"")
