"""The small instances that inference learns from."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain

from verifier.core.errors import InputError
from verifier.core.limits import Budget, Undecided
from verifier.parametric.inference.sorts import MOST_MEMBERS
from verifier.parametric.model import OpenModel
from verifier.parametric.sizes import CONFIGURED, Sizes, Values, smallest_first
from verifier.tla.model import TlaModel


def small_instances(model: OpenModel, budget: Budget) -> Iterator[tuple[TlaModel, int]]:
    """Instances that differ in every size and in their other constants, each with a horizon. The best come first."""
    found: set[object] = set()
    for values, seed, horizon in _wanted(model, lambda: len(found)):
        budget.seconds_left()
        with suppress(InputError):
            instance = model.instance(values, seed)
            sizes = (instance.value_of(name) for name in model.is_set)
            is_small = all(not isinstance(x, frozenset) or len(x) <= MOST_MEMBERS for x in sizes)
            if is_small and (key := (*instance.parameters.values(), horizon)) not in found:
                found.add(key)
                yield instance, horizon
    if not found:
        raise Undecided("the ASSUMEs allow no small instance to learn from")


def _wanted(model: OpenModel, found: Callable[[], int]) -> Iterator[tuple[Values, int, int]]:
    """Sizes, a seed for the other constants, and a horizon."""

    def all_of(size: int) -> Sizes:
        return dict.fromkeys(model.is_set, size)

    # Three variables can tell all the places in a short line apart, so a lemma may fit such lines by accident.
    larger = [
        (all_of(2) | {name: 4 if is_set else 6}, 0, 4)
        for name, is_set in sorted(model.is_set.items(), key=lambda x: x[1])
    ]
    has_others = len(model.open_constants) > len(model.is_set)
    yield from [
        (all_of(3), 0, 3),
        (all_of(2), 1, 5),
        (all_of(1), 0, 4),
        *larger[:1],
        (all_of(3) if has_others else all_of(2), 2, 2),
    ]
    if found() < 3:  # the ASSUMEs want more, or want the sizes to differ
        yield CONFIGURED, 0, 3
        others: Sequence[Sizes] = [
            x for x in smallest_first(model.specification, model.is_set) if min(x.values(), default=0) >= 0
        ]
        wanted = ((each, 0, 3 + place % 3) for place, each in enumerate(reversed(others)))
        yield from (each for each in wanted if found() < 6)
    yield from chain([(all_of(3), 3, 4), (all_of(4), 4, 3), (all_of(2), 0, 3)], larger[1:], [(CONFIGURED, 0, 3)])
