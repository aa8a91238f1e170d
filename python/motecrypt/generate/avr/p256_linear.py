"""P-256 addition and subtraction, without branches, on any 256-bit operands.

The top five bytes tell how many times, q = 0, 1 or 2, the prime must be taken off or put back. The
rest is then one pass. Modulo 2^256, taking q p off is adding q (2^224 - 2^192 - 2^96 + 1).
"""

from motecrypt.generate.avr.block import Block, Byte, in_memory
from motecrypt.generate.avr.isa import XL, YL, Address, R, Routine
from motecrypt.generate.avr.products import stream

_TOP = 27
"""The first byte of the estimate. An error below it is far inside the 2^223 of slack."""

_FIRST_BATCH = 13


def _quotient(block: Block, top: list[Byte], subtracting: bool) -> Byte:
    """Return q, given the top bytes and their carry. The marks lie 2^223 above multiples of p."""
    q = block.new("clr")
    block("adc", q, q)
    half = block.copy(top[0])
    if subtracting:
        block("com", half)
    block("lsl", half)
    for byte, other in zip(top[1:], [q, block.zero, block.zero, block.zero], strict=True):
        if subtracting:
            block("cpc", byte, other)
        else:
            block("adc", block.copy(byte), other)
    block("adc", q, block.zero)
    return q


def _block(subtracting: bool) -> Block:
    first, rest = ("sub", "sbc") if subtracting else ("add", "adc")
    block = Block([*R[:22], R[24], R[25]])
    b = in_memory("Z", 0, 32)

    def store(values: list[Byte], start: int) -> None:
        for i, byte in enumerate(values):
            block.store(byte, Address("Y", start + i))

    block("adiw", XL, _TOP)
    top = list(stream(block, 32 - _TOP))
    block("sbiw", XL, 32)
    block.chain(first, rest, top, b[_TOP:])
    q = _quotient(block, top, subtracting)

    block.comment("low bytes")
    minus_q = block.copy(q)
    block("neg", minus_q)
    ones = block.carry_mask()
    low = list(stream(block, _FIRST_BATCH))
    block.chain(first, rest, low, b[:_FIRST_BATCH])
    operand_carry = block.carry_mask()
    block.chain(first, rest, low, [q, *[block.zero] * 11, minus_q])
    correction_carry = block.carry_mask()
    store(low, 0)

    block.comment("high bytes")
    high = list(stream(block, _TOP - _FIRST_BATCH))
    block.restore_carry(operand_carry)
    block.chain(rest, rest, high, b[_FIRST_BATCH:_TOP])
    block.chain(rest, rest, top, [block.zero] * len(top))
    at_192 = block.copy(ones)
    block("sub", at_192, q)
    block("add", q, ones)
    block.restore_carry(correction_carry)
    correction = [*[ones] * 11, at_192, ones, ones, ones, q, *[block.zero] * 3]
    block.chain(rest, rest, high + top, correction)
    store(high + top, _FIRST_BATCH)
    return block


def linear_kernels(prefix: str) -> list[Routine]:
    routines = []
    for name, sign in (("add", "+"), ("sub", "-")):
        code = Routine(f"{prefix}_{name}", f"r = a {sign} b modulo p.")
        code("movw", R[22], YL)
        code("movw", YL, R[24])
        code.lines += _block(subtracting=name == "sub").assemble()
        code("movw", YL, R[22])
        code("ret")
        routines.append(code)
    return routines
