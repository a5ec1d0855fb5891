"""The part of a model's state graph that has been explored, and what is true on its edges."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable, Sequence
from typing import NoReturn, cast

from verifier.core.errors import LocatedError
from verifier.core.model import Move, Path, State, Test
from verifier.core.properties import Fairness

NO_STATE = -1


class Graph:
    """The states inside the constraint, numbered breadth first. Edges are added a state at a time, in that order."""

    def __init__(self) -> None:
        self.states: list[State] = []
        self.numbers: dict[State, int] = {}
        self.parents = array("i")
        self.visible = bytearray()
        self.initial_count = 0
        self.first_edges = array("q", [0])  # a state's edges end where those of the next begin
        self.targets = array("i")
        self.keys: list[Hashable] = []
        self._shared_keys: dict[Hashable, Hashable] = {}

    def add_state(self, state: State, parent: int, is_visible: bool) -> None:
        self.numbers[state] = len(self.states)
        self.states.append(state)
        self.parents.append(parent)
        self.visible.append(is_visible)
        self.initial_count += parent == NO_STATE

    def add_edges(self, moves: Iterable[Move]) -> None:
        for state, key, _ in moves:
            self.targets.append(self.numbers[state])
            self.keys.append(self._shared_keys.setdefault(key, key))
        self.first_edges.append(len(self.targets))

    def edges(self, number: int) -> range:
        """There are none from a state that is yet to be explored."""
        return range(*self.first_edges[number : number + 2]) if number + 1 < len(self.first_edges) else range(0)

    def path_to(self, number: int, *beyond: State) -> Path:
        """A shortest run to a state, and then on through the states `beyond`."""
        states = []
        while number != NO_STATE:
            states.append(self.states[number])
            number = self.parents[number]
        states = [*reversed(states), *beyond]
        return Path(states, [None] * (len(states) - 1))


class FailedAtom(Exception):
    """A test raised `cause`, on this move or, with None, whatever the move."""

    def __init__(self, cause: LocatedError, move: Move | None) -> None:
        self.cause, self.move = cause, move


class _ReadsMove(Exception):
    pass


class _AnyMove:
    """A test that ends without looking at this has the same value on every move."""

    def __getattr__(self, name: str) -> NoReturn:
        raise _ReadsMove


class Labels:
    """For each edge, the `bits` of the tests that are true on it."""

    def __init__(self, tests: Iterable[Test]) -> None:
        self.bits = {test: 1 << index for index, test in enumerate(dict.fromkeys(tests))}
        self.of_edge: list[int] = []
        self._of_states = dict(self.bits)
        self._of_steps: dict[Test, int] = {}
        self._shared: dict[int, int] = {}

    def add(self, state: State, moves: Sequence[Move]) -> None:
        """Raises FailedAtom."""
        move, common, any_move = None, 0, cast("Move", _AnyMove())
        try:
            for test, bit in list(self._of_states.items()):
                try:
                    common |= bit if test(state, any_move) else 0
                except _ReadsMove:
                    self._of_steps[test] = self._of_states.pop(test)
            for move in moves:
                label = common
                for test, bit in self._of_steps.items():
                    if test(state, move):
                        label |= bit
                self.of_edge.append(self._shared.setdefault(label, label))
        except LocatedError as cause:
            raise FailedAtom(cause, move) from None

    def skip(self, moves: Sequence[Move]) -> None:
        self.of_edge += [0] * len(moves)

    def is_ever_true(self, test: Test) -> bool:
        return any(label & self.bits[test] for label in self._shared)


class FairnessLabels:
    """Masks with a bit for each fairness condition. An action is enabled only in visible states."""

    def __init__(self, conditions: Sequence[Fairness[Test]]) -> None:
        self._conditions = [(1 << index, fairness) for index, fairness in enumerate(conditions)]
        self.width = len(conditions)
        self.strong = sum(bit for bit, fairness in self._conditions if fairness.strong)
        self.owed: list[int] = []  # for each state, the strong conditions that are enabled
        self.missed: list[int] = []  # for each edge, those that are neither taken nor weak and disabled
        self._shared: dict[int, int] = {}

    def add(self, state: State, is_visible: bool, moves: Sequence[Move]) -> None:
        """Raises FailedAtom."""
        move, conditions = None, self._conditions
        try:
            enabled = sum(bit for bit, fairness in conditions if is_visible and fairness.enabled(state, None))
            self.owed.append(enabled & self.strong)
            unexcused = enabled | self.strong if is_visible else (1 << self.width) - 1
            asked = [(bit, fairness.taken) for bit, fairness in conditions if bit & unexcused]
            for move in moves:
                missed = unexcused
                for bit, taken in asked:
                    if taken(state, move):
                        missed ^= bit
                self.missed.append(self._shared.setdefault(missed, missed))
        except LocatedError as cause:
            raise FailedAtom(cause, move) from None
