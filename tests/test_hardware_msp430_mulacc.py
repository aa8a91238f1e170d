"""The MSP430 core with MULACC, against the simulator and a model of the extension."""

from array import array

import pytest

from motecrypt.errors import CheckError
from motecrypt.hardware.cores.core import core_of
from motecrypt.hardware.model import Model
from motecrypt.hardware.msp430.lockstep import LockstepMachine
from motecrypt.hardware.msp430.machine import MULACC_CORE, MULACC_SYSTEM, VerilogMachine
from motecrypt.hardware.msp430.programs import EVERY_WORD, EXTENSION_WORDS, RandomPrograms
from motecrypt.hardware.msp430.rows import MULACC_BUILD, check_netlist
from motecrypt.hardware.synthesis import synthesise
from motecrypt.simulate.msp430.image import Image
from motecrypt.simulate.msp430.machine import GIE, RESET_VECTOR, SP, SR, VECTORS
from motecrypt.simulate.targets import CORES
from support.rtl import mutant

START, HANDLER, DATA = 0x4000, 0x1000, 0x2000
RETI, JUMP_TO_SELF = 0x1300, 0x3FFF
LONGEST_WAIT = 32
"""The promise of docs/hardware/msp430-core.md."""


def packed(*words):
    return array("H", words).tobytes()


def machine_with(*words, kind=VerilogMachine):
    contents = {START: words, HANDLER: [RETI], VECTORS: [HANDLER], RESET_VECTOR: [START]}
    image = Image({address: packed(*part) for address, part in contents.items()}, 0, {}, ())
    return kind(image, Model(MULACC_SYSTEM, seed=5))


def zigzag(products):
    """mulacc products, r14, r15"""
    return 0x080B | products << 4


def test_the_manuals_example():
    machine = machine_with(0x0A3B, JUMP_TO_SELF)  # mulacc_high 3, r14, r15
    a0, a1, b0, b1 = 0xFEDC, 0xBA98, 0x7654, 0xF210
    machine.write(DATA, packed(a0, a1, b0, b1))
    for number, value in {4: 1, 5: 0, 6: 0, 7: 0, 14: DATA, 15: DATA + 8, SR: 0x107}.items():
        machine.set(number, value)
    assert machine.run(100).cycles == 5
    after = machine.registers()
    total = 1 + a0 * b0 + (a0 * b1 + a1 * b0 << 16)
    assert packed(*after[4:8]) == total.to_bytes(8, "little")
    assert (after[14], after[15], after[SR]) == (DATA + 4, DATA + 4, 0x107)


@pytest.mark.parametrize("word", [0, zigzag(0), 0x14C8, 0x1401, 0x1437, 0x1888, 0x1500], ids=hex)
def test_a_word_beside_the_extensions_stops_the_core(word):
    run = machine_with(0x1408, word).run(100)
    assert (run.ending, run.last_address) == ("crashed", START + 2)


def test_a_reset_ends_an_instruction():
    machine = machine_with(zigzag(31), JUMP_TO_SELF)
    machine.model.set(i_inject=0)
    machine.model.tick(10)
    assert machine.model["board.core.with_mulacc.extension.o_active"]
    machine.reset()
    assert machine.run(100).cycles == 33


def test_the_multipliers_addresses_are_empty():
    words = 0x40B2, 7, 0x130, 0x4214, 0x130, JUMP_TO_SELF  # mov #7, &MPY; mov &MPY, r4
    machine = machine_with(*words)
    assert (machine.run(100).ending, machine.registers()[4]) == ("halted", 0)
    assert (
        "peripheral that the board lacks" in machine_with(*words, kind=LockstepMachine).run(9).fault
    )


def test_an_interrupt_waits_for_one_instruction_at_most():
    machine = machine_with(zigzag(31), 0x3FFE)  # and jump back
    for number, value in {SP: DATA, SR: GIE}.items():
        machine.set(number, value)
    machine.interrupt_every(101, VECTORS)
    machine.model.record({"i_interrupts": 8, "o_acknowledge": 8}, "board.core")
    assert machine.run(10_000).interrupts > 90
    record = machine.model.recorded()
    waiting = bytes(asked & ~taken for asked, taken in zip(record[::2], record[1::2], strict=True))
    assert max(map(len, waiting.split(b"\0"))) == LONGEST_WAIT


def compare(design, words):
    programs = RandomPrograms(4, Model(design, seed=3))
    return programs.try_words(words), programs.machine.findings


def check_sample(design):
    missed, findings = compare(design, {*EVERY_WORD[::29], *sorted(EXTENSION_WORDS)[::3]})
    assert len(missed) < 10
    assert EXTENSION_WORDS.isdisjoint(missed)
    assert min(findings.entries) > 50


def test_random_programs_keep_step():
    check_sample(MULACC_SYSTEM)


@pytest.mark.full
def test_random_programs_keep_step_without_clock_gates():
    check_sample(MULACC_SYSTEM.having(GATED=0))


@pytest.mark.full
def test_every_word_is_compared_as_on_the_stock_core():
    missed, _ = compare(MULACC_SYSTEM, EVERY_WORD)
    assert len(missed) == 46
    assert EXTENSION_WORDS.isdisjoint(missed)


FAULTS = {
    "sign": ("mote_msp430_accumulator", "{16{i_accumulator[63]}}", "16'b0", "r[67]:"),
    "decrement": ("mote_msp430_mulacc", "zigzag && falling_turn;", "1'b0;", r"r\d+:"),
    "legality": ("mote_msp430_mulacc", " && mode != REGISTER)", ")", "stopped:"),
}


@pytest.mark.full
@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(fault):
    *change, complaint = FAULTS[fault]
    with pytest.raises(CheckError, match=f"out of step: {complaint}"):
        compare(mutant(MULACC_SYSTEM, *change), sorted(EXTENSION_WORDS))


@pytest.mark.full
def test_the_benchmark_checks_the_firmware_and_the_netlist():
    metrics = core_of("msp430-mulacc").own_rows["lockstep"]().metrics()
    assert metrics["instructions"] > len(EVERY_WORD)
    assert (metrics["mismatches"], metrics["area"]) == (0, synthesise(MULACC_CORE).area)


@pytest.mark.full
def test_the_netlist_of_another_source_is_caught():
    with pytest.raises(CheckError, match="differs from its source"):
        check_netlist(synthesise(mutant(MULACC_CORE, *FAULTS["sign"][:3])), MULACC_SYSTEM)


@pytest.mark.full
def test_a_users_firmware_runs_only_where_the_extension_is():
    main = """unsigned long mote_msp430_word_product(unsigned, unsigned);
    int main(void) { return (int)(mote_msp430_word_product(50000U, 3) >> 16); }"""
    path = MULACC_BUILD.link(main, curves=())
    extended, stock = (
        core_of(name).run_firmware(path, CORES[name], 10_000)
        for name in ("msp430-mulacc", "msp430-core")
    )
    assert (extended.run.ending, extended.exit_status) == ("halted", 2)
    assert "MULACC extension" in [share.name for share in extended.instructions]
    assert stock.run.ending == "crashed"
    assert f"at {stock.run.last_address:#x}" in stock.warnings[0]
