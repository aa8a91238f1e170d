"""Measures the library in simulation. docs/performance.md gives the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from motecrypt.api import function_names
from motecrypt.bench import cases
from motecrypt.bench.footprint import footprint
from motecrypt.bench.steps import longest_step
from motecrypt.curves import P256
from motecrypt.errors import CheckError, UserError
from motecrypt.generate.calls import BY_NAME, prefix
from motecrypt.simulate.build import Build
from motecrypt.simulate.device import Device
from motecrypt.simulate.field import kernel_names
from motecrypt.simulate.targets import Target
from motecrypt.sources import library_root

PROFILES = ("fast", "small")

_CASES: dict[str, cases.Case] = {
    "p256.keygen": cases.keygen,
    "p256.public_key": cases.public_key,
    "p256.check_public_key": cases.check_public_key,
    "p256.import_public_key": cases.import_public_key,
    "p256.ecdh": cases.ecdh,
    "p256.sign": cases.sign,
    "p256.verify": cases.verify,
    "p256.verify_precomputed": cases.verify_precomputed,
    "p256.self_test": cases.self_test,
    "p256.longest_step": longest_step,
    "sha256": cases.sha256,
    "sha256.block": cases.sha256_block,
    "hmac_sha256": cases.hmac_sha256,
    **{f"p256.field.{k}": cases.field_kernel(k) for k in ("mul", "sqr", "add", "sub")},
}

# These rows give the mean of this many inputs. The rest must take one path on two inputs.
_SAMPLES = {
    "p256.verify": 12,
    "p256.verify_precomputed": 12,
    "p256.import_public_key": 8,
    "p256.self_test": 1,
    "p256.longest_step": 1,
}

_GROUPS = {
    "p256.all": ("p256.keygen", "p256.ecdh", "p256.sign", "p256.verify", "sha256"),
    "p256.verify+sha256": ("p256.verify", "sha256"),
}

NAMES = (*_CASES, *_GROUPS)
_SMALL_NAMES = tuple(n for n in NAMES if not n.startswith(("p256.field.", "p256.verify_pre")))

_HASH_FUNCTIONS = [
    f"mote_{name}{form}"
    for name in ("sha256", "hmac_sha256")
    for form in ("", "_init", "_update", "_final")
]
FUNCTIONS = (
    *function_names(P256),
    *function_names(P256, "small"),
    *_HASH_FUNCTIONS,
    *kernel_names(P256),
)
"""Everything that a case may call."""


def _functions_of(name: str, profile: str) -> Sequence[str]:
    call = BY_NAME.get(name.removeprefix("p256."))
    if call:
        return [prefix(P256, profile if profile in call.profiles else "fast") + call.name]
    if name == "p256.longest_step":
        return [f for f in function_names(P256, profile) if f.endswith(("_start", "_step"))]
    return kernel_names(P256) if ".field." in name else _HASH_FUNCTIONS


@dataclass(frozen=True)
class Figures:
    """One row. A metric that does not apply is None."""

    name: str
    cycles: int | None = None
    flash: int | None = None
    ram: int | None = None


def select_names(only: str | None, profile: str = "fast") -> Sequence[str]:
    """Return the rows that a comma-separated list asks for, or all of a profile's."""
    if profile not in PROFILES:
        raise UserError(f"unknown profile {profile!r}: choose from {', '.join(PROFILES)}")
    offered = NAMES if profile == "fast" else _SMALL_NAMES
    names = offered if only is None else list(dict.fromkeys(map(str.strip, only.split(","))))
    for name in names:
        if name not in offered:
            raise UserError(f"unknown benchmark {name!r}: choose from {', '.join(offered)}")
    return names


class Bench:
    def __init__(self, target: Target, profile: str = "fast", root: Path | None = None) -> None:
        self.profile = profile
        self.build = Build(target.name, root=root or library_root())
        self.target = target
        self._runs: dict[str, tuple[int, int]] = {}

    def device_for(self, *names: str) -> Device:
        """Return a device with what these rows call, and no more, so that small parts hold it."""
        used = ["mote_sha256", *(n for name in names for n in _functions_of(name, self.profile))]
        return Device.with_functions(self.target, used, self.build)

    def _cycles_and_stack(self, name: str) -> tuple[int, int]:
        if name not in self._runs:
            device, random = self.device_for(name), Random(name)
            samples = _SAMPLES.get(name, 2)
            runs, matched = zip(
                *(_CASES[name](device, random, self.profile) for _ in range(samples)), strict=True
            )
            if not all(matched):
                raise CheckError(f"{name} differs from the reference")
            if name not in _SAMPLES and len({run.path for run in runs}) > 1:
                raise CheckError(f"the instruction path of {name} depends on its inputs")
            mean = round(sum(run.cycles for run in runs) / samples)
            self._runs[name] = mean, max(run.stack_bytes for run in runs)
        return self._runs[name]

    def measure(self, name: str) -> Figures:
        """Return a row. Raises CheckError unless every result matched the reference."""
        if name in _GROUPS:
            flash, static = footprint(self.build, _GROUPS[name], self.profile)
            stack = max(self._cycles_and_stack(member)[1] for member in _GROUPS[name])
            return Figures(name, flash=flash, ram=static + stack)
        cycles, stack = self._cycles_and_stack(name)
        if name == "sha256.block":
            whole = self.measure("sha256")
            return Figures(name, cycles, whole.flash, whole.ram)
        if ".field." in name or name == "p256.longest_step":
            return Figures(name, cycles)
        flash, static = footprint(self.build, [name], self.profile)
        return Figures(name, cycles, flash, static + stack)
