"""A set of states as a term, with one choice for each place where its diagram enters a variable."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.bdd.space import Space
from verifier.solvers.bdd import Bdd

MAX_RUNS = 100_000  # a few nodes can split a wide integer into very many runs of values


def as_term(system: System, space: Space, states: Bdd) -> Term | None:
    """A term that, within the variables' ranges, is true of exactly these states. None if it would be too large."""
    terms, manager = system.terms, space.manager
    owner = {level: variable for variable in system.variables for level in space.levels(variable)}
    results = {manager.true: terms.true, manager.false: terms.false}
    stack, runs_left = [states], MAX_RUNS
    while stack:
        if (node := stack[-1]) in results:
            stack.pop()
            continue
        variable = owner[node.node_var() or 0]
        runs: list[tuple[int, Bdd]] = []  # the greatest value that leads to each child
        for last, child in _runs(node, list(space.levels(variable)), int(variable.lo), int(variable.hi)):
            if (runs_left := runs_left - 1) < 0:
                return None
            if runs and runs[-1][1] == child:
                runs.pop()
            runs.append((last, child))
        if waiting := [child for _, child in runs if child not in results]:
            runs_left += len(runs)
            stack += waiting
        elif variable.is_bool:
            results[node] = terms.ite(variable, results[runs[-1][1]], results[runs[0][1]])
        else:
            results[node] = terms.select([(terms.le(variable, terms.integer(v)), results[c]) for v, c in runs])
    return results[states]


def _runs(node: Bdd, levels: list[int], least: int, most: int) -> Iterator[tuple[int, Bdd]]:
    """Splits the values `least..most`, whose bits are on `levels`, into runs. Yields each run's end and child node."""
    if least > most:
        return
    if node.node_var() not in levels:
        yield min(least + 2 ** len(levels) - 1, most), node
        return
    *lower, top = levels
    high, low = (node.node_var() == top and node.cofactors()) or (node, node)
    yield from _runs(low, lower, least, most)
    yield from _runs(high, lower, least + 2 ** len(lower), most)
