"""The search for the reachable states, which tunes itself as they grow.

A manager's cache is fixed and costs time to set up, and a good variable order is worth far more than any other
choice. So the search starts small, and starts again with a better order or a larger cache as the diagrams grow.
"""

from __future__ import annotations

from collections.abc import Iterator
from time import monotonic, process_time

from verifier.core.limits import Budget
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.bdd.order import by_process, with_inputs
from verifier.engines.bdd.reach import Forward
from verifier.engines.bdd.relations import Transitions
from verifier.engines.bdd.sifting import sifted
from verifier.engines.bdd.space import Space
from verifier.engines.bdd.tuning import BddTuning
from verifier.solvers.bdd import Bdd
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
    """A search that may restart. `attempt` is the attempt whose states were yielded last."""

    def __init__(self, system: System, budget: Budget, shortest: bool) -> None:
        self._system, self._budget, self._shortest = system, budget, shortest
        self._started = process_time()
        self._tuning = tuning = budget.tuning(BddTuning)
        is_large = sum(map(width, system.variables)) > tuning.large_state_bits
        self._start(
            by_process(system, tuning) if tuning.orders_by_process else list(system.variables),
            tuning.cache_bits[is_large][1],
        )

    def _start(self, order: list[Term], cache_bits: int) -> None:
        self._budget.statistics.count("starts")
        self.attempt = Attempt(self._system, order, cache_bits, self._budget, self._shortest)
        self._growth = self.attempt.forward.growth()

    def growth(self) -> Iterator[Bdd]:
        """Yields the reached states now and then, and finally in full. The caller's share of the time is bounded."""
        tune_at, due = float(self._tuning.untuned_nodes), 0.0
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
        """Restarts if a sifted order or a larger cache is worth it. Returns the size at which to tune again."""
        attempt, tuning = self.attempt, self._tuning
        seconds = (process_time() - self._started) * tuning.sifting_share
        cache_bits = max(attempt.cache_bits, *(bits for least, bits in tuning.cache_bits if nodes >= least))
        sample = attempt.forward.latest_within(int(seconds * tuning.sifting_speed / len(attempt.order) ** 2))
        functions = [sample, *(each.pairs for each in attempt.transitions.all)]
        order, gain = sifted(attempt.space, functions, attempt.order, seconds)
        if gain > tuning.worth_restarting or cache_bits > attempt.cache_bits + 1:
            self._start(order, cache_bits)
            return max(3 * nodes / gain, nodes)
        return 3 * nodes
