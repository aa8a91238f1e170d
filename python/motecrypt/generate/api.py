"""Each curve's public header and entry points, which open a job and call the shared protocols."""

from dataclasses import dataclass

from motecrypt.curves import Curve
from motecrypt.generate.layout import job_bytes
from motecrypt.generate.text import header, labelled
from motecrypt.generate.weierstrass import FORMULA_SETS


@dataclass(frozen=True)
class _Call:
    """A long operation. Parameters are named here, and declared in _declarations."""

    name: str
    job: str
    formulas: str
    outputs: tuple[str, ...]
    inputs: tuple[str, ...]
    contract: str


_CALLS = (
    _Call(
        "keygen",
        "comb",
        "comb",
        ("private_key", "public_key"),
        ("rng",),
        "Makes a key pair. rng must not be null.",
    ),
    _Call(
        "public_key",
        "comb",
        "comb",
        ("public_key",),
        ("private_key", "rng"),
        "Derives the public key of a private key.",
    ),
    _Call(
        "ecdh",
        "ladder",
        "ladder",
        ("secret",),
        ("private_key", "peer", "rng"),
        "Validates peer and gives the shared x coordinate. Hash it before using it as a key.",
    ),
    _Call(
        "sign",
        "sign",
        "comb",
        ("signature",),
        ("private_key", "digest", "digest_len", "rng"),
        "Signs a digest: exactly RFC 6979 where rng is null, and hedged where it is not.",
    ),
    _Call(
        "verify",
        "verify",
        "verify",
        (),
        ("signature", "public_key", "digest", "digest_len"),
        "Validates the key and gives MOTE_OK for a good signature. Its time varies.",
    ),
)


def _sizes(curve: Curve) -> dict[str, int]:
    return {
        "private_key": curve.order_bytes,
        "public_key": 1 + 2 * curve.field_bytes,
        "secret": curve.field_bytes,
        "signature": 2 * curve.order_bytes,
    }


def _declarations(curve: Curve, call: _Call) -> tuple[list[str], list[str]]:
    """Return the C declarations of a call's outputs and inputs."""
    sizes = _sizes(curve) | {"peer": _sizes(curve)["public_key"]}
    others = {
        "rng": "const mote_rng *rng",
        "digest": "const uint8_t *digest",
        "digest_len": "size_t digest_len",
    }
    return (
        [f"uint8_t {name}[{sizes[name]}]" for name in call.outputs],
        [others.get(name) or f"const uint8_t {name}[{sizes[name]}]" for name in call.inputs],
    )


def _prototype(name: str, parameters: list[str]) -> str:
    line = f"mote_status {name}({', '.join(parameters)})"
    if len(line) <= 98:
        return line
    return f"mote_status {name}(\n    " + ",\n    ".join(parameters) + ")"


def _prototypes(curve: Curve, call: _Call) -> tuple[str, str, str]:
    """Return the blocking, start and step prototypes."""
    name = f"mote_{curve.name}_{call.name}"
    outputs, inputs = _declarations(curve, call)
    job = f"{name}_job *job"
    return (
        _prototype(name, outputs + inputs),
        _prototype(f"{name}_start", [job, *inputs]),
        _prototype(f"{name}_step", [job, *outputs]),
    )


def _check_prototype(curve: Curve) -> str:
    parameter = f"const uint8_t public_key[{_sizes(curve)['public_key']}]"
    return _prototype(f"mote_{curve.name}_check_public_key", [parameter])


def public_header(curve: Curve) -> str:
    sizes = "\n".join(
        f"#define MOTE_{curve.name.upper()}_{name.upper()}_SIZE {size}"
        for name, size in _sizes(curve).items()
    )
    blocking, stepped = [], []
    for call in _CALLS:
        whole, start, step = (f"MOTE_MUST_CHECK\n{text};\n" for text in _prototypes(curve, call))
        blocking.append(f"/* {call.contract} */\n{whole}")
        stepped.append(
            f"typedef struct {{\n    MOTE_JOB_STORAGE({job_bytes(curve, call.job)});\n"
            f"}} mote_{curve.name}_{call.name}_job;\n{start}{step}"
        )
    newline = "\n"
    body = f"""
#include "motecrypt/common.h"

#ifdef __cplusplus
extern "C" {{
#endif

/* Values are big-endian and of fixed width. A public key is 04 || X || Y, and a signature r || s.
 * Outputs may overlap inputs, and are zeroed on any error. Time is the same for all secrets.
 * With an rng, coordinates are randomised. */
{sizes}

/* Gives MOTE_OK for a point on the curve, and MOTE_BAD_PUBLIC_KEY for anything else. */
MOTE_MUST_CHECK
{_check_prototype(curve)};

{newline.join(blocking)}
/* The same operations in steps. start copies the inputs and gives MOTE_OK if it accepts them, which
 * says nothing of the result. step gives MOTE_AGAIN until it writes the outputs and wipes the job.
 * After a refused start, step repeats the error. job is never null, and rng must outlive it.
 * To abort, call mote_wipe on the job. */
{newline.join(stepped)}
#ifdef __cplusplus
}}
#endif
"""
    return header(f"{curve.title}.", f"MOTECRYPT_{curve.name.upper()}_H", body)


def _entry_points(curve: Curve, call: _Call) -> str:
    whole, start, step = _prototypes(curve, call)
    widths = {
        "private_key": curve.order_bytes,
        "signature": curve.order_bytes,
        "public_key": curve.field_bytes,
        "secret": curve.field_bytes,
    }
    inputs = "".join(f", {name}" for name in call.inputs)
    outputs = "".join(f", {name}, {widths[name]}" for name in call.outputs)
    return f"""{whole} {{
    mote_{curve.name}_{call.name}_job job;
    mote_engine *e = open_{call.formulas}(&job, sizeof job);
    e->blocking = true;
    (void)mote_{call.name}_start(e{inputs});
    return mote_{call.name}_step(e{outputs});
}}

{start} {{
    return mote_{call.name}_start(open_{call.formulas}(job, sizeof *job){inputs});
}}

{step} {{
    return mote_{call.name}_step((mote_engine *)job{outputs});
}}
"""


def _opener(curve: Curve, formulas: str) -> str:
    uses_comb = formulas in ("comb", "verify")
    comb = f"    e->comb = MOTE_FLASH_ADDRESS(mote_{curve.name}_comb);\n" if uses_comb else ""
    return f"""mote_formulas FORMULAS({formulas});

static mote_engine *open_{formulas}(void *job, uint16_t size) {{
    const mote_flash constants = MOTE_FLASH_ADDRESS(mote_{curve.name}_constants);
    mote_engine *e = mote_job_open(job, size, FORMULAS({formulas}), constants);
{comb}    return e;
}}
"""


def entry_source(curve: Curve, tuned: str) -> str:
    """Return the entry points. They use the curve's own formulas where `tuned` is true."""
    parts = [
        f"""#include "generated/curves/{curve.name}.h"

#include "protocol/protocols.h"

#if {tuned}
#define FORMULAS(set) mote_{curve.name}_##set##_formulas
#else
#define FORMULAS(set) mote_portable_##set##_formulas
#endif

extern const uint8_t mote_{curve.name}_constants[];
extern const uint8_t mote_{curve.name}_comb[];
""",
        *(_opener(curve, formulas) for formulas in FORMULA_SETS),
        f"""{_check_prototype(curve)} {{
    struct {{
        MOTE_JOB_STORAGE({job_bytes(curve, "check")});
    }} job;
    return mote_check_public_key(open_check(&job, sizeof job), public_key);
}}
""",
        *(_entry_points(curve, call) for call in _CALLS),
    ]
    return labelled(f"{curve.title}: entry points.", "\n".join(parts))
