"""Forward and backward reachability.

Chaining (Roig, Cortadella and Pastor, 1995) applies each relation to everything found so far, and again until it
finds nothing new. The sets on the way are far smaller than those of a breadth-first search, which serves only for
shortest runs.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle

from verifier.core.errors import InternalFault
from verifier.core.system import Run, Step
from verifier.core.walk import Assignment
from verifier.engines.bdd.relations import Relation, Transitions
from verifier.solvers.bdd import Bdd


class Forward:
    """The states reachable from `start` without leaving `within`, and how each was first reached."""

    def __init__(
        self,
        transitions: Transitions,
        start: Bdd,
        within: Bdd | None = None,
        shortest: bool = False,
        relations: Sequence[Relation] | None = None,
    ) -> None:
        """The search takes only the steps of `relations`, or every step if that is None."""
        self._transitions, self._within, self._shortest, self._relations = transitions, within, shortest, relations
        # The growing sets of reached states, each with the relations that led to it from the set before.
        self._rings: list[tuple[Bdd, Sequence[Relation]]] = [(start, ())]
        self._expanded: dict[Relation, Bdd] = {}  # the states that each turn has expanded, by its first relation

    @property
    def reached(self) -> Bdd:
        return self._rings[-1][0]

    def growth(self) -> Iterator[Bdd]:
        """Yields the reached states whenever they have grown. The last set has every reachable state."""
        yield self.reached
        relations = self._transitions.all if self._relations is None else self._relations
        turns = [relations] if self._shortest and relations else [[relation] for relation in relations]
        unchanged = 0  # how many turns in a row have ended at a fixpoint with nothing new after the first
        for turn in cycle(turns):
            for _ in range(self._transitions.space.tuning.chaining_rounds):
                if not self._extend(turn):
                    unchanged += 1
                    break
                unchanged = 0
                yield self.reached
            if unchanged >= len(turns):
                return

    def complete(self) -> Bdd:
        for _ in self.growth():
            pass
        return self.reached

    def _extend(self, relations: Sequence[Relation]) -> bool:
        space, before = self._transitions.space, self.reached
        fresh = before & ~self._expanded.get(relations[0], space.manager.false)
        self._expanded[relations[0]] = before
        found = space.manager.any([relation.after(fresh) for relation in relations])
        reached = before | (found if self._within is None else found & self._within)
        space.pause()
        if reached != before:
            self._rings.append((reached, relations))
        return reached != before

    def reaches(self, states: Bdd, goes_on: Callable[[], bool] = lambda: True) -> bool:
        """Searches on until it has one of the states, which are known to be reachable. False if it is told to stop."""
        for reached in self.growth():
            if (reached & states).satisfiable():
                return True
            if not goes_on():
                return False
        raise InternalFault("saturation has reached a state that chaining does not")

    def first_of(self, states: Bdd) -> Bdd:
        """The members of `states` that were reached earliest. At least one member must have been reached."""
        return self._rings[self._first_ring(states)][0] & states

    def _first_ring(self, states: Bdd) -> int:
        return bisect_left(self._rings, True, key=lambda ring: (ring[0] & states).satisfiable())

    def run_to(self, state: Assignment) -> Run:
        space, variables = self._transitions.space, self._transitions.system.variables
        states: list[Assignment] = [state]
        steps: list[Step] = []
        while index := self._first_ring(here := space.point(states[-1])):
            earlier, relations = self._rings[index - 1][0], self._rings[index][1]
            relation, sources = next((r, s) for r in relations if (s := r.before(here) & earlier).satisfiable())
            states.append(space.pick(self.first_of(sources), variables))
            steps.append(self._transitions.step(relation.commands, states[-1], states[-2]))
            space.pause()
        return Run(states[::-1], steps[::-1])


def closure(relations: Sequence[Relation], seed: Bdd, within: Bdd, forward: bool) -> Bdd:
    """The states that `seed` leads to, or that lead to it, without leaving `within`."""
    step = Relation.after if forward else Relation.before
    reached, unchanged = seed, 0
    while relations and unchanged < len(relations):
        for relation in relations if forward else reversed(relations):
            unchanged += 1
            while reached != within and (wider := reached | (step(relation, reached) & within)) != reached:
                reached, unchanged = wider, 1
                relation.space.pause()
            if unchanged >= len(relations):
                break
    return reached
