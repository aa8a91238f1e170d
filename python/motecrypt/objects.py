"""Compiles each file of the library once for each command, whichever copy of it is named."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from motecrypt.tools import require_tool, run_tool, scratch_folder

SHARED_FOLDER = "MOTECRYPT_OBJECTS"
"""Names a folder where processes share objects. It must not outlive an upgrade of a compiler."""

_COMPILED = (".c", ".S", ".asm")


@cache
def _store() -> Path:
    folder = Path(os.environ.get(SHARED_FOLDER) or scratch_folder())
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@cache
def _headers_digest(root: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted(root.rglob("*")):
        if path.is_file() and path.suffix not in _COMPILED:
            digest.update(repr((path.relative_to(root).as_posix(), path.read_bytes())).encode())
    return digest.hexdigest()


def stored_folder(key: object, fill: Callable[[Path], object]) -> Path:
    """Return a folder as fill leaves it, which runs only if the key is new. It may have moved."""
    folder = _store() / hashlib.sha256(repr(key).encode()).hexdigest()
    if not folder.exists():
        draft = Path(tempfile.mkdtemp(dir=_store()))
        fill(draft)
        with suppress(OSError):  # Another process was quicker.
            draft.rename(folder)
    return folder


def _stored(key: object, name: str, program: str, *arguments: str | Path) -> Path:
    """Return what a compiler's command writes."""
    require_tool(program)
    return (
        stored_folder(key, lambda draft: run_tool(program, *arguments, "-o", draft / name)) / name
    )


@cache
def _compiled(command: tuple[str, ...], source: Path, root: Path, suffix: str) -> Path:
    words = [word.replace(str(root), "") for word in (*command, str(source))]
    key = words, _headers_digest(root), source.read_bytes()
    return _stored(key, source.stem + suffix, command[0], *command[1:], "-c", source)


def compiled(command: Sequence[str], source: Path, root: Path, suffix: str = ".o") -> Path:
    """Return the object of a source whose headers are under root, which must not change."""
    without_linking = tuple(word for word in command if not word.startswith("-Wl,"))
    return _compiled(without_linking, source, root, suffix)


def host_program(name: str, sources: Sequence[Path], *options: str) -> Path:
    """Return a program or shared library for this machine. Headers lie beside the sources."""
    headers = sorted({header for source in sources for header in source.parent.glob("*.h")})
    key = name, options, [path.read_bytes() for path in (*sources, *headers)]
    return _stored(key, name, "cc", *sources, *options)
