"""The sampled states as structures, on which a lemma is tested before anything is built on it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from random import Random
from time import monotonic
from typing import NamedTuple, cast

from verifier.core.model import State
from verifier.parametric.inference.facts import Kind, Path, Step
from verifier.parametric.inference.formulas import (
    INTEGERS,
    NATURALS,
    Family,
    Formula,
    Holds,
    Not,
    Sort,
    Symbol,
    filled,
    symbols_in,
)
from verifier.parametric.inference.layout import Layout
from verifier.parametric.inference.samples import Sampled
from verifier.parametric.inference.sorts import Sorts
from verifier.parametric.inference.structures import Row, Rows, Structures
from verifier.tla.values import TRUE, Value
from verifier.tla.writing import Names

FIRST_CHUNK, CHUNK_GROWTH = 16, 5  # a false lemma seldom gets as far as the large chunks
LARGEST_CHUNK = 2000
EARLY_CHUNKS, MOST_WITNESSES = 3, 3


class Chunk(NamedTuple):
    sample: Sampled
    states: Sequence[State]
    structures: Structures


def facts_in(sample: Sampled, subjects: Sequence[str], states: Sequence[State]) -> dict[int, list[int]]:
    """For each fact about these expressions, the places of the states in which it is true."""
    places = defaultdict(list)
    for text in subjects:
        path, read = (Step(Kind.SUBJECT, (text,)),), sample.reader(text)
        for place, state in enumerate(states):
            for fact in () if (value := read(state)) is None else sample.facts.of(path, value):
                places[fact].append(place)
    return places


class Pool:
    def __init__(
        self,
        samples: Sequence[Sampled],
        sorts: Sorts,
        layout: Layout,
        families: Mapping[Family, Sequence[frozenset[Value]]],
        names: Names,
        derived: Sequence[str],
        seconds: float,
    ) -> None:
        """What needs the interpreter, as `derived` does, is tested on new states for only so many `seconds`."""
        self._quick = {x for x, source in layout.sources.items() if source.subject not in derived}
        self._sorts, self._layout, self._families, self._names = sorts, layout, families, names
        self.taken_for_true: set[Symbol] = set()
        self._random, self._members = Random(0), {each: self._members_in(each) for each in samples}
        chunks = [(depth, chunk) for each in samples for depth, chunk in enumerate(self._chunks(each))]
        self._all = [chunk for _, chunk in sorted(chunks, key=lambda each: each[0])]
        self._seconds, self._spent, self._reached = seconds, defaultdict[Symbol, float](float), Counter[Symbol]()
        self.early = [chunk.structures for depth, chunk in chunks if depth < EARLY_CHUNKS]
        self.first = [chunk.structures for depth, chunk in chunks if not depth]

    def _members_in(self, sample: Sampled) -> dict[Sort, Sequence[Hashable]]:
        seen = sample.facts.numbers
        members: dict[Sort, Sequence[Hashable]] = {sort: x[sample.place] for sort, x in self._sorts.members.items()}
        members[INTEGERS] = sorted(seen.union(range(sample.horizon + 1)))
        members[NATURALS] = sorted({*range(sample.horizon + 1), *(x for x in seen if x >= 0 and sample.allows(x))})
        return members

    def members(self, sample: Sampled, sort: Sort) -> Sequence[Value]:
        return cast("Sequence[Value]", self._members[sample][sort])

    def _chunks(self, sample: Sampled) -> Iterator[Chunk]:
        states, size = iter(sample.varied_first), FIRST_CHUNK
        while some := list(islice(states, size)):
            yield Chunk(sample, some, self.structures(sample, some))
            size = min(size * CHUNK_GROWTH, max(LARGEST_CHUNK, len(sample.states) // 8))

    def structures(self, sample: Sampled, states: Sequence[State]) -> Structures:
        @cache
        def by_path(subject: str) -> dict[Path, list[tuple[Row, list[int]]]]:
            found = defaultdict(list)
            for fact, places in facts_in(sample, [subject], states).items():
                found[sample.facts.all[fact].path].append((sample.facts.all[fact].arguments, places))
            return dict(found)

        def rows_of(symbol: Symbol) -> Rows:
            if symbol in self.taken_for_true:
                return {(): range(len(states))}
            if symbol not in self._layout.sources:
                return self._evaluated(sample, states, symbol)
            source = self._layout.source_of(symbol)
            facts = by_path(source.subject).get(source.path, ())
            return {row: places for arguments, places in facts if (row := source.row(arguments)) is not None}

        quorums = {family: cast("list[frozenset[Hashable]]", x[sample.place]) for family, x in self._families.items()}
        return Structures(len(states), self._members[sample], quorums, rows_of)

    def _evaluated(self, sample: Sampled, states: Sequence[State], symbol: Symbol) -> Rows:
        """By the interpreter. Where the symbol is undefined, it is taken for false."""
        read, rows = sample.reader(self._extension(sample, symbol)), defaultdict(list)
        for place, value in enumerate(map(read, states)):
            for row in value if isinstance(value, frozenset) else [()] * (value is TRUE):
                rows[row if len(symbol.sorts) != 1 else (row,)].append(place)
        return cast("Rows", rows)

    def _extension(self, sample: Sampled, symbol: Symbol) -> str:
        """The set of the arguments at which the symbol is true, or its truth if it has none."""
        names = list(islice((x for x in self._names.unused("x") if x not in symbol.binds), len(symbol.sorts)))
        naturals = "{" + ", ".join(map(str, self._members[sample][NATURALS])) + "}"
        domain = " \\X ".join(naturals if each == NATURALS else f"({each.text})" for each in symbol.sorts)
        bound, body = f"<<{', '.join(names)}>>" if names[1:] else "".join(names), filled(symbol.form, names)
        return f"{{{bound} \\in {domain} : {body}}}" if names else body

    def where(self, formula: Formula) -> tuple[Chunk, Sequence[int]] | None:
        """The first chunk that has states in which the formula is true, and their places."""
        slow = {each.plain for each in symbols_in(formula)} - self._quick
        for place, chunk in enumerate(self._all):
            new = [each for each in slow if self._reached[each] <= place]
            if place >= len(self.first) and any(self._spent[each] > self._seconds for each in new):
                break
            started, places = monotonic(), chunk.structures.states_where(formula)
            for each in new:
                self._spent[each] += monotonic() - started
                self._reached[each] = place + 1
            if len(places):
                return chunk, places.tolist()
        return None

    def seems_true(self, predicate: Symbol) -> bool:
        """At a glance."""
        return not any(len(each.states_where(Not(Holds(predicate)))) for each in self.first)

    def seems_defined(self, symbol: Symbol) -> bool:
        """At a glance."""
        first = self._all[: len(self.first)]
        return all(x.sample.reader(self._extension(x.sample, symbol))(x.states[0]) is not None for x in first)

    def witnesses(self, formula: Formula) -> Structures | None:
        """A few states in which the formula is true."""
        if not (found := self.where(formula)):
            return None
        chunk, places = found
        some = self._random.sample(places, min(len(places), MOST_WITNESSES))
        return self.structures(chunk.sample, [chunk.states[each] for each in some])
