"""Products by columns, with the factors of a row cached in registers.

Each needs a clear accumulator, and leaves in it what carries out of the last word.
"""

from collections.abc import Callable, Sequence

from motecrypt.generate.armv6m.block import Value, Words
from motecrypt.generate.armv6m.mulacc.block import ONE, MulaccBlock, Term

_HIGH_FACTORS = 2
_LONGEST_ROW = 7


def multiply(code: MulaccBlock, a: Value, b: Value, size: int) -> list[Value]:
    """Return the product of so many words at a and b. A row takes some of a, and all of b."""
    width = size if size <= _LONGEST_ROW else size // 2
    total: list[Value] = []
    for start in range(0, size, width):
        x, a = code.load(a, width)
        code.hold(x[:_HIGH_FACTORS])
        if start + width < size:
            code.park([a, b])
        y, rest = code.load(b, 2)
        for place in range(size + width):
            if len(y) == place < size:
                (word,), rest = code.load(rest, 1)
                y.append(word)
            column = slice(start + place, start + place + 1)
            terms = [*_pairs(x, y, place), *((word, ONE) for word in total[column])]
            total[column] = [code.column(terms)]
    return total


def square(
    code: MulaccBlock, a: Value, size: int, more: Callable[[Words], Sequence[Term]] | None = None
) -> list[Value]:
    """Return the square of so many words at a. Each cross product is added twice.

    more takes the words below a column, and gives more terms for it.
    """
    x, rest = code.load(a, size if size <= _LONGEST_ROW else size - _HIGH_FACTORS)
    code.hold(x[:_HIGH_FACTORS] if size > 4 else ())
    if len(x) < size:
        x += code.load(rest, size - len(x))[0]
    total: list[Value] = []
    for place in range(2 * size):
        total.append(code.column([*(more(total) if more else ()), *_pairs(x, x, place)]))
    return total


def _pairs(x: Words, y: Words, place: int) -> list[Term]:
    """Return a column's products. The last starts with the word of y that no later one needs."""
    return [(y[place - index], word) for index, word in enumerate(x) if 0 <= place - index < len(y)]
