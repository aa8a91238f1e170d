"""Field arithmetic modulo p = 2^n - c, where c is short and has few digits.

Elements are any n-bit integers, and the radix is 1. What lies above 2^n is multiplied by c and
added below: three times for a product, and twice for a sum. Exact bounds fix each fold's length.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from motecrypt.generate.avr import winners
from motecrypt.generate.avr.block import Block, Byte, in_memory
from motecrypt.generate.avr.isa import XH, XL, YL, ZH, ZL, Address, R, Routine
from motecrypt.generate.avr.karatsuba import Multiplier, half_multiplier, recombine, three_products
from motecrypt.generate.avr.products import add_row, karatsuba_into, square_into, stream

_MOST_BY_ADDING = 4
"""A larger digit goes through the multiplier."""

_LARGEST_UNSPLIT = 20
"""Up to this many bytes, one block multiplies and reduces, with no subroutine."""

_REACH = 64
"""How many bytes one pointer addresses."""


def _length(value: int) -> int:
    return (value.bit_length() + 7) // 8


@dataclass(frozen=True)
class Shape:
    name: str
    """What the search's results are stored under."""
    size: int
    """n, in bytes."""
    digits: Mapping[int, int]
    """c, as signed digits by byte position. At most one is large, and then all are positive."""

    @property
    def c(self) -> int:
        return sum(digit << 8 * position for position, digit in self.digits.items())

    @property
    def row(self) -> tuple[int, int] | None:
        """The position and value of the large digit."""
        return next((item for item in self.digits.items() if item[1] > _MOST_BY_ADDING), None)


class _Fold:
    """Adds high * c to columns of bytes, a piece at a time. `large` holds the large digit."""

    def __init__(
        self, block: Block, shape: Shape, high: Sequence[Byte], large: Byte | None
    ) -> None:
        self.block, self.shape, self.high, self.large = block, shape, high, large
        self.signed = min(shape.digits.values()) < 0
        self.carry: Byte | None = None
        self.terms: dict[int, dict[int, list[Byte]]] = {1: defaultdict(list), -1: defaultdict(list)}
        for position, digit in shape.digits.items():
            for i, byte in enumerate(high if digit <= _MOST_BY_ADDING else [], position):
                self.terms[1 if digit > 0 else -1][i] += [byte] * abs(digit)
        self.row_end = shape.row[0] + len(high) if shape.row else 0
        self.end = max(max(shape.digits) + len(high), self.row_end + 1)

    def first_values(self, columns: range) -> list[Byte]:
        """Return variables for columns above the low half, which start as some of their terms."""
        if self.shape.row and self.large and self.row_end > columns.start:
            factors = self.high[columns.start - self.shape.row[0] :]
            self.row_end = columns.start
            return add_row(self.block, [], factors, self.large)
        rows = (self.terms[1][column] for column in columns)
        return [self.block.copy(terms.pop()) if terms else self.block.new("clr") for terms in rows]

    def _row(self, total: list[Byte], start: int) -> Byte | None:
        """Add the large digit's products. Return the byte above total, if they reach it."""
        if not (self.shape.row and self.large):
            return None
        position = self.shape.row[0]
        first, last = max(start, position), min(start + len(total), self.row_end)
        if first >= last:
            return None
        carry, self.carry = (self.carry, None) if first == start else (None, self.carry)
        factors = self.high[first - position : last - position]
        top = add_row(self.block, total[first - start : last - start], factors, self.large, carry)
        if last == start + len(total):
            return top[-1]
        self.terms[1][last].append(top[-1])
        return None

    def add_piece(self, total: list[Byte], start: int, carries: bool) -> None:
        """Add all terms of these columns. Count what leaves them, if carries is set."""
        block, columns = self.block, range(start, start + len(total))
        count = self._row(total, start)
        chains: list[tuple[int, list[Byte]]] = []
        if self.carry and not self.signed:
            self.terms[1][start].append(self.carry)
        for sign in (-1, 1):
            terms = self.terms[sign]
            while used := [column for column in columns if terms[column]]:
                rest = range(used[0], columns.stop)
                chains.append((sign, [terms[i].pop() if terms[i] else block.zero for i in rest]))
        if self.carry and self.signed:
            count = block.sign_of(self.carry)
            chains.insert(0, (1, [self.carry, *[count] * (len(total) - 1)]))
        for sign, addends in chains:
            (block.add if sign > 0 else block.sub)(total[-len(addends) :], addends)
            if carries:
                count = count or block.new("clr")
                block("adc" if sign > 0 else "sbc", count, block.zero)
        self.carry = count

    def ripple(self, total: Sequence[Byte], done: Callable[[Byte], None]) -> None:
        """Let the last piece's carries run through total, and leave the carry flag as the sum's.

        Every term is in, and c is positive, so their count is not negative.
        """
        for i, byte in enumerate(total):
            self.block(
                "adc" if i else "add", byte, self.carry if self.carry and not i else self.block.zero
            )
            done(byte)


def _pieces(start: int, stop: int, most: int) -> Iterator[slice]:
    return (slice(i, min(i + most, stop)) for i in range(start, stop, most))


def _masked(block: Block, value: int, count: int, mask: Byte) -> list[Byte]:
    """Return count bytes of value & mask."""
    data = value.to_bytes(count, "little")
    made = {0: block.zero, 0xFF: mask}
    for byte in sorted(set(data) - set(made)):
        made[byte] = block.constant(byte)
        block("and", made[byte], mask)
    return [made[byte] for byte in data]


def _reduce(block: Block, shape: Shape, product: list[Byte], width: int) -> None:
    """Fold a product to n bits, and store it at the address that is popped into Z."""
    size, c = shape.size, shape.c
    low, top = product[:size], (1 << 8 * size) - 1
    most = (top + top * c) >> 8 * size
    large = block.constant(shape.row[1]) if shape.row else None

    block.comment("first fold")
    fold = _Fold(block, shape, product[size:], large)
    for piece in _pieces(0, size, width):
        fold.add_piece(low[piece], piece.start, carries=True)
    over: list[Byte] = []
    end = size + _length(most)
    for piece in _pieces(size, end, width):
        total = fold.first_values(range(piece.start, piece.stop))
        for column, byte in enumerate(total, piece.start):
            byte.spill = Address("Y", column) if column < _REACH else None
        fold.add_piece(total, piece.start, carries=piece.stop < end)
        over += total

    block.comment("second fold")
    block("pop", ZH)
    block("pop", ZL)
    # After an overflow here, what is left is below most * c. So the third fold ends early.
    unfinished = _length(most * c + c)

    def store(byte: Byte) -> None:
        block.store(byte, Address("Z", low.index(byte)))

    def store_if_final(byte: Byte) -> None:
        if low.index(byte) >= unfinished:
            store(byte)

    fold = _Fold(block, shape, over, large)
    end = fold.end
    for piece in _pieces(0, end, width):
        fold.add_piece(low[piece], piece.start, carries=True)
    for byte in low[:end]:
        store_if_final(byte)
    fold.ripple(low[end:], store_if_final)
    overflow = block.carry_mask()

    block.comment("third fold")
    for i, addend in enumerate(_masked(block, c, unfinished, overflow)):
        block("adc" if i else "add", low[i], addend)
        store(low[i])


def _unsplit(shape: Shape, squaring: bool, width: int) -> Block:
    size = shape.size
    block = Block(R[2:28] if squaring else R[2:26])
    high = square_into(block, size, stored=2) if squaring else karatsuba_into(block, size)
    product = block.stored("Y", 0, size) + high
    for i, byte in enumerate(product):
        byte.spill = Address("Y", i)
    _reduce(block, shape, product, width)
    return block


def _after_halves(shape: Shape, squaring: bool, width: int) -> Block:
    size = shape.size
    block = Block(R[2:26] if shape.row else R[:26])
    if 2 * size <= _REACH:
        product = in_memory("Y", 0, 2 * size)
    else:
        block("movw", ZL, YL)
        block("adiw", ZL, size)
        product = in_memory("Y", 0, size) + in_memory("Z", 0, size)
    recombine(block, product, half_multiplier("", size, squaring).beside_x, squaring)
    block.release(XL, XH)
    _reduce(block, shape, product, width)
    block("sbiw", YL, size)
    return block


def whole_product_reduction(shape: Shape, width: int) -> Block:
    """Return the block that folds a whole product at Y, as an extension leaves it."""
    block, product = Block(R[2:28] if shape.row else R[:28]), in_memory("Y", 0, 2 * shape.size)
    for byte in product:
        byte.spill = byte.home
    _reduce(block, shape, product, width)
    return block


def last_block(shape: Shape, squaring: bool, width: int) -> Block:
    """Return the block that ends a multiplication, with the reduction.

    It sums width columns at a time, which changes only the speed.
    """
    return (_unsplit if shape.size <= _LARGEST_UNSPLIT else _after_halves)(shape, squaring, width)


def _multiplication(name: str, contract: str, shape: Shape, squaring: bool) -> list[Routine]:
    code, halves = Routine(name, contract), Multiplier([])
    if shape.size > _LARGEST_UNSPLIT:
        halves = half_multiplier(name, shape.size, squaring)
        three_products(code, halves, shape.size, squaring)
    else:
        code("push", R[24])
        code("push", R[25])
        if squaring:
            code("movw", ZL, XL)
    code.lines += last_block(shape, squaring, winners.piece(shape.name)).assemble()
    code("ret")
    return [*halves.routines, code]


def _linear(name: str, contract: str, shape: Shape, subtracting: bool) -> Routine:
    """If the first correction by c overflows too, the second stays within the bytes of 2c."""
    first, rest = ("sub", "sbc") if subtracting else ("add", "adc")
    size, unfinished = shape.size, _length(2 * shape.c)
    code = Routine(name, contract)
    block = Block([*R[:22], R[24], R[25]])
    total: list[Byte] = []
    for i, (a, b) in enumerate(zip(stream(block, size), in_memory("Z", 0, size), strict=True)):
        a.spill = Address("Y", i)
        block(rest if i else first, a, b)
        total.append(a)
    block.release(XL, XH, ZL, ZH)
    for count, keep in ((size, unfinished), (unfinished, 0)):
        block.comment("correct for the carry")
        for i, byte in enumerate(_masked(block, shape.c, count, block.carry_mask())):
            block(rest if i else first, total[i], byte)
            if i >= keep:
                block.store(total[i], Address("Y", i))
    code("movw", R[22], YL)
    code("movw", YL, R[24])
    code.lines += block.assemble()
    code("movw", YL, R[22])
    code("ret")
    return code


def field_kernels(prefix: str, shape: Shape) -> list[Routine]:
    return [
        *_multiplication(f"{prefix}_mul", "r = a * b modulo p.", shape, squaring=False),
        *_multiplication(f"{prefix}_sqr", "r = a^2 modulo p.", shape, squaring=True),
        _linear(f"{prefix}_add", "r = a + b modulo p.", shape, subtracting=False),
        _linear(f"{prefix}_sub", "r = a - b modulo p.", shape, subtracting=True),
    ]
