"""Reads NIST CAVP files, which are not part of the project."""

import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("MOTECRYPT_VECTORS", Path(__file__).parents[3] / "shared/vectors"))


def records(file, section):
    """Return (heading, fields) for each record under a heading that starts with section."""
    if not FOLDER.is_dir():
        message = f"no NIST vectors in {FOLDER}: set MOTECRYPT_VECTORS"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    found, heading, fields = [], "", {}
    for line in [*(FOLDER / file).read_text().splitlines(), ""]:
        if line.startswith("["):
            # KeyPair.rsp puts its method, B.4.2, in a heading of its own.
            heading = heading if line.startswith("[B.4") else line.strip("[] ")
        elif "=" in line and not line.startswith("#"):
            name, value = line.split("=", 1)
            fields[name.strip()] = value.strip()
        elif fields:
            if heading.startswith(section):
                found.append((heading, fields))
            fields = {}
    return found
