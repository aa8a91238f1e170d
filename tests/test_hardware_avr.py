"""The AVR core in Verilog: beside simavr, and against the data sheet where simavr cannot judge."""

import pytest

from motecrypt.curves import P256
from motecrypt.errors import CheckError, DoesNotFit, UserError
from motecrypt.hardware.avr import rows
from motecrypt.hardware.avr.cores import CORES
from motecrypt.hardware.avr.machine import RAMPZ, STACK_POINTER
from motecrypt.hardware.avr.programs import RandomPrograms, kind_of, legal_words
from motecrypt.hardware.equivalence import prove_equal
from motecrypt.hardware.model import Model
from motecrypt.hardware.synthesis import synthesise
from motecrypt.simulate.avr.device import AvrDevice
from motecrypt.simulate.targets import CORES as TARGETS
from support.avr_core import linked, machine_with, system
from support.rtl import mutant

STOCK = system("avr-core")
WITH_MODE = ("avr-mulacc", "avr-carry-mulacc")
SET_MODE = [0xBC02 | register << 4 for register in range(32)]
READ_MODE = 0xB402


def words_for_a_mode(random, count):
    """Return words of which most set MODE, multiply, or store r0."""
    words = legal_words()
    products = [word for word in words if word & 0xFC00 == 0x9C00]
    stores = [word for word in words if kind_of(word) == "pointer" and word & 0x3F0 == 0x200]
    others = [READ_MODE, 0x920F, 0x9200, *rows.varied_words(2)]
    kinds = (SET_MODE, products, products, products, stores, others, others)
    return [random.choice(random.choice(kinds)) for _ in range(count)]


def test_random_programs_keep_step_with_simavr():
    programs = RandomPrograms(2, Model(STOCK, seed=7))
    programs.try_words(rows.varied_words(20))
    found = programs.machine.findings
    assert found.instructions > 30_000
    assert found.entries > 1_000


@pytest.mark.full
def test_the_benchmark():
    metrics = CORES["avr-core"].own_rows["lockstep"]().metrics()
    assert metrics["mismatches"] == 0 < metrics["instructions"]


@pytest.mark.full
@pytest.mark.parametrize("name", ["avr-fast", *WITH_MODE])
def test_every_word_and_the_extensions_keep_step(name, random):
    programs, words = RandomPrograms(3, Model(system(name))), legal_words()
    programs.try_words([*words, *rows.varied_words(30)])
    programs.try_words(words_for_a_mode(random, 20_000))
    assert programs.machine.findings.words == len(words) - 1


@pytest.mark.full
@pytest.mark.parametrize("name", WITH_MODE)
def test_the_netlists_do_as_the_source_does(name, random):
    model, netlist = Model(system(name)), synthesise(CORES[name].blocks(P256)["core"])
    rows.check_netlist(netlist, model, words_for_a_mode(random, 2_000))


@pytest.mark.full
def test_a_netlist_is_proved_equal_to_its_source():
    design = CORES["avr-core"].blocks(P256)["core"]
    prove_equal(design, synthesise(design))


@pytest.mark.full
@pytest.mark.parametrize(
    ("name", "module", "old", "new", "what"),
    [
        ("avr-core", "alu", "sum[4] ^ minus", "sum[4]", "SREG"),
        ("avr-core", "sequencer", "|| long_jump || i_adiw", "|| i_adiw", "the cycle count"),
        ("avr-core", "sequencer", "i_enabled && !i_defers", "1'b1", "PC .* an interrupt"),
        ("avr-core", "", "!at_register && !at_io;", "!at_register;", "a register"),
        ("avr-core", "", "is_sbi ? changed :", "is_sbi ? mask :", "a store"),
        ("avr-fast", "registers", "newest(i_rd, o_all[{i_rd, 3'b0}+:8])", "o_all[8*i_rd+:8]", ""),
        ("avr-mulacc", "registers", "newest(2, o_all[23:16])", "o_all[23:16]", "a register"),
        ("avr-carry-mulacc", "", "leaves_mode || (carries", "i_reset || (carries", "a register"),
    ],
)
def test_a_planted_fault_is_caught(name, module, old, new, what, random):
    design = mutant(system(name), f"mote_avr_{module}".rstrip("_"), old, new)
    words = [*rows.varied_words(10), *words_for_a_mode(random, 3_000)]
    with pytest.raises(CheckError, match=f"out of step: {what}"):
        RandomPrograms(4, Model(design)).try_words(words)


def test_every_other_word_stops_the_core_at_its_address():
    machine = machine_with(STOCK, "word: nop")
    address = machine.image.symbols["word"]
    illegal = sorted({*range(1 << 16)} - {*legal_words()})
    assert {0x95E8, 0x9598, 0x9419, 0x9204, 0xFFFF} < {*illegal}  # SPM, BREAK, EIJMP, XCH, erased
    for word in illegal:
        machine.program(address, word.to_bytes(2, "little"))
        machine.jump(address)
        run = machine.run(100)
        assert (run.ending, run.last_address, run.cycles) == ("crashed", address, 0), hex(word)
    before = machine.read(0, 0x1100)
    machine.model.tick(50)
    assert machine.model["o_stopped"]
    assert 2 * machine.model["core.o_code_address"] == address
    assert machine.read(0, 0x1100) == before


@pytest.mark.parametrize("text", ["spm", "lds r0, 0x1100"])
def test_a_call_that_crashes_names_the_address(text):
    machine = machine_with(STOCK, f".set _end, 0x100\nmain: nop\nwrong: nop\nhere: {text}\nret")
    device = AvrDevice(machine)
    with pytest.raises(CheckError, match=f"crashed in .* at {device.symbols['here']:#x}$"):
        device.enter("wrong", {})


@pytest.mark.parametrize(
    ("text", "address", "expected"),
    [
        ("ldi r20, 0\n cpse r0, r0\n adiw r24, 12\n inc r20", 20, 1),
        ("ldi r20, 0\n cpse r0, r0\n break\n inc r20", 20, 1),
        ("LOAD_PAIR 26, 26\n ldi r20, 7\n st X, r20", 26, 7),
        ("ldi r20, 0xff\n out 0x3b, r20\n in r20, 0x3b", 20, 1),
        ("ldi r20, 1\n out 0x3b, r20\n LOAD_PAIR 30, 0xffff\n elpm r0, Z+", RAMPZ, 0),
    ],
    ids=["skipped adiw", "skipped break", "store to X", "RAMPZ's one bit", "RAMPZ wraps"],
)
def test_where_simavr_departs_from_the_data_sheet(text, address, expected):
    machine = machine_with(STOCK, text)
    assert machine.run(100).ending == "halted"
    assert machine.read(address, 1)[0] == expected


def test_a_call_of_itself_only_pushes():
    machine = machine_with(STOCK, "self: rcall self")
    machine.run(100, stop=(address := machine.image.symbols["self"]))
    machine.jump(address)
    assert machine.run(30).last_address == address
    assert machine.read(STACK_POINTER, 2) == (0x10FF - 20).to_bytes(2, "little")


def seen_by_the_handler(design, text):
    """Return r20 at each interrupt, where a request always waits."""
    machine = machine_with(design, f"LOAD_PAIR 28, 0x100\n clr r20\n{text}", "st Y+, r20\n reti")
    machine.interrupt_every(1)
    run = machine.run(1000)
    assert run.ending == "halted"
    return list(machine.read(0x100, run.interrupts)), run


@pytest.mark.parametrize("enable", ["sei", "ldi r16, 0x80\n out 0x3f, r16"])
def test_one_instruction_runs_after_an_enable_and_after_each_return(enable):
    assert seen_by_the_handler(STOCK, enable + "\n inc r20" * 3)[0] == [1, 2, 3]


def test_an_entry_takes_four_cycles():
    (_, without), (_, once) = (seen_by_the_handler(STOCK, f"{x}\n nop") for x in ("nop", "sei"))
    jump, store, back = 3, 2, 4
    assert once.cycles - without.cycles == 4 + jump + store + back


@pytest.mark.parametrize(("enabled", "interrupts"), [(0x20, 1), (0, 0)])
def test_sleep_waits_for_an_interrupt_if_it_is_enabled(enabled, interrupts):
    machine = machine_with(STOCK, f"ldi r16, {enabled}\n out 0x35, r16\n sei\n sleep")
    machine.interrupt_every(500)
    run = machine.run(900)
    assert (run.ending, run.interrupts, run.cycles // 500) == ("halted", interrupts, interrupts)


@pytest.mark.parametrize(
    "name", [*(pytest.param(name, marks=pytest.mark.full) for name in WITH_MODE), "avr-bitserial"]
)
def test_the_mode_holds_interrupts_off_and_lets_one_in_at_its_end(name):
    held = "out 0x22, r16\n inc r20\n inc r20\n out 0x22, r17\n"
    seen, run = seen_by_the_handler(system(name), f"LOAD_PAIR 16, 1\n sei\n{held * 3}")
    assert (seen, run.longest_masked) == ([2, 4, 6], 3)


def test_a_users_firmware_runs_from_reset():
    source = """#include <avr/io.h>
        char text[] = "mote";
        int main(void) {
            for (const char *next = text; *next; next++) {
                loop_until_bit_is_set(UCSR0A, UDRE0);
                UDR0 = *next;
            }
            return -3;
        }"""
    result = CORES["avr-core"].run_firmware(linked(source, ".c"), TARGETS["avr-core"], 10_000)
    assert (result.run.ending, result.exit_status, result.uart) == ("halted", -3, b"mote")
    assert sum(share.cycles for share in result.functions) == result.run.cycles
    assert 0 < result.run.stack_bytes < 8


def test_what_the_machine_refuses():
    machine = machine_with(STOCK, "")
    with pytest.raises(UserError, match="no vector 35"):
        machine.interrupt_every(100, 35)
    with pytest.raises(UserError, match="outside the data space"):
        machine.read(0x10FF, 2)
    with pytest.raises(DoesNotFit):
        machine.program(0x1FFFF, b"ab")
