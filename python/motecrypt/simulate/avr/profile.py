"""Where a firmware's cycles go."""

from collections.abc import Callable

from motecrypt.simulate.avr.machine import AnyMachine
from motecrypt.simulate.avr.opcodes import instruction_class
from motecrypt.simulate.results import Share, tally


def _shares(machine: AnyMachine, group_of: Callable[[int], str]) -> list[Share]:
    return tally((group_of(address), *cost) for address, cost in machine.profile().items())


def by_function(machine: AnyMachine) -> list[Share]:
    """Return each function's own cycles in the last run, without its callees', largest first."""
    return _shares(machine, machine.image.function_at)


def by_instruction_class(machine: AnyMachine) -> list[Share]:
    return _shares(machine, lambda address: instruction_class(machine.image.opcode(address)))
