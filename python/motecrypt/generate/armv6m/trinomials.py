"""The fields of P-192 and P-224. Elements are any integers as wide as p, times R = 2 to that width.

A product is one level of Karatsuba's method over the shared half products, with three words in the
low halves. generate/trinomial.py gives the reduction.
"""

from itertools import chain

from motecrypt.curves import Curve
from motecrypt.generate.armv6m.block import Block, Value, Words
from motecrypt.generate.armv6m.halves import half_product
from motecrypt.generate.armv6m.isa import R
from motecrypt.generate.armv6m.products import add_signed, distance, karatsuba
from motecrypt.generate.trinomial import Trinomial, trinomial_of

_LOW_WORDS = 3


def _gap(code: Block, prime: Trinomial, word: Value) -> list[Value]:
    """Return R - p or 0, given the lowest word of that."""
    middle = prime.middle // 32
    return [word] * middle if prime.ends_in_one else [word, *[code.zero] * (middle - 1), word]


def _gap_after(code: Block, prime: Trinomial, *, subtract: bool) -> list[Value]:
    """Return R - p if the last chain carried or borrowed, and otherwise 0."""
    if subtract:
        word = code.borrow() if prime.ends_in_one else code("rsbs", code.borrow(), 0)
    else:
        word = code("rsbs", code.carry(), 0) if prime.ends_in_one else code.carry()
    return _gap(code, prime, word)


def store_reduced(code: Block, prime: Trinomial, to: Value, whole: Words) -> None:
    code.comment("Divide by R.")
    words, lag = len(whole) // 2, prime.middle // 32
    digits = list(whole[:lag])
    second = code.subtract if prime.ends_in_one else code.add
    start, onward = ("adds", "adcs") if prime.ends_in_one else ("subs", "sbcs")
    for index in range(lag, words):
        digits.append(code(onward if index > lag else start, whole[index], digits[index - lag]))
    terms = chain(digits[-lag:], [code.zero] * words)
    upper = [code(onward, *pair) for pair in zip([*whole[words:], code.zero], terms, strict=False)]
    *total, top = second(upper, digits)
    code.store(to, second(total, _gap(code, prime, top)))
    code.finish()


def _product_kernel(prime: Trinomial, operands: int) -> Block:
    """With two operands, multiply. With one, square."""
    words = prime.bits // 32
    wide = words - _LOW_WORDS
    code = Block(*R[: 1 + operands])
    to, *pointers = code.arguments.values()
    code.park([to, *pointers])
    low = code.call(half_product(_LOW_WORDS, operands), pointers)
    code.park(low)
    high = code.call(half_product(wide, operands), pointers, offset=4 * _LOW_WORDS)
    upper = code.add(high, low[_LOW_WORDS:])
    code.park(upper[wide:])
    code.park(upper[:wide])

    code.comment("The distances between the halves wait in r, or on the stack.")
    signs: list[Value] = []
    places: list[Value] = []
    room: Words = ()
    for pointer in pointers:
        bottom, rest = code.load(pointer, _LOW_WORDS)
        top = code.load(rest, wide)[0]
        size, sign = distance(code, *((bottom, top) if signs else (top, bottom)))
        if not signs:
            place = to
        elif 2 * wide == words:
            place = code("adds", to, 4 * wide)
        else:
            place, room = code.reserve(wide)
        code.store(place, size)
        signs.append(sign)
        places.append(place)
    minus = code("eors", *signs) if operands == 2 else None
    middle = code.call(half_product(wide, operands), places)
    code.release(room)
    inner = add_signed(code, [*upper, code.zero], middle, minus)
    store_reduced(code, prime, to, karatsuba(code, low[:_LOW_WORDS], upper, inner))
    return code


def _linear(prime: Trinomial, *, subtract: bool) -> Block:
    code = Block(*R[:3])
    to, a, b = code.arguments.values()
    total = code.add_at(a, b, prime.bits // 32, subtract=subtract)
    code.comment("Make up for each wrap with R - p. After a second, the upper words stay.")
    for reach in (len(total), prime.middle // 32 + 1):
        gap = _gap_after(code, prime, subtract=subtract)
        total[:reach] = (code.subtract if subtract else code.add)(total[:reach], gap)
    code.store(to, total)
    code.finish()
    return code


def _reduce(prime: Trinomial) -> Block:
    code = Block(*R[:2])
    to, a = code.arguments.values()
    low, rest = code.load(a, _LOW_WORDS)
    words = [*low, *code.load(rest, prime.bits // 32 - _LOW_WORDS)[0]]
    one = Value(constant=1)
    code.add(words, _gap(code, prime, code("rsbs", one, 0) if prime.ends_in_one else one))
    code.store(to, code.add(words, _gap_after(code, prime, subtract=False)))
    code.finish()
    return code


def blocks(curve: Curve) -> dict[str, tuple[Block, str]]:
    """Return each kernel's block and contract, by its name."""
    prime = trinomial_of(curve)
    made = {
        "mul": (_product_kernel(prime, 2), f"r = a * b / 2^{prime.bits}. r may not be b."),
        "sqr": (_product_kernel(prime, 1), f"r = a^2 / 2^{prime.bits}."),
        "add": (_linear(prime, subtract=False), "r = a + b."),
        "sub": (_linear(prime, subtract=True), "r = a - b."),
        "reduce": (_reduce(prime), "r = a, below p."),
    }
    return {f"mote_{curve.name}_{name}": kernel for name, kernel in made.items()}
