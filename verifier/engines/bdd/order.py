"""A variable order in which variables that are used together are near each other.

FORCE (Aloul, Markov and Sakallah, GLSVLSI 2003) moves each variable to the centre of the edges that it is in. All of this
is tuning.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from math import log2

from verifier.core.system import System
from verifier.core.terms import AND, Term
from verifier.core.walk import postorder

Edges = dict[tuple[int, ...], float]

FORCE_ROUNDS = 30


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


def _edges(system: System, supports: Supports) -> Edges:
    """One edge for all that a command involves, and one for each value that it stores."""
    weights: Counter[int] = Counter()
    for command in system.commands:
        weights[supports(command.guard, *command.updates, *command.updates.values())] += 1
        for variable, value in command.updates.items():
            weights[supports(variable, value)] += 1
    return {indices(mask): (1 + log2(count)) / mask.bit_count() for mask, count in weights.items() if mask & mask - 1}


def _cost(edges: Edges, order: Sequence[int]) -> float:
    position = _positions(order)
    return sum(
        weight * (max(places) - min(places))
        for edge, weight in edges.items()
        if (places := [position[v] for v in edge])
    )


def _positions(order: Sequence[int]) -> list[int]:
    position = [0] * len(order)
    for place, vertex in enumerate(order):
        position[vertex] = place
    return position


def _force(edges: Edges, order: list[int], rounds: int) -> list[int]:
    for _ in range(rounds):
        position = _positions(order)
        pull, total = [1e-9 * place for place in position], [1e-9] * len(order)
        for edge, weight in edges.items():
            share = weight / len(edge)
            centre = sum([position[vertex] for vertex in edge]) / len(edge) * share
            for vertex in edge:
                pull[vertex] += centre
                total[vertex] += share
        moved = sorted(order, key=lambda vertex: pull[vertex] / total[vertex])
        if moved == order:
            break
        order = moved
    return order


def _by_process(system: System, supports: Supports) -> list[int]:
    """Each variable with the process that uses it most; those that all use alike come first."""
    uses: list[Counter[str]] = [Counter() for _ in system.variables]
    for command in system.commands:
        mask = supports(command.guard, *command.updates, *command.updates.values())
        for index in indices(mask):
            written = system.variables[index] in command.updates
            uses[index][command.group] += (3 if written else 1) * 1000 // mask.bit_count()
    groups = {group: rank for rank, group in enumerate(dict.fromkeys(command.group for command in system.commands))}

    def home(index: int) -> int:
        top = uses[index].most_common(2)
        return -1 if not top or (len(top) == 2 and top[0][1] == top[1][1]) else groups[top[0][0]]

    return sorted(range(len(uses)), key=home)


def candidate_orders(system: System) -> list[list[Term]]:
    """Distinct orders of the state variables, the most promising first."""
    supports = Supports(system.variables)
    edges = _edges(system, supports)
    declared, grouped = list(range(len(system.variables))), _by_process(system, supports)
    rounds = max(2, min(FORCE_ROUNDS, 300_000 // (sum(map(len, edges)) + 1)))
    orders = [grouped, _force(edges, grouped, rounds), _force(edges, declared, rounds), declared]
    distinct = sorted(dict.fromkeys(map(tuple, orders)), key=lambda order: _cost(edges, order))
    return [[system.variables[index] for index in order] for order in distinct]


def with_inputs(system: System, order: Iterable[Term]) -> list[Term]:
    """Puts each input just above the first variable that it has to do with."""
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
