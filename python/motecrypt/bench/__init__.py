"""Measures the library in simulation. docs/performance.md gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from motecrypt.api import function_names
from motecrypt.bench import cases
from motecrypt.bench.footprint import footprint
from motecrypt.curves import P256
from motecrypt.errors import CheckError, UserError
from motecrypt.simulate.build import Build
from motecrypt.simulate.device import Device
from motecrypt.simulate.field import kernel_names
from motecrypt.simulate.targets import Target
from motecrypt.sources import library_root

PROFILES = ("fast",)

_VARIABLE_TIME_SAMPLES = 16
_CONSTANT_TIME_SAMPLES = 2

_CASES: dict[str, cases.Case] = {
    "p256.keygen": cases.keygen,
    "p256.public_key": cases.public_key,
    "p256.check_public_key": cases.check_public_key,
    "p256.ecdh": cases.ecdh,
    "p256.sign": cases.sign,
    "p256.verify": cases.verify,
    "sha256": cases.sha256,
    "sha256.block": cases.sha256_block,
    "hmac_sha256": cases.hmac_sha256,
    **{f"p256.field.{k}": cases.field_kernel(k) for k in ("mul", "sqr", "add", "sub")},
}

_GROUPS = {
    "p256.all": ("p256.keygen", "p256.ecdh", "p256.sign", "p256.verify", "sha256"),
    "p256.verify+sha256": ("p256.verify", "sha256"),
}

NAMES = (*_CASES, *_GROUPS)

_HASH_FUNCTIONS = [
    f"mote_{name}{form}"
    for name in ("sha256", "hmac_sha256")
    for form in ("", "_init", "_update", "_final")
]
FUNCTIONS = (*function_names(P256), *_HASH_FUNCTIONS, *kernel_names(P256))
"""Everything that a case may call."""


@dataclass(frozen=True)
class Figures:
    """One row. A metric that does not apply is None."""

    name: str
    cycles: int | None = None
    flash: int | None = None
    ram: int | None = None


def select_names(only: str | None) -> Sequence[str]:
    """Return the rows that a comma-separated list asks for, or all of them."""
    if only is None:
        return NAMES
    names = list(dict.fromkeys(name.strip() for name in only.split(",")))
    for name in names:
        if name not in NAMES:
            raise UserError(f"unknown benchmark {name!r}: choose from {', '.join(NAMES)}")
    return names


class Bench:
    def __init__(self, target: Target, profile: str = "fast", root: Path | None = None) -> None:
        if profile not in PROFILES:
            raise UserError(f"unknown profile {profile!r}: choose from {', '.join(PROFILES)}")
        self.build = Build(target.name, root=root or library_root())
        self.device = Device.with_functions(target, FUNCTIONS, self.build)
        self._runs: dict[str, tuple[int, int]] = {}

    def _cycles_and_stack(self, name: str) -> tuple[int, int]:
        if name not in self._runs:
            varies = name == "p256.verify"
            random = Random(name)
            samples = _VARIABLE_TIME_SAMPLES if varies else _CONSTANT_TIME_SAMPLES
            runs, matched = zip(
                *(_CASES[name](self.device, random) for _ in range(samples)), strict=True
            )
            if not all(matched):
                raise CheckError(f"{name} differs from the reference")
            if not varies and len({run.path for run in runs}) > 1:
                raise CheckError(f"the instruction path of {name} depends on its inputs")
            mean = round(sum(run.cycles for run in runs) / samples)
            self._runs[name] = mean, max(run.stack_bytes for run in runs)
        return self._runs[name]

    def measure(self, name: str) -> Figures:
        """Return a row. Raises CheckError unless every result matched the reference."""
        if name in _GROUPS:
            flash, static = footprint(self.build, _GROUPS[name])
            stack = max(self._cycles_and_stack(member)[1] for member in _GROUPS[name])
            return Figures(name, flash=flash, ram=static + stack)
        cycles, stack = self._cycles_and_stack(name)
        if name == "sha256.block":
            whole = self.measure("sha256")
            return Figures(name, cycles, whole.flash, whole.ram)
        if ".field." in name:
            return Figures(name, cycles)
        flash, static = footprint(self.build, [name])
        return Figures(name, cycles, flash, static + stack)
