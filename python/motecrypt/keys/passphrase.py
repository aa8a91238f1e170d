"""Passphrases come from a file, the environment or a prompt: arguments show in process lists."""

import getpass
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path

from motecrypt.errors import UserError
from motecrypt.keys.files import read_small
from motecrypt.keys.text import wide_encoding

_LONGEST = 1023  # OpenSSL's limit.


def _prompt(text: str) -> bytes:
    if not sys.stdin.isatty():
        raise UserError(
            "an encrypted key needs a passphrase, and there is no terminal to ask on: "
            "give --passphrase-file or --passphrase-env"
        )
    return getpass.getpass(text).encode()


@dataclass
class Passphrase:
    """Fetches the passphrase when it is first needed."""

    file: Path | None = None
    variable: str | None = None
    _value: bytes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.file is not None and self.variable is not None:
            raise UserError("--passphrase-file and --passphrase-env conflict: give one")

    @property
    def given(self) -> bool:
        return self.file is not None or self.variable is not None

    def _fetch(self) -> bytes:
        if self.file is not None:
            data = read_small(self.file, "passphrase")
            if encoding := wide_encoding(data):
                data = data.decode(encoding, errors="replace").encode()
            return (data.splitlines() or [b""])[0]
        if self.variable is None:
            return _prompt("Passphrase: ")
        if self.variable not in os.environ:
            # The name is not repeated, since it may be the passphrase itself.
            raise UserError("--passphrase-env names no variable: export one, and give its name")
        return os.fsencode(os.environ[self.variable])

    def get(self) -> bytes:
        if self._value is None:
            self._value = self._fetch()
        if not 0 < len(self._value) <= _LONGEST:
            raise UserError(f"the passphrase is empty or too long: use 1 to {_LONGEST} bytes")
        return self._value

    def choose(self) -> bytes:
        """As get, but a typed passphrase is confirmed."""
        value = self.get()
        if not self.given and _prompt("Again: ") != value:
            raise UserError("the two passphrases differ: try again")
        return value
