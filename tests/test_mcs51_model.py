"""The model of cc1010-mulacc: against ucsim, and its MULACC against Gura's equation 3."""

import shutil
import subprocess
from functools import cache
from random import Random

import pytest

from motecrypt.hardware.mcs51.machine import SOURCES, ModelMachine
from motecrypt.simulate.mcs51.build import OPTIONS
from motecrypt.simulate.mcs51.image import Image
from motecrypt.simulate.mcs51.machine import ACC, PSW, B, Machine
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import CC1010, CORES
from support.programs_8051 import STOCK, random_program

CORE = CORES["cc1010-mulacc"]

# Timer 0's handler is interrupted by the one of higher priority, and not by its equal.
FIRMWARE = """#include <8051.h>
void put(char c) { SBUF = c; while (!TI) {} TI = 0; }
volatile __data char ticks;
void equal(void) __interrupt(0) { put('e'); }
void higher(void) __interrupt(2) { put('h'); }
void timer(void) __interrupt(1) {
    TR0 = 0; put('('); IE0 = 1; IE1 = 1; put('-'); put(')'); ticks++;
}
int main(void) {
    SCON = 0x40; TMOD = 0x21; TH1 = 0xFF; IT0 = IT1 = TR1 = 1; IP = 4; IE = 0x87;
    put('a');
    TH0 = 0xFE; TR0 = 1;
    while (!ticks) {}
    put('z');
    return 7;
}
"""


def outcome(kind, seed):
    random = Random(seed)
    machine = kind(Image(random_program(random), {}, {}), CC1010)
    machine.internal[:], machine.external[:] = random.randbytes(256), random.randbytes(2048)
    run = machine.run(0, 100_000)
    assert {machine.code[address] for address in machine.counts} >= set(STOCK)
    memories = machine.registers, machine.internal.hex(), machine.external.hex(" ", -6).split()
    return run.ending, run.cycles, machine.counts, *memories


@cache
def in_ucsim(seed):
    return outcome(Machine, seed)


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(1, 24))]
)
def test_every_opcode_runs_as_in_ucsim(seed):
    assert outcome(ModelMachine, seed) == in_ucsim(seed)


@pytest.mark.full
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("a ^ value) & 0x10", "a ^ value) & 0x08"),
        ("(*a ^ *other) & 15", "(*a ^ *other) & 7"),
        ("opcode == 0x72", "opcode == 0xA0"),
    ],
)
def test_a_planted_fault_differs_from_ucsim(old, new, tmp_path):
    folder = shutil.copytree(SOURCES[0].parent, tmp_path / "model")
    text = (folder / "cpu.c").read_text()
    assert text.count(old) == 1
    (folder / "cpu.c").write_text(text.replace(old, new))

    class Mutant(ModelMachine):
        sources = tuple(folder / source.name for source in SOURCES)

    assert any(outcome(Mutant, seed) != in_ucsim(seed) for seed in range(8))


def test_mulacc_on_every_pair_of_operands(random):
    for operands in range(256):
        machine = ModelMachine(Image(bytes([0, 0xA5, operands, 0x80, 0xFE]), {}, {}), CORE)
        numbers = divmod(operands, 16)
        if any(0 < number < 6 for number in numbers):
            run = machine.run(0, 9)
            assert (run.ending, run.last_address) == ("crashed", 1)
            continue
        for fill in (random.randbytes, lambda count: b"\xff" * count):
            # The accumulator follows the internal RAM.
            memory, (factor, exc, flags) = bytearray(fill(257)), fill(3)
            machine.internal[:], machine.state.exc = memory[:256], exc
            machine.registers |= {ACC: memory[256], B: factor, PSW: flags}
            bank = flags & 0x18
            places = {0: 256, 6: memory[bank], 7: memory[bank + 1]}
            rd, rs = (places.get(number, bank + number - 8) for number in numbers)
            exc, memory[rd] = divmod(memory[rs] * factor + exc + memory[rd], 256)
            assert machine.run(0, 9).cycles == 1 + 6 + 3
            assert machine.internal + bytes([machine.registers[ACC]]) == memory
            parity = memory[256].bit_count() % 2
            left = machine.state.exc, machine.registers[B], machine.registers[PSW]
            assert left == (exc, factor, flags & ~1 | parity)


@pytest.mark.parametrize(
    ("text", "ending", "address"),
    [
        ("00 020100", "crashed", 0x100),  # ljmp beyond the code
        ("900800 f0", "crashed", 3),  # movx beyond the RAM
        ("04 80fd", "limit", 0),
        ("758901 d28c 308dfd 80fe", "limit", 5),  # jnb waits for the timer
        ("758902 758af0 d28c 308dfd 80fe", "halted", 11),
    ],
)
def test_endings(text, ending, address):
    run = ModelMachine(Image(bytes.fromhex(text), {}, {}), CORE).run(0, 100)
    assert (run.ending, run.last_address) == (ending, address)


def test_a_table_index_changes_the_path():
    def path(index):
        code = bytes.fromhex(f"74{index:02x} 900008 93 80fe 0000")
        return ModelMachine(Image(code, {}, {}), CORE).run(0, 100).path

    assert path(0) == path(0) != path(1)


def test_a_firmware_with_nested_interrupts(tmp_path):
    (tmp_path / "main.c").write_text(FIRMWARE)
    subprocess.run(["sdcc", *OPTIONS, "main.c"], cwd=tmp_path, check=True, capture_output=True)
    result = port_of(CORE).run_firmware(tmp_path / "main.ihx", CORE, 100_000)
    assert (result.uart, result.exit_status) == (b"a(h-)ez", 7)
    assert sum(share.cycles for share in result.functions) == result.run.cycles
