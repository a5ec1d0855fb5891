"""The actions that no run takes."""

from __future__ import annotations

from collections.abc import Callable

from verifier.core.vacuity import never_fires
from verifier.tla import syntax as s
from verifier.tla.structure import disjuncts
from verifier.tla.traversal import reachable


def idle_actions(relation: s.Expr, fires: Callable[[str], bool]) -> list[str]:
    """A warning for each action that never fires, neither by itself nor as a part of one that does."""
    found = disjuncts(relation)
    idle = {each.action: each.route[-1].location for each in found if each.route and not fires(each.action)}
    for each in found:
        if idle and fires(each.action):
            called = [part.definition for part in reachable(each.expr) if isinstance(part, s.Call)]
            for definition in (*each.route, *called):
                idle.pop(definition.name, None)
    return [never_fires(name, location) for name, location in idle.items()]
