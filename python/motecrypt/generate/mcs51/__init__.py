"""The tuned back end for the 8051, as modules for SDCC's assembler."""

from collections.abc import Iterator, Mapping, Sequence

from motecrypt.curves import CURVES, Curve
from motecrypt.generate import weierstrass
from motecrypt.generate.backend import Backend
from motecrypt.generate.constants import Table, curve_tables
from motecrypt.generate.formula import Formula
from motecrypt.generate.layout import register_bytes
from motecrypt.generate.mcs51 import formulas, loops, mulacc, sha256, sha384
from motecrypt.generate.mcs51.divsteps import division_kernels
from motecrypt.generate.mcs51.field import Prime, field_kernels
from motecrypt.generate.mcs51.frame import CONVENTION, Frame
from motecrypt.generate.mcs51.isa import Routine, module
from motecrypt.generate.mcs51.lists import lists
from motecrypt.generate.mcs51.modular import modular_operations
from motecrypt.generate.mcs51.mulacc import montgomery
from motecrypt.generate.mcs51.mulacc.field import field_products
from motecrypt.generate.mcs51.polynomials import polynomial_kernels
from motecrypt.generate.mcs51.registers import register_operations
from motecrypt.generate.mcs51.rsa_blocks import block_kernels
from motecrypt.generate.mcs51.rsa_columns import column_kernels

TUNED_PRIMES = {
    prime.value: prime for prime in (Prime(160, 31, 1), Prime(192, 64, 1), Prime(224, 96, -1))
}

_RADIX = 1

_RARE_SETS = ("precomputed", "import", "hardened")
"""Their formulas get a module of their own, which most firmware then leaves out."""

_WORKSPACE = """\
; Each blocking call reserves its job here, and the linker overlays them: see port/cpus/mcs51.h.
\t.area MOTE_WORKSPACE (OVR,XDATA)
_mote_workspace::
\t.ds 0
"""

_Module = tuple[str, str, Sequence[Routine | Table | str]]


def _frame(curve: Curve) -> Frame:
    return Frame(f"mote_{curve.name}", curve.field_bytes)


def _curve_modules(curve: Curve) -> Iterator[_Module]:
    frame, sets = _frame(curve), weierstrass.formula_sets(curve)
    routines = {f: formulas.formula(frame, f, f"do_{f.name}") for f in weierstrass.members(sets)}
    common = weierstrass.members({name: sets[name] for name in sets if name not in _RARE_SETS})
    listed = lists(frame, [f for f in common if f.role not in weierstrass.IN_LOOPS])
    routines |= listed.entries

    def formula_routines(rare: bool) -> Iterator[Routine]:
        yield from (routine for f, routine in routines.items() if (f not in common) == rare)
        for name, items in sets.items():
            if (name in _RARE_SETS) == rare:
                numbered = {weierstrass.number(f): routines[f] for f in items}
                yield formulas.dispatcher(frame, name, numbered)

    kernels = field_kernels(frame, TUNED_PRIMES[curve.p], register_bytes(curve))
    constants, comb = curve_tables(curve, _RADIX)
    running = [formulas.leave(frame), listed.reader, *formula_routines(rare=False)]
    title = f"{curve.title} on the 8051"
    yield (
        curve.name,
        f"{title}: field kernels, formulas and constants.",
        [CONVENTION, *kernels, *running, *listed.columns, constants],
    )
    yield f"{curve.name}_rare", f"{title}: rarer formulas.", [*formula_routines(rare=True)]
    yield f"{curve.name}_comb", f"{title}: the base point's comb.", [comb]


def _modules() -> Iterator[_Module]:
    yield "kernels", "Loops that serve every curve, on the 8051.", loops.integer_kernels()
    yield "registers", "The engine's registers, on the 8051.", register_operations()
    yield "modular", "Arithmetic modulo any register, on the 8051.", modular_operations()
    yield "divide", "The kernels of division, on the 8051.", division_kernels()
    yield "scan", "Reading a table by a secret index, on the 8051.", [loops.table_scan()]
    yield "polynomial", "Loops that serve every binary field, on the 8051.", polynomial_kernels()
    yield "rsa_blocks", "The linear kernels of RSA, on the 8051.", block_kernels()
    yield "rsa_columns", "The columns of RSA's Montgomery product, on the 8051.", column_kernels()
    for name, kernel in (("sha256", sha256), ("sha384", sha384)):
        summary = f"SHA-{name[3:]}'s compression function on the 8051."
        yield name, summary, kernel.compression_routines()
    yield (
        "memory",
        "The 8051's stack and workspace.",
        [loops.wipe(), loops.wipe_stack(), _WORKSPACE],
    )
    for curve in CURVES:
        if curve.p in TUNED_PRIMES:
            yield from _curve_modules(curve)


def _replacements() -> Iterator[mulacc.Replacement]:
    yield from (montgomery.looped_row("kernels"), montgomery.columns("rsa_columns"))
    for curve in CURVES:
        if curve.p in TUNED_PRIMES:
            yield field_products(curve.name, _frame(curve), TUNED_PRIMES[curve.p])


def _sources() -> dict[str, str]:
    replacements = {item.module: item for item in _replacements()}
    files = {item.file: str(item) for item in replacements.values()}
    for name, summary, parts in _modules():
        switched = replacements[name].switched(parts) if name in replacements else parts
        files[f"{name}_mcs51.asm"] = module(f"{name}_mcs51", summary, switched)
    return files | {mulacc.SWITCH_FILE: mulacc.switch_file()}


def _formula_source(curve: Curve, name: str, items: Mapping[int, Formula]) -> str:
    frame = _frame(curve)
    routines = {
        number: formulas.formula(frame, item, f"{name}_do_{item.name}")
        for number, item in items.items()
    }
    parts = [*routines.values(), formulas.dispatcher(frame, name, routines)]
    return module(f"{curve.name}_{name}", f"{curve.title}: more formulas.", parts)


BACKEND = Backend(
    cpu="mcs51",
    radixes=dict.fromkeys(TUNED_PRIMES, _RADIX),
    small_primes=(),
    sources=_sources,
    formula_source=_formula_source,
)
