"""Finiteness, cardinalities and sums of symbolic sets, in terms of `logic/axioms/`.

Soundness: a set is cut into parts that do not overlap, and in each part different points give different members.
Counting an infinite set is a failure, so no set is ever taken to be finite unless that is proved.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from verifier.logic.arithmetic import all_equal, plus
from verifier.logic.axioms.finiteness import finite
from verifier.logic.axioms.sums import total
from verifier.logic.quantifiers import exists
from verifier.logic.terms import FALSE, TRUE, Handles, Term, and_, not_, or_
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.failures import Checks, Failure
from verifier.tla.quantified.sets import of_signature
from verifier.tla.quantified.supplies import Bound
from verifier.tla.quantified.values import Set, Signature, Sym, flattened, is_flat, refusal


class _Part(NamedTuple):
    variables: list[Term]
    guard: Term
    member: Sym


def is_finite(algebra: Algebra, collection: Set) -> Term:
    """The image of a finite set is finite too, which its own points would not show."""
    cases = []
    for case in collection.cases:
        guard, member = case(bound := Bound(algebra.store))
        own = FALSE if _has_handle(bound.variables) else finite(bound.variables, guard)
        if own is not TRUE and not _is_numbered(algebra, bound.variables, member):
            parts = _parts(algebra, Set(collection.contains, [case]))
            own = or_(own, and_(*(finite(each.variables, each.guard) for each in parts)))
        cases.append(own)
    return and_(*cases)


def sum_over(algebra: Algebra, collection: Set, weigh: Callable[[Sym], Term]) -> Term:
    weight = algebra.total(collection, weigh)
    if algebra.checks is not Checks.NONE:
        is_infinite = not_(is_finite(algebra, collection))
        algebra.record(Failure(is_infinite, is_infinite))
    sums, parts = [], _parts(algebra, collection)
    for place, (variables, guard, member) in enumerate(parts):
        is_earlier = or_(*(_has(algebra, each, member) for each in parts[:place]))
        sums.append(total(variables, and_(guard, not_(is_earlier)), weight(member)))
    return plus(*sums)


def _parts(algebra: Algebra, collection: Set) -> list[_Part]:
    """They may overlap."""
    general: dict[Signature, tuple[Bound, Sym, list[Term]]] = {}
    others = []
    for case in collection.cases:
        guard, member = case(variables := Bound(algebra.store))
        if guard is FALSE:
            continue
        if not is_flat(member):
            if not _is_numbered(algebra, variables.variables, member):
                raise refusal("counting sets or functions that are built like these")
            others.append(_Part(variables.variables, guard, member))
            continue
        for holds, signature, scalars in flattened(member):
            if signature not in general:
                general[signature] = (point := Bound(algebra.store)), of_signature(algebra, signature, point), []
            point, _, ways = general[signature]
            ways.append(variables.exists(and_(guard, holds, all_equal(scalars, point.variables))))
    return [*(_Part(point.variables, or_(*ways), member) for point, member, ways in general.values()), *others]


def _has(algebra: Algebra, part: _Part, value: Sym) -> Term:
    return exists(part.variables, and_(part.guard, algebra.equal(part.member, value)))


def _has_handle(variables: list[Term]) -> bool:
    """Many handles stand for one set, so they cannot be counted."""
    return any(isinstance(each.sort, Handles) for each in variables)


def _is_numbered(algebra: Algebra, variables: list[Term], member: Sym) -> bool:
    return not variables or variables == [algebra.numbers.get(member)]
