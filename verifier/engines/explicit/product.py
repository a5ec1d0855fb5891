"""The product of a state graph and an automaton.

Each edge has a mask of the conditions that it misses: fairness in the low bits, and above them the `until`s that it
puts off. The automaton stands still in a state that it does not read, whose edges miss all the high bits.

As a run leaves a visible state it may vanish, and then it has no edges from visible states. From there on it misses
no fairness. Unless the automaton reads invisible states, it must accept that last position repeated for ever.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from verifier.core.components import leading_to_cycles
from verifier.core.model import Path
from verifier.engines.explicit.automaton import Automaton, GivenAutomaton
from verifier.engines.explicit.graph import Graph
from verifier.engines.explicit.labels import UNDEFINED, FairnessLabels, Labels

EVERYTHING = -1
NO_EDGE = -1

_Node = tuple[int, int, bool]  # a state of the graph, one of the automaton, and whether the run has vanished


class Reading(NamedTuple):
    """An automaton, and what it reads."""

    automaton: Automaton | GivenAutomaton
    labels: Labels
    sees_invisible: bool


class Product:
    """Nodes are numbered breadth first. `pause` is called often, and may end the work by raising."""

    def __init__(
        self, graph: Graph, fairness: FairnessLabels, reading: Reading, pause: Callable[[], object], whole: bool
    ) -> None:
        """Builds the product. Unless `whole` is set, building stops at the first node where the automaton is done."""
        self.graph, self.fairness, self.pause = graph, fairness, pause
        self._reading = reading
        self._accepts_repetition = cache(self._accepts_forever)
        self.nodes: list[_Node] = [(state, reading.automaton.initial, False) for state in range(graph.initial_count)]
        self.targets, self.originals = array("i"), array("q")
        self.missed: list[int] = []
        self.done_at: int | None = None  # the first node at which the automaton accepts whatever follows
        self._reached_by = [(0, NO_EDGE)] * len(self.nodes)  # each node's parent, and the edge from the parent
        self._first_edges = array("q", [0])
        nodes, at_rest, shared = self.nodes, reading.labels.of_state, dict[int, int]()
        numbers = {node: number for number, node in enumerate(nodes)}
        for source, (state, owed, vanished) in enumerate(nodes):
            pause()
            is_seen = graph.visible[state] or reading.sees_invisible
            is_read = is_seen and state < len(at_rest) and at_rest[state] != UNDEFINED
            if is_read and self.done_at is None and not vanished and reading.automaton.is_done(owed, at_rest[state]):
                self.done_at = source
                if not whole:
                    return
            for edge, node, missed in self._steps(state, owed, vanished):
                target = numbers.setdefault(node, len(nodes))
                if target == len(nodes):
                    nodes.append(node)
                    self._reached_by.append((source, len(self.targets)))
                self.targets.append(target)
                self.originals.append(edge)
                self.missed.append(shared.setdefault(missed, missed))
            self._first_edges.append(len(self.targets))

    def edges(self, node: int) -> range:
        return range(self._first_edges[node], self._first_edges[node + 1])

    def successors(self, node: int) -> Sequence[int]:
        return self.targets[self._first_edges[node] : self._first_edges[node + 1]]

    def owed(self, node: int) -> int:
        """The strong fairness conditions that are enabled at the node."""
        return self.fairness.owed[self.nodes[node][0]]

    def stem(self, node: int) -> tuple[int, list[int]]:
        """A shortest way to the node, as an initial state of the graph and the graph's edges from that state."""
        edges = []
        while self._reached_by[node][1] != NO_EDGE:
            node, edge = self._reached_by[node]
            edges.append(self.originals[edge])
        return self.nodes[node][0], edges[::-1]

    def distances(self) -> list[int]:
        found: list[int] = []
        for parent, edge in self._reached_by:
            found.append(0 if edge == NO_EDGE else found[parent] + 1)
        return found

    def path(self, first: int, edges: list[int], loop: int | None) -> Path:
        """The path that starts at the graph's state `first` and follows the graph's `edges`."""
        graph = self.graph
        numbers = [first, *(graph.targets[edge] for edge in (edges if loop is None else edges[:-1]))]
        return Path([graph.states[number] for number in numbers], [graph.keys[edge] for edge in edges], loop)

    def _steps(self, state: int, owed: int, vanished: bool) -> Iterator[tuple[int, _Node, int]]:
        """Yields each step from a node: the graph's edge, the node that it leads to, and the conditions it misses."""
        graph, (automaton, labels, sees_invisible), width = self.graph, self._reading, self.fairness.width
        is_visible = graph.visible[state]
        if vanished and is_visible:
            return
        for edge in graph.edges(state):
            target, label = graph.targets[edge], labels.of_edge[edge]
            unfair = 0 if vanished else self.fairness.missed[edge]
            if not (is_visible or sees_invisible):
                yield edge, (target, owed, vanished), 0 if vanished else unfair | EVERYTHING << width
            elif label != UNDEFINED and unfair != UNDEFINED:
                may_vanish = is_visible and not graph.visible[target]
                for owed_next, put_off in automaton.choices(owed, label):
                    yield edge, (target, owed_next, vanished), unfair | put_off << width
                    if may_vanish and sees_invisible and width:
                        yield edge, (target, owed_next, True), EVERYTHING
                if may_vanish and not sees_invisible and self._accepts_repetition(owed, label):
                    yield edge, (target, automaton.initial, True), EVERYTHING

    def _accepts_forever(self, owed: int, label: int) -> bool:
        return owed in leading_to_cycles([owed], lambda state: self._reading.automaton.choices(state, label))
