"""A model's properties as tests of concrete states and moves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from verifier.core.errors import EvaluationError, InputError, Unsupported
from verifier.core.model import Move, Test
from verifier.core.properties import Connective, Edge, Formula, Goal, GoalKind, Property, atom
from verifier.promela import program as p
from verifier.promela.calls import called_from
from verifier.promela.interpreter.layout import HOLDER, PROCESSES, Layout, State
from verifier.promela.interpreter.reservations import reservation_goals
from verifier.promela.interpreter.steps import NO_PROCESS, Stepper
from verifier.promela.meanings import AnyOf, Meaning, RunsClaim
from verifier.promela.properties import (
    HELD,
    AtLabel,
    BuiltIn,
    Evaluates,
    Held,
    Reading,
    about_runs,
    bad_states,
    built_ins,
    conjuncts,
    trace_named,
    transitions_of,
)
from verifier.promela.reads import looks_inside_atomics, system_values
from verifier.promela.searches import has_claim, only_where, tells_searches_apart

_BROKEN_TRACES = {
    BuiltIn.TRACE: "the trace assertion, which has no match for the last message in its scope",
    BuiltIn.NOTRACE: "the notrace assertion, whose events have all happened",
}


class Claims:
    def __init__(self, layout: Layout, stepper: Stepper) -> None:
        self._layout, self._program = layout, layout.program
        self._stepper = stepper
        ends = {layout.point_of[proctype.end] for proctype in layout.program.proctypes if proctype.end}
        self.valid_ends = layout.points_labelled("end") | ends
        self.meanings: dict[Test, Meaning] = {}

    def meant(self, meaning: Meaning, test: Test) -> Test:
        self.meanings[test] = meaning
        return test

    def _goals_about_runs(self, name: str, formula: Formula[Test]) -> list[Goal[Test]]:
        tests = list(formula.atoms())

        def avoids(edge: Edge) -> Test:
            return self.meant(
                AnyOf(((HELD, True), *((self.meanings[tests[index]], not truth) for index, truth in edge.condition))),
                lambda state, _: bool(state[HOLDER]) or any(tests[i](state, None) != x for i, x in edge.condition),
            )

        if edges := bad_states(formula):
            return [Goal(GoalKind.INVARIANT, edge.text, atom(avoids(edge)), edge.location) for edge in edges]
        return [Goal(GoalKind.TEMPORAL, formula.text or name, formula)]

    def _restricted(self, goal: Goal[Test], wanted: bool) -> Goal[Test]:
        """The goal, made true without being evaluated in the search with a claim, or in the one without."""
        applies = self.meant(AnyOf(((RunsClaim(), wanted),)), lambda state, _: self._layout.runs_claim(state) == wanted)

        def restricted(test: Test) -> Test:
            meaning = AnyOf(((RunsClaim(), not wanted), (self.meanings[test], True)))
            return self.meant(meaning, lambda state, move: not applies(state, move) or test(state, move))

        formula = goal.formula.translated(restricted)
        return replace(goal, formula=only_where(applies, formula) if goal.kind is GoalKind.TEMPORAL else formula)

    def claim(self, name: str) -> Property[Test]:
        claim, layout = self._in_every_search(name), self._layout
        wanted = has_claim(self._program, name)
        if wanted is not None and len(layout.searches) > 1:
            return replace(claim, goals=tuple(self._restricted(goal, wanted) for goal in claim.goals))
        if wanted not in (None, *layout.searches) and tells_searches_apart(self._program, [name]):
            message = f"`_nr_pr` or `timeout` differs under a claim, so `{name}` needs a search of its own"
            raise Unsupported(message, next((goal.location for goal in claim.goals if goal.location), None))
        return claim

    def _in_every_search(self, name: str) -> Property[Test]:
        kind = built_ins(self._program).get(name)
        if kind is BuiltIn.ASSERTIONS:
            return Property(name, self._of_kind(kind, self._assertions()), errors_violate=True)
        if kind is BuiltIn.RESERVATIONS:
            if not self._layout.reservations:
                raise InputError(f"{self._program.name} has no `xr` or `xs`")
            return Property(name, self._of_kind(kind, reservation_goals(self._layout, self._stepper)))
        if kind is BuiltIn.DEADLOCK:
            return Property(name, (Goal(GoalKind.DEADLOCK, name, atom(self.meant(kind, self._is_valid_end))),))
        if kind in (BuiltIn.TRACE, BuiltIn.NOTRACE):
            trace = trace_named(self._program, name)
            goal = Goal(GoalKind.INVARIANT, _BROKEN_TRACES[kind], atom(self._test(trace.holds)), trace.state.location)
            return Property(name, (goal,))
        if kind and (runs := about_runs(self._program, name)):
            readings = (each for formula in runs for each in formula.atoms())
            self._refuse_unknown_values(each.expr for each in readings if isinstance(each, Evaluates))
            tests = (formula.translated(lambda each: self.meant(each, self._reading(each))) for formula in runs)
            return Property(name, tuple(goal for formula in tests for goal in self._goals_about_runs(name, formula)))
        if name in self._program.ltl:
            formula = self._program.ltl[name]
        else:
            formula = self._program.formula(name)
            if formula.atom is not None:
                formula = Formula(Connective.ALWAYS, (formula,), text=formula.text)
        self._refuse_unknown_values(formula.atoms())
        return Property(name, tuple(self._goal(part, part.text or name) for part in conjuncts(formula)))

    def _of_kind(self, kind: BuiltIn, goals: Iterable[Goal[Test]]) -> tuple[Goal[Test], ...]:
        return tuple(replace(goal, formula=atom(self.meant(kind, goal.test))) for goal in goals)

    def passes(self, transition: p.Transition, state: State, move: Move | None) -> bool:
        """False only if the move is this assert, and it fails."""
        key: Any = move and move.key
        if not key or key[1] is not transition:
            return True
        assert isinstance(transition.statement, p.Assert)
        return bool(self._stepper.evaluator(transition.statement.test)(state, key[0], self._stepper.timeout(state)))

    def _assertions(self) -> Iterator[Goal[Test]]:
        """A goal for each assert, so that a trace can name the one that fails."""
        for transition in transitions_of(self._program):
            if isinstance(transition.statement, p.Assert):
                name = transition.text + called_from(transition.location)
                yield Goal(GoalKind.STEP, name, atom(partial(self.passes, transition)), transition.location)

    def _is_valid_end(self, state: State, _: Move | None) -> bool:
        return all(frame[0] in self.valid_ends for frame in state[PROCESSES]) and self.trace_may_end(state)

    def trace_may_end(self, state: State) -> bool:
        trace = self._program.trace
        return (
            trace is None or not state[PROCESSES] or bool(self._stepper.evaluator(trace.may_end)(state, NO_PROCESS, 0))
        )

    def _refuse_unknown_values(self, atoms: Iterable[p.Expr]) -> None:
        read = system_values(atoms)
        for name in ("timeout", "_pid"):
            if use := read.get(name):
                raise Unsupported(f"`{name}` in a formula or a never claim is not supported", use.location)
        if (use := read.get("_last")) and not self._stepper.keeps_last:
            raise Unsupported("a formula that reads `_last` must be an ltl block of the model", use.location)

    def _reading(self, reading: Reading) -> Test:
        if isinstance(reading, AtLabel):
            points = self._layout.points_labelled(reading.prefix)
            return lambda state, _: any(frame[0] in points for frame in state[PROCESSES])
        if isinstance(reading, Held):
            return lambda state, _: bool(state[HOLDER])
        if not isinstance(reading, Evaluates):
            return lambda _, move: move is not None and move.key is None
        value = self._stepper.evaluator(reading.expr)

        def test(state: State, _: Move | None) -> bool:
            try:
                return bool(value(state, NO_PROCESS, 0)) and not reading.to_error
            except EvaluationError:
                return reading.to_error

        return test

    def _goal(self, formula: Formula[p.Expr], name: str) -> Goal[Test]:
        if formula.atom is not None:
            return Goal(GoalKind.INITIAL, name, formula.translated(self._test), formula.atom.location)
        if formula.connective is Connective.ALWAYS and (expr := formula.operands[0].atom) is not None:
            if looks_inside_atomics([expr]):
                return Goal(GoalKind.INVARIANT, name, atom(self._test(expr)), expr.location)
            value = self._stepper.evaluator(expr)
            meaning = AnyOf(((HELD, True), (expr, True)))
            invariant = self.meant(meaning, lambda state, _: bool(state[HOLDER] or value(state, NO_PROCESS, 0)))
            return Goal(GoalKind.INVARIANT, name, atom(invariant), expr.location)
        return Goal(
            GoalKind.TEMPORAL, name, formula.translated(self._test), next((a.location for a in formula.atoms()), None)
        )

    def _test(self, expr: p.Expr) -> Test:
        value = self._stepper.evaluator(expr)
        return self.meant(expr, lambda state, _: bool(value(state, NO_PROCESS, 0)))
