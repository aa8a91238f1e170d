"""One checked run of each measured operation, on seeded inputs."""

import hashlib
import hmac
from collections.abc import Callable
from functools import cache
from random import Random

from motecrypt import reference
from motecrypt.api import CurveApi, Status, TapeRng, output_buffer
from motecrypt.curves import P256
from motecrypt.generate.avr import TUNED_FIELDS
from motecrypt.precompute import precomputed_table
from motecrypt.simulate.device import Device
from motecrypt.simulate.field import FieldKernels
from motecrypt.simulate.machine import Run

Case = Callable[[Device, Random, str], tuple[Run, bool]]
"""Takes a profile. Returns the measured run, and whether its result matched the reference."""


def _key_pair(random: Random) -> tuple[bytes, bytes]:
    private = random.randrange(1, P256.n).to_bytes(32, "big")
    return private, reference.public_key(private)


@cache
def _key_with_table(seed: int) -> tuple[bytes, bytes]:
    private, public = _key_pair(Random(seed))
    numbers = reference.load_public(public).public_numbers()
    return private, precomputed_table(P256, (numbers.x, numbers.y))


def _rng(random: Random) -> TapeRng:
    return TapeRng(random.randbytes(96))


def keygen(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    status, private, public = CurveApi(device, P256, profile).keygen(_rng(random))
    return device.last_run, status == Status.OK and public == reference.public_key(private)


def public_key(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    private, public = _key_pair(random)
    result = CurveApi(device, P256, profile).public_key(private, _rng(random))
    return device.last_run, result == (Status.OK, public)


def check_public_key(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    api, (_, public) = CurveApi(device, P256, profile), _key_pair(random)
    refused = api.check_public_key(public[:-1] + bytes([public[-1] ^ 1])) == Status.BAD_PUBLIC_KEY
    accepted = api.check_public_key(public) == Status.OK
    return device.last_run, refused and accepted


def ecdh(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    (private, _), (_, peer) = _key_pair(random), _key_pair(random)
    result = CurveApi(device, P256, profile).ecdh(private, peer, _rng(random))
    return device.last_run, result == (Status.OK, reference.ecdh(private, peer))


def sign(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    (private, public), digest = _key_pair(random), random.randbytes(32)
    status, signature = CurveApi(device, P256, profile).sign(private, digest, _rng(random))
    return device.last_run, status == Status.OK and reference.verifies(signature, public, digest)


def verify(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    api, (private, public), digest = (
        CurveApi(device, P256, profile),
        _key_pair(random),
        random.randbytes(32),
    )
    signature = reference.sign(private, digest)
    refused = api.verify(signature, public, digest[::-1]) == Status.BAD_SIGNATURE
    accepted = api.verify(signature, public, digest) == Status.OK
    return device.last_run, refused and accepted


def verify_precomputed(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    api, (private, table) = CurveApi(device, P256, profile), _key_with_table(random.randrange(2))
    digest = random.randbytes(32)
    signature = reference.sign(private, digest)
    refused = api.verify_precomputed(signature, table, digest[::-1]) == Status.BAD_SIGNATURE
    accepted = api.verify_precomputed(signature, table, digest) == Status.OK
    return device.last_run, refused and accepted


def import_public_key(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    _, public = _key_pair(random)
    compressed = bytes([2 + public[-1] % 2]) + public[1:33]
    result = CurveApi(device, P256, profile).import_public_key(compressed)
    return device.last_run, result == (Status.OK, public)


def self_test(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    status = CurveApi(device, P256, profile).call("self_test")
    return device.last_run, status == Status.OK


def sha256_block(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    context, block, digest = bytearray(128), random.randbytes(64), output_buffer(32)
    device.call("mote_sha256_init", context)
    device.call("mote_sha256_update", context, block, len(block))
    run = device.last_run
    device.call("mote_sha256_final", context, digest)
    return run, digest == hashlib.sha256(block).digest()


def sha256(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    message, digest = random.randbytes(32), output_buffer(32)
    device.call("mote_sha256", digest, message, len(message))
    return device.last_run, digest == hashlib.sha256(message).digest()


def hmac_sha256(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    key, message, mac = random.randbytes(32), random.randbytes(32), output_buffer(32)
    device.call("mote_hmac_sha256", mac, key, len(key), message, len(message))
    return device.last_run, mac == hmac.digest(key, message, "sha256")


def field_kernel(kernel: str) -> Case:
    def case(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
        a, b = random.getrandbits(256), random.getrandbits(256)
        shift = pow(TUNED_FIELDS[P256.p].radix, -1, P256.p)
        expected = {"mul": a * b * shift, "sqr": a * a * shift, "add": a + b, "sub": a - b}[kernel]
        result = FieldKernels(device, P256).run(kernel, a, b)[2]
        return device.last_run, (result - expected) % P256.p == 0

    return case
