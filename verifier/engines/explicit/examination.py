"""What a search asks of the interpreter in one state, and what follows for the properties.

As in TLC, a successor outside a constraint is checked and keeps its predecessor from being a deadlock, but is
neither counted nor explored. A search goes on past whatever is undefined, whose `error` stands only if no run of
defined steps is a violation.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from time import monotonic

from verifier.core import vacuity
from verifier.core.errors import EvaluationError
from verifier.core.limits import Undecided
from verifier.core.model import Move, Path, State
from verifier.core.properties import GoalKind
from verifier.core.results import Result, Verdict
from verifier.core.system import Stuttering
from verifier.engines.explicit.watch import PathTo, Report, Watch
from verifier.engines.job import Job
from verifier.proof.replay import Confirmed, Replay, replay_initial_error


class NothingOpen(Exception):
    """Every property has been decided."""


class Examination:
    def __init__(self, job: Job, engine: str) -> None:
        self._job, self._started = job, monotonic()
        self.machine = job.model.machine()
        self.undefined_run: Path | None = None  # to the first undefined step that was met
        self.earlier_warnings: list[str] = []  # the interpreter's, in the run that this one resumes
        self.checked_by, self.is_on_trust = "", False  # what to say of the next `holds`
        reports = (partial(self._report, report) for report in (job.report, job.report_undefined))
        self.watch = Watch(self.machine, job.names, engine, *reports)
        # The trace to an undefined step leaves that step out, so it is shorter than another failure from its layer.
        self._waiting = [name for name, claim in self.watch.open.items() if job.shortest and claim.errors_violate]
        self.watch.patient.update(self._waiting)
        # A lasso for a temporal conjunct may be shorter than the first failure of another conjunct.
        for name, claim in self.watch.open.items():
            if job.shortest and claim.of_kind(GoalKind.TEMPORAL):
                self.watch.patient.add(name)

    @property
    def has_undefined_step(self) -> bool:
        return self.undefined_run is not None

    def initial_states(self, pause: Callable[[], object]) -> list[State]:
        """All of them, since an error among them decides every property. Raises NothingOpen then."""
        initial = []
        try:
            for state in self.machine.initial_states():
                pause()
                initial.append(state)
        except EvaluationError:
            self._fail_all(replay_initial_error(self.machine, self._job.budget.seconds_left))
            self.settle_all()
            raise NothingOpen from None
        return initial

    def admits_initial(self, state: State) -> bool:
        path = partial(Path, [state], [])
        self.watch.check(GoalKind.INITIAL, state, None, path)
        return self.admits(Move(state), path)

    def moves(self, state: State, path_to: PathTo) -> tuple[list[Move], list[Move]]:
        """The defined moves, once their goals are tested, and the state's stuttering step if it has one."""
        watch = self.watch
        try:
            moves = list(self.machine.moves(state))
            is_stuck = not moves
        except EvaluationError:
            self.note_undefined_step(path_to)
            self.keep_up()
            moves, is_stuck = list(self.machine.defined_moves(state)), False
        if is_stuck:
            watch.check(GoalKind.DEADLOCK, state, None, path_to)
        if watch.tests[GoalKind.STEP]:
            for move in moves:
                watch.check(GoalKind.STEP, state, move, partial(path_to, move))
        return moves, [Move(state)] if is_stuck or self.machine.stuttering is Stuttering.ALWAYS else []

    def admits(self, move: Move, path: Callable[[], Path]) -> bool:
        """Tests the invariants where the move ends, and returns whether that state is to be explored."""
        self.watch.check(GoalKind.INVARIANT, move.state, None, path)
        try:
            return move.allowed and self.machine.in_constraint(move.state)
        except EvaluationError:
            self.note_undefined_step(path)
            return False

    def end_layer(self) -> None:
        """Says that every state at some distance from the initial ones has been examined."""
        for name in self._waiting:
            if name in self.watch.open and name in self.watch.withheld:
                self.watch.settle(name)

    def keep_up(self) -> None:
        """Drops what other engines have decided. Raises Exhausted or NothingOpen if the search should end."""
        self._job.budget.seconds_left()
        for name in [name for name in self.watch.open if not self._job.is_open(name)]:
            self.watch.drop(name)
        self.require_open()

    def require_open(self) -> None:
        if not self.watch.open and self._job.names:
            raise NothingOpen

    def report_vacuity(self, has_initial_state: bool, warnings: Iterable[str]) -> None:
        """For a search that has ended. `warnings` are its own, about parts and runs that it has not seen."""
        if self.has_undefined_step:
            return
        if not has_initial_state:  # a module of assumptions alone has no behaviour to miss
            warnings = [vacuity.NO_INITIAL_STATE] if any(claim.goals for claim in self.watch.open.values()) else []
        self._job.report_vacuity([*warnings, *self.warnings()])

    def warnings(self) -> list[str]:
        """The interpreter's. Each begins with its place, and a place of an earlier run is not reported again."""
        places = {each.partition(": ")[0] for each in self.earlier_warnings}
        return [*self.earlier_warnings, *(x for x in self.machine.warnings() if x.partition(": ")[0] not in places)]

    def settle_all(self) -> None:
        for name in list(self.watch.open):
            self.watch.settle(name)

    def note_undefined_step(self, path: Callable[[], Path]) -> None:
        if not self.has_undefined_step:
            self._fail_all(Replay(self.machine, run := path()).cannot_evaluate_step())
            self.undefined_run = run

    def _fail_all(self, undefined: Confirmed) -> None:
        if not self._job.names:
            raise Undecided(f"a reachable step is undefined: {undefined.trace.broken}")
        self.watch.fail_all(undefined)

    def _report(self, report: Report, result: Result) -> None:
        if result.verdict is Verdict.HOLDS:
            result = replace(result, checked_by=self.checked_by, is_on_trust=self.is_on_trust)
        report(replace(result, seconds=monotonic() - self._started))
