"""The step form of each operation, and what can be seen of a job between steps."""

import pytest

from motecrypt import reference
from motecrypt.api import Status, TapeRng
from motecrypt.generate.layout import Register
from support.jobs import Job

PRIVATE, DIGEST = bytes(range(1, 33)), bytes(range(32))
PUBLIC, SIGNATURE = reference.public_key(PRIVATE), reference.sign(PRIVATE, DIGEST)
SECRET = reference.ecdh(PRIVATE, PUBLIC)


def test_each_job_gives_its_result_and_wipes_itself(p256):
    for operation, inputs, outputs in [
        ("keygen", [TapeRng(PRIVATE)], [PRIVATE, PUBLIC]),
        ("public_key", [PRIVATE, None], [PUBLIC]),
        ("ecdh", [PRIVATE, PUBLIC, None], [SECRET]),
        ("sign", [PRIVATE, DIGEST, 32, None], [SIGNATURE]),
        ("verify", [SIGNATURE, PUBLIC, DIGEST, 32], []),
    ]:
        job = Job(p256, operation, *inputs)
        assert job.started == Status.OK
        assert job.finish() == (Status.OK, *outputs)
        assert not any(job.memory)
        assert job.step() == Status.BAD_ARGUMENT


def test_a_refused_job_keeps_no_secret_and_repeats_its_error(p256):
    job = Job(p256, "ecdh", PRIVATE, bytes(65), None)
    assert job.started == Status.BAD_PUBLIC_KEY
    assert set(job.memory) == {0, Status.BAD_PUBLIC_KEY}
    assert job.finish() == (Status.BAD_PUBLIC_KEY, bytes(32))
    assert not any(job.memory)


def test_wiping_aborts(p256):
    job = Job(p256, "sign", PRIVATE, DIGEST, 32, None)
    assert job.step() == Status.AGAIN
    p256.caller.call("mote_wipe", job.memory, len(job.memory))
    assert not any(job.memory)
    assert job.finish() == (Status.BAD_ARGUMENT, bytes(64))


def test_two_jobs_interleave(p256):
    jobs = Job(p256, "ecdh", PRIVATE, PUBLIC, None), Job(p256, "sign", PRIVATE, DIGEST, 32, None)
    for _ in range(50):
        assert [job.step() for job in jobs] == [Status.AGAIN] * 2
    assert [job.finish() for job in jobs] == [(Status.OK, SECRET), (Status.OK, SIGNATURE)]


RUNNING = pytest.mark.parametrize(
    ("operation", "inputs"),
    [("ecdh", [PRIVATE, PUBLIC]), ("public_key", [PRIVATE]), ("sign", [PRIVATE, DIGEST, 32])],
    ids=["ecdh", "public_key", "sign"],
)


def midway(fast_p256, operation, inputs, rng):
    job = Job(fast_p256, operation, *inputs, rng)
    for _ in range(20):
        assert job.step() == Status.AGAIN
    return job


@RUNNING
def test_coordinates_are_randomised(fast_p256, random, operation, inputs):
    # A signature draws its hedge first. With the same hedge, only the coordinates can differ.
    hedge = bytes(32) if operation == "sign" else b""
    tapes = [hedge + random.randbytes(32) for _ in range(2)]
    jobs = [midway(fast_p256, operation, inputs, TapeRng(tape)) for tape in tapes]
    assert jobs[0].value(Register.K) == jobs[1].value(Register.K)
    for register in (Register.X, Register.Y):
        assert jobs[0].value(register) != jobs[1].value(register)
    assert jobs[0].finish() == jobs[1].finish()


@RUNNING
@pytest.mark.parametrize("register", [Register.X, Register.Y], ids=["X", "Y"])
def test_a_corrupted_point_is_not_released(fast_p256, operation, inputs, register):
    job = midway(fast_p256, operation, inputs, None)
    job.load(register, job.value(register) ^ 1 << 77)
    status, output = job.finish()
    assert status == Status.FAULT
    assert not any(output)
    assert not any(job.memory)
