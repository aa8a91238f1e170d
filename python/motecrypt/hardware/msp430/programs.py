"""Seeded random programs for the lockstep. Each aims its operands at memory that exists."""

from array import array
from collections.abc import Iterable, Sequence
from random import Random

from motecrypt.errors import CheckError
from motecrypt.hardware.model import Model
from motecrypt.hardware.msp430.lockstep import LockstepMachine
from motecrypt.hardware.msp430.machine import has_mulacc
from motecrypt.simulate.msp430.image import RAM, RAM_MIRROR, Image
from motecrypt.simulate.msp430.machine import FLASH, MULTIPLIER, PC, RESET_VECTOR, SP, SR, VECTORS

EVERY_WORD = range(0x10000)
EXTENSION_WORDS = frozenset((*range(0x0800, 0x1000), *range(0x1400, 0x2000)))
"""Where MULACC's instructions lie, among illegal words."""

_CG, _INDEXED, _INCREMENT = 3, 1, 3
_CPUOFF, _BYTE, _MOVE_IMMEDIATE = 0x10, 0x40, 0x4030
_HANDLERS, _ONE_POINTER = 0x1000, 0x1400
_RETURN = (0x5405, 0x1300)  # add r4, r5; reti
_WAKE = (0xC0B1, _CPUOFF, 0, 0x1300)  # bic #CPUOFF, 0(sp); reti

_EDGES = (0, 1, 2, 9, 0x10, 0x7F, 0x80, 0x81, 0x90, 0x99, 0xFE, 0xFF)
_DATA = range(RAM.start + 0x40, 0x3000)
_CODE = (range(FLASH.start, VECTORS - 0x100, 2), range(_DATA.stop, RAM.stop - 0x100, 2))
_WRITABLE = (*[_DATA] * 6, RAM_MIRROR, range(MULTIPLIER, MULTIPLIER + 16))

# How many words go in one program, in each round. A word is tried until it has been compared.
_ROUNDS = (4, 4, *[1] * 30)
_CYCLES_PER_WORD = 60


def _packed(words: Iterable[int]) -> bytes:
    return array("H", words).tobytes()


class RandomPrograms:
    def __init__(self, seed: int, model: Model | None = None) -> None:
        self._random = Random(seed)
        contents = {
            span.start: _packed(self._value() for _ in span[::2]) for span in (RAM, FLASH[:-32])
        }
        handlers = range(_HANDLERS, _HANDLERS + 15 * 8, 8)
        contents[VECTORS] = _packed(handlers)
        for line, address in enumerate(handlers):
            contents[address] = _packed(_RETURN if line % 2 else _WAKE)
        self.machine = LockstepMachine(Image(contents, 0, {}, ()), model)
        self._has_mulacc = has_mulacc(self.machine.model.design)

    def _value(self) -> int:
        """Half of the bytes lie where a flag or a decimal carry changes."""
        random = self._random
        low, high = (
            random.choice(_EDGES) if random.getrandbits(1) else random.getrandbits(8) for _ in "lh"
        )
        return high << 8 | low

    def _pointer(self, spans: Sequence[range], byte: bool) -> int:
        return self._random.choice(self._random.choice(spans)) & ~(not byte)

    def _extension_trial(self, word: int) -> list[int]:
        """Run the word twice, with all that it names set, and the accumulator near a carry."""
        random = self._random
        values = {number: self._value() for number in range(8, 16)}
        edge = random.choice((0, 0xFFFF))
        values |= {number: random.choice((edge, edge, self._value())) for number in range(4, 8)}
        values[SP], values[SR] = self._pointer([_DATA], False), random.getrandbits(16) & ~_CPUOFF
        if word < _ONE_POINTER:
            pointers = [12 + (word >> shift & 3) for shift in (0, 2)]
        else:
            pointers = [word & 15] if word & 0x30 and word & 8 else []
        values |= {number: self._pointer((_DATA, _DATA, _CODE[0]), False) for number in pointers}
        code = [part for n, value in values.items() for part in (_MOVE_IMMEDIATE | n, value)]
        return [*code, word, word]

    def _trial(self, word: int, address: int) -> list[int]:
        """Return code for an address: it sets the registers that a word names, and runs it."""
        if self._has_mulacc and word in EXTENSION_WORDS:
            return self._extension_trial(word)
        random, byte, two_operands = self._random, bool(word & _BYTE), word >= 0x4000
        source, target, mode = word >> 8 * two_operands & 15, word & 15, word >> 4 & 3
        readable = (*_WRITABLE, FLASH) if two_operands else _WRITABLE
        values = {target: self._value()}
        values[source] = self._pointer(readable, byte) if mode > _INDEXED else self._value()
        values[SP] = self._pointer([_DATA], byte=False)
        values[SR] = random.getrandbits(16) & ~(_CPUOFF if random.randrange(16) else 0)
        loaded = [number for number in sorted(values) if number not in (PC, _CG)]
        code = [part for number in loaded for part in (_MOVE_IMMEDIATE | number, values[number])]
        code.append(word)

        def add_index(number: int, spans: Sequence[range]) -> None:
            base = (values | {PC: address + 2 * len(code), SR: 0, _CG: 0})[number]
            code.append((self._pointer(spans, byte) - base) % 0x10000)

        if two_operands or word < 0x2000:
            if mode == _INDEXED and source != _CG:
                add_index(source, readable)
            elif mode == _INCREMENT and source == PC:
                code.append(self._value())
        if two_operands and word & 0x80:
            add_index(target, _WRITABLE)
        # Some operation on two of r8 to r15 follows at once.
        return [*code, random.randrange(0x4000, 0x10000) & ~0xB0 | 0x0808]

    def _run(self, start: int, code: Sequence[int], limit: int, period: int = 0) -> str:
        self.machine.write(start, _packed(code))
        self.machine.write(RESET_VECTOR, _packed([start]))
        self.machine.model.set(i_timer_period=0)
        self.machine.reset()
        self.machine.model.set(i_timer_period=period)
        return self.machine.run(limit, stop=start + 2 * len(code)).ending

    def _run_words(self, words: Sequence[int]) -> None:
        """Half of the programs lie in RAM, and half are interrupted from several lines."""
        random, code = self._random, list[int]()
        start = random.choice(random.choice(_CODE))
        for word in words:
            code += self._trial(word, start + 2 * len(code))
        self.machine.model.set(i_timer_lines=random.getrandbits(15) >> random.randrange(15))
        period = random.getrandbits(1) * random.randrange(1, 40)
        self._run(start, code, _CYCLES_PER_WORD * len(words) * (1 + 2 * self._has_mulacc), period)

    def try_words(self, words: Iterable[int]) -> list[int]:
        """Compare an instruction that starts with each word. Return those never defined."""
        waiting, agreed = list(words), self.machine.findings.agreed
        self._random.shuffle(waiting)
        for size in _ROUNDS:
            for first in range(0, len(waiting), size):
                self._run_words(waiting[first : first + size])
            waiting = [word for word in waiting if not agreed[word]]
        return sorted(waiting)

    def try_multiplier(self, count: int) -> None:
        """Compare so many reads and writes of the multiplier's registers, in any order."""
        random, code = self._random, list[int]()
        for _ in range(count):
            byte = _BYTE * (random.randrange(8) == 0)
            address = self._pointer(_WRITABLE[-1:], bool(byte))
            write = (0x40B2 | byte, self._value(), address)  # mov #value, &address
            read = (0x4214 | byte, address)  # mov &address, r4
            code += random.choice((write, read))
        if (ending := self._run(FLASH.start, code, 5 * count)) != "returned":
            raise CheckError(f"the multiplier's program did not finish: {ending}")
