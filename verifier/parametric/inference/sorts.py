"""The sets that lemmas quantify over. Several instances tell what grows from what only happens to be equal in one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import comb
from typing import cast

from verifier.core.limits import Undecided
from verifier.parametric.inference.constants import Constants
from verifier.parametric.inference.formulas import NATURALS, Family, Sort
from verifier.tla.values import ModelValue, Value, ordered

MOST_MEMBERS = 10  # of a sort in an instance
MOST_LISTED = 8  # numbers that are treated as names

Seen = Sequence[Collection[int]]  # the numbers that some place has held, for each instance
Sets = list[frozenset[Value]]  # one for each instance


class Sorts:
    def __init__(self, constants: Constants) -> None:
        self.constants = constants
        self.members: dict[Sort, list[list[Value]]] = {}  # in each instance
        self.of_atoms = self._of_atoms()
        spans = [text for size in constants.sizes for text in (f"1..{size}", f"0..({size} - 1)", f"0..{size}")]
        self.intervals = [each for text in (*constants.values, *spans) if (each := self._interval(text))]

    def _of_atoms(self) -> list[Sort]:
        """Sets of model values, and declared sets of strings. Of two that overlap, the smaller is a predicate."""
        declared = self.constants.declared
        found = {
            name: sets
            for name in self.constants.values
            if (sets := self.constants.sets(name)) and any(sets)
            if all(isinstance(x, ModelValue) or (type(x) is str and name in declared) for each in sets for x in each)
        }
        kept: dict[str, Sets] = {}
        for name in sorted(found, key=lambda name: (name not in declared, -sum(map(len, found[name])))):
            if not any(x & y for other in kept.values() for x, y in zip(found[name], other, strict=True)):
                if max(map(len, found[name])) > MOST_MEMBERS:
                    raise Undecided(f"{name} has more than {MOST_MEMBERS} members; leave it open with --any")
                kept[name] = found[name]
        sorts = {Sort(name): list(map(ordered, kept[name])) for name in found if name in kept}
        self.members |= sorts
        return list(sorts)

    def _interval(self, text: str) -> Sort | None:
        sets = self.constants.sets(text)
        if not sets or not 1 < max(map(len, sets)) <= MOST_MEMBERS:
            return None
        members = list(map(ordered, sets))
        if members in self.members.values() or not all(type(x) is int for each in sets for x in each):
            return None
        self.members[sort := Sort(text, is_numeric=True)] = members
        return sort

    def sort_of_atoms(self, place: int) -> dict[Value, Sort]:
        """For the instance at this place."""
        return {member: sort for sort in self.of_atoms for member in self.members[sort][place]}

    def numbers(self, interval: Sort) -> list[list[int]]:
        return cast("list[list[int]]", self.members[interval])

    def least(self, sort: Sort) -> int:
        return 0 if sort == NATURALS else min(each[0] for each in self.numbers(sort) if each)

    def of_numbers(self, seen: Seen) -> Sort | None:
        """The interval that a place's numbers keep to, or else Nat. None if they are a few, used like names."""
        if fits := {each: fit for each in self.intervals if (fit := self._fit(each, seen)) is not None}:
            return min(fits, key=fits.__getitem__)
        known = {number for each in seen for number in each}
        is_fixed = sum(set(each) == known for each in seen) * 2 > len(seen)
        return None if is_fixed and known <= self.constants.literals and len(known) <= MOST_LISTED else NATURALS

    def _fit(self, interval: Sort, seen: Seen) -> int | None:
        """How many numbers differ from the interval's, if the greatest moves with it and is at most one beyond."""
        pairs = [(set(own), x) for own, x in zip(seen, self.numbers(interval), strict=True) if own and x[1:]]
        if not pairs or any(min(own) < members[0] - 1 for own, members in pairs):
            return None
        past = Counter(over for over, _ in {(max(own) - members[-1], members[-1]) for own, members in pairs})
        if len({tuple(members) for _, members in pairs}) == 1:
            is_alike = max(past) == 0 and any(own >= set(members) for own, members in pairs)
        else:
            is_alike = abs(max(past)) <= 1 and past[max(past)] > 1
        return sum(len(own.symmetric_difference(members)) for own, members in pairs) if is_alike else None

    def reaching(self, sort: Sort, seen: Seen) -> Sort:
        """The sort, if no number lies beyond it, or else Nat. Those below it stand for no value, as -1 does."""
        least = self.least(sort)
        return sort if self.has_all(sort, [{x for x in each if x >= least} for each in seen]) else NATURALS

    def has_all(self, sort: Sort, seen: Sequence[Collection[Value]]) -> bool:
        if sort == NATURALS:
            return all(type(x) is int and x >= 0 for each in seen for x in each)
        return all(set(own) <= set(members) for own, members in zip(seen, self.members[sort], strict=True))

    def is_finite(self, sort: Sort) -> bool:
        return sort != NATURALS and self.constants.seems_finite(sort.text)

    def families(self, sorts: Sequence[Sort]) -> Mapping[Family, Sets]:
        """The named sets of subsets of these sorts, in each instance, and the majorities if the model counts."""
        constants, found = self.constants, dict[Family, Sets]()
        for sort in (each for each in sorts if each != NATURALS):
            wholes = list(map(frozenset, self.members[sort]))
            for name in constants.values:
                sets = constants.sets(name)
                if sets and any(sets) and sets not in found.values() and all(map(_is_of_subsets, sets, wholes)):
                    is_majority = name not in constants.open and all(map(_is_of_majorities, sets, wholes))
                    found[Family(sort, name, is_majority)] = sets
            if constants.is_counted and not any(each.sort == sort for each in found):
                found[Family(sort)] = [frozenset()] * len(wholes)
        return found


def _is_of_subsets(family: frozenset[Value], whole: frozenset[Value]) -> bool:
    return all(isinstance(each, frozenset) and each <= whole for each in family)


def _is_of_majorities(family: frozenset[Value], whole: frozenset[Value]) -> bool:
    sizes = [len(each) for each in family if isinstance(each, frozenset)]
    majorities = range(len(whole) // 2 + 1, len(whole) + 1)
    return set(sizes) <= set(majorities) and len(sizes) == sum(comb(len(whole), size) for size in majorities)
