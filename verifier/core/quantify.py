"""Removes existential quantifiers over bounded variables, by cases, after narrowing their scope."""

from __future__ import annotations

from collections.abc import Iterable

from verifier.core.errors import Unsupported
from verifier.core.terms import AND, EQ, NOT, OR, Term, Terms
from verifier.core.walk import Substitution, postorder

MAX_STEPS = 5_000_000


def exists(terms: Terms, variables: Iterable[Term], body: Term, most_steps: int = MAX_STEPS) -> Term:
    """A term without `variables` that is true where some values of them make `body` true. Raises Unsupported."""
    elimination = _Elimination(terms, most_steps)
    for variable in reversed(list(variables)):
        body = elimination.remove(variable, body)
    return body


class _Elimination:
    def __init__(self, terms: Terms, most_steps: int) -> None:
        self.terms = terms
        self._steps_left = most_steps

    def remove(self, variable: Term, body: Term) -> Term:
        dependent = {variable}
        for term in postorder([body]):
            if not dependent.isdisjoint(term.args):
                dependent.add(term)
        return self._narrow(variable, body, dependent, {})

    def _parts(self, term: Term, conjunction: bool) -> list[Term]:
        same, dual = (AND, OR) if conjunction else (OR, AND)
        if term.op is same:
            return list(term.args)
        if term.op is NOT and term.args[0].op is dual:
            return [self.terms.not_(arg) for arg in term.args[0].args]
        return [term]

    def _narrow(self, variable: Term, body: Term, dependent: set[Term], done: dict[Term, Term]) -> Term:
        def depends(term: Term) -> bool:
            return (term.args[0] if term.op is NOT else term) in dependent

        if not depends(body):
            return body
        if body not in done:
            disjuncts, conjuncts = self._parts(body, False), self._parts(body, True)
            inside = [part for part in conjuncts if depends(part)]
            outside = [part for part in conjuncts if not depends(part)]
            if len(disjuncts) > 1:
                done[body] = self.terms.any([self._narrow(variable, part, dependent, done) for part in disjuncts])
            elif outside and len(inside) == 1:
                done[body] = self.terms.and_(*outside, self._narrow(variable, inside[0], dependent, done))
            else:
                done[body] = self.terms.and_(*outside, self._by_cases(variable, inside, dependent))
        return done[body]

    def _by_cases(self, variable: Term, conjuncts: list[Term], dependent: set[Term]) -> Term:
        terms = self.terms
        body = terms.all(conjuncts)
        order = []
        changing = {variable}
        for term in postorder([body]):
            if not changing.isdisjoint(term.args):
                changing.add(term)
                order.append(term)

        def at(value: Term) -> Term:
            self._steps_left -= len(order) + 1
            if self._steps_left < 0:
                raise Unsupported("there are too many choices to decide whether an action is enabled")
            substitution = Substitution(terms, {variable: value})
            substitution.apply_in_order(order)
            return substitution(body)

        for part in conjuncts:
            if part.op is EQ and variable in part.args and not variable.is_bool:
                other = part.args[part.args[0] is variable]
                if other not in dependent:
                    return terms.and_(terms.within(other, variable.lo, variable.hi), at(other))
        if not variable.is_bounded:
            raise Unsupported("cannot decide whether an action that chooses from an infinite set is enabled")
        values = range(int(variable.lo), int(variable.hi) + 1)
        return terms.any(at(terms.constant_like(variable, value)) for value in values)
