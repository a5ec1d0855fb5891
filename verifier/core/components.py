"""Strongly connected components (Tarjan, SIAM J. Comput. 1972), without recursion."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from operator import and_
from typing import TypeVar

_UNSEEN = 0
_Node = TypeVar("_Node")


def components(nodes: Iterable[_Node], successors: Callable[[_Node], Iterable[_Node]]) -> Iterator[list[_Node]]:
    """The components of the subgraph on `nodes`, single nodes with no loop included.

    A component comes after those that it leads to, and starts with the node at which the search entered it.
    """
    order = dict.fromkeys(nodes, _UNSEEN)  # a node is removed when its component is complete
    stack: list[_Node] = []
    for root in list(order):
        if root not in order:
            continue
        stack.append(root)
        order[root] = 1  # a node's order is its height on the stack
        calls, lows = [(root, iter(successors(root)))], [1]
        while calls:
            node, rest = calls[-1]
            for successor in rest:
                height = order.get(successor)
                if height == _UNSEEN:
                    stack.append(successor)
                    order[successor] = len(stack)
                    calls.append((successor, iter(successors(successor))))
                    lows.append(len(stack))
                    break
                if height is not None and height < lows[-1]:
                    lows[-1] = height
            else:
                calls.pop()
                low = lows.pop()
                if low < order[node]:
                    lows[-1] = min(lows[-1], low)
                    continue
                component = stack[low - 1 :]
                del stack[low - 1 :]
                for member in component:
                    del order[member]
                yield component


def leading_to_cycles(starts: Iterable[int], edges_of: Callable[[int], Sequence[tuple[int, int]]]) -> set[int]:
    """The nodes reachable from `starts` that can reach a cycle whose masks share no bit. An edge is (target, mask)."""
    edges: dict[int, Sequence[tuple[int, int]]] = {}
    stack = list(starts)
    while stack:
        if (node := stack.pop()) not in edges:
            edges[node] = edges_of(node)
            stack += (target for target, _ in edges[node])
    found: set[int] = set()
    for members in map(set, components(edges, lambda node: [target for target, _ in edges[node]])):
        leaving = [edge for member in members for edge in edges[member]]
        common = reduce(and_, (mask for target, mask in leaving if target in members), -1)
        if not common or any(target in found for target, _ in leaving):
            found |= members
    return found
