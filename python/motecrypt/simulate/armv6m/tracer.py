"""Loads tracer.c, and attaches its hooks to a Unicorn engine."""

import ctypes
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from motecrypt.tools import require_module, run_tool, scratch_folder

_SLOTS = 1 << 17


class Ending(IntEnum):
    RUNNING = 0
    RETURNED = 1
    HALTED = 2
    LIMIT = 3
    REFUSED = 4
    UNALIGNED = 5
    TOO_MANY_BLOCKS = 6


def _fields(kind: type, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Block(ctypes.Structure):
    _fields_ = (
        *_fields(ctypes.c_uint64, "count taken"),
        *_fields(ctypes.c_uint32, "address size cycles depth is_conditional ending"),
    )


_Describe = ctypes.CFUNCTYPE(None, ctypes.POINTER(Block))


class Tracer(ctypes.Structure):
    _fields_ = (
        *_fields(ctypes.c_void_p, "read_register stop_engine"),
        ("describe", _Describe),
        ("last", ctypes.POINTER(Block)),
        *_fields(ctypes.c_uint64, "cycles limit path"),
        *_fields(ctypes.c_uint32, "stack_pointer_name stop lowest_stack ending"),
        *_fields(ctypes.c_uint32, "bad_address block_count"),
        ("blocks", Block * (_SLOTS // 2)),
        ("slots", ctypes.c_uint32 * _SLOTS),
    )

    def start_counting(self) -> None:
        _hooks().start_counting(ctypes.byref(self))


@cache
def unicorn() -> Any:
    """Return the module, which is an optional dependency."""
    require_module("unicorn")
    return import_module("unicorn")


@cache
def _hooks() -> ctypes.CDLL:
    library = scratch_folder() / "tracer.so"
    run_tool("cc", "-O2", "-shared", "-fPIC", Path(__file__).with_name("tracer.c"), "-o", library)
    return ctypes.CDLL(str(library))


def native_unicorn() -> Any:
    """Return Unicorn's C library, since its binding adds only hooks that are Python."""
    unicorn()
    return import_module("unicorn.unicorn_py3.unicorn").uclib


def add_hook(engine: Any, kind: int, hook: Any, state: ctypes.Structure) -> None:
    """Have a C function called at every address, with a state that must outlive the runs."""
    handle, everywhere = ctypes.c_size_t(), (ctypes.c_uint64(1), ctypes.c_uint64(0))
    callback = ctypes.cast(hook, ctypes.c_void_p)
    if error := native_unicorn().uc_hook_add(
        engine._uch, ctypes.byref(handle), kind, callback, ctypes.byref(state), *everywhere
    ):
        raise unicorn().UcError(error)


def attach(engine: Any, describe: Callable[[Block], None], *, aligned: bool) -> Tracer:
    """Return a tracer of the engine, which must be kept for as long as that runs."""
    uc, native = unicorn(), native_unicorn()
    tracer = Tracer(
        read_register=ctypes.cast(native.uc_reg_read, ctypes.c_void_p),
        stop_engine=ctypes.cast(native.uc_emu_stop, ctypes.c_void_p),
        describe=_Describe(lambda block: describe(block.contents)),
        stack_pointer_name=uc.arm_const.UC_ARM_REG_SP,
    )
    add_hook(engine, uc.UC_HOOK_BLOCK, _hooks().on_block, tracer)
    if aligned:
        add_hook(engine, uc.UC_HOOK_MEM_READ | uc.UC_HOOK_MEM_WRITE, _hooks().on_access, tracer)
    return tracer
