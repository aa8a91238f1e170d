"""MULACC's encoding, and the code that borrows its hidden register."""

from motecrypt.generate.mcs51.isa import Macro, parse

OPCODE = 0xA5

OPERANDS = {"a": 0, "at_r0": 6, "at_r1": 7, **{f"r{number}": 8 + number for number in range(8)}}
"""The second byte's nibbles. A macro cannot make a symbol of @r0, so it is at_r0."""

DEFINITION = "\n".join(
    [
        *(f"mulacc.{name} = {nibble}" for name, nibble in OPERANDS.items()),
        "\n; (exc, rd) = rs * b + exc + rd. The flags stay.",
        "\t.macro mulacc rd, rs",
        f"\t.db {OPCODE:#x}, 16 * mulacc.'rd + mulacc.'rs",
        "\t.endm\n",
    ]
)

DRAIN = "clr a; mulacc a, a"
"""a = exc, and exc = 0."""

CLAIM = Macro(
    "exc_claim",
    """Pushes exc, which may be an interrupted product's, and zeroes it. Loses a, b and the carry.
    Stays here for ever on a CPU without MULACC, to which these two are pairs of NOPs.""",
    (),
    parse(f"{DRAIN}; push acc; mov a, #1; mov b, a; mulacc a, a; cjne a, #2, ."),
)

RESTORE = Macro(
    "exc_restore",
    "Pops exc, which must be 0: 255 a + a has a as its high byte. Loses a and b.",
    (),
    parse("pop acc; mov b, #255; mulacc a, a"),
)
