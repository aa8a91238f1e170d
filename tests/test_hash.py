"""Streaming SHA-256 and HMAC against hashlib."""

import hashlib
import hmac

import pytest

from motecrypt.api import output_buffer
from support.host import Aligned, host

CONTEXT_BYTES = 104


def feed(library, function, context, message, random):
    while message:
        size = random.choice((0, 1, 55, 56, 63, 64, 65, 130))
        piece, message = message[:size], message[size:]
        library.call(function, context, piece or None, len(piece))


def test_sha256_in_any_pieces(library, random):
    for length in (0, 55, 56, 63, 64, 119, 120, 128, 1000, 9000):
        message, context, digest = random.randbytes(length), Aligned(CONTEXT_BYTES), bytearray(32)
        library.call("mote_sha256_init", context)
        feed(library, "mote_sha256_update", context, message, random)
        library.call("mote_sha256_final", context, digest)
        assert digest == hashlib.sha256(message).digest()
        assert not any(context)


def test_hmac_with_any_key_in_any_pieces(library, random):
    for length in (0, 1, 32, 63, 64, 65, 128, 300):
        key, message = random.randbytes(length), random.randbytes(random.randrange(300))
        context, mac = Aligned(CONTEXT_BYTES + 32), output_buffer(32)
        library.call("mote_hmac_sha256_init", context, key or None, len(key))
        feed(library, "mote_hmac_sha256_update", context, message, random)
        library.call("mote_hmac_sha256_final", context, mac)
        assert mac == hmac.digest(key, message, "sha256")
        assert not any(context)


def test_outputs_may_overlap_inputs(library, random):
    data = random.randbytes(32)
    buffer = bytearray(data)
    library.call("mote_sha256", buffer, buffer, 32)
    assert buffer == hashlib.sha256(data).digest()
    buffer = bytearray(data)
    library.call("mote_hmac_sha256", buffer, buffer, 32, buffer, 32)
    assert buffer == hmac.digest(data, data, "sha256")


@pytest.mark.full
def test_sha256_of_more_than_2_to_the_32_bits():
    library = host(32, ("-O2", "-fno-sanitize=all"))
    piece, context, digest = bytes(range(251)) * 4200, Aligned(CONTEXT_BYTES), bytearray(32)
    expected = hashlib.sha256()
    library.call("mote_sha256_init", context)
    for _ in range(2**29 // len(piece) + 2):
        library.call("mote_sha256_update", context, piece, len(piece))
        expected.update(piece)
    library.call("mote_sha256_final", context, digest)
    assert digest == expected.digest()
