"""Bounded model checking (Biere, Cimatti, Clarke and Zhu, TACAS 1999), incremental, with chained steps and lassos.

A property has finished a depth once no run of that many steps breaks it, ends where a step is undefined, or leaves
the guessed ranges. Each of those questions is a task with a depth of its own, and the tasks take turns, so a hard
question never holds up an easy counterexample. For shortest counterexamples, a task waits for those that come
before it and could change its property's verdict.

A widening starts every task again. So does something undefined, after which only the defined steps are searched: the
verdict is then `error`, unless they lead to a violation.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from time import monotonic

from verifier.core.errors import InternalFault, Unsupported
from verifier.core.limits import Budget, Exhausted, Undecided
from verifier.core.model import MAX_WIDENINGS, Compiled, Machine
from verifier.core.properties import Connective, Formula, Goal, GoalKind, Property, connect
from verifier.core.results import Name, Result, Verdict
from verifier.core.system import Run
from verifier.core.terms import Term
from verifier.engines.bad_states import Question, lower
from verifier.engines.bmc.lassos import Lassos
from verifier.engines.bmc.runs import Method, Safety
from verifier.engines.bmc.tasks import InitialErrorTask, LassoTask, Phase, SafetyTask, Task
from verifier.engines.bmc.tuning import BmcTuning
from verifier.engines.job import NOT_SHORTEST, widened
from verifier.proof.replay import Confirmed, Replay, replay_initial_error, unless_in_doubt

ENGINE = "bmc"
NO_LONGER_RUN = "no longer run breaks it either"
NO_STEP = "the search finished no step"


def shortest(compiled: Compiled, machine: Machine, result: Result, budget: Budget) -> Result:
    """Another engine's violation with a shortest counterexample in place of its own, or else `unknown`."""
    assert result.trace is not None
    size = len(result.trace.states) - 1
    if size == 0:
        return result
    bounded = Search(compiled, machine, [result.name], Method(shortest=True), budget)
    [shorter] = bounded.results(size - 1)
    if shorter.verdict is Verdict.VIOLATED and shorter.trace:
        return replace(result, trace=min(result.trace, shorter.trace, key=lambda trace: len(trace.states)))
    if not (reason := bounded.why_short_of(result.name, size - 1)):
        return result
    return Result(result.name, Verdict.UNKNOWN, result.engine, reason=f"{NOT_SHORTEST}: {reason}")


def cut_short(result: Result, wanted: int | None, reason: str) -> Result:
    """The final form of a search's latest result, when the caller wanted depth `wanted` but stopped for `reason`."""
    if result.verdict is not Verdict.BOUNDED or result.depth is None:
        return result
    if wanted is None:
        return replace(result, reason=result.reason or reason)
    if result.depth >= wanted or result.covers_every_run:
        return replace(result, depth=wanted, reason="")
    reason = f"{reason}; there is no counterexample up to depth {result.depth}"
    return replace(result, verdict=Verdict.UNKNOWN, reason=reason)


def never_broken(result: Result, depth: int) -> Result:
    """The result of a search that has covered every run. Any depth would be true of it."""
    return replace(result, verdict=Verdict.BOUNDED, depth=max(depth, 1), reason=NO_LONGER_RUN, is_exhaustive=True)


def final(result: Result, wanted: int | None, reason: str) -> Result:
    """As `cut_short`, for the user. Initial states alone are no bounded search, unless that was all that was wanted."""
    result = cut_short(result, wanted, reason)
    if result.verdict is Verdict.BOUNDED and result.depth == 0 and wanted != 0:
        return replace(result, verdict=Verdict.UNKNOWN, reason=f"{result.reason}; {NO_STEP}")
    return result


def _temporal_formulas(claim: Property[Term]) -> list[Formula[Term]]:
    """The claim's temporal formulas. Tuning: they are conjoined where possible, so that they share one search."""
    joined: list[Formula[Term]] = []
    apart: list[Formula[Term]] = []
    for goal in claim.of_kind(GoalKind.TEMPORAL):
        is_whole = goal.formula.connective is Connective.NEVER or goal.formula.sees_invisible
        (apart if is_whole else joined).append(goal.formula)
    return [*apart, connect(Connective.AND, *joined)] if joined else apart


class Search:
    def __init__(
        self, compiled: Compiled, machine: Machine, names: Sequence[Name], method: Method, budget: Budget
    ) -> None:
        self._machine = machine
        self._method = method
        self._budget, self._tuning = budget, budget.tuning(BmcTuning)
        self._started = monotonic()
        self._names = names
        self._open = list(names)
        self._refuted: dict[Name, Result] = {}
        self._gaps: dict[Name, str] = {}  # why a property's tasks do not cover all of it
        self._stopped = ""
        self._errors: dict[Name, Result] = {}  # each error stands unless its property is refuted
        self._has_undefined_step = False
        # Depths finished under earlier guessed ranges. No run that long left the ranges, so the depths still count.
        self._proved: dict[Name, float] = {}
        self._widenings = 0
        self._tasks: list[Task] = []
        self._load(compiled)

    def results(self, depth: int | None) -> list[Result]:
        """Searches up to this depth, as far as the budget allows. A later call goes on from there."""
        for _ in self.deepen(depth):
            pass
        return [self.result(name, depth) for name in self._names]

    def deepen(self, depth: int | None, is_wanted: Callable[[Name], bool] = lambda name: True) -> Iterator[Result]:
        """Searches like `results`, but yields each property's result as it changes.

        A `bounded` one is progress. No more time is spent on a property once it is not wanted.
        """
        last: dict[Name, tuple[Verdict, float]] = {}
        try:
            while task := self._next_task(depth):
                self._budget.seconds_left()
                before = list(self._open)
                self._take_turn(task)
                for name in before:
                    found = self._refuted.get(name) or self._errors.get(name)
                    news = (found.verdict, 0) if found else (Verdict.BOUNDED, self._finished(name))
                    if name in self._refuted or news != last.get(name, (Verdict.BOUNDED, -1)):
                        last[name] = news
                        yield self.result(name, None)
                    if not is_wanted(name):
                        self._drop(name)
        except Exhausted as error:
            self._stopped = str(error)

    def is_settled(self, name: Name) -> bool:
        """Whether no deeper search can change the property's verdict."""
        return name in self._refuted

    def why_short_of(self, name: Name, depth: int) -> str:
        """Why the property's search fell short of `depth`, or "" if every run of that many steps was searched."""
        if name not in self._gaps and self._finished(name) >= depth:
            return ""
        return self._gaps.get(name) or self._why_stopped(name)

    def _why_stopped(self, name: Name) -> str:
        return next((task.stopped for task in self._tasks_of(name) if task.stopped), self._stopped)

    def _drop(self, name: Name) -> None:
        self._open = [other for other in self._open if other != name]
        self._tasks = [task for task in self._tasks if task.name != name]

    def result(self, name: Name, wanted: int | None) -> Result:
        """The property's result so far, for a caller who wanted the depth `wanted`."""
        if found := self._refuted.get(name) or self._errors.get(name):
            return found
        unknown = Result(name, Verdict.UNKNOWN, ENGINE, monotonic() - self._started)
        finished, reason = self._finished(name), self._why_stopped(name)
        if name in self._gaps or finished < 0:
            return replace(unknown, reason=self._gaps.get(name, reason))
        if wanted is not None and finished >= wanted:
            return replace(unknown, verdict=Verdict.BOUNDED, depth=wanted)
        if finished == inf:
            return never_broken(unknown, max(task.depth for task in self._tasks) - 1)
        return cut_short(replace(unknown, verdict=Verdict.BOUNDED, depth=int(finished)), wanted, reason)

    def _load(self, compiled: Compiled) -> None:
        """Sets every task to its first depth."""
        if self._tasks:
            self._proved = {name: self._finished(name) for name in self._open if name not in self._gaps}
        self.compiled, self._gaps = compiled, {}
        claims: dict[Name, Property[Term]] = {}
        for name in self._open:
            try:
                claims[name] = compiled.claim(name)
            except Unsupported as error:
                self._gaps[name] = str(error)
        self._errors_violate = {name for name, claim in claims.items() if claim.errors_violate}
        asked = {name: claim.without_definedness() if name in self._errors else claim for name, claim in claims.items()}
        goals = [goal for claim in asked.values() for goal in claim.goals if goal.kind is not GoalKind.TEMPORAL]
        safety = Safety(compiled.system, [goal.test for goal in goals], self._method, self._budget)
        self._tasks = [
            InitialErrorTask(compiled.system, self._method, self._budget),
            SafetyTask(None, Phase.OVERFLOW, safety, Question(safety.steps.overflow)),
        ]
        if not self._has_undefined_step:
            self._tasks.append(SafetyTask(None, Phase.ERROR, safety, Question(safety.steps.error)))
        for name, claim in asked.items():
            for phase in (Phase.INITIAL, Phase.STEP, Phase.INVARIANT, Phase.DEADLOCK):
                try:
                    if goals := claim.of_kind(phase.kind):
                        self._tasks.append(SafetyTask(name, phase, safety, lower(safety.system, goals, safety.steps)))
                except Unsupported as error:
                    self._gaps[name] = str(error)
            definedness = claim.atoms_defined if name in self._errors else ()
            for formula in _temporal_formulas(claim):
                self._tasks.append(LassoTask(name, partial(self._lassos, formula, definedness)))

    def _lassos(self, formula: Formula[Term], definedness: Sequence[Goal[Term]]) -> Lassos:
        compiled = self.compiled
        return Lassos(compiled.system, compiled.assumptions(), formula, definedness, self._method, self._budget)

    def _tasks_of(self, name: Name | None) -> list[Task]:
        return [task for task in self._tasks if task.name in (None, name)]

    def _finished(self, name: Name) -> float:
        depths = (task.depth - 1 for task in self._tasks_of(name) if not task.is_complete)
        return max(min(depths, default=inf), self._proved.get(name, -1))

    def _next_task(self, depth: int | None) -> Task | None:
        live = [task for task in self._tasks if not (task.is_complete or task.stopped)]
        searched = {task.name for task in live}
        if not any(name in searched or name in self._errors_violate or name not in self._gaps for name in self._open):
            return None
        ready = [task for task in live if depth is None or task.depth <= depth]
        if ready and ready[0].phase is Phase.INITIAL_ERROR:
            return ready[0]
        if self._method.shortest:
            first = {task.name: task.position for task in sorted(ready, key=lambda task: task.position, reverse=True)}
            ready = [task for task in ready if task.position == first[task.name] <= first.get(None, task.position)]
        return min(ready, key=lambda task: (self._cost(task), task.position), default=None)

    def _cost(self, task: Task) -> float:
        """A deep task's time counts for more, since an easy one would otherwise fill the solver with frames."""
        return task.seconds * (task.depth + 1) * (self._tuning.shared_task_cost if task.name is None else 1)

    def _take_turn(self, task: Task) -> None:
        started = monotonic()
        try:
            if run := task.advance(started + max(self._tuning.turn_seconds, task.seconds * self._tuning.turn_share)):
                with unless_in_doubt(self.compiled):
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
        self._budget.statistics.record("depth", task.depth)

    def _act_on(self, task: Task, run: Run) -> None:
        if task.phase is Phase.OVERFLOW:
            self._widen(run)
        elif task.phase is Phase.INITIAL_ERROR:
            found = replay_initial_error(self._machine, self._budget.seconds_left)
            for name in self._open:
                self._refute(name, found.as_violation() if name in self._errors_violate else found)
        elif task.name is None:
            found = Replay(self._machine, self.compiled.follow(run)).cannot_evaluate_step()
            self._has_undefined_step = True
            for name in self._errors_violate.intersection(self._open):
                self._refute(name, found.as_violation())
            self._go_past(found, self._open)
        else:
            found = Replay(self._machine, self.compiled.follow(run)).breaks(task.name, task.phase.kind)
            if found.verdict is not Verdict.ERROR:
                self._refute(task.name, found)
            elif task.name in self._errors:
                raise InternalFault(f"a run of defined steps is undefined in the interpreter: {found.trace.broken}")
            else:
                self._go_past(found, [task.name])

    def _widen(self, run: Run) -> None:
        self._widenings += 1
        if self._widenings > MAX_WIDENINGS:
            raise Undecided(f"the variables' ranges were still too narrow after {MAX_WIDENINGS} widenings")
        self._load(widened(self.compiled, run, self._budget))

    def _go_past(self, undefined: Confirmed, names: Sequence[Name]) -> None:
        for name in names:
            self._errors.setdefault(name, undefined.result(name, ENGINE, monotonic() - self._started))
        if names:
            try:
                self._load(self.compiled.past_errors())
            except Unsupported as problem:
                for name in names:
                    self._gaps[name] = str(problem)
                    self._drop(name)

    def _refute(self, name: Name, found: Confirmed) -> None:
        self._drop(name)
        self._refuted[name] = found.result(name, ENGINE, monotonic() - self._started)
