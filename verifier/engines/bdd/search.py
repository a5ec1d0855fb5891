"""The search for the reachable states, which tunes itself as they grow.

Chaining comes first, since it needs no setting up and meets shallow faults early. Saturation then takes over, in ever
longer rounds. A good variable order is worth more than any other choice, so a set that has grown is sifted, and
carried into a manager with the new order and a cache to suit.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Iterator
from copy import copy
from functools import cached_property
from time import monotonic, process_time
from typing import TYPE_CHECKING

from verifier.core.limits import Budget
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.bdd.order import first_order, with_inputs
from verifier.engines.bdd.reach import Forward
from verifier.engines.bdd.relations import Transitions
from verifier.engines.bdd.space import Space
from verifier.engines.bdd.tuning import BddTuning
from verifier.solvers.bdd import Bdd

if TYPE_CHECKING:
    from verifier.engines.bdd.sifting import Layers

ENGINE = "bdd"


class Attempt:
    def __init__(self, system: System, order: list[Term], cache_bits: int, budget: Budget, shortest: bool) -> None:
        self.system, self.order, self.cache_bits, self._budget = system, order, cache_bits, budget
        self.space, self._shortest = self.new_space(), shortest
        self.transitions = Transitions(self.space, system)

    @cached_property
    def initial(self) -> Bdd:
        return self.space.where(self.space.in_range(self.system.variables), self.system.initial)

    @cached_property
    def forward(self) -> Forward:
        """It goes only as far as someone asks, so it may lag behind the search."""
        return Forward(self.transitions, self.initial, shortest=self._shortest)

    def new_space(self) -> Space:
        return Space(self.system, with_inputs(self.system, self.order), self.cache_bits, self._budget)

    def count(self, states: Bdd) -> int:
        levels = self.space.manager.variables
        return states.sat_count(levels) >> levels - len(self.space.levels_of(self.system.variables))


class Search:
    """`reached` is the set that was yielded last, and belongs to `attempt`."""

    def __init__(self, system: System, budget: Budget, shortest: bool) -> None:
        self._system, self._budget, self._shortest = system, budget, shortest
        self._started = process_time()
        self._tuning = tuning = budget.tuning(BddTuning)
        self._start(first_order(system, tuning), tuning.cache_bits[0][1])
        self.reached, self._is_resumed = self.attempt.initial, False

    def resume(self, order: list[Term], cache_bits: int, reached_in: Callable[[Space], Bdd]) -> None:
        """Goes on from states that an earlier run has reached."""
        self._start(order, cache_bits)
        self.reached, self._is_resumed = reached_in(self.attempt.space), True

    def _start(self, order: list[Term], cache_bits: int) -> None:
        self._budget.statistics.count("starts")
        self.attempt = Attempt(self._system, order, cache_bits, self._budget, self._shortest)

    @property
    def _seconds(self) -> float:
        return process_time() - self._started

    def growth(self) -> Iterator[Bdd]:
        """Yields the reached states now and then, and finally in full. The caller's share of the time is bounded."""
        seconds = math.inf if self._shortest else self._tuning.chaining_seconds
        forward = Forward(self.attempt.transitions, self.reached) if self._is_resumed else self.attempt.forward
        if not (yield from self._chaining(forward, seconds)):
            yield from self._saturating()

    def _saturating(self) -> Iterator[Bdd]:
        from verifier.engines.bdd.saturation import can_saturate, saturated  # slow to import

        work = self._tuning.first_work
        while can_saturate(self.attempt.space, relations := self.attempt.transitions.by_top):
            started = process_time()
            with self._budget.statistics.phase("saturation"):
                layers, is_complete = saturated(self.attempt.space, self.attempt.order, self.reached, relations, work)
            self._carry(layers, self._tuning.last_sifting_factor if is_complete else 1)
            yield self.reached
            if is_complete:
                return
            self.attempt.space.pause()
            if layers.size <= self._tuning.counting_nodes:
                seconds = self._tuning.counting_share * (process_time() - started)
                if (yield from self._chaining(Forward(self.attempt.transitions, self.reached), seconds)):
                    return
            work *= self._tuning.work_growth
        yield from self._chaining(Forward(self.attempt.transitions, self.reached), math.inf)

    def _chaining(self, forward: Forward, seconds: float) -> Generator[Bdd, None, bool]:
        """Returns whether it has reached every state in that time, which runs from its first step."""
        tune_at, due, growth = float(self._tuning.untuned_nodes), 0.0, forward.growth()
        until = math.inf
        while (reached := next(growth, None)) is not None:
            if reached != self.reached:
                until = min(until, process_time() + seconds)
            self.reached = reached
            if process_time() >= until:
                yield reached
                return False
            if (started := monotonic()) < due and not self._shortest:
                continue
            self._budget.statistics.record("nodes", nodes := reached.node_count())
            yield reached
            due = monotonic() + self._tuning.look_pause * (monotonic() - started)
            if nodes > tune_at and self._seconds > self._tuning.untuned_seconds:
                from verifier.engines.bdd.saturation import can_load, layers_of

                attempt = self.attempt
                if can_load(attempt.space):
                    self._carry(layers_of(attempt.space, attempt.order, reached))
                tune_at = self._tuning.tuning_growth * self.reached.node_count()
                if self.attempt is not attempt:  # a breadth-first search needs its rings, so it starts again
                    carried = Forward(self.attempt.transitions, self.reached)
                    growth = (self.attempt.forward if self._shortest else carried).growth()
        yield self.reached
        return True

    def _carry(self, layers: Layers, effort: float = 1) -> None:
        """Takes these for the reached states, in a new attempt if a sifted order or a larger cache is worth it."""
        tuning, nodes, seconds = self._tuning, layers.size, self._seconds * self._tuning.sifting_share * effort
        sifted = copy(layers)
        if nodes > tuning.untuned_nodes:
            with self._budget.statistics.phase("ordering"):
                sifted.sift(tuning.sifted_runs, tuning.sifting_growth, min(seconds, self._budget.seconds_left()))
        cache_bits = max(self.attempt.cache_bits, *(bits for least, bits in tuning.cache_bits if sifted.size >= least))
        if nodes > tuning.worth_restarting * sifted.size or cache_bits > self.attempt.cache_bits + 1:
            layers = sifted
            self._start(layers.order, cache_bits)
        self._budget.statistics.record("nodes", layers.size)
        self.reached = layers.in_space(self.attempt.space)
