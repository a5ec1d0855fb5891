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


def returning_steps(space: Space, relations: Sequence[Relation], states: Bdd) -> dict[Term, Bdd]:
    """Maps each variable that has an irreversible change among these states to its changes that can be reversed."""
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
    remaining = {}
    for variable, parts in changes.items():
        edges = manager.any(parts)
        returning = _returning(space, variable, edges)
        if (edges & ~returning).satisfiable():
            remaining[variable] = returning
    return remaining


def _returning(space: Space, variable: Term, edges: Bdd) -> Bdd:
    """The pairs of the variable's values that are in one strongly connected component of `edges`."""
    manager, levels = space.manager, space.levels(variable)
    now, then = manager.set_of(levels), manager.set_of(level + 1 for level in levels)
    lowered = manager.renaming((level + 1, manager.var(level)) for level in levels)
    raised = manager.renaming((level, manager.var(level + 1)) for level in levels)

    def closure(values: Bdd, forward: bool) -> Bdd:
        while True:
            if forward:
                more = values.apply_exists(AND, edges, now).substitute(lowered)
            else:
                more = values.substitute(raised).apply_exists(AND, edges, then)
            if (values | more) == values:
                return values
            values |= more

    returning, left = manager.false, edges.exists(then)
    while left.satisfiable():
        value = space.point(space.pick(left, [variable]))
        component = closure(value, True) & closure(value, False)
        returning |= component & component.substitute(raised)
        left &= ~component
    return returning
