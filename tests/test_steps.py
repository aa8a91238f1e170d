"""The step form of each operation, and what can be seen of a job between steps."""

import pytest

from motecrypt.api import Status, TapeRng
from motecrypt.binary_curves import BinaryCurve
from motecrypt.generate.binary.tau import is_koblitz
from motecrypt.generate.layout import Register
from support import model
from support.jobs import Job
from support.samples import sample, wiped


def secret_job(api, operation, rng=None):
    good = sample(api.curve)
    inputs = {"ecdh": [good.public], "public_key": [], "sign": [good.digest, len(good.digest)]}
    return Job(api, operation, good.private, *inputs[operation], rng)


def test_each_job_gives_its_result_and_wipes_itself(api):
    good = sample(api.curve)
    draw = model.random_bytes_for(api.curve, int.from_bytes(good.private, "big"))
    for operation, inputs, outputs in [
        ("keygen", [TapeRng(draw)], [good.private, good.public]),
        ("public_key", [good.private, None], [good.public]),
        ("ecdh", [good.private, good.public, None], [good.secret]),
        ("sign", [good.private, good.digest, len(good.digest), None], [good.signature]),
        ("verify", [good.signature, good.public, good.digest, len(good.digest)], []),
    ]:
        job = Job(api, operation, *inputs)
        assert job.started == Status.OK
        assert job.finish() == (Status.OK, *outputs)
        assert not any(job.memory)
        assert job.step() == Status.BAD_ARGUMENT


def test_a_refused_job_keeps_no_secret_and_repeats_its_error(api):
    good = sample(api.curve)
    job = Job(api, "ecdh", good.private, wiped(good.public), None)
    assert job.started == Status.BAD_PUBLIC_KEY
    assert set(job.memory) == {0, Status.BAD_PUBLIC_KEY}
    assert job.finish() == (Status.BAD_PUBLIC_KEY, wiped(good.secret))
    assert not any(job.memory)


def test_wiping_aborts(api):
    job = secret_job(api, "sign")
    assert job.step() == Status.AGAIN
    api.caller.call("mote_wipe", job.memory, len(job.memory))
    assert not any(job.memory)
    assert job.finish() == (Status.BAD_ARGUMENT, wiped(sample(api.curve).signature))


@pytest.mark.full
def test_two_jobs_interleave(api):
    good, jobs = sample(api.curve), [secret_job(api, "ecdh"), secret_job(api, "sign")]
    for _ in range(35):
        assert [job.step() for job in jobs] == [Status.AGAIN] * 2
    assert [job.finish() for job in jobs] == [(Status.OK, good.secret), (Status.OK, good.signature)]


RUNNING = pytest.mark.parametrize("operation", ["ecdh", "public_key", "sign"])


def midway(api, operation, rng):
    job = secret_job(api, operation, rng)
    # A Koblitz curve's key agreement makes its digits and its table first.
    has_table = operation == "ecdh" and isinstance(api.curve, BinaryCurve) and is_koblitz(api.curve)
    for _ in range(110 if has_table else 30):
        assert job.step() == Status.AGAIN
    return job


@RUNNING
def test_coordinates_are_randomised(fast_api, random, operation):
    # A signature draws its hedge first. With the same hedge, only the coordinates can differ.
    hedge = bytes(fast_api.curve.order_bytes) if operation == "sign" else b""
    jobs = [midway(fast_api, operation, TapeRng(hedge + random.randbytes(48))) for _ in range(2)]
    assert jobs[0].value(Register.K) == jobs[1].value(Register.K)
    for register in (Register.X, Register.Y):
        assert jobs[0].value(register) != jobs[1].value(register)
    assert jobs[0].finish() == jobs[1].finish()


@RUNNING
@pytest.mark.parametrize("register", [Register.X, Register.Y], ids=["X", "Y"])
def test_a_corrupted_point_is_not_released(fast_api, operation, register):
    job = midway(fast_api, operation, None)
    job.load(register, job.value(register) ^ 1 << 7)
    status, output = job.finish()
    assert status == Status.FAULT
    assert not any(output)
    assert not any(job.memory)


@pytest.mark.parametrize("operation", ["public_key", "sign"])
def test_a_cleared_z_is_not_taken_for_infinity(fast_api, operation):
    job = midway(fast_api, operation, None)
    job.load(Register.Z, 0)
    status, output = job.finish()
    assert status == Status.FAULT
    assert not any(output)
