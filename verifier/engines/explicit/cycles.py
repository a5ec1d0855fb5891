"""Fair lassos in the product of a state graph and an automaton (Lichtenstein and Pnueli, POPL 1985).

A cycle is fair if no condition is missed by all its edges, strong ones that it never enables aside. A component that
enables a strong condition and never meets it is searched again without the states that enable it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from verifier.core.components import components
from verifier.core.model import Path
from verifier.engines.explicit.product import NO_EDGE, Product
from verifier.engines.explicit.reading import EVERYTHING


class Arc(NamedTuple):
    """An edge of a product."""

    target: int
    missed: int
    owed: int  # the strong conditions that are enabled at one of its ends
    original: int  # whatever tells which step of the model it is


def accepted_run(product: Product) -> Path | None:
    """A shortest run after which the automaton is done, or a lasso with a shortest stem to any fair component."""
    if product.done_at is not None:
        return product.path(*product.stem(product.done_at), None)
    component = min(fair_components(product), key=min, default=None)
    if component is None:
        return None
    cycle = fair_cycle(min(component), product.fairness.strong, partial(_route, product, component))
    first, stem = product.stem(min(component))
    return product.path(first, stem + [arc.original for arc in cycle], len(stem))


def fair_components(product: Product) -> Iterator[set[int]]:
    regions: list[Collection[int]] = [[node for node in range(len(product.nodes)) if product.edges(node)]]
    while regions:
        for nodes in map(set, components(regions.pop(), product.successors)):
            product.pause()
            inside = (edge for node in nodes for edge in product.edges(node) if product.targets[edge] in nodes)
            unmet = _unmet(map(partial(_arc, product), inside), product.fairness.strong)
            if not unmet:
                yield nodes
            elif not unmet & ~product.fairness.strong:
                regions.append([node for node in nodes if not product.owed(node) & unmet])


def _arc(product: Product, edge: int) -> Arc:
    target = product.targets[edge]
    return Arc(target, product.missed[edge], product.owed(target), product.originals[edge])


def _unmet(arcs: Iterable[Arc], strong: int) -> int:
    """The mask of the conditions that keep a cycle through just these arcs from being fair."""
    missed, owed = EVERYTHING, ~strong
    for arc in arcs:
        missed &= arc.missed
        owed |= arc.owed
    return missed & owed


def fair_cycle(entry: int, strong: int, route: Callable[[int, int, int], list[Arc]]) -> list[Arc]:
    """A cycle from a node of a fair component. `route` is given a node, what is unmet, and the entry."""
    arcs: list[Arc] = []
    node = entry
    while (unmet := _unmet(arcs, strong)) or node != entry:
        arcs += route(node, unmet, entry)
        node = arcs[-1].target
    sources = [entry, *(arc.target for arc in arcs)]
    for index in reversed(range(len(arcs))):
        if sources[index] == sources[index + 1] and not _unmet(arcs[:index] + arcs[index + 1 :], strong):
            del arcs[index]
    return arcs


def _route(product: Product, component: set[int], start: int, unmet: int, entry: int) -> list[Arc]:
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
                return [_arc(product, each) for each in reversed(route)]
            if target not in reached_by:
                reached_by[target] = (node, edge)
                queue.append(target)
