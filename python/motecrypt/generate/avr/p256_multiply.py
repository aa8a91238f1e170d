"""P-256 multiplication and squaring in Park's range-shifted representation: a * b / 2^128.

One Karatsuba level splits the operands in halves. With x = 2^128, products L, H and M whose halves
are A and B, and T = LB + HA,

    a b / x = LA / x + (LA + T + MA) + (HB + T + MB) x + HB x^2.

Only LA / x and HB x^2 fall outside the 256-bit range. Their 32-bit words are folded in while the
three products are combined, so the 512-bit product never exists. H, L and M are made in that
order, and LB and MB are used in the registers where they arise.
"""

from collections.abc import Iterator, Sequence

from motecrypt.generate.avr import winners
from motecrypt.generate.avr.block import Block, Byte, in_memory
from motecrypt.generate.avr.isa import XL, YL, ZH, ZL, Address, R, Reg, Routine
from motecrypt.generate.avr.karatsuba import differences, half_multiplier, store_high
from motecrypt.generate.avr.p256_plan import PRIME_WORDS, Plan, Step, Value, parse, steps

RADIX = 1 << 128

# Places in the scratch registers. A half product uses 32 bytes from its place. T waits in r.
_LA, _MA, _HA, _HB, _DIFFERENCES = range(0, 80, 16)

_POOL = R[:28]


def estimate_quotient(block: Block, seventh: Sequence[Byte], sixth: Sequence[Byte]) -> None:
    """Turn the seventh word's signed top byte into the quotient that leaves a sum in [0, 2^256).

    Let j be the sum / 2^256, rounded. The quotient is j if the sum reaches
    j (2^256 - 2^224) + 2^223, and j - 1 if not. That mark is about 2^223 above j p and as far
    below (j - 1) p + 2^256, so what the lower words still lack, under 2^200, cannot matter.
    """
    block("lsl", block.copy(seventh[3]))
    shortfall = block.copy(seventh[4])
    block("adc", shortfall, sixth[4])
    block("neg", shortfall)
    extension = block.sign_of(shortfall)
    below_half = block.copy(sixth[3])
    block("com", below_half)
    block("lsl", below_half)
    block.chain("cpc", "cpc", seventh[:4], [shortfall, extension, extension, extension])
    block("sbc", seventh[4], extension)


class _Sum:
    """Runs a plan's steps. Each value has a word, and may have a signed byte above it.

    The byte above a word of the sum holds the carries that wait to enter the next.
    """

    def __init__(self, block: Block, high: Sequence[Reg], signed: bool) -> None:
        self.block, self.running = block, False
        self.spare = (Address("Y", _HA + i) for i in range(16))
        sources = {
            "l": in_memory("Y", _LA, 16),
            "h": in_memory("Y", _HB, 16),
            "t": in_memory("Z", 0, 16),
            "m": in_memory("Y", _MA, 16) + block.given(high),
        }
        self.words: dict[Value, list[Byte]] = {
            ((f"{letter}{i // 4}", 1),): source[i : i + 4]
            for letter, source in sources.items()
            for i in range(0, len(source), 4)
        }
        self.tops: dict[Value, Byte] = {}
        self._set_top((("t3", 1),), block.new("pop"))
        self.negative = self._set_top((("m7", 1),), block.new("pop")) if signed else None
        self.flipped = set(sources["m"] if signed else ())

    def _set_top(self, value: Value, byte: Byte) -> Byte:
        if isinstance(value, int) or len(value) == 1:
            byte.spill = next(self.spare)
        self.tops[value] = byte
        return byte

    def _top(self, value: Value) -> Byte:
        return self.tops.get(value) or self._set_top(value, self.block.new("clr"))

    def _read(self, value: Value) -> Iterator[Byte]:
        """Yield a word's bytes. Those of M are read once, and complemented if M is negative."""
        for byte in self.words[value]:
            if self.negative and byte in self.flipped:
                self.block("eor", byte, self.negative)
            yield byte

    def _start(self, step: Step) -> None:
        block, target = self.block, step.target
        self.words[target] = [block.copy(byte) for byte in self._read(step.source)]
        if isinstance(target, int) and target >= 4:
            for i, byte in enumerate(self.words[target], 4 * target):
                byte.spill = Address("Z", i)
        if above := self.tops.get(step.source):
            if target in self.tops:
                block("add", self.tops[target], above)
            else:
                self._set_top(target, block.copy(above))

    def _add(self, step: Step) -> None:
        block, target, above = self.block, step.target, self.tops.get(step.source)
        first, rest = ("add", "adc") if step.sign > 0 else ("sub", "sbc")
        block.chain(
            rest if self.running else first, rest, self.words[target], self._read(step.source)
        )
        self.running = step.runs_on
        if step.runs_on:
            return
        if step.sign < 0 and target not in self.tops and not above:
            self._set_top(target, block.carry_mask())
        else:
            block(rest, self._top(target), above or block.zero)

    def _estimate(self, _: Step) -> None:
        """Subtract the multiple of p that brings the sum into [0, 2^256)."""
        block, top = self.block, self.tops.pop(7)
        estimate_quotient(block, [*self.words[7], top], [*self.words[6], self._top(6)])
        for word in (3, 6, 7):
            block("sub" if PRIME_WORDS[word] > 0 else "add", self._top(word - 1), top)
        if self.negative:
            # -M is its complement plus 1.
            block("sub", top, self.negative)
        self.tops[-1] = top

    def _store(self, step: Step) -> None:
        """Let in the carries that wait, and write a word of the result."""
        word = step.target
        assert isinstance(word, int)
        piece, carries = self.words[word], self._top(word - 1)
        extension = self.block.sign_of(carries)
        for i, byte in enumerate(piece):
            self.block("adc" if i else "add", byte, extension if i else carries)
            self.block.store(byte, Address("Z", 4 * word + i))
        if word < 7:
            self.block("adc", self._top(word), extension)

    def run(self, step: Step) -> None:
        actions = {"start": self._start, "add": self._add, "estimate": self._estimate}
        actions.get(step.kind, self._store)(step)


def summation(plan: Plan, high: Sequence[Reg], squaring: bool) -> Block:
    """Return the block that makes the result at Z, given MB in high.

    It pops T's carry, and then the mask of M < 0 unless squaring, where M is subtracted.
    """
    block = Block(_POOL)
    total = _Sum(block, high, signed=not squaring)
    for step in steps(plan):
        total.run(step)
    return block


def _shared_term(high: Sequence[Reg]) -> Block:
    """Return the block that stores T at Z and pushes its carry, given LB in high."""
    block = Block(_POOL)
    total = block.given(high)
    block.add(total, in_memory("Y", _HA, 16))
    block.store_all(total, "Z", 0)
    carry = block.new("clr")
    block("adc", carry, carry)
    block("push", carry)
    return block


def _kernel(name: str, contract: str, squaring: bool) -> list[Routine]:
    code = Routine(name, contract)
    half = half_multiplier(name, 32, squaring)
    if squaring:
        code("movw", ZL, XL)
    code.comment("the differences of the halves")
    code("adiw", YL, _HA)
    code.lines += differences(32, squaring, _DIFFERENCES - _HA, R[:24]).assemble()
    code("push", R[24])
    code("push", R[25])
    store_high(code, half, 32, squaring)
    half.call(code)
    code("pop", ZH)
    code("pop", ZL)
    code.comment("T = LB + HA")
    code.lines += _shared_term(half.high).assemble()
    with code.saving([ZL, ZH]):
        code.comment("M")
        code("adiw", YL, _MA - _LA)
        code("movw", ZL, YL)
        code("adiw", ZL, _DIFFERENCES - _MA)
        if not squaring:
            code("movw", XL, ZL)
            code("adiw", XL, 16)
        half.call(code)
        code("sbiw", YL, _MA - _LA)
    code.comment("sum the words, estimate the quotient, and let the carries in")
    plan = parse(winners.plan(plan_name(squaring)), squaring)
    code.lines += summation(plan, half.high, squaring).assemble()
    code("ret")
    return [*half.routines, code]


def plan_name(squaring: bool) -> str:
    return "p256_sqr" if squaring else "p256_mul"


def multiplication_kernels(prefix: str) -> list[Routine]:
    return [
        *_kernel(f"{prefix}_mul", "r = a * b / 2^128 modulo p.", squaring=False),
        *_kernel(f"{prefix}_sqr", "r = a^2 / 2^128 modulo p.", squaring=True),
    ]
