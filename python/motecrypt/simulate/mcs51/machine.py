"""An 8051 in ucsim. Each run is a new simulator, which starts from the memory kept here.

ucsim counts how often each byte of code is read. Where an instruction starts, that is how often it
ran, and timing.py prices it.
"""

import hashlib
import os
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby

from motecrypt.errors import CheckError
from motecrypt.simulate.mcs51.image import Image, format_hex, parse_hex
from motecrypt.simulate.mcs51.timing import OPCODES
from motecrypt.simulate.results import Run, Share, tally
from motecrypt.simulate.targets import Target
from motecrypt.tools import require_tool, scratch_folder

SP, DPL, DPH, PSW, ACC, B = 0x81, 0x82, 0x83, 0xD0, 0xE0, 0xF0

RETURN_ADDRESS = 0xFF03
"""A jump to itself, which ends a run. Like the call before it, it lies outside the part's code."""

CALL_MAIN = RETURN_ADDRESS - 3
_LJMP, _LCALL = b"\x02", b"\x12"
_STAY = b"\x80\xfe"
_TRAP = 0xE1
"""Fills unused code: an AJMP to the end of its own page, where it jumps to itself."""

# SDCC's start-up code sets the stack, calls a hook, and may jump at once to its jump to main.
_START_UP = re.compile(rb"\x75\x81.\x12..\xe5\x82\x60\x03\x02(..)", re.DOTALL)

_READS = re.compile(r"rom\[0x(\w+)\][^)]*\) reads= *([1-9]\d*)")
_LISTED = re.compile(r"^0x(\w{4}) {4}[0-9a-f]{2} ", re.MULTILINE)
_DONE = "987654321"


def _set(memory: str, start: int, data: bytes | bytearray) -> Iterator[str]:
    for at in range(0, len(data), 32):
        yield f"set memory {memory} {start + at} {' '.join(map(str, data[at : at + 32]))}"


def _number(pattern: str, text: str) -> int:
    found = re.search(pattern, text)
    if found is None:
        raise CheckError(f"ucsim's report lacks {pattern!r}: {text[-200:]!r}")
    return int(found[1], 0)


def _listed(ask: Callable[[Iterable[str]], str], spans: list[tuple[int, int]]) -> set[int]:
    """Return the instructions that have run, as ucsim's listings of these spans show them."""
    listing = ask(f"dc {first} {last}" for first, last in spans) if spans else ""
    return {int(address, 16) for address in _LISTED.findall(listing)}


class Machine:
    opcodes = OPCODES

    def __init__(self, image: Image, target: Target) -> None:
        self.image, self.target = image, target
        self.code = bytearray(image.code)
        self.external = bytearray(target.ram_end)
        self.internal = bytearray(256)
        self.registers = {SP: 7, DPL: 0, DPH: 0, PSW: 0, ACC: 0, B: 0}
        self.counts: dict[int, int] = {}
        """How often each instruction ran in the last run."""
        self.miscounted = False
        """Whether those counts miss ucsim's total, as where code also reads itself as data."""
        self.highest_sp = 0
        self.added_stack = 0
        """What the call that `boot` adds takes of the stack."""
        self.uart = b""
        self._main = bytes(2)
        self._starts: dict[int, bool] = {}
        self._folder = scratch_folder()

    def harness(self) -> bytes:
        """Return the code at CALL_MAIN."""
        return _LCALL + self._main + _STAY

    @contextmanager
    def _simulator(self) -> Iterator[Callable[[Iterable[str]], str]]:
        """Give a function that runs commands, and returns what they print."""
        require_tool("s51")
        (self._folder / "uart").write_bytes(b"")
        command = ["s51", "-t", "8052", "-b", "-S", "uart=0,out=uart"]
        pipe, quiet = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(
            command, cwd=self._folder, stdin=pipe, stdout=pipe, stderr=quiet
        ) as process:

            def ask(commands: Iterable[str]) -> str:
                assert process.stdin is not None and process.stdout is not None
                (self._folder / "script").write_text("\n".join([*commands, f"expr {_DONE}", ""]))
                process.stdin.write(b'exec "script"\n')
                process.stdin.flush()
                report = bytearray()
                while part := os.read(process.stdout.fileno(), 1 << 20):
                    report += part
                    if f"\n{_DONE}".encode() in report[-len(part) - len(_DONE) :]:
                        return report.decode(errors="replace")
                raise CheckError(f"ucsim ended with status {process.wait()}")

            try:
                yield ask
            finally:
                process.kill()

    def _script(self, start: int, instructions: int) -> Iterator[str]:
        (self._folder / "code.ihx").write_text(format_hex(self.code))
        yield from (f"fill rom 0 0xffff {_TRAP}", 'file "code.ihx"')
        yield from _set("rom", CALL_MAIN, self.harness())
        yield from _set("xram", 0, self.external)
        yield from _set("iram", 0, self.internal)
        yield from (f"set memory sfr {at} {value}" for at, value in self.registers.items())
        yield from ("set option selfjump_stop 1", f"pc {start}", f"step {instructions}", "state")
        yield f"statistic rom 0 {len(self.code) - 1}"
        yield from (f"dump /i xram 0 {len(self.external) - 1}", "dump /i iram 0 255")
        yield f"dump /i sfr {SP} {B}"

    def _read_back(self, report: str) -> None:
        records = iter(re.findall(r"\n(:\w+)", report))
        self.external[:] = parse_hex(records).values()
        self.internal[:] = parse_hex(records).values()
        special = parse_hex(records)
        self.registers = {at: special[at] for at in self.registers}
        # After an overflow, ucsim may report more than a byte.
        self.highest_sp = min(_number(r"stack pointer= (\w+)", report), len(self.internal) - 1)

    def _classify(self, addresses: Iterable[int], ask: Callable[[Iterable[str]], str]) -> None:
        """Learn which of these start an instruction, from those that ucsim has seen run."""
        new = sorted(address for address in addresses if address not in self._starts)
        runs = (list(run) for _, run in groupby(enumerate(new), lambda item: item[1] - item[0]))
        listed = _listed(ask, [(run[0][1], run[-1][1]) for run in runs])
        # A listing that crosses a table can take the next opcode for an operand.
        covered = {at + offset for at in listed for offset in range(OPCODES[self.code[at]].length)}
        listed |= _listed(ask, [(address, address) for address in new if address not in covered])
        self._starts.update((address, address in listed) for address in new)

    def run(self, start: int, instructions: int) -> Run:
        """Run until a jump to itself, or for at most so many instructions."""
        first_sp = self.registers[SP]
        with self._simulator() as ask:
            report = ask(self._script(start, instructions))
            reads = {int(at, 16): int(count) for at, count in _READS.findall(report)}
            self._classify(reads, ask)
        self._read_back(report)
        self.uart = (self._folder / "uart").read_bytes()
        self.counts = {at: count for at, count in reads.items() if self._starts[at]}
        last = _number(r"CPU state=.* PC= (\w+)", report)
        if "Jump to itself" in report:
            stopped = "halted" if last < len(self.code) else "crashed"
            ending = "returned" if last == RETURN_ADDRESS else stopped
        else:
            ending = "limit" if "(109) stepped" in report else "crashed"
        # Only the call of main and the last instruction lie outside the code.
        missed = _number(r"Inst= (\d+)", report) - sum(self.counts.values())
        self.miscounted = ending != "crashed" and not 0 <= missed <= 2
        cycles = sum(OPCODES[self.code[at]].cycles * count for at, count in self.counts.items())
        path = int.from_bytes(hashlib.sha256(repr(reads).encode()).digest()[:8], "big")
        return Run(ending, cycles, self.highest_sp - first_sp, path, last)

    def boot(self, instructions: int) -> Run:
        """Run from reset. SDCC's start-up code jumps to main, and is here made to call it."""
        if found := _START_UP.search(self.code):
            jump = int.from_bytes(found[1], "big")
            if self.code[jump : jump + 1] == _LJMP:
                self._main = bytes(self.code[jump + 1 : jump + 3])
                self.code[jump + 1 : jump + 3] = CALL_MAIN.to_bytes(2, "big")
                self.added_stack = 2
        return self.run(0, instructions)

    def executed_bytes(self) -> int:
        """Return the size of the instructions that the last run reached."""
        return sum(self.opcodes[self.code[address]].length for address in self.counts)

    def shares(self, group_of: Callable[[int], str]) -> list[Share]:
        """Return the last run's cycles by the group of each address, largest first."""
        return tally(
            (group_of(address), count, count * self.opcodes[self.code[address]].cycles)
            for address, count in self.counts.items()
        )
