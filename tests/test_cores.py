"""What our CPUs share: `bench`, `run` and `timing` on them, and the tables beside the papers."""

import json
import re
from random import Random

import pytest

from motecrypt.bench import cases
from motecrypt.bench.figures import Figures
from motecrypt.bench.pages import RECORD, read
from motecrypt.curves import P192, P224, P256, SECP160R1
from motecrypt.errors import UserError
from motecrypt.hardware.cores.core import core_of, curve_of
from motecrypt.hardware.cores.memories import memory_area
from motecrypt.hardware.cores.published import CHAPTER_5, CHAPTER_7, GAINS
from motecrypt.hardware.cores.rows import CoreBench, usual_rows
from motecrypt.hardware.design import Design
from motecrypt.hardware.gates import replay
from motecrypt.hardware.model import Model
from motecrypt.hardware.report import record, results_of
from motecrypt.hardware.report.cores import rows_of_cores, tables
from motecrypt.hardware.synthesis import synthesise
from motecrypt.hardware.verilate import lint
from motecrypt.simulate.avr.image import read_image
from motecrypt.simulate.targets import CORES
from motecrypt.sources import library_root
from motecrypt.timing.catalogue import catalogue
from motecrypt.timing.runs import RunChecker
from motecrypt.tools import run_tool
from support.avr_core import linked
from support.command import assert_mistake, motecrypt
from support.mutants import mutant_library
from support.project import ROOT

EXTENDED = [name for name in CORES if name.endswith(("mulacc", "bitserial"))]

PUBLIC_KEY_MAIN = """#include <avr/io.h>
#include <motecrypt.h>
int main(void) {
    uint8_t one[21] = {[20] = 1}, key[41];
    if (mote_secp160r1_public_key(key, one, NULL) == MOTE_OK && key[1] == 0x4A && key[40] == 0x32) {
        for (const char *next = "right"; *next; next++) {
            UDR0 = *next;
        }
    }
    return 0;
}
"""


def recorded():
    return rows_of_cores(results_of(read(ROOT / "docs/hardware" / RECORD, record.PARTS)[0]))


def test_the_transcribed_rows_give_the_thesiss_totals_and_products():
    totals = [row.area for row in CHAPTER_5["p256"].values()]
    assert totals == pytest.approx([28_006, 22_881, 30_475, 23_684, 21_212, 32_034], abs=1)
    products = [row.area * row.kilocycles for row in CHAPTER_7["secp160r1"].values()]
    assert [round(x / min(products), 1) for x in products] == [22.5, 6.8, 5.2, 2.1, 1.0]


def test_memories_are_priced_near_the_thesiss_macros():
    for rows in (*CHAPTER_5.values(), *CHAPTER_7.values()):
        for name, row in rows.items():
            price = memory_area(CORES[name].cpu, row.flash, row.ram)
            assert price == pytest.approx(row.rom_area + row.ram_area, rel=0.11)


def test_every_published_figure_has_a_row_beside_it():
    published = {
        (core, f"{curve}.ecdh")
        for chapter in (CHAPTER_5, CHAPTER_7)
        for curve, rows in chapter.items()
        for core in rows
    }
    measured = {(core, row) for core in CORES for row in usual_rows(core)}
    assert published | set(GAINS) <= measured == set(recorded())


def test_the_readme_repeats_the_recorded_figures():
    text, rows = (ROOT / "README.md").read_text(), recorded()
    shown = re.findall(r"^\| `(\S+)` \| ([\d.]+) \| \S+ \| (\S+) \|$", text, re.MULTILINE)
    assert len(shown) == 7
    for core, millions, area in shown:
        row = rows[core, "p256.ecdh"]
        assert (millions, area) == (f"{row.cycles / 1e6:.2f}", f"{row.extra['area']:,}")


def test_energy_and_the_product_are_relative_to_the_best_row():
    def row(cycles, area, energy):
        return Figures("p256.ecdh", cycles, 9_000, 500, {"area": area, "energy": energy})

    memories = memory_area("avr", 9_000, 500)
    rows = {
        ("avr-core", "p256.ecdh"): row(6_000_000, 1_000, 50),
        ("avr-fast", "p256.ecdh"): row(1_000_000, 2_000 + memories, 100),
    }
    (table,) = (t for t in tables(rows) if t.title.endswith("Table 2): area and energy"))
    assert table.rows == [
        ["p256 avr-core", 1_000, 6_140, memories + 1_000, 28_007, "1.0", "1.1", "3.0", "1.3"],
        [
            *("p256 avr-fast", memories + 2_000, 6_791, 2 * memories + 2_000, 28_658),
            *("2.0", "1.0", "1.0", "1.0"),
        ],
    ]


@pytest.mark.parametrize(
    ("texts", "curve"),
    [
        (["mote_p192_ecdh"], P192),
        (["mote_secp160r1_sign", "mote_p224_verify"], P224),
        (["mote_b163_ecdh"], P256),
    ],
)
def test_the_multiplier_is_built_for_the_widest_curve_named(texts, curve):
    assert curve_of(texts) == curve


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bench", "--target", "avr-mulacc", "--only", "lockstep"], "mul160.operand-caching"),
        (["bench", "--target", "avr-fast", "--only", "p256.ecdh.classes"], "name a part"),
        (["bench", "--study", "cores", "--only", "p256.sign"], "choose from secp160r1.ecdh"),
        (["timing", "--target", "avr-core", "--cflags", "-O2"], "leave out --cflags"),
        (["timing", "a.elf", "--target", "avr-core"], "leave out FIRMWARE"),
        (["bench", "--target", "avr-fast", "--profile", "hardened", "--only", "p192.ecdh"], "p256"),
        (["faults", "--target", "msp430-mulacc"], "give --target msp430"),
    ],
)
def test_mistakes(arguments, cause):
    assert_mistake(motecrypt(*arguments), cause)


@pytest.mark.parametrize(
    ("text", "reason"), [("spm", "lacks the instruction 0x95e8"), ("sts 0x1100, r0", "beyond RAM")]
)
def test_run_stops_at_a_bad_instruction_and_names_its_address(text, reason):
    firmware = linked(f".global main\nmain: nop\nhere: {text}\nret", ".S")
    result = motecrypt("run", firmware, "--target", "avr-core")
    assert result.returncode == 1
    assert reason in result.stderr
    assert f"crashed at {read_image(firmware).symbols['here']:#x}" in result.stderr


@pytest.mark.full
@pytest.mark.parametrize("name", [name for name in EXTENDED if name.startswith("avr")])
def test_stripped_firmware_runs_on_its_core_and_asks_for_it_on_another(name):
    firmware = core_of(name).build(SECP160R1, library_root()).link_file(PUBLIC_KEY_MAIN)
    run_tool("avr-strip", firmware)
    for target in ("atmega128", "avr-core", "avr-mulacc", "avr-carry-mulacc", "avr-bitserial"):
        result = motecrypt("run", firmware, "--target", target)
        if target == name:
            assert (result.returncode, result.stderr) == (0, "")
            assert "right" in result.stdout
        else:
            assert result.returncode == 1
            assert f"give --target {name}\n" in result.stderr


def test_the_avr_refuses_parameters_that_it_lacks():
    for parameter, value in (("EXTENSION", 4), ("PRIME_BITS", 163)):
        with pytest.raises(UserError, match=f"{parameter} must be"):
            lint(Design("mote_avr").having(**{parameter: value}))


@pytest.mark.full
@pytest.mark.parametrize("name", EXTENDED)
def test_the_command_repeats_a_recorded_row(name):
    result = motecrypt("bench", "--target", name, "--only", "secp160r1.ecdh", "--json")
    (row,) = json.loads(result.stdout)
    assert row.items() >= {"checked": True, **recorded()[name, "secp160r1.ecdh"].metrics()}.items()


@pytest.mark.full
@pytest.mark.parametrize("name", ["avr-bitserial", "msp430-mulacc", "m0plus-mulacc"])
def test_the_sampled_energy_is_near_that_of_the_whole_call(name):
    core = core_of(name)
    ((instance, design),) = core.blocks(SECP160R1).items()
    model, netlist = Model(core.system(SECP160R1)), synthesise(design)
    model.record(netlist.widths, instance)
    device = core.boot(model, ["mote_secp160r1_ecdh"], library_root())
    run, matched = cases.ecdh(device, Random(0), "fast", SECP160R1)
    whole = sum(replay(netlist, model.recorded()).toggles[-run.cycles :]) / 1000
    assert matched
    sampled = CoreBench(CORES[name]).measure("secp160r1.ecdh").extra["energy"]
    assert sampled == pytest.approx(whole, rel=0.05)


@pytest.mark.full
@pytest.mark.parametrize("name", EXTENDED)
def test_timing_finds_one_path(name):
    only = "secp160r1.ecdh,secp160r1.sign"
    rows = json.loads(motecrypt("timing", "--target", name, "--only", only, "--json").stdout)
    assert [(row["operations"], row["varying"]) for row in rows] == [(1, 0), (1, 0)]
    assert rows[0]["secret_addresses"] == (0 if name == "cc1010-mulacc" else None)


@pytest.mark.full
@pytest.mark.parametrize("planted", ["brtc .+0", "brtc .+2\n\tnop"], ids=["cycles", "path alone"])
def test_timing_catches_a_planted_branch(planted):
    start = "FUNCTION CURVE(swap)\n"
    root = mutant_library("generated/avr/bitserial_avr.S", start, f"{start}\t{planted}\n")
    outcome = RunChecker(CORES["avr-bitserial"], root).check(catalogue("fast")["secp160r1.ecdh"])
    assert outcome.varies
