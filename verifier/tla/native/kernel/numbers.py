"""Integers. Python computes with those that are not small, and refuses what is no integer."""

from verifier.kernel.threads import UNSURE, fail
from verifier.tla.native.kernel.words import ADD, DIVIDE, LESS, MODULO, MULTIPLY, ONE, POWER, SUBTRACT, consult


def _fits(word: int) -> int:
    return word << 32 >> 32 == word


def small(x: int) -> int:
    if not x & 1:
        fail(UNSURE)
    return x


def add(a: int, b: int) -> int:
    return a + b - 1 if a & b & 1 and _fits(a + b - 1) else consult(ADD, a, b, 0)


def subtract(a: int, b: int) -> int:
    return a - b + 1 if a & b & 1 and _fits(a - b + 1) else consult(SUBTRACT, a, b, 0)


def negate(a: int) -> int:
    return subtract(1, a)


def multiply(a: int, b: int) -> int:
    product = (a >> 1) * (b - 1) + 1
    return product if a & b & 1 and _fits(product) else consult(MULTIPLY, a, b, 0)


def modulo(a: int, b: int) -> int:
    if not a & b & 1 or b < ONE:
        return consult(MODULO, a, b, 0)
    rest = (a - 1) % (b - 1)
    return rest + b if rest < 0 else rest + 1


def divide(a: int, b: int) -> int:
    if not a & b & 1 or b < ONE:
        return consult(DIVIDE, a, b, 0)
    return 2 * ((a - modulo(a, b)) // (b - 1)) + 1


def power(a: int, b: int) -> int:
    return consult(POWER, a, b, 0)


def less(a: int, b: int) -> int:
    return a < b if a & b & 1 else consult(LESS, a, b, 0)


def greater(a: int, b: int) -> int:
    return less(b, a)


def at_most(a: int, b: int) -> int:
    return not less(b, a)


def at_least(a: int, b: int) -> int:
    return not less(a, b)


def require_span(low: int, high: int, most: int) -> None:
    if high - low >= 2 * most:
        fail(UNSURE)
