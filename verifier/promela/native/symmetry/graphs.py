"""A process's control flow with terms on its edges, and the nodes from which a swap leaves it as another's is."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from itertools import product
from typing import NamedTuple

from verifier.promela import program as p
from verifier.promela.native.symmetry.sweeps import sweep_from
from verifier.promela.native.symmetry.terms import UNLIKE, Term, Writer, step_of
from verifier.promela.properties import ACCEPT, PROGRESS

_PREFIXES = ("end", ACCEPT.prefix, PROGRESS.prefix)
Pair = tuple[int, int]  # of the indices of two nodes
Label = Callable[[int], Hashable | None]  # from the number of a term to its image


class Edge(NamedTuple):
    term: int  # its number
    target: int
    # Chains of transitions that are taken together, with the numbers of their terms. A sweep may have several.
    chains: tuple[tuple[int, tuple[p.Transition, ...]], ...]


class Graph(NamedTuple):
    marks: list[Hashable]  # for each node, what a property can see of it
    edges: dict[int, list[Edge]]  # for the nodes that can be reached


def written_out(proctype: p.Proctype, writer: Writer, starting: Collection[p.Node]) -> dict[p.Transition, Term]:
    """The terms of the transitions that may be executable."""
    terms = {}
    for node in proctype.nodes:
        writer.is_starting = node in starting
        for transition in node.transitions:
            if (term := writer.statement(transition.statement)) != 0:
                terms[transition] = UNLIKE if node in starting else term
    writer.is_starting = False
    return terms


def graph_of(
    proctype: p.Proctype, writer: Writer, starting: Collection[p.Node], seen: Collection[str], terms: dict[Term, int]
) -> Graph:
    """`seen` are the labels of remote references. New terms are numbered in `terms`."""
    statements, silent = written_out(proctype, writer, starting), writer.knowing({})

    def number(term: Term) -> int:
        return terms.setdefault(term, len(terms))

    def edge(node: p.Node, transition: p.Transition) -> Edge:
        sweep = None if node in starting else sweep_from(transition, silent)
        whole, path, branches, target = sweep or (statements[transition], [transition], [], transition.target)
        hold, _, yields = step_of(transition, statements)
        chains = [((hold, whole, yields), path), *branches]
        return Edge(number(chains[0][0]), target.index, tuple((number(x), tuple(chain)) for x, chain in chains))

    edges: dict[int, list[Edge]] = {}
    pending = [proctype.nodes[0]]
    while pending:
        if (node := pending.pop()).index not in edges:
            edges[node.index] = [edge(node, each) for each in node.transitions if each in statements]
            pending += [proctype.nodes[each.target] for each in edges[node.index]]
    marks: list[Hashable] = [
        (node is proctype.end, *map(node.has_label, _PREFIXES), *map(node.is_at, seen)) for node in proctype.nodes
    ]
    return Graph(marks, edges)


class Likeness:
    """The greatest bisimulation between the image of one graph and another, from the pairs of nodes with one index."""

    def __init__(self, left: Graph, image: Label, right: Graph, label: Label) -> None:
        self._left, self._image, self._right, self._label = left, image, right, label
        self._matches: dict[Pair, list[tuple[Edge, Edge]]] = {}
        sources: dict[Pair, list[Pair]] = {}
        pending = [(index, index) for index in left.edges.keys() & right.edges.keys()]
        while pending:
            if (pair := pending.pop()) not in self._matches:
                by_label: dict[Hashable, list[Edge]] = {}
                for edge in right.edges[pair[1]]:
                    by_label.setdefault(label(edge.term), []).append(edge)
                by_label.pop(None, None)
                self._matches[pair] = [(a, b) for a in left.edges[pair[0]] for b in by_label.get(image(a.term), ())]
                for a, b in self._matches[pair]:
                    sources.setdefault((a.target, b.target), []).append(pair)
                    pending.append((a.target, b.target))
        self._alike, pending = set(self._matches), list(self._matches)
        while pending:
            if (pair := pending.pop()) in self._alike and not self._is_matched(pair):
                self._alike.remove(pair)
                pending += sources.get(pair, ())
        self.fixed = {a for a, b in self._alike if a == b}

    def _good_matches(self, pair: Pair) -> list[tuple[Edge, Edge]]:
        return [(a, b) for a, b in self._matches[pair] if (a.target, b.target) in self._alike]

    def _is_matched(self, pair: Pair) -> bool:
        (a, b), left, right, matches = pair, self._left, self._right, self._good_matches(pair)
        sides = {each for each, _ in matches}, {each for _, each in matches}
        return left.marks[a] == right.marks[b] and sides == (set(left.edges[a]), set(right.edges[b]))

    def counterparts(self) -> Iterator[tuple[p.Transition, p.Transition]]:
        """Transitions with their images. An edge goes with the one in its own position, if that will do."""
        pending = [(index, index) for index in self.fixed]
        done = set(pending)
        while pending:
            pair = pending.pop()
            matches = self._good_matches(pair)
            in_place = [
                each
                for each in zip(self._left.edges[pair[0]], self._right.edges[pair[1]], strict=False)
                if each in matches
            ]
            kept = {a for a, _ in in_place}, {b for _, b in in_place}
            for a, b in in_place + [(a, b) for a, b in matches if a not in kept[0] or b not in kept[1]]:
                for (term, chain), (other, images) in product(a.chains, b.chains):
                    yield from product(chain[:1], images if self._image(term) == self._label(other) else ())
                if (a.target, b.target) not in done:
                    done.add((a.target, b.target))
                    pending.append((a.target, b.target))
