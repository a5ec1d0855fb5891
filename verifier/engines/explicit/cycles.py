"""Fair lassos in the product of a state graph and an automaton (Lichtenstein and Pnueli, POPL 1985).

Each edge has a mask of the conditions that it misses: fairness in the low bits, and above them the `until`s that it
puts off. A cycle is fair if no condition is missed by all its edges, strong ones that it never enables aside. A
component that enables a strong condition and never meets it is searched again without the states that enable it.

The automaton stands still in an invisible state, whose edges miss all the high bits: so a fair cycle has a visible one.
"""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from verifier.core.model import Path
from verifier.engines.explicit.automaton import DONE, Automaton, GivenAutomaton
from verifier.engines.explicit.components import components
from verifier.engines.explicit.graph import FairnessLabels, Graph

_EVERYTHING = -1
_NO_EDGE = -1


class Product:
    """Nodes are numbered breadth first. `pause` is called often, and may end the work by raising."""

    def __init__(
        self,
        graph: Graph,
        fairness: FairnessLabels,
        automaton: Automaton | GivenAutomaton,
        labels: Sequence[int],
        pause: Callable[[], object],
    ) -> None:
        self._graph, self._fairness, self._pause = graph, fairness, pause
        self._nodes = nodes = [(state, automaton.initial) for state in range(graph.initial_count)]
        self._reached_by = [(0, _NO_EDGE)] * len(nodes)  # a node, and an edge from it
        self._first_edges, self._targets, self._originals = array("q", [0]), array("i"), array("q")
        self._put_off: list[int] = []
        self._done_at: int | None = None
        numbers = {node: number for number, node in enumerate(nodes)}
        for source, (state, owed) in enumerate(nodes):
            pause()
            for edge in graph.edges(state):
                choices = automaton.choices(owed, labels[edge]) if graph.visible[state] else [(owed, _EVERYTHING)]
                for owed_next, put_off in choices:
                    if owed_next == DONE:
                        self._done_at = source
                        return
                    node = (graph.targets[edge], owed_next)
                    target = numbers.setdefault(node, len(nodes))
                    if target == len(nodes):
                        nodes.append(node)
                        self._reached_by.append((source, len(self._targets)))
                    self._targets.append(target)
                    self._originals.append(edge)
                    self._put_off.append(put_off)
            self._first_edges.append(len(self._targets))

    def accepted_run(self) -> Path | None:
        """A shortest run after which the automaton is done, or a lasso with a shortest stem to any fair component."""
        if self._done_at is not None:
            return self._path(*self._stem(self._done_at), None)
        component = min(self._fair_components(), key=min, default=None)
        if component is None:
            return None
        cycle = [self._originals[edge] for edge in self._cycle(min(component), component)]
        first, stem = self._stem(min(component))
        while stem and stem[-1] == cycle[-1]:  # the model may have entered its loop before the automaton did
            cycle = [stem.pop(), *cycle[:-1]]
        return self._path(first, stem + cycle, len(stem))

    def _stem(self, node: int) -> tuple[int, list[int]]:
        """An initial state of the graph, and its edges from there."""
        edges = []
        while self._reached_by[node][1] != _NO_EDGE:
            node, edge = self._reached_by[node]
            edges.append(self._originals[edge])
        return self._nodes[node][0], edges[::-1]

    def _path(self, first: int, edges: list[int], loop: int | None) -> Path:
        graph = self._graph
        numbers = [first, *(graph.targets[edge] for edge in (edges if loop is None else edges[:-1]))]
        return Path([graph.states[number] for number in numbers], [graph.keys[edge] for edge in edges], loop)

    def _edges(self, node: int) -> range:
        return range(self._first_edges[node], self._first_edges[node + 1])

    def _successors(self, node: int) -> Sequence[int]:
        return self._targets[self._first_edges[node] : self._first_edges[node + 1]]

    def _missed(self, edge: int) -> int:
        return self._fairness.missed[self._originals[edge]] | self._put_off[edge] << self._fairness.width

    def _owed(self, node: int) -> int:
        return self._fairness.owed[self._nodes[node][0]]

    def _unmet(self, edges: Iterable[int]) -> int:
        """What keeps a cycle through just these edges from being fair."""
        missed, owed = _EVERYTHING, ~self._fairness.strong
        for edge in edges:
            missed &= self._missed(edge)
            owed |= self._owed(self._targets[edge])
        return missed & owed

    def _fair_components(self) -> Iterator[set[int]]:
        regions: list[Collection[int]] = [[node for node in range(len(self._nodes)) if self._edges(node)]]
        while regions:
            for nodes in map(set, components(regions.pop(), self._successors)):
                self._pause()
                unmet = self._unmet(e for node in nodes for e in self._edges(node) if self._targets[e] in nodes)
                if not unmet:
                    yield nodes
                elif not unmet & ~self._fairness.strong:
                    regions.append([node for node in nodes if not self._owed(node) & unmet])

    def _cycle(self, entry: int, component: set[int]) -> list[int]:
        edges: list[int] = []
        node = entry
        while (unmet := self._unmet(edges)) or node != entry:
            edges += self._route(node, component, unmet, entry)
            node = self._targets[edges[-1]]
        sources = [entry, *(self._targets[edge] for edge in edges)]
        for index in reversed(range(len(edges))):
            if sources[index] == sources[index + 1] and not self._unmet(edges[:index] + edges[index + 1 :]):
                del edges[index]
        return edges

    def _route(self, start: int, component: set[int], unmet: int, entry: int) -> list[int]:
        """A shortest way through an edge that meets some of `unmet` or, if there is none to meet, back to `entry`."""
        reached_by = {start: (start, _NO_EDGE)}
        queue = deque([start])
        while True:
            node = queue.popleft()
            for edge in self._edges(node):
                target = self._targets[edge]
                if target not in component:
                    continue
                if unmet & ~self._missed(edge) if unmet else target == entry:
                    route = [edge]
                    while node != start:
                        node, earlier = reached_by[node]
                        route.append(earlier)
                    return route[::-1]
                if target not in reached_by:
                    reached_by[target] = (node, edge)
                    queue.append(target)
