"""`motecrypt bench` on the hardware, and its page of figures."""

import json
import shutil
from dataclasses import replace

import pytest

from motecrypt.bench.pages import RECORD, read
from motecrypt.errors import CheckError, UserError
from motecrypt.hardware import report
from motecrypt.hardware.report import chart, record
from motecrypt.sources import rtl_root
from support.command import assert_mistake, motecrypt
from support.project import ROOT

FOLDER = ROOT / "docs" / "hardware"
CHART = chart.CHARTS[0].file


def recorded():
    return read(FOLDER / RECORD, record.PARTS)[0]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FOLDER, tmp_path / "hardware")


def write(folder, accept_worse=False):
    return report.write(folder, lambda rows, _: rows, accept_worse=accept_worse)


def outdate(folder, key):
    text = (folder / RECORD).read_text()
    row = f'"profile": "{key.profile}", "name": "{key.name}", "sources": "'
    (folder / RECORD).write_text(text.replace(row, row + "0", 1))


def test_the_report_is_current():
    assert report.stale(FOLDER) == []


def test_an_edited_page_or_chart_and_other_sources_are_stale(folder):
    for name in (report.PAGE, CHART):
        (folder / name).write_text("edited")
    assert report.stale(folder) == [report.PAGE, CHART]
    with pytest.raises(UserError, match="not a report's"):
        write(folder)
    outdate(folder, record.every_key()[0])
    assert report.stale(folder) == ["the rows of coprocessor"]


def test_more_area_is_refused_until_it_is_accepted(folder, monkeypatch):
    key, entry = next(iter(recorded().items()))
    extra = {**entry.figures.extra, "area": entry.figures.extra["area"] + 1}
    larger = replace(entry, figures=replace(entry.figures, extra=extra))
    monkeypatch.setattr(report, "measure", lambda keys: ((key, larger) for key in keys))
    outdate(folder, key)
    with pytest.raises(CheckError, match=r"coprocessor d1 b163.scalar_mul area: .*\(\+1\)"):
        write(folder)
    assert write(folder, accept_worse=True)[0] == 0
    assert report.stale(folder) == []
    assert f"{extra['area']:,}" in (folder / report.PAGE).read_text()


@pytest.mark.full
def test_the_command_repeats_a_recorded_row():
    result = motecrypt("bench", "--target", "dropin", "--profile", "d4-sqr", "--json")
    rows = zip(record.keys("dropin", "d4-sqr"), json.loads(result.stdout), strict=True)
    for key, row in rows:
        names = {"target": "dropin", "profile": "d4-sqr", "name": key.name, "checked": True}
        assert row == names | recorded()[key].figures.metrics()


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["--target", "dropin", "--profile", "d3"], "choose from d1, d1-sqr"),
        (["--target", "tiny", "--profile", "p192", "--only", "b163.sign"], "p192.sign"),
        (["--target", "tiny", "--curve", "b163"], "--curve is not for the tiny"),
        (["--hardware", "--only", "lockstep"], "leave out"),
    ],
)
def test_mistakes(arguments, cause):
    assert_mistake(motecrypt("bench", *arguments), cause)


def test_the_command_finds_the_verilog():
    assert motecrypt("sources", "--rtl").stdout == f"{rtl_root()}\n"
