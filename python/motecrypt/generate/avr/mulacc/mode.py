"""The extended mode, which both multiply-accumulate extensions switch through one I/O register."""

from motecrypt.generate.avr.isa import R, Reg, Routine

MODE = "IO_MODE"

LONGEST_HOLD = 512
"""The most cycles for which a kernel stays in the mode, where no interrupt is taken."""


def require_extension(code: Routine, one: Reg, total: Reg) -> None:
    """Stop for good unless 1 + 1 * 1 lands in total, as only the wanted extension has it."""
    code.comment("a core without this extension stops here")
    code("mov", R[0], one)
    code("mul", one, one)
    code("sbrs", total, 1)
    code("rjmp", ".-2")
