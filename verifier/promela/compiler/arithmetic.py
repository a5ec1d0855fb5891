"""C's operators on 32-bit integers, in terms of mathematical ones."""

from __future__ import annotations

from collections.abc import Callable

from verifier.core.terms import CONST, Term, Terms
from verifier.promela.compiler.guess import full_span
from verifier.promela.program import Type

INT = Type("int", 32, signed=True)


def truncated(terms: Terms, value: Term, type_: Type) -> Term:
    lo, hi = full_span(type_)
    if lo <= value.lo and value.hi <= hi:
        return value
    return terms.add(terms.mod(terms.add(value, terms.integer(-lo)), terms.integer(hi - lo + 1)), terms.integer(lo))


def _negated_if(terms: Terms, condition: Term, value: Term) -> Term:
    return terms.ite(condition, terms.neg(value), value)


def _is_negative(terms: Terms, value: Term) -> Term:
    return terms.lt(value, terms.integer(0))


def _magnitude(terms: Terms, value: Term) -> Term:
    return _negated_if(terms, _is_negative(terms, value), value)


def _quotient(terms: Terms, a: Term, b: Term) -> Term:
    signs_differ = terms.ne(_is_negative(terms, a), _is_negative(terms, b))
    return _negated_if(terms, signs_differ, terms.div(_magnitude(terms, a), _magnitude(terms, b)))


def _remainder(terms: Terms, a: Term, b: Term) -> Term:
    return _negated_if(terms, _is_negative(terms, a), terms.mod(_magnitude(terms, a), _magnitude(terms, b)))


def _bitwise(combine: Callable[[Terms, Term, Term], Term]) -> Callable[[Terms, Term, Term], Term]:
    def operate(terms: Terms, a: Term, b: Term) -> Term:
        def bit(value: Term, place: int) -> Term:
            low = terms.mod(terms.div(value, terms.integer(2**place)), terms.integer(2))
            return terms.eq(low, terms.integer(1))

        width = max(int(bound).bit_length() for value in (a, b) for bound in (value.lo, value.hi))
        digits = [(2**place, combine(terms, bit(a, place), bit(b, place))) for place in range(width)]
        digits.append((-(2**width), combine(terms, _is_negative(terms, a), _is_negative(terms, b))))
        return terms.sum([terms.ite(held, terms.integer(weight), terms.integer(0)) for weight, held in digits])

    return operate


def _shift(scale: Callable[[Terms, Term, Term], Term]) -> Callable[[Terms, Term, Term], Term]:
    def operate(terms: Terms, a: Term, b: Term) -> Term:
        count = terms.mod(b, terms.integer(INT.bits))  # as the processor does
        places = [count.value] if count.op is CONST else range(int(count.lo), int(count.hi) + 1)
        return terms.select(
            [
                (terms.eq(count, terms.integer(n)), truncated(terms, scale(terms, a, terms.integer(2**n)), INT))
                for n in places
            ]
        )

    return operate


ARITHMETIC: dict[str, Callable[[Terms, Term, Term], Term]] = {
    "+": Terms.add,
    "-": Terms.sub,
    "*": Terms.mul,
    "/": _quotient,
    "%": _remainder,
    "&": _bitwise(Terms.and_),
    "|": _bitwise(Terms.or_),
    "^": _bitwise(Terms.ne),
    "<<": _shift(Terms.mul),
    ">>": _shift(Terms.div),
}

COMPARISONS: dict[str, Callable[[Terms, Term, Term], Term]] = {
    "==": Terms.eq,
    "!=": Terms.ne,
    "<": Terms.lt,
    "<=": Terms.le,
    ">": lambda terms, a, b: terms.lt(b, a),
    ">=": lambda terms, a, b: terms.le(b, a),
}
