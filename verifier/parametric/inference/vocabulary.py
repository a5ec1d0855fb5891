"""The words that mean the same in every instance: the sets that grow, and the landmarks in them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple, cast

from verifier.core.errors import InputError
from verifier.parametric.inference.instance import Instance
from verifier.tla.specification import Specification
from verifier.tla.values import Function, ModelValue, Value, pairs_of


class Named(NamedTuple):
    """A set as TLA+, and its members in the smaller instance."""

    text: str
    members: frozenset[Value]


class Line(NamedTuple):
    """The interval that an open integer spans."""

    indices: Named
    ends: dict[str, int]  # the first and the last, by their text
    pointers: dict[str, list[int]]  # the variables that move along it, with the places that they visit


class Vocabulary:
    """Two instances tell what grows from what only happens to have the same value in one."""

    def __init__(self, small: Instance, large: Instance, open_names: Sequence[str]) -> None:
        self._small, self._large = small, large
        constants = small.constants
        sets = [Named(name, value) for name, value in constants.items() if value and isinstance(value, frozenset)]
        self.sorts = [
            each
            for each in sets
            if each.text in open_names and all(isinstance(member, ModelValue) for member in each.members)
        ]
        sizes = [name for name in open_names if isinstance(constants.get(name), int)]
        self.line = next(filter(None, (self._line(size, sets) for size in sizes)), None)
        self.grounds = [*self.sorts, *([self.line.indices] if self.line else [])]
        self.families = [each for each in sets if self.ground_of(each)]
        self.landmarks = {
            name: value for name, value in constants.items() if any(value in sort.members for sort in self.sorts)
        }

    def ground_of(self, family: Named) -> Named | None:
        """The set of which all its members are subsets."""
        for ground in self.grounds:
            if all(isinstance(each, frozenset) and each <= ground.members for each in family.members):
                return ground
        return None

    def _line(self, size: str, sets: Sequence[Named]) -> Line | None:
        small, large = self._small, self._large
        domains = [
            frozenset(pairs_of(value))
            for state in small.states[:1]
            for value in state
            if isinstance(value, tuple | Function)
        ]
        intervals = []
        for text in [*(each.text for each in sets), f"1..{size}", f"0..({size} - 1)", f"0..{size}"]:
            members = small.model.value_of(text)
            grows = members and members != large.model.value_of(text)
            if grows and isinstance(members, frozenset) and all(isinstance(member, int) for member in members):
                intervals.append(Named(text, members))
        if not intervals:
            return None
        indices = max(intervals, key=lambda each: each.members in domains)
        numbers = sorted(cast("frozenset[int]", indices.members))
        past = numbers[-1] - cast("int", small.constants[size])
        last = f"({size} {'+' if past > 0 else '-'} {abs(past)})" if past else size
        pointers = {}
        for variable in small.specification.variables:
            few, many = ({state[variable.index] for state in each.states} for each in (small, large))
            if few != many and all(isinstance(value, int) for value in few):
                pointers[variable.name] = sorted(few)
        return Line(indices, {str(numbers[0]): numbers[0], last: numbers[-1]}, pointers)


def is_accepted(use: Callable[[str], object], text: str) -> bool:
    """Whether `use` takes the text. A guess may name a member of one instance only, or be beyond the encoding."""
    try:
        use(text)
    except InputError:
        return False
    return True


def unused_names(specification: Specification, letters: str) -> Iterator[str]:
    resolves = partial(is_accepted, specification.expression)
    names = (f"{letter}{number if number > 1 else ''}" for number in count(1) for letter in letters)
    return (name for name in names if not resolves(name) and resolves(f"\\A {name} \\in {{}} : TRUE"))
