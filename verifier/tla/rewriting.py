"""Building resolved expressions, and replacing their parts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace

from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import parts
from verifier.tla.values import Value


class Builder:
    """Makes expressions at one place, each with the level of its parts."""

    def __init__(self, at: Location) -> None:
        self.at = at

    def literal(self, value: Value) -> Expr:
        return s.Literal(self.at, Level.CONSTANT, value)

    def name(self, parameter: s.Parameter) -> Expr:
        return s.ParameterRef(self.at, Level.CONSTANT, parameter)

    def op(self, op: Op, *arguments: Expr) -> s.Builtin:
        return s.Builtin(self.at, Level.ACTION if op is Op.PRIME else _highest(arguments), op, arguments)

    def bind(self, binder: Binder, bindings: Iterable[s.Binding], body: Expr) -> s.Quantified:
        built = s.Quantified(self.at, Level.CONSTANT, binder, tuple(bindings), body)
        built.level = _highest(parts(built))
        return built

    def given(self, name: s.Parameter, value: Expr, formula: Expr) -> s.Quantified:
        """The formula, with a name for a value. Unlike a LET's name, this one keeps its value under a prime."""
        return self.bind(Binder.EXISTS, [s.Binding((name,), False, self.op(Op.SET, value))], formula)

    def call(self, definition: s.Definition, arguments: Sequence[Expr]) -> Expr:
        return s.Call(self.at, _highest([definition.body, *arguments]), definition, tuple(arguments))

    def let(self, definition: s.Definition, body: Expr) -> Expr:
        return s.Let(self.at, body.level, (definition,), body)


def _highest(exprs: Iterable[Expr]) -> Level:
    return max((each.level for each in exprs), default=Level.CONSTANT)


def change_parts(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Replaces each direct part of `expr` by what `change` gives for it, and returns `expr` itself."""
    changed = {part: change(part) for part in dict.fromkeys(parts(expr))}

    def updated(field: object) -> object:
        if isinstance(field, s.Binding):
            return replace(field, domain=field.domain and changed[field.domain])
        if isinstance(field, Expr):
            return changed[field]
        return tuple(map(updated, field)) if type(field) is tuple else field

    for field in fields(expr) if changed else ():
        setattr(expr, field.name, updated(getattr(expr, field.name)))
    return expr


def with_results(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """A copy with `change` applied to each part that may give the whole its value, such as the arms of an IF."""
    match expr:
        case s.Builtin(op=Op.IF):
            results: Sequence[Expr | None] = expr.arguments[1:]
        case s.Case():
            results = [*(value for _, value in expr.arms), expr.other]
        case s.Let() | s.Labelled():
            results = [expr.body]
        case _:
            return change(expr)
    return change_parts(replace(expr), lambda part: with_results(part, change) if part in results else part)
