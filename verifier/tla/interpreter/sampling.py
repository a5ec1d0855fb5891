"""A quick, repeatable sample of reachable states, from which the compiler guesses its variables' layouts.

Breadth-first search covers the states near the start, and random walks reach the far ones. Work is counted, never
timed, so the same model always gives the same sample.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import TypeVar

from verifier.core.errors import LocatedError
from verifier.core.model import Move, State
from verifier.tla.interpreter import lazy
from verifier.tla.values import Function, Value

T = TypeVar("T")

_WIDTH = 24  # solutions taken from one search
_INITIAL_SEARCHES = 8
_WALK_STEPS = 150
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


class Sampler:
    def __init__(
        self,
        dice: Dice,
        initial: Callable[[], Iterator[Move]],
        moves: Callable[[State], Iterator[Move]],
        in_constraint: Callable[[State], bool],
    ) -> None:
        self._dice, self._initial, self._moves, self._in_constraint = dice, initial, moves, in_constraint
        self._work = 0
        self._is_inside: dict[State, bool] = {}  # every state seen
        self._frontier: deque[State] = deque()

    def run(self, budget: int, starts: Iterable[State]) -> Iterator[State]:
        self._dice.random.seed(0)
        self._dice.favourites = ()
        roots = [Move(state) for state in starts]
        for _ in range(_INITIAL_SEARCHES):
            if self._work < budget // 4 or not roots:
                roots += self._take(self._initial(), _WIDTH if len(roots) < _WIDTH else 1)
        yield from self._record(roots)
        walker, steps = None, 0
        while self._frontier and self._work < budget:
            yield from self._record(self._take(self._moves(self._frontier.popleft()), _WIDTH * 4))
            goal = min(budget, self._work + _WIDTH // 2)
            while self._work < goal and (walker is not None or self._frontier):
                if walker is None:
                    walker, steps = self._frontier[-1], 0
                found = [move for move in self._take(self._moves(walker), 2) if move.state != walker]
                found.sort(key=lambda move: move.state in self._is_inside)
                yield from self._record(found)
                steps += 1
                onward = (move.state for move in found if self._is_inside[move.state])
                walker = next(onward, None) if steps < _WALK_STEPS else None

    def _take(self, search: Iterator[Move], count: int) -> list[Move]:
        self._dice.choices = 0
        found: list[Move] = []
        try:
            for move in islice(search, count):
                found.append(move)
                self._work += 1 + _items(move.state) // _ITEMS_PER_UNIT
        except (LocatedError, _OutOfPatience):
            pass  # a sample may be incomplete, and the engines report what is undefined
        self._work += 1 + self._dice.choices // _CHOICES_PER_UNIT
        return found

    def _record(self, moves: Iterable[Move]) -> Iterator[State]:
        for state, _, allowed in moves:
            was_inside = self._is_inside.get(state)
            if not was_inside:
                try:
                    self._is_inside[state] = allowed and not _is_huge(state) and self._in_constraint(state)
                except LocatedError:
                    self._is_inside[state] = False
                if self._is_inside[state]:
                    self._frontier.append(state)
            if was_inside is None:
                yield state
