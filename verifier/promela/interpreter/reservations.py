"""`xr` and `xs` as goals."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verifier.core.errors import EvaluationError
from verifier.core.model import Move, Test
from verifier.core.properties import Goal, GoalKind, atom
from verifier.promela import program as p
from verifier.promela.interpreter.layout import HOLDER, Layout, State
from verifier.promela.interpreter.steps import Stepper
from verifier.promela.reservations import trespasses


def reservation_goals(layout: Layout, stepper: Stepper) -> Iterator[Goal[Test]]:
    """A goal for each declaration and each statement, so that a trace can name the one that fails."""
    watch = _Watch(layout, stepper)
    for index, reserve in enumerate(layout.reservations):
        name = f"{reserve.text}, of a channel that is unset, a rendezvous, or reserved by another process"
        yield Goal(GoalKind.INVARIANT, name, atom(partial(watch.is_granted, index)), reserve.channel.location)
    for transition in watch.transitions:
        name = f"{transition.text}, on a channel that another process has reserved by xr or xs"
        yield Goal(GoalKind.INVARIANT, name, atom(partial(watch.is_kept, transition)), transition.location)
        # A compiled step does not stop inside an atomic sequence, so there the move is what fails.
        yield Goal(GoalKind.STEP, name, atom(partial(watch.is_kept_within, transition)), transition.location)


class _Watch:
    def __init__(self, layout: Layout, stepper: Stepper) -> None:
        self._layout, self._stepper = layout, stepper
        self._tests = {layout.point_of[node]: tests for node, tests in trespasses(layout.program).items()}
        self.transitions = [each for tests in self._tests.values() for each in tests]
        self._state: State | None = None
        self._trespassing: set[p.Transition] = set()  # in that state

    def is_granted(self, index: int, state: State, _: Move | None) -> bool:
        return state[0][self._layout.refused_at] != index + 1

    def is_kept_within(self, transition: p.Transition, state: State, move: Move | None) -> bool:
        return not state[HOLDER] or self.is_kept(transition, state, move)

    def is_kept(self, transition: p.Transition, state: State, _: Move | None) -> bool:
        if state is not self._state:
            self._state, self._trespassing = state, set(self._broken_in(state))
        return transition not in self._trespassing

    def _broken_in(self, state: State) -> Iterator[p.Transition]:
        timeout = self._stepper.timeout(state)
        for pid, frame in self._stepper.candidates(state):
            for transition, test in self._tests.get(frame[0], {}).items():
                with suppress(EvaluationError):  # the step is undefined too, and is reported as such
                    if self._stepper.evaluator(test)(state, pid, timeout):
                        yield transition
