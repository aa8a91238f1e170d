"""The field of secp160r1, where 2^160 is 2^31 + 1. Elements are any 160-bit integers."""

from motecrypt.curves import SECP160R1
from motecrypt.generate.armv6m.block import Block, Value, Words
from motecrypt.generate.armv6m.isa import R
from motecrypt.generate.armv6m.products import multiply_at, square_at

RADIX = 1
_WORDS = 5


def _gap_if(code: Block, bit: Value) -> Value:
    """Return bit * (2^160 - p)."""
    return code("orrs", code("lsls", bit, 31), bit)


def store_wrapped(code: Block, to: Value, words: Words, excess: Words) -> None:
    """Store words + excess, which is below 2^63 + 2^34. A sum that wraps is too short to again."""
    total = code.add(words, excess)
    code.store(to, [*code.add(total[:2], [_gap_if(code, code.carry())]), *total[2:]])
    code.finish()


def _product_kernel(operands: int) -> Block:
    code = Block(*R[: 1 + operands])
    to, *at = code.arguments.values()
    code.park([to])
    if operands == 2:
        whole = multiply_at(code, at[0], at[1], _WORDS)
    else:
        whole = square_at(code, at[0], _WORDS)
    code.comment(
        "Add the high half times 2^31 + 1 to the low half, and then the overflow likewise."
    )
    high = whole[_WORDS:]
    total = [*code.add(whole[:_WORDS], high), code.carry()]
    total = code.add(total, code.shifted_left(high, 31))
    excess = code.add(code.shifted_left(total[_WORDS:], 31), total[_WORDS:])
    store_wrapped(code, to, total[:_WORDS], excess)
    return code


def _add() -> Block:
    code = Block(*R[:3])
    to, a, b = code.arguments.values()
    total = code.add_at(a, b, _WORDS)
    store_wrapped(code, to, total, [_gap_if(code, code.carry())])
    return code


def _subtract() -> Block:
    code = Block(*R[:3])
    to, a, b = code.arguments.values()
    total = code.add_at(a, b, _WORDS, subtract=True)
    code.comment("Add p for each borrow. After a second, the upper words are all ones.")
    for reach in (_WORDS, 2):
        gap = _gap_if(code, code("rsbs", code.borrow(), 0))
        total[:reach] = code.subtract(total[:reach], [gap])
    code.store(to, total)
    code.finish()
    return code


def _reduce() -> Block:
    code = Block(*R[:2])
    to, a = code.arguments.values()
    words = code.load(a, _WORDS)[0]
    code.add(words, [_gap_if(code, Value(constant=1))])
    code.store(to, [*code.add(words, [_gap_if(code, code.carry())]), code.zero])
    code.finish()
    return code


def blocks() -> dict[str, tuple[Block, str]]:
    """Return each kernel's block and contract, by its name."""
    made = {
        "mul": (_product_kernel(2), "r = a * b."),
        "sqr": (_product_kernel(1), "r = a^2."),
        "add": (_add(), "r = a + b."),
        "sub": (_subtract(), "r = a - b."),
        "reduce": (_reduce(), "r = a, below p, in the whole register."),
    }
    return {f"mote_{SECP160R1.name}_{name}": kernel for name, kernel in made.items()}
