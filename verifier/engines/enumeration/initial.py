"""Lists the initial states a variable at a time, and drops a partial state once it falsifies the initial condition."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from verifier.core.errors import Unsupported
from verifier.core.limits import Budget
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.core.walk import Substitution, support
from verifier.engines.enumeration.arrays import Packing, Rows
from verifier.passes.slicing import conjuncts, pin_of

MAX_INITIAL_STATES = 2_000_000
MAX_WORK = 300_000  # substitutions


def _candidates(variable: Term, conditions: Iterable[Term]) -> Sequence[int]:
    """The values that can satisfy one of the conditions, and perhaps others."""
    values: set[int] = set()
    for condition in conditions:
        pins = (pin_of(part) for part in conjuncts(condition))
        if (value := next((pin[1] for pin in pins if pin and pin[0] is variable), None)) is None:
            return range(int(variable.lo), int(variable.hi) + 1)
        values.add(value)
    return sorted(values)


def initial_states(system: System, packing: Packing, budget: Budget) -> Rows:
    terms = system.terms
    if not set(support([system.initial])) <= system.primed.keys():
        raise Unsupported("the initial condition has inputs")
    # Partial states that leave the same condition on the other variables go on together.
    groups: dict[Term, Rows] = {system.initial: np.zeros((1, packing.words), np.uint64)}
    work = 0
    for variable in system.variables:
        extended: dict[Term, list[Rows]] = {}
        values = _candidates(variable, groups)
        work += len(groups) * len(values)
        if work > MAX_WORK or sum(map(len, groups.values())) > MAX_INITIAL_STATES:
            raise Unsupported("there are too many initial states to list")
        for value in values:
            budget.seconds_left()
            given = Substitution(terms, {variable: terms.constant_like(variable, value)})
            for condition, rows in groups.items():
                if (rest := given(condition)) is not terms.false:
                    extended.setdefault(rest, []).append(rows.copy())
                    packing.store(extended[rest][-1], variable, np.asarray(value))
        groups = {condition: np.concatenate(parts) for condition, parts in extended.items()}
    return groups.get(terms.true, np.zeros((0, packing.words), np.uint64))
