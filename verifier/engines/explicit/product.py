"""The product of a state graph and an automaton.

Each edge has a mask of the conditions that it misses: fairness in the low bits, and above them the `until`s that it
puts off.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence

from verifier.core.model import Path
from verifier.engines.explicit.graph import Graph
from verifier.engines.explicit.labels import UNDEFINED, FairnessLabels, Labels
from verifier.engines.explicit.reading import Place, Reading

NO_EDGE = -1

_Node = tuple[int, Place]  # with a state of the graph


class Product:
    """Nodes are numbered breadth first. `pause` is called often, and may end the work by raising."""

    def __init__(
        self,
        graph: Graph,
        fairness: FairnessLabels,
        labels: Labels,
        reading: Reading,
        pause: Callable[[], object],
        whole: bool,
    ) -> None:
        """Builds the product. Unless `whole` is set, building stops at the first node where the automaton is done."""
        self.graph, self.fairness, self.pause = graph, fairness, pause
        self._labels, self._reading = labels, reading
        self.nodes: list[_Node] = [(state, reading.initial) for state in range(graph.initial_count)]
        self.targets, self.originals = array("i"), array("q")
        self.missed: list[int] = []
        self.done_at: int | None = None  # the first node at which the automaton accepts whatever follows
        self._reached_by = [(0, NO_EDGE)] * len(self.nodes)  # each node's parent, and the edge from the parent
        self._first_edges = array("q", [0])
        nodes, at_rest, shared = self.nodes, labels.of_state, dict[int, int]()
        numbers = {node: number for number, node in enumerate(nodes)}
        for source, (state, place) in enumerate(nodes):
            pause()
            is_asked = self.done_at is None and state < len(at_rest)
            if is_asked and reading.is_done(place, at_rest[state], bool(graph.visible[state])):
                self.done_at = source
                if not whole:
                    return
            for edge, node, missed in self._steps(state, place):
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

    def _steps(self, state: int, place: Place) -> Iterator[tuple[int, _Node, int]]:
        """Yields each step from a node: the graph's edge, the node that it leads to, and the conditions it misses."""
        graph, (_, vanished) = self.graph, place
        for edge in graph.edges(state):
            target, unfair = graph.targets[edge], 0 if vanished else self.fairness.missed[edge]
            label = UNDEFINED if unfair == UNDEFINED else self._labels.of_edge[edge]
            for onward, put_off in self._reading.steps(place, label, graph.visible[state], graph.visible[target]):
                yield edge, (target, onward), unfair | put_off << self.fairness.width
