"""Table 4 of chapter 5 and Table 2 of chapter 7 of Wenger's thesis, and Gura's MULACC figures."""

from typing import NamedTuple


class Published(NamedTuple):
    """One scalar multiplication, with its point checks. Areas are in GE of UMC's 130 nm cells."""

    kilocycles: int
    flash: int
    ram: int
    core_area: int
    rom_area: int
    ram_area: int
    microjoules: int
    """With the memories, at 10 MHz in chapter 5 and 13.56 MHz in chapter 7."""

    @property
    def area(self) -> int:
        return self.core_area + self.rom_area + self.ram_area


# By curve, and then by our core that stands for the row. Chapter 5 gives whole milliseconds.
CHAPTER_5 = {
    "secp160r1": {
        "avr-core": Published(9_230, 8_358, 402, 6_140, 11_807, 3_754, 503),
        "msp430-core": Published(5_780, 4_788, 290, 7_003, 7_796, 3_250, 337),
        "m0plus-core": Published(2_810, 4_256, 404, 15_262, 8_270, 4_308, 202),
        "avr-mulacc": Published(3_270, 5_828, 402, 7_039, 8_202, 3_754, 218),
        "msp430-mulacc": Published(2_450, 3_898, 286, 7_197, 6_363, 3_225, 194),
        "m0plus-mulacc": Published(1_230, 3_088, 408, 18_700, 6_416, 4_334, 161),
    },
    "p192": {
        "avr-core": Published(15_090, 10_238, 462, 6_140, 11_807, 4_107, 839),
        "msp430-core": Published(9_180, 5_408, 330, 7_003, 8_202, 3_475, 533),
        "m0plus-core": Published(4_590, 4_860, 448, 15_262, 8_270, 4_560, 329),
        "avr-mulacc": Published(5_020, 6_564, 462, 7_039, 10_040, 4_107, 336),
        "msp430-mulacc": Published(3_530, 4_142, 330, 7_197, 7_796, 3_475, 283),
        "m0plus-mulacc": Published(1_830, 3_164, 444, 18_700, 6_416, 4_535, 241),
    },
    "p224": {
        "avr-core": Published(23_210, 12_570, 526, 6_140, 15_484, 4_485, 1_326),
        "msp430-core": Published(14_030, 6_294, 374, 7_003, 10_040, 3_750, 819),
        "m0plus-core": Published(6_930, 5_672, 496, 15_262, 8_270, 4_838, 496),
        "avr-mulacc": Published(7_540, 7_600, 526, 7_039, 10_040, 4_485, 500),
        "msp430-mulacc": Published(5_210, 4_588, 370, 7_197, 7_796, 3_725, 419),
        "m0plus-mulacc": Published(2_510, 3_352, 492, 18_700, 6_416, 4_812, 334),
    },
    "p256": {
        "avr-core": Published(34_930, 16_112, 590, 6_140, 17_029, 4_838, 1_914),
        "msp430-core": Published(22_170, 8_378, 418, 7_003, 11_878, 4_000, 1_286),
        "m0plus-core": Published(10_730, 7_168, 540, 15_262, 10_123, 5_089, 771),
        "avr-mulacc": Published(11_900, 9_596, 590, 7_039, 11_807, 4_838, 779),
        "msp430-mulacc": Published(9_070, 6_168, 416, 7_197, 10_040, 3_975, 717),
        "m0plus-mulacc": Published(4_080, 4_124, 536, 18_700, 8_270, 5_064, 546),
    },
}

CHAPTER_7 = {
    "secp160r1": {
        "avr-core-c": Published(37_168, 4_188, 418, 6_140, 7_744, 3_855, 1_539),
        "avr-core": Published(9_230, 8_218, 402, 6_140, 11_807, 3_754, 450),
        "avr-fast": Published(6_764, 8_218, 402, 6_791, 11_807, 3_754, 411),
        "avr-mulacc": Published(3_268, 5_688, 402, 7_048, 8_202, 3_754, 205),
        "avr-bitserial": Published(1_298, 4_286, 350, 11_341, 7_744, 3_452, 97),
    },
    "p192": {
        "avr-core-c": Published(55_365, 3_916, 483, 6_140, 6_505, 4_233, 2_615),
        "avr-core": Published(15_093, 10_070, 462, 6_140, 11_807, 4_107, 753),
        "avr-fast": Published(11_101, 10_070, 462, 6_791, 11_807, 4_107, 681),
        "avr-mulacc": Published(5_022, 6_396, 462, 7_048, 10_040, 4_107, 320),
        "avr-bitserial": Published(1_813, 4_490, 406, 12_302, 7_744, 3_779, 145),
    },
    "p224": {
        "avr-core-c": Published(86_058, 3_926, 569, 6_140, 6_363, 4_712, 4_208),
        "avr-core": Published(23_213, 12_374, 526, 6_140, 15_484, 4_485, 1_179),
        "avr-fast": Published(17_114, 12_374, 526, 6_791, 15_484, 4_485, 1_063),
        "avr-mulacc": Published(7_537, 7_404, 526, 7_048, 10_040, 4_485, 472),
        "avr-bitserial": Published(2_469, 4_808, 466, 13_237, 7_744, 4_132, 188),
    },
    "p256": {
        "avr-core-c": Published(130_695, 5_604, 645, 6_140, 8_202, 5_165, 6_320),
        "avr-core": Published(34_928, 15_888, 590, 6_140, 17_029, 4_838, 1_707),
        "avr-fast": Published(26_290, 15_888, 590, 6_791, 17_029, 4_838, 1_572),
        "avr-mulacc": Published(11_900, 9_372, 590, 7_048, 11_807, 4_838, 733),
        "avr-bitserial": Published(3_367, 5_532, 522, 14_583, 8_202, 4_460, 256),
    },
}


class Gain(NamedTuple):
    """Published cycles without and with an extension."""

    source: str
    without: int
    extended: int


# Gura's point multiplications and exponentiation are given in seconds, at 8 and 3.6864 MHz.
GAINS = {
    ("avr-mulacc", "mul160.operand-caching"): Gain("Wenger 2013", 2_473, 631),
    ("avr-carry-mulacc", "mul160.hybrid"): Gain("Gura 2004", 3_106, 1_986),
    ("avr-carry-mulacc", "montgomery528"): Gain("Gura 2004", 65_171, 39_651),
    ("avr-carry-mulacc", "secp160r1.ecdh"): Gain("Gura 2004", 6_480_000, 4_720_000),
    ("cc1010-mulacc", "secp160r1.ecdh"): Gain("Gura 2004", 16_883_712, 10_248_192),
    ("cc1010-mulacc", "modexp512"): Gain("Gura 2004", 196_595_712, 121_872_384),
}
