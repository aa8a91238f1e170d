"""Power cuts in every phase of an update, and in the recovery from one."""

from functools import cache
from itertools import pairwise
from random import Random

import pytest

from support import mcuboot
from support.bootloader import (
    PAGE,
    RECORDS,
    SLOT,
    STAGING,
    Board,
    Verdict,
    flash_with,
    mutant_bootloader,
    record_page,
)

OLD, NEW = (1, 0, 0, 0), (2, 0, 0, 0)
PAYLOADS = {OLD: Random("old").randbytes(1100), NEW: Random("new").randbytes(500)}
OLD_FLASH, NEW_IMAGE = flash_with(PAYLOADS[OLD], OLD), mcuboot.image(PAYLOADS[NEW], NEW)


def phases(board):
    """Return the span of each erase and write so far, and of the work before and after each."""
    spans = [(operation.start, operation.end) for operation in board.machine.flash_operations()]
    edges = [0, *(edge for span in spans for edge in span), board.machine.cycles]
    return list(pairwise(edges))


@cache
def update_phases(flash):
    board = Board(flash)
    assert board.send(NEW_IMAGE) is Verdict.INSTALLED
    return phases(board)


@cache
def remains_of_cuts(flash, per_phase):
    """Return what cuts in each phase of an update leave, without repeats and in order of time.

    A cut keeps nothing but flash, so one run of the update serves for them all.
    """
    board, remains, random = Board(flash), {}, Random(per_phase)
    for start, end in update_phases(flash):
        board.alarms += [random.randrange(start, end) for _ in range(per_phase)]
        if per_phase > 1:  # also where only a few bits have changed, or only a few have not
            margin = (end - start) // 100 + 1
            board.alarms += [start + random.randrange(margin), end - 1 - random.randrange(margin)]
    board.alarms.sort()
    board.on_alarm = lambda: remains.setdefault(board.flash())
    assert board.send(NEW_IMAGE) is Verdict.INSTALLED
    return list(remains)


def remains_past_staging():
    remains = remains_of_cuts(OLD_FLASH, 1)
    return [flash for flash in remains if flash[RECORDS:] != OLD_FLASH[RECORDS:]]


def recovered_version(board):
    """Boot with no sender. One whole application must start, with the floor at its version."""
    assert board.starts(seconds=2), "no application starts"
    assert board.machine.watchdog_resets == 0
    flash = board.flash()
    for version, payload in PAYLOADS.items():
        if flash[:SLOT] == payload.ljust(SLOT, b"\xff"):
            assert flash[RECORDS:] == 2 * record_page(payload, version), "the floor does not match"
            return version
    raise AssertionError("a mixture of applications starts")


@pytest.mark.parametrize("per_phase", [1, 20])
@pytest.mark.full
def test_a_cut_in_any_phase_leaves_the_old_application_or_the_new(per_phase):
    remains = remains_of_cuts(OLD_FLASH, per_phase)
    versions = [recovered_version(Board(flash)) for flash in remains]
    assert versions == sorted(versions)
    assert set(versions) == {OLD, NEW}
    for page in (0, STAGING, RECORDS, RECORDS + PAGE):
        whole = {flash[page : page + PAGE] for flash in (OLD_FLASH, remains[-1])} | {b"\xff" * PAGE}
        assert {flash[page : page + PAGE] for flash in remains} - whole, "no cut tore this page"


@pytest.mark.full
@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("record.c", " && !read_copy(SECOND_RECORD)", "", "no application starts"),
        ("record.c", "record_store(out);", "", "floor does not match"),
        ("main.c", "(holds_payload(APPLICATION_SLOT) ||", "(true ||", "floor does not match"),
    ],
    ids=["one record", "no repair", "no check at boot"],
)
def test_a_bootloader_that_cannot_recover_is_caught(file, old, new, complaint):
    firmware = mutant_bootloader(file, old, new)
    with pytest.raises(AssertionError, match=complaint):
        for flash in remains_past_staging():
            recovered_version(Board(flash, firmware))


@pytest.mark.parametrize("count", [2, pytest.param(40, marks=pytest.mark.full)])
def test_more_cuts_during_the_recovery_change_nothing(random, count):
    for flash in random.choices(remains_past_staging(), k=count):
        version = recovered_version(Board(flash))
        for _ in range(3):
            rehearsal, board = Board(flash), Board(flash)
            assert rehearsal.starts()
            board.machine.run(random.randrange(*random.choice(phases(rehearsal))))
            flash = board.flash()
        board.power_cycle()
        assert recovered_version(board) == version


@pytest.mark.parametrize("count", [1, pytest.param(12, marks=pytest.mark.full)])
def test_the_sender_finishes_an_update_through_two_power_cuts(random, count):
    spans = update_phases(OLD_FLASH)
    staging = spans[: 4 * -(-len(NEW_IMAGE) // PAGE)]
    for _ in range(count):
        board = Board(OLD_FLASH)
        first = random.randrange(*random.choice(spans if count > 1 else staging))
        board.alarms = [first, first + random.randrange(*random.choice(staging))]
        assert board.send(NEW_IMAGE) is Verdict.INSTALLED
        assert board.alarms == []
        assert recovered_version(board) == NEW


@pytest.mark.full
def test_a_cut_in_the_first_installation_leaves_the_new_application_or_a_waiting_board():
    outcomes = set()
    for flash in remains_of_cuts(b"", 1):
        board = Board(flash)
        outcomes.add(started := board.starts(seconds=2))
        if not started:
            board.power_cycle()
            assert board.send(NEW_IMAGE) is Verdict.INSTALLED
        assert recovered_version(board) == NEW
    assert outcomes == {False, True}
