"""The ARMv6-M core in Verilog: lockstep with Unicorn, stops, exceptions, and its netlist.

Quick tests share one model, which has MULACC.
"""

import struct
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from motecrypt.bench import cases
from motecrypt.curves import P256, SECP160R1
from motecrypt.errors import CheckError, UserError
from motecrypt.hardware.armv6m.cores import CORES
from motecrypt.hardware.armv6m.lockstep import ENTRY_CYCLES, RETURN_CYCLES, LockstepMachine
from motecrypt.hardware.armv6m.machine import CORE, RAM, SYSTEM, VerilogMachine, thumb
from motecrypt.hardware.armv6m.programs import EVERY_OPCODE, RandomPrograms
from motecrypt.hardware.armv6m.rows import check_netlist
from motecrypt.hardware.model import Model
from motecrypt.hardware.synthesis import synthesise
from motecrypt.simulate.armv6m import PORT
from motecrypt.simulate.armv6m.build import Build
from motecrypt.simulate.armv6m.device import CortexDevice, image_with
from motecrypt.simulate.armv6m.image import Image
from motecrypt.simulate.armv6m.machine import SP
from motecrypt.simulate.targets import CORTEX_M0PLUS
from support.rtl import mutant

EXTENDED = SYSTEM.having(MULACC=1)
START = 0x100
NOP, SPIN, RETURN = 0xBF00, 0xE7FE, 0x4770
CPSID, CPSIE, WFE, WFI, SEV, SVC = 0xB672, 0xB662, 0xBF20, 0xBF30, 0xBF40, 0xDF00


def image_of(*halfwords, base=0):
    table = struct.pack("<2I", RAM.stop, base + START | 1).ljust(START, b"\0")
    return Image(Path("test"), {base: table + thumb(*halfwords)}, 0, False, {}, [])


def machine_for(*halfwords, kind=VerilogMachine, handler=(RETURN,), **registers):
    machine = kind(image_of(*halfwords), Model(EXTENDED, seed=1))
    machine.install_handlers(thumb(*handler))
    for name, value in registers.items():
        machine[int(name[1:])] = value
    return machine


def run_programs(model, stride=41):
    programs = RandomPrograms(2, model, EVERY_OPCODE[::stride])
    programs.try_arithmetic(40)
    return programs.try_opcodes(), programs.machine


def test_random_programs_keep_step():
    never, machine = run_programs(Model(EXTENDED, seed=1))
    assert never == []
    assert machine.findings.instructions > 20_000
    assert min(machine.entries, machine.returns) > 200


@pytest.mark.full
@pytest.mark.parametrize("system", [SYSTEM, EXTENDED.having(GATED=0)], ids=["stock", "ungated"])
def test_every_opcode_keeps_step(system):
    """bx and blx of SP or PC always fault."""
    assert run_programs(Model(system, seed=3), stride=1)[0] == [0x4768, 0x4778, 0x47E8, 0x47F8]


@pytest.mark.parametrize(
    ("code", "r0", "cause"),
    [
        ([0xDE00], 0, "undefined"),  # udf
        ([0xB100], 0, "undefined"),  # cbz
        ([0xBF08], 0, "undefined"),  # it
        ([0xFBA0, 0x0101], 0, "undefined"),  # umull
        ([0xF380, 0x8811], 0, "undefined"),  # msr basepri
        ([0xB80A], 0, "undefined"),  # mulacc into the accumulator
        ([0x6801], RAM.start + 2, "unaligned"),  # ldr
        ([0x8001], RAM.start + 1, "unaligned"),  # strh
        ([0x6801], 0xE000_E010, "no memory"),  # ldr, from SysTick
        ([0x6001], START, "no memory"),  # str, to flash
        ([0xC80E], RAM.stop - 8, "no memory"),  # ldm, over the end
        ([0x4700], START, "even"),  # bx
    ],
)
def test_a_fault_stops_the_core_at_its_address(code, r0, cause):
    machine = machine_for(NOP, *code, SPIN, kind=LockstepMachine, r0=r0)
    run = machine.run(100)
    assert (run.ending, run.last_address, run.cycles) == ("crashed", START + 2, 1)
    assert cause in machine.complaint
    assert f"{START + 2:#x}" in machine.complaint


def test_an_unaligned_store_writes_nothing():
    machine = machine_for(0x6001, r0=RAM.start + 1, r1=0xFFFF_FFFF)
    assert machine.run(100).ending == "crashed"
    assert machine.read(RAM.start, 8) == bytes(8)


@pytest.mark.parametrize(
    "handler",
    [
        (SVC,),
        (0x200E, 0x43C0, 0x4700),  # bx to 0xFFFFFFF1: there is no handler to return to
        (0x2000, 0x9007, RETURN),  # clears the frame's Thumb bit
    ],
)
def test_a_wrong_use_of_exceptions_stops_the_core(handler):
    assert machine_for(SVC, SPIN).run(200).ending == "halted"
    assert machine_for(SVC, SPIN, handler=handler).run(200).ending == "crashed"


@pytest.mark.parametrize("skew", [0, 4])
def test_an_exception_aligns_its_frame_and_takes_the_documented_time(skew):
    # mov r4, sp; mrs r5, ipsr; movs r0, #0
    handler = (0x466C, 0xF3EF, 0x8505, 0x2000, RETURN)
    machine = machine_for(SVC, SPIN, handler=handler, r0=77, r13=RAM.stop - 8 - skew)
    assert machine.run(200).cycles == 1 + ENTRY_CYCLES + 7 + RETURN_CYCLES
    assert (machine[4], machine[5]) == (RAM.stop - 40 - 2 * skew, 11)
    assert (machine[0], machine[SP]) == (77, RAM.stop - 8 - skew)


def test_an_interrupt_waits_for_one_instruction_of_at_most_12_cycles():
    # again: push {r0-r7, lr}; pop {r0-r7, pc}
    machine = machine_for(0xB5FF, 0xBDFF, r14=START | 1)
    waits = []
    for period in range(100, 122):
        machine.interrupt_every(period)
        machine.run(1000)
        waits.append(machine.board.longest_wait)
    assert max(waits) == 12


@pytest.mark.parametrize(
    ("code", "sleeps", "interrupts"),
    [
        ((WFI,), True, 1),
        ((WFE,), True, 1),
        ((SEV, WFE), False, 0),
        ((SEV, WFE, WFE), True, 1),
        ((CPSID, WFI), True, 0),
        ((CPSID, WFI, CPSIE), True, 1),
    ],
)
def test_sleep_lasts_until_an_interrupt_or_an_event(code, sleeps, interrupts):
    machine = machine_for(*code, NOP)
    machine.interrupt_every(300)
    run = machine.run(500, stop=START + 2 * len(code))
    assert (run.ending, run.cycles > 300) == ("returned", sleeps)
    assert machine.board.interrupts == interrupts


def test_firmware_runs_as_in_the_simulator():
    main = """
        static volatile signed char table[40] = {3, -5};
        int main(void) {
            for (int i = 2; i < 40; i++) table[i] = (signed char)(table[i - 1] * 7 / (i + 1) + i);
            return table[39] - 100;
        }"""
    path = Build().link_alone(main).path
    ours, theirs = (
        port.run_firmware(path, CORTEX_M0PLUS, 10**6) for port in (CORES["m0plus-mulacc"], PORT)
    )
    assert theirs.run.ending == "returned"
    assert replace(ours, run=replace(ours.run, path=theirs.run.path)) == theirs


@pytest.mark.parametrize(("last", "cycles"), [(SPIN, 1), (WFI, 3), (0xBE00, 1)])
def test_firmware_at_any_address_may_end_by_waiting(last, cycles):
    machine = VerilogMachine(image_of(NOP, last, base=0x0800_2000), Model(EXTENDED))
    run = machine.run(100)
    assert (run.ending, run.cycles, run.last_address) == ("halted", cycles, 0x0800_2102)


def test_firmware_for_other_memories_is_refused():
    good = image_of(SPIN)
    far_stack = struct.pack("<I", RAM.stop + 4) + good.segments[0][4:]
    for segments, complaint in [
        ({0: far_stack}, "16 KB"),
        (good.segments | {0x4_0000: b"\0\0"}, "256 KB"),
        ({0x80: good.segments[0]}, "multiple of 256"),
    ]:
        with pytest.raises(UserError, match=complaint):
            VerilogMachine(replace(good, segments=segments), Model(EXTENDED))


@pytest.mark.full
@pytest.mark.parametrize(("curve", "call"), [(P256, "ecdh"), (SECP160R1, "sign")])
def test_whole_calls_take_the_simulators_cycles_and_stack(curve, call):
    functions, runs = [f"mote_{curve.name}_{call}"], []
    ours = CortexDevice(VerilogMachine(image_with(functions, Build()), Model(SYSTEM)))
    for device in (ours, CortexDevice.with_functions(functions)):
        run, matched = getattr(cases, call)(device, Random(1), "fast", curve)
        runs.append((matched, run.cycles, run.stack_bytes, device.machine.profile()))
    assert runs[0] == runs[1]
    assert runs[0][0]


@pytest.mark.full
@pytest.mark.parametrize(
    ("module", "old", "new", "complaint"),
    [
        ("shifter", "amount > 32", "amount > 31", "NZCV"),
        ("sequencer", "(i_jumps) next_phase = REFILL", "(i_jumps) next_phase = JUMP", "cycles"),
        ("transfer", "HALF ? 4'b0011", "HALF ? 4'b0111", "lanes"),
        ("transfer", "i_size == WORD && i_address[1]", "1'b0", r"r\d|PC|stores"),
        ("exceptions", "(pending && !mask)", "(pending && !o_mask)", "taking an exception"),
        ("exceptions", "FIRST_LINE + line[5:0]", "6'd23 - line[5:0]", "PC|IPSR"),
        ("multiplier", "{31'b0, sum[64]}", "{31'b0, sum[64] && !i_shift}", "r11"),
    ],
)
def test_lockstep_catches_a_planted_fault(module, old, new, complaint):
    with pytest.raises(CheckError, match=f"out of step.*({complaint})"):
        run_programs(Model(mutant(EXTENDED, f"mote_m0plus_{module}", old, new)))


@pytest.mark.full
def test_the_netlist_does_as_its_source_does_and_not_as_another_core():
    netlist = synthesise(CORE.having(MULACC=1))
    check_netlist(netlist, EXTENDED)
    with pytest.raises(CheckError, match="netlist differs"):
        check_netlist(netlist, SYSTEM)
