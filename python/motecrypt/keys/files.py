"""Bounded and streamed reads, and atomic writes. The path `-` is standard input or output."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from motecrypt.errors import UserError

STANDARD_STREAM = Path("-")
SMALL_FILE_LIMIT = 1 << 20
_CHUNK = 1 << 16


def shown(name: Path | str) -> str:
    """Return a name that keeps a message on one line."""
    return str(name) if str(name).isprintable() else ascii(str(name))


def is_stream(path: Path) -> bool:
    """Return whether a path is a pipe or the like, which can be read only once."""
    return path in (STANDARD_STREAM, Path("/dev/stdin")) or path.is_fifo() or path.is_char_device()


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        if path == STANDARD_STREAM:
            yield sys.stdin.buffer
        else:
            with path.open("rb") as file:
                yield file
    except OSError as error:
        raise UserError(f"cannot read {shown(path)}: {error.strerror}: check the path") from None


def read_small(path: Path, role: str) -> bytes:
    """Return a whole key, signature or passphrase file, which may be a pipe."""
    with _opened(path) as file:
        data = file.read(SMALL_FILE_LIMIT + 1)
    if len(data) > SMALL_FILE_LIMIT:
        raise UserError(f"{shown(path)} is over 1 MB, so not a {role}: check the arguments' order")
    if not data:
        raise UserError(f"{shown(path)} is empty: give a {role} file")
    return data


def chunks(path: Path) -> Iterator[bytes]:
    """Yield a file of any size. Only the last piece is short."""
    with _opened(path) as file:
        while chunk := file.read(_CHUNK):
            yield chunk


@contextmanager
def _staged(path: Path, data: bytes, private: bool) -> Iterator[Path]:
    """Yield a complete copy of data beside path, and remove it afterwards."""
    staged = path.parent / f".motecrypt-{secrets.token_hex(8)}"
    mode = 0o600 if private else 0o666
    try:
        with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            try:
                if private:
                    staged.chmod(mode)  # Whatever the umask.
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
                file.close()
                yield staged
            finally:
                staged.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot write {shown(path)}: {error.strerror}: check the path") from None


def _print(data: bytes) -> None:
    if sys.stdout.isatty() and not data.isascii():
        raise UserError("the output is binary: give --output, or redirect it")
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _exists(path: Path) -> UserError:
    return UserError(f"{shown(path)} exists, and a private key replaces no file: choose a new name")


def require_new(path: Path) -> None:
    if path != STANDARD_STREAM and os.path.lexists(path):
        raise _exists(path)


def write_private(path: Path, data: bytes) -> None:
    """Make a whole file with mode 600, or none. A file or link at path is left alone."""
    if path == STANDARD_STREAM:
        _print(data)
        return
    with _staged(path, data, private=True) as staged:
        try:
            try:
                os.link(staged, path)
            except OSError:
                # FAT and shared folders have no hard links: claim the name, then fill it.
                path.touch(0o600, exist_ok=False)
                staged.replace(path)
        except FileExistsError:
            raise _exists(path) from None


def write_public(path: Path, data: bytes) -> None:
    """Make or replace a file in one step."""
    if path == STANDARD_STREAM:
        _print(data)
    elif is_stream(path):
        path.write_bytes(data)
    else:
        target = Path(os.path.realpath(path))
        with _staged(target, data, private=False) as staged:
            staged.replace(target)
