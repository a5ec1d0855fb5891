"""A property as what must be true of initial states, of all states, of steps, and of whole runs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.core.errors import InputError
from verifier.core.properties import GoalKind
from verifier.tla import syntax as s
from verifier.tla.refinement import is_property
from verifier.tla.specification import Specification
from verifier.tla.syntax import Level, Op

_LEVELS = {GoalKind.STEP: Level.ACTION, GoalKind.TEMPORAL: Level.TEMPORAL}


def goals_of(specification: Specification, name: str) -> dict[GoalKind, s.Expr]:
    """Only the temporal goal has temporal operators. Soundness: every conjunct is in exactly one goal."""
    if name == specification.assumptions_name:
        return {}
    if name == specification.deadlock_name:
        assert specification.next
        return {GoalKind.DEADLOCK: s.Enabled(specification.next.location, Level.STATE, specification.next, frozenset())}
    whole = specification.expression(name)
    if whole.level <= Level.STATE and not is_property(specification, name):
        return {GoalKind.INVARIANT: whole}
    found = list(_split(whole))
    by_kind = {kind: [expr for of, expr in found if of is kind] for kind in GoalKind}
    return {kind: all_of(formulas) for kind, formulas in by_kind.items() if formulas}


def all_of(formulas: Sequence[s.Expr]) -> s.Expr:
    if len(formulas) == 1:
        return formulas[0]
    return s.Builtin(formulas[-1].location, max(each.level for each in formulas), Op.AND, tuple(formulas))


def _split(expr: s.Expr) -> Iterator[tuple[GoalKind, s.Expr]]:
    match expr:
        case s.Expr(level=Level.CONSTANT | Level.STATE):
            yield GoalKind.INITIAL, expr
        case s.Expr(level=Level.ACTION):
            raise InputError(
                "an action is not a property: to say that every step is A, write [][A]_vars", expr.location
            )
        case s.Builtin(op=Op.ALWAYS, arguments=(s.Subscripted(must_change=False) as step,)):
            yield GoalKind.STEP, step
        case s.Builtin(op=Op.ALWAYS, arguments=(s.Expr(level=Level.CONSTANT | Level.STATE) as predicate,)):
            yield GoalKind.INVARIANT, predicate
        case s.Builtin(op=Op.AND):
            for conjunct in expr.arguments:
                yield from _split(conjunct)
        case s.Labelled() | s.Let():
            yield from ((kind, replace(expr, level=_level(kind), body=body)) for kind, body in _split(expr.body))
        case s.Quantified(binder=s.Binder.FORALL) if all(
            binding.domain and binding.domain.level is Level.CONSTANT for binding in expr.bindings
        ):
            yield from ((kind, replace(expr, level=_level(kind), body=body)) for kind, body in _split(expr.body))
        # Levels inside a definition take its parameters to be constant, and a LET declares only its own definitions.
        case s.Call(definition=s.Definition(is_recursive=False, is_let=False)) if all(
            argument.level is Level.CONSTANT for argument in expr.arguments
        ):
            for kind, body in _split(expr.definition.body):
                yield kind, replace(expr, level=_level(kind), definition=replace(expr.definition, body=body))
        case _:
            yield GoalKind.TEMPORAL, expr


def _level(kind: GoalKind) -> Level:
    return _LEVELS.get(kind, Level.STATE)
