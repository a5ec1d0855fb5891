"""A variable order in which variables that are used together are near each other.

It keeps each process's variables together, under those that many share. No verdict depends on it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from verifier.core.system import System
from verifier.core.terms import AND, CONST, EQ, ITE, NOT, VAR, Term
from verifier.core.walk import postorder
from verifier.engines.bdd.tuning import BddTuning


class Supports:
    """The variables under each term, as a bit mask over their indices."""

    def __init__(self, variables: Sequence[Term]) -> None:
        self._masks = {variable: 1 << index for index, variable in enumerate(variables)}

    def __call__(self, *roots: Term) -> int:
        masks = self._masks
        for term in postorder(roots, masks):
            mask = 0
            for arg in term.args:
                mask |= masks[arg]
            masks[term] = mask
        result = 0
        for root in roots:
            result |= masks[root]
        return result


def indices(mask: int) -> tuple[int, ...]:
    found = []
    while mask:
        found.append((mask & -mask).bit_length() - 1)
        mask &= mask - 1
    return tuple(found)


def _unsigned(term: Term) -> Term:
    return term.args[0] if term.op is NOT else term


def _selector(variable: Term, value: Term) -> Term | None:
    """The test of the index, if the variable is an array element that is written at a computed index."""
    value = _unsigned(value)
    parts = [_unsigned(arg) for arg in value.args]
    if variable not in parts:
        return None
    tests = parts[0].args if value.op is ITE and parts[0].op is AND else parts
    return next((test for test in tests if test.op is EQ and test.args[0].op is VAR and test.args[1].op is CONST), None)


def first_order(system: System, tuning: BddTuning) -> list[Term]:
    """Saturation gains from commands that leave the top levels alone, so what nearly all of them use goes last."""
    order = by_process(system, tuning) if tuning.orders_by_process else list(system.variables)
    supports = Supports(order)
    masks = [supports(command.guard, *command.updates, *command.updates.values()) for command in system.commands]
    uses = Counter(order[index] for mask in masks for index in indices(mask))
    return sorted(order, key=lambda each: uses[each] > tuning.common_share * len(masks))


def by_process(system: System, tuning: BddTuning) -> list[Term]:
    """An order that puts each variable with the process that uses it most. Evenly shared variables come first."""
    supports = Supports(system.variables)
    position = {variable: index for index, variable in enumerate(system.variables)}
    selected: dict[Term, set[int]] = {}  # elements at the same index belong together
    for command in system.commands:
        tests = {v: test for v, value in command.updates.items() if (test := _selector(v, value))}
        if tuning.orders_by_index and len(set(tests.values())) > 1:
            for variable, test in tests.items():
                selected.setdefault(test, set()).add(position[variable])
    index_of = {index: test for test, elements in selected.items() for index in elements}
    uses: list[Counter[str]] = [Counter() for _ in system.variables]
    for command in system.commands:
        involved = indices(supports(command.guard, *command.updates, *command.updates.values()))
        spread = Counter(test.args[0] for test in {index_of[index] for index in involved if index in index_of})
        for index in involved:
            weight = 3000 if system.variables[index] in command.updates else 1000
            is_one_of_many = index in index_of and spread[index_of[index].args[0]] > 1
            uses[index][command.group] += 1 if is_one_of_many else weight // len(involved)
    for elements in selected.values():
        together = sum((uses[index] for index in elements), Counter[str]())
        for index in elements:
            uses[index] = uses[index] + together
    ranks = _ranks(list(dict.fromkeys(command.group for command in system.commands)), uses, tuning.partner_share)

    def home(index: int) -> int:
        top = uses[index].most_common(3)
        return -1 if not top or (len(top) == 3 and top[2][1] > top[0][1] * 0.6) else ranks[top[0][0]]

    return [system.variables[index] for index in sorted(range(len(uses)), key=home)]


def _ranks(groups: list[str], uses: Sequence[Counter[str]], partner_share: float) -> dict[str, int]:
    """Ranks the processes in their given order, but puts one that shares mostly with one partner after that partner."""
    shared: dict[str, Counter[str]] = {group: Counter() for group in groups}
    for counts in uses:
        if 1 < len(top := counts.most_common(4)) < 4:
            shared[top[0][0]][top[1][0]] += 1
            shared[top[1][0]][top[0][0]] += 1
    order: list[str] = []
    for group in groups:
        partner, count = (shared[group].most_common(1) or [("", 0)])[0]
        follows = partner in order and count > partner_share * shared[group].total() and len(shared[partner]) < 4
        order.insert(order.index(partner) + 1 if follows else len(order), group)
    return {group: rank for rank, group in enumerate(order)}


def with_inputs(system: System, order: Iterable[Term]) -> list[Term]:
    """The order with each input just above the first variable that shares an update or a guard's conjunct with it."""
    order = list(order)
    inputs = list(dict.fromkeys(name for command in system.commands for name in command.inputs))
    supports, everything = Supports([*order, *inputs]), (1 << len(order)) - 1
    places = dict.fromkeys(range(len(inputs)), len(order))
    for command in (command for command in system.commands if command.inputs):
        conjuncts = command.guard.args if command.guard.op is AND else (command.guard,)
        stored = [supports(variable, value) for variable, value in command.updates.items()]
        for mask in (*stored, *map(supports, conjuncts)):
            if mask & everything:
                for index in indices(mask >> len(order)):
                    places[index] = min(places[index], indices(mask & -mask)[0])
    ranked = [(place, 0, inputs[index]) for index, place in places.items()]
    ranked += [(place, 1, variable) for place, variable in enumerate(order)]
    return [variable for *_, variable in sorted(ranked, key=lambda row: row[:2])]
