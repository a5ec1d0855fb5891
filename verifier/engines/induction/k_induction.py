"""k-induction with simple paths (Sheeran, Singh and Stålmarck, FMCAD 2000), and what follows from an invariant.

The base case is a bounded search to depth k - 1. The step takes any k distinct states in a row that satisfy the
candidate, and shows that each action from the last is defined, stays within the guessed ranges and leads to a
state that satisfies each conjunct. A shortest run to a state where one of those fails has such a window at its
end, or else is covered by the base case.

Soundness: the successor is not required to be distinct from the window's states.
Tuning: the successor is substituted into each conjunct, so that one which an action leaves alone needs no solver.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from time import monotonic
from typing import NamedTuple

from verifier.core.choice import Choice
from verifier.core.errors import Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.model import Compiled, Machine, Model, Purpose
from verifier.core.properties import GoalKind, Property
from verifier.core.records import dataclass
from verifier.core.results import REFUTED, Name, Obligation, ObligationKind, Result, Status, Trace, Verdict
from verifier.core.source import Location
from verifier.core.terms import Term
from verifier.engines.bad_states import Question, lower
from verifier.engines.bmc.runs import Method
from verifier.engines.bmc.search import Search
from verifier.engines.induction.unrolling import Unrolling
from verifier.engines.induction.uses import Uses
from verifier.engines.job import compiled_for
from verifier.proof import obligations as titles
from verifier.proof.agreement import CONFRONTED, Agreement, invariant_of
from verifier.proof.argument import Argument, name_of, stated_conjuncts, stated_goals
from verifier.proof.focus import EVERYTHING, Focus
from verifier.proof.obligations import Title
from verifier.proof.replay import CHECKED_BY, Confirmed, Replay, unless_in_doubt
from verifier.proof.steps import by_action
from verifier.proof.uses import seconds_for_uses
from verifier.solvers.choosing import SolverName, first_of

ENGINE = "induction"
INIT, STEP, IMPLIES, FAIRNESS = ObligationKind


class InductionTuning(NamedTuple):
    most_k: int = 3  # the greatest k in the portfolio, where no caller gives one
    # How hard to look for a real run that breaks a property which does not follow from the invariant.
    refutation_depth: int = 12
    refutation_seconds: float = 5.0


def prove(
    model: Model,
    candidate: str,
    properties: Sequence[Name],
    most_k: int,
    budget: Budget,
    solver: str = SolverName.AUTO,
    certify: bool = False,
    agreement: Agreement | None = None,
    focus: Focus = EVERYTHING,
    names_uses: bool = False,
) -> Iterator[Result]:
    """The candidate's result, and then each property's."""
    started = monotonic()
    machine = model.machine()
    agreement = agreement or Agreement(machine, budget)
    purpose = Purpose([candidate, *properties], exact=True, candidate=candidate)
    first = Method(shortest=True, solver=first_of(solver))
    base = Search(compiled_for(model, purpose, budget), machine, [candidate], first, budget)
    induction = _Induction(base.compiled, machine, candidate, budget, solver, focus)
    for name in properties:  # bad input is reported before any time is spent
        machine.claim(name)
    for k in range(1, most_k + 1):
        [reached] = base.results(k - 1)
        if base.compiled is not induction.compiled:
            induction = _Induction(base.compiled, machine, candidate, budget, solver, focus)
        result = induction.attempt(k, reached, is_last=k == most_k)
        if result:
            break
    assert result
    if result.verdict is Verdict.HOLDS and agreement.confront_proof(base.compiled, [invariant_of(induction.invariant)]):
        result = replace(result, checked_by=CONFRONTED)
    result = replace(result, seconds=monotonic() - started)
    explained = induction.with_uses if names_uses else lambda each: each
    yield induction.certified(explained(result), is_candidate=True) if certify else explained(result)
    consequences = (explained(induction.consequence(name, result)) for name in properties)
    yield from map(induction.certified, consequences) if certify else consequences


@dataclass(frozen=True)
class _Task:
    """An obligation about the end of an unrolling, and how the interpreter confirms that it fails."""

    title: Title
    question: Question
    confirm: Callable[[Replay], Confirmed | None]
    conjunct_at: Location | None = None


class _Induction:
    def __init__(
        self, compiled: Compiled, machine: Machine, candidate: str, budget: Budget, solver: str, focus: Focus
    ) -> None:
        self.compiled = compiled
        self._machine = machine
        self._candidate = candidate
        self._budget = budget
        self._solver = solver
        system = self._system = compiled.system
        self._conjuncts = stated_goals(compiled, candidate)
        self.invariant = system.terms.all(goal.test for goal in self._conjuncts)
        self._commands = by_action(system)
        self._actions = {action: Choice(system, commands) for action, commands in self._commands.items()}
        self._steps = Choice(system, system.commands)
        self._window, self._focus = self._any_state(), focus
        self._asked: dict[str, Term] = {}  # for each obligation about one state or step, what would break it
        focus.require_among(self._actions, [name_of(each) for each in self._conjuncts])

    def attempt(self, k: int, base: Result, is_last: bool) -> Result | None:
        """The candidate's result, given its base case's, or None if a greater k is worth trying."""
        status = {Verdict.BOUNDED: Status.PROVED, Verdict.UNKNOWN: Status.UNKNOWN}.get(base.verdict, Status.FAILED)
        reason = "" if status is Status.PROVED else base.reason
        title = titles.base_case(k, self._candidate)
        first = replace(title.outcome(status), seconds=base.seconds, solver=first_of(self._solver))
        obligations = [replace(first, reason=reason, counterexample=base.trace)]
        if status is not Status.PROVED:
            return replace(base, engine=ENGINE, depth=None, obligations=tuple(obligations))
        while self._window.depth < k - 1:
            self._window.extend()
            self._window.assume_at_end(self.invariant)
            self._window.assume_end_is_new()
        for task in (each for each in self._step_tasks() if self._focus.admits(each.title)):
            obligations.append(self._discharge(task, self._window))
            if obligations[-1].status is not Status.PROVED and not is_last:
                return None
        result = self._result(self._candidate, Verdict.HOLDS, obligations, k)
        if failed := _first(obligations, Status.FAILED):
            reason = f"'{failed.name}' fails with k = {k}"
            trace = failed.counterexample
            return replace(result, verdict=Verdict.NOT_INDUCTIVE, reason=reason, trace=trace, checked_by=CHECKED_BY)
        if unknown := _first(obligations, Status.UNKNOWN):
            return replace(result, verdict=Verdict.UNKNOWN, reason=unknown.reason)
        return self._focus.limited(result)

    def consequence(self, name: Name, invariant: Result) -> Result:
        """The result of a property that should follow from the candidate, whose own result is `invariant`."""
        started = monotonic()
        try:
            obligations = list(self._discharge_property(name, self.compiled.claim(name)))
        except Unsupported as error:
            return Result(name, Verdict.UNKNOWN, ENGINE, monotonic() - started, reason=str(error))
        failed, unknown = _first(obligations, Status.FAILED), _first(obligations, Status.UNKNOWN)
        result = self._result(name, Verdict.UNKNOWN, obligations, None)
        if failed:
            result = replace(result, reason=f"'{failed.name}' fails, in a state that may be unreachable")
        elif invariant.verdict is not Verdict.HOLDS:
            result = replace(result, reason=f"it rests on {self._candidate}, which is not proved")
        elif unknown:
            result = replace(result, reason=unknown.reason)
        else:
            result = replace(result, verdict=Verdict.HOLDS, k=invariant.k, checked_by=invariant.checked_by)
        if failed or invariant.verdict in REFUTED:
            tuning = self._budget.tuning(InductionTuning)
            depth = max(tuning.refutation_depth, len(invariant.trace.states) if invariant.trace else 0)
            # A failed initial obligation is certain to be found again, however long that takes.
            budget = self._budget if failed and failed.kind is INIT else self._budget.at_most(tuning.refutation_seconds)
            # Tuning: a SAT solver is faster than Z3 wherever every integer is bounded.
            solver = SolverName.AUTO if self._solver == SolverName.Z3 else self._solver
            method = Method(shortest=True, solver=solver)
            [found] = Search(self.compiled, self._machine, [name], method, budget).results(depth)
            if found.verdict in REFUTED:
                result = replace(found, obligations=result.obligations)
        return replace(result, seconds=monotonic() - started)

    def with_uses(self, result: Result) -> Result:
        """The result, with the lemmas that each proved obligation needs, as far as a short time tells."""
        if self._window.depth or not result.obligations:
            return result
        with self._budget.statistics.phase("uses"):
            own = tuple(self._uses.lemmas) if result.name == self._candidate else ()
            uses = self._uses.of(result.obligations, self._asked, seconds_for_uses(result.seconds))
        return replace(result, obligations=uses, conjuncts=own)

    @cached_property
    def _uses(self) -> Uses:
        return Uses(self._system, self._steps, self._conjuncts, self._budget, self._solver)

    def certified(self, result: Result, is_candidate: bool = False) -> Result:
        """The result of the candidate or of a consequence, with its certificate if it holds."""
        if result.verdict is not Verdict.HOLDS:
            return result
        with self._budget.statistics.phase("certificates"):
            return self._argument.certified(result, None if is_candidate else self.compiled.claim(result.name))

    @cached_property
    def _argument(self) -> Argument:
        conjuncts = stated_conjuncts(self.compiled, self._candidate)
        return Argument(self.compiled, conjuncts, self._commands, first_of(self._solver), self._window.depth + 1)

    def _any_state(self) -> Unrolling:
        first = self._system.terms.and_(self._system.wellformed, self.invariant)
        return Unrolling(self._system, self._steps, first, self._budget, self._solver)

    def _result(self, name: Name, verdict: Verdict, obligations: Sequence[Obligation], k: int | None) -> Result:
        types = tuple(self.compiled.inferred_types)
        return Result(name, verdict, ENGINE, k=k, obligations=tuple(obligations), inferred_types=types)

    def _step_tasks(self) -> Iterator[_Task]:
        terms = self._system.terms
        for action, steps in self._actions.items():
            for goal in self._conjuncts:
                after = steps.after(goal.test)
                if goal.is_definedness and after is terms.true:
                    continue
                bad = terms.false if after is goal.test else terms.and_(steps.fires, terms.not_(after))
                confirm = partial(Replay.breaks_conjunct, conjunct=None if goal.is_definedness else goal.name)
                yield _Task(titles.preserves(action, name_of(goal)), Question(bad, steps), confirm, goal.location)
            if steps.error is not terms.false:
                yield _Task(titles.defined(action), Question(steps.error), Replay.cannot_evaluate_step)
            if steps.overflow is not terms.false:
                yield _Task(titles.in_range(action), Question(steps.overflow), Replay.step_out_of_candidate)

    def _discharge_property(self, name: Name, claim: Property[Term]) -> Iterator[Obligation]:
        def task(of: GoalKind, action: str = "") -> _Task:
            goals = claim.of_kind(of)
            question = lower(self._system, goals, self._actions.get(action, self._steps))
            return _Task(
                titles.follows(of, name, action),
                question,
                partial(Replay.breaks, name=name, kind=of),
                goals[0].location,
            )

        if claim.of_kind(GoalKind.INITIAL):
            initial = Unrolling(self._system, self._steps, self._system.initial, self._budget, self._solver)
            yield self._discharge(task(GoalKind.INITIAL), initial, reachable=True)
        state = self._any_state() if self._window.depth else self._window
        if claim.of_kind(GoalKind.INVARIANT):
            yield self._discharge(task(GoalKind.INVARIANT), state)
        if claim.of_kind(GoalKind.DEADLOCK):
            yield self._discharge(task(GoalKind.DEADLOCK), state)
        if claim.of_kind(GoalKind.STEP):
            for action in self._actions:
                yield self._discharge(task(GoalKind.STEP, action), state)
        for goal in claim.of_kind(GoalKind.TEMPORAL):
            reason = "fairness and other temporal formulas are not proved by induction"
            title = Title(f"Fairness implies {goal.name}", FAIRNESS, "", "", goal.name)
            yield replace(title.outcome(Status.UNKNOWN, conjunct_at=goal.location), reason=reason)

    def _discharge(self, task: _Task, runs: Unrolling, reachable: bool = False) -> Obligation:
        started = monotonic()
        self._budget.statistics.count("obligations")
        action = task.title.action
        action_at = self._commands[action][0].location if action else None

        def outcome(status: Status, reason: str = "", trace: Trace | None = None) -> Obligation:
            plain, seconds = task.title.outcome(status, action_at, task.conjunct_at), monotonic() - started
            return replace(plain, seconds=seconds, reason=reason, counterexample=trace, solver=runs.answered_by)

        self._asked[task.title.name] = task.question.bad
        try:
            if (run := runs.find(task.question)) is None:
                return outcome(Status.PROVED)
            with unless_in_doubt(self.compiled):
                candidate = None if reachable else self._candidate
                confirmed = task.confirm(Replay(self._machine, self.compiled.follow(run), candidate))
        except Undecided as error:
            return outcome(Status.UNKNOWN, str(error))
        if confirmed:
            return outcome(Status.FAILED, trace=confirmed.trace)
        types = "; ".join(self.compiled.inferred_types) or "the ranges guessed for the variables"
        reason = f"{action} can leave the inferred types ({types}): state the variables' types in the invariant"
        return outcome(Status.UNKNOWN, reason)


def _first(obligations: Sequence[Obligation], status: Status) -> Obligation | None:
    return next((obligation for obligation in obligations if obligation.status is status), None)
