"""Widens a state into a region that still misses a set of states.

The region's variables must tell the state from every member of the set. Few are found by choosing greedily against
the members met so far; the diagram then confirms the choice, or gives one more member.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Container, Iterable, Sequence

from verifier.core.errors import InternalFault
from verifier.core.regions import Region, Values, inside
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.engines.bdd.space import Space
from verifier.engines.bdd.witness.tuning import WitnessTuning
from verifier.solvers.bdd import Bdd


class Oracle:
    def __init__(self, system: System, space: Space) -> None:
        self._terms, self._variables, self._space = system.terms, system.variables, space
        self._tuning = space.budget.tuning(WitnessTuning)
        # The members met so far have a bit each. These are the bits of those with a value, and of those in a set.
        self._having: dict[Term, dict[int, int]] = {variable: {} for variable in system.variables}
        self._members: dict[Bdd, int] = {}
        self._met = 0
        self._diagrams: dict[tuple[Term, Values], Bdd] = {}
        self._projections: dict[tuple[Bdd, frozenset[Term]], Bdd] = {}

    def misses(self, region: Region, states: Bdd) -> bool:
        return not (self._projected(states, region) & self._diagram(region)).satisfiable()

    def around(self, state: Assignment, states: Bdd, relevant: Container[Term]) -> Region:
        """A region around a state that is not in `states`. It keeps to the `relevant` variables if they are enough."""
        chosen = self._telling(state, states, [each for each in self._variables if each in relevant])
        if chosen is None:
            chosen = self._telling(state, states, self._variables)
        if chosen is None:
            raise InternalFault("a SAT solver has found a step that the diagrams lack")
        region, shadow = _point(state, chosen), self._projected(states, chosen)
        for variable in chosen:
            del region[variable]
            if (taken := shadow & self._diagram(region)).satisfiable():
                region[variable] = self._free_values(variable, state[variable], taken)
        return region

    def _telling(self, state: Assignment, states: Bdd, variables: Sequence[Term]) -> list[Term] | None:
        """Few of the variables, whose values in this state no member of `states` has together."""
        here = None
        while (chosen := self._telling_known(state, self._members.get(states, 0), variables)) is not None:
            if self.misses(alike := _point(state, chosen), states):
                break
            found = states & self._diagram(alike)
            if here is None:
                here = self._diagram(_point(state, self._variables))
            self._meet(states, self._space.pick(found.pick_cube_dd_set(here), self._variables))
            self._space.pause()
        return chosen

    def _telling_known(self, state: Assignment, members: int, variables: Sequence[Term]) -> list[Term] | None:
        alike, chosen = [self._having[each].get(state[each], 0) for each in variables], []
        while members:
            counts = [(members & each).bit_count() for each in alike]
            if (least := min([*counts, members.bit_count()])) == members.bit_count():
                return None
            chosen.append(variables[at := counts.index(least)])
            members &= alike[at]
        return chosen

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

    def _projected(self, states: Bdd, variables: Iterable[Term]) -> Bdd:
        """Tuning: many regions are over the same few variables, on which a large set is small."""
        if (key := (states, frozenset(variables))) not in self._projections:
            self._projections[key] = self._space.projected(*key)
        return self._projections[key]

    def _diagram(self, region: Region) -> Bdd:
        return self._space.manager.all(self._of_values(*each) for each in region.items())

    def _of_values(self, variable: Term, values: Values) -> Bdd:
        if (key := (variable, values)) not in self._diagrams:
            self._diagrams[key] = self._space.of(inside(self._terms, {variable: values}))
        return self._diagrams[key]


def _point(state: Assignment, variables: Sequence[Term]) -> dict[Term, Values]:
    return {variable: Values(state[variable], state[variable]) for variable in variables}
