"""Checks the quantified encoding against the interpreter of one instance.

The instance must satisfy all that the encoding assumes, and its runs must be runs of the encoding. Each is asked as a
script with the constants and the states pinned. An unsatisfiable script raises InternalFault.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from random import Random

from verifier.core.errors import InternalFault, LocatedError, Unsupported
from verifier.core.limits import Budget, Undecided
from verifier.core.model import State
from verifier.logic.printer import Section
from verifier.parametric.decider import Decider
from verifier.parametric.model import OpenModel
from verifier.tla import syntax as s
from verifier.tla.display import format_value
from verifier.tla.excerpts import all_of
from verifier.tla.model import TlaModel
from verifier.tla.quantified.encoding import OpenEncoding, primed
from verifier.tla.syntax import Level, Op
from verifier.tla.values import Value

RUN_STEPS = 8


class Agreement:
    def __init__(self, model: OpenModel, encoding: OpenEncoding, instance: TlaModel, budget: Budget) -> None:
        self._model, self._encoding, self._machine = model, encoding, instance.machine()
        self._decider, self._random = Decider({}, budget), Random(0)
        self.where = ", ".join(f"{name} = {instance.parameters[name]}" for name in model.open_constants)
        values = {name: instance.value_of(name) for name in model.open_constants if name in encoding.constants.values}
        known = {name: value for name, value in values.items() if value is not None}  # an infinite set stays open
        self._constants = [_pinned(model.specification.expression(name), value) for name, value in known.items()]

    def is_covered(self) -> bool:
        """Whether the instance satisfies what the encoding assumes. False only if the solver cannot tell."""
        scripts = map(self._encoding.satisfiability, [self._constants])  # lazily, so `_some` catches a refusal
        return self._some(scripts, "the proof assumes more than the ASSUMEs")

    def run(self) -> Iterator[bool]:
        """Follows one random run. Yields whether the solver found its first state, then each step, in the encoding."""
        machine, encoding = self._machine, self._encoding
        with suppress(LocatedError):  # whether something is undefined is a question for the search
            if (state := next(machine.random_initial_states(self._random), None)) is None:
                return
            scripts = (encoding.possibility([*self._constants, each], self._at(state)) for each in [encoding.initial])
            yield self._some(scripts, "the encoding lacks an initial state", state)
            for _ in range(RUN_STEPS):
                move = next(machine.random_moves(state, self._random), None) if machine.in_constraint(state) else None
                if move is None:
                    return
                yield self._is_step(state, move.state)
                state = move.state

    def _is_step(self, state: State, successor: State) -> bool:
        given, after = [*self._constants, self._at(state)], primed(self._at(successor))
        scripts = (self._encoding.possibility([*given, action], after) for action in self._encoding.actions)
        return self._some(scripts, "the encoding lacks a step", state, successor)

    def _at(self, state: State) -> s.Expr:
        variables = self._model.specification.variables
        return all_of([_pinned(s.VariableRef(x.location, Level.STATE, x), state[x.index]) for x in variables])

    def _some(self, scripts: Iterable[Sequence[Section]], fault: str, *states: State) -> bool:
        with suppress(Undecided, Unsupported):
            seconds = self._decider.tuning.question_seconds
            if any(self._decider.solve(script, seconds) is not None for script in scripts):
                return True
            variables = self._model.specification.variables
            shown = " to ".join(
                ", ".join(f"{x.name} = {format_value(at[x.index])}" for x in variables) for at in states
            )
            raise InternalFault(f"the interpreter disagrees: {fault}, with {self.where}" + f" ({shown})" * bool(states))
        return False


def _pinned(subject: s.Expr, value: Value) -> s.Expr:
    return s.Builtin(
        subject.location, subject.level, Op.EQ, (subject, s.Literal(subject.location, Level.CONSTANT, value))
    )
