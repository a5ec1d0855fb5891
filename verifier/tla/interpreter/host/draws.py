"""RandomElement, and the module Randomization. The seed is fixed, so a check gives the same verdict each time."""

from __future__ import annotations

from random import Random

from verifier.core.errors import EvaluationError, Unsupported
from verifier.tla.display import abbreviated
from verifier.tla.interpreter import lazy
from verifier.tla.values import Value

_TRIES = 100  # for one member of a set that is too large to list


class Draws:
    def __init__(self) -> None:
        self.random = Random(0)

    def member(self, values: lazy.Collection) -> Value:
        is_even = isinstance(values, frozenset | lazy.Range)  # their own draws favour no member
        if is_even and (member := lazy.draw(values, self.random)) is not None:
            return member
        if not (drawn := self.subset(1, values)):
            raise EvaluationError("there is no random element of an empty set")
        return next(iter(drawn))

    def subset(self, size: int, values: lazy.Collection) -> frozenset[Value]:
        """The whole set, if it has no more members than that."""
        _require_count(size)
        if isinstance(values, frozenset) or values.bound <= max(lazy.SMALL, 2 * size):
            members = lazy.in_order(lazy.built(values))
            return frozenset(self.random.sample(members, min(size, len(members))))
        drawn: set[Value] = set()
        for _ in range(_TRIES * size):
            if len(drawn) < size and (member := self._draw(values)) is not None:
                drawn.add(member)
            if len(drawn) == size:
                break
        return frozenset(drawn) if len(drawn) == size else self.subset(size, values.build())

    def subsets_of_size(self, count: int, size: int, values: frozenset[Value]) -> frozenset[Value]:
        if not 0 <= size <= len(values):
            raise EvaluationError(f"subsets of a set of {len(values)} cannot have {size} members on average")
        return self._subsets(count, size / (len(values) or 1), values)

    def subsets_by_chance(self, count: int, probability: Value, values: frozenset[Value]) -> frozenset[Value]:
        try:
            chance = float(probability) if isinstance(probability, str) else -1
        except ValueError:
            chance = -1
        if not 0 <= chance <= 1:
            raise EvaluationError(f'expected a probability such as "0.5", but found {abbreviated(probability)}')
        return self._subsets(count, chance, values)

    def _subsets(self, count: int, chance: float, values: frozenset[Value]) -> frozenset[Value]:
        _require_count(count)
        members, draw = lazy.in_order(values), self.random.random
        return frozenset(frozenset(each for each in members if draw() < chance) for _ in range(count))

    def _draw(self, values: lazy.LazySet) -> Value | None:
        if isinstance(values, lazy.Powerset):  # its own `draw` takes all sizes equally often
            return next(iter(self._subsets(1, 0.5, lazy.built(values.base))))
        return lazy.draw(values, self.random)


def _require_count(count: int) -> None:
    if count < 0:
        raise EvaluationError(f"expected a natural number, but found {count}")
    if count > lazy.BUILD_LIMIT:
        raise Unsupported(f"a random set may have {lazy.BUILD_LIMIT:,} members")
