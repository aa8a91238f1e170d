"""Compiles and runs the examples of docs/rsa.md, and checks its table of sizes."""

import re
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding

from motecrypt import rsa_format
from motecrypt.simulate.device import TAPE_RNG
from motecrypt.sources import library_root, source_files
from motecrypt.tools import run_tool
from support.paddings import key_of

MANUAL = (Path(__file__).parents[1] / "docs" / "rsa.md").read_text()

MAIN = """
#include <assert.h>
#include <string.h>

int main(void) {
    static uint8_t workspace[MOTE_RSA_PRIVATE_WORKSPACE_SIZE(2048)];
    uint8_t text[256], key[16], digest[32];
    mote_rsa_context rsa;
    harness_tape.calls_left = 255;

    assert(check_image(image, sizeof image, pss) == MOTE_OK);
    assert(check_image(image, sizeof image - 1, pss) == MOTE_BAD_SIGNATURE);

    assert(wrap_key(text, image, der, sizeof der, &harness_rng) == MOTE_OK);
    assert(unwrap_key(key, text, &harness_rng) == MOTE_OK && memcmp(key, image, 16) == 0);

    mote_sha256(digest, image, sizeof image);
    mote_rsa_init(&rsa, workspace, sizeof workspace);
    assert(mote_rsa_use_key(&rsa, device_key, sizeof device_key) == MOTE_OK);
    assert(sign_in_steps(&rsa, text, digest, &harness_rng) == MOTE_OK);
    assert(memcmp(text, pkcs1, 256) == 0);
    return 0;
}
"""


def array(name, data):
    return f"static const uint8_t {name}[] = {{{', '.join(map(str, data))}}};\n"


def size_checks():
    rows = re.findall(r"^\| `(\w+_SIZE\(bits.*?)` \|(.*)\|$", MANUAL, re.MULTILINE)
    assert len(rows) == 5
    for macro, cells in rows:
        for bits, size in zip((1024, 2048, 3072, 4096), cells.split("|"), strict=True):
            value = f"MOTE_RSA_{macro.replace('bits', str(bits))}"
            yield f'_Static_assert({value} == {size.replace(",", "")}, "");\n'
    yield '_Static_assert(MOTE_RSA_OAEP_MAX_MESSAGE_SIZE(2048, 32) == 190, "");\n'


@pytest.mark.full
def test_the_examples_run(tmp_path):
    key, image, sha256 = key_of(2048), b"an image of a firmware", hashes.SHA256()
    for name, stored in [
        ("trusted_key", rsa_format.public_key(key.public_numbers)),
        ("device_key", rsa_format.private_key(key.numbers)),
    ]:
        (tmp_path / f"{name}.h").write_text(array(name, stored))
    der = (serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    parts = [
        *re.findall(r"```c\n(.*?)```", MANUAL, re.DOTALL),
        *size_checks(),
        TAPE_RNG.read_text(),
        array("image", image),
        array("pss", key.openssl.sign(image, padding.PSS(padding.MGF1(sha256), 32), sha256)),
        array("pkcs1", key.openssl.sign(image, padding.PKCS1v15(), sha256)),
        array("der", key.openssl.public_key().public_bytes(*der)),
        MAIN,
    ]
    (tmp_path / "main.c").write_text("".join(parts))
    sources = (tmp_path / "main.c", *source_files(library_root(), (), (".c",)))
    program = tmp_path / "examples"
    run_tool("cc", "-Wall", "-Wextra", "-Werror", f"-I{library_root()}", *sources, "-o", program)
    run_tool(program)
