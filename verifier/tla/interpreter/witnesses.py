"""Lets a given step be confirmed although it chooses from a set that is too large to run through, such as `Nat`.

Only some members are tried, so this serves only to find steps, and never to show that there is none.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Any

from verifier.core.model import State
from verifier.tla.interpreter import lazy
from verifier.tla.values import Value

MOST_LISTED = 200_000  # a solver's choice from a larger set of functions or sets comes as a hint of its own


class Witnesses:
    """The values that a solver chose for the step in hand. They are hints: each is tested like any other member."""

    def __init__(self) -> None:
        self._hints: Collection[Any] | None = None
        self.of_initial: dict[State, Collection[Any]] = {}  # the hints for each initial state that a solver found

    def use(self, hints: Collection[Any] | None) -> None:
        self._hints = hints

    def members(self, values: lazy.Collection) -> Iterable[Value]:
        hints, size = self._hints, lazy.bound_of(values)
        if hints is None or size <= MOST_LISTED:
            return lazy.members(values)
        if whole := frozenset(hint for hint in hints if type(hint) is not int and hint in values):
            return lazy.members(whole)
        numbers = [hint for hint in hints if type(hint) is int]
        return lazy.members(values if size <= lazy.SCAN_LIMIT else _narrowed(values, numbers))


def _narrowed(values: lazy.Collection, hints: Collection[int]) -> lazy.Collection:
    """A subset. It keeps one more member of each range, for a choice that the step does not depend on."""
    match values:
        case lazy.Range() if values.bound > lazy.SMALL:
            return frozenset(number for number in (values.low, *hints) if number in values)
        case lazy.Infinite() if values.kind is int:
            return frozenset(number for number in (0, *hints) if number in values)
        case lazy.Filtered():
            return lazy.Filtered(_narrowed(values.base, hints), values.keeps)
        case lazy.Product():
            return lazy.Product(values.fields, *(_narrowed(factor, hints) for factor in values.factors))
        case lazy.Functions():
            return lazy.Functions(values.domain, _narrowed(values.codomain, hints))
    return values
