"""The search for the reachable states, which tunes itself as they grow.

A manager's cache is fixed and costs time to set up, and a good variable order is worth far more than any other
choice. So the search starts small, and starts again with a better order or a larger cache as the diagrams grow.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from math import inf, log
from time import monotonic, process_time

from verifier.core.limits import Budget, Exhausted
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.bdd.order import candidate_orders, with_inputs
from verifier.engines.bdd.reach import Forward
from verifier.engines.bdd.relations import Transitions
from verifier.engines.bdd.sifting import sifted
from verifier.engines.bdd.space import Space
from verifier.solvers.bdd import Bdd, DDMemoryError
from verifier.solvers.bits.bitblast import width

# The size of the cache, as a power of two, from each number of nodes in the reached set.
CACHE_BITS = ((0, 19), (30_000, 21), (100_000, 22), (400_000, 24))
LARGE_STATE_BITS = 96  # such a system starts with the second size
# Orders are compared by the states that they reach within this many nodes, in a manager that cannot grow large.
TRIAL_NODES = 10_000
TRIAL_SECONDS = 0.5
TRIAL_GB = 0.1
UNTUNED_SECONDS = 2.5
SIFTING_SHARE = 0.4  # of the time so far
SIFTING_SPEED = 6e7  # nodes times variables squared, in a second
WORTH_RESTARTING = 1.3


class Attempt:
    def __init__(self, system: System, order: list[Term], cache_bits: int, budget: Budget, shortest: bool) -> None:
        self.system, self.order, self.cache_bits, self._budget = system, order, cache_bits, budget
        self.space = space = self.new_space()
        self.transitions = Transitions(space, system)
        self.initial = space.where(space.in_range(system.variables), system.initial)
        self.forward = Forward(self.transitions, self.initial, shortest=shortest)

    def new_space(self) -> Space:
        return Space(self.system, with_inputs(self.system, self.order), self.cache_bits, self._budget)

    def count(self, states: Bdd) -> int:
        levels = self.space.manager.variables
        return states.sat_count(levels) >> levels - len(self.space.levels_of(self.system.variables))


class Search:
    """`attempt` is the one whose states were yielded last."""

    def __init__(self, system: System, budget: Budget, shortest: bool) -> None:
        self._system, self._budget, self._shortest = system, budget, shortest
        self._started = process_time()
        self._orders = candidate_orders(system)
        is_large = sum(map(width, system.variables)) > LARGE_STATE_BITS
        self._start(next(self._orders), CACHE_BITS[is_large][1])

    def _start(self, order: list[Term], cache_bits: int) -> None:
        self.attempt = Attempt(self._system, order, cache_bits, self._budget, self._shortest)
        self._growth = self.attempt.forward.growth()

    def growth(self) -> Iterator[Bdd]:
        """The reached states now and then, and last of all in full. Looking takes a bounded share of the time."""
        tune_at, due = float(TRIAL_NODES), 0.0
        while (reached := next(self._growth, None)) is not None:
            if (started := monotonic()) < due and not self._shortest:
                continue
            nodes = reached.node_count()
            yield reached
            due = monotonic() + 4 * (monotonic() - started)
            if nodes > tune_at and process_time() - self._started > UNTUNED_SECONDS:
                tune_at = self._tune(nodes)
        yield self.attempt.forward.reached

    def _tune(self, nodes: int) -> float:
        """Returns the size at which to tune again."""
        attempt, seconds = self.attempt, (process_time() - self._started) * SIFTING_SHARE
        cache_bits = max(attempt.cache_bits, *(bits for least, bits in CACHE_BITS if nodes >= least))
        if (order := max([attempt.order, *self._orders], key=self._trial)) is not attempt.order:
            self._start(order, cache_bits)
            return nodes / 4
        sample = attempt.forward.latest_within(int(seconds * SIFTING_SPEED / len(order) ** 2))
        order, gain = sifted(attempt.space, [sample, *(each.pairs for each in attempt.transitions.all)], order, seconds)
        if gain > WORTH_RESTARTING or cache_bits > attempt.cache_bits + 1:
            self._start(order, cache_bits)
            return max(3 * nodes / gain, nodes)
        return 3 * nodes

    def _trial(self, order: list[Term]) -> float:
        """Higher is better. The first order gets a little credit, since it is often the one that scales."""
        budget = replace(self._budget.at_most(TRIAL_SECONDS), memory_gb=TRIAL_GB)
        if order is self.attempt.order:
            return _merit(self.attempt) + 1
        with suppress(DDMemoryError, Exhausted):
            trial = Attempt(self._system, order, CACHE_BITS[0][1], budget, self._shortest)
            with suppress(Exhausted):
                if all(reached.node_count() <= TRIAL_NODES for reached in trial.forward.growth()):
                    return inf
            return _merit(trial)
        return -inf


def _merit(attempt: Attempt) -> float:
    return log(attempt.count(attempt.forward.latest_within(TRIAL_NODES)) + 1)
