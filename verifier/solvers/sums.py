"""Rewrites comparisons of unbounded sums, so that a solver needs fewer case splits. Each keeps its meaning.

A sum over an array that was changed at an unknown index is the old sum, plus the change if the index is one of those
summed. A solver finds that only by trying each index. Here a condition is distributed over the sum that it guards,
like terms are collected, and equal constants whose conditions exclude each other become one.
"""

from __future__ import annotations

from collections import Counter
from heapq import heappop, heappush

from verifier.core.terms import ADD, AND, CONST, EQ, ITE, LE, MUL, NOT, Term, Terms
from verifier.core.walk import postorder

MAX_DISTRIBUTED = 8  # tuning: a condition stays outside a longer sum, or nested sums would grow exponentially

# The coefficient of each summand, which is a term where a condition is true and 0 elsewhere.
_Linear = dict[tuple[Term, Term], int]


class Sums:
    """Rewrites the comparisons in a term, and remembers its work from one call to the next."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._zero, self._one = terms.integer(0), terms.integer(1)
        self._results: dict[Term, Term] = {}
        self._guarded: dict[Term, _Linear] = {}

    def __call__(self, root: Term) -> Term:
        results = self._results
        for term in postorder([root], results):
            args = tuple([results[arg] for arg in term.args])
            new = term if args == term.args else self._terms.rebuild(term, args)
            if new.op is ITE and self._zero in new.args:
                self._distribute(new)
            is_comparison = term.op in (EQ, LE) and not (args[0].is_bounded and args[1].is_bounded)
            results[term] = self._compare(term, *args) if is_comparison else new
        return results[root]

    def _distribute(self, term: Term) -> None:
        terms, (condition, summand, other) = self._terms, term.args
        if summand is self._zero:
            condition, summand = terms.not_(condition), other
        linear = self._linear({summand: 1})
        if len(linear) > MAX_DISTRIBUTED:
            return
        guarded = self._guarded[term] = Counter()
        for (inner, base), coefficient in linear.items():
            both = terms.and_(condition, inner)
            if both.op is NOT and base is not self._one:
                # `x` under `not c` is `x` less `x` under `c`, so sums over a set and its complement share their terms.
                guarded[terms.true, base] += coefficient
                both, coefficient = both.args[0], -coefficient
            guarded[both, base] += coefficient

    def _linear(self, weights: dict[Term, int]) -> _Linear:
        """The weighted sum as a linear form. A term comes after all its users, so a shared one is visited once."""
        true, linear = self._terms.true, Counter[tuple[Term, Term]]()
        waiting = sorted((-term.id, term) for term in weights)
        while waiting:
            term = heappop(waiting)[1]
            weight, parts = weights[term], term.args
            if term.op is MUL and parts[1].op is CONST:
                weight, parts = weight * parts[1].value, parts[:1]
            elif term.op is not ADD:
                whole = {(true, self._one): term.value} if term.op is CONST else {(true, term): 1}
                for summand, coefficient in self._guarded.get(term, whole).items():
                    linear[summand] += weight * coefficient
                continue
            for part in parts:
                if part not in weights:
                    heappush(waiting, (-part.id, part))
                weights[part] = weights.get(part, 0) + weight
        return {summand: coefficient for summand, coefficient in linear.items() if coefficient}

    def _compare(self, comparison: Term, left: Term, right: Term) -> Term:
        terms = self._terms
        linear = {} if left is right else self._linear({left: 1, right: -1})
        bound = terms.integer(-linear.pop((terms.true, self._one), 0))
        summands, constants = [], dict[int, list[Term]]()
        for (condition, base), coefficient in sorted(linear.items(), key=lambda item: (item[0][1].id, item[0][0].id)):
            if base is self._one:
                constants.setdefault(coefficient, []).append(condition)
            else:
                summands.append(terms.mul(terms.ite(condition, base, self._zero), terms.integer(coefficient)))
        changes = [
            terms.ite(terms.any(group), terms.integer(constant), self._zero)
            for constant, conditions in constants.items()
            for group in _exclusive_groups(conditions)
        ]
        return terms.rebuild(comparison, [terms.add(terms.sum(summands), terms.sum(changes)), bound])


def _exclusive_groups(conditions: list[Term]) -> list[list[Term]]:
    """Groups conditions that exclude each other, because each says that the same term equals a different constant."""
    pins = [
        {part.args[0]: part for part in (each.args if each.op is AND else [each]) if _is_pin(part)}
        for each in conditions
    ]
    uses = Counter(subject for pinned in pins for subject in pinned)
    earlier = Counter[Term]()
    groups: dict[tuple[Term | None, int], list[Term]] = {}
    for index, (condition, pinned) in enumerate(zip(conditions, pins, strict=True)):
        subject = max(pinned, key=uses.__getitem__, default=None)
        if subject is not None:
            index = earlier[pinned[subject]]
            earlier[pinned[subject]] += 1
        groups.setdefault((subject, index), []).append(condition)
    return list(groups.values())


def _is_pin(term: Term) -> bool:
    return term.op is EQ and term.args[1].op is CONST
