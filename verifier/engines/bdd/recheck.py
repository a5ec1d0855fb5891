"""Checks a set of reachable states again, in a fresh manager and by another method.

It must hold the initial states, be closed under every command, and miss the targets. Closure is tested by putting
each command's updates in place of its variables, which uses no relation, image or fixpoint.
"""

from __future__ import annotations

from collections.abc import Iterable

from verifier.core.errors import InternalFault
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.core.walk import support
from verifier.engines.bdd.space import Space
from verifier.solvers.bdd import Bdd

CHECKED_BY = "an inductive check of the reachable states, in a fresh BDD manager"


def recheck(system: System, found_in: Space, reached: Bdd, fresh: Space, bad: Iterable[Term]) -> None:
    (invariant,) = fresh.manager.copy_from(found_in.manager, [reached])
    if (fresh.where(fresh.in_range(system.variables), system.initial) & ~invariant).satisfiable():
        raise InternalFault("the reachable states lack an initial one")
    if (invariant & ~fresh.in_range(system.variables)).satisfiable():
        raise InternalFault("a reachable state is out of range")
    for command in system.commands:
        taken = fresh.where(invariant, system.fires(command)) & fresh.in_range(command.inputs)
        stored = (zip(fresh.levels(v), fresh.stored(value, v), strict=True) for v, value in command.updates.items())
        updates = fresh.manager.renaming(pair for pairs in stored for pair in pairs)
        if taken.satisfiable() and (taken & ~invariant.substitute(updates)).satisfiable():
            raise InternalFault(f"the reachable states are not closed under {command.action}")
        fresh.pause()
    for case in bad:
        inputs = (variable for variable in support([case]) if variable not in system.primed)
        if (fresh.where(invariant, case) & fresh.in_range(inputs)).satisfiable():
            raise InternalFault("the reachable states include a bad one")
