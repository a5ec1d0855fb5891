"""A statement without temporal operators, as hypotheses and a goal.

Soundness: wherever the statement is false, the hypotheses are true and the goal is false.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from verifier.tla import syntax as s
from verifier.tla.excerpts import all_of
from verifier.tla.quantified import spelt
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import Closedness, reachable

_ON_SETS = (Op.SEQ, Op.POWERSET, Op.FUNCTION_SET, Op.SUBSET_EQ, Op.CUP, Op.CAP, Op.MINUS, Op.IS_FINITE_SET)
_ANY_SET = spelt.applying(Op.POWERSET, spelt.anything())


class Sequent(NamedTuple):
    of_state: list[s.Expr]  # and of constants
    of_step: list[s.Expr]  # what may give the next state comes first
    goal: s.Expr


def sequent_of(statement: s.Expr) -> Sequent:
    hypotheses: list[s.Expr] = []
    goal = _with_sets(statement)
    while isinstance(goal, s.Builtin) and goal.op is Op.IMPLIES:
        hypotheses += _factors(goal.arguments[0])
        goal = goal.arguments[1]
    hypotheses += filter(Closedness().is_closed, _inner_premises(goal))
    of_step = sorted((each for each in hypotheses if each.level > Level.STATE), key=is_primed)
    if all(map(is_primed, of_step)) and (witnessed := _witnessed(goal)) and witnessed.level > Level.STATE:
        of_step.insert(0, witnessed)
    return Sequent([each for each in hypotheses if each.level <= Level.STATE], of_step, goal)


def _with_sets(expr: s.Expr) -> s.Expr:
    """A new constant with no bound ranges over sets if it is used as one. In TLA+ every value is a set."""
    match expr:
        case s.Quantified(binder=Binder.FORALL):
            used = {each.parameter for each in _sets_in(expr) if isinstance(each, s.ParameterRef)}
            bindings = tuple(
                replace(each, domain=_ANY_SET) if not each.domain and used.issuperset(each.names) else each
                for each in expr.bindings
            )
            return replace(expr, bindings=bindings, body=_with_sets(expr.body))
        case s.Builtin(op=Op.IMPLIES, arguments=(premise, rest)):
            return replace(expr, arguments=(premise, _with_sets(rest)))
    return expr


def _sets_in(expr: s.Expr) -> Iterator[s.Expr | None]:
    for part in reachable(expr):
        if isinstance(part, s.Quantified):
            yield from (each.domain for each in part.bindings)
        elif isinstance(part, s.Builtin):
            yield from part.arguments if part.op in _ON_SETS else part.arguments[1:] * (part.op in (Op.IN, Op.NOT_IN))


def is_primed(expr: s.Expr) -> bool:
    return isinstance(expr, s.Builtin) and expr.op is Op.PRIME


def _factors(expr: s.Expr) -> Iterator[s.Expr]:
    if isinstance(expr, s.Builtin) and expr.op is Op.AND:
        yield from (factor for each in expr.arguments for factor in _factors(each))
    else:
        yield expr


def _inner_premises(expr: s.Expr) -> Iterator[s.Expr]:
    match expr:
        case s.Quantified(binder=Binder.FORALL):
            yield from _inner_premises(expr.body)
        case s.Builtin(op=Op.IMPLIES, arguments=(premise, rest)):
            yield from _factors(premise)
            yield from _inner_premises(rest)


def _witnessed(expr: s.Expr) -> s.Expr | None:
    """That the premises under the quantifiers are true for some values."""
    match expr:
        case s.Quantified(binder=Binder.FORALL) if inner := _witnessed(expr.body):
            level = max([inner.level, *(each.domain.level for each in expr.bindings if each.domain)])
            return replace(expr, binder=Binder.EXISTS, body=inner, level=level)
        case s.Builtin(op=Op.IMPLIES, arguments=(premise, rest)):
            return all_of([premise, *filter(None, [_witnessed(rest)])])
    return None
