"""Breadth-first search of every reachable state, under the interpreter.

A violation is reported at once, and `holds` only after the whole graph.
"""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from itertools import chain
from math import inf
from time import monotonic
from typing import NamedTuple

from verifier.core.limits import Undecided
from verifier.core.model import Path, State
from verifier.core.properties import Census
from verifier.engines.explicit.examination import Examination, NothingOpen
from verifier.engines.explicit.graph import NO_STATE, Graph
from verifier.engines.explicit.liveness import Liveness
from verifier.engines.job import Job

ENGINE = "explicit"


class ExplicitTuning(NamedTuple):
    # Lassos are sought at this many states, and then whenever the graph has grown by the factor.
    first_look: int = 256
    look_growth: int = 4  # the earlier looks then add at most a third to the last
    most_states: float = inf  # it gives up at the first look after so many
    pause_seconds: float = 0.005  # between looks at the clock and at the other engines' verdicts


def run(job: Job) -> None:
    with suppress(NothingOpen):
        _Search(job).run()


class _Search:
    def __init__(self, job: Job) -> None:
        self._job, self._next_pause = job, monotonic()
        self._tuning, self._statistics = job.budget.tuning(ExplicitTuning), job.budget.statistics
        self._examination = Examination(job, ENGINE)
        self._machine, self._graph = self._examination.machine, Graph()
        self._taken: set[Hashable] = set()  # the keys of all moves
        self._steps = 0
        self._liveness = Liveness(self._machine, self._graph, self._examination.watch, self._pause, job.shortest)

    def run(self) -> None:
        examination = self._examination
        initial = examination.initial_states(self._pause)
        for state in initial:
            self._pause()
            if examination.admits_initial(state) and state not in self._graph.numbers:
                self._graph.add_state(state, NO_STATE, self._machine.is_visible(state))
        self._explore()
        self._find_lassos(inf)
        warnings = chain(self._machine.idle_parts(self._taken), self._liveness.warnings())
        examination.report_vacuity(bool(initial), warnings)
        if not self._job.names:
            self._job.report_count(sum(self._graph.visible))
        if examination.watch.awaits_end:
            self._take_census()
        examination.settle_all()

    def _take_census(self) -> None:
        count, initial = len(self._graph.states), self._graph.initial_count
        run = self._graph.path_to(count - 1).states if count else []
        census = Census(count, initial, initial + self._steps, len(run))
        self._examination.watch.conclude(
            census, lambda: self._graph.states, lambda length: Path(run[-length:], [None] * (length - 1))
        )

    def _find_lassos(self, depth: float) -> None:
        self._statistics.record("states", len(self._graph.states))
        with self._statistics.phase("fair cycles"):
            self._liveness.refute(depth)

    def _explore(self) -> None:
        states, next_look = self._graph.states, self._tuning.first_look
        depth, next_layer = 0, len(states)
        for number, state in enumerate(states):  # the list grows as it is read
            self._pause()
            if number == next_layer:
                depth, next_layer = depth + 1, len(states)
                self._examination.end_layer()
                if self._liveness.is_due(depth):
                    self._find_lassos(depth)
            self._expand(number, state)
            if number == next_look:
                next_look *= self._tuning.look_growth
                self._find_lassos(depth)
                if number >= self._tuning.most_states:
                    raise Undecided(f"there are more than {number:,} states")

    def _expand(self, number: int, state: State) -> None:
        graph, known = self._graph, self._graph.numbers
        moves, stuttering = self._examination.moves(state, partial(graph.path_to, number))
        self._steps += len(moves)
        for move in moves:
            self._taken.add(move.key)
            if move.state not in known and self._examination.admits(move, partial(graph.path_to, number, move)):
                graph.add_state(move.state, number, self._machine.is_visible(move.state))
        if self._liveness.open_names():
            self._liveness.add(number, stuttering + [move for move in moves if move.allowed and move.state in known])

    def _pause(self) -> None:
        if (now := monotonic()) >= self._next_pause:
            self._next_pause = now + self._tuning.pause_seconds
            self._statistics.record("states", len(self._graph.states))
            self._job.progress(f"{len(self._graph.states):,} states")
            self._examination.keep_up()
        self._examination.require_open()
