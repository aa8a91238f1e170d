"""The C that runs the core at full speed, and the structures of board.h."""

import ctypes
from ctypes import POINTER, c_char, c_uint, c_uint32, c_uint64, c_void_p
from enum import IntEnum
from functools import cache
from pathlib import Path

from motecrypt.hardware.model import Model
from motecrypt.objects import host_program
from motecrypt.simulate.targets import CORTEX_M0PLUS as PART

_TOP_PINS = (
    "i_reset i_inject i_interrupts i_injected i_flash_start o_pc "
    "o_acknowledge o_first o_sleeping o_stopped"
)
_CORE_PINS = (
    "o_select o_fetch o_write o_address o_data sequencer.o_entering status.o_data "
    "exceptions.o_mask exceptions.o_process exceptions.o_number fetch.o_opcode"
)
_SIGNALS = (
    *_TOP_PINS.split(),
    *(f"core.{pin}" for pin in _CORE_PINS.split()),
    *(f"core.registers.stack[{number}].word.o_data" for number in range(2)),
    *(f"core.registers.general[{number}].kept.word.o_data" for number in (*range(13), 14)),
)
_COUNTS = (
    "ticks period lines elapsed waited stop limit cycles path lowest_sp interrupts longest_wait "
    "cost_count last_lines store_count"
)
_PLACES = (PART.flash_bytes + PART.ram_bytes) // 2

Registers = c_uint32 * 16


class Ending(IntEnum):
    RUNNING = 0
    RETURNED = 1
    HALTED = 2
    LIMIT = 3
    STOPPED = 4


class Board(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("model_run", "model")),
        ("signals", c_void_p * len(_SIGNALS)),
        *((name, c_uint64) for name in _COUNTS.split()),
        ("stores", c_uint32 * 3 * 10),
        ("costs", c_uint64 * 3 * _PLACES),
        ("cost_of", c_uint32 * _PLACES),
    )


def board_of(model: Model) -> Board:
    """The model must outlive the result."""
    places = (ctypes.addressof(c_char.from_buffer(model.memory(name))) for name in _SIGNALS)
    run = ctypes.cast(model.library.model_run, c_void_p)
    return Board(run, model.handle, signals=tuple(places))


@cache
def runner() -> ctypes.CDLL:
    """Return board.c and lockstep.c."""
    sources = [Path(__file__).with_name(name) for name in ("board.c", "lockstep.c")]
    options = ("-O2", "-shared", "-fPIC", "-fno-semantic-interposition")
    library = ctypes.CDLL(str(host_program("board.so", sources, *options)))
    for name in ("reset", "clear", "step", "run"):
        getattr(library, f"board_{name}").argtypes = (POINTER(Board),)
    library.board_load.argtypes = (POINTER(Board), Registers)
    library.board_register.argtypes = (POINTER(Board), c_uint)
    library.board_register.restype = c_uint32
    return library
