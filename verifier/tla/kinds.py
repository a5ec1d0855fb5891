"""Which plain values cannot be compared. TLA+ does not say whether `1 = "a"`, and TLC stops there.

TLC compares two values part by part, in their order: sizes first, then members, or keys and then values. The first
parts that differ decide, and the values *clash* if those are of different kinds. An untyped model value clashes with
nothing. On the left of `=`, a record also clashes with any function that has a key other than a string. An *outline* is
a quick way to rule clashes out: a bit for each kind that occurs at each place in a value.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache, reduce
from itertools import combinations
from operator import or_

from verifier.tla.values import Boolean, Function, ModelValue, Order, Value, pairs_of

_DEEPEST_PLACE = 6  # tuning: an outline does not tell deeper places apart...
_LAST_INDEX = 6  # ...or later items of a tuple
_SORTS: dict[type, Hashable] = {kind: kind for kind in (Boolean, int, str, frozenset, Function)} | {tuple: Function}


class Step(Enum):
    """From a value to a part. A field's name or a small index is a step too."""

    MEMBER = "member"
    KEY = "key"
    ITEM = "item"  # at any other key
    HAS_FIELD = "has field"  # whether a key is a string

    __hash__ = object.__hash__


ITEM_STEPS = (*range(1, _LAST_INDEX + 1), Step.ITEM)  # those to the items of a sequence


def step_at(key: Value) -> Hashable:
    return key if type(key) is str or (type(key) is int and 0 < key <= _LAST_INDEX) else Step.ITEM


def sort_of(value: Value) -> Hashable:
    """Its Python type, or for a model value: None, the letter of its type, or itself if a CHOOSE gave it."""
    if type(value) is ModelValue:
        return value.letter if value.avoids is None else value
    return _SORTS[type(value)]


def sorts_clash(one: Hashable, other: Hashable) -> bool:
    if one is None or other is None or one == other:
        return False
    if type(one) is ModelValue and type(other) is ModelValue:
        return one not in (other.avoids or ()) and other not in (one.avoids or ())
    return type(one) is not ModelValue and type(other) is not ModelValue


class Kinds:
    def __init__(self, order: Order) -> None:
        self.order = order
        self._bits: dict[tuple[tuple[Hashable, ...], Hashable], int] = {}  # by place and sort
        self.outline = lru_cache(maxsize=1 << 16)(self._outline)
        self.outline_of_members = lru_cache(maxsize=1 << 14)(self._outline_of_members)
        self.nested = lru_cache(maxsize=1 << 14)(self._nested)
        self.is_mixed = lru_cache(maxsize=1 << 14)(self._is_mixed)
        self.clash = lru_cache(maxsize=1 << 16)(self._clash)

    # Outlines. Values cannot clash unless the union of their outlines is mixed.

    def bit(self, sort: Hashable, place: tuple[Hashable, ...] = ()) -> int:
        return 0 if sort is None else self._bits.setdefault((place, sort), 1 << len(self._bits))

    def entry(self, key: Value, item: int) -> int:
        """What a key and the outline of its value add to the outline of a function."""
        of_key = self.bit(type(key) is str, (Step.HAS_FIELD,)) | self.nested(Step.KEY, self.outline(key))
        return of_key | self.nested(step_at(key), item)

    def _outline(self, value: Value) -> int:
        outline = self.bit(sort_of(value))
        if type(value) is frozenset:
            return outline | self.nested(Step.MEMBER, self.outline_of_members(value))
        if type(value) is tuple or type(value) is Function:
            for key, item in pairs_of(value).items():
                outline |= self.entry(key, self.outline(item))
        return outline

    def _outline_of_members(self, members: frozenset[Value]) -> int:
        return reduce(or_, map(self.outline, members), 0)

    def _places(self, outline: int) -> list[tuple[tuple[Hashable, ...], Hashable]]:
        return [place for place, bit in self._bits.items() if outline & bit]

    def _nested(self, step: Hashable, outline: int) -> int:
        return reduce(or_, [self.bit(sort, (step, *at)[:_DEEPEST_PLACE]) for at, sort in self._places(outline)], 0)

    def _is_mixed(self, outline: int) -> bool:
        sorts: dict[Hashable, list[Hashable]] = {}
        for place, sort in self._places(outline):
            sorts.setdefault(place, []).append(sort)
        return any(sorts_clash(*pair) for found in sorts.values() for pair in combinations(found, 2))

    def mixes_fields_and_keys(self, outline: int) -> bool:
        places = self._places(outline)
        return any((place, False) in places for place, sort in places if sort is True)

    # Exact answers

    def _parts(self, value: Value) -> Sequence[Value]:
        if type(value) is frozenset:
            return self.order.members(value)
        if type(value) is tuple or type(value) is Function:
            pairs = pairs_of(value)
            keys = self.order.members(frozenset(pairs))
            return [*keys, *map(pairs.__getitem__, keys)]
        return ()

    def is_record_against_other(self, a: Value, b: Value) -> bool:
        """A function that has the fields of one of the model's records is taken for one."""
        is_record = type(a) is Function and frozenset(a.pairs) in self.order.records
        return is_record and isinstance(b, tuple | Function) and any(type(key) is not str for key in pairs_of(b))

    def _clash(self, a: Value, b: Value, is_equation: bool = False) -> tuple[Value, Value] | None:
        """The parts at which a comparison stops, if it does."""
        if sort_of(a) != sort_of(b):
            return (a, b) if sorts_clash(sort_of(a), sort_of(b)) else None
        if is_equation and self.is_record_against_other(a, b):
            return a, b
        left, right = self._parts(a), self._parts(b)
        if len(left) != len(right):
            return None
        return next((self.clash(x, y, is_equation) for x, y in zip(left, right, strict=True) if x != y), None)

    def rivals(self, values: Iterable[Value]) -> Iterator[tuple[list[Value], list[Value]]]:
        """All clashes among these values, as pairs of groups: each member of one clashes with each of the other."""
        pending: list[list[tuple[Value, tuple[Value, ...]]]] = [[(value, (value,)) for value in values]]
        while pending:  # the values of a group are equal so far, and each has its parts that remain to be compared
            by_sort: dict[Hashable, list[Value]] = {}
            alike: dict[Hashable, list[tuple[Value, tuple[Value, ...]]]] = {}
            for value, (part, *rest) in pending.pop():
                by_sort.setdefault(sort_of(part), []).append(value)
                inside = self._parts(part)
                if inside or rest:
                    head = (sort_of(part), len(inside), None if inside else part)
                    alike.setdefault(head, []).append((value, (*inside, *rest)))
            yield from ((by_sort[p], by_sort[q]) for p, q in combinations(by_sort, 2) if sorts_clash(p, q))
            pending += [group for group in alike.values() if len(group) > 1]
