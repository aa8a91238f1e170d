"""Turns a block into instructions.

Values work in the eight low registers. When those run out, the one that is needed last leaves, for
a high register or else the stack. Nothing here changes the carry flag, or reads below the stack.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from itertools import product

from motecrypt.generate.armv6m.block import Block, Step, Subroutine, Value
from motecrypt.generate.armv6m.isa import HIGH, LOW, LR, PC, SP, Address, R, Reg, Routine

_COMMUTATIVE = ("adcs", "ands", "eors", "orrs", "muls", "add")
_IN_PLACE = (*_COMMUTATIVE, "sbcs", "bics")
_NEVER = 1 << 30


@dataclass(frozen=True)
class Settings:
    uses_lr: bool
    bias: int
    """How much rather a value leaves if it needs no saving. 2 is not at all."""
    batches: bool
    """Whether a push takes along the values that will go to the stack later."""


SETTINGS = [Settings(*each) for each in product((False, True), (2, 4), (False, True))]


class Allocator:
    def __init__(
        self, block: Block, order: Sequence[int], settings: Settings, stacked: Collection[Value]
    ) -> None:
        self.steps = [block.steps[index] for index in order]
        self.uses: defaultdict[Value, list[int]] = defaultdict(list)
        """The steps that need a value in a low register."""
        for index, step in enumerate(self.steps):
            for operand in step.operands if step.kind != "park" else ():
                self.uses[operand].append(index)
        if any(step.kind == "call" for step in self.steps):
            settings = replace(settings, uses_lr=True)
        self.code, self.settings = Routine("", ""), settings
        self.stacked = stacked
        """The values that get no high register."""
        self.high: tuple[Reg, ...] = (*HIGH, LR) if settings.uses_lr else HIGH
        self.held: dict[Reg, Value] = dict(block.arguments)
        self.stack: list[Value | None] = []
        """From the highest address down."""
        self.saved_at: dict[Value, int] = {}
        self.reloads: Counter[Value] = Counter()
        self.results: tuple[Reg, ...] = ()
        self.now = 0

    def wait(self, value: Value | None, skip: int = 0) -> int:
        """Return the number of steps until a value is next needed."""
        if value is None:
            return _NEVER
        uses = self.uses[value]
        index = bisect_left(uses, self.now + skip)
        return uses[index] - self.now if index < len(uses) else _NEVER

    def find(self, value: Value, among: Sequence[Reg] = LOW) -> Reg | None:
        for register, held in self.held.items():
            if held is value and register in among:
                return register
        return None

    def is_saved(self, value: Value) -> bool:
        return (
            value.constant is not None or value in self.stack or bool(self.find(value, self.high))
        )

    def is_free(self, slot: Value | None) -> bool:
        return self.wait(slot) == _NEVER

    def offset(self, value: Value) -> int:
        return 4 * (len(self.stack) - 1 - self.stack.index(value))

    def push(self, registers: Collection[Reg]) -> None:
        listed = {*registers}
        self.stack += [self.held[register] for register in sorted(listed, reverse=True)]
        if self.settings.uses_lr and len(self.code.lines) == 1:
            self.code.lines.clear()
            listed.add(LR)
        self.code.push(*listed)

    def trim(self) -> None:
        """Drop dead words from the top of the stack."""
        size = len(self.stack)
        while self.stack and self.is_free(self.stack[-1]):
            self.stack.pop()
        if size > len(self.stack):
            self.code("add", SP, 4 * (size - len(self.stack)))

    def save(self, register: Reg) -> None:
        value = self.held[register]
        spare = [high for high in self.high if self.wait(self.held.get(high)) == _NEVER]
        holes = [index for index, slot in enumerate(self.stack) if self.is_free(slot)]
        self.saved_at.setdefault(value, self.now)
        if spare and value not in self.stacked:
            self.code("mov", spare[0], register)
            self.held[spare[0]] = value
        elif holes:
            self.stack[holes[0]] = value
            self.code("str", register, Address(SP, self.offset(value)))
        else:
            along = [
                low for low in LOW if self.settings.batches and self.is_due(self.held.get(low))
            ]
            self.push([register, *along])

    def is_due(self, value: Value | None) -> bool:
        """Return whether a value has yet to go to the stack."""
        return bool(value and value in self.stacked and not self.is_saved(value))

    def vacate(self, keep: Collection[Reg | None]) -> Reg:
        """Return an empty low register, other than these."""

        def idleness(register: Reg) -> int:
            value = self.held.get(register)
            if value is None or (wait := self.wait(value)) == _NEVER:
                return _NEVER
            return wait * (self.settings.bias if self.is_saved(value) else 2)

        register = max((low for low in LOW if low not in keep), key=idleness)
        self.evict(register)
        return register

    def evict(self, register: Reg) -> None:
        value = self.held.get(register)
        if value and self.wait(value) != _NEVER and not self.is_saved(value):
            self.save(register)
        self.held.pop(register, None)

    def copy(self, value: Value, to: Reg) -> None:
        self.reloads[value] += not self.find(value)
        if value.constant is not None:
            self.code("movs", to, value.constant)
        elif source := self.find(value, (*LOW, *self.high)):
            self.code("mov", to, source)
        else:
            self.code("ldr", to, Address(SP, self.offset(value)))

    def gather(self, values: Sequence[Value], keep: Collection[Reg | None] = ()) -> list[Reg]:
        """Bring values into low registers."""
        for value in values:
            if not self.find(value):
                to = self.vacate([*keep, *map(self.find, values)])
                self.copy(value, to)
                self.held[to] = value
        return [register for value in values if (register := self.find(value))]

    def take(self, value: Value, keep: Collection[Reg]) -> Reg:
        """Return a low register with the value, which this step may overwrite."""
        register = self.find(value)
        if register and self.wait(value, 1) == _NEVER:
            return register
        spare = [self.wait(self.held.get(low)) for low in LOW if low not in keep]
        if register and self.wait(value, 1) >= max(spare):
            self.now += 1
            self.evict(register)
            self.now -= 1
            return register
        to = self.vacate([*keep, register])
        self.copy(value, to)
        return to

    def compute(self, step: Step) -> None:
        mnemonic, operands = step.kind, list(step.operands)
        immediate = [step.detail] if isinstance(step.detail, int) else []
        if not step.results:
            self.code(mnemonic, *self.gather(operands))
            return
        if mnemonic == "borrow":
            to = self.vacate(())
            self.code("sbcs", to, to)
        elif mnemonic in ("adds", "subs") and immediate and immediate[0] > 7:
            to = self.take(operands[0], ())
            self.code(mnemonic, to, *immediate)
        elif mnemonic in _IN_PLACE:
            if mnemonic in _COMMUTATIVE:
                operands.sort(key=lambda v: (self.wait(v, 1) != _NEVER, bool(self.find(v))))
            first, second = operands
            if first is second:
                to = source = self.take(first, ())
            else:
                source = self.gather([second], [self.find(first)])[0]
                to = self.take(first, [source])
            self.code(mnemonic, to, source)
        else:
            sources = self.gather(operands)
            self.now += 1
            to = sources[0] if self.is_free(operands[0]) else self.vacate(())
            self.now -= 1
            self.code(mnemonic, to, *sources, *immediate)
        self.held[to] = step.results[0]

    def vacate_many(self, count: int, keep: Sequence[Reg]) -> list[Reg]:
        registers = list(keep)
        for _ in range(count):
            registers.append(self.vacate(registers))
        return registers[len(keep) :]

    def load(self, step: Step) -> None:
        *words, after = step.results
        pointer = self.take(step.operands[0], ())
        self.held[pointer] = after
        registers = self.vacate_many(len(words) - (not self.uses[after]), [pointer])
        registers = sorted(registers if self.uses[after] else [*registers, pointer])
        self.code.load(pointer, *registers)
        self.held.update(zip(registers, words, strict=True))

    def store(self, step: Step) -> None:
        """Store each run of words that are in ascending registers with one instruction."""
        pointer = self.take(step.operands[0], ())
        self.held[pointer] = step.results[0]
        words = list(step.operands[1:])
        while words:
            run = self.gather(words[:1], [pointer])
            for word in words[1:]:
                if not self.find(word):
                    above = [r for r in LOW if r > run[-1] and r != pointer and r not in self.held]
                    if above:
                        self.copy(word, above[0])
                        self.held[above[0]] = word
                if not (register := self.find(word)) or not run[-1] < register:
                    break
                run.append(register)
            self.code.store(pointer, *run)
            del words[: len(run)]
            for register in run:
                if self.wait(self.held[register], 1) == _NEVER:
                    del self.held[register]

    def stow(self, values: Sequence[Value]) -> None:
        """Put values on the stack: a few in its holes, or all with one push."""
        holes = [index for index, slot in enumerate(self.stack) if self.is_free(slot)]
        if len(values) <= min(2, len(holes)) and all(map(self.find, values)):
            for hole, value in zip(holes, values, strict=False):
                register = self.gather([value])[0]
                self.stack[hole] = value
                self.code("str", register, Address(SP, self.offset(value)))
            return
        for is_low in (True, False):
            group = [v for v in values if v not in self.stack and bool(self.find(v)) == is_low]
            if group:
                registers = self.gather(group)
                self.trim()
                self.push(registers)
        for register in self.high:
            if self.held.get(register) in values:
                del self.held[register]

    def park(self, step: Step) -> None:
        self.stow([v for v in step.operands if v not in self.stack and not self.is_free(v)])

    def reserve(self, step: Step) -> None:
        pointer, *room = step.results
        register = self.vacate(())
        self.stack += room
        self.code("sub", SP, 4 * len(room))
        self.code("mov", register, SP)
        self.held[register] = pointer

    def call(self, step: Step) -> None:
        assert isinstance(step.detail, tuple)
        subroutine, offset = step.detail
        lost = [
            value
            for value in self.held.values()
            if value.constant is None and value not in self.stack and self.wait(value, 1) != _NEVER
        ]
        self.stow(lost)
        for register, value in zip(R[1:], step.operands, strict=False):
            if self.held.get(register) is not value:
                self.evict(register)
                self.copy(value, register)
        for register in R[1 : 1 + len(step.operands)] if offset else ():
            self.code("adds", register, offset)
        self.now += 1
        self.trim()
        self.code("bl", subroutine.code.name)
        self.held = dict(zip(subroutine.results, step.results, strict=True))

    def finish(self, step: Step) -> None:
        anywhere = (*LOW, *HIGH)
        self.gather([value for value in step.operands if not self.find(value, HIGH)])
        self.results = tuple(filter(None, (self.find(v, anywhere) for v in step.operands)))
        self.now += 1
        self.trim()
        if self.settings.uses_lr:
            self.code.pop(PC)
        else:
            self.code("bx", LR)

    def special_steps(self) -> list[Callable[[Step], None]]:
        """Return the methods for steps that are no mnemonic, each named as its kind."""
        return [self.load, self.store, self.park, self.reserve, self.call, self.finish]

    def run(self) -> Subroutine:
        if self.settings.uses_lr:
            self.code.push(LR)
        handlers = {handler.__name__: handler for handler in self.special_steps()}
        for index, step in enumerate(self.steps):
            self.now = index
            if step.kind == "comment":
                self.code.comment(str(step.detail))
            elif step.kind != "release":
                handlers.get(step.kind, self.compute)(step)
        return Subroutine(self.code, self.results)

    def least_deserving(self) -> set[Value]:
        """After a run, return the saved values that high registers are better off without."""
        room = [0 if step.kind == "call" else len(self.high) for step in self.steps]
        spans = {
            value: range(start, self.uses[value][-1]) for value, start in self.saved_at.items()
        }
        left_out = set()
        for value in sorted(spans, key=lambda v: len(spans[v]) / (1 + self.reloads[v])):
            if all(room[step] for step in spans[value]):
                for step in spans[value]:
                    room[step] -= 1
            else:
                left_out.add(value)
        return left_out


def cost(subroutine: Subroutine) -> int:
    """Return a weighted sum of cycles, size and stack."""
    code = subroutine.code
    return 8 * code.cycles + 2 * len(code.lines) + code.stack_bytes({})


def attempt(
    block: Block, order: Sequence[int], settings: Settings, kind: type[Allocator] = Allocator
) -> Subroutine:
    """Allocate once to learn which values deserve high registers, and then in earnest."""
    trial = kind(block, order, settings, ())
    first = trial.run()
    if stacked := trial.least_deserving():
        return min(first, kind(block, order, settings, stacked).run(), key=cost)
    return first


def allocate(
    block: Block, name: str, contract: str, order: Sequence[int] | None = None
) -> Subroutine:
    """Return the best code that any settings give, for the steps in this order."""
    order = order or range(len(block.steps))
    best = min((attempt(block, order, settings) for settings in SETTINGS), key=cost)
    best.code.name, best.code.contract = name, contract
    return best
