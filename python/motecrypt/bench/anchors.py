"""Other people's figures on the ATmega128, to print beside ours. docs/performance.md cites them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Anchor:
    source: str
    cycles: int | None = None
    flash: int | None = None
    ram: int | None = None


_PARK = "Park 2020"
_MICRO_ECC = "micro-ecc e4d264b"

RECORD_CYCLES = 20_980_000
"""The published record for a constant-time P-256 scalar multiplication."""

ANCHORS: dict[str, tuple[Anchor, ...]] = {
    "p256.public_key": (Anchor(_MICRO_ECC, 35_139_804, ram=818),),
    "p256.ecdh": (
        Anchor(_PARK, RECORD_CYCLES, flash=17_776),
        Anchor("Wenger 2013", 34_928_000, flash=15_888, ram=590),
        Anchor(_MICRO_ECC, 35_133_685, ram=883),
    ),
    "p256.sign": (Anchor(_MICRO_ECC, 37_653_262, ram=842),),
    "p256.verify": (Anchor(_MICRO_ECC, 42_207_500, flash=21_928, ram=934),),
    "p256.verify_precomputed": (Anchor(_MICRO_ECC, 42_207_500),),
    "p256.all": (Anchor(f"{_MICRO_ECC}, no hash", flash=26_084),),
    "sha256.block": (Anchor("Arduino Crypto 37a76b8", 45_625, flash=4_468, ram=156),),
    "p256.field.mul": (Anchor(_PARK, 5_355),),
    "p256.field.sqr": (Anchor(_PARK, 3_691),),
    "p256.field.add": (Anchor(_PARK, 390),),
    "p256.field.sub": (Anchor(_PARK, 390),),
}

SMALL_ANCHORS: dict[str, tuple[Anchor, ...]] = {
    "p256.ecdh": (Anchor(f"{_MICRO_ECC} -Os", 76_592_804, ram=774),),
    "p256.verify": (Anchor(f"{_MICRO_ECC} -Os", 91_720_154, flash=5_012, ram=814),),
    "p256.all": (Anchor(f"{_MICRO_ECC} -Os, no hash", flash=7_198),),
    "p256.verify+sha256": (Anchor("micro-ecc, AVR-Crypto-Lib", flash=6_676),),
}
