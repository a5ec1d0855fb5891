"""The part of a model's state graph that has been explored."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Iterable

from verifier.core.model import Move, Path, State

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
        """The numbers of a state's edges. A state that is yet to be explored has none."""
        return range(*self.first_edges[number : number + 2]) if number + 1 < len(self.first_edges) else range(0)

    def path_to(self, number: int, *beyond: Move) -> Path:
        """A shortest run to a state, and then on through the moves `beyond`."""
        states = []
        while number != NO_STATE:
            states.append(self.states[number])
            number = self.parents[number]
        states = [*reversed(states), *(move.state for move in beyond)]
        return Path(states, [None] * (len(states) - 1))
