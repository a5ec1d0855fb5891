"""The definitions that look like properties, for a module that has no configuration to list them."""

from __future__ import annotations

from contextlib import suppress

from verifier.core.errors import LocatedError
from verifier.tla import syntax as s
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import reachable

_MOST_NAMED = 12
_TESTS = frozenset(
    [
        Op.NOT,
        Op.AND,
        Op.OR,
        Op.IMPLIES,
        Op.IFF,
        Op.EQ,
        Op.NE,
        Op.IN,
        Op.NOT_IN,
        Op.SUBSET_EQ,
        Op.LT,
        Op.LE,
        Op.GT,
        Op.GE,
    ]
)


def unconfigured(specification: Specification) -> str:
    """What to tell someone who ran a check and named nothing."""
    behaviour = filter(None, [specification.initial, specification.next, *specification.temporal])
    used = {part for formula in behaviour for part in reachable(formula)}
    found: dict[Level, list[str]] = {Level.STATE: [], Level.TEMPORAL: []}
    for name in specification.defined_names:
        with suppress(LocatedError):
            expr = specification.expression(name)
            body = expr.definition.body if isinstance(expr, s.Call) else expr
            if body not in used and name not in specification.properties and _is_claim(body):
                found[body.level].append(name)
    kinds = {"invariants": found[Level.STATE], "temporal properties": found[Level.TEMPORAL]}
    lists = [f"These look like {kind}: {_listed(names)}." for kind, names in kinds.items() if names]
    how = "Check one with -p NAME, or list them in a .cfg file." if lists else "Give a property with -p."
    checked = " and ".join(["deadlock", *specification.properties])  # an algorithm's options may ask for Termination
    verb = "were" if specification.properties else "was"
    return " ".join([f"there is no configuration, so only {checked} {verb} checked.", *lists, how])


def _listed(names: list[str]) -> str:
    more = f", and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _is_claim(body: Expr) -> bool:
    """A temporal formula with `[A]_v`, WF or SF in it is more likely to be a specification."""
    if body.level is Level.TEMPORAL:
        return not any(isinstance(part, s.Fair | s.Subscripted) for part in reachable(body))
    return body.level is Level.STATE and _is_test(body)


def _is_test(expr: Expr) -> bool:
    match expr:
        case s.Call():
            return not expr.definition.is_recursive and _is_test(expr.definition.body)
        case s.Let() | s.Labelled():
            return _is_test(expr.body)
        case s.Builtin(op=Op.IF):
            return any(map(_is_test, expr.arguments[1:]))
        case s.Case():
            return any(_is_test(value) for _, value in expr.arms)
        case s.Builtin():
            return expr.op in _TESTS
        case s.Quantified():
            return expr.binder in (Binder.FORALL, Binder.EXISTS)
    return isinstance(expr, s.Enabled)
