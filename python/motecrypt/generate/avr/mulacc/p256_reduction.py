"""Divides a whole 512-bit product by 2^128, modulo P-256's prime.

The product's 32-bit words are l0 to l3, c0 to c7, and h0 to h3. Write (u, v, w) for three words as
one number, u lowest. Let l0 + l3 = q + k 2^32, and let j be the multiple of p that is taken off
last. Then the result is the sum of these, with G = (h0, h1, h2) + (h1, h2, h3) - h3 + j:

    words 0 to 2   (c0, c1, c2) + G + (l1, l2, q) + (k, 0, l0)
    words 3 to 5   (c3, c4, c5) - G + (l1, l2, q) + (h3, l0, l1) - (l0, l1, l2)
    word 6         c6 + l2 - q - h0 - h1 - j
    word 7         c7 + q + h0 - h2 - h3 + j - j 2^32

The top two words are summed first, since they decide j.
"""

from collections.abc import Sequence

from motecrypt.generate.avr.block import Block, Byte, in_memory
from motecrypt.generate.avr.isa import ZH, ZL, Address, R
from motecrypt.generate.avr.p256_multiply import estimate_quotient

_TOP_WORDS = 24
"""Their place in the result, where they may wait."""


def _words(start: int, count: int) -> list[list[Byte]]:
    return [in_memory("Y", 4 * word, 4) for word in range(start, start + count)]


def _may_wait(variables: Sequence[Byte], pointer: str, start: int) -> None:
    for offset, variable in enumerate(variables, start):
        variable.spill = Address(pointer, offset)


def _add_and_store(block: Block, total: Sequence[Byte], addends: Sequence[Byte], at: int) -> None:
    for index, (byte, addend) in enumerate(zip(total, addends, strict=True)):
        block("adc" if index else "add", byte, addend)
        block.store(byte, Address("Z", at + index))


def _carry(block: Block) -> Byte:
    carry = block.new("clr")
    block("adc", carry, carry)
    return carry


def reduction() -> Block:
    """Return the block that reduces the product at Y, to the address that is popped into Z."""
    block = Block(R[:28])
    l0, l1, l2, q = _words(0, 4)
    c = in_memory("Y", 16, 32)
    h0, h1, h2, h3 = _words(12, 4)
    block("pop", ZH)
    block("pop", ZL)
    zero = block.zero

    block.comment("q")
    _may_wait(q, "Y", 12)
    block.add(q, l0)
    k = block.carry_mask()

    block.comment("words 6 and 7, and j")
    top = c[24:]
    _may_wait(top, "Z", _TOP_WORDS)
    block.add(top, l2 + q)
    j = _carry(block)
    block.sub([*top, j], [*q, *h3, zero])
    block.sub([*top, j], [*h0, *h2, zero])
    block.add([*top[4:], j], [*h0, zero])
    block.sub(top[:4], h1)
    into_7 = block.carry_mask()
    _may_wait([k, j, into_7], "Y", 40)
    estimate_quotient(block, [*top[4:], j], [*top[:4], into_7])
    block("add", into_7, j)

    block.comment("G")
    block.add(h0 + h1 + h2, h1 + h2 + h3)
    g = [*h0, *h1, *h2, _carry(block)]
    _may_wait(g[:12], "Y", 48)
    taken, above = [block.copy(byte) for byte in h3], block.sign_of(j)
    block.sub(taken, [j, *[above] * 3])
    block("adc", above, zero)
    block("neg", above)
    extension = block.copy(above)
    block("asr", extension)
    block.sub(g, [*taken, above, *[extension] * 8])
    into_6 = j
    block("add", into_6, g[-1])

    block.comment("words 0 to 2")
    low = [block.copy(byte) for byte in l1 + l2 + q]
    into_3 = block.copy(g[-1])
    block.add([*low[8:], into_3], [*l0, zero])
    block.restore_carry(k)
    block.chain("adc", "adc", [*low, into_3], [*g[:12], zero])
    _add_and_store(block, low, c[:12], 0)
    block("adc", into_3, zero)

    block.comment("words 3 to 5, negated until c comes in")
    middle = [*g[:12], into_6]
    block.sub(middle, [*l1, *l2, *q, zero])
    block.add(middle, [*l0, *l1, *l2, zero])
    block.sub(middle, [*h3, *l0, *l1, zero])
    block.sub(middle, [into_3, *[block.sign_of(into_3)] * 12])
    for index, byte in enumerate(c[12:24]):
        block("sbc" if index else "sub", byte, middle[index])
        block.store(byte, Address("Z", 12 + index))

    block.comment("the carries into words 6 and 7")
    block("adc", into_6, zero)
    extension = block.sign_of(into_6)
    for index, byte in enumerate(top[:4]):
        block("sbc" if index else "sub", byte, extension if index else into_6)
        block.store(byte, Address("Z", _TOP_WORDS + index))
    block("sbc", into_7, extension)
    _add_and_store(block, top[4:], [into_7, *[block.sign_of(into_7)] * 3], _TOP_WORDS + 4)
    return block
