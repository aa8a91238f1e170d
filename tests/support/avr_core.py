"""Short programs and field kernels on the AVR core in Verilog."""

from motecrypt.curves import P256
from motecrypt.hardware.avr.cores import CORES
from motecrypt.hardware.avr.machine import VerilogMachine
from motecrypt.hardware.model import Model
from motecrypt.simulate.avr.image import read_image
from motecrypt.tools import run_tool, scratch_folder

_START = """
.macro LOAD_PAIR low, value
    ldi \\low, lo8(\\value)
    ldi \\low + 1, hi8(\\value)
.endm
.macro FINISH
    cli
    rjmp .-2
.endm
    jmp start
    jmp handler
start:
    LOAD_PAIR 16, 0x10ff
    out 0x3e, r17
    out 0x3d, r16
"""


def linked(text, suffix, *options):
    folder = scratch_folder()
    (source := folder / f"main{suffix}").write_text(text)
    run_tool("avr-gcc", "-mmcu=atmega128", "-Os", source, *options, "-o", folder / "main.elf")
    return folder / "main.elf"


def machine_with(design, text, handler="reti"):
    """Return a core that is about to run this assembly, with a stack. handler serves vector 1."""
    source = f"{_START}{text}\nFINISH\nhandler:\n{handler}\n"
    return VerilogMachine(read_image(linked(source, ".S", "-nostdlib")), Model(design))


def system(name, curve=P256):
    return CORES[name].system(curve)
