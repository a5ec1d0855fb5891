"""Ways to take apart the set of points at which a formula is true, for finiteness and for sums."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.logic.arithmetic import bound_on, greatest, isolated, least
from verifier.logic.quantifiers import is_outside, pinned
from verifier.logic.terms import BOOL, FALSE, INT, TRUE, Op, Term, and_, not_, operands, subterms


class Outlier(NamedTuple):
    """A formula that has one truth value everywhere but at one point."""

    formula: Term
    usual: Term
    point: dict[Term, Term]


def outlier_in(variables: Sequence[Term], terms: Sequence[Term]) -> Outlier | None:
    """A step that changes one member of a set, or one value of a function, leaves such a formula."""
    for part in subterms(terms):
        if part.op in (Op.EQUALS, Op.AND, Op.OR) and part.free.issuperset(variables):
            rare = not_(part) if part.op is Op.OR else part
            point = {x: at for each in operands(Op.AND, rare) for x in variables if (at := _value(x, each, variables))}
            if len(point) == len(variables) and (len(variables) > 1 or part.op is Op.EQUALS):
                return Outlier(part, TRUE if part.op is Op.OR else FALSE, point)
    return None


def _value(variable: Term, formula: Term, variables: Sequence[Term]) -> Term | None:
    value = pinned(variable, formula)
    if not value and formula.op is Op.EQUALS and variable.sort is INT and formula.args[0].sort is INT:
        _, value = isolated(variable, *formula.args) or (0, None)
    return value if value and is_outside(value, variables) else None


def outer_condition(variables: Sequence[Term], terms: Sequence[Term]) -> Term | None:
    """A formula in the terms that is the same at every point."""
    return next(_outer_conditions(variables, terms), None)


def _outer_conditions(variables: Sequence[Term], terms: Sequence[Term]) -> Iterator[Term]:
    for part in subterms(terms):
        if not is_outside(part, variables) or part in terms:
            for each in (part,) if is_outside(part, variables) else part.args:
                if each.sort is BOOL and each.op is not Op.LITERAL and is_outside(each, variables):
                    yield each


class Range(NamedTuple):
    low: Term
    high: Term
    rest: Term  # the other conjuncts


def range_of(variable: Term, guard: Term, variables: Sequence[Term]) -> Range | None:
    """The bounds that the guard's conjuncts put on a number, if they put both."""
    bounds: dict[bool, list[Term]] = {False: [], True: []}
    rest = []
    for part in operands(Op.AND, guard):
        if (found := bound_on(variable, part)) and is_outside(found[1], variables):
            bounds[found[0]].append(found[1])
        else:
            rest.append(part)
    return Range(greatest(*bounds[False]), least(*bounds[True]), and_(*rest)) if all(bounds.values()) else None
