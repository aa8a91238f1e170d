"""The hardware's rows: their keys, their fingerprints, and measuring many of them."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from motecrypt.bench.pages.plan import Key
from motecrypt.bench.pages.record import Entry, digest_of, library_files
from motecrypt.hardware.family import TARGETS, family_of
from motecrypt.hardware.report.tables import is_call
from motecrypt.simulate.targets import CORES, MSP430, PART_OF_CORE, Target
from motecrypt.sources import library_root

PARTS = {name: Target(name, 0, 0, hertz=0, cpu="verilog") for name in TARGETS}


def keys(target: str, profile: str | None = None, only: str | None = None) -> list[Key]:
    return [Key(PARTS[target], *row) for row in family_of(target).select(profile, only)]


def every_key(targets: Iterable[str] = TARGETS) -> list[Key]:
    return [key for target in targets for key in keys(target)]


@cache
def _circuits(target: str) -> str:
    return repr([design.identity() for design in family_of(target).designs()])


def fingerprint(key: Key) -> str:
    """Return a hash of a target's Verilog, and of the library where the row runs it."""
    parts = [_circuits(key.target.name)]
    if key.target.name in CORES:
        extended = Key(PART_OF_CORE[key.target.name], "mulacc", key.name)
        parts.append(digest_of(library_files(extended, library_root())))
    elif key.target.name == "dropin" or is_call(key):
        parts.append(digest_of(library_files(Key(MSP430, "accelerator", "b163"), library_root())))
    return hashlib.sha256("".join(parts).encode()).hexdigest()[:12]


def measure(wanted: Sequence[Key]) -> Iterator[tuple[Key, Entry]]:
    """Yield the rows in order. Those of one configuration share its builds, and so take turns."""

    def entries(configuration: tuple[Target, str]) -> list[tuple[Key, Entry]]:
        family = family_of(configuration[0].name)
        own = [key for key in wanted if (key.target, key.profile) == configuration]
        return [(k, Entry(fingerprint(k), family.measure(k.profile, k.name))) for k in own]

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for found in pool.map(entries, dict.fromkeys((k.target, k.profile) for k in wanted)):
            yield from found
    finally:
        pool.shutdown(cancel_futures=True)
