"""The example bootloader, built with an RSA key."""

import re
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding

from motecrypt.errors import UserError
from motecrypt.tools import run_tool
from support import mcuboot
from support.bootloader import (
    BOOT,
    EXAMPLE,
    SECOND,
    Board,
    Verdict,
    application,
    assert_installs,
    bootloader_trusting,
    built_example,
    example_trusting,
    flash_with,
    flipped,
    make,
    mutant_bootloader,
    refusal,
    rsa_example,
    send,
)
from support.mcuboot import DIGEST, KEY_HASH, ORDINARY, RSA_SIGNATURE, WHOLE_KEY, area, entry

KEY, OTHER_KEY = mcuboot.rsa_key(), mcuboot.rsa_key(seed=1)
DER = mcuboot.pkcs1(KEY)
PAYLOAD = bytes(range(1, 41))
SIGNED = mcuboot.signed_part(PAYLOAD)
PLAIN = "-H 32 --pad-header"


def pss(signed=SIGNED, key=KEY, salt=32):
    return key.sign(signed, padding.PSS(padding.MGF1(hashes.SHA256()), salt), hashes.SHA256())


GOOD_KEY, GOOD_SIGNATURE = entry(KEY_HASH, sha256(DER).digest()), pss()


def image(signature=GOOD_SIGNATURE, key=GOOD_KEY, kind=RSA_SIGNATURE):
    digest = entry(DIGEST, sha256(SIGNED).digest())
    return SIGNED + area(ORDINARY, digest, key, entry(kind, signature))


def board_trusting(key):
    return Board(flash_with(application("1")), bootloader_trusting(key))


@pytest.mark.full
def test_each_build_links_one_algorithm_within_the_boot_section():
    flash = bootloader_trusting(KEY).flash
    assert min(flash) == BOOT
    assert max(start + len(data) for start, data in flash.items()) <= BOOT + 8192
    for folder, linked in ((rsa_example(), "rsa"), (built_example(), "p256")):
        symbols = run_tool("avr-nm", folder / "build" / "bootloader.elf")[1].decode()
        assert set(re.findall(r"mote_(rsa|p256)_", symbols)) == {linked}


@pytest.mark.full
def test_the_makefiles_image_installs():
    folder = rsa_example()
    make(folder, "image", "VERSION=1.2.3")
    board = board_trusting(KEY)
    signed = (folder / "build" / "application-1.2.3.img").read_bytes()
    assert_installs(board, signed, application("1.2.3"))
    assert board.greeting() == "1.2.3"


def test_the_image_that_the_refusals_change_is_good():
    assert board_trusting(KEY).send(image()) is Verdict.INSTALLED


@pytest.mark.full
@pytest.mark.parametrize(
    ("e", "options"),
    [
        (65537, "--public-key-format full --security-counter 7"),
        (3, "--public-key-format full"),
        (0x81, ""),
        (0x800001, ""),
        (0x80402011, "--public-key-format full"),
    ],
)
def test_each_length_of_exponent_and_a_whole_key(e, options):
    key, payload = KEY if e == 65537 else mcuboot.rsa_key(e=e), application("2")
    signed = mcuboot.imgtool(payload, "2.0.0", f"{PLAIN} {options}", key)
    assert_installs(board_trusting(key), signed, payload)


MODULUS = KEY.public_key().public_numbers().n.to_bytes(256)
BAD = {
    Verdict.BAD_ENTRIES: {
        "ECDSA's entry": image(kind=mcuboot.SIGNATURE),
        "long signature": image(b"\0" + GOOD_SIGNATURE),
        "a key's first bytes": image(key=entry(WHOLE_KEY, DER[:32])),
        "long key": image(key=entry(WHOLE_KEY, mcuboot.spki(KEY))),
    },
    Verdict.OTHER_KEY: {
        "hash of the other encoding": image(
            key=entry(KEY_HASH, sha256(mcuboot.spki(KEY)).digest())
        ),
        "other exponent": image(key=entry(WHOLE_KEY, flipped(DER, -1, 2))),
        "cut key": image(key=entry(WHOLE_KEY, DER[:-1])),
        "padded key": image(key=entry(WHOLE_KEY, DER + b"\0")),
    },
    Verdict.DAMAGED: {"payload": flipped(image(), 32)},
    Verdict.BAD_SIGNATURE: {
        "short": image(GOOD_SIGNATURE[:-1]),
        "the modulus": image(MODULUS),
        "of another payload": image(pss(SIGNED + b"\0")),
    },
}
WRONG_SIGNATURES = {
    "zeros": bytes(256),
    "last bit": flipped(GOOD_SIGNATURE, -1),
    "a stranger's": pss(key=OTHER_KEY),
    "no salt": pss(salt=0),
    "longer salt": pss(salt=33),
    "PKCS#1 v1.5": KEY.sign(SIGNED, padding.PKCS1v15(), hashes.SHA256()),
}


@pytest.mark.parametrize(
    ("verdict", "bad"),
    [
        *(
            pytest.param(verdict, bad, id=f"{verdict.name}: {name}")
            for verdict, images in BAD.items()
            for name, bad in images.items()
        ),
        *(
            pytest.param(Verdict.BAD_SIGNATURE, image(wrong), id=name, marks=pytest.mark.full)
            for name, wrong in WRONG_SIGNATURES.items()
        ),
    ],
)
def test_a_bad_image(verdict, bad):
    assert refusal(bad, firmware=bootloader_trusting(KEY)) is verdict


@pytest.mark.parametrize(
    ("key", "verdict"),
    [(OTHER_KEY, Verdict.OTHER_KEY), (mcuboot.KEY, Verdict.BAD_ENTRIES)],
    ids=["stranger", "P-256"],
)
def test_another_keys_image_from_imgtool(key, verdict):
    bad = mcuboot.imgtool(PAYLOAD, "2.0.0", key=key)
    assert refusal(bad, firmware=bootloader_trusting(KEY)) is verdict


@pytest.mark.full
def test_a_bootloader_that_takes_any_salt_is_caught():
    lax = mutant_bootloader("signature.c", "SALT_SIZE)", "MOTE_RSA_ANY_SALT)", rsa_example())
    with pytest.raises(AssertionError, match="INSTALLED"):
        refusal(image(WRONG_SIGNATURES["no salt"]), firmware=lax)


@pytest.mark.full
def test_an_image_with_a_larger_key_is_refused():
    bad = mcuboot.imgtool(PAYLOAD, "2.0.0", key=mcuboot.rsa_key(3072))
    assert refusal(bad, firmware=bootloader_trusting(KEY)) is Verdict.BAD_ENTRIES


@pytest.mark.full
@pytest.mark.parametrize("bits", [384, 1024, 2040, 2047, 3072])
def test_a_key_of_another_size_stops_the_build(bits):
    key = ec.derive_private_key(7, ec.SECP384R1()) if bits == 384 else mcuboot.rsa_key(bits)
    with pytest.raises(UserError, match=r"trusted_key\.h must hold"):
        example_trusting(key)


@pytest.mark.full
def test_half_of_the_watchdogs_period_would_do():
    hasty = mutant_bootloader("main.c", "WDTO_60MS", "WDTO_30MS", rsa_example())
    assert_installs(Board(firmware=hasty), image(), PAYLOAD)


@pytest.mark.full
def test_the_documented_time():
    board, frames = board_trusting(KEY), []
    signed = mcuboot.imgtool(application("2", 1024), "2.0.0", key=KEY)
    verdict = send.send_image(board, signed, lambda _: frames.append(board.machine.cycles))
    assert verdict is Verdict.INSTALLED
    seconds = (board.machine.cycles - frames[-1]) / SECOND
    print(f"{seconds:.2f} s")
    manual = (EXAMPLE.parents[1] / "docs" / "bootloader.md").read_text()
    stated = re.search(r"1,024 bytes\s+in\s+([\d.]+) s", manual)[1]
    assert seconds == pytest.approx(float(stated), rel=0.1)
