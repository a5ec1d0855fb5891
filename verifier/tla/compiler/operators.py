"""The primitive operators that evaluate all their arguments first. To these, different kinds are just unequal."""

from __future__ import annotations

import operator
from collections.abc import Callable

from verifier.core.errors import Unsupported
from verifier.core.terms import Term, Terms
from verifier.tla.compiler import function_operators as functions
from verifier.tla.compiler import set_operators as sets
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.lazy_sets import Interval, Strings
from verifier.tla.compiler.merging import merge
from verifier.tla.compiler.symbolic import Sym, from_term
from verifier.tla.display import format_value
from verifier.tla.syntax import Op
from verifier.tla.values import FALSE, TRUE, ModelValue

Operator = Callable[..., Sym]

MAX_POWER_BITS = 100_000


def _arithmetic(known: Callable[[int, int], int], symbolic: Callable[[Terms, Term, Term], Term]) -> Operator:
    def operate(algebra: Algebra, a: Sym, b: Sym) -> Sym:
        if type(a) is int and type(b) is int:
            return known(a, b)
        return from_term(symbolic(algebra.terms, algebra.number(a), algebra.number(b)))

    return operate


def _comparison(known: Callable[[int, int], bool], symbolic: Callable[[Terms, Term, Term], Term]) -> Operator:
    return _arithmetic(lambda a, b: TRUE if known(a, b) else FALSE, symbolic)  # type: ignore[arg-type, return-value]


def _modulo(algebra: Algebra, a: Sym, b: Sym) -> Sym:
    terms, dividend, divisor = algebra.terms, algebra.number(a), algebra.number(b)
    algebra.require(terms.lt(terms.integer(0), divisor))
    return from_term(terms.mod(dividend, divisor))


def _divide(algebra: Algebra, a: Sym, b: Sym) -> Sym:
    terms, dividend, divisor = algebra.terms, algebra.number(a), algebra.number(b)
    algebra.require(terms.ne(divisor, terms.integer(0)))
    positive = terms.lt(terms.integer(0), divisor)
    return from_term(
        terms.ite(positive, terms.div(dividend, divisor), terms.div(terms.neg(dividend), terms.neg(divisor)))
    )


def _power(algebra: Algebra, a: Sym, b: Sym) -> Sym:
    terms, base = algebra.terms, algebra.number(a)

    def raised(exponent: int) -> Sym:
        algebra.require(terms.boolean(exponent >= 0) if exponent else terms.ne(base, terms.integer(0)))
        if exponent * (a.bit_length() - 1 if type(a) is int else MAX_POWER_BITS // 64) > MAX_POWER_BITS:
            raise Unsupported("this power is too large")
        if type(a) is int:
            return a**exponent
        result = terms.integer(1)
        for _ in range(exponent):
            result = terms.mul(result, base)
        return from_term(result)

    exponents = algebra.cases(from_term(algebra.number(b)), 256)
    return merge(algebra, [(holds, algebra.under(holds, raised, exponent)) for exponent, holds in exponents.items()])


def _to_string(algebra: Algebra, value: Sym) -> Sym:
    return merge(algebra, [(holds, format_value(case, algebra.order)) for case, holds in algebra.cases(value).items()])


def _is_model_value(algebra: Algebra, value: Sym) -> Sym:
    options = algebra.options(value).items()
    return from_term(algebra.terms.any(holds for kind, (holds, _) in options if type(kind) is ModelValue))


STRICT: dict[Op, Operator] = {
    Op.NOT: lambda algebra, a: from_term(algebra.terms.not_(algebra.truth(a))),
    Op.IFF: lambda algebra, a, b: from_term(algebra.terms.eq(algebra.truth(a), algebra.truth(b))),
    Op.EQ: lambda algebra, a, b: from_term(algebra.equal(a, b)),
    Op.NE: lambda algebra, a, b: from_term(algebra.terms.not_(algebra.equal(a, b))),
    Op.IN: lambda algebra, a, b: from_term(algebra.contains(b, a)),
    Op.NOT_IN: lambda algebra, a, b: from_term(algebra.terms.not_(algebra.contains(b, a))),
    Op.SUBSET_EQ: lambda algebra, a, b: from_term(algebra.subset(a, sets.as_set(algebra, b))),
    Op.SET: sets.enumeration,
    Op.CUP: sets.union,
    Op.CAP: sets.intersection,
    Op.MINUS: sets.difference,
    Op.POWERSET: sets.powerset,
    Op.UNION: sets.union_of,
    Op.PRODUCT: sets.product,
    Op.FUNCTION_SET: sets.function_set,
    Op.STRING: lambda algebra: Strings(),
    Op.NAT: lambda algebra: Interval(algebra.terms.integer(0), None),
    Op.INT: lambda algebra: Interval(None, None),
    Op.RANGE: sets.integer_range,
    Op.SEQ: sets.sequences,
    Op.CARDINALITY: sets.cardinality,
    Op.IS_FINITE_SET: sets.is_finite,
    Op.IS_MODEL_VALUE: _is_model_value,
    Op.ADD: _arithmetic(operator.add, Terms.add),
    Op.SUBTRACT: _arithmetic(operator.sub, Terms.sub),
    Op.MULTIPLY: _arithmetic(operator.mul, Terms.mul),
    Op.NEGATE: lambda algebra, a: from_term(algebra.terms.neg(algebra.number(a))),
    Op.DIVIDE: _divide,
    Op.MODULO: _modulo,
    Op.POWER: _power,
    Op.LT: _comparison(operator.lt, Terms.lt),
    Op.LE: _comparison(operator.le, Terms.le),
    Op.GT: _comparison(operator.gt, lambda terms, a, b: terms.lt(b, a)),
    Op.GE: _comparison(operator.ge, lambda terms, a, b: terms.le(b, a)),
    Op.TUPLE: lambda algebra, *items: algebra.make_tuple(items),
    Op.DOMAIN: functions.domain,
    Op.LEN: functions.length,
    Op.CONCAT: functions.concatenate,
    Op.APPEND: functions.append,
    Op.HEAD: functions.head,
    Op.TAIL: functions.tail,
    Op.SUBSEQ: functions.subsequence,
    Op.MAPS_TO: functions.maps_to,
    Op.MERGE: functions.override,
    Op.TO_STRING: _to_string,
}
