"""Every curve and profile on every simulated CPU that holds it, with buffers at odd addresses."""

from random import Random

import pytest

from motecrypt import reference
from motecrypt.api import CurveApi, Status, TapeRng
from motecrypt.bench import cases
from motecrypt.binary_curves import B163, B283, C2TNB191V1, K163, K233
from motecrypt.curves import CURVES, P224, P256, SECP160R1, SECP256K1
from motecrypt.generate.calls import prefix
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import CC1010
from motecrypt.sources import library_root
from support import model
from support.jobs import Job
from support.libraries import PORTS, RV32, Simulated, api_for, setting
from support.mutants import mutant_library
from support.quick_8051 import quick_8051_device
from support.samples import sample, special_points, special_scalars, wiped

QUICK = {
    *((SECP160R1, "fast", name) for name in (*PORTS, "rv32imc")),
    *((P256, "fast", name) for name in ("cortex-m0plus", "msp430")),
    *((curve, "fast", "atmega128") for curve in (P224, SECP256K1)),
    (P256, "small", "cortex-m0plus"),
    (K163, "fast", "atmega128"),
}

# Each tuned rung, and both kinds of polynomial and of cofactor on the generic kernels.
BINARY = {
    "atmega128": (B163, K163, C2TNB191V1, K233, B283),
    "msp430": (B163, K163, C2TNB191V1, K233, B283),
    "cortex-m0plus": (B163, K233, B283),
    "cc1010": (B163, K163),
    "rv32imc": (B163,),
    "rv32i": (),
}


def settings(names):
    prime = (
        (curve, profile, name)
        for name in names
        for curve in CURVES
        for profile in ("fast", "small")
        if name != "rv32i" or curve == SECP160R1
    )
    binary = ((curve, "fast", name) for name in names for curve in BINARY[name])
    return [setting(*choice, choice in QUICK) for choice in (*prime, *binary)]


@pytest.fixture(params=settings(PORTS))
def timed(request):
    return api_for(*request.param)


@pytest.fixture(params=settings((*PORTS, *RV32)))
def port(request):
    return api_for(*request.param)


def secret_cases(api, random):
    """Yield special and random keys, each with an RNG's tape. Slow settings get fewer."""
    curve, slow = api.curve, api.profile == "small" or api.caller.name == "cc1010"
    values = [random.randrange(1, curve.n), *special_scalars(curve)[1 : 2 if slow else 6]]
    for index, value in enumerate(values if slow else [*values, 1]):
        tape = (random.randbytes(96), bytes(96), b"\xff" * 96)[index % 3]
        yield model.scalar(curve, value), TapeRng(tape)


def ecdh_paths(api, random):
    curve, paths = api.curve, set()
    peers = [model.encode(curve, point) for point in special_points(curve)]
    for index, (private, rng) in enumerate(secret_cases(api, random)):
        peer = peers[index % len(peers)]
        assert api.ecdh(private, peer, rng) == (Status.OK, reference.ecdh(private, peer, curve))
        paths.add(api.caller.last_run.path)
    return paths


def test_key_agreement_takes_one_path(timed, random):
    assert len(ecdh_paths(timed, random)) == 1


def test_key_generation_takes_one_path(timed, random):
    curve, paths = timed.curve, set()
    for private, rng in secret_cases(timed, random):
        draw = model.random_bytes_for(curve, int.from_bytes(private, "big"))
        result = timed.keygen(TapeRng(draw + (rng.tape * 48)[:48]))
        assert result == (Status.OK, private, reference.public_key(private, curve))
        paths.add(timed.caller.last_run.path)
    assert len(paths) == 1


def test_signing_takes_one_path(timed, random):
    curve, paths = timed.curve, set()
    for private, _ in secret_cases(timed, random):
        digest = random.randbytes(curve.hash_bytes)
        rng = cases.signing_rng(random, curve, private, digest)
        hedge = model.scalar(curve, model.leftmost(curve, rng.tape))
        expected = model.sign(curve, int.from_bytes(private, "big"), digest, hedge)
        assert timed.sign(private, digest, rng) == (Status.OK, expected)
        paths.add(timed.caller.last_run.path)
    assert len(paths) == 1


@pytest.mark.full
def test_verification_where_partial_sums_meet(port, random):
    curve, large = port.curve, random.randrange(port.curve.n)
    for secret, valid in [(1, True), (curve.n - 1, False)]:
        r = curve.multiply(2 * large, curve.base)[0] % curve.n
        signature, digest = model.with_multipliers(curve, large, large, r)
        public = reference.public_key(model.scalar(curve, secret), curve)
        assert reference.verifies(signature, public, digest, curve) == valid
        expected = Status.OK if valid else Status.BAD_SIGNATURE
        assert port.verify(signature, public, digest) == expected


def test_encodings_and_refusals(port):
    curve, good = port.curve, sample(port.curve)
    status, compressed = port.compress_public_key(good.public)
    assert (status, port.import_public_key(compressed)) == (Status.OK, (Status.OK, good.public))
    der = reference.signature_to_der(good.signature)
    assert port.signature_from_der(der) == (Status.OK, good.signature)
    off_curve, order = good.public[:-1] + bytes([good.public[-1] ^ 1]), model.scalar(curve, curve.n)
    assert port.ecdh(good.private, off_curve) == (Status.BAD_PUBLIC_KEY, wiped(good.secret))
    assert port.ecdh(order, good.public) == (Status.BAD_PRIVATE_KEY, wiped(good.secret))


@pytest.mark.parametrize("choice", [s for s in settings((*PORTS, *RV32)) if "-fast-" in s.id])
def test_steps_and_a_stored_table(choice):
    api = api_for(*choice)
    good = sample(api.curve)
    job = Job(api, "sign", good.private, good.digest, len(good.digest), None)
    assert job.finish() == (Status.OK, good.signature)
    assert not any(job.memory)
    table = cases.table_for(api.curve, good.public)
    assert api.verify_precomputed(good.signature, table, good.digest) == Status.OK


@pytest.mark.parametrize("choice", settings(RV32))
def test_key_agreement_on_rv32(choice):
    api = api_for(*choice)
    good = sample(api.curve)
    assert api.ecdh(good.private, good.public, TapeRng(good.digest)) == (Status.OK, good.secret)


@pytest.mark.full
@pytest.mark.parametrize("name", PORTS)
@pytest.mark.parametrize(
    ("curve", "file"),
    [(SECP160R1, "curve/ladder.c"), (B163, "binary/binary_ladder.c")],
    ids=["prime", "binary"],
)
def test_a_secret_branch_is_caught(curve, file, name, random):
    leak = "if (changed) { e->weight++; } e->part = bit;"
    library = Simulated(name, mutant_library(file, "e->part = bit;", leak))
    assert len(ecdh_paths(CurveApi(library, curve), random)) > 1


@pytest.mark.parametrize(
    ("curve", "profile", "operation"),
    [
        (SECP160R1, "fast", "sign"),
        pytest.param(SECP160R1, "fast", "verify", marks=pytest.mark.full),
        pytest.param(SECP160R1, "small", "import_public_key", marks=pytest.mark.full),
        pytest.param(P256, "fast", "import_public_key", marks=pytest.mark.full),
    ],
)
def test_the_quick_8051_core_runs_as_ucsim_does(curve, profile, operation):
    def outcome(device):
        run, matched = getattr(cases, operation)(device, Random(1), profile, curve)
        assert matched
        machine = device.machine
        return run.cycles, run.stack_bytes, machine.counts, machine.internal, machine.external

    functions, root = [prefix(curve, profile) + operation], library_root()
    in_ucsim = outcome(port_of(CC1010).device(CC1010, functions, root))
    assert outcome(quick_8051_device(functions, root)) == in_ucsim
