"""Runs a search once for each branch, so that an undefined branch does not hide the steps beside it.

A branch is one alternative at each disjunction, `\\E` and `x' \\in S` of an action. A state predicate is one test,
however it is written. Each run starts from the top, so this is only for states in which something is undefined.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, TypeVar

from verifier.core.errors import EvaluationError
from verifier.tla.interpreter import lazy
from verifier.tla.interpreter.sampling import Dice
from verifier.tla.values import Value

T = TypeVar("T")


class Branches(Dice):
    """Dice that give each choice one alternative, and count through all combinations like an odometer."""

    def __init__(self, members: Callable[[lazy.Collection], Iterable[Value]]) -> None:
        super().__init__()
        self._members = members
        self._taken: list[int] = []  # the index of the alternative at each choice on the way
        self._has_more: list[bool] = []  # for the choices that the run in hand has made

    def defined(self, search: Callable[[], Iterable[T]]) -> list[T]:
        """What a search with these dice finds on the branches that are defined."""
        found: list[T] = []
        self._taken = []
        while True:
            self._has_more = []
            with suppress(EvaluationError):
                found += list(search())
            while self._has_more and not self._has_more[-1]:
                self._has_more.pop()
            if not self._has_more:
                return found
            del self._taken[len(self._has_more) :]
            self._taken[-1] += 1

    def shuffled(self, items: Sequence[T]) -> Iterator[T]:
        return self._one_of(items)

    def some_members(self, values: lazy.Collection) -> Iterator[Value]:
        return self._one_of(self._members(values))

    def _one_of(self, alternatives: Iterable[Any]) -> Iterator[Any]:
        if len(self._taken) == len(self._has_more):
            self._taken.append(0)
        index = self._taken[len(self._has_more)]
        this_and_next = list(islice(alternatives, index, index + 2))
        self._has_more.append(len(this_and_next) > 1)
        return iter(this_and_next[:1])
