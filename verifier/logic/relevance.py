"""The part of a model that ground formulas need in order to be true. The rest is a solver's whim, and misleads.

It only steers the choice of instances, so no proof rests on it.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import inf

from verifier.logic.terms import Op, Term, subterms


class Relevance:
    def __init__(self) -> None:
        self.asserted: list[Term] = []
        self.universals: dict[Term, Term] = {}  # by the flag that stands for each
        self.instances: dict[Term, list[Term]] = {}  # which matter only where that flag does
        self._ground_in = cache(lambda formula: [each for each in subterms([formula]) if not each.free])

    def needed(self, value: Callable[[Term], object]) -> tuple[set[Term], set[Term]]:
        """The ground terms, and the flags that have to be true, given the value of each atom."""

        @cache
        def cost(formula: Term) -> float:
            """How much it takes to make the formula true. It is infinite if the formula is false."""
            if formula.op in (Op.AND, Op.OR):
                costs = map(cost, formula.args)
                return sum(costs) if formula.op is Op.AND else min(costs)
            return (self.universals[formula].size if formula in self.universals else 1) if value(formula) else inf

        terms, flags, seen, waiting = set[Term](), set[Term](), set[Term](), list(self.asserted)
        for formula in waiting:
            if formula in seen:
                continue
            seen.add(formula)
            if formula.op is Op.AND:
                waiting += formula.args
            elif formula.op is Op.OR:
                if seen.isdisjoint(formula.args):
                    waiting.append(min(formula.args, key=cost))
            elif formula in self.universals:
                flags.add(formula)
                terms.update(self._ground_in(self.universals[formula]))
                waiting += self.instances.get(formula, ())
            else:
                terms.update(self._ground_in(formula))
        return terms, flags
