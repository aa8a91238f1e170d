"""The MSP430 core in Verilog, against the simulator."""

import hashlib
from array import array
from dataclasses import replace
from functools import cache

import pytest

from motecrypt.errors import CheckError, UserError
from motecrypt.hardware.equivalence import prove_equal
from motecrypt.hardware.model import Model
from motecrypt.hardware.msp430.lockstep import LockstepMachine
from motecrypt.hardware.msp430.machine import CORE, SYSTEM, VerilogMachine
from motecrypt.hardware.msp430.programs import EVERY_WORD, RandomPrograms
from motecrypt.hardware.msp430.rows import check_netlist, stock_lockstep
from motecrypt.hardware.synthesis import synthesise
from motecrypt.simulate.msp430.build import Build
from motecrypt.simulate.msp430.device import Msp430Device, image_with
from motecrypt.simulate.msp430.image import Image
from motecrypt.simulate.msp430.machine import GIE, PC, RESET_VECTOR, SP, SR, VECTORS, Machine
from support.mutants import trimmed_library
from support.rtl import mutant

START, HANDLER = 0x4000, 0x1000
NOP, RETI, JUMP_TO_SELF = 0x4303, 0x1300, 0x3FFF
SLEEP = (0xD032, 0x18)  # bis #CPUOFF | GIE, sr
MESSAGE = b"abc"


def packed(*words):
    return array("H", words).tobytes()


def program(*words):
    contents = {START: words, HANDLER: [RETI], VECTORS: [HANDLER], RESET_VECTOR: [START]}
    return Image({address: packed(*part) for address, part in contents.items()}, 0, {}, ())


@cache
def hashing_image():
    root = trimmed_library(lambda path: "sha256" in path.name or "port" in path.parts)
    return image_with(["mote_sha256"], Build(root=root))


def hashes_correctly(device):
    digest = bytearray(32)
    device.call("mote_sha256", digest, MESSAGE, len(MESSAGE))
    return digest == hashlib.sha256(MESSAGE).digest()


def test_a_call_has_the_simulators_figures():
    image = hashing_image()
    core = Msp430Device(VerilogMachine(image, Model(SYSTEM, seed=7)))
    simulator = Msp430Device(Machine(image))
    assert hashes_correctly(core) and hashes_correctly(simulator)
    assert core.last_run == simulator.last_run
    assert core.machine.profile() == simulator.machine.profile()
    assert core.machine.registers() == simulator.machine.registers()


@pytest.mark.full
def test_interrupts_come_when_the_simulators_do():
    devices = [Msp430Device(kind(hashing_image())) for kind in (LockstepMachine, Machine)]
    for device in devices:
        device.write(HANDLER, packed(RETI))
        device.write(VECTORS, packed(HANDLER))
        device.machine.interrupt_every(37, VECTORS)
        assert hashes_correctly(device)
    assert devices[0].last_run.interrupts > 100
    assert devices[0].last_run == devices[1].last_run


def test_a_call_can_be_cut_short_by_a_reset():
    machine = VerilogMachine(hashing_image())
    device = Msp430Device(machine)
    machine.longest_run = 2_000
    with pytest.raises(CheckError, match="did not return: limit"):
        hashes_correctly(device)
    machine.longest_run = 1_000_000
    machine.reset()
    assert hashes_correctly(Msp430Device(machine))


def test_a_parked_core_keeps_its_registers_while_the_clock_runs(random):
    machine = VerilogMachine(program(NOP))
    values = [START + 2, 0x2000, 0xFFEF, 0, *(random.getrandbits(16) for _ in range(12))]
    for number, value in enumerate(values):
        machine.set(number, value)
        machine.model.tick(number)
    assert machine.registers() == values


def test_an_illegal_word_stops_the_core_until_a_reset():
    machine = VerilogMachine(program(NOP, NOP, 0x1800, NOP))
    run = machine.run(100)
    assert (run.ending, run.cycles, run.last_address) == ("crashed", 2, START + 4)
    assert run.fault.endswith("lacks at 0x4004")
    machine.model.tick(10)
    assert (machine.model["o_stopped"], machine.model["board.core.o_select"]) == (1, 0)
    with pytest.raises(CheckError, match="reset it"):
        machine.set(PC, START)
    machine.reset()
    assert machine.run(100, stop=START + 4).ending == "returned"


@pytest.mark.parametrize("words", [(JUMP_TO_SELF,), SLEEP], ids=["jump", "sleep"])
def test_a_program_that_waits_halts_unless_it_can_be_woken(words):
    machine = LockstepMachine(program(*words))
    machine.set(SP, 0x2000)
    machine.set(SR, GIE)
    assert machine.run(1_000).ending == "halted"
    machine.interrupt_every(100, VECTORS)
    run = machine.run(1_050)
    assert (run.ending, run.interrupts) == ("limit", 10)


def test_the_board_passes_on_whole_words_for_the_peripheral():
    write, write_byte, read = 0x40B2, 0x40F2, 0x4214  # mov #n, &a; mov.b #n, &a; mov &a, r4
    words = (write, 0xBEEF, 0x19E, write_byte, 1, 0x180, read, 0x182, read, 0x1A0, read, 0x17E)
    machine = VerilogMachine(program(*words, JUMP_TO_SELF))
    pins = ("select", "write", "address", "data")
    machine.model.record(
        {f"o_peripheral_{pin}": 16 if pin == "data" else 1 for pin in pins}, "board"
    )
    assert machine.run(100).ending == "halted"
    record = machine.model.recorded()
    first, second = (record[at : at + 5] for at in range(0, len(record), 5) if record[at])
    assert (first, second[:3]) == (b"\1\1\x0f\xef\xbe", b"\1\0\1")


def test_mistakes_are_named():
    machine = VerilogMachine(program(NOP))
    with pytest.raises(UserError, match="neither RAM nor flash"):
        machine.write(0x38FF, b"ab")
    with pytest.raises(UserError, match="no maskable vector"):
        machine.interrupt_every(10, RESET_VECTOR)


def test_the_lockstep_ends_a_run_that_has_no_defined_result():
    run = LockstepMachine(program(NOP, 0x4214, 0x1101)).run(100)  # mov &0x1101, r4
    assert run.ending == "crashed"
    assert "at 0x4002 that the simulator refuses" in run.fault


def compare_sample(design):
    programs = RandomPrograms(2, Model(design, seed=3))
    programs.try_multiplier(2_000)
    return programs.try_words(EVERY_WORD[::13]), programs.machine.findings


def check_sample(design):
    missed, findings = compare_sample(design)
    assert len(missed) < 10
    assert findings.sleeps > 100
    assert min(findings.entries) > 100


def test_random_programs_keep_step():
    check_sample(SYSTEM)


@pytest.mark.full
def test_random_programs_keep_step_without_clock_gates():
    check_sample(SYSTEM.having(GATED=0))


@pytest.mark.full
def test_every_word_is_compared_unless_it_makes_pc_or_sp_odd():
    call_one, call_minus_one, subtract_sr = 0x1293, 0x12B3, 0x7200
    # mov, add, sub, bis and xor, of 1 and of -1
    with_odd = [op << 12 | source for op in (4, 5, 8, 13, 14) for source in (0x310, 0x330)]
    forms = [word | form for word in (*with_odd, subtract_sr) for form in (0, 1, 0x40, 0x41)]
    assert RandomPrograms(3).try_words(EVERY_WORD) == sorted([call_one, call_minus_one, *forms])


FAULTS = {
    "flag": ("mote_msp430_alu", "XOR && source_sign && target_sign", "XOR && source_sign", "sr:"),
    "cycles": (
        "mote_msp430_sequencer",
        "i_source != PC) next = IDLE",
        "i_source != PC) next = FETCH",
        "cycles:",
    ),
    "needless read": ("mote_msp430_sequencer", "o_read = i_loads", "o_read = 1", "accesses:"),
    "byte lanes": ("mote_msp430", "? 2'b10 : 2'b01", "? 2'b10 : 2'b11", "bytes written:"),
    "priority": (
        "mote_msp430_interrupts",
        "line = 1; line <= NMI",
        "line = 2; line <= NMI",
        "acknowledged:",
    ),
    "multiplier": ("mote_msp430_multiplier", "is_signed && second[15]", "1'b0", "r4:"),
}


@pytest.mark.parametrize(
    "fault",
    [pytest.param(name, marks=[] if name == "flag" else [pytest.mark.full]) for name in FAULTS],
)
def test_a_planted_fault_is_caught(fault):
    *change, complaint = FAULTS[fault]
    with pytest.raises(CheckError, match=f"out of step: {complaint}"):
        compare_sample(mutant(SYSTEM, *change))


@pytest.mark.full
def test_the_benchmark_checks_the_firmware_and_the_netlist():
    metrics = stock_lockstep().metrics()
    assert metrics["instructions"] > len(EVERY_WORD)
    assert (metrics["mismatches"], metrics["area"]) == (0, synthesise(CORE).area)


@pytest.mark.full
def test_the_netlist_is_proved_equal_to_its_source():
    prove_equal(CORE, synthesise(CORE))
    part = replace(CORE, top="mote_msp430_interrupts")
    prove_equal(part, synthesise(part))
    with pytest.raises(CheckError, match="not proved"):
        prove_equal(part, synthesise(mutant(part, *FAULTS["priority"][:3])))


@pytest.mark.full
def test_the_netlist_of_another_source_is_caught():
    with pytest.raises(CheckError, match="differs from its source"):
        check_netlist(synthesise(mutant(CORE, *FAULTS["flag"][:3])))
