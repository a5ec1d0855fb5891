"""Instances in which an open set shares members with another, holds a value that the model names, or holds sets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, product

from verifier.core.errors import Unsupported
from verifier.core.properties import GoalKind
from verifier.core.results import Name
from verifier.parametric.goals import goals_of
from verifier.parametric.model import SHARED, OpenModel
from verifier.parametric.sizes import Values
from verifier.parametric.witnesses import set_of
from verifier.tla.display import format_value
from verifier.tla.quantified.constants import Meetings
from verifier.tla.values import ModelValue

SIZES = (1, 2, 3)  # Tuning


def meetings_of(model: OpenModel, names: Sequence[Name]) -> Meetings:
    """What the model and these properties compare open members with, or might if there is no encoding."""
    specification = model.specification
    with suppress(Unsupported):
        goals = (goals_of(specification, name) for name in [*names, *model.type_invariants, *model.invariant_names])
        safety = [goal for each in goals for kind, goal in each.items() if kind is not GoalKind.TEMPORAL]
        return model.encoding().meetings(safety)
    sets = [name for name, is_set in model.is_set.items() if is_set]
    closed = [model.configured(name) for name in model.parameters if name not in model.open_constants]
    return Meetings(list(combinations(sets, 2)), list(product(sets, (c for c in closed if isinstance(c, ModelValue)))))


def overlapping(model: OpenModel, names: Sequence[Name]) -> Iterator[Values]:
    """Yields values in which open sets overlap or hold other values, smallest first. The ASSUMEs may forbid any."""
    meetings = meetings_of(model, names)
    paired = dict.fromkeys(name for pair in meetings.sets for name in pair)
    for size in SIZES:
        sizes, shared = dict.fromkeys(model.is_set, size), model.members(SHARED, size + 1)
        if paired:
            yield {**sizes, **dict.fromkeys(paired, set_of(shared[:size]))}
        for one, other in meetings.sets if size > 1 else ():
            yield {**sizes, one: set_of(shared[:size]), other: set_of(shared[1:])}
        for name, value in meetings.values:
            if isinstance(value, frozenset):
                for family in _families(model, name, size):
                    yield {**sizes, name: family}
            else:
                yield {**sizes, name: set_of([format_value(value), *model.members(name, size - 1)])}


def _families(model: OpenModel, name: str, size: int) -> Iterator[str]:
    """Yields the set of all subsets of each other open set, or `{{}}` if there is no other."""
    others = [model.members(other, size) for other, is_set in model.is_set.items() if is_set and other != name]
    for members in others or [[]]:
        yield set_of(set_of(some) for count in range(size + 1) for some in combinations(members, count))
