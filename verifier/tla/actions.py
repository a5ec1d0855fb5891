"""The named actions of a next-state relation, by its syntax alone, so that none is missed for being plainly false."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verifier.core.source import Location
from verifier.core.vacuity import never_fires
from verifier.tla import syntax as s
from verifier.tla.traversal import reachable


def _leaves(expr: s.Expr, route: tuple[s.Definition, ...]) -> Iterator[tuple[tuple[s.Definition, ...], s.Expr]]:
    """Each disjunct, with the definitions that lead to it. The last of them names it."""
    match expr:
        case s.Builtin(op=s.Op.OR):
            for disjunct in expr.arguments:
                yield from _leaves(disjunct, route)
        case s.Let() | s.Labelled() | s.Quantified(binder=s.Binder.EXISTS):
            yield from _leaves(expr.body, route)
        case s.Call() if not expr.definition.is_recursive:
            yield from _leaves(expr.definition.body, (*route, expr.definition))
        case _:
            yield route, expr


def action_places(relation: s.Expr) -> dict[str, Location]:
    routes = [route for route, _ in _leaves(relation, ())]
    return dict((route[-1].name, route[-1].location) if route else ("Next", relation.location) for route in routes)


def action_names(relation: s.Expr) -> list[str]:
    return list(action_places(relation))


def idle_actions(relation: s.Expr, fires: Callable[[str], bool]) -> list[str]:
    """A warning for each action that never fires, neither by itself nor as a part of one that does."""
    leaves = list(_leaves(relation, ()))
    idle = {name for name in action_names(relation) if not fires(name)}
    for route, expr in leaves if idle else ():
        if fires(route[-1].name if route else "Next"):
            idle -= {definition.name for definition in route}
            idle -= {part.definition.name for part in reachable(expr) if isinstance(part, s.Call)}
    places = {route[-1].name: route[-1].location for route, _ in leaves if route}
    return [never_fires(name, location) for name, location in places.items() if name in idle]
