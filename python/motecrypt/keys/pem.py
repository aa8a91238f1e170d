"""Finds PEM blocks in text, whatever has become of their line breaks and margins."""

import base64
import re
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from motecrypt.errors import UserError
from motecrypt.keys.text import from_base64

_BOUNDARY = re.compile(r"- ?(BEGIN|END)\s{1,80}([A-Z0-9][A-Z0-9\s]{0,80}?) ?-")
_CIPHER = re.compile(
    r"Proc-Type:\s*4,\s*ENCRYPTED\s*DEK-Info:\s*(AES[\w-]+,\s*\w{32}|DES[\w-]+,\s*\w{16})"
)
_MARGIN = re.compile(r"^[^\S\n]*(?:[>#*;|][>#*;| ]*|//+ )", re.MULTILINE)
# An RFC 4716 comment, and the quotes between the lines of a string in source code.
_QUOTED = re.compile(r"""Comment: "[^"]*"|["'](?:\s*[+,]\s*["'])?""")
_HEADER = re.compile(r"^[^\S\n]*[\w-]+: .*", re.MULTILINE)


@dataclass(frozen=True)
class Block:
    label: str
    data: bytes
    cipher: str | None = None
    """The DEK-Info of a key encrypted in OpenSSL's traditional way."""

    def encode(self) -> bytes:
        lines = textwrap.wrap(base64.b64encode(self.data).decode(), 64)
        if self.cipher:
            lines = ["Proc-Type: 4,ENCRYPTED", f"DEK-Info: {self.cipher}", "", *lines]
        lines = [f"-----BEGIN {self.label}-----", *lines, f"-----END {self.label}-----", ""]
        return "\n".join(lines).encode()


def _block(label: str, body: str) -> Block:
    body = _QUOTED.sub("", _MARGIN.sub("", body.strip("-")))
    cipher = _CIPHER.search(body)
    if cipher:
        body = body[cipher.end() :]
    data = from_base64(_HEADER.sub("", body))
    if data is None:
        raise UserError(f"the {label} block is not base64: copy it again from its source")
    return Block(label, data, "".join(cipher[1].split()) if cipher else None)


def blocks(text: str, wanted: Callable[[str], bool]) -> Iterator[Block]:
    """Yield the blocks whose labels are wanted. A damaged one is an error."""
    label, start = None, 0
    for boundary in _BOUNDARY.finditer(text):
        name = " ".join(boundary[2].split())
        if not wanted(name):
            continue
        if boundary[1] == "BEGIN":
            # Prose may quote a BEGIN line, but the rest of a block means that one is cut short.
            if label and re.search(r"[A-Za-z0-9+/]{40}", text[start : boundary.start()]):
                break
            label, start = name, boundary.end()
        elif label is None:
            raise UserError(f"the {name} block has no BEGIN line: copy all of it")
        else:
            yield _block(label, text[start : boundary.start()])
            label = None
    if label:
        raise UserError(f"the {label} block has no END line: copy all of it")
