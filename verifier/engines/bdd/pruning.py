"""Finds steps that lie on no cycle, by looking at one variable at a time.

On a cycle each variable returns to its value. So a step that takes one to a value from which it never comes back
is on none. Protocols mostly make progress, and this removes in a few rounds what a fixpoint would peel off one
layer at a time.
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.terms import Term
from verifier.engines.bdd.relations import Relation
from verifier.engines.bdd.space import Space
from verifier.solvers.bdd import AND, Bdd


def one_way_changes(space: Space, relations: Sequence[Relation], states: Bdd) -> dict[Term, Changes]:
    """The changes from these states of each variable that has an irreversible one."""
    manager = space.manager
    changes: dict[Term, list[Bdd]] = {}
    for relation in relations:
        unwritten = manager.all_but(level + side for level in relation.written_levels for side in (0, 1))
        steps = states.apply_exists(AND, relation.pairs, unwritten)
        for variable in relation.written:
            if len(space.levels(variable)) <= space.tuning.pruned_bits:
                others = manager.all_but(level + side for level in space.levels(variable) for side in (0, 1))
                changes.setdefault(variable, []).append(steps.exists(others))
        space.pause()
    found = {variable: Changes(space, variable, manager.any(parts)) for variable, parts in changes.items()}
    return {variable: each for variable, each in found.items() if each.one_way.satisfiable()}


class Changes:
    """A graph on one variable's values."""

    def __init__(self, space: Space, variable: Term, edges: Bdd) -> None:
        self._space, self._variable, self._edges = space, variable, edges
        manager, levels = space.manager, space.levels(variable)
        self._now, self._then = manager.set_of(levels), manager.set_of(level + 1 for level in levels)
        self._lowered = manager.renaming((level + 1, manager.var(level)) for level in levels)
        self._raised = manager.renaming((level, manager.var(level + 1)) for level in levels)
        self.returning = manager.false  # the pairs of values that are in one strongly connected component
        left = edges.exists(self._then)
        while left.satisfiable():
            value = space.point(space.pick(left, [variable]))
            component = self._closure(value, True) & self._closure(value, False)
            self.returning |= component & component.substitute(self._raised)
            left &= ~component
        self.one_way = edges & ~self.returning

    def is_one_way(self, old: int, new: int) -> bool:
        space, variable = self._space, self._variable
        return (self.one_way & space.point({variable: old}) & space.point({variable: new}, is_next=True)).satisfiable()

    def following(self, value: int) -> Bdd:
        """The value, and those that it can come to be."""
        return self._closure(self._space.point({self._variable: value}), True)

    def _closure(self, values: Bdd, forward: bool) -> Bdd:
        while True:
            if forward:
                more = values.apply_exists(AND, self._edges, self._now).substitute(self._lowered)
            else:
                more = values.substitute(self._raised).apply_exists(AND, self._edges, self._then)
            if (values | more) == values:
                return values
            values |= more
