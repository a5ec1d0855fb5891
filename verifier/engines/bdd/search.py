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
from verifier.engines.bdd.tuning import BddTuning
from verifier.solvers.bdd import Bdd, DDMemoryError
from verifier.solvers.bits.bitblast import width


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
        self._tuning = tuning = budget.tuning(BddTuning)
        self._orders = candidate_orders(system, tuning)
        is_large = sum(map(width, system.variables)) > tuning.large_state_bits
        self._start(next(self._orders), tuning.cache_bits[is_large][1])

    def _start(self, order: list[Term], cache_bits: int) -> None:
        self._budget.statistics.count("starts")
        self.attempt = Attempt(self._system, order, cache_bits, self._budget, self._shortest)
        self._growth = self.attempt.forward.growth()

    def growth(self) -> Iterator[Bdd]:
        """The reached states now and then, and last of all in full. Looking takes a bounded share of the time."""
        tune_at, due = float(self._tuning.trial_nodes), 0.0
        while (reached := next(self._growth, None)) is not None:
            if (started := monotonic()) < due and not self._shortest:
                continue
            self._budget.statistics.record("nodes", nodes := reached.node_count())
            yield reached
            due = monotonic() + 4 * (monotonic() - started)
            if nodes > tune_at and process_time() - self._started > self._tuning.untuned_seconds:
                with self._budget.statistics.phase("ordering"):
                    tune_at = self._tune(nodes)
        yield self.attempt.forward.reached

    def _tune(self, nodes: int) -> float:
        """Returns the size at which to tune again."""
        attempt, tuning = self.attempt, self._tuning
        seconds = (process_time() - self._started) * tuning.sifting_share
        cache_bits = max(attempt.cache_bits, *(bits for least, bits in tuning.cache_bits if nodes >= least))
        if (order := max([attempt.order, *self._orders], key=self._trial)) is not attempt.order:
            self._start(order, cache_bits)
            return nodes / 4
        sample = attempt.forward.latest_within(int(seconds * tuning.sifting_speed / len(order) ** 2))
        order, gain = sifted(attempt.space, [sample, *(each.pairs for each in attempt.transitions.all)], order, seconds)
        if gain > tuning.worth_restarting or cache_bits > attempt.cache_bits + 1:
            self._start(order, cache_bits)
            return max(3 * nodes / gain, nodes)
        return 3 * nodes

    def _trial(self, order: list[Term]) -> float:
        """Higher is better. The first order gets a little credit, since it is often the one that scales."""
        tuning = self._tuning
        budget = replace(self._budget.at_most(tuning.trial_seconds), memory_gb=tuning.trial_gb)
        if order is self.attempt.order:
            return _merit(self.attempt) + 1
        with suppress(DDMemoryError, Exhausted):
            trial = Attempt(self._system, order, tuning.cache_bits[0][1], budget, self._shortest)
            with suppress(Exhausted):
                if all(reached.node_count() <= tuning.trial_nodes for reached in trial.forward.growth()):
                    return inf
            return _merit(trial)
        return -inf


def _merit(attempt: Attempt) -> float:
    return log(attempt.count(attempt.forward.latest_within(attempt.space.tuning.trial_nodes)) + 1)
