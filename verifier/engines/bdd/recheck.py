"""Checks a set of reachable states again, in a fresh manager and by another method.

It must hold the initial states, be closed under every command, and miss the targets. Closure is tested by putting
each command's updates in place of its variables, which uses no relation, image or fixpoint. For a large set that
would take longer than the search, so it is tested by one step of relations that are built afresh.
"""

from __future__ import annotations

from collections.abc import Iterable

from verifier.core.errors import InternalFault
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.bdd.gates import TooLarge
from verifier.engines.bdd.relations import Transitions
from verifier.engines.bdd.space import Space
from verifier.solvers.bdd import Bdd

CHECKED_BY = "an inductive check of the reachable states, in a fresh BDD manager"


def recheck(
    system: System, found_in: Space, reached: Bdd, fresh: Space, bad: Iterable[Term], has_large_commands: bool = False
) -> None:
    (invariant,) = fresh.manager.copy_from(found_in.manager, [reached])
    if (fresh.where(fresh.in_range(system.variables), system.initial) & ~invariant).satisfiable():
        raise InternalFault("the reachable states lack an initial one")
    if (invariant & ~fresh.in_range(system.variables)).satisfiable():
        raise InternalFault("a reachable state is out of range")
    is_small = invariant.node_count() <= fresh.tuning.substituted_nodes and not has_large_commands
    try:
        leaves = (_leaves_by_substitution if is_small else _leaves_by_relations)(system, fresh, invariant)
    except TooLarge:
        leaves = _leaves_by_relations(system, fresh, invariant)
    if leaves:
        raise InternalFault("the reachable states are not closed under the model's steps")
    for case in fresh.may_meet(invariant, list(bad)):
        if (fresh.where(invariant, case) & fresh.in_range(system.inputs_of(case))).satisfiable():
            raise InternalFault("the reachable states include a bad one")


def _leaves_by_substitution(system: System, space: Space, invariant: Bdd) -> bool:
    for command in system.commands:
        taken = space.where(invariant, system.fires(command)) & space.in_range(command.inputs)
        stored = (zip(space.levels(v), space.stored(value, v), strict=True) for v, value in command.updates.items())
        updates = space.manager.renaming(pair for pairs in stored for pair in pairs)
        if taken.satisfiable() and (taken & ~invariant.substitute(updates)).satisfiable():
            return True
        space.pause()
    return False


def _leaves_by_relations(system: System, space: Space, invariant: Bdd) -> bool:
    return any((relation.after(invariant) & ~invariant).satisfiable() for relation in Transitions(space, system).all)
