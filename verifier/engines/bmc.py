"""Bounded model checking of safety (Biere, Cimatti, Clarke and Zhu, TACAS 1999), incremental, one command a step.

All properties are deepened side by side, so every counterexample is a shortest one. A depth is finished once no
run of that many steps breaks an open property, ends where a step is undefined, or leaves the guessed ranges.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from time import monotonic

from verifier.core.errors import Unsupported
from verifier.core.model import Compiled, Machine
from verifier.core.properties import GoalKind
from verifier.core.results import Result, Verdict
from verifier.core.system import Run
from verifier.engines.choice import Choice
from verifier.engines.questions import Question, goals_of, lower
from verifier.engines.unrolling import Unrolling
from verifier.proof.replay import CHECKED_BY, Confirmed, Replay, replay_initial_error
from verifier.solvers.solver import Budget, Exhausted, Undecided

ENGINE = "bmc"
NO_TEMPORAL = "checking temporal formulas is not supported"
MAX_WIDENINGS = 200


def search(
    compiled: Compiled, machine: Machine, names: Sequence[str], depth: int | None, budget: Budget
) -> list[Result]:
    """A result for each property. With no `depth`, the budget ends the search."""
    bounded = Search(compiled, machine, names, budget)
    bounded.deepen(depth)
    return bounded.results(depth)


@dataclass
class _Open:
    """A property that is not refuted so far."""

    questions: dict[GoalKind, Question] = field(default_factory=dict)
    errors_violate: bool = False
    gap: str = ""  # why the questions do not cover all of it


class Search:
    def __init__(self, compiled: Compiled, machine: Machine, names: Sequence[str], budget: Budget) -> None:
        self._machine = machine
        self._names = names
        self._budget = budget
        self._started = monotonic()
        self._refuted: dict[str, Result] = {}
        self._finished = -1  # the greatest finished depth
        self._stopped = ""  # why no more can be finished
        self._no_longer_runs = False
        self._widenings = 0
        self._open = {name: _Open() for name in names}
        self._load(compiled)

    def deepen(self, depth: int | None) -> None:
        """Finishes every depth up to this one, as far as the budget allows."""
        try:
            while self._is_worth_deepening(depth):
                self._budget.seconds_left()
                self._finish_next_depth()
        except (Undecided, Unsupported) as error:
            self._stopped = str(error)

    def results(self, depth: int | None) -> list[Result]:
        return [self._refuted.get(name) or self._unrefuted(name, depth) for name in self._names]

    def _load(self, compiled: Compiled) -> None:
        self.compiled = compiled
        system = compiled.system
        self._steps = Choice(system, system.commands)
        self._open = {name: self._lower(name, before.gap) for name, before in self._open.items()}
        self._runs = Unrolling(system, self._steps, system.initial, self._budget)

    def _lower(self, name: str, gap: str) -> _Open:
        lowered = _Open(gap=gap)  # a gap outlasts a widening, since the finished depths are not searched again
        try:
            claim = self.compiled.claim(name)
            lowered.errors_violate = claim.errors_violate
            for kind in (GoalKind.INITIAL, GoalKind.INVARIANT, GoalKind.STEP, GoalKind.DEADLOCK):
                if goals := goals_of(claim, kind):
                    lowered.questions[kind] = lower(self.compiled.system, goals, self._steps)
            if goals_of(claim, GoalKind.TEMPORAL):
                lowered.gap = NO_TEMPORAL
        except Unsupported as error:
            lowered.gap = str(error)
        return lowered

    def _is_worth_deepening(self, depth: int | None) -> bool:
        if self._stopped or self._no_longer_runs or (depth is not None and self._finished >= depth):
            return False
        return any(
            claim.questions or claim.errors_violate or (not claim.gap and (depth is not None or self._finished < 0))
            for claim in self._open.values()
        )

    def _finish_next_depth(self) -> None:
        if self._finished < 0:
            if self._is_initial_undefined():
                self._fail_all(replay_initial_error(self._machine, self._budget.seconds_left))
                return
            self._ask(GoalKind.INITIAL)
        else:
            while run := self._exclude(Question(self._steps.overflow)):
                self._widen(run)
            self._ask(GoalKind.STEP)
            self._runs.extend()
        self._ask(GoalKind.INVARIANT)
        if self._open and (run := self._exclude(Question(self._steps.error))):
            self._fail_all(self._replay(run).cannot_evaluate_step())
        self._ask(GoalKind.DEADLOCK)  # after errors, since a state whose step is undefined is not stuck
        self._finished += 1
        # Tuning: only at powers of two, since finding a long run can cost more than the questions do.
        if self._open and self._finished.bit_count() == 1 and self._finished >= 16:
            self._no_longer_runs = not self._runs.is_possible(self.compiled.system.terms.true)

    def _is_initial_undefined(self) -> bool:
        system = self.compiled.system
        if system.initial_error is system.terms.false:
            return False
        return Unrolling(system, self._steps, system.terms.true, self._budget).is_possible(system.initial_error)

    def _widen(self, run: Run) -> None:
        self._widenings += 1
        if self._widenings > MAX_WIDENINGS:
            raise Undecided(f"the variables' ranges were still too narrow after {MAX_WIDENINGS} widenings")
        self._load(self.compiled.widened(run))
        while self._runs.depth < self._finished:  # no shorter run overflowed, so those answers stand
            self._runs.extend()

    def _exclude(self, question: Question) -> Run | None:
        run = self._runs.find(question)
        lemma = self.compiled.system.terms.not_(question.bad)
        if run is None and question.step is None:
            self._runs.assume_at_end(lemma)  # implied, and a help at greater depths
        return run

    def _ask(self, kind: GoalKind) -> None:
        for name, claim in list(self._open.items()):
            try:
                if kind in claim.questions and (run := self._exclude(claim.questions[kind])):
                    self._refute(name, self._replay(run).breaks(name, kind))
            except Exhausted:
                raise
            except Undecided as error:
                claim.gap, claim.questions = str(error), {}

    def _replay(self, run: Run) -> Replay:
        return Replay(self._machine, self.compiled.follow(run))

    def _fail_all(self, undefined: Confirmed) -> None:
        for name, claim in list(self._open.items()):
            self._refute(name, undefined._replace(verdict=Verdict.VIOLATED) if claim.errors_violate else undefined)

    def _refute(self, name: str, found: Confirmed) -> None:
        del self._open[name]
        self._refuted[name] = Result(
            name,
            found.verdict,
            ENGINE,
            monotonic() - self._started,
            reason=found.trace.broken if found.verdict is Verdict.ERROR else "",
            trace=found.trace,
            checked_by=CHECKED_BY,
        )

    def _unrefuted(self, name: str, wanted: int | None) -> Result:
        seconds = monotonic() - self._started
        depth = wanted if self._no_longer_runs and wanted is not None else self._finished
        if gap := self._open[name].gap:
            return Result(name, Verdict.UNKNOWN, ENGINE, seconds, reason=gap)
        if depth < 0:
            return Result(name, Verdict.UNKNOWN, ENGINE, seconds, reason=self._stopped)
        if wanted is not None and depth < wanted:
            reason = f"{self._stopped}; there is no counterexample up to depth {depth}"
            return Result(name, Verdict.UNKNOWN, ENGINE, seconds, depth=depth, reason=reason)
        reason = f"no run has {self._finished} steps" if self._no_longer_runs else self._stopped
        return Result(name, Verdict.BOUNDED, ENGINE, seconds, depth=depth, reason=reason)
