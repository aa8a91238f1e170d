"""Flash and static RAM: an image that makes only some calls, less an image that makes none."""

from collections.abc import Sequence
from functools import cache

from motecrypt.simulate.build import Build
from motecrypt.simulate.image import Image

# Both images hold the caller's buffers, so that only the library's share is left.
_MAIN = """#define MOTE_PROFILE_{profile}
#include <motecrypt.h>
struct {{
    uint8_t private_key[32], public_key[65], signature[64], digest[32], secret[32];
    const mote_rng *rng;
    size_t len;
    mote_flash table;
}} v;
volatile mote_status status;
int main(void) {{
    {calls}
    return v.secret[0];
}}
"""

_CALLS = {
    "p256.keygen": "status = mote_p256_keygen(v.private_key, v.public_key, v.rng);",
    "p256.public_key": "status = mote_p256_public_key(v.public_key, v.private_key, v.rng);",
    "p256.check_public_key": "status = mote_p256_check_public_key(v.public_key);",
    "p256.ecdh": "status = mote_p256_ecdh(v.secret, v.private_key, v.public_key, v.rng);",
    "p256.sign": "status = mote_p256_sign(v.signature, v.private_key, v.digest, v.len, v.rng);",
    "p256.verify": "status = mote_p256_verify(v.signature, v.public_key, v.digest, v.len);",
    "p256.verify_precomputed": (
        "status = mote_p256_verify_precomputed(v.signature, v.table, v.digest, v.len);"
    ),
    "p256.import_public_key": (
        "status = mote_p256_import_public_key(v.public_key, v.signature, v.len);"
    ),
    "p256.self_test": "status = mote_p256_self_test();",
    "sha256": "mote_sha256(v.digest, v.secret, v.len);",
    "hmac_sha256": "mote_hmac_sha256(v.digest, v.private_key, v.len, v.secret, v.len);",
}


@cache
def image_with_calls(build: Build, calls: tuple[str, ...], profile: str = "fast") -> Image:
    return build.link(
        _MAIN.format(profile=profile.upper(), calls="\n    ".join(_CALLS[name] for name in calls))
    )


def footprint(build: Build, calls: Sequence[str], profile: str = "fast") -> tuple[int, int]:
    """Return the bytes of flash and of static RAM that these calls add."""
    full, empty = image_with_calls(build, tuple(calls), profile), image_with_calls(build, ())
    return full.flash_bytes - empty.flash_bytes, full.static_ram_bytes - empty.static_ram_bytes
