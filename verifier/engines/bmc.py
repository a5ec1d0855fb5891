"""Bounded model checking (Biere, Cimatti, Clarke and Zhu, TACAS 1999), incremental, with chained steps and lassos.

A property has finished a depth once no run of that many steps breaks it, ends where a step is undefined, or leaves
the guessed ranges. Each of those questions is a task with a depth of its own, and the tasks take turns, so a hard
question never holds up an easy counterexample. For shortest counterexamples, a task waits for those that come
before it and could change its property's verdict.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from time import monotonic

from verifier.core.errors import Unsupported
from verifier.core.model import MAX_WIDENINGS, Compiled, Machine, Purpose
from verifier.core.properties import Connective, Formula, GoalKind, Property, connect
from verifier.core.results import Result, Verdict
from verifier.core.system import Run
from verifier.core.terms import Term
from verifier.engines.job import Job
from verifier.engines.questions import Question, goals_of, lower
from verifier.engines.runs import Lassos, Method, Safety
from verifier.engines.tasks import InitialErrorTask, LassoTask, Phase, SafetyTask, Task
from verifier.proof.replay import Confirmed, Replay, replay_initial_error
from verifier.solvers.solver import Budget, Exhausted, Undecided

ENGINE = "bmc"
NO_LONGER_RUN = "no longer run breaks it either"
ONLY_REFUTES = "a bounded search found no counterexample, and gives no proof"
# Tuning: a turn is this long, or this share of the time that its task has had, whichever is more.
TURN_SECONDS = 0.02
TURN_SHARE = 0.5
SHARED_TASK_COST = 4  # tuning: errors and overflows are rare, so their tasks get less time than a property's


def run(job: Job) -> None:
    """As an engine of the portfolio: it can only refute, and reports each depth that it finishes as `bounded`."""
    compiled = job.model.compile(Purpose(job.names, exact=job.shortest, unbounded=True))
    bounded = Search(compiled, job.model.machine(), job.names, Method(job.shortest, any_depth=True), job.budget)
    for result in bounded.deepen(None, job.is_open):
        job.report(result)
    for name in filter(job.is_open, job.names):
        result = bounded.result(name, None)
        if result.verdict not in (Verdict.VIOLATED, Verdict.ERROR):
            reason = result.reason if result.reason not in ("", NO_LONGER_RUN) else ONLY_REFUTES
            job.report(replace(result, verdict=Verdict.UNKNOWN, reason=reason))


def cut_short(result: Result, wanted: int | None, reason: str) -> Result:
    """The latest result that a search gave, for a caller who wanted this depth and had to stop for this reason."""
    if result.verdict is not Verdict.BOUNDED or result.depth is None:
        return result
    if wanted is None:
        return replace(result, reason=result.reason or reason)
    if result.depth >= wanted or result.reason == NO_LONGER_RUN:
        return replace(result, depth=wanted, reason="")
    reason = f"{reason}; there is no counterexample up to depth {result.depth}"
    return replace(result, verdict=Verdict.UNKNOWN, reason=reason)


def search(
    compiled: Compiled, machine: Machine, names: Sequence[str], depth: int | None, method: Method, budget: Budget
) -> list[Result]:
    """A result for each property. With no `depth`, the budget ends the search."""
    return Search(compiled, machine, names, method, budget).results(depth)


def _cost(task: Task) -> float:
    """The deep pay more, since an easy task would otherwise fill the solver with frames."""
    return task.seconds * (task.depth + 1) * (SHARED_TASK_COST if task.name is None else 1)


class Search:
    def __init__(
        self, compiled: Compiled, machine: Machine, names: Sequence[str], method: Method, budget: Budget
    ) -> None:
        self._machine = machine
        self._method = method
        self._budget = budget
        self._started = monotonic()
        self._names = names
        self._open = list(names)
        self._refuted: dict[str, Result] = {}
        self._gaps: dict[str, str] = {}  # why a property's tasks do not cover all of it
        self._stopped = ""
        self._undefined: tuple[tuple[int, Phase], Confirmed] | None = None  # with its position
        self._widenings = 0
        self._tasks: list[Task] = []
        self._load(compiled)

    def results(self, depth: int | None) -> list[Result]:
        """Searches up to this depth, as far as the budget allows. A later call goes on from there."""
        for _ in self.deepen(depth):
            pass
        return [self.result(name, depth) for name in self._names]

    def deepen(self, depth: int | None, is_wanted: Callable[[str], bool] = lambda name: True) -> Iterator[Result]:
        """As `results`, but yields each property's result as it changes.

        A `bounded` one is progress. No more time is spent on a property once it is not wanted.
        """
        finished: dict[str, float] = {}
        try:
            while task := self._next_task(depth):
                self._budget.seconds_left()
                before = list(self._open)
                self._take_turn(task)
                for name in before:
                    if name in self._refuted or finished.get(name, -1) < self._finished(name):
                        finished[name] = self._finished(name)
                        yield self.result(name, None)
                    if not is_wanted(name):
                        self._drop(name)
        except Exhausted as error:
            self._stopped = str(error)
        if self._undefined:
            found = self._undefined[1]
            for name in list(self._open):
                self._refute(name, found._replace(verdict=Verdict.VIOLATED) if name in self._errors_violate else found)
                yield self._refuted[name]

    def _drop(self, name: str) -> None:
        self._open = [other for other in self._open if other != name]
        self._tasks = [task for task in self._tasks if task.name != name]

    def result(self, name: str, wanted: int | None) -> Result:
        """What is known so far, for a caller who wanted this depth."""
        if name in self._refuted:
            return self._refuted[name]
        unknown = Result(name, Verdict.UNKNOWN, ENGINE, monotonic() - self._started)
        tasks, finished = self._tasks_of(name), self._finished(name)
        reason = next((task.stopped for task in tasks if task.stopped), self._stopped)
        if name in self._gaps or finished < 0:
            return replace(unknown, reason=self._gaps.get(name, reason))
        if wanted is not None and finished >= wanted:
            return replace(unknown, verdict=Verdict.BOUNDED, depth=wanted)
        if finished == inf:
            depth = max(task.depth for task in self._tasks) - 1  # any would be true
            return replace(unknown, verdict=Verdict.BOUNDED, depth=depth, reason=NO_LONGER_RUN)
        return cut_short(replace(unknown, verdict=Verdict.BOUNDED, depth=int(finished)), wanted, reason)

    def _load(self, compiled: Compiled) -> None:
        self.compiled = compiled
        claims: dict[str, Property[Term]] = {}
        for name in self._open:
            try:
                claims[name] = compiled.claim(name)
            except Unsupported as error:
                self._gaps[name] = str(error)  # it outlasts a widening, since finished depths are not searched again
        self._errors_violate = {name for name, claim in claims.items() if claim.errors_violate}
        goals = [goal for claim in claims.values() for goal in claim.goals if goal.kind is not GoalKind.TEMPORAL]
        safety = Safety(compiled.system, [goal.test for goal in goals], self._method, self._budget)
        self._tasks = [
            InitialErrorTask(compiled.system, self._method, self._budget),
            SafetyTask(None, Phase.OVERFLOW, safety, Question(safety.steps.overflow)),
            SafetyTask(None, Phase.ERROR, safety, Question(safety.steps.error)),
        ]
        for name, claim in claims.items():
            for phase in (Phase.INITIAL, Phase.STEP, Phase.INVARIANT, Phase.DEADLOCK):
                try:
                    if goals := goals_of(claim, phase.kind):
                        self._tasks.append(SafetyTask(name, phase, safety, lower(safety.system, goals, safety.steps)))
                except Unsupported as error:
                    self._gaps[name] = str(error)
            if goals := goals_of(claim, GoalKind.TEMPORAL):
                formulas = [goal.formula for goal in goals]
                formula = connect(Connective.AND, *formulas) if formulas[1:] else formulas[0]
                self._tasks.append(LassoTask(name, partial(self._lassos, formula)))

    def _lassos(self, formula: Formula[Term]) -> Lassos:
        return Lassos(self.compiled.system, self.compiled.assumptions(), formula, self._method, self._budget)

    def _tasks_of(self, name: str | None) -> list[Task]:
        return [task for task in self._tasks if task.name in (None, name)]

    def _finished(self, name: str) -> float:
        return min((task.depth - 1 for task in self._tasks_of(name) if not task.is_complete), default=inf)

    def _next_task(self, depth: int | None) -> Task | None:
        live = [task for task in self._tasks if not (task.is_complete or task.stopped)]
        searched = {task.name for task in live}
        if not any(name in searched or name in self._errors_violate or name not in self._gaps for name in self._open):
            return None
        # Once a step is undefined, only what comes before it still matters.
        end = self._undefined[0] if self._undefined else (inf if depth is None else depth + 1, 0)
        ready = [task for task in live if task.position < end]
        if ready and ready[0].phase is Phase.INITIAL_ERROR:
            return ready[0]
        if self._method.shortest:
            first = {task.name: task.position for task in sorted(ready, key=lambda task: task.position, reverse=True)}
            ready = [task for task in ready if task.position == first[task.name] <= first.get(None, task.position)]
        return min(ready, key=lambda task: (_cost(task), task.position), default=None)

    def _take_turn(self, task: Task) -> None:
        started = monotonic()
        try:
            if run := task.advance(started + max(TURN_SECONDS, task.seconds * TURN_SHARE)):
                self._act_on(task, run)
        except Exhausted:
            raise
        except Undecided as error:
            task.stopped = str(error)
        except Unsupported as error:
            task.stopped = str(error)
            if task.name is not None:
                self._gaps[task.name] = task.stopped
        task.seconds += monotonic() - started

    def _act_on(self, task: Task, run: Run) -> None:
        if task.phase is Phase.OVERFLOW:
            self._widen(task, run)
        elif task.phase is Phase.INITIAL_ERROR:
            self._undefined = task.position, replay_initial_error(self._machine, self._budget.seconds_left)
        elif task.name is None:
            self._undefined = task.position, Replay(self._machine, self.compiled.follow(run)).cannot_evaluate_step()
        else:
            self._refute(task.name, Replay(self._machine, self.compiled.follow(run)).breaks(task.name, task.phase.kind))

    def _widen(self, overflow: Task, run: Run) -> None:
        self._widenings += 1
        if self._widenings > MAX_WIDENINGS:
            raise Undecided(f"the variables' ranges were still too narrow after {MAX_WIDENINGS} widenings")
        before = {(task.name, task.phase): task for task in self._tasks}
        self._load(self.compiled.widened(run))
        for task in self._tasks:
            # No shorter run overflowed, so the answers about those stand.
            if (earlier := before.get((task.name, task.phase))) and task.phase > Phase.INITIAL:
                task.depth = max(task.depth, min(earlier.depth, overflow.depth))
                task.seconds = earlier.seconds

    def _refute(self, name: str, found: Confirmed) -> None:
        self._drop(name)
        self._refuted[name] = found.result(name, ENGINE, monotonic() - self._started)
