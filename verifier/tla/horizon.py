"""A specification in which whatever runs through `Nat`, `Int` or `Seq(S)` stops at a horizon, so that it can be run.

Membership in those sets stays as it is. The result is another specification, which serves only to find candidates.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cache
from typing import Any

from verifier.core.results import Name
from verifier.tla import syntax as s
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import reachable

_INFINITE = (Op.NAT, Op.INT, Op.SEQ)
_OF_SETS = (Op.CUP, Op.POWERSET, Op.UNION, Op.PRODUCT, Op.FUNCTION_SET, Op.SET)


def within(specification: Specification, horizon: int, keeps_fairness: bool = False) -> Specification:
    """Numbers go from minus the horizon to the horizon, and sequences are no longer than it."""
    plain, initial = _Copier(horizon, Level.ACTION), _Copier(horizon, Level.STATE)

    def copied(expr: s.Expr, copier: _Copier = plain) -> s.Expr:
        found: s.Expr = copier.copy(expr)
        specification.levels.settle(copier.take_new())
        return specification.levels.annotate(found)

    @cache
    def expression(name: Name) -> s.Expr:
        return copied(specification.expression(name))

    return replace(
        specification,
        assumptions=(),
        initial=specification.initial and copied(specification.initial, initial),
        next=specification.next and copied(specification.next),
        temporal=tuple(map(copied, specification.temporal)) if keeps_fairness else (),
        constraints=tuple(map(copied, specification.constraints)),
        action_constraints=tuple(map(copied, specification.action_constraints)),
        symmetry="",
        view="",
        expression=expression,
    )


def needs_horizon(formulas: list[s.Expr]) -> bool:
    """Whether a binder runs through an infinite set."""
    bindings = (
        x for each in formulas for part in reachable(each) if isinstance(part, s.Quantified) for x in part.bindings
    )
    return any(is_infinite(each.domain) for each in bindings if each.domain)


def is_infinite(expr: s.Expr) -> bool:
    return any(isinstance(each, s.Builtin) and each.op in _INFINITE for each in reachable(expr, _is_not_a_test))


def _is_not_a_test(expr: s.Expr) -> bool:
    return not (isinstance(expr, s.Builtin) and expr.op in (Op.IN, Op.NOT_IN))


class _Copier:
    def __init__(self, horizon: int, assigning: Level) -> None:
        """`x \\in S` is taken for a choice where `x` is a variable of this level."""
        self._horizon, self._assigning = horizon, assigning
        self._definitions: dict[tuple[s.Definition, bool], s.Definition] = {}
        self._new: list[s.Definition] = []

    def take_new(self) -> list[s.Definition]:
        new, self._new = self._new, []
        return new

    def copy(self, part: Any) -> Any:
        match part:
            case tuple():
                return tuple(map(self.copy, part))
            case s.Definition():
                return self._definition(part, self.copy)
            case s.Quantified(binder=Binder.FILTER):  # it may be only tested
                return replace(
                    part, bindings=tuple(self._each_field(x) for x in part.bindings), body=self.copy(part.body)
                )
            case s.RecursiveFunction():
                return replace(part, body=self.copy(part.body))
            case s.Binding() if part.domain:
                return replace(part, domain=self.cut(part.domain))
            case s.Builtin(op=Op.IN | Op.SUBSET_EQ, arguments=(left, right)) if self._is_assigned(left):
                return replace(part, arguments=(self.copy(left), self.cut(right)))
            case s.Builtin(op=Op.EQ | Op.NE | Op.CARDINALITY | Op.SET | Op.TUPLE):
                return replace(part, arguments=tuple(map(self.cut, part.arguments)))
            case s.Expr():
                return self._each_field(part)
        return part

    def _each_field(self, part: Any) -> Any:
        return replace(part, **{each.name: self.copy(getattr(part, each.name)) for each in fields(part)})

    def _is_assigned(self, expr: s.Expr) -> bool:
        if isinstance(expr, s.Builtin) and expr.op is Op.PRIME:
            return isinstance(expr.arguments[0], s.VariableRef | s.Mapped)
        return self._assigning is Level.STATE and isinstance(expr, s.VariableRef | s.Mapped)

    def _definition(self, definition: s.Definition, work: Callable[[s.Expr], s.Expr]) -> s.Definition:
        if (key := (definition, work == self.cut)) not in self._definitions:
            self._definitions[key] = new = replace(definition)
            self._new.append(new)
            new.body = work(definition.body)
        return self._definitions[key]

    def cut(self, expr: s.Expr) -> s.Expr:
        """A copy of a set that is to be run through."""

        def build(op: Op, *arguments: s.Expr) -> s.Expr:
            return s.Builtin(expr.location, Level.CONSTANT, op, arguments)

        def up_to(first: int, last: int) -> s.Expr:
            return build(Op.RANGE, *(s.Literal(expr.location, Level.CONSTANT, each) for each in (first, last)))

        match expr:
            case s.Builtin(op=Op.NAT | Op.INT):
                return up_to(0 if expr.op is Op.NAT else -self._horizon, self._horizon)
            case s.Builtin(op=Op.SEQ):
                items, lengths = self.cut(expr.arguments[0]), range(self._horizon + 1)
                return build(Op.UNION, build(Op.SET, *(build(Op.FUNCTION_SET, up_to(1, n), items) for n in lengths)))
            case s.Builtin() if expr.op in _OF_SETS:
                return replace(expr, arguments=tuple(map(self.cut, expr.arguments)))
            case s.Builtin(op=Op.MINUS | Op.CAP, arguments=(left, right)):
                return replace(expr, arguments=(self.cut(left), self.copy(right)))
            case s.Record(is_set=True):
                return replace(expr, fields=tuple((name, self.cut(each)) for name, each in expr.fields))
            case s.Quantified(binder=Binder.FILTER):
                return replace(expr, bindings=self.copy(expr.bindings), body=self.copy(expr.body))
            case s.Call(definition=s.Definition(is_let=False, is_recursive=False)) if is_infinite(expr.definition.body):
                return replace(
                    expr, definition=self._definition(expr.definition, self.cut), arguments=self.copy(expr.arguments)
                )
        copied: s.Expr = self.copy(expr)
        return copied
