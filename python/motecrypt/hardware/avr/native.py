"""The C that runs a board at full speed, and its structures."""

import ctypes
from ctypes import c_char, c_int64, c_uint8, c_uint64, c_void_p
from functools import cache
from pathlib import Path

from motecrypt.hardware.model import Model
from motecrypt.objects import host_program

_CORE_PINS = (
    "o_last o_asleep o_stopped o_acknowledge i_vector "
    "o_select o_write o_data o_io_write o_io_address o_address o_code_address i_code "
    "registers.o_all registers.i_load registers.i_load_number registers.i_loaded "
    "ports.o_status ports.o_page ports.o_mode ports.o_stack"
)
IO = "io.memory"
_SIGNALS = (
    *("i_inject", "i_injected", "i_timer_period"),
    *(f"core.{pin}" for pin in _CORE_PINS.split()),
    *("flash.memory", IO, "ram.memory"),
)
_TOTALS = "cycles path interrupts longest_masked longest_wait lowest_stack address sent"


class Board(ctypes.Structure):
    _fields_ = (
        ("model_run", c_void_p),
        ("model", c_void_p),
        ("trace_file", c_int64),
        ("signals", c_void_p * len(_SIGNALS)),
        *((name, c_uint64) for name in ("ticks", *_TOTALS.split())),
        ("uart", c_uint8 * (1 << 16)),
        ("profile", c_uint64 * 2 * 0x10000),
    )


def board_of(model: Model) -> Board:
    """The model must outlive the result."""
    places = (ctypes.addressof(c_char.from_buffer(model.memory(name))) for name in _SIGNALS)
    return Board(ctypes.cast(model.library.model_run, c_void_p), model.handle, -1, tuple(places))


@cache
def runner() -> ctypes.CDLL:
    source = Path(__file__).with_name("board.c")
    library = ctypes.CDLL(str(host_program("avr_board.so", [source], "-O2", "-shared", "-fPIC")))
    library.board_run.argtypes = (ctypes.POINTER(Board), c_uint64, c_uint64)
    return library
