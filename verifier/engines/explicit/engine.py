"""Breadth-first search of every reachable state, under the interpreter.

As in TLC, a successor outside a constraint is checked and keeps its predecessor from being a deadlock, but is
neither counted nor explored. A violation is reported at once, and `holds` only after the whole graph.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from time import monotonic

from verifier.core import vacuity
from verifier.core.errors import EvaluationError
from verifier.core.model import Move, State
from verifier.core.properties import GoalKind
from verifier.core.results import Result, Verdict
from verifier.core.system import Stuttering
from verifier.engines.explicit.graph import NO_STATE, Graph
from verifier.engines.explicit.liveness import Liveness
from verifier.engines.job import Job
from verifier.engines.watch import Watch
from verifier.proof.replay import Confirmed, Replay, replay_initial_error
from verifier.solvers.solver import Undecided

ENGINE = "explicit"

# Tuning. Looking for lassos whenever the graph has grown by this factor adds at most a third to the last look.
FIRST_LOOK = 256
LOOK_GROWTH = 4
PAUSE_SECONDS = 0.05


def run(job: Job) -> None:
    _Search(job).run()


class _Undefined(Exception):
    def __init__(self, found: Confirmed) -> None:
        self.found = found


class _NothingOpen(Exception):
    pass


class _Search:
    def __init__(self, job: Job) -> None:
        self._job, self._started = job, monotonic()
        self._next_pause = self._started
        self._machine, self._graph = job.model.machine(), Graph()
        self._taken: set[Hashable] = set()  # the keys of all moves
        self._has_initial_state = False
        self._watch = Watch(self._machine, job.names, ENGINE, self._report)
        self._liveness = Liveness(self._machine, self._graph, self._watch, self._pause)

    def run(self) -> None:
        try:
            self._start()
            self._explore()
            self._liveness.refute()
            self._job.report_vacuity(self._warnings())
        except _NothingOpen:
            return
        except _Undefined as undefined:
            if not self._job.names:
                raise Undecided(f"a reachable step is undefined: {undefined.found.trace.broken}") from None
            self._watch.fail_all(undefined.found)
            return
        if not self._job.names:
            self._job.report_count(sum(self._graph.visible))
        for name in list(self._watch.open):
            self._watch.settle(Result(name, Verdict.HOLDS, ENGINE))

    def _start(self) -> None:
        try:
            for state in self._machine.initial_states():
                self._pause()
                self._has_initial_state = True
                self._watch.check(GoalKind.INITIAL, state, None, partial(self._graph.path_to, NO_STATE, state))
                if state not in self._graph.numbers:
                    self._meet(state, NO_STATE, allowed=True)
        except EvaluationError:
            raise _Undefined(replay_initial_error(self._machine, self._job.budget.seconds_left)) from None

    def _explore(self) -> None:
        next_look = FIRST_LOOK
        for number, state in enumerate(self._graph.states):  # the list grows as it is read
            self._pause()
            self._expand(number, state)
            if number == next_look:
                next_look *= LOOK_GROWTH
                self._liveness.refute()

    def _expand(self, number: int, state: State) -> None:
        watch, path_to, known = self._watch, self._graph.path_to, self._graph.numbers
        try:
            moves = list(self._machine.moves(state))
        except EvaluationError:
            raise _Undefined(Replay(self._machine, path_to(number)).cannot_evaluate_step()) from None
        if not moves:
            watch.check(GoalKind.DEADLOCK, state, None, partial(path_to, number))
        if watch.tests[GoalKind.STEP]:
            for move in moves:
                watch.check(GoalKind.STEP, state, move, partial(path_to, number, move.state))
        for successor, key, allowed in moves:
            self._taken.add(key)
            if successor not in known:
                self._meet(successor, number, allowed)
        if self._liveness.open_names():
            stuttering = [Move(state)] if not moves or self._machine.stuttering is Stuttering.ALWAYS else []
            self._liveness.add(number, stuttering + [move for move in moves if move.allowed and move.state in known])

    def _meet(self, state: State, parent: int, allowed: bool) -> None:
        machine, path = self._machine, partial(self._graph.path_to, parent, state)
        self._watch.check(GoalKind.INVARIANT, state, None, path)
        try:
            if allowed and machine.in_constraint(state):
                self._graph.add_state(state, parent, machine.is_visible(state))
        except EvaluationError:
            raise _Undefined(Replay(machine, path()).cannot_evaluate_step()) from None

    def _warnings(self) -> list[str]:
        if self._has_initial_state:
            return [*self._machine.idle_parts(self._taken), *self._liveness.warnings()]
        # A module of assumptions alone has no behaviour to miss.
        return [vacuity.NO_INITIAL_STATE] if any(claim.goals for claim in self._watch.open.values()) else []

    def _pause(self) -> None:
        job = self._job
        if (now := monotonic()) >= self._next_pause:
            self._next_pause = now + PAUSE_SECONDS
            job.budget.seconds_left()
            job.progress(f"{len(self._graph.states):,} states")
            for name in [name for name in self._watch.open if not job.is_open(name)]:
                self._watch.drop(name)
        if not self._watch.open and job.names:
            raise _NothingOpen

    def _report(self, result: Result) -> None:
        self._job.report(replace(result, seconds=monotonic() - self._started))
