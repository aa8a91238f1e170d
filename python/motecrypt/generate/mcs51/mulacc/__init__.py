"""Kernels for an 8051 with Gura's MULACC: see docs/hardware/8051-mulacc.md.

sdas8051 has no preprocessor and no -D. So the switch is a file that it reads before each module,
and a module then includes its MULACC routines in place of some of its own.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from motecrypt.generate.constants import Table
from motecrypt.generate.mcs51.isa import Routine
from motecrypt.generate.mcs51.mulacc.instruction import DEFINITION
from motecrypt.generate.mcs51.mulacc.rows import MACROS
from motecrypt.generate.text import NOTICE

SWITCH_FILE = "mulacc.inc"
_SWITCH = "MOTE_MCS51_MULACC"
_DEFAULT = f"; The value that .if finds on the next pass, unless {SWITCH_FILE} sets it again.\n"

_Part = Routine | Table | str


def _file(summary: str, parts: Sequence[object]) -> str:
    return "\n".join([f"; {summary}", f"; {NOTICE}", *map(str, parts)])


def switch_file() -> str:
    summary = "Assemble this before each module, for a CPU with MULACC."
    return _file(summary, [f"{_SWITCH} = 1\n", DEFINITION, *MACROS])


@dataclass(frozen=True)
class Replacement:
    """Routines for MULACC, which take the place of the first stock one that they make needless."""

    module: str
    needless: frozenset[str]
    routines: Sequence[Routine]

    @property
    def file(self) -> str:
        return f"{self.module}_mulacc.inc"

    def __str__(self) -> str:
        return _file(f"The routines of {self.module}_mcs51.asm that use MULACC.", self.routines)

    def switched(self, parts: Sequence[_Part]) -> Iterator[_Part]:
        """Yield the module's parts, with the conditions around the needless ones."""
        start = f'\t.if {_SWITCH}\n\t.include "{self.file}"\n\t.else\n'
        for needless, run in groupby(
            parts, lambda part: isinstance(part, Routine) and part.name in self.needless
        ):
            if needless:
                yield from (start, *run, "\t.endif\n")
                start = f"\t.ifeq {_SWITCH}\n"
            else:
                yield from run
        yield f"{_DEFAULT}{_SWITCH} = 0\n"
