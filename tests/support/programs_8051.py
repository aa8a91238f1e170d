"""Seeded 8051 programs that run every stock opcode, and log the registers after each."""

from motecrypt.simulate.mcs51.machine import ACC, DPH, DPL, PSW, SP, B
from motecrypt.simulate.mcs51.timing import OPCODES

_P2, _LOG, _LOGGED = 0xA0, 3, (PSW, ACC, B, DPL, DPH, SP)
_TABLE = 0x30
_DATA_PAGE = 7
_MOV, _PUSH, _LJMP, _LCALL, _DPTR, _INC_A = 0x75, 0xC0, 0x02, 0x12, 0x90, 0x04
_EDGES = (0, 1, 0x09, 0x0F, 0x7F, 0x80, 0x99, 0x9A, 0xFF)
_ON_BITS = (0x10, 0x20, 0x30, 0x72, 0x82, 0x92, 0xA0, 0xA2, 0xB0, 0xB2, 0xC2, 0xD2)
STOCK = [number for number, opcode in enumerate(OPCODES) if opcode.mnemonic != "none"]


def _byte(random):
    return random.choice(_EDGES) if random.randrange(2) else random.randrange(256)


def _direct(random):
    return random.choice((random.randrange(128), random.choice((ACC, B, PSW, DPL, DPH))))


def _bit(random):
    return random.choice(
        (random.randrange(128), random.choice((ACC, B, PSW)) + random.randrange(8))
    )


def _word(value):
    return list(value.to_bytes(2, "big"))


def _instruction(random, number, at):
    """Return an instruction at an address, after what it needs. Any jump skips one `inc a`."""
    name, length, group = (getattr(OPCODES[number], x) for x in ("mnemonic", "length", "group"))
    if name in ("ajmp", "acall"):
        return [number, at + 3 & 255, _INC_A]
    if name in ("ljmp", "lcall"):
        return [number, *_word(at + 4), _INC_A]
    if name in ("ret", "reti"):
        high, low = _word(at + 12)
        return [_MOV, B, low, _PUSH, B, _MOV, B, high, _PUSH, B, number, _INC_A]
    if name == "jmp":
        offset = random.randrange(64)
        return [0x74, offset, _DPTR, *_word(at + 7 - offset), number, _INC_A]
    if number == 0x83:
        # The table's byte looks like a one-byte opcode, so as not to mislead ucsim's listing.
        return [0x74, 2, number, 0x80, 1, random.randrange(0xE6, 0xF0)]
    if number == 0x93:
        return [0x54, 15, _DPTR, *_word(_TABLE), number]
    if name == "movx":
        return [_MOV, DPH, _DATA_PAGE, number]
    if name == "div":
        return [_MOV, B, _byte(random) or 1, number]
    first = _bit if number in _ON_BITS else _byte if number & 15 == 4 else _direct
    operands = [first(random), (_direct if number == 0x85 else _byte)(random)][: length - 1]
    return [number, *operands[:-1], 1, _INC_A] if group == "branch" else [number, *operands]


def random_program(random):
    """Return code that ends in a jump to itself. Its log starts the external RAM."""
    code = [_LJMP, *_word(_TABLE + 16)]
    # The log copies the pushed registers, from 0x80 up, to dptr.
    code += [0x78, 0x80, *[0xE6, 0x08, 0xF0, 0xA3] * len(_LOGGED), 0x22]
    code += random.randbytes(_TABLE + 16 - len(code))
    code += [_MOV, _P2, _DATA_PAGE]
    # An absolute jump's opcode names the page that it must lie in.
    absolute = [number for number in STOCK if number & 15 == 1]
    others = random.sample([n for n in STOCK if n not in absolute], len(STOCK) - len(absolute))
    for index in range(len(STOCK)):
        page, offset = divmod(len(code) % 2048, 256)
        fitting = [n for n in absolute if n >> 5 == page and offset < 200]
        number = absolute.pop(absolute.index(fitting[0])) if fitting else others.pop()
        code += [_MOV, SP, random.randrange(0x90, 0xF0)]
        for register in (PSW, ACC, B):
            code += [_MOV, register, _byte(random)]
        code += _instruction(random, number, len(code))
        # ucsim lets a write to PSW change the parity bit until a is written: so xrl a, #0.
        code += [0x64, 0, 0x85, SP, 0x7F, _MOV, SP, 0x7F]
        code += [byte for register in (*_LOGGED[:-1], 0x7F) for byte in (_PUSH, register)]
        code += [_DPTR, *_word(index * len(_LOGGED)), _LCALL, *_word(_LOG)]
    return bytes([*code, 0x80, 0xFE])
