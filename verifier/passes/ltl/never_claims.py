"""The automaton of a NEVER formula as terms. It follows one run, or all runs at once for a search that counts steps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verifier.core.properties import Formula
from verifier.core.terms import Term, Terms
from verifier.passes.ltl.tableau import Acceptor, Seam

MAX_TIGHT_SIZE = 4000  # states times edges, which is about what a tight automaton adds to each command

_Ways = dict[tuple[int, int], Term]  # the condition for getting from one state to another


class _Edge(NamedTuple):
    source: int
    target: int
    is_open: Term
    accepts: bool


def places_of(formula: Formula[Term]) -> int:
    """The number of the automaton's states, and one more for having ended."""
    return max((edge.target or 0 for edge in formula.edges), default=0) + 2


def fits_tightly(formula: Formula[Term]) -> bool:
    return places_of(formula) * len(formula.edges) <= MAX_TIGHT_SIZE


class _Claim(Acceptor):
    """An edge with no target leads to the last state, `_end`, which accepts everything."""

    def __init__(self, terms: Terms, formula: Formula[Term]) -> None:
        super().__init__(terms)
        atoms = list(formula.atoms())
        self._end = places_of(formula) - 1
        self._edges = [
            _Edge(
                edge.source,
                self._end if edge.target is None else edge.target,
                terms.all(atoms[index] if truth else terms.not_(atoms[index]) for index, truth in edge.condition),
                edge.accepts,
            )
            for edge in formula.edges
        ]
        self._resting = _Edge(self._end, self._end, terms.true, True)
        self._is_at: Sequence[Term] = ()  # for each state but `_end`

    def accepts_repetition(self) -> Term:
        ways: _Ways = {}
        accepting: _Ways = {}
        for source, target, is_open, accepts in (*self._edges, self._resting):
            self._add(ways, source, target, is_open)
            self._add(accepting, source, target, is_open if accepts else self._terms.false)
        return self._accepts_laps(self._is_at, ways, accepting)

    def _is_taken(self, edge: _Edge) -> Term:
        return self._terms.and_(self._is_at[edge.source], edge.is_open)

    def _arrives(self, target: int) -> Term:
        return self._terms.any(self._is_taken(edge) for edge in self._edges if edge.target == target)

    def _add(self, ways: _Ways, source: int, target: int, condition: Term) -> None:
        if condition is not self._terms.false:
            ways[source, target] = self._terms.or_(ways.get((source, target), self._terms.false), condition)

    def _closure(self, ways: _Ways) -> _Ways:
        """The reflexive and transitive closure of `ways` (Warshall's algorithm)."""
        places, closure = range(self._end + 1), dict(ways)
        for middle in places:
            closure[middle, middle] = self._terms.true
            into = [(first, closure[first, middle]) for first in places if (first, middle) in closure]
            onward = [(last, closure[middle, last]) for last in places if (middle, last) in closure]
            for first, before in into:
                for last, after in onward:
                    self._add(closure, first, last, self._terms.and_(before, after))
        return closure

    def _accepts_laps(self, entries: Sequence[Term], ways: _Ways, accepting: _Ways) -> Term:
        """Whether the claim accepts endless laps from one of `entries`. The `accepting` ways accept within a lap."""
        terms, reaches = self._terms, self._closure(ways)
        entered = [
            terms.any(
                terms.and_(entry, reaches.get((first, place), terms.false)) for first, entry in enumerate(entries)
            )
            for place in range(self._end + 1)
        ]
        return terms.any(
            terms.and_(entered[source], way, reaches.get((target, source), terms.false))
            for (source, target), way in accepting.items()
        )


class GivenAutomaton(_Claim):
    """A claim that follows one run. Its state is a binary number, and its inputs choose the next state."""

    def __init__(self, terms: Terms, formula: Formula[Term]) -> None:
        super().__init__(terms, formula)
        bits = [self._bit("never.state") for _ in range((self._end - 1).bit_length())]
        self.inputs = [terms.bool_var("never.choice") for _ in bits]
        self.updates = dict(zip(bits, self.inputs, strict=True))
        self._is_at = [self._has_value(bits, place) for place in range(self._end)]
        onward = [
            (terms.and_(self._is_taken(edge), self._has_value(self.inputs, edge.target)), edge.accepts)
            for edge in self._edges
            if edge.target != self._end
        ]
        self.guard = terms.any(is_chosen for is_chosen, _ in onward)
        self.justice = [terms.any(is_chosen for is_chosen, accepts in onward if accepts)]
        self.done = self._arrives(self._end)

    def _has_value(self, bits: Sequence[Term], number: int) -> Term:
        return self._terms.all(bit if number >> place & 1 else self._terms.not_(bit) for place, bit in enumerate(bits))


class TightGivenAutomaton(_Claim):
    """A claim that tracks the set of states that it can be in, and where the loop so far would lead from each state.

    So one lap decides whether endless laps are accepted. Only its seam says so: it has no justice.
    """

    def __init__(self, terms: Terms, formula: Formula[Term]) -> None:
        super().__init__(terms, formula)
        self._is_at = [self._bit("never.at", first=place == 0) for place in range(self._end)]
        self.updates = {bit: self._arrives(place) for place, bit in enumerate(self._is_at)}
        self.guard = terms.any(self.updates.values())
        self.done = self._arrives(self._end)

        edges = [*self._edges, self._resting]
        linked = self._closure({(edge.source, edge.target): terms.true for edge in edges})
        ways = {pair: self._bit("never.way") for pair in linked}
        accepting = {(first, last): self._bit("never.accepting") for first, last in linked if (last, first) in linked}
        longer: _Ways = {}
        longer_accepting: _Ways = {}
        for (first, middle), way in ways.items():
            for edge in (edge for edge in edges if edge.source == middle):
                self._add(longer, first, edge.target, terms.and_(way, edge.is_open))
                has_accepted = way if edge.accepts else accepting.get((first, middle), terms.false)
                self._add(longer_accepting, first, edge.target, terms.and_(has_accepted, edge.is_open))
        self.updates |= {bit: longer.get(pair, terms.false) for pair, bit in ways.items()}
        self.updates |= {bit: longer_accepting.get(pair, terms.false) for pair, bit in accepting.items()}

        entries = [self._bit("never.entry") for _ in self._is_at]
        opening = dict(zip(entries, self._is_at, strict=True)) | dict.fromkeys(accepting.values(), terms.false)
        opening |= {bit: terms.boolean(first == last) for (first, last), bit in ways.items()}
        self.seam = Seam(self.variables, (), opening, self._accepts_laps(entries, ways, accepting))
