"""Reads the one key of a file, whatever its format."""

import re
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path

from motecrypt.errors import UserError
from motecrypt.keys import header, pem
from motecrypt.keys.containers import MOST_KEYS, AskPassphrase, find_in_binary, find_in_block
from motecrypt.keys.files import read_small, shown
from motecrypt.keys.jwk import find_jwks
from motecrypt.keys.key import Found, Key, from_scalar
from motecrypt.keys.named_curves import DEFAULT
from motecrypt.keys.points import find_point, why_not_a_point
from motecrypt.keys.text import clean_text, from_base64, spelled_bytes

_SSH_LINE = re.compile(r"\b(?:ssh|ecdsa)-[\w@.-]{1,60}\s+(?=AAAA)")
_FOREIGN = {
    "PuTTY-User-Key-File": "is a PuTTY key: convert it with `puttygen -O private-openssh`",
    "BEGIN PGP": "is an OpenPGP file: give a PEM, DER, OpenSSH or JWK key",
}


def _is_key_label(label: str) -> bool:
    return bool(re.search("KEY|CERTIFICATE", label)) and "PGP" not in label


def _in_ssh_lines(text: str, passphrase: AskPassphrase) -> Iterator[Found]:
    for line in _SSH_LINE.finditer(text):
        # The key may be wrapped, and a comment may follow: take words until it is whole.
        words = re.findall(r"[\w+/=]+", text[line.end() : line.end() + 8000])[:100]
        blobs = filter(None, map(from_base64, accumulate(words)))
        found = next(filter(None, (find_in_binary(blob, passphrase) for blob in blobs)), None)
        if not found:
            raise UserError("the OpenSSH public key is damaged: copy it again from its source")
        yield from found


def _in_marked_text(text: str, passphrase: AskPassphrase) -> Iterator[Found]:
    """Yield the keys that mark their own start and end, so that other text may surround them."""
    for block in pem.blocks(text, _is_key_label):
        found = find_in_block(block, passphrase)
        if not found:
            raise UserError(
                f"the {block.label} block is damaged or of an unknown kind: "
                "copy it again, or convert it to PKCS#8 with a named curve"
            )
        yield from found
    yield from _in_ssh_lines(text, passphrase)
    yield from find_jwks(text)


def _in_bytes(data: bytes, passphrase: AskPassphrase) -> list[Found]:
    if found := find_in_binary(data, passphrase):
        return found
    for candidate in (data, data.removesuffix(b"\n"), data.removesuffix(b"\r\n")):
        if point := find_point(candidate):
            return [point]
    return list(islice(_in_marked_text(clean_text(data), passphrase), MOST_KEYS + 1))


def _spelled(data: bytes) -> list[bytes]:
    text = clean_text(data)
    return spelled_bytes(header.key_part(text))[: MOST_KEYS + 1]


def _why_no_key(data: bytes) -> UserError:
    text, spelled = clean_text(data), _spelled(data)
    for sign, message in _FOREIGN.items():
        if sign in text:
            return UserError(f"this {message}")
    if "BEGIN EC PARAMETERS" in text:
        return UserError("this names a curve but has no key: add -genkey to `openssl ecparam`")
    for candidate in (*spelled, data):
        if error := why_not_a_point(candidate):
            return error
    if (spelled or [data])[0].startswith((b"\x30\x81", b"\x30\x82", b"\x30\x59", b"\x30\x77")):
        return UserError("this DER is damaged or is not a key: copy it again, in binary mode")
    return UserError(
        "this is not a key in PEM, DER, OpenSSH or JWK form, nor a point in bytes, hex or "
        "base64: check the file and the arguments' order"
    )


def _find(data: bytes, passphrase: AskPassphrase) -> list[Found]:
    if found := _in_bytes(data, passphrase):
        return found
    spelled = _spelled(data)
    found = [one for item in spelled for one in _in_bytes(item, passphrase)]
    if len(spelled) > 1 and found and len(found) < len(spelled):
        raise UserError(f"this holds {len(spelled)} arrays: put the key's in a file of its own")
    if not found:
        raise _why_no_key(data)
    return found


def _choose(found: list[Found]) -> Key:
    if len(found) > MOST_KEYS:
        raise UserError(f"this holds over {MOST_KEYS} keys: put yours in a file of its own")

    def identity(one: Found) -> Key | str:
        return one.key if isinstance(one.key, Key) else str(one.key)

    chosen = next((one for one in found if one.private), found[0])
    certified = any(one.in_certificate and identity(one) == identity(chosen) for one in found)
    if chosen.private and certified:  # Then the other certificates are its chain.
        found = [one for one in found if not one.in_certificate]
    if (count := len(set(map(identity, found)))) > 1:
        raise UserError(f"this holds {count} different keys: put yours in a file of its own")
    if isinstance(chosen.key, UserError):
        raise chosen.key
    return chosen.key


def _raw_private(data: bytes) -> Key:
    spelled = _spelled(data) or [data]
    if [len(item) for item in spelled] != [DEFAULT.width]:
        raise UserError(
            f"--raw-private needs {DEFAULT.width} bytes, raw or in hex or base64: "
            "leave it out for any other key"
        )
    return from_scalar(DEFAULT, int.from_bytes(spelled[0], "big"))


def parse_key(data: bytes, passphrase: AskPassphrase, raw_private: bool = False) -> Key:
    return _raw_private(data) if raw_private else _choose(_find(data, passphrase))


def read_key(path: Path, passphrase: AskPassphrase, raw_private: bool = False) -> Key:
    data = read_small(path, "key")
    try:
        return parse_key(data, passphrase, raw_private)
    except UserError as error:
        raise type(error)(f"{shown(path)}: {error}") from None


class _LockedError(Exception):
    pass


def keys_in(data: bytes) -> list[Found]:
    """Return the keys, and whatever may be a private one, without asking for a passphrase."""

    def refuse() -> bytes:
        raise _LockedError

    try:
        return _find(data, refuse)
    except _LockedError:
        return [Found(UserError("the key is encrypted"), private=True)]
    except UserError as error:
        text = clean_text(data)
        sizes = [len(item) for item in (data, *spelled_bytes(text))]
        maybe_private = "PRIVATE KEY" in text or DEFAULT.width in sizes
        return [Found(error, private=True)] if maybe_private else []
