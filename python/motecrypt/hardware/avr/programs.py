"""Seeded random programs that run chosen instruction words beside simavr, under interrupts.

Each word gets a few instructions that make it safe to run. Most of those end in a load of one of
its operands, which is the core's only hazard.
"""

import struct
from collections.abc import Callable, Iterable
from random import Random

from motecrypt.errors import CheckError
from motecrypt.hardware.avr.lockstep import LockstepMachine
from motecrypt.hardware.avr.machine import STACK_POINTER, VECTORS
from motecrypt.hardware.model import Model
from motecrypt.simulate.avr.image import Image
from motecrypt.simulate.targets import ATMEGA128

# Mask, value and kind, from the instruction set's manual. The first match wins.
_KINDS = (
    (0xFFFF, 0x0000, "plain"),
    (0xFF00, 0x0000, "illegal"),
    (0xFC00, 0x1000, "skip"),
    (0x8000, 0x0000, "plain"),
    (0xD000, 0x8000, "pointer"),
    (0xFC0F, 0x9000, "direct"),
    *((0xFC0F, 0x9000 | mode, "pointer") for mode in (1, 2, 9, 10, 12, 13, 14)),
    (0xFC0F, 0x900F, "plain"),
    (0xFE0C, 0x9004, "flash"),
    (0xFFEF, 0x95C8, "flash"),
    *((0xFE0F, 0x9400 | operation, "plain") for operation in (0, 1, 2, 3, 5, 6, 7, 10)),
    (0xFF0F, 0x9408, "plain"),
    (0xFFEF, 0x9508, "return"),
    (0xFFFF, 0x9588, "sleep"),
    (0xFFFF, 0x95A8, "plain"),
    (0xFEFF, 0x9409, "computed"),
    (0xFE0C, 0x940C, "absolute"),
    (0xFE00, 0x9600, "plain"),
    (0xFD00, 0x9900, "skip"),
    (0xF800, 0x9800, "plain"),
    (0xFE0F, 0xBE0E, "stack page"),
    (0xF000, 0xB000, "plain"),
    (0xE000, 0xC000, "relative"),
    (0xF000, 0xE000, "plain"),
    (0xF800, 0xF000, "relative"),
    (0xFC08, 0xF800, "plain"),
    (0xFC08, 0xFC00, "skip"),
)


def kind_of(word: int) -> str:
    return next((kind for mask, value, kind in _KINDS if word & mask == value), "illegal")


JUMP_TO_SELF, CALL_OF_SELF = 0xCFFF, 0xDFFF
_LDS, _STS, _PUSH, _JMP, _CALL, _IJMP = 0x9000, 0x9200, 0x920F, 0x940C, 0x940E, 0x9409
_BSET, _SEI, _CLI, _RETI, _SBIW, _INC = 0x9408, 0x9478, 0x94F8, 0x9518, 0x9700, 0x9403
_X, _Y, _Z = 26, 28, 30
_SCRATCH = 0x60
_START, _PAD, _WORDS = 0x50, 0xB000, 0x10000
"""The program lies between the first two. Relative jumps start and land in the rest."""
_EDGES = (0, 0, 1, 0x0F, 0x10, 0x7F, 0x80, 0x81, 0xFE, 0xFF, 0xFF)


def legal_words() -> list[int]:
    return [word for word in range(1 << 16) if kind_of(word) != "illegal"]


def _any_byte(random: Random) -> int:
    return random.choice(_EDGES) if random.random() < 0.4 else random.getrandbits(8)


class _Program:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.words = [_RETI] * _START
        self.pad: dict[int, int] = {}
        self._makers: dict[str, Callable[[int], None]] = {
            "plain": self._plain,
            "skip": self._skip,
            "pointer": self._pointer,
            "direct": self._direct,
            "flash": self._flash,
            "return": self._return,
            "sleep": self._sleep,
            "computed": self._computed,
            "absolute": self._absolute,
            "stack page": self._stack_page,
            "relative": self._relative,
        }

    @property
    def is_full(self) -> bool:
        return len(self.words) > _PAD - 64 or len(self.pad) > (_WORDS - _PAD) // 4

    def _emit(self, *words: int) -> None:
        self.words += words

    def _store_constant(self, address: int, value: int) -> None:
        self._emit(0xE000 | value >> 4 << 8 | value & 15, _STS | 16 << 4, address)

    def _set(self, register: int, value: int) -> None:
        """Takes five words."""
        self._store_constant(_SCRATCH, value)
        self._emit(_LDS | register << 4, _SCRATCH)

    def _set_pair(self, low: int, value: int) -> None:
        for half in self.random.sample((0, 1), 2):
            self._set(low + half, value >> 8 * half & 0xFF)

    def _load_operands(self, word: int) -> None:
        rd, rr = word >> 4 & 31, word >> 5 & 16 | word & 15
        pairs = (rd & 15) * 2, (rr & 15) * 2, 24 + (rd & 3) * 2
        likely = (rd, rd, rr, rr, rd | 16, rr | 16, 16 + rd % 8, 16 + rr % 8, 0, 1, 2, *pairs)
        for _ in range(self.random.randrange(4)):
            register = self.random.choice(likely) ^ (self.random.random() < 0.2)
            self._emit(_LDS | register << 4, self.random.randrange(0x100, ATMEGA128.ram_end))

    def _address(self, word: int, shunned: Iterable[int] = ()) -> int:
        while True:
            end = self.random.choice((0x20, 0x68, ATMEGA128.ram_end, ATMEGA128.ram_end))
            address = self.random.randrange(end)
            if not (word & 0x200 and address in (STACK_POINTER + 1, *shunned)):
                return address

    def _plain(self, word: int) -> None:
        self._load_operands(word)
        self._emit(word)

    def _skip(self, word: int) -> None:
        self._plain(word)
        bits, after = self.random.getrandbits(8), len(self.words) + 2
        followers = (
            (_INC | bits % 32 << 4,),
            (_SBIW | bits,),
            (_LDS | bits % 32 << 4, self._address(_LDS)),
            (_STS | bits % 32 << 4, self._address(_STS)),
            (self.random.choice((_JMP, _CALL)), after),
        )
        self._emit(*self.random.choice(followers))

    def _pointer(self, word: int) -> None:
        if word & 0x1000:
            pointer = (_Z, 0, _Y, _X)[word >> 2 & 3]
            offset = -1 if word & 2 else 0
        else:
            pointer = _Y if word & 8 else _Z
            offset = word >> 8 & 32 | word >> 7 & 24 | word & 7
        # simavr undoes a store through X to X itself.
        self._set_pair(pointer, self._address(word, (_X, _X + 1)) - offset)
        if self.random.random() < 0.4 and (source := word >> 4 & 31) & 30 != pointer:
            self._set(source, _any_byte(self.random))
        self._emit(word)

    def _direct(self, word: int) -> None:
        self._plain(word)
        self._emit(self._address(word))

    def _flash(self, word: int) -> None:
        self._set_pair(_Z, self.random.choice((0xFFFF, self.random.getrandbits(16))))
        self._emit(word)

    def _return(self, word: int) -> None:
        target = len(self.words) + 14
        self._set_pair(2, target)
        self._emit(_PUSH | 2 << 4, _PUSH | 3 << 4, word, JUMP_TO_SELF)

    def _sleep(self, word: int) -> None:
        self._emit(_SEI, word)

    def _computed(self, word: int) -> None:
        self._set_pair(_Z, len(self.words) + 12)
        self._emit(word, JUMP_TO_SELF)

    def _absolute(self, word: int) -> None:
        self._emit(word, len(self.words) + 3, JUMP_TO_SELF)

    def _stack_page(self, word: int) -> None:
        self._set(word >> 4 & 31, self.random.randrange(3, 15))
        self._emit(word)

    def _relative(self, word: int) -> None:
        """The word stands in the pad, where each place that it can lead to jumps back."""
        field, span = (word >> 3 & 0x7F, 0x80) if word >= 0xF000 else (word & 0xFFF, 0x1000)
        offset = 1 + (field + span // 2) % span - span // 2
        if offset == 0:  # A branch to itself must not be taken.
            self._emit(_BSET | (~word >> 10 & 1) << 7 | (word & 7) << 4)
        while True:
            site = self.random.randrange(_PAD, _WORDS - 1)
            places = {site + 1: _IJMP, site + offset: _IJMP, site: word}
            if all(_PAD <= place < _WORDS and place not in self.pad for place in places):
                break
        self.pad |= places
        self._set_pair(_Z, len(self.words) + 12)
        self._emit(_JMP, site)

    def add(self, word: int) -> None:
        self._makers[kind_of(word)](word)

    def centre_stack(self) -> None:
        self._store_constant(STACK_POINTER + 1, self.random.randrange(3, 15))

    def flash(self) -> bytes:
        words = list(struct.unpack(f"<{_WORDS}H", self.random.randbytes(2 * _WORDS)))
        words[: len(self.words) + 2] = *self.words, _CLI, JUMP_TO_SELF
        for place, word in self.pad.items():
            words[place] = word
        return struct.pack(f"<{_WORDS}H", *words)


class RandomPrograms:
    def __init__(self, seed: int, model: Model) -> None:
        self._random = Random(seed)
        self.machine = LockstepMachine(Image({}, {}, 0, {}, (), None), model)

    def _run(self, program: _Program) -> None:
        machine, random = self.machine, self._random
        machine.program(0, program.flash())
        machine.write(_SCRATCH, bytes(_any_byte(random) for _ in range(_SCRATCH, 0x1100)))
        machine.write(STACK_POINTER, b"\x00\x08")
        machine.interrupt_every(random.randrange(9, 60), random.choice(VECTORS))
        machine.jump(2 * _START)
        run = machine.run(2_000_000)
        if (run.ending, run.last_address) != ("halted", 2 * len(program.words) + 2):
            raise CheckError(f"a random program ended early: {run.ending} at {run.last_address:#x}")

    def try_words(self, words: Iterable[int]) -> None:
        """Run each of these legal words, in random order. Raises CheckError at a mismatch.

        A call of itself never ends, and is left out. Each program ends in a jump to itself.
        """
        waiting = [word for word in words if word not in (JUMP_TO_SELF, CALL_OF_SELF)]
        self._random.shuffle(waiting)
        while waiting:
            program = _Program(self._random)
            while waiting and not program.is_full:
                if len(waiting) % 32 == 0:
                    program.centre_stack()
                program.add(waiting.pop())
            self._run(program)
