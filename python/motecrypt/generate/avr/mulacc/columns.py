"""Products and squares for the thesis's MULACC, which sums a column in r2:r1:r0.

Every instruction takes one cycle, so the shortest code is the fastest. A pass runs along the
columns, and takes as many byte products from each as the registers can feed: operand caching. What
an earlier pass left in a column comes in as a product with 1.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, product
from typing import Literal, NamedTuple

from motecrypt.generate.avr.isa import XL, YL, ZL, Address, Instruction, R, Reg, Routine
from motecrypt.generate.avr.mulacc.mode import LONGEST_HOLD, MODE, require_extension

MACROS = r"""/* In the thesis's mode: r2:r1:r0 += the product of each pair of registers. */
.macro MULACC left, right, more:vararg
    mul \left, \right
    .ifnb \more
    MULACC \more
    .endif
.endm
"""

_SUM, _ONE = R[:3], R[25]

_ARM = 11
"""A product's pass takes so many bytes of each operand into registers."""

_TIP = 2
"""So many bytes left over are cheaper to load again than to give a pass."""

_HOLD_MARGIN = 4
"""Starting a pass, and leaving the mode."""


class _Factor(NamedTuple):
    kind: Literal["a", "b", "double", "carry", "stored", "one"]
    """double is a byte of 2a, and carry is the bit that doubling moves into that byte."""
    place: int = 0


_LOADED = ("a", "b")

_Term = tuple[_Factor, _Factor]
_Pass = Mapping[int, Sequence[_Term]]


def _columns(terms: Iterable[_Term]) -> dict[int, list[_Term]]:
    found = defaultdict(list)
    for left, right in terms:
        found[left.place + right.place].append((left, right))
    return found


def _passes(groups: Sequence[Sequence[_Term]], size: int) -> list[_Pass]:
    """Return each group's columns. They take in what the pass before has stored."""
    passes: list[_Pass] = []
    most = 0
    for terms in groups:
        found = _columns(terms)
        most += sum(len(items) * 255**2 << 8 * column for column, items in found.items())
        for column in passes[-1] if passes else ():
            found[column].append((_Factor("stored", column), _Factor("one")))
        end = min((most.bit_length() + 7) // 8, 2 * size)
        passes.append({column: found[column] for column in range(min(found), end)})
    return passes


class _Scanner:
    """Writes passes. When registers run out, the factor that is needed last gives way."""

    def __init__(self, code: Routine, passes: Sequence[_Pass], squaring: bool) -> None:
        self.code, self.passes, self.squaring = code, passes, squaring
        self.free = [*R[3:25], *(R[26:28] if squaring else ())]
        self.held: dict[_Factor, Reg] = {}
        self.mode_set = 0
        self.uses: dict[_Factor, deque[tuple[int, int]]] = defaultdict(deque)
        for number, columns in enumerate(passes):
            for column, terms in columns.items():
                for factor in chain(*terms):
                    if factor.kind == "double" and not self.uses[factor]:
                        self.uses[_Factor("a", factor.place)].append((number, column))
                    self.uses[factor].append((number, column))
        self.number = 0

    def _used(self, factor: _Factor) -> None:
        """Only the operands' bytes outlast a pass."""
        uses = self.uses[factor]
        uses.popleft()
        if not uses or (factor.kind not in _LOADED and uses[0][0] > self.number):
            self.free.append(self.held.pop(factor))

    def _register(self, keep: Sequence[_Factor]) -> Reg:
        if self.free:
            return self.free.pop()
        loaded = (factor for factor in self.held if factor.kind in _LOADED and factor not in keep)
        return self.held.pop(max(loaded, key=lambda factor: self.uses[factor][0]))

    def _fetch(self, factor: _Factor, keep: Sequence[_Factor]) -> Reg:
        """Doubles are made in order, each from its byte, on one carry chain."""
        code = self.code
        if factor.kind == "one":
            return _ONE
        if factor in self.held:
            return self.held[factor]
        if factor.kind == "double":
            source = _Factor("a", factor.place)
            register = self._fetch(source, keep)
            del self.held[source]
            self.uses[source].popleft()
            code("adc" if factor.place else "add", register, register)
        else:
            register = self._register(keep)
        if factor.kind == "carry":
            code("sbc", register, register)
            code("neg", register)
        elif factor.kind == "stored":
            code("ld", register, "X")
        elif factor.kind != "double":
            pointer = "Z" if self.squaring or factor.kind == "b" else "Y"
            code("ldd", register, Address(pointer, factor.place))
        self.held[factor] = register
        return register

    def _urgency(self, term: _Term) -> tuple[int, bool]:
        """What is in registers goes first, and then what leaves a register free."""
        missing = [factor for factor in term if factor not in self.held and factor.kind != "one"]
        return len(missing), all(len(self.uses[factor]) > 1 for factor in missing)

    def _column(self, column: int, terms: list[_Term]) -> None:
        while terms:
            term = min(terms, key=self._urgency)
            terms.remove(term)
            self.code("mul", *[self._fetch(factor, term) for factor in term])
            for factor in term:
                if factor.kind != "one":
                    self._used(factor)
        if self.squaring:
            self.code("std", Address("Y", column), _SUM[0])
        else:
            self.code("st", "X+", _SUM[0])

    def _pass(self, columns: _Pass) -> None:
        lines = self.code.lines
        for column, terms in columns.items():
            start = len(lines)
            self._column(column, list(terms))
            if len(lines) - self.mode_set + _HOLD_MARGIN > LONGEST_HOLD:
                # Let interrupts in. After a shift, r2 is 0.
                lines[start:start] = [Instruction("out", (MODE, r)) for r in (_SUM[2], _ONE)]
                self.mode_set = start + 2

    def run(self) -> None:
        at = 0
        for number, columns in enumerate(self.passes):
            self.number = number
            self.code.comment(f"columns {min(columns)} to {max(columns)}")
            if number:
                # It is 0 already, but the prover can bound only a carry that is dropped.
                self.code("clr", _SUM[0])
            if not self.squaring and at != min(columns):
                self.code.offset(XL, min(columns) - at)
            self._pass(columns)
            at = max(columns) + 1
        self.code("out", MODE, _SUM[2])


def _enter(code: Routine, checked: bool) -> None:
    code("ldi", _ONE, 1)
    code("out", MODE, _ONE)
    code("clr", _SUM[1])
    code("clr", _SUM[2])
    if checked:
        require_extension(code, _ONE, _SUM[0])
    code("clr", _SUM[0])


def multiply(code: Routine, size: int, *, checked: bool) -> None:
    """(X) = (Y) * (Z), and X moves past it. Passes are nested Ls, and the shortest comes first."""
    groups: list[list[_Term]] = [[] for _ in range(0, size - _TIP, _ARM)]
    for i, j in product(range(size), repeat=2):
        depth = min(min(i, size - 1 - j) // _ARM, len(groups) - 1)
        groups[-1 - depth].append((_Factor("a", i), _Factor("b", j)))
    _enter(code, checked)
    _Scanner(code, _passes(groups, size), squaring=False).run()


def _square(code: Routine, size: int) -> None:
    """(Y) = (Z)^2, for an even size, in one pass.

    Each pair of bytes is multiplied by itself, and by twice all that lies below it.
    """
    terms: list[_Term] = []
    for j in range(size):
        byte, pair = _Factor("a", j), j // 2 * 2
        terms += [(_Factor("double", i), byte) for i in range(pair)]
        terms += [(_Factor("a", i), byte) for i in (pair, pair + 1)]
        terms += [(_Factor("carry", pair), byte)] if pair else []
    _enter(code, checked=True)
    _Scanner(code, _passes([terms], size), squaring=True).run()


def field_product(code: Routine, size: int) -> None:
    """(Y) = (X) * (Z). It keeps Y."""
    code("movw", R[24], XL)
    code("movw", XL, YL)
    code("movw", YL, R[24])
    multiply(code, size, checked=True)
    code("movw", YL, XL)
    code.offset(YL, -2 * size)


def field_square(code: Routine, size: int) -> None:
    """(Y) = (X)^2. It keeps Y."""
    code("movw", ZL, XL)
    _square(code, size)


def packed(lines: Iterable[Instruction | str]) -> Iterator[Instruction | str]:
    """Write each run of products as one line."""
    for multiplies, run in groupby(
        lines, lambda x: isinstance(x, Instruction) and x.mnemonic == "mul"
    ):
        if multiplies:
            pairs = (line.operands for line in run if isinstance(line, Instruction))
            numbers = (",".join(str(r).removeprefix("r") for r in pair) for pair in pairs)
            yield Instruction("MULACC", tuple(numbers))
        else:
            yield from run
