"""A lasso with the fewest steps of the model, which the product may have to go round several times.

From each state that can start a loop, a breadth-first search keeps a summary of the way so far: for each of the
product's nodes at that state, the nodes that the way leads to, and what it must miss. Back at the state, the summary
is a graph of whole laps, and the loop is a counterexample from each node that leads to a fair cycle of them.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from verifier.core.components import components, leading_to_cycles
from verifier.core.model import Path
from verifier.engines.explicit.cycles import fair_components
from verifier.engines.explicit.product import NO_EDGE, Product
from verifier.engines.explicit.reading import EVERYTHING


class _Way(NamedTuple):
    state: int  # the state that the way has reached
    summary: frozenset[tuple[tuple[int, int], int]]  # a first node and a last, with what every run between them misses
    owed: int  # the strong conditions that the way has enabled


def shortest_run(product: Product, most_states: float) -> Path | None:
    """An accepted run, finite or a lasso, with the fewest states, if that is no more than `most_states`."""
    return _Search(product, most_states).run()


class _Search:
    def __init__(self, product: Product, most_states: float) -> None:
        self._product, self._distances = product, product.distances()
        self._best: Path | None = None
        self._size = most_states + 1  # a new path must have fewer states than this
        self._work = 0
        self._onward: dict[int, dict[int, int]] = {}  # for a state, the edges that a loop may take, with their targets
        on_cycles: set[int] = set()
        for nodes in fair_components(product):
            on_cycles |= nodes
            for node in nodes:
                inside = (product.originals[edge] for edge in product.edges(node) if product.targets[edge] in nodes)
                onward = self._onward.setdefault(product.nodes[node][0], {})
                onward.update((edge, product.graph.targets[edge]) for edge in inside)
        self._useful = set(on_cycles)  # the nodes that lead to a fair cycle
        for component in components(range(len(product.nodes)), product.successors):  # successors come first
            if any(target in self._useful for node in component for target in product.successors(node)):
                self._useful.update(component)

    def run(self) -> Path | None:
        product = self._product
        if product.done_at is not None and self._distances[product.done_at] + 1 < self._size:
            self._keep(product.path(*product.stem(product.done_at), None))
        entries: dict[int, list[int]] = {}  # nearest first
        for node in sorted(self._useful):
            entries.setdefault(product.nodes[node][0], []).append(node)
        for state, nodes in entries.items():
            if state in self._onward and not self._may_serve_later(state, nodes):
                del self._onward[state]
            if self._work > len(product.nodes):
                self._drop_dead_ends()
        return self._best

    def _keep(self, path: Path) -> None:
        self._best, self._size = path, len(path.states)

    def _may_serve_later(self, start: int, entries: list[int]) -> bool:
        """Tries the loops from `start`. True if one might make a shorter lasso when entered at another state."""
        product, nearest, least = self._product, self._distances[entries[0]], None
        for way, edges in self._loops(start, entries):
            laps: dict[int, list[tuple[int, int]]] = {node: [] for node in entries}
            for (first, last), missed in way.summary:
                laps[first].append((last, missed & (way.owed | ~product.fairness.strong)))
            if accepted := leading_to_cycles(entries, laps.__getitem__):
                least = least or len(edges)
                if self._distances[entry := min(accepted)] + len(edges) < self._size:
                    first, stem = product.stem(entry)
                    self._keep(product.path(first, stem + edges, len(stem)))
        return least is not None and nearest + least < self._size

    def _loops(self, start: int, entries: list[int]) -> Iterator[tuple[_Way, list[int]]]:
        """Yields a loop from `start` for each summary, shortest first, while a loop could beat the best lasso."""
        first = _Way(start, frozenset(((node, node), EVERYTHING) for node in entries), 0)
        reached_by = {first: (first, NO_EDGE)}
        queue = deque([(first, self._distances[entries[0]])])
        while queue and queue[0][1] + 1 < self._size:
            way, size = queue.popleft()
            self._product.pause()
            self._work += 1
            for edge, longer in self._extended(way):
                if longer not in reached_by:
                    reached_by[longer] = way, edge
                    queue.append((longer, size + 1))
                    if longer.state == start:
                        edges, earlier = [], longer
                        while earlier != first:
                            earlier, edge = reached_by[earlier]
                            edges.append(edge)
                        yield longer, edges[::-1]

    def _extended(self, way: _Way) -> Iterator[tuple[int, _Way]]:
        product, onward = self._product, self._onward[way.state]
        summaries: dict[int, dict[tuple[int, int], int]] = {}
        for (first, last), missed in way.summary:
            for edge in product.edges(last):
                original, target = product.originals[edge], product.targets[edge]
                if onward.get(original) in self._onward and target in self._useful:
                    summary = summaries.setdefault(original, {})
                    # A cycle can take both of two runs between the same nodes, in different laps.
                    summary[first, target] = summary.get((first, target), EVERYTHING) & missed & product.missed[edge]
        owed = way.owed | product.fairness.owed[way.state]
        return ((edge, _Way(onward[edge], frozenset(summaries[edge].items()), owed)) for edge in sorted(summaries))

    def _drop_dead_ends(self) -> None:
        """Drops the edges on no remaining cycle. Tuning: otherwise each state of a long ring would walk the rest."""
        self._work, onward = 0, self._onward
        for members in map(set, components(list(onward), lambda state: list(onward[state].values()))):
            for state in members:
                onward[state] = {edge: target for edge, target in onward[state].items() if target in members}
