"""Knows a firmware for one of our core's extensions by its kernels' checks, with no symbols."""

import struct

from motecrypt.simulate.avr.image import Image

_PRIME_BITS = (160, 192, 224, 256)
_CLI, _BREAK, _JUMP_TO_SELF = 0x94F8, 0x9598, 0xCFFF
_MOV_R0_R25, _MUL_R25_R25, _IN_R27_MODE, _CPI_R27 = 0x2E09, 0x9F99, 0xB5B2, 0x30B0
_SKIP_BY_CORE = {"avr-mulacc": 0xFE01, "avr-carry-mulacc": 0xFF91}


def _holds(image: Image, *words: int) -> bool:
    code = struct.pack(f"<{len(words)}H", *words)
    return any(code in data for data in image.flash.values())


def _ends_at(image: Image, address: int, *words: int) -> bool:
    return all(image.opcode(address - 2 * back) == word for back, word in enumerate(words[::-1]))


def bitserial_bits(image: Image) -> int | None:
    """Return the size of the prime that the firmware's bit-serial kernels ask for."""
    for bits in _PRIME_BITS:
        high, low = divmod(bits // 8 + 1, 16)
        if _holds(image, _IN_R27_MODE, _CPI_R27 | high << 8 | low):
            return bits
    return None


def missed_core(image: Image, address: int) -> str | None:
    """If a kernel stops at this address for want of its extension, return the core that has it."""
    for core, skip in _SKIP_BY_CORE.items():
        if _ends_at(image, address, _MOV_R0_R25, _MUL_R25_R25, skip, _JUMP_TO_SELF):
            return core
    trapped = any(_ends_at(image, at, _CLI, _BREAK, _JUMP_TO_SELF) for at in (address, address + 2))
    return "avr-bitserial" if trapped and bitserial_bits(image) else None
