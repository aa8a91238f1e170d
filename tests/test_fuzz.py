"""The parsers under libFuzzer, ASan and UBSan. The targets in fuzz/ compare them with OpenSSL."""

import subprocess
from pathlib import Path
from random import Random

import pytest
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicNumbers

from motecrypt import reference, rsa_format
from motecrypt.curves import P256
from motecrypt.objects import compiled
from motecrypt.sources import library_root, source_files
from motecrypt.tools import run_tool, scratch_folder
from support.host import SANITIZERS, WARNINGS
from support.mutants import mutant_library
from support.parties import spki_of
from support.rsa import sample_key
from support.rsa_der import both_forms, odd_number

TARGETS = Path(__file__).with_name("fuzz")
DER, IMPORT = "encoding/der.c", "protocol/import.c"
DER_TEXT, IMPORT_TEXT = "encoding/der_template.h", "protocol/import_template.h"
WIDE_DER = "encoding/der_wide.c"
RSA_DER, RSA_IMPORT, RSA_KEY = "encoding/rsa_der.c", "rsa/rsa_import.c", "rsa/key.c"
# Only these guide the fuzzer: tracing the arithmetic too would slow it and teach it nothing.
PARSERS = {
    "public_key": (DER, IMPORT),
    "signature": (DER, IMPORT),
    "wide_signature": (WIDE_DER,),
    "rsa_der": (RSA_DER, RSA_IMPORT, RSA_KEY),
    "rsa_stored": (RSA_KEY,),
}
CLANG = ("clang", "-O1", "-g1", *WARNINGS, *SANITIZERS, "-DMOTE_CHECK_CONTRACTS")
SMALL = "-DMOTE_PROFILE_SMALL"


def plain_object(source):
    return compiled((*CLANG, f"-I{library_root()}"), source, library_root())


def build(target, root, *options):
    program, parsers = scratch_folder() / target, PARSERS[target]
    others = (
        plain_object(path)
        for path in source_files(library_root(), [P256], [".c"])
        if str(path.relative_to(library_root())) not in parsers
    )
    if target == "wide_signature":
        target, others = "signature", [root / "generated/curves/b571_der.c"]
        options = (*options, "-DWIDE")
    sources = (TARGETS / f"{target}.c", *(root / parser for parser in parsers), *others)
    run_tool(
        *CLANG, *options, "-fsanitize=fuzzer", f"-I{root}", *sources, "-lcrypto", "-o", program
    )
    return program


def rsa_seeds(target, random):
    keys = [
        RSAPublicNumbers(e, odd_number(random, bits))
        for bits, e in ((1024, 3), (1025, 65537), (2047, 2**32 - 1), (4096, 0x81))
    ]
    if target == "rsa_stored":
        return [*map(rsa_format.public_key, keys), rsa_format.private_key(sample_key(1024))]
    # In a key of a few bytes, most changes fall on the structure.
    return [der for key in (*keys, RSAPublicNumbers(3, 187)) for der in both_forms(key.n, key.e)]


def seeds(target):
    """Yield well-formed inputs only. The fuzzer must find the others."""
    random = Random(target)
    if target.startswith("rsa"):
        yield from rsa_seeds(target, random)
        return
    if width := {"signature": 32, "wide_signature": 72}.get(target):
        for r in (0, 1, width - 1, width):
            for s in (1, width - 16, width):
                halves = (random.randbytes(size).rjust(width, b"\0") for size in (r, s))
                yield reference.signature_to_der(b"".join(halves))
        return
    for _ in range(3):
        point = reference.public_key(random.randbytes(32))
        compressed = bytes([2 + point[-1] % 2]) + point[1:33]
        yield from (point, point[1:], compressed, spki_of(point), spki_of(compressed))


def fuzz(program, runs, folder):
    """A failing input is left in folder, and the report names it."""
    corpus = folder / "corpus"
    corpus.mkdir()
    for index, seed in enumerate(seeds(program.name)):
        (corpus / str(index)).write_bytes(seed)
    longest = 1200 if program.name.startswith("rsa") else 400
    options = ("-seed=1", f"-runs={runs}", f"-max_len={longest}", "-len_control=20", "-timeout=25")
    command = (program, *options, f"-artifact_prefix={folder}/", corpus)
    return subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)


QUICK = {
    "public_key": 5_000,
    "signature": 200_000,
    "rsa_der": 20_000,
    "rsa_stored": 10_000,
    "wide_signature": 50_000,
}
LONG = {
    "public_key": 300_000,
    "signature": 10_000_000,
    "rsa_der": 200_000,
    "rsa_stored": 50_000,
    "wide_signature": 1_000_000,
}


@pytest.mark.full
@pytest.mark.parametrize(
    ("target", "runs", "options"),
    [
        *((target, runs, ()) for target, runs in QUICK.items()),
        *(pytest.param(*campaign, (), marks=pytest.mark.full) for campaign in LONG.items()),
        pytest.param("public_key", 30_000, (SMALL,), marks=pytest.mark.full),
    ],
    ids=lambda value: "".join(value) if isinstance(value, tuple) else str(value),
)
def test_the_parsers_agree_with_openssl(target, runs, options, tmp_path):
    result = fuzz(build(target, library_root(), *options), runs, tmp_path)
    assert result.returncode == 0, result.stderr[-4000:]
    assert f"Done {runs} runs" in result.stderr


def fault(name, *details, quick=False):
    return pytest.param(*details, id=name, marks=() if quick else pytest.mark.full)


@pytest.mark.parametrize(
    ("target", "file", "old", "new"),
    [
        fault(
            "needless zero", "signature", DER_TEXT, "*++in < SIGN_BIT", "++in == NULL", quick=True
        ),
        fault("negative", "signature", DER_TEXT, " || in[0] >= SIGN_BIT", ""),
        fault("trailing bytes", "signature", DER_TEXT, "return left == 0", "return true"),
        fault("read past the end", "signature", DER_TEXT, " || len > left", ""),
        fault("not zeroed", "signature", DER_TEXT, "halves[i] : 0", "halves[i] : signature[i]"),
        fault("any prefix", "public_key", IMPORT_TEXT, "in[0] == ODD_Y", "in[0] != 0", quick=True),
        fault("other curve", "public_key", DER_TEXT, "i < algorithm_len", "i < algorithm_len - 8"),
        fault("unused bits", "public_key", DER_TEXT, " && der[bits + HEAD(len - bits)] == 0", ""),
        fault("needless long form", "wide_signature", WIDE_DER, "> 130", "> 129"),
        fault("any long form", "wide_signature", DER_TEXT, "== ONE_BYTE_FOLLOWS", "> SIGN_BIT"),
        fault("wrong root", "public_key", IMPORT, "e->part == ODD_Y", "e->part == EVEN_Y"),
        fault(
            "rsa trailing bytes",
            "rsa_der",
            RSA_DER,
            "len == rest->len",
            "len <= rest->len",
            quick=True,
        ),
        fault("rsa read past the end", "rsa_der", RSA_DER, " || digits > rest->len", ""),
        fault("rsa negative", "rsa_der", RSA_IMPORT, "return first < 0x80", "return true"),
        fault("rsa wrong constant", "rsa_der", RSA_IMPORT, "<= SQUARINGS", "< SQUARINGS"),
        fault(
            "rsa cut short", "rsa_stored", RSA_KEY, "key_size >= needed", "key_size + 1 >= needed"
        ),
    ],
)
def test_a_planted_fault_is_found(target, file, old, new, tmp_path):
    result = fuzz(build(target, mutant_library(file, old, new)), 10 * QUICK[target], tmp_path)
    assert result.returncode != 0
    assert "oracle failed" in result.stderr or "buffer-overflow" in result.stderr
    assert list(tmp_path.glob("crash-*"))
