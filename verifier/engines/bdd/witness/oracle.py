"""Widens a state into a region that still misses a set of states.

The region's variables must tell the state from every member of the set. Few are found by choosing greedily against
the members met so far; the diagram then confirms the choice, or gives one more member.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container, Sequence

from verifier.core.errors import InternalFault
from verifier.core.regions import Region, Values, inside
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.engines.bdd.space import Space
from verifier.engines.bdd.witness.tuning import WitnessTuning
from verifier.solvers.bdd import AND, Bdd


class Oracle:
    def __init__(self, system: System, space: Space) -> None:
        self._terms, self._variables, self._space = system.terms, system.variables, space
        self._tuning = space.budget.tuning(WitnessTuning)
        # The members met so far have a bit each. These are the bits of those with a value, and of those in a set.
        self._having: dict[Term, dict[int, int]] = {variable: {} for variable in system.variables}
        self._members: dict[Bdd, int] = {}
        self._met = 0
        self._diagrams: dict[tuple[Term, Values], Bdd] = {}
        self._others: dict[Term, Bdd] = {}

    def misses(self, region: Region, states: Bdd) -> bool:
        return not (states & self._diagram(region)).satisfiable()

    def around(self, state: Assignment, states: Bdd, relevant: Container[Term]) -> Region:
        """A region around a state that is not in `states`. It keeps to the `relevant` variables if they are enough."""
        chosen = self._telling(state, states, [each for each in self._variables if each in relevant])
        if chosen is None:
            chosen = self._telling(state, states, self._variables)
        if chosen is None:
            raise InternalFault("a SAT solver has found a step that the diagrams lack")
        region = _point(state, chosen)
        for variable in reversed(chosen):
            del region[variable]
            if variable not in self._others:
                self._others[variable] = self._space.manager.all_but(self._space.levels(variable))
            taken = states.apply_exists(AND, self._diagram(region), self._others[variable])
            if taken.satisfiable():
                region[variable] = self._free_values(variable, state[variable], taken)
        return region

    def _telling(self, state: Assignment, states: Bdd, variables: Sequence[Term]) -> list[Term] | None:
        """Few of the variables, whose values in this state no member of `states` has together."""
        here = None
        while (chosen := self._telling_known(state, self._members.get(states, 0), variables)) is not None:
            found = states & self._diagram(_point(state, chosen))
            if not found.satisfiable():
                break
            if here is None:
                here = self._diagram(_point(state, self._variables))
            self._meet(states, self._space.pick(found.pick_cube_dd_set(here), self._variables))
            self._space.pause()
        return chosen

    def _telling_known(self, state: Assignment, members: int, variables: Sequence[Term]) -> list[Term] | None:
        if not members:
            return []
        alike = [self._having[each].get(state[each], 0) & members for each in variables]
        best: list[int] | None = None
        for first in sorted(range(len(alike)), key=lambda at: alike[at].bit_count())[: self._tuning.greedy_starts]:
            chosen, left = [first], alike[first]
            while left and (best is None or len(chosen) + 1 < len(best)):
                counts = [(left & each).bit_count() for each in alike]
                if (least := min(counts)) == left.bit_count():
                    return None
                chosen.append(counts.index(least))
                left &= alike[chosen[-1]]
            if not left and (best is None or len(chosen) < len(best)):
                best = chosen
        return None if best is None else [variables[at] for at in best]

    def _meet(self, states: Bdd, member: Assignment) -> None:
        bit, self._met = 1 << self._met, self._met + 1
        self._members[states] = self._members.get(states, 0) | bit
        for variable, value in member.items():
            having = self._having[variable]
            having[value] = having.get(value, 0) | bit

    def _free_values(self, variable: Term, value: int, taken: Bdd) -> Values:
        """This value, and others that are not `taken` either."""

        def are_free(lo: int, hi: int) -> bool:
            return not (taken & self._of_values(variable, Values(lo, hi))).satisfiable()

        values = range(int(variable.lo), int(variable.hi) + 1)
        if len(values) <= self._tuning.few_values:
            free = [each for each in values if are_free(each, each)]
            return Values(free[0], free[-1], frozenset(range(free[0], free[-1])).difference(free))
        first = bisect_left(values, True, hi=values.index(value), key=lambda lo: are_free(lo, value))
        beyond = bisect_left(values, True, lo=values.index(value), key=lambda hi: not are_free(value, hi))
        return Values(values[first], values[beyond - 1])

    def _diagram(self, region: Region) -> Bdd:
        return self._space.manager.all(self._of_values(*each) for each in region.items())

    def _of_values(self, variable: Term, values: Values) -> Bdd:
        if (key := (variable, values)) not in self._diagrams:
            self._diagrams[key] = self._space.of(inside(self._terms, {variable: values}))
        return self._diagrams[key]


def _point(state: Assignment, variables: Sequence[Term]) -> dict[Term, Values]:
    return {variable: Values(state[variable], state[variable]) for variable in variables}
