"""The forms in which a key is written."""

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat

from motecrypt.keys import header
from motecrypt.keys.key import Key

FORMATS = ("hex", "c", "pem", "der")
_ENCODINGS = {"pem": Encoding.PEM, "der": Encoding.DER}


def export_public(key: Key, form: str, name: str | None = None, precompute: bool = False) -> bytes:
    if form == "hex":
        return f"{key.point.hex()}\n".encode()
    if form == "c":
        return header.public_header(key, name or header.PUBLIC_NAME, precompute).encode()
    return key.public.public_bytes(_ENCODINGS[form], PublicFormat.SubjectPublicKeyInfo)


def export_private(
    key: Key, form: str, name: str | None = None, passphrase: bytes | None = None
) -> bytes:
    """A passphrase applies to pem and der, which are PKCS#8."""
    private = key.require_private()
    scalar = private.private_numbers().private_value.to_bytes(key.curve.width, "big")
    if form == "hex":
        return f"{scalar.hex()}\n".encode()
    if form == "c":
        return header.private_header(key, name or header.PRIVATE_NAME, scalar).encode()
    protection = (
        serialization.BestAvailableEncryption(passphrase)
        if passphrase
        else serialization.NoEncryption()
    )
    return private.private_bytes(_ENCODINGS[form], PrivateFormat.PKCS8, protection)
