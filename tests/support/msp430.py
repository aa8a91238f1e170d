"""Operands and devices that the MSP430's tests share."""

from motecrypt.hardware.msp430.machine import VerilogMachine
from motecrypt.simulate.msp430.build import Build
from motecrypt.simulate.msp430.device import Msp430Device
from motecrypt.simulate.msp430.image import RAM
from motecrypt.simulate.msp430.machine import MULTIPLIER
from motecrypt.sources import library_root
from motecrypt.tools import scratch_folder

JUNK = 0x5A00
"""What a narrow argument may have in its upper byte."""

HANDLER = """
    .text
    .global harness_handler
harness_handler:
    mov #0x1234, &0x132
    mov #-1, &0x138
    mov #-1, -2(r1)
    mov #-1, -4(r1)
    reti
"""


def interrupted_device(functions, root=None):
    """Return a device whose timer's handler uses the multiplier and the stack."""
    handler = scratch_folder() / "handler.S"
    handler.write_text(HANDLER)
    build = Build(root=root or library_root())
    device = Msp430Device.with_functions([*functions, "harness_handler"], build, [handler])
    device.write(0xFFEC, device.symbols["harness_handler"].to_bytes(2, "little"))
    device.machine.interrupt_every(101, 0xFFEC)
    return device


def multiplier_state(machine):
    """A machine in Verilog must have MULACC, whose multiplier keeps two words."""
    if not isinstance(machine, VerilogMachine):
        return machine.read(MULTIPLIER, 16)
    path = "board.core.with_mulacc.extension.datapath"
    return tuple(machine.model[f"{path}.kept_{word}.o_data"] for word in ("factor", "operand"))


def residue(device):
    """Return the registers, the multiplier and free RAM. Then clear that RAM."""
    machine = device.machine
    free = machine.read(device.buffers_end, RAM.stop - device.buffers_end)
    machine.write(device.free_ram, bytes(RAM.stop - device.free_ram))
    return tuple(machine.registers()), multiplier_state(machine), free


def traces(device, run_case, count=2):
    """Return how many paths some checked runs took, and how many residues they left."""
    paths, residues = set(), set()
    residue(device)
    for _ in range(count):
        run, matched = run_case(device)
        assert matched
        paths.add(run.path)
        residues.add(residue(device))
    return len(paths), len(residues)


def patterned(random, size):
    """Return runs of extreme words and bytes with a few others, often with equal halves."""
    data, unit = b"", random.choice((1, 2, 4, 4))
    while len(data) < size:
        run = unit * random.choice((1, 1, 2, 3, 4))
        extremes = (b"\x00" * run, b"\xff" * run)
        data += random.choice((*extremes * 3, random.randbytes(run), bytes(run - 1) + b"\x80"))
    data = random.choice((data, data, data[: size // 2] * 3))[:size]
    nudge = random.choice((0, 0, 1, -1, 2, -2)) << 8 * unit * random.randrange(-(-size // unit))
    return (int.from_bytes(data, "little") + nudge) % 256**size
