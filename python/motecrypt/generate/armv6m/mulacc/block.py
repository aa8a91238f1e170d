"""Blocks that use the accumulator, and their allocator."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from motecrypt.generate.armv6m.allocate import SETTINGS, Allocator, Settings, attempt, cost
from motecrypt.generate.armv6m.block import Block, Step, Subroutine, Value, Words
from motecrypt.generate.armv6m.isa import LOW, TOTAL, Reg

ONE, ONES = "one", "ones"
"""Second factors that need no register: 1 and 2^32 - 1."""

Term = tuple[Value, Value | str]


class MulaccBlock(Block):
    """The accumulator's steps keep the flags."""

    def open(self) -> None:
        """Clear the accumulator, whose registers hold nothing else until close."""
        self._record("clear", 0, [self.zero])

    def close(self) -> None:
        self._record("free", 0, ())

    def hold(self, words: Words) -> None:
        """Move factors to high registers, where products can still read them."""
        self._record("hold", 0, words)

    def column(self, terms: Sequence[Term]) -> Value:
        """Add products to the accumulator, and shift its low word out.

        That word takes the place of the last term's first factor, so it is best if that one dies.
        """
        *others, last = terms or [(self.zero, ONE)]
        for term in others:
            self._product(term, 0)
        return self._product(last, 1)[0]

    def _product(self, term: Term, results: int) -> list[Value]:
        first, second = term
        if isinstance(second, str):
            return self._record("product", results, [first], second)
        return self._record("product", results, [first, second])


class _MulaccAllocator(Allocator):
    def __init__(
        self, block: Block, order: Sequence[int], settings: Settings, stacked: Collection[Value]
    ) -> None:
        super().__init__(block, order, settings, stacked)
        self.high = tuple(register for register in self.high if register not in TOTAL)

    def special_steps(self) -> list[Callable[[Step], None]]:
        return [*super().special_steps(), self.clear, self.free, self.hold, self.product]

    def clear(self, step: Step) -> None:
        self.code.move(TOTAL, self.gather(step.operands) * len(TOTAL))

    def free(self, step: Step) -> None:
        self.high += TOTAL

    def hold(self, step: Step) -> None:
        spare = [high for high in self.high if self.is_free(self.held.get(high))]
        for high, value in zip(spare, step.operands, strict=False):
            (low,) = self.gather([value])
            self.code("mov", high, low)
            self.held[high] = self.held.pop(low)

    def anywhere(self, value: Value) -> Reg | None:
        return self.find(value, LOW) or self.find(value, self.high)

    def product(self, step: Step) -> None:
        first, *rest = step.operands
        keep = [self.anywhere(x) or self.gather([x], [self.find(first)])[0] for x in rest]
        if step.results and self.wait(first, 1) != self.wait(None):
            register = self.take(first, keep)
        else:
            register = self.anywhere(first) or self.gather([first], keep)[0]
        second = keep[0] if keep else str(step.detail)
        self.code("mulshift" if step.results else "mulacc", register, second)
        self.held.update(zip([register], step.results, strict=False))


def allocate(block: MulaccBlock, name: str, contract: str) -> Subroutine:
    """Return the best code that any settings give."""
    order = range(len(block.steps))
    best = min((attempt(block, order, each, _MulaccAllocator) for each in SETTINGS), key=cost)
    return replace(best, code=replace(best.code, name=name, contract=contract))
