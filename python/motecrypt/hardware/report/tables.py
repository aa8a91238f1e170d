"""The hardware's rows as tables, beside the thesis's. Each shows what has been measured."""

from collections.abc import Iterator, Mapping

from motecrypt.bench.figures import Figures
from motecrypt.bench.pages.plan import Key
from motecrypt.bench.study import Cell, Table
from motecrypt.hardware.report import cores
from motecrypt.hardware.report.published import published
from motecrypt.hardware.systems import CALL_ROWS
from motecrypt.hardware.tiny.published import BINARY_AGAINST_PRIME

Results = Mapping[Key, Figures]

CAVEAT = (
    "These are simulations and estimates, not silicon. Areas are in gate equivalents of the OSU "
    "0.18 µm cells. The thesis used another library, whose flip-flops are a quarter larger."
)

_TITLES = {
    "coprocessor": (
        "Coprocessor",
        "Cycles run from the first bus write to the last read, with both checks of the point.",
    ),
    "dropin": (
        "Drop-in accelerator",
        "Cycles are the whole of `mote_b163_ecdh` on our MSP430, with validation, the output check "
        "and wiping. Energy is the module's alone, where the thesis's has the CPU and memories.",
    ),
    "tiny": (
        "Tiny processor",
        "Area has the ROM and the RAM that the one program needs. Energy leaves out the RAM.",
    ),
}


def is_call(key: Key) -> bool:
    """Return whether a row is a public call through a driver."""
    return key.target.name in ("coprocessor", "dropin") and key.name in CALL_ROWS


def with_area(results: Results, target: str) -> dict[Key, Figures]:
    return {k: row for k, row in results.items() if k.target.name == target and "area" in row.extra}


def label(key: Key) -> str:
    return key.name if key.target.name == "tiny" else key.profile


def _configurations(results: Results, target: str) -> Table:
    found = with_area(results, target)
    rows: list[list[Cell]] = []
    for key, ours in found.items():
        unit = next(iter(found))
        theirs, their_unit = (published(target, k.profile, k.name) for k in (key, unit))
        energy = f"{ours.extra['energy'] / found[unit].extra['energy']:.2f}"
        cycles, area, ratio = None, None, None
        if theirs:
            cycles, area = theirs.cycles, theirs.area
            ratio = their_unit and f"{theirs.microjoules / their_unit.microjoules:.2f}"
        rows.append([label(key), ours.cycles, cycles, ours.extra["area"], area, energy, ratio])
    title, note = _TITLES[target]
    headings = ["", "Cycles", "Thesis", "GE", "Thesis", "Energy", "Thesis"]
    return Table(title, headings, rows, f"{note} Energies are relative to the first row.")


def _calls(results: Results) -> Table:
    rows: dict[str, dict[str, Cell]] = {}
    for key, row in results.items():
        if is_call(key):
            rows.setdefault(f"{key.target.name} {key.profile}", {})[key.name] = row.cycles
    return Table(
        "Through the public API",
        ["Cycles", "ECDH, MSP430", "Sign, MSP430", "ECDH, PicoRV32"],
        [[name, *map(cycles.get, CALL_ROWS)] for name, cycles in rows.items()],
        "Each is a whole call with an RNG. Signing hashes its nonce and divides in software.",
    )


def _memories(results: Results) -> Table:
    metrics = ("logic_area", "rom_words", "ram_words")
    return Table(
        "Tiny processor: memories",
        ["", "GE without RAM", "ROM words", "RAM words"],
        [
            [k.name, *(row.extra[m] for m in metrics)]
            for k, row in with_area(results, "tiny").items()
        ],
    )


def _fields(results: Results) -> Table:
    tiny = {key.name: row.metrics() for key, row in with_area(results, "tiny").items()}
    rows = []
    for operation, theirs in BINARY_AGAINST_PRIME.items():
        binary, prime = (tiny.get(f"{curve}.{operation}") for curve in ("c2tnb191v1", "p192"))
        if binary and prime:
            pairs = ((100 * (binary[m] / prime[m] - 1), percent) for m, percent in theirs.items())
            rows.append([operation, *(f"{value:+.0f}%" for pair in pairs for value in pair)])
    return Table(
        "Binary against prime fields",
        ["", "Cycles", "Thesis", "Area", "Thesis", "Energy", "Thesis"],
        rows,
        "How c2tnb191v1 differs from P-192 on the tiny processor.",
    )


def side_by_side(results: Results) -> Iterator[Table]:
    coprocessor, dropin, tiny = (_configurations(results, target) for target in _TITLES)
    every = coprocessor, dropin, _calls(results), tiny, _memories(results), _fields(results)
    return (table for table in (*every, *cores.tables(cores.rows_of_cores(results))) if table.rows)
