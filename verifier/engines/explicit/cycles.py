"""Fair lassos in the product of a state graph and an automaton (Lichtenstein and Pnueli, POPL 1985).

A cycle is fair if no condition is missed by all its edges, strong ones that it never enables aside. A component that
enables a strong condition and never meets it is searched again without the states that enable it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Collection, Iterable, Iterator

from verifier.core.components import components
from verifier.core.model import Path
from verifier.engines.explicit.product import EVERYTHING, NO_EDGE, Product


def accepted_run(product: Product) -> Path | None:
    """A shortest run after which the automaton is done, or a lasso with a shortest stem to any fair component."""
    if product.done_at is not None:
        return product.path(*product.stem(product.done_at), None)
    component = min(fair_components(product), key=min, default=None)
    if component is None:
        return None
    cycle = [product.originals[edge] for edge in _cycle(product, min(component), component)]
    first, stem = product.stem(min(component))
    return product.path(first, stem + cycle, len(stem))


def fair_components(product: Product) -> Iterator[set[int]]:
    regions: list[Collection[int]] = [[node for node in range(len(product.nodes)) if product.edges(node)]]
    while regions:
        for nodes in map(set, components(regions.pop(), product.successors)):
            product.pause()
            unmet = _unmet(product, (e for node in nodes for e in product.edges(node) if product.targets[e] in nodes))
            if not unmet:
                yield nodes
            elif not unmet & ~product.fairness.strong:
                regions.append([node for node in nodes if not product.owed(node) & unmet])


def _unmet(product: Product, edges: Iterable[int]) -> int:
    """The mask of the conditions that keep a cycle through just these edges from being fair."""
    missed, owed = EVERYTHING, ~product.fairness.strong
    for edge in edges:
        missed &= product.missed[edge]
        owed |= product.owed(product.targets[edge])
    return missed & owed


def _cycle(product: Product, entry: int, component: set[int]) -> list[int]:
    edges: list[int] = []
    node = entry
    while (unmet := _unmet(product, edges)) or node != entry:
        edges += _route(product, node, component, unmet, entry)
        node = product.targets[edges[-1]]
    sources = [entry, *(product.targets[edge] for edge in edges)]
    for index in reversed(range(len(edges))):
        if sources[index] == sources[index + 1] and not _unmet(product, edges[:index] + edges[index + 1 :]):
            del edges[index]
    return edges


def _route(product: Product, start: int, component: set[int], unmet: int, entry: int) -> list[int]:
    """A shortest way through an edge that meets some of `unmet` or, if there is none to meet, back to `entry`."""
    reached_by = {start: (start, NO_EDGE)}
    queue = deque([start])
    while True:
        node = queue.popleft()
        for edge in product.edges(node):
            target = product.targets[edge]
            if target not in component:
                continue
            if unmet & ~product.missed[edge] if unmet else target == entry:
                route = [edge]
                while node != start:
                    node, earlier = reached_by[node]
                    route.append(earlier)
                return route[::-1]
            if target not in reached_by:
                reached_by[target] = (node, edge)
                queue.append(target)
