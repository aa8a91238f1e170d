"""Assigns registers to live ranges, so that as many products as possible move with one movw."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from motecrypt.generate.avr.isa import Reg

_MOVES = 40_000
_UPHILL_CHANCE = 0.002


@dataclass(eq=False)
class LiveRange:
    """One stay of a value in a register. Both ends are included."""

    start: int
    end: int
    register: int = -1
    fixed: bool = False
    pair: tuple[LiveRange, LiveRange] | None = None
    """The low and high bytes of the product that this range is part of."""


def is_aligned(low: LiveRange, high: LiveRange) -> bool:
    return low.register % 2 == 0 and high.register == low.register + 1


class _Assignment:
    def __init__(self, ranges: Sequence[LiveRange], free_from: Mapping[Reg, int]) -> None:
        self.lanes = {
            register.number: [LiveRange(-1, time, register.number, fixed=True)] if time >= 0 else []
            for register, time in sorted(free_from.items())
        }
        for item in sorted(ranges, key=lambda item: item.start):
            item.register = next(
                number
                for number, lane in self.lanes.items()
                if not lane or lane[-1].end < item.start
            )
            self.lanes[item.register].append(item)

    def _linked(self, item: LiveRange, other: int) -> list[LiveRange]:
        """Return the ranges in two registers that are tied to item by overlaps: a Kempe chain."""
        group: list[LiveRange] = []
        end = -2
        for candidate in sorted(self.lanes[item.register] + self.lanes[other], key=_start):
            if candidate.start > end:
                if item in group:
                    break
                group = []
            group.append(candidate)
            end = max(end, candidate.end)
        return group

    def exchange(self, item: LiveRange, other: int) -> int:
        """Move item to the other register, and whatever is in its way back. Return the gain."""
        here = item.register
        if other == here or other not in self.lanes:
            return 0
        group = self._linked(item, other)
        if any(member.fixed for member in group):
            return 0
        pairs = {member.pair for member in group if member.pair}
        before = sum(is_aligned(*pair) for pair in pairs)
        for member in group:
            self.lanes[member.register].remove(member)
            member.register = here + other - member.register
            self.lanes[member.register].append(member)
        return sum(is_aligned(*pair) for pair in pairs) - before


def _start(item: LiveRange) -> int:
    return item.start


def colour(ranges: Sequence[LiveRange], free_from: Mapping[Reg, int]) -> None:
    """Set each range's register. free_from says after what time each register may be used.

    The search is seeded, and draws only on random(), whose sequence Python keeps stable.
    """
    assignment = _Assignment(ranges, free_from)
    pairs = [item.pair for item in ranges if item.pair and item.pair[0] is item]
    evens = [number for number in assignment.lanes if number % 2 == 0]
    draw = random.Random(0).random
    missing = sum(not is_aligned(*pair) for pair in pairs)
    best, best_registers = missing, [item.register for item in ranges]
    for _ in range(_MOVES):
        if missing == 0:
            break
        low, high = pairs[int(draw() * len(pairs))]
        even = evens[int(draw() * len(evens))]
        old_low = low.register
        gain = assignment.exchange(low, even)
        old_high = high.register
        gain += assignment.exchange(high, low.register ^ 1)
        if gain < 0 and draw() > _UPHILL_CHANCE:
            gain += assignment.exchange(high, old_high)
            gain += assignment.exchange(low, old_low)
        missing -= gain
        if missing < best:
            best, best_registers = missing, [item.register for item in ranges]
    for item, register in zip(ranges, best_registers, strict=True):
        item.register = register
