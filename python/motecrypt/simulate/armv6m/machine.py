"""One simulated Cortex-M0+: flash, RAM and the core, with no peripherals or interrupts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate

from motecrypt.errors import UserError
from motecrypt.simulate.armv6m import timing
from motecrypt.simulate.armv6m.image import RAM_START, Image
from motecrypt.simulate.armv6m.timing import Instruction
from motecrypt.simulate.armv6m.tracer import Block, Ending, attach, unicorn
from motecrypt.simulate.results import Run, Share, tally
from motecrypt.simulate.targets import Target

NOWHERE = 1
"""An address that the program counter never holds."""

SP, LR, PC = 13, 14, 15

_PAGE = 4096
_MOST_FLASH, _MOST_RAM = 16 << 20, 1 << 20


def _whole_pages(size: int) -> int:
    return -(-size // _PAGE) * _PAGE


def vectors(image: Image) -> tuple[int, int]:
    """Return the stack pointer and the program counter of a reset."""
    first = image.segments[min(image.segments)]
    stack, reset = (int.from_bytes(first[at : at + 4], "little") for at in (0, 4))
    if not (RAM_START < stack <= RAM_START + _MOST_RAM and reset % 2):
        raise UserError(
            f"{image.path} does not start with a vector table for RAM at {RAM_START:#x}: "
            "link it with its part's start-up code and linker script"
        )
    return stack & ~3, reset


def memories(image: Image, target: Target) -> tuple[range, range]:
    """Return the addresses of flash and RAM, grown to what the firmware is linked for."""
    ends = {address: address + len(data) for address, data in image.segments.items()}
    start = min(ends) // _PAGE * _PAGE
    flash_end = max((end for at, end in ends.items() if at < RAM_START), default=0)
    ram_end = max(target.ram_end, vectors(image)[0], *ends.values())
    ram_end = max(ram_end, RAM_START + image.static_ram_bytes)
    flash_bytes = _whole_pages(max(flash_end - start, target.flash_bytes))
    if flash_bytes > _MOST_FLASH or start + flash_bytes > RAM_START:
        raise UserError(f"the firmware is not within 16 MB of flash below {RAM_START:#x}")
    if ram_end > RAM_START + _MOST_RAM:
        raise UserError(f"the firmware has data beyond 1 MB of RAM at {RAM_START:#x}")
    return range(start, start + flash_bytes), range(RAM_START, _whole_pages(ram_end))


class BaseMachine(ABC):
    """A core and its memories, which hold an image and start at reset."""

    image: Image
    stack_top: int
    complaint = ""
    """Why the last run crashed."""

    @abstractmethod
    def __getitem__(self, register: int) -> int: ...

    @abstractmethod
    def __setitem__(self, register: int, value: int) -> None: ...

    @abstractmethod
    def read(self, address: int, length: int) -> bytes: ...

    @abstractmethod
    def write(self, address: int, data: bytes | bytearray) -> None:
        """Write RAM, or flash that holds no code."""

    @abstractmethod
    def run(self, limit: int, stop: int = NOWHERE, *, go_on: bool = False) -> Run:
        """Run until a branch reaches stop, the firmware waits for ever, or limit cycles.

        With go_on, the counts of the last run continue.
        """

    @abstractmethod
    def _executed(self) -> Iterator[tuple[Instruction, int, int]]:
        """Yield the last run's instructions, with their counts and cycles. One may come twice."""

    def profile(self) -> dict[int, tuple[int, int]]:
        """Return, by address, how often each instruction of the last run ran, and its cycles."""
        costs: dict[int, tuple[int, int]] = {}
        for item, count, cycles in self._executed():
            earlier_count, earlier_cycles = costs.get(item.address, (0, 0))
            costs[item.address] = earlier_count + count, earlier_cycles + cycles
        return costs

    def shares(self, group_of: Callable[[Instruction], str]) -> list[Share]:
        """Return where the last run's cycles went, largest first."""
        return tally((group_of(item), count, cycles) for item, count, cycles in self._executed())

    def by_function(self) -> list[Share]:
        return self.shares(lambda instruction: self.image.function_at(instruction.address))


class Machine(BaseMachine):
    """Starts at reset. Memories grow to what the firmware is linked for.

    With thumb_2, the core is a Cortex-M33: it runs larger parts' code, and cycles mean nothing.
    """

    def __init__(self, image: Image, target: Target, *, thumb_2: bool = False) -> None:
        uc = unicorn()
        self.image = image
        self._thumb_2 = thumb_2
        self._blocks: dict[tuple[int, int], list[Instruction]] = {}
        self._names = [getattr(uc.arm_const, f"UC_ARM_REG_R{number}") for number in range(16)]
        self._engine = uc.Uc(uc.UC_ARCH_ARM, uc.UC_MODE_THUMB | uc.UC_MODE_MCLASS)
        model = "UC_CPU_ARM_CORTEX_M33" if thumb_2 else "UC_CPU_ARM_CORTEX_M0"
        self._engine.ctl_set_cpu_model(getattr(uc.arm_const, model))
        self.stack_top, reset = vectors(image)
        self._map_memories(target)
        self._tracer = attach(self._engine, self._describe, aligned=not thumb_2)
        self._engine.hook_add(uc.UC_HOOK_MEM_INVALID, self._on_bad_access)
        self[SP], self[PC] = self.stack_top, reset

    def _map_memories(self, target: Target) -> None:
        uc = unicorn()
        flash, ram = memories(self.image, target)
        self._engine.mem_map(flash.start, len(flash), uc.UC_PROT_READ | uc.UC_PROT_EXEC)
        rights = uc.UC_PROT_ALL if self.image.runs_from_ram else uc.UC_PROT_READ | uc.UC_PROT_WRITE
        self._engine.mem_map(ram.start, len(ram), rights)
        for address, data in self.image.segments.items():
            self.write(address, data)

    def __getitem__(self, register: int) -> int:
        return int(self._engine.reg_read(self._names[register]))

    def __setitem__(self, register: int, value: int) -> None:
        self._engine.reg_write(self._names[register], value | (register == PC))

    def read(self, address: int, length: int) -> bytes:
        return bytes(self._engine.mem_read(address, length))

    def write(self, address: int, data: bytes | bytearray) -> None:
        self._engine.mem_write(address, bytes(data))

    def _describe(self, block: Block) -> None:
        code = self.read(block.address, block.size)
        instructions = [*timing.decode(block.address, code)]
        self._blocks[block.address, block.size] = instructions
        block.cycles = sum(instruction.cycles for instruction in instructions)
        block.depth = max(accumulate((item.stack_growth for item in instructions), initial=0))
        block.is_conditional = any(item.kind == timing.CONDITIONAL for item in instructions)
        if not self._thumb_2 and any(item.kind == timing.FOREIGN for item in instructions):
            block.ending = Ending.REFUSED
        elif int.from_bytes(code, "little") == timing.BRANCH_TO_ITSELF:
            block.ending = Ending.HALTED

    def _on_bad_access(self, _engine: object, _kind: int, address: int, *_: object) -> bool:
        self.complaint = (
            f"no memory allows its access to {address:#x}, and there are no peripherals"
        )
        return False

    def run(self, limit: int, stop: int = NOWHERE, *, go_on: bool = False) -> Run:
        tracer, self.complaint = self._tracer, ""
        if not go_on:
            tracer.start_counting()
        tracer.limit, tracer.stop, tracer.ending = min(limit, 1 << 63), stop, Ending.RUNNING
        tracer.last = None
        with suppress(unicorn().UcError):
            self._engine.emu_start(self[PC] | 1, NOWHERE)
        ending, address = self._ending()
        depth = max(0, self.stack_top - tracer.lowest_stack)
        return Run(ending, tracer.cycles, depth, tracer.path, address)

    def _ending(self) -> tuple[str, int]:
        tracer, address = self._tracer, self[PC]
        last = self._blocks[tracer.last[0].address, tracer.last[0].size] if tracer.last else []
        if tracer.ending in (Ending.RETURNED, Ending.HALTED, Ending.LIMIT):
            return Ending(tracer.ending).name.lower(), address
        if tracer.ending == Ending.REFUSED:
            address = next(item.address for item in last if item.kind == timing.FOREIGN)
            self.complaint = "an instruction is not in ARMv6-M: build with -mcpu=cortex-m0plus"
        elif tracer.ending == Ending.UNALIGNED:
            self.complaint = f"its access to {tracer.bad_address:#x} is unaligned"
        elif tracer.ending == Ending.TOO_MANY_BLOCKS:
            self.complaint = f"it has over {len(tracer.blocks):,} blocks of code: profile a part"
        elif not self.complaint and last and last[-1].kind == timing.WAITING:
            return "halted", last[-1].address
        self.complaint = self.complaint or "it raised an exception, and those are not simulated"
        return "crashed", address

    def _executed(self) -> Iterator[tuple[Instruction, int, int]]:
        for block in self._tracer.blocks[: self._tracer.block_count]:
            for item in self._blocks[block.address, block.size] if block.count else ():
                taken = block.taken * (item.kind == timing.CONDITIONAL)
                yield item, block.count, block.count * item.cycles + taken
