"""Lets a given step be confirmed although it chooses from a set that is too large to run through, such as `Nat`.

Only some members are tried, so this serves only to find steps, and never to show that there is none.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable

from verifier.tla.interpreter import lazy
from verifier.tla.values import Value


class Witnesses:
    """The integers that a solver chose for the step in hand. They are hints: each is tested like any other member."""

    def __init__(self) -> None:
        self.integers: Collection[int] | None = None

    def members(self, values: lazy.Collection) -> Iterable[Value]:
        if self.integers is None or lazy.bound_of(values) <= lazy.SCAN_LIMIT:
            return lazy.members(values)
        return lazy.members(_narrowed(values, self.integers))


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
