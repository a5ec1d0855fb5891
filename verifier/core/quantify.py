"""Removes existential quantifiers by cases, after narrowing their scope."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

from verifier.core.errors import Unsupported
from verifier.core.terms import ADD, AND, CONST, EQ, LE, MUL, NOT, OR, Term, Terms
from verifier.core.walk import Substitution, dependents, postorder

MAX_STEPS = 5_000_000
MOST_TRIED = 20_000  # tuning: of a variable with more values, only those that can matter are tried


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
        order = dependents([body], [variable])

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
        if variable.hi - variable.lo > MOST_TRIED and (turns := self._turning_points(variable, order)):
            ends = [terms.integer(int(end)) for end in (variable.lo, variable.hi) if abs(end) != inf]
            points = [*ends, *(terms.add(turn, terms.integer(offset)) for turn in turns for offset in (-1, 0, 1))]
            return terms.any(
                terms.and_(terms.within(x, variable.lo, variable.hi), at(x)) for x in dict.fromkeys(points)
            )
        if not variable.is_bounded:
            raise Unsupported("cannot decide whether an action that chooses from an infinite set is enabled")
        values = range(int(variable.lo), int(variable.hi) + 1)
        return terms.any(at(terms.constant_like(variable, value)) for value in values)

    def _turning_points(self, variable: Term, order: list[Term]) -> list[Term] | None:
        """The values of the variable at which the two sides of a comparison meet, if it is only added or subtracted.

        Between these values no comparison changes, so they and their neighbours stand for all.
        """
        terms, slopes = self.terms, {variable: 1}
        zero, turns = Substitution(terms, {variable: terms.integer(0)}), []
        for term in order:
            if term.op is ADD:
                slopes[term] = sum(slopes.get(arg, 0) for arg in term.args)
            elif term.op is MUL and term.args[1].op is CONST:
                slopes[term] = slopes[term.args[0]] * term.args[1].value
            elif not term.is_bool:
                return None
            elif term.op in (EQ, LE) and not term.args[0].is_bool:
                left, right = term.args
                if abs(slope := slopes.get(left, 0) - slopes.get(right, 0)) != 1:
                    return None
                turns.append(terms.mul(terms.sub(zero(right), zero(left)), terms.integer(slope)))
        return turns
