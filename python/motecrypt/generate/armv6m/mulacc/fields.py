"""The tuned fields' products. They keep the representations of the other kernels."""

from motecrypt.curves import P256, SECP160R1, Curve
from motecrypt.generate.armv6m.block import Value, Words
from motecrypt.generate.armv6m.isa import R
from motecrypt.generate.armv6m.mulacc.block import ONE, ONES, MulaccBlock, Term
from motecrypt.generate.armv6m.mulacc.products import multiply, square
from motecrypt.generate.armv6m.secp160r1 import store_wrapped
from motecrypt.generate.armv6m.trinomials import store_reduced
from motecrypt.generate.trinomial import trinomial_of

_P256_PLUS_ONE = {3: ONE, 6: ONE, 7: ONES}
"""The words of p + 1 that are not 0."""


def _p256_multiples(below: Words) -> list[Term]:
    """As p is -1 modulo 2^32, each of the low eight words is a digit of Montgomery's quotient."""
    places = {len(below) - lag: word for lag, word in _P256_PLUS_ONE.items()}
    return [(below[place], word) for place, word in places.items() if 0 <= place < 8]


def _p256(code: MulaccBlock, to: Value, at: Words) -> None:
    if len(at) == 1:
        whole = square(code, at[0], 8, _p256_multiples)
    else:
        whole = multiply(code, at[0], at[1], 8)
        code.comment("Add the multiple of p that clears the low half.")
        for place in range(min(_P256_PLUS_ONE), len(whole)):
            whole[place] = code.column([*_p256_multiples(whole[:place]), (whole[place], ONE)])
    code.comment("The high half is below 2^256 + p. Where it carried, add 2^256 - p.")
    top, part = code.column([]), []
    for place, word in enumerate(whole[8:]):
        terms: list[Term] = [(top, ONES if place else ONE)] if place in (0, 3, 4, 5) else []
        if place == 6:
            terms = [(code("rsbs", code("adds", top, top), 0), ONE)]
        part.append(code.column([*terms, (word, ONE)]))
        if len(part) == 4:
            to, part = code.store(to, part), []
    code.finish()


def _store_secp160r1(code: MulaccBlock, to: Value, whole: Words) -> None:
    code.comment("Add the high half times 2^31 + 1 to the low half, and the overflow likewise.")
    gap = code("adds", code("lsls", Value(constant=1), 31), 1)
    pairs = zip(whole[:5], whole[5:], strict=True)
    total = [code.column([(high, gap), (low, ONE)]) for low, high in pairs]
    excess = [code.column([(code.column([]), gap)]), code.column([])]
    code.close()
    store_wrapped(code, to, total, excess)


def product_block(curve: Curve, operands: int) -> MulaccBlock:
    """With two operands, multiply. With one, square."""
    code, size = MulaccBlock(*R[: 1 + operands]), curve.field_bytes // 4
    to, *at = code.arguments.values()
    code.park([to])
    code.open()
    if curve == P256:
        _p256(code, to, at)
        return code
    whole = multiply(code, at[0], at[1], size) if operands == 2 else square(code, at[0], size)
    if curve == SECP160R1:
        _store_secp160r1(code, to, whole)
    else:
        code.close()
        store_reduced(code, trinomial_of(curve), to, whole)
    return code
