"""The primitive operators that evaluate all of their operands."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import partial

from verifier.core.errors import Unsupported
from verifier.tla.quantified import kinds, sets
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.formulas import (
    INT,
    TRUE,
    and_,
    applied,
    at_most,
    equals,
    first_of,
    not_,
    number_in,
    numeral,
)
from verifier.tla.quantified.values import Function, Plain, Scalar, Sym, contains, merge, truth_value
from verifier.tla.syntax import Op

_ARITHMETIC = {
    Op.ADD: ("+", operator.add),
    Op.SUBTRACT: ("-", operator.sub),
    Op.MULTIPLY: ("*", operator.mul),
    Op.DIVIDE: ("div", operator.floordiv),
    Op.MODULO: ("mod", operator.mod),
}
ON_NUMBERS = frozenset({*_ARITHMETIC, Op.NEGATE, Op.LT, Op.LE, Op.GT, Op.GE, Op.RANGE})
_ON_MEMBERS = frozenset({Op.SUBSET_EQ, Op.CUP, Op.CAP, Op.MINUS})  # these compare the members of two sets
ON_SETS = frozenset({*_ON_MEMBERS, Op.POWERSET, Op.UNION, Op.PRODUCT, Op.FUNCTION_SET})


def refusal(construct: str) -> Unsupported:
    return Unsupported(f"{construct} is not supported with a constant left open")


def strict(algebra: Algebra, op: Op, operands: Sequence[Sym]) -> Sym:
    if op in ON_NUMBERS:
        return _on_numbers(algebra, op, [algebra.as_number(operand) for operand in operands])
    if op in ON_SETS:
        return _on_sets(algebra, op, operands)
    match op:
        case Op.NOT:
            return truth_value(not_(algebra.as_truth(operands[0])))
        case Op.IFF:
            return truth_value(equals(*map(algebra.as_truth, operands)))
        case Op.EQ | Op.NE:
            kinds.compare(algebra, *operands)
            same = algebra.equal(*operands)
            return truth_value(same if op is Op.EQ else not_(same))
        case Op.IN | Op.NOT_IN:
            collection = algebra.as_set(operands[1])
            kinds.compare(algebra, algebra.listed(operands[:1]), collection)
            inside = contains(collection, operands[0])
            return truth_value(inside if op is Op.IN else not_(inside))
        case Op.SET:
            listed = algebra.listed(operands)
            return kinds.compare_members(algebra, listed) if len(operands) > 1 else listed
        case Op.TUPLE:
            return algebra.tuple_of(operands)
        case Op.NAT:
            return sets.numbers(algebra, partial(at_most, "0"))
        case Op.INT:
            return sets.numbers(algebra, lambda _: TRUE)
        case Op.APPLY:
            return algebra.with_function(operands[0], partial(algebra.apply, operands[1]))
        case Op.DOMAIN:
            return algebra.with_function(operands[0], lambda function: function.domain)
        case Op.MAPS_TO:
            return algebra.lookup([(operands[0], operands[1])])
        case Op.MERGE:
            above, below = operands
            overlay = partial(_overlay, algebra)
            return algebra.with_function(above, lambda top: algebra.with_function(below, partial(overlay, top)))
    raise refusal(f"`{op.value}`")


def _overlay(algebra: Algebra, above: Function, below: Function) -> Function:
    def at(key: Plain) -> Sym:
        is_above = above.domain.contains(key)
        return merge([(is_above, above.at(key)), (not_(is_above), below.at(key))])

    kinds.compare(algebra, above.domain, below.domain)
    return Function(sets.union(above.domain, below.domain), at)


def _on_sets(algebra: Algebra, op: Op, operands: Sequence[Sym]) -> Sym:
    first, *others = map(algebra.as_set, operands)
    if op in _ON_MEMBERS:
        kinds.compare(algebra, first, *others)
    match op:
        case Op.SUBSET_EQ:
            return truth_value(algebra.is_subset(first, *others))
        case Op.CUP:
            return sets.union(first, *others)
        case Op.CAP:
            return sets.filtered(first, partial(contains, others[0]))
        case Op.MINUS:
            return sets.filtered(first, lambda member: not_(contains(others[0], member)))
        case Op.POWERSET:
            return sets.subsets(algebra, first)
        case Op.UNION:
            return kinds.compare_members(algebra, sets.union_of(algebra, first))
        case Op.PRODUCT:
            return sets.tuples(algebra, [first, *others])
    return sets.functions(algebra, first, *others)


def _on_numbers(algebra: Algebra, op: Op, terms: Sequence[str]) -> Sym:
    if op is Op.NEGATE:
        return _on_numbers(algebra, Op.SUBTRACT, ["0", *terms])
    left, right = terms
    match op:
        case Op.RANGE:
            return sets.interval(algebra, left, right)
        case Op.LE | Op.GT:
            return truth_value(at_most(left, right) if op is Op.LE else not_(at_most(left, right)))
        case Op.GE | Op.LT:
            return truth_value(at_most(right, left) if op is Op.GE else not_(at_most(right, left)))
    symbol, work = _ARITHMETIC[op]
    one, other = number_in(left), number_in(right)
    if op in (Op.DIVIDE, Op.MODULO):
        algebra.fail(undefined := equals(right, "0") if op is Op.DIVIDE else at_most(right, "0"))
        if undefined == TRUE:
            return Scalar(INT, "0")
    if one is not None and other is not None:
        return Scalar(INT, numeral(work(one, other)))
    exact = applied(symbol, left, right)
    if op is Op.DIVIDE:  # SMT-LIB rounds up if the divisor is negative, and TLC rounds down
        negated = applied(symbol, applied("-", left), applied("-", right) if other is None else numeral(-other))
        exact = first_of([(at_most("0", right), exact), (TRUE, negated)])
    return Scalar(INT, _around_a_ring(left, right, exact) if op is Op.MODULO and other is None else exact)


def _around_a_ring(number: str, size: str, exact: str) -> str:
    """A remainder is linear within one turn of the ring, and neighbours are never further away."""
    nearby = [number, applied("-", number, size), applied("+", number, size)]
    return first_of([*((and_(at_most("0", each), not_(at_most(size, each))), each) for each in nearby), (TRUE, exact)])
