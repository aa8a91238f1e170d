"""A helper program that answers each line of input with one line."""

import subprocess
from contextlib import suppress
from pathlib import Path
from weakref import finalize

from motecrypt.errors import CheckError


def _stop(process: "subprocess.Popen[str]") -> None:
    process.kill()
    with suppress(OSError):
        process.communicate()


class LineProcess:
    """The program prints "ready" first. It ends when this object does."""

    def __init__(self, *command: str | Path) -> None:
        self._name = Path(command[0]).name
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        finalize(self, _stop, self._process)
        while self.reply() != "ready":
            pass

    @property
    def input_descriptor(self) -> int:
        """For a caller that sends its own bytes, and then takes each reply."""
        assert self._process.stdin is not None
        return self._process.stdin.fileno()

    def reply(self) -> str:
        assert self._process.stdout is not None
        line: str = self._process.stdout.readline()
        if not line:
            raise CheckError(f"{self._name} ended with status {self._process.wait()}")
        return line.strip()

    def ask(self, *words: str | int) -> str:
        """Send a command, with its numbers in hexadecimal, and return the reply."""
        assert self._process.stdin is not None
        line = " ".join(word if isinstance(word, str) else f"{word:x}" for word in words)
        self._process.stdin.write(line + "\n")
        self._process.stdin.flush()
        reply = self.reply()
        if reply == "refused":
            raise CheckError(f"{self._name} refused the command {line[:40]}")
        return reply
