"""Finds, by syntax alone, the set that each open constant is taken from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from verifier.tla import syntax as s
from verifier.tla.excerpts import Conjunct, conjuncts
from verifier.tla.quantified.operators import ON_NUMBERS, ON_SETS
from verifier.tla.syntax import Binder, Op
from verifier.tla.traversal import reachable
from verifier.tla.values import ModelValue


class Use(Enum):
    """What an open constant is taken to be when no ASSUME says so."""

    NUMBER = "is an integer"
    SET = "is any set, finite or not"


class Stated(NamedTuple):
    """The set that a conjunct puts an open constant in."""

    conjunct: Conjunct
    collection: s.Expr


def open_constants_in(expr: s.Expr) -> set[str]:
    return {part.name for part in reachable(expr) if isinstance(part, s.OpenConstant)}


def constant_types(assumptions: Sequence[Conjunct], others: Sequence[s.Expr]) -> dict[str, Stated | Use]:
    """For each open constant, the set that an assumption puts it in, or else the one way in which it is used."""
    found: dict[str, Stated] = {}

    def depends(collection: s.Expr, name: str) -> bool:
        mentioned = open_constants_in(collection)
        return name in mentioned or any(depends(found[each].collection, name) for each in mentioned & found.keys())

    for assumption in assumptions:
        for subject, collection in (*memberships(assumption.expr), *_equations(assumption.expr)):
            if isinstance(subject, s.OpenConstant) and not depends(collection, subject.name):
                found.setdefault(subject.name, Stated(assumption, collection))
    uses: dict[str, set[Use | None]] = {}
    formulas = [*(each.expr for each in assumptions), *(each.collection for each in found.values()), *others]
    for expr in set().union(*map(reachable, formulas)):
        for operand, use in _uses(expr):
            if isinstance(constant := named(operand), s.OpenConstant):
                uses.setdefault(constant.name, set()).add(use)
    only = {name: kinds.pop() for name, kinds in uses.items() if len(kinds) == 1}
    types: dict[str, Stated | Use] = {name: use for name, use in only.items() if use}
    types |= found
    return {name: types[name] for name in sorted(types)}


def named(expr: s.Expr) -> s.Expr:
    match expr:
        case s.Mapped():
            return named(expr.value)
        case s.Call(arguments=()) if not expr.definition.is_recursive:
            return named(expr.definition.body)
    return expr


def _is_model_value(expr: s.Expr) -> bool:
    return isinstance(meant := named(expr), s.Literal) and isinstance(meant.value, ModelValue)


def _applying(op: Op, operand: s.Expr) -> s.Expr:
    return s.Builtin(operand.location, operand.level, op, (operand,))


def memberships(expr: s.Expr) -> Iterator[tuple[s.Expr, s.Expr]]:
    """Yields pairs of an expression and a set, where `expr` implies that the expression is in the set."""
    match expr:
        case s.Builtin(op=Op.IN, arguments=(subject, collection)):
            yield named(subject), collection
        case s.Builtin(op=Op.SUBSET_EQ, arguments=(subject, collection)):
            yield from _within(subject, collection)
        case s.Builtin(op=Op.EQ, arguments=sides):
            for subject, collection in sides, sides[::-1]:
                if isinstance(union := named(subject), s.Builtin) and union.op is Op.CUP:
                    yield from _within(union, collection)
        case s.Quantified(binder=Binder.FORALL, bindings=(s.Binding(names=(name,), is_tuple=False, domain=domain),)):

            def is_bound(part: s.Expr) -> bool:
                return isinstance(part, s.ParameterRef) and part.parameter is name

            for member, collection in (pair for each in conjuncts(expr.body) for pair in memberships(each.expr)):
                if domain and is_bound(member) and not any(map(is_bound, reachable(collection))):
                    yield from _within(domain, collection)


def _within(small: s.Expr, large: s.Expr) -> Iterator[tuple[s.Expr, s.Expr]]:
    small = named(small)
    if isinstance(small, s.Builtin) and small.op is Op.CUP:
        for operand in small.arguments:
            yield from _within(operand, large)
    else:
        yield small, _applying(Op.POWERSET, large)


def _equations(expr: s.Expr) -> Iterator[tuple[s.Expr, s.Expr]]:
    if isinstance(expr, s.Builtin) and expr.op is Op.EQ:
        for subject, value in expr.arguments, expr.arguments[::-1]:
            yield named(subject), _applying(Op.SET, value)


def _uses(expr: s.Expr) -> list[tuple[s.Expr, Use | None]]:
    """How `expr` uses its operands. The use is None for one compared with a model value, since it may be one too."""
    match expr:
        case s.Builtin(op=Op.EQ | Op.NE) if any(map(_is_model_value, expr.arguments)):
            return [(argument, None) for argument in expr.arguments]
        case s.Builtin() if expr.op in ON_NUMBERS:
            return [(argument, Use.NUMBER) for argument in expr.arguments]
        case s.Builtin() if expr.op in ON_SETS:
            return [(argument, Use.SET) for argument in expr.arguments]
        case s.Builtin(op=Op.IN | Op.NOT_IN):
            return [(expr.arguments[1], Use.SET)]
        case s.Quantified():
            return [(binding.domain, Use.SET) for binding in expr.bindings if binding.domain]
        case s.Record(is_set=True):
            return [(collection, Use.SET) for _, collection in expr.fields]
    return []
