"""OAEP: against OpenSSL, malformed, misused, and with failures that all look alike."""

import pytest
import unicorn
from cryptography.hazmat.primitives.asymmetric import padding

from motecrypt import rsa_format
from motecrypt.api import Constant, Status, TapeRng, output_buffer
from motecrypt.api.rsa import Rsa, function_names
from motecrypt.api.rsa_padding import decrypt_oaep, encrypt_oaep, hash_symbol, length_buffer
from motecrypt.rsa_format import Sizes
from motecrypt.simulate.port import port_of
from motecrypt.simulate.targets import CORTEX_M0PLUS
from motecrypt.sources import library_root
from support.mutants import mutant_library
from support.paddings import (
    BAD_HASHES,
    HASHES,
    ODD_SIZES,
    SHA256,
    digest_of,
    every_host,
    every_port,
    flipped,
    is_wiped,
    key_of,
    mask,
    openssl_hash,
    steps,
)
from support.rsa import private_context, public_context, rsa_library

MESSAGE, SEED = b"sixteen byte key", bytes(range(1, 33))
LABEL_DIGEST = digest_of("sha256", b"")
OPERATIONS = ("encrypt_oaep", "decrypt_oaep")


def openssl_padding(hash_name, label=b""):
    return padding.OAEP(padding.MGF1(openssl_hash(hash_name)), openssl_hash(hash_name), label)


def oaep_text(tail=b"\1" + MESSAGE, *, first=0, label_digest=LABEL_DIGEST, seed=SEED, size=128):
    """Encode with SHA-256. Zeros go before the tail."""
    block = mask("sha256", label_digest + tail.rjust(size - 65, b"\0"), seed)
    return bytes([first]) + mask("sha256", seed, block) + block


FAULTY_TEXTS = {
    "a first byte": oaep_text(first=1),
    "no separator": oaep_text(b""),
    "everything": oaep_text(b"\xff" * 63, first=0x7F, label_digest=bytes(32), seed=b"\xff" * 32),
    "another label": oaep_text(label_digest=flipped(LABEL_DIGEST, 0)),
    "the end of the label's digest": oaep_text(label_digest=flipped(LABEL_DIGEST, 31, 0x80)),
    "a first byte, and no message": oaep_text(b"\1", first=0x80),
    "a first byte, and the longest message": oaep_text(b"\1" * 63, first=2),
    "another separator": oaep_text(b"\2" + MESSAGE),
    "a separator with more bits": oaep_text(b"\x81" + MESSAGE),
    "a byte before the separator": oaep_text(b"\x80\1" + MESSAGE),
    "a byte before the zeros": oaep_text(b"\2" + bytes(45) + b"\1" + MESSAGE),
    "only a last byte": oaep_text(b"\2"),
    "zero": bytes(128),
}


def decrypt(rsa, ciphertext, room, rng=None):
    """Return the status, the whole output, and its stated length."""
    out, length = output_buffer(room), length_buffer(rsa, room)
    inputs = (SHA256, ciphertext, len(ciphertext), None, 0, rng)
    status = rsa.call("decrypt_oaep", out or None, length, *inputs)
    return status, bytes(out), int.from_bytes(length, "little")


@pytest.mark.parametrize("bits", [*ODD_SIZES, pytest.param(4096, marks=pytest.mark.full)])
def test_both_ways_with_openssl(bits, random):
    key = key_of(bits)
    rsa, rng = key.context(), TapeRng(random.randbytes(128))
    for hash_name in HASHES:
        longest = key.size - 2 * len(digest_of(hash_name, b"")) - 2
        refusal = (Status.BAD_ARGUMENT, bytes(key.size))
        assert encrypt_oaep(rsa, key.size, hash_name, bytes(max(longest + 1, 0)), rng) == refusal
        if longest < 0:
            assert decrypt_oaep(rsa, hash_name, key.text(2)) == (Status.BAD_ARGUMENT, b"")
            continue
        for length, label, blinding in [
            (longest, random.randbytes(300), rng),
            (random.choice([0, longest // 2]), b"", None),
        ]:
            message, chosen = random.randbytes(length), openssl_padding(hash_name, label)
            status, ours = encrypt_oaep(rsa, key.size, hash_name, message, rng, label)
            assert status == Status.OK and is_wiped(rsa)
            assert key.openssl.decrypt(ours, chosen) == message
            theirs = key.openssl.public_key().encrypt(message, chosen)
            assert decrypt_oaep(rsa, hash_name, theirs, blinding, label) == (Status.OK, message)
            assert is_wiped(rsa)


def test_a_hash_that_leaves_room_for_only_the_empty_message():
    key = key_of(1033)
    rsa = key.context()
    status, ciphertext = encrypt_oaep(rsa, 130, "sha512", b"", TapeRng(SEED))
    assert status == Status.OK
    assert decrypt_oaep(rsa, "sha512", ciphertext) == (Status.OK, b"")


@every_host
def test_messages_that_look_like_padding(name):
    key = key_of(1024)
    rsa = key.context(name)
    for message in (b"", b"\0", b"\1", b"\0\1\2", bytes(62), b"\1" * 62, b"\xff" * 62):
        ciphertext = key.public(oaep_text(b"\1" + message))
        assert encrypt_oaep(rsa, 128, "sha256", message, TapeRng(SEED)) == (Status.OK, ciphertext)
        assert decrypt(rsa, ciphertext, len(message)) == (Status.OK, message, len(message))


@every_host
def test_every_fault_gives_one_answer_whatever_the_room(name):
    key = key_of(1024)
    rsa = key.context(name)
    for index, (fault, text) in enumerate(FAULTY_TEXTS.items()):
        room = (0, 15, 16, 128)[index % 4]
        assert decrypt(rsa, key.public(text), room) == (Status.BAD_CIPHERTEXT, bytes(room), 0), (
            fault
        )
        assert is_wiped(rsa)


def test_only_a_valid_ciphertext_finds_the_output_short():
    key = key_of(1024)
    rsa, good = key.context(), key.public(oaep_text())
    assert decrypt(rsa, good, 17) == (Status.OK, MESSAGE + b"\xee", 16)
    for room in (0, 15):
        assert decrypt(rsa, good, room) == (Status.SHORT_BUFFER, bytes(room), 0)
        assert is_wiped(rsa)
        assert decrypt(rsa, key.public(oaep_text(first=1)), room)[0] == Status.BAD_CIPHERTEXT


def test_ciphertexts_out_of_range_or_for_something_else():
    key = key_of(1025)
    rsa, good = key.context(), key.public(oaep_text(size=129))
    values = (1, key.n - 1, key.n, key.n + int.from_bytes(good, "big"), 256**129 - 1)
    for ciphertext in (*map(key.text, values), good[1:], b"\0" + good, flipped(good, -1)):
        assert decrypt(rsa, ciphertext, 20) == (Status.BAD_CIPHERTEXT, bytes(20), 0)
    assert decrypt_oaep(rsa, "sha256", good, label=b"\0") == (Status.BAD_CIPHERTEXT, b"")
    assert decrypt_oaep(rsa, "sha224", good) == (Status.BAD_CIPHERTEXT, b"")
    assert decrypt_oaep(rsa, "sha256", good) == (Status.OK, MESSAGE)


def test_bad_arguments():
    key = key_of(1024)
    rsa, good = key.context(), key.public(oaep_text())
    usual = {"context": rsa.context, "hash": SHA256, "label": None, "label_len": 0}
    usual |= {"rng": TapeRng(SEED), "text": MESSAGE, "len": 16, "size": 128}

    def outcome(operation, **changes):
        given = usual | {"out": output_buffer(changes.get("size", 128))} | changes
        order = ("context", "out", "size", "hash", "text", "len", "label", "label_len", "rng")
        if operation == "decrypt_oaep":
            given |= {"text": good, "len": 128} | changes
            given["size"] = changes.get("length", length_buffer(rsa, 128))
        status = rsa.caller.call(f"mote_rsa_{operation}", *(given[name] for name in order))
        return status, any(given["out"] or b""), is_wiped(rsa)

    refused = (Status.BAD_ARGUMENT, False, True)
    for operation in OPERATIONS:
        assert outcome(operation) == (Status.OK, True, True)
        for name in ("context", "out", "hash", "text"):
            assert outcome(operation, **{name: None}) == refused, name
        for name, _ in BAD_HASHES:
            assert outcome(operation, hash=Constant(hash_symbol(name))) == refused, name
        assert outcome(operation, label_len=1) == refused
        assert outcome(operation, rng=TapeRng(SEED, 0)) == (Status.RNG_FAILED, False, True)
    for changes in (
        {"rng": None},
        {"size": 129},
        {"len": 2**16},
        {"len": 2**64 - 1},
    ):
        assert outcome("encrypt_oaep", **changes) == refused, changes
    assert outcome("encrypt_oaep", size=127) == (Status.SHORT_BUFFER, False, True)
    assert outcome("decrypt_oaep", length=None) == (Status.BAD_ARGUMENT, True, True)


def test_a_long_seed_takes_two_draws():
    rsa = key_of(1024).context()
    statuses = [encrypt_oaep(rsa, 128, "sha384", b"", TapeRng(SEED, n))[0] for n in (1, 2)]
    assert statuses == [Status.RNG_FAILED, Status.OK]


@every_host
def test_workspaces_and_keys_with_the_message_in_place(name):
    key, sizes = key_of(1024), Sizes(1024)
    private, public = rsa_format.private_key(key.numbers), rsa_format.public_key(key.public_numbers)

    def decryption(size, stored):
        rsa, buffer = Rsa(rsa_library(name), size), bytearray(MESSAGE.ljust(128))
        assert rsa.use_key(stored) == Status.OK
        inputs = (SHA256, buffer, 16, buffer, 0, TapeRng(SEED))
        assert rsa.call("encrypt_oaep", buffer, 128, *inputs) == Status.OK
        assert buffer == key.public(oaep_text())
        return decrypt_oaep(rsa, "sha256", bytes(buffer))

    assert decryption(sizes.window_workspace(2), private) == (Status.OK, MESSAGE)
    assert decryption(sizes.public_workspace, private) == (Status.SHORT_BUFFER, b"")
    assert decryption(sizes.public_workspace, public) == (Status.BAD_PRIVATE_KEY, b"")


def test_steps_are_short_and_write_at_the_end():
    key = key_of(1024)
    rsa, counted = key.context(), Constant(hash_symbol("counted"))
    ciphertext, message, length = output_buffer(128), output_buffer(20), length_buffer(rsa, 20)
    for operation, inputs, outputs in [
        ("encrypt_oaep", (MESSAGE, 16), (ciphertext, 128)),
        ("decrypt_oaep", (ciphertext, 128), (message, length)),
    ]:
        before = repr(outputs)
        assert rsa.call(f"{operation}_start", counted, *inputs, None, 0, TapeRng(SEED)) == Status.OK
        hashes = [rsa.caller.call("harness_hash_calls")]
        for status in steps(rsa, operation, *outputs):
            hashes.append(rsa.caller.call("harness_hash_calls"))
            assert status == Status.OK or (status, repr(outputs)) == (Status.AGAIN, before)
        assert [count for count in hashes if count] == [1] * 5 and is_wiped(rsa)
    assert ciphertext == key.public(oaep_text())
    assert (message[:16], length) == (MESSAGE, length_buffer(rsa, 16))
    assert rsa.call("decrypt_oaep_step", message, length) == Status.BAD_ARGUMENT
    assert not any(message[:16] + length)


def trace(rsa, name):
    """Return the last call's path and, on the AVR, what it left in the registers and free RAM."""
    device = rsa.caller
    if name != "atmega128":
        return device.last_run.path
    machine, start = device.machine, device.buffers_end
    residue = machine.read(start, machine.target.ram_end - start)
    machine.write(start, bytes(len(residue)))
    return device.last_run.path, machine.read(0, 32), residue


@every_port
def test_encryption_shows_nothing_of_the_message(name, random):
    key, traces = key_of(1024), []
    rsa = key.context(name, *OPERATIONS)
    for data in (bytes(48), b"\xff" * 48, b"\1" * 48, random.randbytes(48)):
        message, seed = data[:16], data[16:]
        expected = key.public(oaep_text(b"\1" + message, seed=seed))
        assert encrypt_oaep(rsa, 128, "sha256", message, TapeRng(seed)) == (Status.OK, expected)
        traces.append(trace(rsa, name))
    assert len(set(traces[1:])) == 1


@pytest.mark.full
@every_port
def test_failures_take_one_path(name):
    key, traces = key_of(1024), set()
    rsa = key.context(name, *OPERATIONS)
    assert decrypt(rsa, key.public(oaep_text()), 16) == (Status.OK, MESSAGE, 16)
    trace(rsa, name)
    for text in [*FAULTY_TEXTS.values()][:3]:
        assert decrypt(rsa, key.public(text), 16) == (Status.BAD_CIPHERTEXT, bytes(16), 0)
        traces.add(trace(rsa, name))
    assert len(traces) == 1


@pytest.mark.full
def test_the_deepest_call_fits_the_8051s_stack():
    """SHA-384 goes deepest on more than a block, such as this label and the masked block."""
    key, label = key_of(2047), bytes(128)
    library = rsa_library("cc1010", "encrypt_oaep", constants=(hash_symbol("sha384"),))
    rsa = public_context(library, key.public_numbers)
    status, ciphertext = encrypt_oaep(rsa, 256, "sha384", MESSAGE, TapeRng(SEED), label)
    assert status == Status.OK and library.extra_metrics()["internal_ram"] <= 256
    assert key.openssl.decrypt(ciphertext, openssl_padding("sha384", label)) == MESSAGE


def decoding_traces(root):
    """Return the different paths, and sequences of addresses, that decode the faulty texts.

    One decryption runs until the private operation is over, and each text then replaces its result.
    """
    symbols = (*function_names("decrypt_oaep"), SHA256.symbol)
    device = port_of(CORTEX_M0PLUS).device(CORTEX_M0PLUS, symbols, root)
    key, first = key_of(1024), oaep_text()
    rsa = private_context(device, key.numbers)
    inputs = (SHA256, key.public(first), 128, None, 0, None)
    assert rsa.call("decrypt_oaep_start", *inputs) == Status.OK
    for _ in steps(rsa, "decrypt_oaep", output_buffer(16), length_buffer(rsa, 16)):
        if first in rsa.workspace:
            break
    context, workspace = bytes(rsa.context), bytes(rsa.workspace)

    accesses, paths, addresses = [], set(), set()
    engine = device.machine._engine
    engine.hook_add(
        unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE,
        lambda _engine, kind, address, *_: accesses.append((kind, address)),
    )
    engine.ctl_flush_tb()
    for text in FAULTY_TEXTS.values():
        rsa.context[:], rsa.workspace[:] = context, workspace.replace(first, text)
        run = steps(rsa, "decrypt_oaep", output_buffer(16), length_buffer(rsa, 16))
        path = tuple((status, device.last_run.path) for status in run)
        assert path[-1][0] == Status.BAD_CIPHERTEXT and accesses
        paths.add(path)
        addresses.add(tuple(accesses))
        accesses.clear()
    return paths, addresses


@pytest.mark.full
def test_failures_touch_the_same_addresses():
    assert [len(found) for found in decoding_traces(library_root())] == [1, 1]


@pytest.mark.full
@pytest.mark.parametrize(
    ("leak", "one_path"),
    [
        ("if (*mote_rsa_text(job) != 0) { return MOTE_BAD_CIPHERTEXT; }", False),
        ("(void)((const volatile uint8_t *)block)[job->length];", True),
    ],
    ids=["branch", "address"],
)
def test_a_leak_is_caught(leak, one_path):
    line = "faults |= *mote_rsa_text(job);"
    paths, addresses = decoding_traces(mutant_library("rsa/decrypt_oaep.c", line, leak + line))
    assert (len(paths) == 1, len(addresses) == 1) == (one_path, False)
