"""Integer products and squares, as straight-line blocks. They use r0 and r1 for the multiplier."""

from collections.abc import Iterable, Iterator, Sequence

from motecrypt.generate.avr.block import Block, Byte, in_memory
from motecrypt.generate.avr.isa import XH, XL, Address, R, Reg

_ROW_PIECE = 4
"""Bytes of a row that share two carry chains. More is no faster, and needs more registers."""


def _add_products(
    block: Block, total: Sequence[Byte], factors: Sequence[Byte], by: Byte, carry: Byte | None
) -> Byte:
    """total += factors * by + carry. Return the byte above total. It costs 5 cycles a product.

    Every other product can be added in one chain, since they do not overlap. The top product's
    high byte takes the carries of both chains, which cannot overflow it.
    """
    size = len(factors)
    top_low, top = block.product(factors[-1], by)
    for parity in (1, 0):
        positions = range(parity, size - 1, 2)
        addends: list[Byte | Reg] = []
        for position in positions[1:]:
            addends += block.product(factors[position], by)
        if positions:
            block("mul", factors[positions[0]], by)
            addends = [R[0], R[1], *addends]
        if (size - 1) % 2 == parity:
            addends.append(top_low)
        if parity == 1 and carry:
            addends.insert(0, carry)
        if addends:
            block.add([*total[size - len(addends) :], top], [*addends, block.zero])
    return top


def _first_row(block: Block, factors: Sequence[Byte], by: Byte) -> list[Byte]:
    """Return factors * by. Half of the products need no addition."""
    total = [byte for factor in factors[::2] for byte in block.product(factor, by)]
    if len(factors) > 1:
        upper = [byte for factor in factors[3::2] for byte in block.product(factor, by)]
        if not upper and len(factors) == 2:
            raise ValueError("a first row of two bytes is not supported")
        if len(factors) % 2 == 0:
            total.append(upper.pop())
        block("mul", factors[1], by)
        block.add(total[1:], [R[0], R[1], *upper, block.zero])
    return total


def add_row(block: Block, total: list[Byte], factors: Sequence[Byte], by: Byte) -> list[Byte]:
    """Return total + factors * by, one byte longer. total is empty or as long as factors."""
    if not total:
        return _first_row(block, factors, by)
    end = (len(factors) - 1) % _ROW_PIECE + 1
    carry = _add_products(block, total[:end], factors[:end], by, None)
    for start in range(end, len(factors), _ROW_PIECE):
        piece = slice(start, start + _ROW_PIECE)
        carry = _add_products(block, total[piece], factors[piece], by, carry)
    return [*total, carry]


def _multiply(
    block: Block, total: list[Byte], left: Sequence[Byte], right: Iterable[Byte], out: int
) -> tuple[list[Byte], list[Byte]]:
    """Return total + left * right, as a low half that is stored at Y + out, and a high half."""
    low: list[Byte] = []
    for by in right:
        done, *total = add_row(block, total, left, by)
        block.store(done, Address("Y", out + len(low)))
        low.append(done)
    return low, total


def absolute_difference(block: Block, left: list[Byte], right: Iterable[Byte]) -> Byte:
    """left = |left - right|. Return the mask of left < right."""
    block.sub(left, right)
    negative = block.carry_mask()
    for byte in left:
        block("eor", byte, negative)
    block.sub(left, [negative] * len(left))
    return negative


def stream(block: Block, count: int) -> Iterator[Byte]:
    """Load bytes through X, each when it is asked for."""
    return (block.new("ld", "X+") for _ in range(count))


def _signed_difference(
    block: Block, left: list[Byte], right: list[Byte], flip: Byte, sign: list[Byte]
) -> Iterator[Byte]:
    """Yield the bytes of left - right, negated where flip is set, and append its mask to sign.

    It works in two batches, so that few bytes wait in registers. -d is ~(d - 1).
    """
    borrow = flip
    half = len(left) // 2
    for batch in (slice(0, half), slice(half, None)):
        block.restore_carry(borrow)
        block.chain("sbc", "sbc", left[batch], right[batch])
        borrow = block.carry_mask()
        for byte in left[batch]:
            block("eor", byte, flip)
        if batch.start:
            block("eor", borrow, flip)
            sign.append(borrow)
        yield from left[batch]


def karatsuba_product(size: int) -> Block:
    """Return a block for (Y) = (X) * (Z), of size bytes each. It keeps Y and Z.

    With x = 2^(4 size), L = A0 B0 and H = A1 B1 + L1, the product is
    (L0 + H x)(1 + x) + (A1 - A0)(B0 - B1) x. The first difference is made positive. The second
    stays in two's complement, so the middle product is always added, straight into the result.
    """
    half = size // 2
    block = Block(R[2:26])
    b0, b1 = in_memory("Z", 0, half), in_memory("Z", half, half)

    block.comment("L = A0 * B0")
    l0, l1 = _multiply(block, [], list(stream(block, half)), b0, 0)
    block.comment("H = A1 * B1 + L1")
    a1 = list(stream(block, half))
    h0, h1 = _multiply(block, l1, a1, b1, size)
    for i, byte in enumerate(h1):
        byte.spill = Address("Y", size + half + i)

    block.comment("|A1 - A0|")
    block("sbiw", XL, size)
    flip = absolute_difference(block, a1, stream(block, half))
    block.release(XL, XH)

    block.comment("second quarter: L0 + H0 + the middle product")
    block.add(l0, h0)
    block("push", block.carry_mask())
    sign: list[Byte] = []
    _, third = _multiply(block, l0, a1, _signed_difference(block, b0, b1, flip, sign), half)

    block.comment("upper half: correct for the sign, and add H0 + H1")
    for byte in a1:
        block("and", byte, sign[0])
    block.sub(third, a1)
    excess = block.carry_mask()
    block.restore_carry(block.new("pop"))
    block.chain("adc", "adc", [*third, excess], [*h0, block.zero])
    extension = block.copy(excess)
    block("asr", extension)
    block.add([*third, *h1], [*h1, excess, *[extension] * (half - 1)])
    for i, byte in enumerate([*third, *h1]):
        block.store(byte, Address("Y", size + i))
    return block


def _cross_products(block: Block, total: list[Byte], digits: list[Byte]) -> list[Byte]:
    """Return total + the products of different digits, each taken once. The top byte is left out.

    total is as long as digits, or empty: then the bottom byte, which is 0, is left out too.
    """
    done, total = total[:1], total[1:]
    for i, by in enumerate(digits[:-1]):
        total = add_row(block, total, digits[i + 1 :], by)
        done += total[:2]
        total = total[2:]
    return done


def _double_and_add_squares(
    block: Block, cross: list[Byte], digits: list[Byte], out: int, carry: list[Byte], last: bool
) -> list[Byte]:
    """Store 2 * cross + the squares of digits + carry at Y + out. Return the next carry, 0 to 2.

    The first quarter has no carry and no bottom byte in cross. The last gives no carry.
    """
    squares: list[Byte | Reg] = [b for digit in digits[1:] for b in block.product(digit, digit)]
    block("mul", digits[0], digits[0])
    if carry:
        # A square is 0, 1 or 4 modulo 8, so this does not overflow.
        block("add", R[0], *carry)
        squares = [R[0], R[1], *squares]
    else:
        block("std", Address("Y", out), R[0])
        squares, out = [R[1], *squares], out + 1
    carry = [] if last else [block.new("clr")]
    block.add(cross + carry, cross + carry)
    block.add(cross + carry, squares + [block.zero] * len(carry))
    for i, byte in enumerate(cross):
        block.store(byte, Address("Y", out + i))
    return carry


def square(size: int) -> Block:
    """Return a block for (Y) = (Z)^2, of size bytes. It keeps Y and Z.

    Each product of two different bytes is made once. The result is finished a quarter at a time.
    """
    half, quarter = size // 2, size // 4
    block = Block(R[2:28])
    digits = in_memory("Z", 0, size)
    low, high = digits[:half], digits[half:]

    def finish(cross: list[Byte], index: int, carry: list[Byte]) -> list[Byte]:
        on_diagonal = digits[index * quarter : (index + 1) * quarter]
        return _double_and_add_squares(block, cross, on_diagonal, index * half, carry, index == 3)

    block.comment("products within the low half")
    cross = _cross_products(block, [], low)
    carry = finish(cross[: half - 1], 0, [])

    block.comment("low half times high half")
    total = [*cross[half - 1 :], block.new("clr")]
    second: list[Byte] = []
    for by in low:
        done, *total = add_row(block, total, high, by)
        done.spill = Address("Y", half + len(second))
        second.append(done)
    carry = finish(second, 1, carry)

    block.comment("products within the high half")
    cross = _cross_products(block, total, high)
    carry = finish(cross[:half], 2, carry)
    finish([*cross[half:], block.new("clr")], 3, carry)
    return block
