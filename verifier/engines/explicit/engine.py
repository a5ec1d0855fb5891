"""Breadth-first search of every reachable state, under the interpreter.

As in TLC, a successor outside a constraint is checked and keeps its predecessor from being a deadlock, but is
neither counted nor explored. A violation is reported at once, and `holds` only after the whole graph. The
search goes on past whatever is undefined, whose `error` stands only if no run of defined steps is a violation.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from math import inf
from time import monotonic
from typing import NamedTuple

from verifier.core import vacuity
from verifier.core.errors import EvaluationError
from verifier.core.limits import Undecided
from verifier.core.model import Move, Path, State
from verifier.core.properties import GoalKind
from verifier.core.results import Result
from verifier.core.system import Stuttering
from verifier.engines.explicit.graph import NO_STATE, Graph
from verifier.engines.explicit.liveness import Liveness
from verifier.engines.explicit.watch import Report, Watch
from verifier.engines.job import Job
from verifier.proof.replay import Confirmed, Replay, replay_initial_error

ENGINE = "explicit"


class ExplicitTuning(NamedTuple):
    # Lassos are sought at this many states, and then whenever the graph has grown by the factor.
    first_look: int = 256
    look_growth: int = 4  # the earlier looks then add at most a third to the last
    pause_seconds: float = 0.005  # between looks at the clock and at the other engines' verdicts


def run(job: Job) -> None:
    _Search(job).run()


class _NothingOpen(Exception):
    pass


class _Search:
    def __init__(self, job: Job) -> None:
        self._job, self._started = job, monotonic()
        self._tuning, self._statistics = job.budget.tuning(ExplicitTuning), job.budget.statistics
        self._next_pause = self._started
        self._machine, self._graph = job.model.machine(), Graph()
        self._taken: set[Hashable] = set()  # the keys of all moves
        self._has_initial_state = False
        self._has_undefined_step = False
        reports = (partial(self._report, report) for report in (job.report, job.report_undefined))
        self._watch = Watch(self._machine, job.names, ENGINE, *reports)
        self._liveness = Liveness(self._machine, self._graph, self._watch, self._pause, job.shortest)
        # The trace to an undefined step leaves that step out, so it is shorter than another failure from its layer.
        self._waiting = [name for name, claim in self._watch.open.items() if job.shortest and claim.errors_violate]
        self._watch.patient.update(self._waiting)

    def run(self) -> None:
        try:
            if self._start():
                self._explore()
                self._find_lassos(inf)
                if not self._has_undefined_step:
                    self._job.report_vacuity([*self._warnings(), *self._machine.warnings()])
        except _NothingOpen:
            return
        if not self._job.names:
            self._job.report_count(sum(self._graph.visible))
        for name in list(self._watch.open):
            self._watch.settle(name)

    def _find_lassos(self, depth: float) -> None:
        self._statistics.record("states", len(self._graph.states))
        with self._statistics.phase("fair cycles"):
            self._liveness.refute(depth)

    def _start(self) -> bool:
        """Whether the initial condition is defined. Its states are listed first, as an error decides every property."""
        initial = []
        try:
            for state in self._machine.initial_states():
                self._pause()
                initial.append(state)
        except EvaluationError:
            self._fail_all(replay_initial_error(self._machine, self._job.budget.seconds_left))
            return False
        self._has_initial_state = bool(initial)
        for state in initial:
            self._pause()
            self._watch.check(GoalKind.INITIAL, state, None, partial(self._graph.path_to, NO_STATE, state))
            if state not in self._graph.numbers:
                self._meet(state, NO_STATE, allowed=True)
        return True

    def _explore(self) -> None:
        states, next_look = self._graph.states, self._tuning.first_look
        depth, next_layer = 0, len(states)
        for number, state in enumerate(states):  # the list grows as it is read
            self._pause()
            if number == next_layer:
                depth, next_layer = depth + 1, len(states)
                for name in self._waiting:
                    if name in self._watch.open and name in self._watch.withheld:
                        self._watch.settle(name)
                if self._liveness.is_due(depth):
                    self._find_lassos(depth)
            self._expand(number, state)
            if number == next_look:
                next_look *= self._tuning.look_growth
                self._find_lassos(depth)

    def _expand(self, number: int, state: State) -> None:
        watch, path_to, known = self._watch, self._graph.path_to, self._graph.numbers
        try:
            moves = list(self._machine.moves(state))
            is_stuck = not moves
        except EvaluationError:
            self._note_undefined_step(partial(path_to, number))
            self._pause()
            moves, is_stuck = list(self._machine.defined_moves(state)), False
        if is_stuck:
            watch.check(GoalKind.DEADLOCK, state, None, partial(path_to, number))
        if watch.tests[GoalKind.STEP]:
            for move in moves:
                watch.check(GoalKind.STEP, state, move, partial(path_to, number, move.state))
        for successor, key, allowed in moves:
            self._taken.add(key)
            if successor not in known:
                self._meet(successor, number, allowed)
        if self._liveness.open_names():
            stuttering = [Move(state)] if is_stuck or self._machine.stuttering is Stuttering.ALWAYS else []
            self._liveness.add(number, stuttering + [move for move in moves if move.allowed and move.state in known])

    def _meet(self, state: State, parent: int, allowed: bool) -> None:
        machine, path = self._machine, partial(self._graph.path_to, parent, state)
        self._watch.check(GoalKind.INVARIANT, state, None, path)
        try:
            if allowed and machine.in_constraint(state):
                self._graph.add_state(state, parent, machine.is_visible(state))
        except EvaluationError:
            self._note_undefined_step(path)

    def _note_undefined_step(self, path: Callable[[], Path]) -> None:
        if not self._has_undefined_step:
            self._has_undefined_step = True
            self._fail_all(Replay(self._machine, path()).cannot_evaluate_step())

    def _fail_all(self, undefined: Confirmed) -> None:
        if not self._job.names:
            raise Undecided(f"a reachable step is undefined: {undefined.trace.broken}")
        self._watch.fail_all(undefined)

    def _warnings(self) -> list[str]:
        if self._has_initial_state:
            return [*self._machine.idle_parts(self._taken), *self._liveness.warnings()]
        # A module of assumptions alone has no behaviour to miss.
        return [vacuity.NO_INITIAL_STATE] if any(claim.goals for claim in self._watch.open.values()) else []

    def _pause(self) -> None:
        job = self._job
        if (now := monotonic()) >= self._next_pause:
            self._next_pause = now + self._tuning.pause_seconds
            job.budget.seconds_left()
            self._statistics.record("states", len(self._graph.states))
            job.progress(f"{len(self._graph.states):,} states")
            for name in [name for name in self._watch.open if not job.is_open(name)]:
                self._watch.drop(name)
        if not self._watch.open and job.names:
            raise _NothingOpen

    def _report(self, report: Report, result: Result) -> None:
        report(replace(result, seconds=monotonic() - self._started))
