"""figures.json: every measured row, with a fingerprint of the sources that it was measured on."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from motecrypt.bench import account, classes
from motecrypt.bench.figures import Figures
from motecrypt.bench.pages.compilers import Versions
from motecrypt.bench.pages.plan import Key
from motecrypt.bench.row import Row
from motecrypt.bench.rows import find_row
from motecrypt.bench.study import Results, study_sources
from motecrypt.bench.workload import model_rows
from motecrypt.binary_curves import BINARY_CURVES
from motecrypt.curves import CURVES
from motecrypt.generate import CPUS
from motecrypt.simulate.rv64i import RV64I
from motecrypt.simulate.targets import TARGETS, Target
from motecrypt.sources import studies_root

VERSION = 1

KNOWN_TARGETS = TARGETS | {RV64I.name: RV64I}

_COMMENT = re.compile(rb"/\*.*?\*/", re.DOTALL)
_SOURCE_SUFFIXES = (".c", ".h", ".S", ".asm", ".inc", ".py")


def _word(*words: str) -> str:
    return rf"(?<![a-z0-9])({'|'.join(words)})(?![a-z0-9])"


# Families of code, by words in rows' and files' names. A file counts for the rows that may run all
# of its families: b163_ecies.c is of three, and a file that any row may run is of none.
_FAMILIES = {
    "rsa": "rsa|modexp",
    "aes": "aes|cipher/",
    "derivation": "sha1|sha224|hkdf|drbg|random/",
    "curves": "curves?/|protocol/|entries/",
    "prime": "small/|" + _word("prime", *(curve.name for curve in CURVES)),
    "binary": _word("binary", r"gf\d+", "poly(nomials?)?", *(c.name for c in BINARY_CURVES)),
    "encryption": _word("encryption", "secret_points"),
    "elgamal": "elgamal|embedding|secret_(sum|lift|roots)",
    "ecies": "ecies",
    "sts": _word("sts"),
    "hardened": "hardened",
    "accelerator": "accelerator",
    "extension": "mulacc|bitserial",
}
_ALSO_RUN = {
    "prime": ("curves",),
    "binary": ("curves",),
    "elgamal": ("encryption",),
    "ecies": ("encryption", "aes", "derivation"),
    "sts": ("aes", "derivation"),
}


@dataclass(frozen=True)
class Entry:
    sources: str
    figures: Figures | None
    """None for a row that does not fit the part."""


Record = Mapping[Key, Entry]


def results_of(record: Record) -> Results:
    """Return the fast profile's figures, as the studies take them."""
    return {
        (key.target, key.name): entry.figures
        for key, entry in record.items()
        if key.profile == "fast" and entry.figures
    }


@cache
def _families(name: str) -> frozenset[str]:
    return frozenset(family for family, words in _FAMILIES.items() if re.search(words, name))


def _families_run(row: str) -> frozenset[str]:
    """A row that names no family, such as a study's, may run any prime curve."""
    named = _families(row) or frozenset({"prime"})
    return named.union(*(_ALSO_RUN.get(family, ()) for family in named))


@cache
def _library_files(cpu: str, families: frozenset[str], root: Path) -> tuple[Path, ...]:
    others = set(CPUS) - {cpu}
    return tuple(
        path
        for path in sorted(root.rglob("*"))
        if not others & {path.parent.name, path.stem}
        and _families(path.relative_to(root).as_posix()) <= families
    )


def library_files(key: Key, root: Path) -> tuple[Path, ...]:
    """Return the library's files that a row may run."""
    families = _families_run(key.name) | _families(key.profile)
    return _library_files(key.target.cpu, families, root)


@cache
def digest_of(files: tuple[Path, ...], studied: bool = False) -> str:
    digest = hashlib.sha256()
    for path in (*files, *(study_sources() if studied else ())):
        if path.suffix in _SOURCE_SUFFIXES:
            words = _COMMENT.sub(b" ", path.read_bytes()).split()
            digest.update(b" ".join([path.name.encode(), *words, b"\n"]))
    return digest.hexdigest()[:12]


def library_row(key: Key) -> Row | None:
    """Return the row of the library that a key runs, or None for a study's own."""
    name = key.name.removesuffix(classes.SUFFIX).removesuffix(account.SUFFIX)
    return find_row(name, key.target, key.profile)


def fingerprint(key: Key, root: Path) -> str:
    """Return a hash of the code that a row may run. C comments and white space do not count."""
    if key.target == RV64I:
        return digest_of(tuple(model_rows.sources()))
    row, files = library_row(key), library_files(key, root)
    if key.name.endswith(account.SUFFIX):
        return digest_of((*files, *account.rule_files()))
    if row and row.source and not row.source.is_relative_to(studies_root()):
        return digest_of((*files, row.source))
    return digest_of(files, studied=row is None or row.source is not None)


def as_text(record: Record, compilers: Versions) -> str:
    rows = (
        {"target": key.target.name, "profile": key.profile, "name": key.name}
        | {"sources": entry.sources, "metrics": entry.figures and entry.figures.metrics()}
        for key, entry in record.items()
    )
    lines = ",\n".join(map(json.dumps, rows))
    return (
        f'{{"version": {VERSION}, "compilers": {json.dumps(compilers)}, "rows": [\n{lines}\n]}}\n'
    )


def _figures(name: str, metrics: dict[str, int] | None) -> Figures | None:
    if metrics is None:
        return None
    extra = {metric: int(value) for metric, value in metrics.items()}
    cycles, flash, ram = (extra.pop(metric, None) for metric in ("cycles", "flash", "ram"))
    return Figures(name, cycles, flash, ram, extra)


def from_text(text: str, targets: Mapping[str, Target] = KNOWN_TARGETS) -> tuple[Record, Versions]:
    """Raises ValueError for anything but this version's record."""
    try:
        stored = json.loads(text)
        if stored["version"] != VERSION:
            raise ValueError(f"it has version {stored['version']}")
        record = {
            Key(targets[row["target"]], row["profile"], row["name"]): Entry(
                row["sources"], _figures(row["name"], row["metrics"])
            )
            for row in stored["rows"]
        }
        return record, dict(stored.get("compilers", {}))
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError("it lacks the expected fields") from error
