"""Sorts: the places between which values flow, or are compared, by unification (Steensgaard, POPL 1996).

A place is a variable's values, the indices of one of its dimensions, or a field of the channels that another may name.
A swap renames the values of a sort in all its places at once.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from verifier.promela import program as p
from verifier.promela.interpreter.runtime import cut

Place = Hashable
CHANNELS: Place = "channels"  # whatever their sorts, the numbers of channels are renamed in one way


class Index(NamedTuple):
    array: Place
    dimension: int
    length: int


class Field(NamedTuple):
    channel: Place
    number: int


class Sorts:
    def __init__(self) -> None:
        self._parents: dict[Place, Place] = {}
        self._declared: dict[Place, set[p.Type]] = {}
        self._types: dict[Place, set[p.Type]] = {}
        self._lengths: dict[Place, set[int]] = {}
        self._naming: set[Place] = set()  # the sorts of channels
        self.computed: set[Place] = set()  # the places that are given a value which is not from a `chan`

    def add(self, place: Place) -> None:
        self._parents.setdefault(place, place)

    def find(self, place: Place) -> Place:
        self.add(place)
        while (parent := self._parents[place]) != place:
            self._parents[place] = place = self._parents[parent]
        return place

    def unite(self, a: Place, b: Place) -> bool:
        """Whether they were apart."""
        a, b = self.find(a), self.find(b)
        self._parents[a] = b
        return a != b

    def declare(self, place: Place, kind: p.Type) -> None:
        self._declared.setdefault(place, set()).add(kind)
        self.add(place)

    def close(self) -> bool:
        """Ends the unification. Returns whether every channel is named only through `chan`s of its own sort."""
        fields, is_changing = [each for each in self._parents if isinstance(each, Field)], True
        while is_changing:
            first: dict[Field, Field] = {}
            pairs = ((each, first.setdefault(Field(self.find(each.channel), each.number), each)) for each in fields)
            is_changing = bool(sum(self.unite(*pair) for pair in pairs))
        for place, kinds in self._declared.items():
            self._types.setdefault(self.find(place), set()).update(kinds)
        for index in [each for each in self._parents if isinstance(each, Index)]:
            self._lengths.setdefault(self.find(index), set()).add(index.length)
        self._naming = naming = {
            sort for sort, kinds in self._types.items() if any(kind.name == "chan" for kind in kinds)
        }
        return all(len(self._types[sort]) == 1 for sort in naming) and naming.isdisjoint(map(self.find, self.computed))

    def of(self, place: Place) -> Place:
        """The sort under which the place's values are renamed."""
        sort = self.find(place)
        return CHANNELS if sort in self._naming else sort

    def may_swap(self, sort: Place, a: int, b: int) -> bool:
        """Whether each variable of the sort can hold both, and each of its arrays has both elements or neither."""
        sorts = self._naming if sort == CHANNELS else [sort]
        kinds = (kind for each in sorts for kind in self._types.get(each, ()))
        lengths = (length for each in sorts for length in self._lengths.get(each, ()))
        return all(fits([a, b], kind) for kind in kinds) and all((a < x) == (b < x) for x in lengths)

    def types_of(self, place: Place) -> set[p.Type]:
        """A variable's own type, or those that the channels give a field."""
        if not isinstance(place, Field):
            return self._declared[place]
        fields = (each for each in self._declared if isinstance(each, Field) and each.number == place.number)
        return {
            x for each in fields if self.find(each.channel) == self.find(place.channel) for x in self._declared[each]
        }


def fits(values: Iterable[int], kind: p.Type) -> bool:
    return all(cut(value, kind) == value for value in values)


def extremes(kind: p.Type) -> tuple[int, int]:
    low = -(1 << kind.bits - 1) if kind.signed else 0
    return low, low + (1 << kind.bits) - 1
