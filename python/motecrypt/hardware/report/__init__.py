"""`bench --hardware --report`: the hardware's page of figures, its charts and its record."""

from pathlib import Path

from motecrypt.bench.pages import PENDING, RECORD, Progress, read, refuse_worse, save
from motecrypt.bench.pages.charts import STAMP
from motecrypt.bench.pages.markdown import paragraph, table_blocks
from motecrypt.bench.pages.plan import Key
from motecrypt.bench.pages.record import Entry, Record
from motecrypt.bench.pages.regressions import Change, changes
from motecrypt.errors import UserError
from motecrypt.hardware.report.chart import CHARTS
from motecrypt.hardware.report.record import PARTS, every_key, fingerprint, measure
from motecrypt.hardware.report.tables import CAVEAT, Results, side_by_side
from motecrypt.tools import require_module

PAGE = "figures.md"
_NOTICE = "<!-- Written by `motecrypt bench --hardware --report`: edit the tool, not this page. -->"


def results_of(record: Record) -> Results:
    return {key: entry.figures for key, entry in record.items() if entry.figures}


def _page(results: Results) -> str:
    blocks = [
        _NOTICE,
        "# Hardware figures",
        paragraph(f"{CAVEAT} [Hardware](../hardware.md#how-it-is-measured) gives the method."),
        *(f"![{chart.subject}: area against time]({chart.file})" for chart in CHARTS),
        *(block for table in side_by_side(results) for block in table_blocks(table, 2)),
    ]
    return "\n\n".join(blocks) + "\n"


def _current(record: Record) -> dict[Key, Entry]:
    known = (key for key in every_key() if key in record)
    return {key: record[key] for key in known if record[key].sources == fingerprint(key)}


def _text(path: Path) -> str:
    return path.read_text("utf-8", "replace") if path.exists() else ""


def write(folder: Path, progress: Progress, *, accept_worse: bool) -> tuple[int, list[Change]]:
    """As bench.pages.write."""
    require_module("matplotlib")
    for name, mark in ((PAGE, _NOTICE), *((chart.file, STAMP) for chart in CHARTS)):
        if (folder / name).exists() and mark not in _text(folder / name):
            raise UserError(f"{folder / name} is not a report's: move it, or choose another folder")
    recorded = read(folder / RECORD, PARTS)[0]
    fresh = _current(read(folder / PENDING, PARTS)[0])
    known = _current(recorded) | fresh
    wanted = [key for key in every_key() if key not in known]
    folder.mkdir(parents=True, exist_ok=True)
    for key, entry in progress(measure(wanted), len(wanted)):
        known[key] = fresh[key] = entry
        save(folder / PENDING, fresh, {})
    worse = [change for change in changes(recorded, fresh) if change.is_worse]
    if worse and not accept_worse:
        refuse_worse(folder, worse, ())
    record = {key: known[key] for key in every_key()}
    (folder / PAGE).write_text(_page(results_of(record)), encoding="utf-8")
    for chart in CHARTS:
        (folder / chart.file).write_text(chart.draw(results_of(record)), encoding="utf-8")
    save(folder / RECORD, record, {})
    (folder / PENDING).unlink(missing_ok=True)
    return len(wanted), worse


def stale(folder: Path) -> list[str]:
    """As bench.pages.stale."""
    record = _current(read(folder / RECORD, PARTS)[0])
    if outdated := [key.target.name for key in every_key() if key not in record]:
        return [f"the rows of {name}" for name in dict.fromkeys(outdated)]
    results = results_of(record)
    return [
        *([PAGE] if _text(folder / PAGE) != _page(results) else []),
        *(chart.file for chart in CHARTS if chart.stamp(results) not in _text(folder / chart.file)),
    ]
