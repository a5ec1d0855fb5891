"""The parts of a resolved expression."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verifier.tla import syntax as s


def parts(expr: s.Expr) -> Sequence[s.Expr]:
    """The direct parts, in the order in which they are written. Bodies of definitions, a LET's too, are not parts."""
    match expr:
        case s.Builtin() | s.Call() | s.ParameterRef():
            return expr.arguments
        case s.Quantified() | s.RecursiveFunction():
            return [*(binding.domain for binding in expr.bindings if binding.domain), expr.body]
        case s.Lambda() | s.Let() | s.Labelled():
            return [expr.body]
        case s.Mapped():
            return [expr.value]
        case s.Record():
            return [value for _, value in expr.fields]
        case s.Except():
            return [expr.function, *expr.path, expr.value]
        case s.Case():
            return [*(part for arm in expr.arms for part in arm), *([expr.other] if expr.other else [])]
        case s.Subscripted():
            return [expr.action, expr.subscript]
        case s.Enabled():
            return [expr.action]
        case s.Fair():
            return [expr.enabled, expr.taken]
    return ()


def reachable(expr: s.Expr, enters: Callable[[s.Expr], bool] | None = None) -> set[s.Expr]:
    """Every part of `expr` and of the definitions that it calls, but none within a part that `enters` rejects."""
    pending, seen = [expr], set()
    while pending:
        expr = pending.pop()
        if expr not in seen:
            seen.add(expr)
            if enters is None or enters(expr):
                pending += [*parts(expr), expr.definition.body] if isinstance(expr, s.Call) else parts(expr)
    return seen
