"""Where a firmware's cycles go."""

from collections.abc import Callable

from motecrypt.simulate.msp430.machine import AnyMachine
from motecrypt.simulate.results import Share, tally

_ONE_OPERAND = ("shift", "shift", "shift", "shift", "stack", "call and return", "call and return")
_RET = 0x4130


def instruction_class(word: int) -> str:
    opcode = word >> 12
    if opcode < 2 and word >> 10 != 4:
        return "MULACC extension"
    if opcode < 2:
        return _ONE_OPERAND[min(word >> 7 & 7, 6)]
    if word == _RET:
        return "call and return"
    if opcode < 4 or word & 0x8F == 0:
        return "branch"
    if opcode == 4:
        return "stack" if word & 0xF30 == 0x130 else "move"
    return "arithmetic" if opcode <= 10 else "logic"


def _shares(machine: AnyMachine, group_of: Callable[[int], str]) -> list[Share]:
    return tally((group_of(address), *cost) for address, cost in machine.profile().items())


def by_function(machine: AnyMachine) -> list[Share]:
    """Return each function's own cycles in the last run, without its callees', largest first."""
    return _shares(machine, machine.image.function_at)


def by_instruction_class(machine: AnyMachine) -> list[Share]:
    return _shares(machine, lambda at: instruction_class(machine.word(at)))
