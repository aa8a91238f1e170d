"""Decides whether a signature or a public key may replace an existing file."""

from collections.abc import Iterable
from pathlib import Path

from motecrypt.errors import UserError
from motecrypt.keys.files import SMALL_FILE_LIMIT, STANDARD_STREAM, shown, write_public
from motecrypt.keys.read import keys_in
from motecrypt.keys.signatures import SUFFIX, lenient_der, parse_signature


def _is_signature(path: Path, data: bytes) -> bool:
    """Any 64 bytes look like a raw signature, so there the file's name must agree."""
    try:
        return lenient_der(parse_signature(data)) is not None or path.suffix == SUFFIX
    except UserError:
        return False


def write_output(
    path: Path, data: bytes, inputs: Iterable[Path | None], force: bool, signature: bool = False
) -> None:
    """A signature replaces a signature. Anything else needs force, which spares private keys."""
    if path != STANDARD_STREAM and path.is_file():
        if any(source and source.exists() and path.samefile(source) for source in inputs):
            raise UserError(f"{shown(path)} is also an input: choose another --output")
        with path.open("rb") as file:
            old = file.read(SMALL_FILE_LIMIT)
        keys = keys_in(old)
        if any(found.private for found in keys):
            raise UserError(f"{shown(path)} may hold a private key: choose another --output")
        renewal = signature and not keys and _is_signature(path, old)
        if not (force or renewal or old in (b"", data)):
            raise UserError(f"{shown(path)} exists: give --force to replace it")
    write_public(path, data)
