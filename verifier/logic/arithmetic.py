"""Integers and comparisons. Sums are kept as a constant and a factor for each other term, so that offsets cancel."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from verifier.logic.terms import BOOL, FALSE, INT, TRUE, Op, Term, and_, boolean, ite, node, not_, numeral

ZERO, ONE = numeral(0), numeral(1)


class Linear(NamedTuple):
    constant: int
    factors: dict[Term, int]


def number_in(term: Term) -> int | None:
    return term.head if term.op is Op.LITERAL and term.sort is INT else None


def linear(summands: Iterable[tuple[int, Term]], constant: int = 0) -> Linear:
    factors: dict[Term, int] = {}
    for factor, term in summands:
        if term.op is Op.LITERAL:
            constant += factor * term.head
        elif term.op is Op.LINEAR:
            constant += factor * term.head[0]
            for inner, each in zip(term.head[1:], term.args, strict=True):
                factors[each] = factors.get(each, 0) + factor * inner
        else:
            factors[term] = factors.get(term, 0) + factor
    return Linear(constant, {term: factor for term, factor in factors.items() if factor})


def weighted(summands: Iterable[tuple[int, Term]], constant: int = 0) -> Term:
    constant, factors = linear(summands, constant)
    if not factors:
        return numeral(constant)
    if not constant and list(factors.values()) == [1]:
        return next(iter(factors))
    return node(Op.LINEAR, INT, tuple(factors), (constant, *factors.values()))


def plus(*terms: Term) -> Term:
    return weighted((1, term) for term in terms)


def minus(left: Term, right: Term) -> Term:
    return weighted([(1, left), (-1, right)])


def times(left: Term, right: Term) -> Term:
    for factor, other in (left, right), (right, left):
        if factor.op is Op.LITERAL:
            return weighted([(factor.head, other)])
    return node(Op.TIMES, INT, (left, right))


def divided(op: Op, left: Term, right: Term) -> Term:
    """The quotient or the remainder. It means something only for a positive divisor."""
    if right.op is Op.LITERAL and right.head <= 0:
        return ZERO
    if left.op is Op.LITERAL and right.op is Op.LITERAL:
        return numeral(divmod(left.head, right.head)[op is Op.MODULO])
    return node(op, INT, (left, right))


def _difference(left: Term, right: Term) -> int | None:
    constant, factors = linear([(1, left), (-1, right)])
    return None if factors else constant


def equals(left: Term, right: Term) -> Term:
    if left is right:
        return TRUE
    if left.is_literal and right.is_literal:
        return FALSE
    for constant, other in (left, right), (right, left):
        if constant is TRUE or constant is FALSE:
            return other if constant is TRUE else not_(other)
        if constant.is_literal and other.op is Op.ITE and all(each.is_literal for each in other.args[1:]):
            return ite(other.args[0], equals(constant, other.args[1]), equals(constant, other.args[2]))
    if left.sort is INT and (difference := _difference(left, right)) is not None:
        return boolean(not difference)
    return node(Op.EQUALS, BOOL, (right, left) if left.is_literal else (left, right))


def all_equal(left: Iterable[Term], right: Iterable[Term]) -> Term:
    return and_(*(equals(one, other) for one, other in zip(left, right, strict=True)))


def at_most(left: Term, right: Term) -> Term:
    constant, factors = linear([(1, left), (-1, right)])
    if not factors:
        return boolean(constant <= 0)
    if constant in (0, 1) and sorted(factors.values()) == [-1, 1]:  # solvers find models best without offsets
        small, large = sorted(factors, key=factors.__getitem__, reverse=True)
        return not_(node(Op.AT_MOST, BOOL, (large, small))) if constant else node(Op.AT_MOST, BOOL, (small, large))
    return node(Op.AT_MOST, BOOL, (left, right))


def less(left: Term, right: Term) -> Term:
    return not_(at_most(right, left))


def between(low: Term, number: Term, high: Term) -> Term:
    return and_(at_most(low, number), at_most(number, high))


def greatest(first: Term, *others: Term) -> Term:
    for other in others:
        first = ite(at_most(other, first), first, other)
    return first


def least(first: Term, *others: Term) -> Term:
    for other in others:
        first = ite(at_most(first, other), first, other)
    return first


def isolated(variable: Term, left: Term, right: Term) -> tuple[int, Term] | None:
    """A sign and a term without the variable, such that `left - right` is `sign * (variable - term)`."""
    constant, factors = linear([(1, left), (-1, right)])
    sign = factors.pop(variable, 0)
    if abs(sign) != 1 or any(variable in term.free for term in factors):
        return None
    return sign, weighted(((-sign * factor, term) for term, factor in factors.items()), -sign * constant)


def bound_on(variable: Term, formula: Term) -> tuple[bool, Term] | None:
    """Whether the formula is an upper bound on the variable or a lower one, and the bound itself."""
    is_denied = formula.op is Op.NOT
    atom = formula.args[0] if is_denied else formula
    if atom.op is not Op.AT_MOST or variable not in atom.free or not (found := isolated(variable, *atom.args)):
        return None
    sign, term = found
    return (sign > 0) != is_denied, plus(term, numeral(sign)) if is_denied else term
