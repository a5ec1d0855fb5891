"""A rough profile of a value, by which the search for samples tells unusual states from ordinary ones."""

from __future__ import annotations

from collections.abc import Container, Hashable, Sequence
from math import inf
from typing import NamedTuple

from verifier.parametric.inference.facts import Facts, Kind, Path
from verifier.tla.values import Value

MOST_COUNTED = 3


class Profile(NamedTuple):
    height: float  # the size of the greatest number, which is infinite beyond the bound
    members: int  # a bit for each member of a sort that takes part
    counts: int  # for each argument of each sort of fact, how many values it has


class Census:
    def __init__(self, facts: Facts, members: Sequence[Hashable], allowed: Container[int]) -> None:
        self._facts, self._allowed = facts, allowed
        self._members = {member: 1 << number for number, member in enumerate(members)}
        self.initial: set[int] = set()  # the facts of one initial state, which count for nothing
        self._known: dict[int, tuple[float, int, int]] = {}
        self._bits: dict[tuple[Path, int, Hashable], int] = {}
        self._columns: dict[tuple[Path, int], int] = {}  # the bits of each argument's values

    def profile(self, path: Path, value: Value) -> Profile:
        height, members, bits = 0.0, 0, 0
        for fact in self._facts.of(path, value):
            own, named, more = self._known.get(fact) or self._of_fact(fact)
            height, members, bits = own if own > height else height, members | named, bits | more
        counts = 0
        for column in reversed(self._columns.values()):
            counts = 4 * counts + (min(own_bits.bit_count(), MOST_COUNTED) if (own_bits := bits & column) else 0)
        return Profile(height, members, counts)

    def _of_fact(self, fact: int) -> tuple[float, int, int]:
        (path, arguments), bits = self._facts.all[fact], 0
        numbers = [each for each in arguments if type(each) is int]
        height = max(map(abs, numbers), default=0) if all(each in self._allowed for each in numbers) else inf
        for place, each in enumerate(arguments or [None]) if path[-1].kind is not Kind.HAS_KEY else ():
            bits |= (bit := self._bits.setdefault((path, place, each), 1 << len(self._bits)))
            self._columns[path, place] = self._columns.get((path, place), 0) | bit
        named = sum({self._members.get(each, 0) for each in arguments})
        self._known[fact] = (0, 0, 0) if fact in self.initial else (height, named, bits)
        return self._known[fact]
