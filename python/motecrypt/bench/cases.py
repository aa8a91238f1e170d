"""One checked run of each measured operation, on seeded inputs."""

import hashlib
import hmac
from collections.abc import Callable, Iterator
from functools import cache
from random import Random

from motecrypt import model, reference
from motecrypt.api import CurveApi, Status, TapeRng, output_buffer
from motecrypt.binary_curves import BinaryCurve
from motecrypt.curves import P256, AnyCurve, Curve
from motecrypt.errors import CheckError
from motecrypt.precompute import precomputed_table
from motecrypt.simulate.device import Device
from motecrypt.simulate.port import port_of
from motecrypt.simulate.results import Run
from motecrypt.simulate.targets import Target

Checked = tuple[Run, bool]
"""The measured run, and whether its result matched the reference."""

Case = Callable[[Device, Random, str, AnyCurve], Checked]

_LARGEST_HASH_CONTEXT = 256


def checked_runs(name: str, trial: Callable[[], Checked], samples: int | None) -> Iterator[Run]:
    """Yield so many runs, or with None two that must take one path. Raises CheckError."""
    paths = set()
    for _ in range(samples or 2):
        run, matched = trial()
        if not matched:
            raise CheckError(f"{name} differs from the reference")
        paths.add(run.path)
        yield run
    if samples is None and len(paths) > 1:
        raise CheckError(f"the instruction path of {name} depends on its inputs")


def key_pair(random: Random, curve: AnyCurve) -> tuple[bytes, bytes]:
    private = model.scalar(curve, random.randrange(1, curve.n))
    return private, reference.public_key(private, curve)


def table_for(curve: AnyCurve, public: bytes) -> bytes:
    return precomputed_table(curve, model.decode(public))


def compressed(curve: AnyCurve, public: bytes) -> bytes:
    return model.compress(curve, model.decode(public))


def cofactor_secret(curve: AnyCurve, private: bytes, peer: bytes) -> bytes:
    """Return plain ECDH with the key times the cofactor, which is the same for a valid peer."""
    assert isinstance(curve, BinaryCurve)
    scaled = curve.cofactor * int.from_bytes(private, "big") % curve.n
    return reference.ecdh(model.scalar(curve, scaled), peer, curve)


@cache
def _key_with_table(seed: int, curve: AnyCurve) -> tuple[bytes, bytes]:
    private, public = key_pair(Random(seed), curve)
    return private, table_for(curve, public)


def _rng(random: Random) -> TapeRng:
    return TapeRng(random.randbytes(96))


def signing_rng(random: Random, curve: AnyCurve, private: bytes, digest: bytes) -> TapeRng:
    """Return an RNG with which the first candidate for the nonce is in range."""
    while True:
        rng = _rng(random)
        hedge = model.scalar(curve, model.leftmost(curve, rng.tape))
        key = int.from_bytes(private, "big")
        if 0 < next(model.nonce_candidates(curve, key, digest, hedge)) < curve.n:
            return rng


def keygen(
    device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256
) -> Checked:
    while not 0 < model.leftmost(curve, (rng := _rng(random)).tape) < curve.n:
        pass
    status, private, public = CurveApi(device, curve, profile).keygen(rng)
    return device.last_run, status == Status.OK and public == reference.public_key(private, curve)


def public_key(
    device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256
) -> Checked:
    private, public = key_pair(random, curve)
    result = CurveApi(device, curve, profile).public_key(private, _rng(random))
    return device.last_run, result == (Status.OK, public)


def check_public_key(
    device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256
) -> Checked:
    api, (_, public) = CurveApi(device, curve, profile), key_pair(random, curve)
    refused = api.check_public_key(public[:-1] + bytes([public[-1] ^ 1])) == Status.BAD_PUBLIC_KEY
    accepted = api.check_public_key(public) == Status.OK
    return device.last_run, refused and accepted


def ecdh(device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256) -> Checked:
    (private, _), (_, peer) = key_pair(random, curve), key_pair(random, curve)
    result = CurveApi(device, curve, profile).ecdh(private, peer, _rng(random))
    return device.last_run, result == (Status.OK, reference.ecdh(private, peer, curve))


def ecdh_cofactor(device: Device, random: Random, profile: str, curve: AnyCurve) -> Checked:
    (private, _), (_, peer) = key_pair(random, curve), key_pair(random, curve)
    result = CurveApi(device, curve, profile).ecdh_cofactor(private, peer, _rng(random))
    return device.last_run, result == (Status.OK, cofactor_secret(curve, private, peer))


def sign(device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256) -> Checked:
    (private, public), digest = key_pair(random, curve), random.randbytes(curve.hash_bytes)
    rng = signing_rng(random, curve, private, digest)
    status, signature = CurveApi(device, curve, profile).sign(private, digest, rng)
    matched = status == Status.OK and reference.verifies(signature, public, digest, curve)
    return device.last_run, matched


def _verification(
    device: Device,
    random: Random,
    curve: AnyCurve,
    private: bytes,
    verify: Callable[[bytes, bytes], Status],
) -> Checked:
    digest = random.randbytes(curve.hash_bytes)
    signature = reference.sign(private, digest, curve)
    refused = verify(signature, digest[::-1]) == Status.BAD_SIGNATURE
    accepted = verify(signature, digest) == Status.OK
    return device.last_run, refused and accepted


def verify(
    device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256
) -> Checked:
    api, (private, public) = CurveApi(device, curve, profile), key_pair(random, curve)
    return _verification(device, random, curve, private, lambda s, d: api.verify(s, public, d))


def verify_precomputed(
    device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256
) -> Checked:
    api = CurveApi(device, curve, profile)
    private, table = _key_with_table(random.randrange(2), curve)
    return _verification(
        device, random, curve, private, lambda s, d: api.verify_precomputed(s, table, d)
    )


def import_public_key(
    device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256
) -> Checked:
    _, public = key_pair(random, curve)
    result = CurveApi(device, curve, profile).import_public_key(compressed(curve, public))
    return device.last_run, result == (Status.OK, public)


def self_test(
    device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256
) -> Checked:
    status = CurveApi(device, curve, profile).call("self_test")
    return device.last_run, status == Status.OK


def hash_block(name: str, device: Device, random: Random) -> Checked:
    expected = hashlib.new(name)
    block, found = random.randbytes(expected.block_size), output_buffer(expected.digest_size)
    expected.update(block)
    context = bytearray(_LARGEST_HASH_CONTEXT)
    device.call(f"mote_{name}_init", context)
    device.call(f"mote_{name}_update", context, block, len(block))
    run = device.last_run
    device.call(f"mote_{name}_final", context, found)
    return run, found == expected.digest()


def digest(name: str, device: Device, random: Random) -> Checked:
    message = random.randbytes(32)
    expected = hashlib.new(name, message).digest()
    found = output_buffer(len(expected))
    device.call(f"mote_{name}", found, message, len(message))
    return device.last_run, found == expected


def mac(name: str, device: Device, random: Random) -> Checked:
    key, message = random.randbytes(32), random.randbytes(32)
    expected = hmac.digest(key, message, name)
    found = output_buffer(len(expected))
    device.call(f"mote_hmac_{name}", found, key, len(key), message, len(message))
    return device.last_run, found == expected


def sha256(
    device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256
) -> Checked:
    return digest("sha256", device, random)


def hmac_sha256(
    device: Device, random: Random, profile: str = "fast", curve: AnyCurve = P256
) -> Checked:
    return mac("sha256", device, random)


def field_kernel(
    target: Target, curve: Curve, kernel: str, device: Device, random: Random
) -> Checked:
    a, b = random.randrange(curve.p), random.randrange(curve.p)
    shift = pow(port_of(target).radix(target, curve), -1, curve.p)
    expected = {"mul": a * b * shift, "sqr": a * a * shift, "add": a + b, "sub": a - b}[kernel]
    result = port_of(target).run_field_kernel(device, curve, kernel, a, b)
    return device.last_run, (result - expected) % curve.p == 0
