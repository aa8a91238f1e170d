"""The library's benchmark rows: what each runs, and what its sizes count."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from importlib import import_module
from random import Random

from motecrypt.api import function_names
from motecrypt.bench import binary_kernels, cases, inversion
from motecrypt.bench.row import Row
from motecrypt.bench.rsa_rows import rsa_rows
from motecrypt.bench.steps import longest_step
from motecrypt.binary_curves import BinaryCurve
from motecrypt.curves import ALL_CURVES, P256, SECP160R1, AnyCurve, Curve
from motecrypt.generate.calls import prefix
from motecrypt.simulate.device import Device
from motecrypt.simulate.port import port_of
from motecrypt.simulate.results import Run
from motecrypt.simulate.targets import CORES, TARGETS, Target

HASHES = ("sha256", "sha384")


_ROW_MODULES: tuple[str, ...] = (
    # Each exports ROWS, which serve every target. See Row in row.py.
    "cipher_rows",
    "derivation_rows",
    "sts_rows",
    "encryption_rows",
)

_OPERATIONS: dict[str, tuple[cases.Case, int | None]] = {
    "keygen": (cases.keygen, None),
    "public_key": (cases.public_key, None),
    "check_public_key": (cases.check_public_key, None),
    "import_public_key": (cases.import_public_key, 8),
    "ecdh": (cases.ecdh, None),
    "ecdh_cofactor": (cases.ecdh_cofactor, None),
    "sign": (cases.sign, None),
    "verify": (cases.verify, 12),
    "verify_precomputed": (cases.verify_precomputed, 12),
    "self_test": (cases.self_test, 1),
}


def _curve_rows(curve: AnyCurve, target: Target, profile: str) -> list[Row]:
    def named(*operations: str) -> list[str]:
        return [f"{curve.name}.{operation}" for operation in operations]

    def bound(case: cases.Case) -> Callable[[Device, Random], tuple[Run, bool]]:
        return lambda device, random: case(device, random, profile, curve)

    if profile == "hardened" and not curve.hardened:
        return []
    functions = function_names(curve, profile)
    rows = [
        Row(
            f"{curve.name}.{name}",
            bound(case),
            [prefix(curve, profile) + name],
            named(name),
            samples,
        )
        for name, (case, samples) in _OPERATIONS.items()
        if prefix(curve, profile) + name in functions
    ]
    steps = [f for f in functions if f.endswith(("_start", "_step"))]
    rows.append(Row(f"{curve.name}.longest_step", bound(longest_step), steps, samples=1))
    if isinstance(curve, BinaryCurve):
        rows += binary_kernels.rows(curve)
    elif profile == "fast" and (symbols := port_of(target).field_symbols(curve)):
        rows += [
            Row(f"{curve.name}.field.{k}", partial(cases.field_kernel, target, curve, k), symbols)
            for k in ("mul", "sqr", "add", "sub")
        ]
        rows.append(inversion.row(target, curve))
    main_calls = named("keygen", "ecdh", "sign", "verify")
    return [
        *rows,
        Row(f"{curve.name}.all", None, calls=[*main_calls, curve.hash]),
        Row(f"{curve.name}.verify+{curve.hash}", None, calls=[*named("verify"), curve.hash]),
    ]


def _hash_rows(name: str) -> list[Row]:
    parts, mac = [f"mote_{name}_{part}" for part in ("init", "update", "final")], f"hmac_{name}"
    return [
        Row(name, partial(cases.digest, name), [f"mote_{name}"], [name]),
        Row(f"{name}.block", partial(cases.hash_block, name), parts, [name]),
        Row(mac, partial(cases.mac, name), [f"mote_{mac}"], [mac]),
    ]


def _other_rows(target: Target, profile: str) -> list[Sequence[Row]]:
    modules = (import_module(f"motecrypt.bench.{name}") for name in _ROW_MODULES)
    return [rsa_rows(target, profile), *(module.ROWS for module in modules)]


@cache
def _rows(target: Target, profile: str) -> dict[str, Row]:
    return {
        row.name: row
        for group in (
            *(_curve_rows(curve, target, profile) for curve in ALL_CURVES),
            *map(_hash_rows, HASHES),
            *(() if profile == "hardened" else _other_rows(target, profile)),
        )
        for row in group
    }


def find_row(name: str, target: Target, profile: str) -> Row | None:
    return _rows(target, profile).get(name) if target.name in TARGETS | CORES else None


def is_tuned(target: Target, curve: AnyCurve) -> bool:
    """Return whether the CPU has kernels for this curve's field alone."""
    if isinstance(curve, BinaryCurve):
        return binary_kernels.is_tuned(target, curve)
    return bool(port_of(target).field_symbols(curve))


def main_curve(target: Target) -> Curve:
    """Return the curve that stands for a CPU: P-256, where it is tuned."""
    return SECP160R1 if target.cpu == "mcs51" else P256


def default_names(target: Target, profile: str, curves: Sequence[AnyCurve] | None) -> list[str]:
    """Return every row of these curves and their hashes: by default, of the main curve."""
    subjects = {
        name for curve in curves or [main_curve(target)] for name in (curve.name, curve.hash)
    }
    return [n for n in _rows(target, profile) if n.split(".")[0].removeprefix("hmac_") in subjects]
