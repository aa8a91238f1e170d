"""The tiny processor's programs, through its pins."""

from dataclasses import replace
from hashlib import sha1
from random import Random

import pytest

from motecrypt.binary_curves import B163, C2TNB191V1, BinaryCurve
from motecrypt.curves import P192
from motecrypt.errors import CheckError, UserError
from motecrypt.generate.hardware import tiny
from motecrypt.generate.hardware.tiny.assembler import Instruction
from motecrypt.generate.hardware.tiny.isa import Command, Op, Status
from motecrypt.hardware.tiny.host import PROCESSOR, Host, system_design
from motecrypt.hardware.tiny.jobs import Job, multiple, random_job
from support.tiny import host_for
from support.vectors import records

QUICK = {(B163, "sign"), (P192, "scalar_mul_protected")}
MULTIPLY = ("scalar_mul", "scalar_mul_protected")
PROTECTED = ("scalar_mul_protected", "sign")
SECRET = (*MULTIPLY, "sign")
NIST_NAMES = {B163: "B-163", P192: "P-192"}


def programs(*names, curves=tiny.CURVES):
    return pytest.mark.parametrize(
        "program",
        [
            pytest.param(
                tiny.program(curve, name),
                id=f"{curve.name}.{name}",
                marks=() if (curve, name) in QUICK else pytest.mark.full,
            )
            for curve in curves
            for name in names
        ],
    )


def ram(host):
    return host.load(0, host.program.ram_words)


def leftovers(host):
    """Return the addresses that hold something besides the outputs."""
    outputs = host.program.outputs.values()
    return [i for i, word in enumerate(ram(host)) if word and i // host.words not in outputs]


def refuses(host, job, status, **changes):
    outputs = dict.fromkeys(job.outputs, 0)
    Job(job.inputs | changes, outputs, job.message, status).run(host)
    assert not any(ram(host))


def path(host, job):
    """Return every cycle's instruction, step and RAM access."""
    host.reset()
    pins = {"o_pc": 9, "o_step": 9, "o_ram_select": 1, "o_ram_write": 1, "o_ram_address": 8}
    host.model.record(pins, f"{PROCESSOR}.core")
    host.run(job.message, **job.inputs)
    return sha1(host.model.recorded()).digest()


def mutated(program, op, replacement):
    """Replace the last instruction of a kind. The replacement is a function of its address."""
    code = list(program.instructions)
    address = max(i for i, instruction in enumerate(code) if instruction.op == op)
    code[address] = replacement(address)
    return replace(program, instructions=tuple(code))


@pytest.mark.full
@programs(*SECRET)
def test_every_kind_of_scalar_works_in_the_same_cycles_and_leaves_nothing(program):
    host, rng, n = Host(program), Random(1), program.curve.n
    # From this scalar on, adding n once lengthens it.
    lengthened = (1 << n.bit_length()) - n
    edges = (1, 2, 3, n // 2, n // 2 + 1, lengthened - 1, lengthened, n - 2, n - 1, None)
    cycles = set()
    for k in edges:
        cycles.add(random_job(program, rng, k).run(host).cycles)
        assert not leftovers(host)
    assert len(cycles) == 1


@programs(*SECRET)
def test_instructions_and_addresses_do_not_depend_on_secrets(program):
    rng = Random(2)
    jobs = [random_job(program, rng, k) for k in (1, program.curve.n - 1, None)]
    assert len({path(Host(program), job) for job in jobs}) == 1


@pytest.mark.full
def test_checks_catch_a_branch_on_a_secret_a_wrong_result_and_a_missed_wipe(tmp_path):
    program, rng = tiny.program(B163, "scalar_mul"), Random(3)
    program = mutated(program, Op.SELECT, lambda at: Instruction(Op.JUMP_IF, number=at + 2))
    program = mutated(program, Op.COPY, lambda at: Instruction(Op.COPY, 0, (7,)))
    jobs = [random_job(program, rng, k) for k in (B163.n - 1, None)]
    assert len({path(host_for(program, tmp_path), job) for job in jobs}) == 2
    host = host_for(program, tmp_path)
    with pytest.raises(CheckError, match="differs from the reference"):
        jobs[1].run(host)
    assert leftovers(host)


@programs(*MULTIPLY, curves=[P192])
def test_a_point_whose_x_is_zero_works(program):
    point = (0, pow(P192.b, (P192.p + 1) // 4, P192.p))
    job = random_job(program, Random(4))
    x, y = P192.multiply(job.inputs["k"], point)
    Job(job.inputs | {"x": 0, "y": point[1]}, {"x": x, "y": y}).run(Host(program))


def invalid_points(curve, x, y):
    yield from ((x, y ^ 1), (x ^ 1, y), (0, 0))
    if isinstance(curve, BinaryCurve):
        polynomial, order_two = curve.field.polynomial, (0, curve.field.root(curve.b))
        yield from ((x ^ polynomial, y), (x, y ^ polynomial))
        yield from (order_two, curve.add((x, y), order_two))
    else:
        yield curve.p, pow(curve.b, (curve.p + 1) // 4, curve.p)
        yield x, curve.p


@programs("scalar_mul_protected", "verify")
def test_invalid_points_are_refused(program):
    host, job = Host(program), random_job(program, Random(5))
    for x, y in invalid_points(program.curve, job.inputs["x"], job.inputs["y"]):
        refuses(host, job, Status.BAD_POINT, x=x, y=y)


@programs(*PROTECTED, "verify")
def test_numbers_out_of_range_are_refused(program):
    host, job, curve = Host(program), random_job(program, Random(6)), program.curve
    statuses = {
        "scalar_mul_protected": {"k": Status.BAD_PRIVATE_KEY},
        "sign": {"d": Status.BAD_PRIVATE_KEY, "k": Status.BAD_RANDOM},
        "verify": {"r": Status.BAD_SIGNATURE, "s": Status.BAD_SIGNATURE},
    }[program.name]
    largest = (1 << 16 * host.words) - 1
    for name, status in statuses.items():
        for value in (0, curve.n, min(job.inputs[name] + curve.n, largest), largest):
            refuses(host, job, status, **{name: value})
    if "random" in program.inputs:
        modulus = curve.field.polynomial if isinstance(curve, BinaryCurve) else curve.p
        for zero in (0, modulus):
            refuses(host, job, Status.BAD_RANDOM, random=zero)


@programs("sign")
def test_a_hosts_own_digest_may_exceed_the_order(program):
    job, n = random_job(program, Random(15)), program.curve.n
    digest, r = (1 << n.bit_length()) - 1, job.outputs["r"]
    s = (digest + r * job.inputs["d"]) * pow(job.inputs["k"], -1, n) % n
    Job(job.inputs | {"digest": digest}, {"r": r, "s": s}).run(Host(program))


@programs("sign")
def test_a_nonce_that_gives_s_of_zero_is_refused(program):
    job, n = random_job(program, Random(7)), program.curve.n
    digest = int.from_bytes(sha1(job.message).digest(), "big")
    refuses(Host(program), job, Status.BAD_RANDOM, d=-digest * pow(job.outputs["r"], -1, n) % n)


@programs(*PROTECTED)
def test_random_changes_the_ladders_state_and_a_fault_in_it_is_caught(program):
    host, job = Host(program), random_job(program, Random(8))
    middle, states = job.run(host).cycles // 2, []
    for random in (5, 6):
        host.write(**job.inputs | {"random": random})
        host.start()
        host.model.tick(middle)
        memory = host.model.memory("ram.memory")
        states.append([bytes(memory[2 * host.words * r :][: 2 * host.words]) for r in range(6)])
        for register in range(6):
            memory[2 * host.words * register] ^= 1
        assert host.wait() == Status.FAULT
        assert not any(ram(host))
    assert all(first != second for first, second in zip(*states, strict=True))


@programs("scalar_mul_protected", curves=[B163])
def test_a_ladder_that_meets_infinity_early_releases_nothing(program):
    """Each cut leaves the low bits 0101. Unguarded, some would give 5P or less, on the curve."""
    host, job = Host(program), random_job(program, Random(8))
    scalar = job.inputs["k"] + 2 * B163.n >> 32 << 32 | 5
    inputs = job.inputs | {"k": scalar - 2 * B163.n}
    memory, size = host.model.memory("ram.memory"), 2 * host.words
    end = job.run(host).cycles
    for before_the_end in range(20_000, 23_000, 150):
        host.write(**inputs)
        host.start()
        host.model.tick(end - before_the_end)
        memory[size : 2 * size] = bytes(size)
        if host.wait() == Status.OK:
            product = tuple(host.read(register) for register in program.outputs.values())
            assert product == B163.multiply(scalar, (inputs["x"], inputs["y"]))


@programs(*PROTECTED)
def test_the_host_cannot_reach_the_ram_during_a_run_or_find_secrets_after_a_reset(program):
    host, job = Host(program), random_job(program, Random(9))
    if job.message:
        host.hash(job.message)
    host.write(**job.inputs)
    host.start()
    host.model.tick(100_000)
    assert not any(ram(host))
    host.store(0, [0xFFFF] * program.ram_words)
    host.start(Command.WIPE)
    assert host.wait() == Status.OK
    assert {name: host.read(register) for name, register in program.outputs.items()} == job.outputs
    for delay in (0, 1, 5_000, 100_001):
        host.write(**job.inputs)
        host.start()
        host.model.tick(delay)
        host.model.set(i_reset=1)
        host.model.tick()
        host.model.set(i_reset=0)
        assert not any(ram(host))
        assert host.wait() == Status.READY
        assert not any(ram(host))
    job.run(host)


@programs("sign")
def test_sha1_matches_hashlib_at_each_length_of_padding(program):
    host, rng = Host(program), Random(10)
    for message in (*map(rng.randbytes, (0, 1, 55, 56, 64, 119, 120, 300)), b"\xff" * 128):
        host.hash(message)
        assert host.read(program.inputs["digest"]).to_bytes(20, "big") == sha1(message).digest()


@programs("verify")
def test_signatures_are_accepted_and_changed_ones_refused(program):
    host, job = Host(program), random_job(program, Random(11))
    job.run(host)
    refuses(host, replace(job, message=b""), Status.BAD_SIGNATURE)
    for changes in ({"r": job.inputs["r"] ^ 1}, {"s": job.inputs["s"] ^ 1}):
        refuses(host, job, Status.BAD_SIGNATURE, **changes)


def signature_for(curve, key, u1, u2):
    """Return inputs, with a chosen digest, whose verification computes u1 G + u2 key."""
    total = curve.add(curve.multiply(u1, curve.base), curve.multiply(u2, key))
    r = total[0] % curve.n if total else 1
    s = r * pow(u2, -1, curve.n) % curve.n
    return {"x": key[0], "y": key[1], "r": r, "s": s, "digest": u1 * s % curve.n}


@programs("verify")
def test_verification_handles_equal_points_opposite_points_and_infinity(program):
    host, curve = Host(program), program.curve
    u, n = Random(12).randrange(curve.n), curve.n
    for d, u1, u2 in ((1, u, u), (n - 1, u, u + 1), (5, 0, u), (5, n - 1, 1), (5, 1, n - 1)):
        Job(signature_for(curve, curve.multiply(d, curve.base), u1, u2), {}).run(host)
    infinity = Job(signature_for(curve, curve.base, u, n - u), {})
    refuses(host, infinity, Status.BAD_SIGNATURE)


def point_from(curve, x):
    """Return the first point of the subgroup whose x is at least this."""
    while True:
        if isinstance(curve, BinaryCurve):
            if (point := curve.lift(x, 0)) and curve.in_subgroup(point):
                return point
        else:
            point = x, pow(x**3 + curve.a * x + curve.b, (curve.p + 1) // 4, curve.p)
            if curve.contains(point):
                return point
        x += 1


@programs("verify")
def test_verification_takes_x_modulo_the_order(program):
    curve = program.curve
    Job(signature_for(curve, point_from(curve, curve.n + 1), 0, 1), {}).run(Host(program))


@programs("verify", curves=[P192])
def test_verification_does_not_take_r_plus_n_modulo_the_prime(program):
    point = point_from(P192, 1)
    r = point[0] + P192.p - P192.n
    job = Job({"x": point[0], "y": point[1], "r": r, "s": r, "digest": 0}, {})
    refuses(Host(program), job, Status.BAD_SIGNATURE)


def numbers(fields, **names):
    return {ours: int(fields[theirs], 16) for ours, theirs in names.items()}


def nist(file, curve, suffix=""):
    found = [fields for _, fields in records(file, NIST_NAMES[curve] + suffix)]
    assert found
    return found


@programs("sign", curves=NIST_NAMES)
def test_nist_signatures(program):
    host = Host(program)
    for fields in nist("ecdsa/SigGen.txt", program.curve, ",SHA-1"):
        inputs = numbers(fields, k="k", d="d", random="Qx")
        Job(inputs, numbers(fields, r="R", s="S"), bytes.fromhex(fields["Msg"])).run(host)


@pytest.mark.full
@programs("verify", curves=NIST_NAMES)
def test_nist_verifications(program):
    host = Host(program)
    for fields in nist("ecdsa/SigVer.rsp", program.curve, ",SHA-1"):
        inputs = numbers(fields, x="Qx", y="Qy", r="R", s="S")
        status = host.run(bytes.fromhex(fields["Msg"]), **inputs).status
        assert (status == Status.OK) == fields["Result"].startswith("P")


@pytest.mark.full
@programs("scalar_mul_protected", curves=NIST_NAMES)
def test_nist_shared_secrets_and_key_validation(program):
    host = Host(program)
    for fields in nist("ecdh/KAS_ECC_CDH_PrimitiveTest.txt", program.curve):
        inputs = numbers(fields, k="dIUT", x="QCAVSx", y="QCAVSy", random="QIUTx")
        inputs["k"] = inputs["k"] * getattr(program.curve, "cofactor", 1) % program.curve.n
        assert host.run(**inputs).outputs["x"] == int(fields["ZIUT"], 16)
    for fields in nist("ecdsa/PKV.rsp", program.curve):
        point = numbers(fields, x="Qx", y="Qy")
        # A coordinate that is wider than a register cannot be loaded.
        fits = not max(point.values()) >> 16 * host.words
        accepted = fits and host.run(k=2, random=1, **point).status == Status.OK
        assert accepted == fields["Result"].startswith("P")


@pytest.mark.full
@pytest.mark.parametrize(("curve", "name"), [(C2TNB191V1, "verify"), (P192, "sign")])
def test_enables_in_place_of_clock_gates_change_nothing(curve, name):
    program = tiny.program(curve, name)
    job = random_job(program, Random(13))
    ungated = Host(program, system_design(program).having(GATED=0))
    assert job.run(ungated).cycles == job.run(Host(program)).cycles


@pytest.mark.full
def test_any_state_at_power_up_works():
    program = tiny.program(B163, "sign")
    job = random_job(program, Random(14))
    for seed in range(2, 6):
        host = Host(program, seed=seed)
        assert not any(ram(host))
        job.run(host)


def test_the_host_explains_an_input_that_does_not_fit():
    host = Host(tiny.program(B163, "sign"))
    for inputs in ({"k": 1 << 176}, {"k": -1}, multiple(B163, 1)):
        with pytest.raises(UserError, match="each of 176 bits"):
            host.write(**inputs)
