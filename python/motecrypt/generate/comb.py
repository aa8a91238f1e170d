"""The signed comb for a point. src/curve/comb.h describes how it is read."""

from dataclasses import dataclass

from motecrypt.curves import Curve, Point
from motecrypt.generate.layout import register_bytes

TEETH = 5


@dataclass(frozen=True)
class Comb:
    curve: Curve

    @property
    def tables(self) -> int:
        return self.curve.comb_tables

    @property
    def columns(self) -> int:
        return -(-self.curve.n.bit_length() // (TEETH * self.tables))

    def _weights(self, table: int) -> list[int]:
        return [1 << self.columns * (TEETH * table + tooth) for tooth in range(TEETH)]

    def entries(self, base: Point, radix: int) -> list[bytes]:
        """Return every entry, table by table: x and 2y, times radix and little-endian."""
        entries, width = [], register_bytes(self.curve)
        for table in range(self.tables):
            *lower, top = self._weights(table)
            for index in range(1 << len(lower)):
                scalar = top + sum(w if index >> i & 1 else -w for i, w in enumerate(lower))
                point = self.curve.multiply(scalar, base)
                if point is None:
                    raise ValueError(f"a comb entry of {self.curve.name} is at infinity")
                scaled = (point[0] * radix % self.curve.p, 2 * point[1] * radix % self.curve.p)
                entries.append(b"".join(value.to_bytes(width, "little") for value in scaled))
        return entries

    def guarded_additions(self) -> int:
        """Return how many final additions can meet equal points, opposite points or infinity.

        Two points have the same x only if some choice of signs, for the positions taken so far,
        sums to a multiple of n. That is so if half of (that multiple + all those weights) has no
        bit outside them. Infinity only comes from such a meeting.
        """
        additions = [(c, t) for c in reversed(range(self.columns)) for t in range(self.tables)]
        taken = 0
        for done, (column, table) in enumerate(additions):
            taken |= sum(self._weights(table)) << column
            weights = taken >> column
            multiples = range(self.curve.n, weights + 1, 2 * self.curve.n)
            if done > 0 and any((weights + m) // 2 & ~weights == 0 for m in multiples):
                return len(additions) - done
        return 0
