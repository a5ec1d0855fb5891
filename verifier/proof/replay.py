"""Counterexamples, confirmed by the concrete interpreter. Only what it confirms is ever shown.

Whatever it does not confirm is an InternalFault: the compiler or an engine is wrong.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

from verifier.core.errors import EvaluationError, InternalFault
from verifier.core.limits import Undecided
from verifier.core.model import Compiled, Machine, Move, Path, State, Test
from verifier.core.properties import Connective, Goal, GoalKind, atom
from verifier.core.results import Name, Result, Shown, Trace, TraceState, Verdict
from verifier.core.source import Location
from verifier.core.system import Stuttering
from verifier.proof.lasso import Lasso, first_end, first_refutation, folded

CHECKED_BY = "replay in the interpreter"
ENDLESS_ATOMIC = "the loop never leaves its atomic sequence, so no other process moves again"
MAX_STATES_AHEAD = 100_000


class Failure(NamedTuple):
    verdict: Verdict  # violated or error
    what: str  # the goal that is false, or what was undefined
    location: Location | None


class Confirmed(NamedTuple):
    verdict: Verdict
    trace: Trace

    def as_violation(self) -> Confirmed:
        return self._replace(verdict=Verdict.VIOLATED)

    def result(self, name: Name, engine: str, seconds: float = 0.0) -> Result:
        reason = self.trace.broken if self.verdict is Verdict.ERROR else ""
        return Result(name, self.verdict, engine, seconds, reason=reason, trace=self.trace, checked_by=CHECKED_BY)


def _undefined(error: EvaluationError) -> Failure:
    return Failure(Verdict.ERROR, error.message, error.location)


class NotConfirmed(InternalFault):
    """A path is not what it is said to be. That is our own fault, unless the user gave the path."""

    @property
    def why(self) -> str:
        return str(self).partition(": ")[2]


class Satisfied(NotConfirmed):
    """A fair lasso satisfies the property that it is said to refute."""


def _fault(what: str) -> NotConfirmed:
    return NotConfirmed(f"a counterexample does not replay: {what}")


@contextmanager
def unless_in_doubt(compiled: Compiled) -> Iterator[None]:
    """A run that does not replay is no fault if the compiler has said that it overstates errors. It decides nothing."""
    try:
        yield
    except NotConfirmed:
        if compiled.doubt:
            raise Undecided(compiled.doubt) from None
        raise


@contextmanager
def _expected_defined() -> Iterator[None]:
    try:
        yield
    except EvaluationError as error:
        raise _fault(str(error)) from error


def _first_failure(goals: Iterable[Goal[Test]], state: State, move: Move | None = None) -> Failure | None:
    try:
        broken = next((goal for goal in goals if not goal.test(state, move)), None)
    except EvaluationError as error:
        return _undefined(error)
    return Failure(Verdict.VIOLATED, broken.name, broken.location) if broken else None


def _temporal_definedness(machine: Machine, name: Name) -> list[Goal[Test]]:
    """A goal that is never false, but evaluates every atom that the property's temporal goals depend on."""
    temporal = machine.claim(name).of_kind(GoalKind.TEMPORAL)

    def evaluate(state: State, move: Move | None) -> bool:
        formulas = [goal.formula for goal in temporal]
        formulas += [*machine.assumed_formulas(), *(fairness.formula() for fairness in machine.fairness())]
        for formula in formulas:
            for test in formula.atoms():
                test(state, move or Move(state))
        return True

    return [replace(goal, formula=atom(evaluate)) for goal in temporal[:1]]


def _seen_by(goal: Goal[Test], visible: Sequence[bool]) -> list[bool]:
    return [is_visible or goal.formula.sees_invisible for is_visible in visible]


def replay_initial_error(machine: Machine, check_time: Callable[[], object]) -> Confirmed:
    """Confirms that the initial condition is undefined, with an empty trace. `check_time` may end this by raising."""
    try:
        for _ in machine.initial_states():
            check_time()
    except EvaluationError as error:
        return Confirmed(Verdict.ERROR, Trace((), broken=error.message, broken_at=error.location))
    raise _fault("the initial condition is defined")


class Replay:
    """One path under the interpreter.

    It starts in an initial state, unless it is a counterexample to an induction on `candidate`. Then it starts
    anywhere, and the candidate is true of every state but a last one that is said to break it. The end of a longer
    run starts anywhere too, after the steps that are `skipped`.
    """

    def __init__(self, machine: Machine, path: Path, candidate: str | None = None, skipped: int = 0) -> None:
        if path.loop is not None and not 0 <= path.loop < len(path.states):
            raise _fault("its loop starts at none of its states")
        if len(path.keys) != len(path.states) - (path.loop is None):
            raise _fault("its states and steps do not match")
        self._machine = machine
        self._path = path = folded(path)
        self._candidate, self._skipped = candidate, skipped
        self._assumed = [] if candidate is None else machine.claim(candidate).of_kind(GoalKind.INVARIANT)
        self._states = [path.states[0]]
        self._moves: list[Move] = []
        self._options: list[list[Move]] = []  # every move that each step can be
        self._cut_short: Failure | None = None
        self._abstraction: Callable[[State], dict[str, Shown]] | None = None
        self._successors = [*path.states[1:], *([] if path.loop is None else [path.states[path.loop]])]
        with _expected_defined():
            if candidate is None and not skipped and not machine.is_initial(path.states[0]):
                raise _fault("its first state is not initial")
            self._walk()

    def breaks(self, name: Name, kind: GoalKind) -> Confirmed:
        """Confirms that a goal of this kind, of the property `name`, fails at the end of the path, or on its lasso."""
        self._abstraction = self._machine.claim(name).abstraction
        if self._cut_short:
            return self._undefined_step(name, self._cut_short)
        goals = self._machine.claim(name).of_kind(kind)
        if kind is GoalKind.TEMPORAL:
            return self._breaks_temporal(name, goals)
        if kind in (GoalKind.INVARIANT, GoalKind.STEP):
            goals += _temporal_definedness(self._machine, name)
        if kind is GoalKind.STEP:
            return self._breaks_step(name, goals)
        self._require_candidate()
        if kind is GoalKind.INITIAL and self._moves:
            raise _fault("it goes past the initial state")
        remarks: Sequence[str] = ()
        if kind is GoalKind.DEADLOCK:
            try:
                self._require_explored()
                if list(self._machine.moves(self._states[-1])):  # all of them, since a later one may be undefined
                    raise _fault("its last state has a successor")
            except EvaluationError as error:
                return self._undefined_step(name, _undefined(error))
            remarks = self._machine.explain_stuck(self._states[-1])
        if failure := _first_failure(goals, self._states[-1]):
            return self._confirmed(failure, remarks)
        raise _fault(f"its last state satisfies {name}")

    def as_run(self) -> Confirmed:
        """The path as a trace that refutes nothing, unless a step on the way is undefined."""
        return self._confirmed(self._cut_short or Failure(Verdict.UNKNOWN, "", None))

    def cannot_evaluate_step(self) -> Confirmed:
        """Confirms that a step from the last state, or from an invisible state just after it, is undefined."""
        if self._cut_short:
            return self._confirmed(self._cut_short)
        self._require_candidate()
        try:
            self._require_explored()
        except EvaluationError as error:
            return self._confirmed(_undefined(error))
        if failure := self._undefined_ahead():
            return self._confirmed(failure)
        raise _fault("every step from its last state is defined")

    def breaks_conjunct(self, conjunct: str | None) -> Confirmed:
        """Confirms that the last step breaks this conjunct of the candidate, or with None any of them."""
        goals = [goal for goal in self._assumed if conjunct in (None, goal.name)]
        if failure := self._cut_short or _first_failure(goals, self._states[-1]):
            return self._confirmed(failure)
        raise _fault(f"its last state satisfies {conjunct or self._candidate}")

    def step_out_of_candidate(self) -> Confirmed | None:
        """The path with one more step, to a state that breaks the candidate, if the interpreter finds one."""
        if self._cut_short:
            return self._confirmed(self._cut_short)
        self._require_candidate()
        try:
            self._require_explored()
            for move in self._machine.moves(self._states[-1]):
                if failure := _first_failure(self._assumed, move.state):
                    self._take(move)
                    return self._confirmed(failure)
        except EvaluationError as error:
            return self._confirmed(_undefined(error))
        return None

    def _breaks_step(self, name: Name, goals: Sequence[Goal[Test]]) -> Confirmed:
        """Finds a move that breaks a goal, preferring violations. A command may be several moves, so it tries all."""
        failures = [
            (index, move, failure)
            for index, moves in enumerate(self._options)
            for move in moves
            if (failure := _first_failure(goals, self._states[index], move))
        ]
        if not failures:
            raise _fault(f"every step of it satisfies {name}")
        index, move, failure = min(failures, key=lambda found: found[2].verdict is Verdict.ERROR)
        self._moves[index:], self._states[index + 1 :] = [move], [move.state]
        return self._confirmed(self._placed(failure, self._states[index], move))

    def _placed(self, failure: Failure, state: State, move: Move) -> Failure:
        """A goal with no place of its own, such as all of a model's asserts, is shown as the step that breaks it."""
        if failure.location or failure.verdict is Verdict.ERROR:
            return failure
        step = self._machine.describe(state, move)
        return failure._replace(what=step.action, location=step.location) if step.location else failure

    def _undefined_step(self, name: Name, failure: Failure) -> Confirmed:
        violates = self._machine.claim(name).errors_violate
        return self._confirmed(failure._replace(verdict=Verdict.VIOLATED) if violates else failure)

    def _breaks_temporal(self, name: Name, goals: Sequence[Goal[Test]]) -> Confirmed:
        machine, loop, states = self._machine, self._path.loop, self._path.states
        with _expected_defined():
            self._require_explored()
            visible = [machine.is_visible(state) for state in states]
        definedness, defined, failure = _temporal_definedness(machine, name), len(states), None
        for index in compress(range(len(states)), visible):
            if failure := _first_failure(definedness, states[index], *self._moves[index : index + 1]):
                defined = index
                break
        if ended := self._prefix_breaks(goals, visible[:defined]):
            return ended
        if failure:
            del self._moves[defined + 1 :]
            return self._confirmed(failure)
        if loop is None:
            raise _fault("it has no loop")
        if not any(visible):
            raise _fault("it has no visible state")
        lasso = Lasso(states, self._moves, loop, visible)
        with _expected_defined():
            for fairness in machine.fairness():
                if not lasso.is_fair(fairness):
                    raise _fault(f"its loop does not satisfy {fairness.name}")
        if not all(map(lasso.satisfies, machine.assumed_formulas())):
            raise _fault("it does not satisfy the specification's temporal formulas")
        words = (Lasso(states, self._moves, loop, _seen_by(goal, visible)) for goal in goals)
        broken = next((goal for goal, word in zip(goals, words, strict=True) if not word.satisfies(goal.formula)), None)
        if broken is None:
            raise Satisfied(f"a counterexample does not replay: it satisfies {name}")
        is_stuck = machine.stuttering is Stuttering.WHEN_STUCK and self._moves[-1].key is None
        remarks = machine.explain_stuck(states[-1]) if is_stuck else ()
        if lasso.vanishes:
            remarks = [*remarks, ENDLESS_ATOMIC]
        verdict, trace = self._confirmed(Failure(Verdict.VIOLATED, broken.name, broken.location), remarks)
        return Confirmed(verdict, trace.closed(loop))

    def _prefix_breaks(self, goals: Sequence[Goal[Test]], visible: Sequence[bool]) -> Confirmed | None:
        """A violation that needs no loop, within the first `len(visible)` states. The path is cut at the violation."""
        if not self._machine.stuttering.lets_prefixes_refute(self._machine.assumed_formulas()):
            return None
        found: list[tuple[int, Failure]] = []
        for goal in goals:
            positions = list(compress(range(len(visible)), _seen_by(goal, visible)))
            seen = [self._states[index] for index in positions]
            if goal.formula.connective is Connective.NEVER:
                if end := first_end(goal.formula, seen):
                    found.append((positions[end[0]], Failure(Verdict.VIOLATED, end[1].text, end[1].location)))
            elif (position := first_refutation(goal.formula, seen)) is not None:
                found.append((positions[position], Failure(Verdict.VIOLATED, goal.name, goal.location)))
        if not found:
            return None
        last, failure = min(found, key=lambda each: each[0])
        del self._moves[last:], self._states[last + 1 :]
        return self._confirmed(failure)

    def _walk(self) -> None:
        for number, (key, successor) in enumerate(zip(self._path.keys, self._successors, strict=True), 1):
            self._require_candidate()
            try:
                self._require_explored()
            except EvaluationError as error:
                self._cut_short = _undefined(error)
                return
            state = self._states[-1]
            try:
                if key is None and successor == state and self._may_stutter(state):
                    moves = [Move(state)]
                else:
                    hints = self._path.hints[number - 1] if self._path.hints else None
                    moves = list(self._machine.moves_between(state, successor, hints))
            except EvaluationError as error:
                # Another step from this state is undefined, which is a counterexample too.
                self._cut_short = _undefined(error) if self._candidate is not None else self._undefined_ahead()
                if self._cut_short is None:
                    raise
                return
            self._options.append([move for move in moves if key is None or move.key == key])
            if not self._options[-1]:
                raise _fault(f"step {number} is not a step of the model")
            self._take(max(self._options[-1], key=lambda move: move.allowed))

    def _may_stutter(self, state: State) -> bool:
        if self._machine.stuttering is Stuttering.ALWAYS:
            return self._path.loop is not None
        return next(self._machine.moves(state), None) is None

    def _undefined_ahead(self) -> Failure | None:
        """Goes on to a state whose step is undefined, through the moves that may make up one command."""
        routes: deque[tuple[State, tuple[Move, ...]]] = deque([(self._states[-1], ())])
        seen = {self._states[-1]}
        while routes and len(seen) < MAX_STATES_AHEAD:
            state, route = routes.popleft()
            try:
                moves = list(self._machine.moves(state))
            except EvaluationError as error:
                for move in route:
                    self._take(move)
                return _undefined(error)
            for move in moves:
                if move.allowed and move.state not in seen and not self._machine.is_visible(move.state):
                    seen.add(move.state)
                    routes.append((move.state, (*route, move)))
        return None

    def _take(self, move: Move) -> None:
        self._moves.append(move)
        self._states.append(move.state)

    def _require_candidate(self) -> None:
        if failure := _first_failure(self._assumed, self._states[-1]):
            raise _fault(f"state {len(self._states)} does not satisfy the candidate ({failure.what})")

    def _require_explored(self) -> None:
        if (self._moves and not self._moves[-1].allowed) or not self._machine.in_constraint(self._states[-1]):
            raise _fault(f"state {len(self._states)} is outside the constraint")

    def _confirmed(self, failure: Failure, remarks: Sequence[str] = ()) -> Confirmed:
        machine = self._machine
        shown = [TraceState(None, machine.show(self._states[0]))]
        for state, move in zip(self._states, self._moves, strict=False):
            changes = tuple(machine.changes(state, move.state))
            shown.append(TraceState(machine.describe(state, move), machine.show(move.state), changes))
        if abstraction := self._abstraction:
            shown = [replace(each, abstract=abstraction(at)) for each, at in zip(shown, self._states, strict=False)]
        trace = Trace(tuple(shown), broken=failure.what, broken_at=failure.location, remarks=tuple(remarks))
        trace = replace(trace, skipped=self._skipped)
        return Confirmed(failure.verdict, trace if self._candidate else machine.shaped(trace, self._states))
