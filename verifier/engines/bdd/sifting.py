"""Improves a variable order by sifting (Rudell, ICCAD 1993): whole variables, and then runs of them.

It works on a copy of a few functions in a manager of its own. Reordering in place would drag every other function
along, and empty the large cache at each move.
"""

from __future__ import annotations

from collections.abc import Sequence
from time import monotonic

from verifier.core.terms import Term
from verifier.engines.bdd.space import Space
from verifier.solvers.bdd import Bdd, Manager


def sifted(space: Space, functions: Sequence[Bdd], order: Sequence[Term], seconds: float) -> tuple[list[Term], float]:
    """A new order of the state variables, and how many times smaller it makes the first function."""
    until = monotonic() + min(seconds, space.budget.seconds_left())
    manager = Manager(space.manager.variables, 6, space.memory_gb)
    copies = manager.copy_from(space.manager, functions)
    before = copies[0].node_count()
    bits = {each: [level + side for level in sorted(space.levels(each)) for side in (0, 1)] for each in order}

    def size(candidate: list[Term]) -> int:
        return manager.reorder([bit for variable in candidate for bit in bits[variable]])

    best = list(order)
    least = size(best)
    for length in space.tuning.sifted_runs:
        for variable in best[::length]:
            place = best.index(variable)
            run, rest = best[place : place + length], best[:place] + best[place + length :]
            for way in (range(place - 1, -1, -1), range(place + 1, len(rest) + 1)):
                for index in way:
                    candidate = rest[:index] + run + rest[index:]
                    if monotonic() > until or (nodes := size(candidate)) > space.tuning.sifting_growth * least:
                        break
                    if nodes < least:
                        best, least = candidate, nodes
    size(best)
    return best, before / copies[0].node_count()
