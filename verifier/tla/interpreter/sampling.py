"""The random choices of a search for states, and what a sample of them costs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import TypeVar

from verifier.core.errors import LocatedError
from verifier.core.model import Move, State
from verifier.core.sampling import Walks, sample
from verifier.tla.interpreter import lazy
from verifier.tla.values import Function, Value

T = TypeVar("T")

_WIDTH = 24  # solutions taken from one search
_INITIAL_SEARCHES = 8
_WALKS = Walks(work=12, steps=150)
_PATIENCE = 5000  # choices in one search
_CHOICES_PER_UNIT = 16  # a unit of work is one state, this many choices, or this many items in a state
_ITEMS_PER_UNIT = 64
_LARGEST_INTEGER = 2**256  # a state with a larger one is not explored: repeated squaring would fill the memory


class _OutOfPatience(Exception):
    pass


class Dice:
    """The random choices of a search, and the count of them."""

    def __init__(self) -> None:
        self.random = Random(0)
        self.choices = 0
        self.favourites: Sequence[int] = ()  # these are half of the draws from a large set that has any of them

    def rolled(self, search: Iterator[T], random: Random, favourites: Sequence[int]) -> Iterator[T]:
        """What a search with these dice finds, seeded from `random`, until it has made too many choices."""
        self.random.seed(random.random())
        self.choices, self.favourites = 0, favourites
        with suppress(_OutOfPatience):
            yield from search

    def shuffled(self, items: Sequence[T]) -> Iterator[T]:
        remaining = list(items)
        while remaining:
            self._count()
            index = int(self.random.random() * len(remaining))
            remaining[index], remaining[-1] = remaining[-1], remaining[index]
            yield remaining.pop()

    def some_members(self, values: lazy.Collection) -> Iterator[Value]:
        if isinstance(values, frozenset) or values.bound <= lazy.SMALL:
            yield from self.shuffled(lazy.in_order(lazy.built(values)))
            return
        is_numbers = isinstance(values, lazy.Range | lazy.Infinite)
        favourites = [number for number in self.favourites if is_numbers and number in values]
        for _ in range(_WIDTH):
            self._count()
            if favourites and self.random.random() < 0.5:
                yield self.random.choice(favourites)
            elif (value := lazy.draw(values, self.random)) is not None:
                yield value

    def _count(self) -> None:
        self.choices += 1
        if self.choices > _PATIENCE:
            raise _OutOfPatience


def _items(state: State) -> int:
    sized = (value.pairs if isinstance(value, Function) else value for value in state)
    return sum(len(value) for value in sized if isinstance(value, dict | tuple | frozenset))


def _is_huge(value: Value) -> bool:
    if type(value) is int:
        return abs(value) > _LARGEST_INTEGER
    if isinstance(value, Function):
        return any(map(_is_huge, value.pairs.values()))
    return isinstance(value, tuple) and any(map(_is_huge, value))


def sample_states(
    dice: Dice,
    moves: Callable[[State | None], Iterator[Move]],
    in_constraint: Callable[[State], bool],
    starts: Iterable[State],
    work: int,
) -> Iterator[State]:
    """Samples states. `moves` uses these dice to find the moves from a state or, given None, the initial states."""

    def some_moves(state: State | None, count: int) -> tuple[list[Move], int]:
        dice.choices, found = 0, []
        with suppress(LocatedError, _OutOfPatience):  # a sample may be incomplete
            for move in islice(moves(state), count):
                found.append(move)
        return found, 1 + dice.choices // _CHOICES_PER_UNIT + sum(1 + _items(m.state) // _ITEMS_PER_UNIT for m in found)

    dice.random.seed(0)
    dice.favourites, roots, spent = (), list(starts), 0
    for _ in range(_INITIAL_SEARCHES):
        if spent < work // 4 or not roots:
            found, more = some_moves(None, _WIDTH if len(roots) < _WIDTH else 1)
            roots, spent = roots + [move.state for move in found], spent + more
    return sample(roots, some_moves, work - spent, _WALKS, lambda at: not _is_huge(at) and in_constraint(at))
