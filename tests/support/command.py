"""Runs the motecrypt command."""

import subprocess
import sys


def motecrypt(*arguments, **options):
    command = [sys.executable, "-m", "motecrypt", *map(str, arguments)]
    if "input" not in options:
        options["stdin"] = subprocess.DEVNULL
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def assert_mistake(result, cause):
    """A mistake gets one line that names its cause, and exit status 2."""
    assert (result.returncode, result.stdout) == (2, ""), result.stderr
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) == 1
