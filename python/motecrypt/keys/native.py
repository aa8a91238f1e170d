"""The device library's own C, compiled for this machine and called in this process."""

import ctypes
from functools import cache
from pathlib import Path

from motecrypt.api import Argument, TapeRng
from motecrypt.sources import library_root, source_files
from motecrypt.tools import run_tool, scratch_folder


class NativeLibrary:
    """A motecrypt.api.Caller for the calls that take no RNG."""

    def __init__(self, root: Path) -> None:
        output = scratch_folder() / "motecrypt.so"
        sources = [path for path in source_files(root) if path.suffix == ".c"]
        run_tool("cc", "-O1", "-shared", "-fPIC", f"-I{root}", *sources, "-o", output)
        self._library = ctypes.CDLL(str(output))

    def call(self, name: str, *arguments: Argument) -> int:
        function = self._library[name]
        function.restype = ctypes.c_uint8
        return int(function(*map(_convert, arguments)))


def _convert(argument: Argument) -> object:
    if isinstance(argument, TapeRng):
        raise TypeError("the native library has no RNG")
    if isinstance(argument, bytearray):
        return (ctypes.c_uint8 * len(argument)).from_buffer(argument)
    return ctypes.c_size_t(argument) if isinstance(argument, int) else argument


@cache
def native_library() -> NativeLibrary:
    return NativeLibrary(library_root())
