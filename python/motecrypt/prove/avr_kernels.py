"""The contracts of the AVR's field kernels. generate/avr/formulas.py states them."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from motecrypt.curves import Curve
from motecrypt.generate.avr import BACKEND
from motecrypt.generate.layout import Register, register_bytes
from motecrypt.prove.avr_machine import POINTERS, AvrMachine
from motecrypt.prove.avr_mutants import mutants_at
from motecrypt.prove.contract import Kernel, Operation, Placement
from motecrypt.prove.field import Mutant, TunedField, overlaps, patched
from motecrypt.prove.pointers import Origin
from motecrypt.simulate.avr.device import AvrDevice
from motecrypt.simulate.avr.field import FieldKernels
from motecrypt.simulate.avr.image import Image
from motecrypt.simulate.avr.machine import Machine
from motecrypt.simulate.port import kernel_names
from motecrypt.simulate.targets import Target

STACK_BYTES = 32
"""What a kernel may use below its return address."""

_RESULT = 24
_STACK = 0x10FF
_FILE, _ELEMENTS = 0x1E9, (0x3FD, 0x5F6, 0x7FF)
"""These stand for any addresses: see pointers.py."""


class Field(TunedField):
    machine_type = AvrMachine

    def __init__(self, target: Target, curve: Curve, image: Image | None = None) -> None:
        super().__init__(target, curve)
        self.image = image or AvrDevice.with_functions(target, kernel_names(curve)).machine.image
        self._scratch = range(_FILE, _FILE + Register.T0 * register_bytes(curve))

    def _start(self, flash: Mapping[int, bytes], name: str, pointers: Iterable[int]) -> AvrMachine:
        entry, back = self.image.symbols[name], self.image.symbols["main"]
        size = self.curve.field_bytes
        objects = {POINTERS["Y"]: self._scratch}
        for low, address in zip((_RESULT, POINTERS["X"], POINTERS["Z"]), pointers, strict=False):
            objects[low] = range(address, address + size)
        origins = {low: Origin({f"r{low + 1}:r{low}"}) for low in objects}
        reach = {origins[low]: addresses for low, addresses in objects.items()}
        machine = self.machine_type(
            flash, entry, back, _STACK, reach, self.target.return_address_bytes
        )
        for low, addresses in objects.items():
            machine.set_pair(low, machine.pointers.make(origins[low], addresses.start))
        return machine

    def kernel(self, operation: Operation, mutant: Mutant | None = None) -> Kernel:
        curve, flash = self.curve, patched(self.image.flash, mutant)
        name, placements = f"mote_{curve.name}_{operation.value}", []
        is_product = operation in (Operation.MUL, Operation.SQR)
        back = range(_STACK + 1 - self.target.return_address_bytes, _STACK + 1)
        stack = range(back.start - STACK_BYTES, back.start)
        for overlap, numbers in overlaps(operation).items():
            result, *operands = addresses = [_ELEMENTS[number] for number in numbers]
            placement = Placement(
                overlap,
                partial(self._start, flash, name, addresses),
                result,
                tuple(operands),
                scratch=[stack, self._scratch],
                readable=[back],
                final={"SP": _STACK},
            )
            placements.append(placement)
        return Kernel(
            name,
            operation,
            curve.field_bytes,
            word_bits=8,
            modulus=curve.p,
            placements=placements,
            radix=BACKEND.radixes[curve.p] if is_product else 1,
            preserved=("r28", "r29", "T", "I"),
        )

    def mutants_at(self, pc: int) -> Iterable[Mutant]:
        return mutants_at(self.image.flash, pc)

    def simulator(self, mutant: Mutant | None = None) -> FieldKernels:
        image = replace(self.image, flash=patched(self.image.flash, mutant))
        return FieldKernels(AvrDevice(Machine(image, self.target)), self.curve)
