"""Seeded random programs, run in lockstep."""

import struct
from collections.abc import Sequence
from pathlib import Path
from random import Random

from motecrypt.hardware.armv6m.lockstep import LockstepMachine
from motecrypt.hardware.armv6m.machine import RAM, thumb
from motecrypt.hardware.model import Model
from motecrypt.simulate.armv6m.image import Image

EVERY_OPCODE = range(0x10000)
"""Narrow instructions, and the first halves of wide ones."""

HANDLERS = (
    # push {r4, lr}; mrs r0, ipsr; mrs r1, control; movs r4, r2; muls r4, r3; mov r12, r4;
    # cmp r4, r0; pop {r4, pc}
    thumb(0xB510, 0xF3EF, 0x8005, 0xF3EF, 0x8114, 0x0014, 0x435C, 0x46A4, 0x4284, 0xBD10),
    # movs r3, #2; msr control, r3; mrs r2, psp; mrs r1, xpsr; bx lr
    thumb(0x2302, 0xF383, 0x8814, 0xF3EF, 0x8209, 0xF3EF, 0x8103, 0x4770),
    thumb(0x4770),
)

_CODE = 0x1000
_FIRST_WIDE, _TRIES = 0xE800, 40
_EDGES = (0, 1, 2, 31, 32, 33, 64, 0x7F, 0x80, 0xFF, 0x100, 0x7FFF, 0x8000, 0xFFFF, 0x7FFF_FFFF)
_MSR, _MRS, _BARRIER, _UDF = 0xF380, 0xF3EF, 0xF3BF, 0xDE00
_SPECIAL = (*range(11), 16, 17, 20)


class RandomPrograms:
    """Flash holds these opcodes in a random order, and then a calm program, which seldom faults."""

    def __init__(self, seed: int, model: Model, opcodes: Sequence[int] = EVERY_OPCODE) -> None:
        self._random = random = Random(seed)
        self._has_mulacc = bool(dict(model.design.parameters).get("MULACC"))
        pieces = [*map(self._completed, opcodes), *(self._system() for _ in opcodes[::64])]
        random.shuffle(pieces)
        code: list[int] = []
        self._trials = self._append(code, pieces)
        self._calm = self._append(code, [self._calm_piece() for _ in range(4000)])
        self._places = [at | 1 for at, _ in random.choices(self._trials, k=256)]
        self._numbers = [self._number() for _ in range(4096)]
        self._pointers = [*range(RAM.start + 0x1000, RAM.stop - 0x1000, 4)]
        self._halves = [pointer // 8 * 4 for pointer in self._pointers]

        table = struct.pack("<2I", RAM.stop, _CODE | 1).ljust(_CODE, b"\xde")
        image = Image(Path("random"), {0: table + thumb(*code, _UDF)}, 0, False, {}, [])
        self.machine = LockstepMachine(image, model)
        self.machine.install_handlers(*HANDLERS)
        self._fill_ram()

    @staticmethod
    def _append(code: list[int], pieces: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
        """Return each piece's address and first half word."""
        starts = []
        for piece in pieces:
            starts.append((_CODE + 2 * len(code), piece[0]))
            code += piece
        return starts

    def _fill_ram(self) -> None:
        words = self._random.choices([*self._numbers, *self._places * 4], k=len(RAM) // 4 - 1)
        self.machine.write(RAM.start, struct.pack(f"<{len(words)}I", *words) + thumb(_UDF, _UDF))

    def _number(self) -> int:
        random = self._random
        value = random.choice(_EDGES) if random.random() < 0.6 else random.getrandbits(32)
        return value ^ random.choice((0, 0xFFFF_FFFF))

    def _completed(self, opcode: int) -> list[int]:
        """Most second halves make a bl of what can be one."""
        if opcode < _FIRST_WIDE:
            return [opcode]
        return [opcode, self._random.getrandbits(16) | self._random.choice((0, 0xD000, 0xD000))]

    def _system(self) -> list[int]:
        random = self._random
        register, special = random.randrange(16), random.choice(_SPECIAL)
        choices = (
            [_MSR | register, 0x8800 | special],
            [_MRS, 0x8000 | register << 8 | special],
            [_BARRIER, 0x8F00 | random.randrange(0x30, 0x90)],
        )
        return random.choices(choices, (4, 4, 1))[0]

    def _calm_piece(self) -> list[int]:
        random, bits = self._random, self._random.getrandbits
        low, high = bits(3), random.choice((0, 1, 2, 3, 4, 6))
        factor = random.choice((*range(10), 14))
        choices = (
            (30, [0x4000 | bits(10)]),  # two low registers
            (12, [bits(14)]),  # shifts and immediates
            (20, [0x9800 | bits(11)]),  # ldr, from the stack
            (4, [random.choice((0xB200, 0xBA00)) | bits(7), 0xB280 | bits(7), 0xBAC0 | bits(6)]),
            (4, [random.choice((0x4480, 0x4580, 0x4680)) | low << 3 | high]),
            (2, [0x4640 | high << 3 | low]),
            (8, [0xD000 | random.randrange(14) << 8, 0x3001 | low << 8]),  # skip one adds
            (2, [0xB400 | (listed := 1 + random.randrange(255)), 0xBC00 | listed]),
            (1, [random.choice((0xB001, 0xB081))]),  # move SP by a word
            (1, [_MSR | low, 0x8800, _MRS, 0x8003 | bits(3) << 8]),  # the flags
            (0.2, [0xB672, _MRS, 0x8010 | low << 8, random.choice((0xBF00, 0xBF30)), 0xB662]),
            (1, [_MSR | low, 0x8810, 0xBF40, 0xBF20, 0xB662]),  # PRIMASK; sev; wfe; cpsie
            (
                0.4,
                [random.choice((0xDF00, 0xDF00, 0xBF10, 0xBF20, 0xBF30))],
            ),  # svc, and hints
            # mov r0, sp; subs r0, #100; msr psp, r0; and then either stack
            (1, [0x4668, 0x3864, _MSR, 0x8809, 0x2000 | bits(2), _MSR, 0x8814]),
            (12 * self._has_mulacc, [random.choice((0xB700, 0xB800)) | bits(4) << 4 | factor]),
        )
        weights, pieces = zip(*choices, strict=True)
        piece: list[int] = random.choices(pieces, weights)[0]
        return piece

    def _registers(self, opcode: int) -> list[int]:
        """Return r0 to LR, with a fair chance that the instruction does not fault."""
        random, group = self._random, opcode >> 12
        if group in (5, 6, 7, 8, 12):
            values = random.choices(self._halves if group == 5 else self._pointers, k=15)
            values[random.randrange(8)] += random.randrange(4)
            values[opcode & 7 if group != 12 else 8] ^= random.getrandbits(32) * random.randrange(2)
        else:
            values = random.choices(self._places if opcode >> 8 == 0x47 else self._numbers, k=15)
        values[13] = random.choice(self._pointers)
        return values

    def _run(self, address: int, opcode: int, cycles: int, period: int) -> None:
        self.machine.interrupt_every(period, self._random.randrange(1, 256))
        self.machine.set_all([*self._registers(opcode), address])
        self.machine.run(cycles)

    def try_opcodes(self) -> list[int]:
        """Start at each opcode until it has been compared. Return those that never were."""
        agreed = self.machine.findings.agreed
        for address, opcode in self._trials:
            for attempt in range(_TRIES):
                if agreed[opcode] and (attempt or opcode < _FIRST_WIDE):
                    break
                self._run(address, opcode, 60, self._random.randrange(20, 2000))
        return sorted({opcode for _, opcode in self._trials if not agreed[opcode]})

    def try_arithmetic(self, runs: int) -> None:
        """Run stretches of the calm program on edge values, with interrupts on all lines."""
        self._fill_ram()
        for address, opcode in self._random.choices(self._calm, k=runs):
            self._run(address, opcode, 2000, self._random.randrange(200, 1500))
