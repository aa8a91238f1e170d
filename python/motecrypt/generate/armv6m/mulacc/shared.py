"""The products that serve every curve and order, division, and RSA."""

from collections.abc import Sequence
from functools import cache

from motecrypt.generate.armv6m.halves import half_product
from motecrypt.generate.armv6m.isa import HIGH, LOW, LR, PC, TOTAL, Address, R, Reg, Routine
from motecrypt.generate.armv6m.mulacc.block import ONE, MulaccBlock, allocate
from motecrypt.generate.armv6m.mulacc.products import multiply, square


def _word_product() -> Routine:
    code = Routine("mote_word_product", "See port/word.h. It is what the accumulator gains.")
    code.move(R[2:4], TOTAL[:2])
    code("mulacc", R[0], R[1])
    code.move(R[:2], TOTAL[:2])
    code("subs", R[0], R[0], R[2])
    code("sbcs", R[1], R[3])
    code.move(TOTAL[:2], R[2:4])
    code("bx", LR)
    return code


def _mul_add() -> Routine:
    code = Routine("mote_mp_mul_add", "See field/kernels.h.")
    to, source, factor, left, word, *saved = R[:7]
    code.push(word, *saved, LR)
    code.move(saved, TOTAL[:2])
    code("movs", word, 0)
    code.move(TOTAL, [word] * len(TOTAL))
    top = code.mark("word")
    code.load(source, word)
    code("mulacc", word, factor)
    code("ldr", word, Address(to))
    code("mulshift", word, ONE)
    code.store(to, word)
    code("subs", left, 1)
    code("bne", top)
    code("mov", R[0], TOTAL[0])
    code.move(TOTAL[:2], saved)
    code.pop(word, *saved, PC)
    return code


def _transform_row() -> Routine:
    code = Routine(
        "mote_mp_transform_row",
        """For mote_mp_transform, as in kernels_armv6m.S. The accumulator is unsigned, so r2 starts
        as the sign of r1, and loses each word whose factor is negative.""",
    )
    factors, low, high, factor, word, *saved = R[:8]
    code.move(saved, TOTAL)
    code("asrs", high, low, 31)
    code("movs", factor, 0)
    code.move((*TOTAL[:2], word), (low, factor, R[8]))
    for index, source in enumerate((word, saved[0], word)):
        if index == 2:
            code("cmp", saved[1], 0)
            code("beq", code.label("done"))
            code("ldr", word, Address(saved[1]))
        code.load(factors, factor)
        code("mulacc", factor, source)
        code("asrs", factor, factor, 31)
        code("ands", factor, source)
        code("subs", high, high, factor)
    code.mark("done")
    code("mov", low, TOTAL[0])
    code("add", high, TOTAL[1])
    code.move(TOTAL, saved)
    code("bx", LR)
    return code


def _rearrange(code: Routine, targets: Sequence[Reg], sources: Sequence[Reg]) -> None:
    """Move each source to its target, as if all at once."""
    waiting = {to: source for to, source in zip(targets, sources, strict=True) if to != source}
    while waiting:
        to = next((to for to in waiting if to not in waiting.values()), None)
        if to:
            code("mov", to, waiting.pop(to))
        else:
            spare = next(register for register in (*LOW, *HIGH) if register not in targets)
            to = next(iter(waiting))
            code("mov", spare, waiting[to])
            waiting[to] = spare


def _half_product(operands: int) -> Routine:
    """RSA's columns expect the results in the registers of the product that this replaces."""
    block, stock = MulaccBlock(*R[1 : 1 + operands]), half_product(4, operands)
    at = [*block.arguments.values()]
    block.open()
    whole = multiply(block, at[0], at[1], 4) if operands == 2 else square(block, at[0], 4)
    block.close()
    block.finish(whole)
    made = allocate(block, stock.code.name, stock.code.contract)
    leaving = made.code.lines.pop()
    _rearrange(made.code, stock.results, made.results)
    made.code.lines.append(leaving)
    assert made.code.stack_bytes({}) <= stock.code.stack_bytes({})
    return made.code


@cache
def shared_kernels() -> tuple[Routine, ...]:
    return _word_product(), _mul_add(), _transform_row(), _half_product(2), _half_product(1)
