"""TLC's ToString depends on how a value was written: `1..3` stays a range, and a new record keeps its fields' order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from verifier.tla import syntax as s
from verifier.tla.syntax import Op


def as_written(value: s.Expr, is_sorted: bool = False) -> s.Expr | None:
    """An expression for `ToString(value)`, if its text decides the spelling. TLC sorts what a constant names."""

    def build(op: Op, *operands: s.Expr | str) -> s.Expr:
        parts = (s.Literal(value.location, s.Level.CONSTANT, x) if isinstance(x, str) else x for x in operands)
        return s.Builtin(value.location, value.level, op, tuple(parts))

    def joined(*pieces: s.Expr | str) -> s.Expr:
        return reduce(lambda left, right: build(Op.CONCAT, left, right), pieces[2:], build(Op.CONCAT, *pieces[:2]))

    def spelt(part: s.Expr) -> s.Expr:
        return as_written(part, is_sorted) or build(Op.TO_STRING, part)

    def listing(opening: str, items: Sequence[tuple[str, s.Expr]], closing: str) -> s.Expr:
        pieces: list[s.Expr | str] = []
        for label, item in items:
            pieces += [(", " if pieces else opening) + label, spelt(item)]
        return joined(*pieces, closing)

    match value:
        case s.Call(arguments=()) if not value.definition.is_recursive:
            is_constant = value.level is s.Level.CONSTANT and not value.definition.is_let
            return as_written(value.definition.body, is_sorted or is_constant)
        case s.Builtin(op=Op.IF, arguments=(condition, then, otherwise)):
            return build(Op.IF, condition, spelt(then), spelt(otherwise))
        case s.Case():
            arms = tuple((condition, spelt(arm)) for condition, arm in value.arms)
            return replace(value, arms=arms, other=value.other and spelt(value.other))
        case s.Let() | s.Labelled():
            return replace(value, body=spelt(value.body))
        case s.Builtin(op=Op.RANGE, arguments=(low, high)):
            ends = joined(build(Op.TO_STRING, low), "..", build(Op.TO_STRING, high))
            return build(Op.IF, build(Op.LE, low, high), ends, "{}")
        case s.Builtin(op=Op.TUPLE) if any(as_written(item, is_sorted) for item in value.arguments):
            return listing("<<", [("", item) for item in value.arguments], ">>")
        case s.Record(is_set=False) if not is_sorted:
            return listing("[", [(f"{name} |-> ", item) for name, item in value.fields], "]")
    return None
