"""What the interpreter finds in one instance of a generated behaviour, by taking each step from many states."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

from campaign.behaviour_models import BOUNDED, INVARIANT, STATE_CLAIMS, STEP_CLAIMS
from verifier.core.errors import EvaluationError
from verifier.core.model import Model, State
from verifier.core.results import Shown
from verifier.tla.interpreter import TlaMachine
from verifier.tla.model import TlaModel

MOST_BOUNDED = 4000  # states that are listed
MOST_STARTS = 150  # of those that satisfy the invariant
MOST_STATES = 250  # the starts, and then their successors, which go beyond the bounds


class Instance:
    def __init__(self, model: Model, built_in: Sequence[str] = ()) -> None:
        """The `built_in` conjuncts are taken as part of the invariant."""
        assert isinstance(model, TlaModel)
        self._specification = specification = model.specification
        self._machine = TlaMachine(specification)
        self._formulas = {name: specification.expression(name) for name in STATE_CLAIMS}
        whole = r" /\ ".join(f"({each})" for each in (*built_in, INVARIANT))
        self._formulas[INVARIANT] = specification.expression(whole)
        self._formulas |= {name: specification.expression(f"[{name}Body]_vars") for name in STEP_CLAIMS}

    def failures(self, random: Random) -> dict[str, str]:
        """For the invariant and each claim, a place where it is false or undefined although the invariant was true."""
        if failure := self.initial_failure():
            return {INVARIANT: failure}
        starts = [each for each in islice(self._states_of(BOUNDED), MOST_BOUNDED) if self._is_true(INVARIANT, each)]
        states = [*self._machine.initial_states(), *random.sample(starts, min(len(starts), MOST_STARTS))]
        found, seen = dict[str, str](), set(states)
        for state in islice(states, MOST_STATES):
            if (successors := self._successors(state)) is None:
                return {INVARIANT: f"a step from {self._text(state)} breaks it or is undefined"}
            for name in STATE_CLAIMS:
                if name not in found and not self._is_true(name, state):
                    found[name] = f"it is not true in {self._text(state)}"
            for name in STEP_CLAIMS:
                if name not in found and not all(self._is_true(name, state, each) for each in successors):
                    found[name] = f"it is not true of a step from {self._text(state)}"
            states += [each for each in successors if each not in seen]
            seen.update(successors)
        return found

    def initial_failure(self) -> str | None:
        wrong = (each for each in self._machine.initial_states() if not self._is_true(INVARIANT, each))
        return next((f"it is not true in the initial state {self._text(each)}" for each in wrong), None)

    def is_left_from(self, values: Mapping[str, Shown]) -> bool:
        """Whether the invariant is true in this state, and a step from it is undefined or breaks the invariant."""
        [state] = self._states_of(r" /\ ".join(f"{name} = ({value.text})" for name, value in values.items()))
        return self._is_true(INVARIANT, state) and self._successors(state) is None

    def _states_of(self, predicate: str) -> Iterator[State]:
        initial = self._specification.expression(predicate)
        return TlaMachine(replace(self._specification, initial=initial)).initial_states()

    def _successors(self, state: State) -> list[State] | None:
        """None unless each step is defined and keeps the invariant."""
        try:
            successors = list(dict.fromkeys(move.state for move in self._machine.moves(state)))
        except EvaluationError:
            return None
        return successors if all(self._is_true(INVARIANT, each) for each in successors) else None

    def _is_true(self, name: str, state: State, successor: State | None = None) -> bool:
        try:
            return self._machine.is_true(self._formulas[name], state, successor or state)
        except EvaluationError:
            return False

    def _text(self, state: State) -> str:
        return ", ".join(f"{name} = {value.text}" for name, value in self._machine.show(state).items())
