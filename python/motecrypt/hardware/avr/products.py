"""The papers' bare products on the AVR's multiply-accumulate extensions, as benchmark rows.

Like the mulN rows, their cycles leave out register saving and the return, and include switching
the mode and clearing the scratch registers.
"""

from collections.abc import Callable
from functools import partial
from random import Random

from motecrypt.bench.figures import Figures
from motecrypt.bench.multiplication_runner import Runner
from motecrypt.errors import CheckError
from motecrypt.generate.avr import assembly_file, mulacc
from motecrypt.generate.avr.isa import CALL_SAVED, XL, YL, ZL, R, Reg, Routine
from motecrypt.generate.avr.mulacc import columns, montgomery, rows
from motecrypt.generate.multiplication.kernel import Kernel, Request
from motecrypt.hardware.avr.machine import VerilogMachine
from motecrypt.hardware.design import Design
from motecrypt.hardware.model import Model
from motecrypt.operands import patterned
from motecrypt.simulate.avr.device import AvrDevice
from motecrypt.simulate.avr.image import read_image
from motecrypt.simulate.targets import ATMEGA128
from motecrypt.sources import library_root
from motecrypt.tools import run_tool, scratch_folder

_BITS, _MONTGOMERY_BITS = 160, 528
_SAVING_BYTES = 2 * len(CALL_SAVED)
_RETURN_BYTES = 2
_TRIALS = 8


def _load(
    design: Design, name: str, pointers: tuple[Reg, Reg, Reg], write: Callable[[Routine], object]
) -> tuple[AvrDevice, Routine]:
    """Boot a firmware with one C function, whose first three arguments go to these pointers."""
    code = Routine(name, "A benchmark's product.")
    with code.saving(CALL_SAVED):
        for pointer, argument in zip(pointers, R[24:19:-2], strict=True):
            code("movw", pointer, argument)
        write(code)
        code("clr", R[0])
        code("clr", R[1])
        for pair in R[18:26:2]:
            code("movw", pair, R[0])
    code("ret")
    folder = scratch_folder()
    source, firmware = folder / "product.S", folder / "firmware.elf"
    source.write_text(assembly_file(name, [mulacc.INCLUSION, "FUNCTION main\n    ret\n", code]))
    run_tool("avr-gcc", f"-mmcu={ATMEGA128.name}", f"-I{library_root()}", source, "-o", firmware)
    return AvrDevice(VerilogMachine(read_image(firmware), Model(design))), code


def _figures(device: AvrDevice, function: str, row: str) -> Figures:
    """Return the last call's figures. with_saving is its cycles with the pushes and pops."""
    (code,) = (item for item in device.machine.image.functions if item.name == function)
    end = code.address + code.size - _RETURN_BYTES
    profile = device.machine.profile()

    def cycles(margin: int) -> int:
        inside = range(code.address + margin, end - margin)
        return sum(spent for address, (_, spent) in profile.items() if address in inside)

    stack = device.last_run.stack_bytes
    return Figures(row, cycles(_SAVING_BYTES), code.size, stack, {"with_saving": cycles(0)})


def _product(
    design: Design, method: str, pointers: tuple[Reg, Reg, Reg], write: Callable[[Routine], object]
) -> Figures:
    request, row = Request(method, _BITS), f"mul{_BITS}.{method}"
    device, code = _load(design, request.function, pointers, write)
    stack, random = len(CALL_SAVED) + ATMEGA128.return_address_bytes, Random(row)
    runner = Runner(device, Kernel(request, code, 0, stack, (range(0), range(0))), random)
    runner.check(2**_BITS - 1, 2**_BITS - 1)
    for _ in range(_TRIALS):
        runner.check(patterned(random, request.size), patterned(random, request.size))
        runner.check(random.getrandbits(_BITS), random.getrandbits(_BITS))
    return _figures(device, request.function, row)


def operand_caching(design: Design) -> Figures:
    write = partial(columns.multiply, size=_BITS // 8, checked=False)
    return _product(design, "operand-caching", (XL, YL, ZL), write)


def hybrid(design: Design) -> Figures:
    write = partial(rows.multiply, size=_BITS // 8, checked=False)
    return _product(design, "hybrid", (YL, XL, ZL), write)


def montgomery_product(design: Design) -> Figures:
    name, size, top = f"montgomery{_MONTGOMERY_BITS}", _MONTGOMERY_BITS // 8, 2**_MONTGOMERY_BITS
    device, _ = _load(design, name, (YL, XL, ZL), partial(montgomery.montgomery, size=size))
    random, paths = Random(name), set()
    for modulus in (top - 1, *(random.randrange(top // 2, top) | 1 for _ in range(_TRIALS))):
        described = (modulus + top * (-pow(modulus, -1, 256) % 256)).to_bytes(size + 1, "little")
        for a, b in ((modulus - 1,) * 2, (random.randrange(modulus), random.randrange(modulus))):
            work = bytearray(random.randbytes(3 * size))
            device.call(name, work, *(x.to_bytes(size, "little") for x in (a, b)), described)
            paths.add(device.last_run.path)
            if int.from_bytes(work[:size], "little") != a * b * pow(top, -1, modulus) % modulus:
                raise CheckError(f"{name} differs from the reference modulo {modulus:#x}")
    if len(paths) > 1:
        raise CheckError(f"the instruction path of {name} depends on its inputs")
    return _figures(device, name, name)
