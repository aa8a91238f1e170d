"""The longest single call of the step API."""

from collections.abc import Iterator
from random import Random

from motecrypt import model, reference
from motecrypt.api import Argument, CurveApi, InFlash, Status, TapeRng
from motecrypt.curves import P256
from motecrypt.generate.calls import BY_NAME
from motecrypt.jobs import Job
from motecrypt.precompute import precomputed_table
from motecrypt.simulate.device import Device
from motecrypt.simulate.machine import Run

_Trial = tuple[str, list[Argument], list[bytes]]


def _trials(random: Random) -> Iterator[_Trial]:
    """Yield each operation with its inputs and expected outputs."""
    secret, digest, tape = random.randrange(1, P256.n), random.randbytes(32), random.randbytes(64)
    private, point = model.scalar(P256, secret), P256.multiply(secret, P256.base)
    assert point is not None
    public, signature = reference.public_key(private), reference.sign(private, digest)
    yield "keygen", [TapeRng(private)], [private, public]
    yield "public_key", [private, TapeRng(tape)], [public]
    yield "ecdh", [private, public, TapeRng(tape)], [reference.ecdh(private, public)]
    yield (
        "sign",
        [private, digest, 32, TapeRng(tape)],
        [model.sign(P256, secret, digest, tape[:32])],
    )
    yield "verify", [signature, public, digest, 32], []
    yield "verify_precomputed", [signature, InFlash(precomputed_table(P256, point)), digest, 32], []
    yield "import_public_key", [bytes([2 + point[1] % 2]) + public[1:33], 33], [public]
    yield "self_test", [], []


def runs_of_job(device: Device, job: Job) -> tuple[list[Run], Status]:
    """Return the runs of a job's start, just made, and of its steps, with the last status."""
    runs, status = [device.last_run], Status.AGAIN
    while status == Status.AGAIN:
        status = job.step()
        runs.append(device.last_run)
    return runs, status


def longest_step(device: Device, random: Random, profile: str = "fast") -> tuple[Run, bool]:
    """Run every operation in steps. Return the longest call, and whether all were right."""
    api, runs, matched = CurveApi(device, P256, profile), [], True
    for operation, inputs, outputs in _trials(random):
        if profile not in BY_NAME[operation].profiles:
            continue
        job = Job(api, operation, *inputs)
        job_runs, status = runs_of_job(device, job)
        runs += job_runs
        matched &= status == Status.OK and list(map(bytes, job.outputs)) == outputs
    return max(runs, key=lambda run: run.cycles), matched
