"""The Arduino library and its sketches: built by arduino-builder, run on a simulated Uno."""

import resource
import shutil
import subprocess
import sys
from functools import cache
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from motecrypt import reference
from motecrypt.curves import P256
from motecrypt.simulate.avr.machine import Machine
from motecrypt.simulate.targets import ATMEGA328P
from support.arduino import BLANK, Uno, build_sketch, serial_port
from support.command import assert_mistake
from support.parties import OpenSsl
from support.project import ROOT

EXAMPLES = ROOT / "examples"
MOST_RAM = 2048 - 256
PRIVATE = bytes(range(1, 33))
PUBLIC = reference.public_key(PRIVATE)
OTHER = sha256(b"other").digest()
# Version 1 of the stored record, for PRIVATE. Later sketches must still read it.
RECORD = bytes.fromhex(
    "a5010102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f2035fe7f6e49997e67"
)
PROVISIONED = RECORD + BLANK[len(RECORD) :]


@cache
def example(name):
    return build_sketch(EXAMPLES / name / f"{name}.ino")


@pytest.fixture
def signer():
    return example("ChallengeResponse")


def assert_ram_to_spare(uno):
    assert uno.machine.image.static_ram_bytes + uno.stack_bytes < MOST_RAM


@pytest.mark.parametrize("name", ["console.h", "key_store.h"])
def test_both_sketches_have_the_same_copy(name):
    """The Arduino IDE builds a sketch from its own folder alone."""
    copies = (EXAMPLES / sketch / name for sketch in ("ChallengeResponse", "KeyAgreement"))
    assert len({copy.read_bytes() for copy in copies}) == 1


@pytest.mark.full
def test_a_micro_ecc_sketch_builds_cold_within_30_seconds_and_fits_an_uno(tmp_path):
    sketch = tmp_path / "Old" / "Old.ino"
    sketch.parent.mkdir()
    sketch.write_text("""#include <uECC.h>
extern "C" int sign_in_c(uint8_t *signature, const uint8_t *key);
static int counting_rng(uint8_t *dest, unsigned size) {
    static uint8_t next;
    for (unsigned i = 0; i < size; i++) dest[i] = ++next;
    return 1;
}
void setup() {
    const struct uECC_Curve_t *curve = uECC_secp256r1();
    uint8_t key[32], peer_key[32], peer[64], out[160], digest[32] = {7};
    uECC_set_rng(&counting_rng);
    Serial.begin(115200);
    if (uECC_make_key(out, key, curve) && uECC_make_key(peer, peer_key, curve) &&
        sign_in_c(out + 64, key) && uECC_verify(out, digest, 32, out + 64, curve) &&
        uECC_shared_secret(peer, key, out + 128, curve)) {
        Serial.write(out, 160);
        Serial.write(peer_key, 32);
    }
}
void loop() {}
""")
    sketch.with_name("sign.c").write_text("""#include <uECC.h>
int sign_in_c(uint8_t *signature, const uint8_t *key) {
    static const uint8_t digest[32] = {7};
    return uECC_sign(key, digest, 32, signature, uECC_secp256r1());
}
""")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    image = build_sketch(sketch, whole=True)
    assert sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before < 30
    machine = Machine(image, ATMEGA328P)
    outcome = machine.run_until_sent(192, 55_000_000)  # Only assembly is this fast.
    assert image.static_ram_bytes + outcome.stack_bytes < MOST_RAM
    assert outcome.ending == "sent"
    output = machine.uart_output()
    public = b"\x04" + output[:64]
    assert reference.verifies(output[64:128], public, b"\x07" + bytes(31))
    assert output[128:160] == reference.ecdh(output[160:], public)


@pytest.mark.full
def test_challenges_are_signed_with_a_key_that_outlasts_a_reset(signer, random):
    uno, openssl = Uno(signer), OpenSsl(OTHER)
    assert uno.ask("sign", bytes(32)).startswith("error no key")
    assert uno.get("provision", PRIVATE) == PUBLIC
    assert uno.eeprom == PROVISIONED
    uno.power_cycle()
    assert uno.ask("provision", OTHER).startswith("error already provisioned")
    assert uno.get("key") == PUBLIC
    for size in (16, 91):
        challenge = random.randbytes(size)
        signature = uno.get("sign", challenge)
        assert openssl.verifies("der", PUBLIC, b"motecrypt challenge 1:" + challenge, signature)
        assert not openssl.verifies("der", PUBLIC, challenge, signature)
    assert uno.eeprom == PROVISIONED
    assert_ram_to_spare(uno)


@pytest.mark.full
def test_a_session_key_is_agreed_with_openssl():
    uno, openssl = Uno(example("KeyAgreement")), OpenSsl(OTHER)
    assert uno.ask("agree", PUBLIC).startswith("error no key")
    assert uno.get("provision", PRIVATE) == PUBLIC
    uno.power_cycle()
    kdf = HKDF(SHA256(), 64, reference.public_key(OTHER), b"motecrypt session 1")
    expected = kdf.derive(openssl.secret(PUBLIC))
    for encoded in openssl.public_keys():
        assert uno.get("agree", encoded) == expected[32:]
    assert uno.machine.read(uno.machine.image.symbols["session_key"], 32) == expected[:32]
    assert uno.ask("agree", PUBLIC[:-1] + b"\0").startswith("error not a public key")
    assert_ram_to_spare(uno)


def test_bad_requests_are_named_and_change_nothing(signer):
    uno = Uno(signer)
    for request, cause in [
        (b"provision " + b"00" * 32, "not a private key"),
        (b"provision %x" % P256.n, "not a private key"),
        (b"provision " + b"01" * 31, "not a private key"),
        (b"provision " + b"01" * 33, "not a private key"),
        (b"provision " + b"0g" * 32, "malformed"),
        (b"sign " + b"1" * 33, "malformed"),
        (b"sign " + b"11" * 92, "malformed"),
        (b"x" * 300, "malformed"),
        (b"key\0\xff", "malformed"),
        (b"sign " + b"11" * 15, "short challenge"),
        (b"\r\n\nreset", "unknown command"),
    ]:
        assert uno.reply(request + b"\r\n").startswith(f"error {cause}")
    assert uno.eeprom == BLANK
    assert uno.reply(b"provision %s\r" % OTHER.hex(" ").upper().encode()).startswith("ok ")
    assert uno.eeprom[2:34] == OTHER


@pytest.mark.parametrize(
    ("offset", "cause"), [(1, "unknown format"), (2, "damaged key"), (41, "damaged key")]
)
def test_a_record_that_cannot_be_read_is_neither_used_nor_replaced(signer, offset, cause):
    eeprom = bytearray(PROVISIONED)
    eeprom[offset] ^= 3
    uno = Uno(signer, bytes(eeprom))
    assert uno.ask("sign", bytes(32)).startswith(f"error {cause}")
    assert uno.ask("provision", OTHER).startswith("error already provisioned")
    assert uno.eeprom == eeprom


def states_after_a_cut(image, start):
    """Yield the EEPROM after each write, and with that byte erased or half written."""
    uno, before = Uno(image, start), start
    uno.machine.uart_input(b"provision %s\n" % PRIVATE.hex().encode())
    writing = True
    while writing:
        uno.machine.run(1)
        outcome = uno.machine.run(6_000_000, stop=image.symbols["eeprom_update_byte"])
        writing, after = outcome.ending == "returned", uno.eeprom
        for offset in (i for i in range(len(after)) if after[i] != before[i]):
            for value in (0xFF, after[offset] | 0x0F, after[offset]):
                yield after[:offset] + bytes([value]) + after[offset + 1 :]
        before = after
    assert before[: len(RECORD)] == RECORD


def assert_cuts_are_safe(image, start):
    states = list(dict.fromkeys(states_after_a_cut(image, start)))
    assert len(states) > len(RECORD)
    for index, state in enumerate(states):
        uno = Uno(image, state)
        reply = uno.ask("key")
        if not reply.startswith("error no key"):
            assert reply == f"ok {PUBLIC.hex().upper()}", "a cut left neither a key nor room"
        elif index % 25 == 0:
            assert uno.get("provision", OTHER) == uno.get("key") == reference.public_key(OTHER)


@pytest.mark.parametrize(
    "start", [BLANK, pytest.param(bytes(1024), marks=pytest.mark.full)], ids=["new", "cleared"]
)
def test_a_cut_during_provisioning_leaves_the_whole_key_or_none(signer, start):
    assert_cuts_are_safe(signer, start)


@pytest.mark.full
def test_a_record_that_is_committed_first_is_caught(tmp_path):
    folder = shutil.copytree(EXAMPLES / "ChallengeResponse", tmp_path / "ChallengeResponse")
    store, backwards = folder / "key_store.h", "offset = sizeof record; offset-- != 0;"
    assert backwards in store.read_text()
    store.write_text(store.read_text().replace(backwards, "offset = 0; offset < 42; offset++"))
    with pytest.raises(AssertionError, match="neither a key nor room"):
        assert_cuts_are_safe(build_sketch(folder / "ChallengeResponse.ino"), BLANK)


def host_script(*arguments):
    command = [sys.executable, EXAMPLES / "arduino_host.py", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("sketch", "command"),
    [
        ("ChallengeResponse", "challenge"),
        pytest.param("KeyAgreement", "agree", marks=pytest.mark.full),
    ],
)
def test_the_host_script_tells_its_board_from_another(sketch, command, tmp_path):
    uno, key = Uno(example(sketch)), tmp_path / "board.pem"
    with serial_port(uno) as port:
        key.write_text(host_script(port, "provision").stdout)
        assert host_script(port, command, key).returncode == 0
        assert_mistake(host_script(port, "provision"), "already provisioned")
    public = reference.point_bytes(serialization.load_pem_public_key(key.read_bytes()))
    assert public == reference.public_key(uno.eeprom[2:34])
    with serial_port(Uno(example(sketch), PROVISIONED)) as port:
        impostor = host_script(port, command, key)
    assert (impostor.returncode, impostor.stderr) == (1, "The board does not hold this key.\n")


def test_the_host_script_names_a_bad_port_or_key(tmp_path):
    assert_mistake(host_script(tmp_path / "port", "key"), "could not open port")
    assert_mistake(host_script(tmp_path / "port", "agree", __file__), "not a P-256 public key")
