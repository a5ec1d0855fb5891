"""What is true on each edge of a state graph: the atoms of formulas, and the conditions of fairness."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple, NoReturn, cast

from verifier.core.errors import EvaluationError
from verifier.core.model import Move, State, Test
from verifier.core.properties import Fairness

UNDEFINED = -1  # in place of a mask: some test cannot be evaluated there, so no counterexample passes


class FailedAtom(NamedTuple):
    move: Move | None  # the move on which a test is undefined, or None if it is undefined on any move


class _ReadsMove(Exception):
    pass


class _AnyMove:
    """A stand-in for a move. A test that ends without reading it has the same value on every move."""

    def __getattr__(self, name: str) -> NoReturn:
        raise _ReadsMove


class Labels:
    """For each edge, the `bits` of the tests that are true on it."""

    def __init__(self, tests: Iterable[Test]) -> None:
        self.bits = {test: 1 << index for index, test in enumerate(dict.fromkeys(tests))}
        self.of_edge: list[int] = []
        self.of_state: list[int] = []  # each state's label, for a finite run that ends there
        self._of_states = dict(self.bits)
        self._of_steps: dict[Test, int] = {}
        self._shared: dict[int, int] = {}

    def add(self, state: State, moves: Sequence[Move], may_end: bool) -> FailedAtom | None:
        """Labels the next state and its moves, and returns where a test is undefined, if any. Raises Unsupported."""
        common, any_move = 0, cast("Move", _AnyMove())
        for test, bit in list(self._of_states.items()):
            try:
                common |= bit if test(state, any_move) else 0
            except _ReadsMove:
                self._of_steps[test] = self._of_states.pop(test)
            except EvaluationError:
                self.skip(moves)
                return FailedAtom(None)
        labels = [self._label(common, state, move) for move in moves]
        self.of_edge += labels
        self.of_state.append(self._label(common, state, Move(state)) if may_end else UNDEFINED)
        return FailedAtom(moves[labels.index(UNDEFINED)]) if UNDEFINED in labels else None

    def skip(self, moves: Sequence[Move]) -> None:
        self.of_edge += [UNDEFINED] * len(moves)
        self.of_state.append(UNDEFINED)

    def taken_out(self) -> list[int]:
        """Removes and returns the labels of the one state that has been added: its own, and then its edges'."""
        labels, self.of_state, self.of_edge = self.of_state + self.of_edge, [], []
        return labels

    def is_ever_true(self, test: Test) -> bool:
        return any(label & self.bits[test] for label in self._shared)

    def _label(self, label: int, state: State, move: Move) -> int:
        try:
            for test, bit in self._of_steps.items():
                if test(state, move):
                    label |= bit
        except EvaluationError:
            return UNDEFINED
        return self._shared.setdefault(label, label)


class FairnessLabels:
    """Masks with a bit for each fairness condition. An action is enabled only in visible states."""

    def __init__(self, conditions: Sequence[Fairness[Test]]) -> None:
        self.conditions = conditions
        self._conditions = [(1 << index, fairness) for index, fairness in enumerate(conditions)]
        self.width = len(conditions)
        self.strong = sum(bit for bit, fairness in self._conditions if fairness.strong)
        self.owed: list[int] = []  # for each state, the strong conditions that are enabled
        self.missed: list[int] = []  # for each edge, the conditions that are neither taken nor weak and disabled
        self._shared: dict[int, int] = {}

    def add(self, state: State, is_visible: bool, moves: Sequence[Move]) -> FailedAtom | None:
        """Adds the next state's masks, and returns where a condition is undefined, if any. Raises Unsupported."""
        conditions, failure = self._conditions, None
        try:
            enabled = sum(bit for bit, fairness in conditions if is_visible and fairness.enabled(state, None))
        except EvaluationError:
            self.owed.append(0)
            self.missed += [UNDEFINED] * len(moves)
            return FailedAtom(None)
        self.owed.append(enabled & self.strong)
        unexcused = enabled | self.strong if is_visible else (1 << self.width) - 1
        asked = [(bit, fairness.taken) for bit, fairness in conditions if bit & unexcused]
        for move in moves:
            missed = unexcused
            try:
                for bit, taken in asked:
                    if taken(state, move):
                        missed ^= bit
            except EvaluationError:
                missed, failure = UNDEFINED, failure or FailedAtom(move)
            self.missed.append(self._shared.setdefault(missed, missed))
        return failure

    def taken_out(self) -> tuple[int, list[int]]:
        """Removes and returns the masks of the one state that has been added."""
        missed, self.missed = self.missed, []
        return self.owed.pop(), missed
