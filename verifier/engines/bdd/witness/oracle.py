"""Widens a state into a region that still misses a set of states, which a diagram has exactly."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable
from functools import cache, lru_cache, partial

from verifier.core.errors import InternalFault
from verifier.core.regions import Region, Values, inside
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.core.walk import Assignment
from verifier.engines.bdd.space import Space
from verifier.engines.bdd.witness.tuning import WitnessTuning
from verifier.engines.local.separation import Separator, State, point
from verifier.solvers.bdd import Bdd


class Oracle:
    def __init__(self, system: System, space: Space) -> None:
        self._variables = system.variables
        of_values = cache(lambda variable, values: space.of(inside(system.terms, {variable: values})))
        self._separator = cache(partial(_Exact, system, space, of_values))

    def misses(self, region: Region, states: Bdd) -> bool:
        return self._separator(states).misses(region)

    def around(self, state: Assignment, states: Bdd, relevant: Container[Term]) -> Region:
        """A region around a state that is not in `states`. It keeps to the `relevant` variables if they are enough."""
        separator, value = self._separator(states), state.__getitem__
        chosen = separator.telling(value, [each for each in self._variables if each in relevant])
        if chosen is None:
            chosen = separator.telling(value, self._variables)
        if chosen is None:
            raise InternalFault("a SAT solver has found a step that the diagrams lack")
        return separator.widened(value, chosen)


class _Exact(Separator):
    def __init__(self, system: System, space: Space, of_values: Callable[[Term, Values], Bdd], states: Bdd) -> None:
        super().__init__()
        self._variables, self._space, self._of_values, self._states = system.variables, space, of_values, states
        self._few_values = space.budget.tuning(WitnessTuning).few_values
        # Tuning: many regions are over the same few variables, on which a large set is small.
        self._projected = cache(partial(space.projected, states))
        self._of_state = lru_cache(1)(lambda state: self._diagram(point(state, system.variables)))

    def misses(self, region: Region) -> bool:
        return not self._shadow(region, region).satisfiable()

    def member(self, region: Region, near: State) -> State | None:
        if self.misses(region):
            return None
        found = (self._states & self._diagram(region)).pick_cube_dd_set(self._of_state(near))
        member = self._space.pick(found, self._variables)
        self._space.pause()
        return member.__getitem__

    def freedom(self, region: Region, variable: Term) -> Callable[[Values], bool]:
        taken = self._shadow(region, [*region, variable])
        return lambda values: not (taken & self._of_values(variable, values)).satisfiable()

    def has_few_values(self, variable: Term) -> bool:
        return variable.hi - variable.lo < self._few_values

    def _shadow(self, region: Region, variables: Iterable[Term]) -> Bdd:
        return self._projected(frozenset(variables)) & self._diagram(region)

    def _diagram(self, region: Region) -> Bdd:
        return self._space.manager.all(self._of_values(*each) for each in region.items())
