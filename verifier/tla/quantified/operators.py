"""The primitive operators that evaluate all of their operands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce

from verifier.logic import arithmetic
from verifier.logic.arithmetic import ONE, ZERO, at_most, equals, less, minus, number_in, plus, times
from verifier.logic.terms import TRUE, Term, and_, first_of, ite, not_, numeral
from verifier.logic.terms import Op as Operation
from verifier.tla.quantified import counting, kinds, sequences, sets
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.values import Function, Plain, Sym, contains, merge, refusal
from verifier.tla.syntax import Op

_ARITHMETIC: dict[Op, Callable[[Term, Term], Term]] = {Op.ADD: plus, Op.SUBTRACT: minus, Op.MULTIPLY: times}
ON_NUMBERS = frozenset({*_ARITHMETIC, Op.DIVIDE, Op.MODULO, Op.POWER, Op.NEGATE, Op.LT, Op.LE, Op.GT, Op.GE, Op.RANGE})
_ON_MEMBERS = frozenset({Op.SUBSET_EQ, Op.CUP, Op.CAP, Op.MINUS})  # these compare the members of two sets
_ON_ONE_SET = frozenset({Op.POWERSET, Op.UNION, Op.SEQ, Op.CARDINALITY, Op.IS_FINITE_SET})
ON_SETS = frozenset({*_ON_MEMBERS, *_ON_ONE_SET, Op.PRODUCT, Op.FUNCTION_SET})
GREATEST_EXPONENT = 64


def strict(algebra: Algebra, op: Op, operands: Sequence[Sym]) -> Sym:
    if op in ON_NUMBERS:
        return _on_numbers(algebra, op, [algebra.as_number(operand) for operand in operands])
    if op in ON_SETS:
        return _on_sets(algebra, op, operands)
    if op in sequences.ON_SEQUENCES:
        return sequences.on_sequences(algebra, op, operands)
    match op:
        case Op.NOT:
            return not_(algebra.as_truth(operands[0]))
        case Op.IFF:
            return equals(*map(algebra.as_truth, operands))
        case Op.EQ | Op.NE:
            kinds.compare(algebra, *operands)
            same = algebra.equal(*operands)
            return same if op is Op.EQ else not_(same)
        case Op.IN | Op.NOT_IN:
            collection = algebra.as_set(operands[1])
            kinds.compare(algebra, algebra.listed(operands[:1]), collection)
            inside = contains(collection, operands[0])
            return inside if op is Op.IN else not_(inside)
        case Op.SET:
            listed = algebra.listed(operands)
            return kinds.compare_members(algebra, listed) if len(operands) > 1 else listed
        case Op.TUPLE:
            return algebra.tuple_of(operands)
        case Op.NAT:
            return algebra.integers(partial(at_most, ZERO))
        case Op.INT:
            return algebra.integers(lambda _: TRUE)
        case Op.APPLY:
            return algebra.applied(*operands)
        case Op.DOMAIN:
            return algebra.with_function(operands[0], lambda function: function.domain)
        case Op.MAPS_TO:
            return algebra.lookup([(operands[0], operands[1])])
        case Op.MERGE:
            above, below = operands
            overlay = partial(_overlay, algebra)
            return algebra.with_function(above, lambda top: algebra.with_function(below, partial(overlay, top)))
    raise refusal("this operator" if op is Op.HOST else f"`{op.value}`")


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
            return algebra.is_subset(first, *others)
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
        case Op.SEQ:
            return sequences.all_sequences(algebra, first)
        case Op.CARDINALITY:
            return counting.sum_over(algebra, first, lambda _: ONE)
        case Op.IS_FINITE_SET:
            return counting.is_finite(algebra, first)
        case Op.PRODUCT:
            return sets.tuples(algebra, [first, *others])
    return sets.functions(algebra, first, *others)


def _on_numbers(algebra: Algebra, op: Op, terms: Sequence[Term]) -> Sym:
    if op is Op.NEGATE:
        return minus(ZERO, *terms)
    left, right = terms
    match op:
        case Op.RANGE:
            return algebra.interval(left, right)
        case Op.LE | Op.GT:
            return at_most(left, right) if op is Op.LE else less(right, left)
        case Op.GE | Op.LT:
            return at_most(right, left) if op is Op.GE else less(left, right)
        case Op.DIVIDE:  # SMT-LIB rounds up if the divisor is negative, and TLC rounds down
            algebra.fail(equals(right, ZERO))
            negated = arithmetic.divided(Operation.DIVIDE, minus(ZERO, left), minus(ZERO, right))
            return ite(at_most(ZERO, right), arithmetic.divided(Operation.DIVIDE, left, right), negated)
        case Op.MODULO:
            algebra.fail(at_most(right, ZERO))
            exact = arithmetic.divided(Operation.MODULO, left, right)
            return exact if right.is_literal else _around_a_ring(left, right, exact)
        case Op.POWER:
            return _power(algebra, left, number_in(right))
    return _ARITHMETIC[op](left, right)


def _power(algebra: Algebra, base: Term, exponent: int | None) -> Term:
    if exponent is None or exponent > GREATEST_EXPONENT:
        raise refusal(f"an exponent that is not a number up to {GREATEST_EXPONENT}")
    algebra.fail(TRUE if exponent < 0 else and_(equals(base, ZERO), equals(numeral(exponent), ZERO)))
    return reduce(times, [base] * exponent, ONE)


def _around_a_ring(number: Term, size: Term, exact: Term) -> Term:
    """A remainder is linear within one turn of the ring, and neighbours are never further away."""
    nearby = [number, minus(number, size), plus(number, size)]
    return first_of([*((and_(at_most(ZERO, each), less(each, size)), each) for each in nearby), (TRUE, exact)])
