"""The steps that small instances take while a promise is not yet kept."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.core.errors import LocatedError
from verifier.core.limits import Budget
from verifier.core.model import State
from verifier.parametric.inference.formulas import NATURALS, Sort
from verifier.parametric.inference.samples import Sampled
from verifier.parametric.promises import Promise
from verifier.tla import syntax as s
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.values import TRUE, Value

MOST_CHOICES = 3  # of values for the promise's names, in one instance


class Waits(NamedTuple):
    """For one instance, and one value of each of the promise's names."""

    sample: Sampled
    values: tuple[Value, ...]
    states: list[State]
    steps: NDArray[np.intp]  # the places of the two states
    taken: NDArray[np.bool_]  # for each step and each fair action
    enabled: NDArray[np.bool_]  # for each state whose steps are all known, and each fair action
    keeps_cause: bool


def sorts_of_names(promise: Promise, sample: Sampled, members: dict[Sort, Sequence[Value]]) -> list[Sort] | None:
    """For each name, a sort that has all its values."""

    def fits(name: s.Parameter, sort: Sort) -> bool:
        def outside(binding: s.Binding) -> s.Expr | None:
            return _with(Op.MINUS, binding, frozenset(members[sort])) if binding.names == (name,) else binding.domain

        some = promise.closed(s.Literal(promise.cause.location, Level.CONSTANT, TRUE), Binder.EXISTS, outside)
        return sample.machine.evaluate(some) is not TRUE

    found = [next((x for x in members if x != NATURALS and fits(name, x)), None) for name in promise.names]
    return None if None in found else [each for each in found if each]


def _with(op: Op, binding: s.Binding, members: frozenset[Value]) -> s.Expr | None:
    domain = binding.domain
    return domain and s.Builtin(
        domain.location, domain.level, op, (domain, s.Literal(domain.location, Level.CONSTANT, members))
    )


def waits_in(
    sample: Sampled, promise: Promise, columns: Sequence[Sequence[Value]], most_states: int, budget: Budget
) -> Iterator[Waits]:
    """`promise` is the instance's own, and `columns` has the values of each of its names."""
    rows = list(product(*columns))
    for values in (rows[each] for each in dict.fromkeys([0, len(rows) - 1, len(rows) // 2][:MOST_CHOICES]) if rows):
        with suppress(LocatedError):
            if (found := _waits(sample, promise, values, most_states, budget)).states:
                yield found


def _waits(sample: Sampled, promise: Promise, values: tuple[Value, ...], most_states: int, budget: Budget) -> Waits:
    machine, given = sample.machine, dict(zip(promise.names, values, strict=True))

    def chosen(binding: s.Binding) -> s.Expr | None:
        return (
            _with(Op.CAP, binding, frozenset([given[binding.names[0]]]))
            if binding.names[0] in given
            else binding.domain
        )

    waiting, kept, *fair = (
        promise.closed(each, Binder.EXISTS, chosen)
        for each in (promise.waiting, promise.kept, *(each.taken for each in promise.fair_actions()))
    )
    starts = (each for each in islice(sample.varied_first, 20 * most_states) if machine.is_true(waiting, each, each))
    places: dict[State, int] = {}
    steps, taken, enabled, keeps_cause = [], [], list[list[bool]](), True
    pending: list[State] = []
    while len(enabled) < most_states:
        budget.seconds_left()
        # Runs are followed for a while, since P itself is seldom true in the states that come long after it.
        if (not pending or not len(enabled) % 8) and (start := next((x for x in starts if x not in places), None)):
            places[start] = len(places)
            pending.append(start)
        if not pending:
            break
        state = pending.pop()
        successors = [each for each in dict.fromkeys(move.state for move in machine.moves(state)) if each != state]
        marks = [[machine.is_true(each, state, successor) for each in fair] for successor in successors]
        enabled.append([any(each[place] for each in marks) for place in range(len(fair))])
        for successor, mark in zip(successors, marks, strict=True):
            if not machine.is_true(kept, state, successor) and sample.add(successor, state):
                if successor not in places:
                    places[successor] = len(places)
                    pending.append(successor)
                    keeps_cause &= machine.is_true(waiting, successor, successor)
                steps.append((places[state], places[successor]))
                taken.append(mark)
    is_taken, is_enabled = (np.array(each, np.bool_).reshape(len(each), len(fair)) for each in (taken, enabled))
    pairs = np.array(steps, np.intp).reshape(-1, 2)
    return Waits(sample, values, list(places), pairs, is_taken, is_enabled, keeps_cause)
