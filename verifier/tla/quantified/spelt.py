"""Expressions that no one wrote, each with a text, so that a report can show them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from verifier.core.source import Location, Source
from verifier.tla import syntax as s
from verifier.tla.display import format_value
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.values import TRUE, Value

_FORMS = {
    Op.INT: "Int",
    Op.IN: "{} \\in {}",
    Op.CUP: "({} \\cup {})",
    Op.POWERSET: "(SUBSET {})",
    Op.UNION: "(UNION {})",
    Op.SEQ: "Seq({})",
    Op.FUNCTION_SET: "[{} -> {}]",
    Op.SET: "{{{}}}",
}


def place(text: str) -> Location:
    return Location(Source(Path("<inferred>"), text), 1)


def applying(op: Op, *operands: s.Expr) -> s.Expr:
    level = max((each.level for each in operands), default=Level.CONSTANT)
    return s.Builtin(place(_FORMS[op].format(*(each.text for each in operands))), level, op, operands)


def literal(value: Value) -> s.Expr:
    return s.Literal(place(format_value(value)), Level.CONSTANT, value)


def variable(declared: s.Variable) -> s.Expr:
    return s.VariableRef(place(declared.name), Level.STATE, declared)


def tuples(factors: Sequence[s.Expr]) -> s.Expr:
    text = " \\X ".join(each.text for each in factors)
    return s.Builtin(place(f"({text})"), Level.CONSTANT, Op.PRODUCT, tuple(factors))


def records(fields: Sequence[tuple[str, s.Expr]]) -> s.Expr:
    text = ", ".join(f"{name} : {each.text}" for name, each in fields)
    return s.Record(place(f"[{text}]"), Level.CONSTANT, tuple(fields), is_set=True)


def image(body: s.Expr, bindings: Sequence[s.Binding]) -> s.Expr:
    domains = [each.domain for each in bindings if each.domain]
    names = (", ".join(name.name for name in each.names) for each in bindings)
    text = ", ".join(f"{name} \\in {domain.text}" for name, domain in zip(names, domains, strict=False))
    level = max(each.level for each in (body, *domains))
    return s.Quantified(place(f"{{{body.text} : {text}}}"), level, Binder.MAP, tuple(bindings), body)


def anything() -> s.Expr:
    binding = s.Binding((s.Parameter("value"),), False, None)
    return s.Quantified(place("(any value)"), Level.CONSTANT, Binder.FILTER, (binding,), literal(TRUE))


def partial_functions(keys: s.Expr, values: s.Expr) -> s.Expr:
    name = s.Parameter("keys")
    functions = applying(Op.FUNCTION_SET, s.ParameterRef(place(name.name), Level.CONSTANT, name), values)
    return applying(Op.UNION, image(functions, [s.Binding((name,), False, applying(Op.POWERSET, keys))]))


def labelled(label: str, expr: s.Expr) -> s.Expr:
    return s.Labelled(expr.location, expr.level, label, expr)
