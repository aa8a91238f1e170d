"""A running design: its pins, its memories and its clock."""

import ctypes
import weakref
from collections.abc import Mapping, Sequence
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint8, c_uint64, c_void_p
from functools import cache

from motecrypt.errors import CheckError
from motecrypt.hardware import verilate
from motecrypt.hardware.design import Design

_SIGNATURES: dict[str, tuple[type | None, Sequence[type]]] = {
    "new": (c_void_p, [c_int]),
    "delete": (None, [c_void_p]),
    "find": (c_void_p, [c_void_p, c_char_p, c_char_p, POINTER(c_uint64)]),
    "settle": (None, [c_void_p]),
    "run": (c_uint64, [c_void_p, c_uint64, c_void_p, c_uint8]),
    "probe": (None, [c_void_p, c_void_p, c_size_t, c_uint64]),
    "recorded": (c_void_p, [c_void_p, POINTER(c_uint64)]),
}


@cache
def _loaded(design: Design) -> ctypes.CDLL:
    library = ctypes.CDLL(str(verilate.library(design)))
    for name, (result, arguments) in _SIGNATURES.items():
        function = getattr(library, f"model_{name}")
        function.restype, function.argtypes = result, arguments
    return library


class Model:
    """A name is a pin of the top module, or a path below it such as ram.memory or cpu.o_address."""

    def __init__(self, design: Design, seed: int = 0) -> None:
        """Registers, memories and inputs start at 0, or at random for any other seed."""
        self.design, self.library = design, _loaded(design)
        self.handle: int = self.library.model_new(seed)
        weakref.finalize(self, self.library.model_delete, self.handle).atexit = False
        self.cycles = 0
        self._places: dict[str, tuple[int, int]] = {}

    def _place(self, name: str) -> tuple[int, int]:
        if name not in self._places:
            path, _, signal = name.rpartition(".")
            scope, size = f"TOP.{self.design.top}.{path}" if path else "TOP.TOP", c_uint64()
            address = self.library.model_find(self.handle, scope.encode(), signal.encode(), size)
            if not address:
                raise KeyError(f"{self.design.top} shows no {name}")
            self._places[name] = address, size.value
        return self._places[name]

    def memory(self, name: str) -> memoryview:
        """Return an array's own bytes. Each word is little-endian, in 1, 2, 4 or 8 of them."""
        address, size = self._place(name)
        return memoryview((c_uint8 * size).from_address(address)).cast("B")

    def __getitem__(self, name: str) -> int:
        self.library.model_settle(self.handle)
        return int.from_bytes(ctypes.string_at(*self._place(name)), "little")

    def set(self, **inputs: int) -> None:
        """Needs: each value fits its pin."""
        for name, value in inputs.items():
            address, size = self._place(name)
            ctypes.memmove(address, value.to_bytes(size, "little"), size)

    def tick(self, cycles: int = 1) -> None:
        self.cycles += self.library.model_run(self.handle, cycles, None, 0)

    def run(self, limit: int, name: str, value: int = 1) -> int:
        """Run for limit cycles, or until a pin of up to 8 bits has a value. Return the cycles."""
        cycles: int = self.library.model_run(self.handle, limit, self._place(name)[0], value)
        self.cycles += cycles
        return cycles

    def wait(self, limit: int, name: str, value: int = 1) -> int:
        """As run, but raises CheckError at the limit."""
        cycles = self.run(limit, name, value)
        if self[name] != value:
            raise CheckError(f"{self.design.top}: {name} is not {value} after {limit:,} cycles")
        return cycles

    def record(self, widths: Mapping[str, int], inside: str = "", cycles: int = 2**63) -> None:
        """Keep these pins of one instance, each in whole bytes, in each of the next cycles."""
        for name, width in widths.items():
            address, _ = self._place(f"{inside}.{name}" if inside else name)
            self.library.model_probe(self.handle, address, (width + 7) // 8, cycles)

    def recorded(self) -> bytes:
        size = c_uint64()
        address = self.library.model_recorded(self.handle, size)
        return ctypes.string_at(address, size.value) if size.value else b""
