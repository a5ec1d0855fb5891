"""CHOOSE, as any value that fits. See `logic/axioms/choice.py` for when that is sound."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from verifier.logic.axioms.choice import chosen, has_greatest
from verifier.logic.terms import FALSE, Term, and_, not_, or_
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.failures import Checks, Failure
from verifier.tla.quantified.sets import picked
from verifier.tla.quantified.supplies import Bound, Given
from verifier.tla.quantified.values import ANY, NAME, Set, Sym


class Rivalry(NamedTuple):
    """The parts of `CHOOSE x \\in S : \\A y \\in T : P`, which asks for a greatest member if T is within S."""

    rivals: Callable[[Sym], Set]  # T, given x
    beats: Callable[[Sym, Sym], Term]  # P, given x and y


def choice(algebra: Algebra, domain: Set, test: Callable[[Sym], Term], rivalry: Rivalry | None) -> Sym:
    store, is_unmet = algebra.store, not_(algebra.some(domain, test))
    guard, candidate = picked(algebra, domain, bound := Bound(store))

    def member(point: Sequence[Term]) -> Sym:
        return picked(algebra, domain, Given(store, iter(point)))[1]

    is_sure = FALSE
    if rivalry and bound.variables and algebra.records:
        with algebra.checking(Checks.NONE):
            is_within = algebra.every(domain, lambda one: algebra.is_subset(rivalry.rivals(one), domain))
            is_sure = and_(
                is_within, has_greatest(bound.variables, guard, lambda a, b: rivalry.beats(member(a), member(b)))
            )
    algebra.record(Failure(not_(or_(not_(is_unmet), is_sure)), is_unmet))
    if not bound.variables:  # the domain has one member at most
        return candidate
    # Equal conditions on the unknowns are not enough for equal choices: they must stand for the same members too.
    description = algebra.equal(candidate, store.symbol("described", "described", ANY)())
    return member(chosen(bound.variables, and_(guard, algebra.quietly(test)(candidate)), [description]))


def outsider(algebra: Algebra, is_outside: Callable[[Sym], Term]) -> Term:
    """`CHOOSE v : v \\notin S` is a model value, as it is for the interpreter. No set holds all model values."""
    variable = algebra.store.variable(NAME)
    return chosen([variable], is_outside(variable), is_certain=True)[0]
