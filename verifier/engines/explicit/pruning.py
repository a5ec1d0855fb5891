"""Removes the steps that a long lasso does not need: all those of a process or action, then ever shorter stretches.

Each candidate is a real run, and is kept only if it is still fair and still breaks the formula.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from math import inf
from time import monotonic
from typing import NamedTuple

from verifier.core.errors import EvaluationError
from verifier.core.model import Machine, Move, Path, State, Test
from verifier.core.properties import Formula
from verifier.core.system import Stuttering
from verifier.proof.lasso import Lasso, folded

_MOST_LAPS = 3


class _Step(NamedTuple):
    key: Hashable
    target: State  # preferred, where the key leaves a choice
    actor: Hashable
    is_in_cycle: bool


class _OutOfTime(Exception):
    pass


def pruned(machine: Machine, lasso: Path, formula: Formula[Test], seconds: float, most_steps: float = inf) -> Path:
    pruning = _Pruning(machine, folded(lasso), formula, monotonic() + seconds, most_steps)
    with suppress(_OutOfTime, EvaluationError):
        pruning.run()
    return pruning.best


class _Pruning:
    def __init__(
        self, machine: Machine, lasso: Path, formula: Formula[Test], deadline: float, most_steps: float
    ) -> None:
        self._steps_left = most_steps  # of all the tries together
        self._machine, self._formula, self._deadline, self.best = machine, formula, deadline, lasso
        self._moves = cache(self._allowed_moves)
        self._described = cache(machine.describe)

    def _allowed_moves(self, state: State) -> list[Move]:
        if monotonic() > self._deadline:
            raise _OutOfTime
        return [move for move in self._machine.moves(state) if move.allowed and self._machine.in_constraint(move.state)]

    def run(self) -> None:
        for actor, _ in Counter(step.actor for step in self._steps()).most_common():
            self._try([step for step in self._steps() if step.actor != actor])
        for size in (1 << power for power in reversed(range(len(self.best.keys).bit_length() - 1))):
            steps = self._steps()
            for start in range(len(steps) - size, -1, -size):
                if self._try(steps[:start] + steps[start + size :]):
                    steps = self._steps()

    def _steps(self) -> list[_Step]:
        """Those of the best lasso, without stuttering."""
        states, loop, steps = self.best.states, self.best.loop or 0, []
        for index, (state, target, key) in enumerate(
            zip(states, [*states[1:], states[loop]], self.best.keys, strict=True)
        ):
            moves = [move for move in self._moves(state) if move.state == target and key in (None, move.key)]
            if moves and (key is not None or target != state):
                told = self._described(state, moves[0])
                steps.append(_Step(moves[0].key, target, told.actor or told.action, index >= loop))
        return steps

    def _imitation(self, state: State, steps: Sequence[_Step]) -> Iterator[Move]:
        """Takes those of the steps that can still be taken."""
        for step in steps:
            if like := [move for move in self._moves(state) if move.key == step.key]:
                yield (move := next((each for each in like if each.state == step.target), like[0]))
                state = move.state

    def _try(self, steps: Sequence[_Step]) -> bool:
        self._steps_left -= len(steps)
        if self._steps_left < 0 or monotonic() > self._deadline:
            raise _OutOfTime
        first, cycle = self.best.states[0], [step for step in steps if step.is_in_cycle]
        with suppress(EvaluationError):
            moves = list(self._imitation(first, [step for step in steps if not step.is_in_cycle]))
            for _ in range(_MOST_LAPS):
                loop, entry = len(moves), moves[-1].state if moves else first
                moves += list(self._imitation(entry, cycle)) or self._stuttering(entry)
                if len(moves) > loop and moves[-1].state == entry:
                    return len(moves) < len(self.best.keys) and self._keep(moves, loop)
        return False

    def _stuttering(self, state: State) -> list[Move]:
        may_stutter = self._machine.stuttering is Stuttering.ALWAYS or not any(self._machine.moves(state))
        return [Move(state)] if may_stutter else []

    def _keep(self, moves: Sequence[Move], loop: int) -> bool:
        machine, states = self._machine, [self.best.states[0], *(move.state for move in moves[:-1])]
        visible = list(map(machine.is_visible, states))
        if not any(visible):
            return False
        lasso = Lasso(states, moves, loop, visible)
        seen = Lasso(states, moves, loop, [each or self._formula.sees_invisible for each in visible])
        is_run = all(map(lasso.is_fair, machine.fairness())) and all(map(lasso.satisfies, machine.assumed_formulas()))
        if not is_run or seen.satisfies(self._formula):
            return False
        self.best = Path(states, [move.key for move in moves], loop)
        return True
