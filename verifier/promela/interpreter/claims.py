"""A model's properties as tests of concrete states and moves."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Move, Test
from verifier.core.properties import Connective, Edge, Formula, Goal, GoalKind, Property, atom
from verifier.promela import program as p
from verifier.promela.interpreter.layout import HOLDER, PROCESSES, Layout, State
from verifier.promela.interpreter.reads import system_values
from verifier.promela.interpreter.steps import NO_PROCESS, Stepper
from verifier.promela.properties import (
    AtLabel,
    BuiltIn,
    Evaluates,
    Reading,
    about_runs,
    bad_states,
    built_ins,
    conjuncts,
)


def _goals_about_runs(name: str, formula: Formula[Test]) -> list[Goal[Test]]:
    tests = list(formula.atoms())

    def avoids(edge: Edge, state: State, _: Move | None) -> bool:
        return bool(state[HOLDER]) or any(tests[index](state, None) != truth for index, truth in edge.condition)

    if edges := bad_states(formula):
        return [Goal(GoalKind.INVARIANT, edge.text, atom(partial(avoids, edge)), edge.location) for edge in edges]
    return [Goal(GoalKind.TEMPORAL, name, formula)]


class Claims:
    def __init__(self, layout: Layout, stepper: Stepper) -> None:
        self._layout, self._program = layout, layout.program
        self._stepper = stepper
        ends = {layout.point_of[proctype.end] for proctype in layout.program.proctypes if proctype.end}
        self.valid_ends = layout.points_labelled("end") | ends

    def claim(self, name: str) -> Property[Test]:
        kind = built_ins(self._program).get(name)
        if kind is BuiltIn.ASSERTIONS:
            return Property(name, tuple(self._assertions()), errors_violate=True)
        if kind is BuiltIn.DEADLOCK:
            return Property(name, (Goal(GoalKind.DEADLOCK, name, atom(self._is_valid_end)),))
        if kind and (runs := about_runs(self._program, kind)):
            self._refuse_unknown_values(each.expr for each in runs.atoms() if isinstance(each, Evaluates))
            return Property(name, tuple(_goals_about_runs(name, runs.translated(self._reading))))
        if name in self._program.ltl:
            formula = self._program.ltl[name]
        else:
            formula = self._program.formula(name)
            if formula.atom is not None:
                formula = Formula(Connective.ALWAYS, (formula,), text=formula.text)
        self._refuse_unknown_values(formula.atoms())
        return Property(name, tuple(self._goal(part, part.text or name) for part in conjuncts(formula)))

    def passes(self, transition: p.Transition, state: State, move: Move | None) -> bool:
        """False only if the move is this assert, and it fails."""
        key: Any = move and move.key
        if not key or key[1] is not transition:
            return True
        assert isinstance(transition.statement, p.Assert)
        return bool(self._stepper.evaluator(transition.statement.test)(state, key[0], self._stepper.timeout(state)))

    def _assertions(self) -> Iterator[Goal[Test]]:
        """A goal for each assert, so that a trace can name the one that fails."""
        transitions = (
            each for proctype in self._program.proctypes for node in proctype.nodes for each in node.transitions
        )
        for transition in dict.fromkeys(transitions):
            if isinstance(transition.statement, p.Assert):
                yield Goal(GoalKind.STEP, transition.text, atom(partial(self.passes, transition)), transition.location)

    def _is_valid_end(self, state: State, _: Move | None) -> bool:
        return all(frame[0] in self.valid_ends for frame in state[PROCESSES])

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
            return Goal(GoalKind.INITIAL, name, self._tests(formula), formula.atom.location)
        if formula.connective is Connective.ALWAYS and (expr := formula.operands[0].atom) is not None:
            value = self._stepper.evaluator(expr)
            invariant: Formula[Test] = atom(lambda state, _: bool(state[HOLDER] or value(state, NO_PROCESS, 0)))
            return Goal(GoalKind.INVARIANT, name, invariant, expr.location)
        return Goal(GoalKind.TEMPORAL, name, self._tests(formula), next((a.location for a in formula.atoms()), None))

    def _tests(self, formula: Formula[p.Expr]) -> Formula[Test]:
        if formula.atom is None:
            return Formula(formula.connective, tuple(map(self._tests, formula.operands)), text=formula.text)
        value = self._stepper.evaluator(formula.atom)
        return atom(lambda state, _: bool(value(state, NO_PROCESS, 0)), formula.text)
