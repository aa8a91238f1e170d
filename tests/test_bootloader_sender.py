"""The update protocol on a bad line, and the sender as a command."""

import io
import os
import select
import subprocess
import sys
from itertools import count
from types import SimpleNamespace

import pytest

from support import mcuboot
from support.bootloader import (
    EXAMPLE,
    SECOND,
    SLOT,
    STAGING,
    Board,
    Verdict,
    application,
    flash_with,
    send,
)

OLD_IMAGE = mcuboot.image(bytes(range(250)) * 4, (0, 1, 0, 0))
"""Received in full, and then refused without the cost of a verification."""
FRAME_SIZE = 264


@pytest.fixture
def board():
    return Board(flash_with(application("1")))


def test_the_bytes_on_the_line(board):
    assert board.read(6) == b"MB1?\0\0"
    ucsr0a, _, _, _, ubrr0l, ubrr0h = board.machine.read(0xC0, 6)
    baud = SECOND / (8 if ucsr0a & 2 else 16) / (256 * ubrr0h + ubrr0l + 1)
    assert baud == pytest.approx(send.BAUD, rel=0.025)
    frame = b"\0\0\3\0\0\0abc" + b"\xff" * 253 + bytes.fromhex("1f9b")
    assert send.frame(b"abc", 0) == frame
    board.write(frame)
    assert board.read(6) == b"MB1T\1\0"


FAULTS = {
    "lost frame": lambda frame: b"",
    "lost byte": lambda frame: frame[:9] + frame[10:],
    "extra byte": lambda frame: b"\0" + frame,
    "changed byte": lambda frame: frame[:99] + bytes([frame[99] ^ 4]) + frame[100:],
    "zeros": lambda frame: bytes(len(frame)),
    "repeated frame": lambda frame: 2 * frame,
    "wrong page": lambda frame: send.frame(OLD_IMAGE, 3),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_line_still_delivers_the_image(board, fault):
    frames, deliver = [], board.write

    def write(frame):
        frames.append(frame)
        deliver(FAULTS[fault](frame) if len(frames) in (1, 3) else frame)

    board.write = write
    assert board.send(OLD_IMAGE) is Verdict.OLDER
    assert board.flash()[STAGING:].startswith(OLD_IMAGE)


def test_endless_noise_does_not_delay_the_application(board, random):
    board.write(random.randbytes(20_000))
    assert board.starts(seconds=0.5)
    assert board.machine.flash_operations() == []


def test_an_abandoned_transfer_ends_in_the_old_application(board):
    assert send.read_message(board) == (b"?", 0)
    board.write(send.frame(OLD_IMAGE, 0))
    assert board.starts(seconds=3)
    assert board.greeting() == "1"


def test_a_new_sender_does_not_continue_an_abandoned_transfer():
    board = Board()
    assert send.read_message(board) == (b"?", 0)
    board.write(send.frame(OLD_IMAGE, 0))
    assert board.send(bytes(600)) is Verdict.BAD_HEADER
    assert board.flash()[STAGING:].startswith(bytes(600))


def test_the_sender_passes_over_an_applications_output(board):
    assert board.starts()
    board.machine.uart_output()
    board.alarms = [board.machine.cycles + SECOND // 10]
    assert board.send(OLD_IMAGE) is Verdict.OLDER


@pytest.mark.parametrize(
    ("heard", "complaint"),
    [
        (b"", "does not answer"),
        (b"MB2?\0\0", "does not answer"),
        (b"x" * 100 + b"MB1?\0\0MB1+\0\0", "does not answer"),
        (b"MB1+\0\0", "does not answer"),
        (b"MB1?\0\0" * 99, "page 0 is lost again and again"),
    ],
    ids=["silence", "other version", "chatter", "stale verdict", "reset loop"],
)
def test_the_sender_gives_up(monkeypatch, heard, complaint):
    monkeypatch.setattr(send, "time", SimpleNamespace(monotonic=count().__next__))
    port = io.BufferedRWPair(io.BytesIO(heard), io.BytesIO())
    with pytest.raises(send.SendError, match=complaint):
        send.send_image(port, OLD_IMAGE)


def test_every_refusal_has_a_reason():
    assert set(send.REASONS) == set(Verdict) - {Verdict.INSTALLED}


def start_sender(*arguments):
    command = [sys.executable, EXAMPLE / "send.py", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize(
    ("version", "status", "words"), [("2", 0, "is installed"), ("0", 1, "below the installed one")]
)
def test_the_command_over_a_pseudo_terminal(board, tmp_path, version, status, words):
    path = tmp_path / "update.img"
    path.write_bytes(mcuboot.image(application("2"), (int(version), 0, 0, 0)))
    ours, theirs = os.openpty()
    with (
        os.fdopen(ours, "r+b", 0) as line,
        os.fdopen(theirs),
        start_sender(os.ttyname(theirs), path) as sender,
    ):
        try:
            assert sender.stdout.readline().startswith("Waiting")
            while line.write(message := board.read(6)) and message[3:4] == b"?":
                frame = b""
                while len(frame) < FRAME_SIZE:
                    assert select.select([line], [], [], 30)[0]
                    frame += line.read(FRAME_SIZE)
                board.write(frame)
            assert words in "".join(sender.communicate(timeout=30))
        finally:
            sender.kill()
    assert sender.returncode == status
    assert board.greeting() == ("2" if status == 0 else "1")


@pytest.mark.parametrize(
    ("contents", "words"),
    [(None, "cannot read"), (b"", "is empty"), (bytes(SLOT + 1), "is over"), (b"x", "cannot use")],
    ids=["missing", "empty", "large", "no port"],
)
def test_a_mistake_gets_one_line(tmp_path, contents, words):
    if contents is not None:
        (tmp_path / "update.img").write_bytes(contents)
    with start_sender(tmp_path / "no port", tmp_path / "update.img") as sender:
        _, errors = sender.communicate(timeout=30)
    assert (sender.returncode, errors.count("\n")) == (2, 1)
    assert words in errors
