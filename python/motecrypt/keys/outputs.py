"""Decides whether a signature or a public key may replace an existing file."""

from collections.abc import Iterable
from pathlib import Path

from motecrypt.errors import UserError
from motecrypt.keys.files import SMALL_FILE_LIMIT, STANDARD_STREAM, shown, write_public
from motecrypt.keys.read import keys_in
from motecrypt.keys.signatures import parse_signature


def _is_signature(data: bytes) -> bool:
    try:
        parse_signature(data)
    except UserError:
        return False
    return True


def write_output(path: Path, data: bytes, inputs: Iterable[Path | None], force: bool) -> None:
    """A signature replaces a signature. Anything else needs force, which spares private keys."""
    if path != STANDARD_STREAM and path.is_file():
        if any(source and source.exists() and path.samefile(source) for source in inputs):
            raise UserError(f"{shown(path)} is also an input: choose another --output")
        with path.open("rb") as file:
            old = file.read(SMALL_FILE_LIMIT)
        keys = keys_in(old)
        if any(found.private for found in keys):
            raise UserError(f"{shown(path)} holds a private key: choose another --output")
        renewal = not keys and _is_signature(old) and _is_signature(data) and not keys_in(data)
        if not (force or renewal or old in (b"", data)):
            raise UserError(f"{shown(path)} exists: give --force to replace it")
    write_public(path, data)
