"""clang's assembler can drop an instruction without a word, so its output is encoded again here."""

import re

import pytest

from motecrypt.generate.msp430 import BACKEND, binary, common_routines, curve_routines
from motecrypt.generate.msp430.isa import MULTIPLIER, Absolute, Indexed, Lookup, Macro, Next, Reg
from motecrypt.generate.msp430.mulacc import fields, loops, rsa
from motecrypt.generate.msp430.mulacc.isa import Extended
from motecrypt.hardware.cores.core import THESIS_CURVES
from motecrypt.hardware.msp430.rows import MULACC_BUILD
from motecrypt.simulate.msp430.build import Build
from motecrypt.simulate.msp430.device import Msp430Device
from support.mutants import mutant_library

TWO_OPERANDS = "mov add addc subc sub cmp dadd bit bic bis xor and"
ONE_OPERAND = "rrc swpb rra sxt push call"
JUMPS = "jne jeq jnc jc jn jge jl jmp"
OPCODES = {
    **{name: 4 + index << 12 for index, name in enumerate(TWO_OPERANDS.split())},
    **{name: 0x1000 | index << 7 for index, name in enumerate(ONE_OPERAND.split())},
    **{name: 0x2000 | index << 10 for index, name in enumerate(JUMPS.split())},
}
GENERATED = {0: (3, 0), 1: (3, 1), 2: (3, 2), 0xFFFF: (3, 3), 4: (2, 2), 8: (2, 3)}


def field(operand, value_of, *, is_source):
    """Return an operand's register, mode and further words."""
    match operand:
        case Reg(number):
            return number, 0
        case Indexed(base, 0) if is_source:
            return base.number, 2
        case Indexed(base, offset):
            return base.number, 1, offset
        case Lookup(symbol, index):
            return index.number, 1, value_of(symbol)
        case Next(base):
            return base.number, 3
        case Absolute(symbol):
            return 2, 1, value_of(symbol)
        case int():
            return GENERATED.get(operand % 0x10000, (0, 3, operand))
    return 0, 3, value_of(operand)


def encode_extended(instruction):
    """Follow the table of docs/hardware/msp430-core.md."""
    name = instruction.mnemonic
    if name.removesuffix("_high") in ("mulacc", "sqracc"):
        count, rising, falling = instruction.operands
        flags = f"{name.startswith('sqr'):b}{name.endswith('high'):b}"
        return int(f"00001{flags}{count:05b}{rising.number - 12:02b}{falling.number - 12:02b}", 2)
    mode, register, *factor = instruction.operands
    operand = f"{('reg', 'pair', 'at', 'next').index(mode):02b}{register.number:04b}"
    if factor:
        return int(f"00011{factor[0].number - 8:03b}0{name.endswith('signed'):b}{operand}", 2)
    return int(f"00010100{('addacc', 'subacc', 'shiftacc').index(name):02b}{operand}", 2)


def encode(instruction, address, value_of):
    if isinstance(instruction, Extended):
        return [encode_extended(instruction)]
    core = instruction.core()
    opcode = OPCODES[core.mnemonic.removesuffix(".b")] | 0x40 * core.mnemonic.endswith(".b")
    if core.mnemonic in JUMPS.split():
        return [opcode | (value_of(core.operands[0]) - address - 2) // 2 % 0x400]
    register, mode, *words = field(core.operands[0], value_of, is_source=True)
    if len(core.operands) == 1:
        return [opcode | mode << 4 | register, *words]
    to, indexed, *more = field(core.operands[1], value_of, is_source=False)
    return [opcode | register << 8 | indexed << 7 | mode << 4 | to, *words, *more]


def expected_bytes(routine, symbols):
    known = {**symbols, **{place.symbol: 0x130 + 2 * i for i, place in enumerate(MULTIPLIER)}}

    def value_of(text):
        name, _, offset = text.partition("+")
        return known.get(name, 0) + int(offset or 0)

    for _ in ("finds the labels", "uses them"):
        words = []
        for line in routine.lines:
            if isinstance(line, str):
                known[line.removesuffix(":")] = symbols[routine.name] + 2 * len(words)
                continue
            for instruction in line.instructions if isinstance(line, Macro) else [line]:
                words += encode(instruction, symbols[routine.name] + 2 * len(words), value_of)
    return b"".join((word % 0x10000).to_bytes(2, "little") for word in words)


def misassembled(build, routines):
    device = Msp430Device.with_functions([routine.name for routine in routines], build)
    sizes = {function.name: function.size for function in device.machine.image.functions}
    return [
        routine.name
        for routine in routines
        if device.read(device.symbols[routine.name], sizes[routine.name])
        != expected_bytes(routine, device.symbols)
    ]


def test_each_routine_has_exactly_the_generators_instructions():
    groups = common_routines(), binary.routines(), *curve_routines()
    routines = [routine for group in groups for routine in group]
    stock = "".join(text for name, text in BACKEND.sources().items() if "mulacc" not in name)
    begun = re.findall(r"^\tbegin (mote\w+)", stock, re.MULTILINE)
    assert set(begun) - {routine.name for routine in routines} == {"mote_msp430_multiplies_at_4c0"}
    assert [misassembled(Build(), group) for group in groups] == [[]] * len(groups)


@pytest.mark.full
def test_so_has_each_routine_for_mulacc():
    groups = [*map(fields.kernels, THESIS_CURVES), loops.kernels(), rsa.kernels()]
    assert misassembled(MULACC_BUILD, [routine for group in groups for routine in group]) == []


def test_a_dropped_instruction_is_caught():
    root = mutant_library("generated/msp430/kernels_msp430.S", "mov r4, 0(r12)", "mov r4, (0)(r12)")
    routines = [routine for routine in common_routines() if routine.replaces]
    assert misassembled(Build(root=root), routines) == ["mote_msp430_table_scan"]


def test_no_form_that_an_erratum_or_another_assembler_changes():
    """Erratum CPU4 breaks `push #4` and `push #8`. GNU as reads a source of 0(rN) as @rN."""
    text = "".join(BACKEND.sources().values())
    assert not re.findall(r"push #[48]$|\t[\w.]+ 0\(r\d+\),", text, re.MULTILINE)
