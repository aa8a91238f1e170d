"""The C that all curves share, and each curve's tables for the portable back end."""

from collections.abc import Iterable

from motecrypt.curves import Curve
from motecrypt.generate import hardened, weierstrass
from motecrypt.generate.backend import switch
from motecrypt.generate.bytecode import Opcode, Request
from motecrypt.generate.constants import (
    CONSTANTS,
    PARAMETERS,
    Table,
    curve_tables,
    element_macro,
    element_row,
    hex_rows,
    portable_radix,
    sha256_tables,
)
from motecrypt.generate.formula import Formula, Operation
from motecrypt.generate.layout import KEY_CANDIDATES, Register, register_bytes
from motecrypt.generate.text import header, labelled

_CALLS = {
    "mul": "mote_mod_mul(e, {0}, {1}, {2});",
    "sqr": "mote_mod_mul(e, {0}, {1}, {1});",
    "add": "mote_mod_add(e, {0}, {1}, {2});",
    "sub": "mote_mod_sub(e, {0}, {1}, {2});",
    "reduce": "mote_copy(e, {0}, {1}, 1);",
    "choose": "mote_choose(e, {0}, {1}, {2}, mask);",
    "swap": "mote_swap(e, {0}, {1}, mask);",
}


def formula_number(item: Formula) -> str:
    return f"MOTE_FORMULA_{item.role.upper()}"


def _enum(comment: str, members: Iterable[str]) -> str:
    return f"/* {comment} */\nenum {{\n    " + ",\n    ".join(members) + "\n};\n"


def layout_header() -> str:
    registers = [f"MOTE_{name} = {index.value}" for name, index in Register.__members__.items()]
    enums = [
        _enum("Registers. Jobs that never meet share indices.", registers),
        _enum("Sizes.", [f"MOTE_KEY_CANDIDATES = {KEY_CANDIDATES}"]),
        _enum(
            "A curve's 16-bit parameters, in flash.",
            [*(f"MOTE_PARAMETER_{name}" for name in PARAMETERS), "MOTE_PARAMETERS"],
        ),
        _enum(
            "The constants that follow them, a register wide each.",
            (f"MOTE_CONSTANT_{name}" for name in CONSTANTS),
        ),
        _enum("Byte-code instructions.", (f"MOTE_OPCODE_{item.name}" for item in Opcode)),
        _enum(
            "What a program may ask of its caller with an EXIT.",
            (f"MOTE_REQUEST_{item.name} = {item.value}" for item in Request),
        ),
        _enum(
            "Formulas. Each may overwrite the registers up to T3.",
            (f"/* {item.summary} */\n    {formula_number(item)}" for item in weierstrass.NUMBERED),
        ),
    ]
    return header("The engine's numbering.", "MOTE_GENERATED_LAYOUT_H", "\n".join(enums))


def hardened_header() -> str:
    registers = (f"MOTE_{item.name} = {item.value}" for item in hardened.HardenedRegister)
    parameters = [f"MOTE_HARDENED_{name}" for name in (*hardened.PARAMETERS, "PARAMETERS")]
    enums = [
        _enum("Registers after K. A share takes two.", registers),
        _enum("A curve's table starts with 16-bit values.", parameters),
        _enum(
            "The numbers that follow them, a register wide each.",
            (f"MOTE_NUMBER_{name}" for name in hardened.NUMBERS),
        ),
        _enum(
            "Added to an index for KEY, these choose a blinding.",
            ("MOTE_FOR_KEY", "MOTE_FOR_NONCE"),
        ),
    ]
    summary = "The hardened profile's numbering."
    return header(summary, "MOTE_GENERATED_HARDENED_H", "\n".join(enums))


def _statement(operation: Operation) -> str:
    registers = [r for r in (operation.result, *operation.operands) if r is not None]
    return "    " + _CALLS[operation.kind].format(*(f"MOTE_{r.name}" for r in registers))


def _takes_mask(item: Formula) -> bool:
    return any(operation.kind in ("choose", "swap") for operation in item.operations)


def _function(item: Formula) -> str:
    mask = ", mote_word mask" if _takes_mask(item) else ""
    body = "\n".join(map(_statement, item.operations)) or "    (void)e;"
    return (
        f"/* {item.summary} */\nstatic void run_{item.name}(mote_engine *e{mask}) {{\n{body}\n}}\n"
    )


def formulas_prototype(name: str) -> str:
    """Return the declaration of a mote_formulas function. SDCC refuses one by that typedef."""
    return f"void {name}(mote_word *, uint8_t, mote_word, mote_engine *);"


def _dispatcher(name: str, items: tuple[Formula, ...]) -> str:
    cases = "".join(
        f"    case {formula_number(item)}:\n"
        f"        run_{item.name}(e{', mask' if _takes_mask(item) else ''});\n"
        "        break;\n"
        for item in items
    )
    return f"""{formulas_prototype(name)}
void {name}(
    mote_word *file, uint8_t formula, mote_word mask, mote_engine *e) {{
    (void)file;
    (void)mask;
    mote_load_constant(e, MOTE_MODULUS, MOTE_CONSTANT_P);
    switch (formula) {{
{cases}    default:
        MOTE_REQUIRE(false);
    }}
}}
"""


def _dispatcher_name(kind: str, a: int, lucas: bool) -> str:
    family = "portable" if a else "portable_a0"
    return f"mote_{family}_{'lucas' if kind == 'import' and lucas else kind}_formulas"


def _sets_source(sets: weierstrass.FormulaSets) -> str:
    parts = [
        '#include "field/modular.h"\n#include "port/contract.h"\n',
        *map(_function, weierstrass.members(sets)),
        *(_dispatcher(name, items) for name, items in sets.items()),
    ]
    return "\n".join(parts)


def set_source(name: str, items: tuple[Formula, ...]) -> str:
    """Return C for the function name, which runs a set of formulas."""
    return _sets_source({name: items})


def formulas_files(a: int) -> dict[str, str]:
    """Return the formulas' files. SDCC links whole files, so those of two combs stand apart."""
    sets = {
        _dispatcher_name(kind, a, lucas): items
        for lucas in (False, True)
        for kind, items in weierstrass.formula_sets_for(a, lucas, cheap_squares=False).items()
    }
    apart = _dispatcher_name("precomputed", a, lucas=False)
    stem = "formulas" if a else "formulas_a0"
    where = f"for a = {a}, on portable field arithmetic."
    return {
        f"{stem}_precomputed.c": labelled(
            f"The formulas of verify_precomputed {where}", _sets_source({apart: sets.pop(apart)})
        ),
        f"{stem}.c": labelled(f"The point formulas {where}", _sets_source(sets)),
    }


def c_array(table: Table) -> str:
    lines = [f"const uint8_t {table.symbol}[{table.size}] MOTE_IN_FLASH({table.symbol}) = {{"]
    for caption, data in table.pieces:
        rows = [f"    {row}," for row in hex_rows(data)]
        lines += (
            [f"{rows[0]} /* {caption} */"] if len(data) == 2 else [f"    /* {caption} */", *rows]
        )
    return "\n".join([*lines, "};\n"])


def _comb_array(table: Table, width: int) -> str:
    data = b"".join(entry for _, entry in table.pieces)
    body = "\n".join(element_row(data[at : at + width]) for at in range(0, len(data), width))
    return f"""{element_macro(width)}
/* Each entry's x and doubled y. */
const uint8_t {table.symbol}[{table.size}] MOTE_IN_FLASH({table.symbol}) = {{
{body}
}};
"""


def tables_source(curve: Curve) -> str:
    """Return the curve's tables for every CPU whose back end brings none."""
    constants, comb = curve_tables(curve, portable_radix(curve))
    arrays = f"{c_array(constants)}\n{_comb_array(comb, register_bytes(curve))}"
    tuned = switch(curve, "TABLES")
    body = f'#include "port/flash.h"\n\n#ifndef {tuned}\n\n{arrays}\n#endif'
    return labelled(f"{curve.title}: tables for portable field arithmetic.", body)


def sha256_source() -> str:
    arrays = "\n".join(map(c_array, sha256_tables()))
    return labelled("SHA-256's constants.", f'#include "hash/sha256_internal.h"\n\n{arrays}')
