"""The parts of a resolved expression."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from verifier.core.source import Location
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
        case s.Composed():
            return [expr.first, expr.second]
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


def defined_at(expr: s.Expr) -> Location:
    """Where a name is defined, which says more than the configuration or the option that mentions it."""
    return expr.definition.location if isinstance(expr, s.Call) and not expr.arguments else expr.location


def spans_step(expr: s.Expr) -> bool:
    """Whether this part itself looks at the next state."""
    is_shift = isinstance(expr, s.Builtin) and expr.op in (s.Op.PRIME, s.Op.UNCHANGED)
    return is_shift or isinstance(expr, s.Subscripted | s.Enabled | s.Composed)


class Closedness:
    """Tells which expressions mention no parameter that they do not bind."""

    def __init__(self) -> None:
        self._free: dict[s.Expr, frozenset[s.Parameter]] = {}

    def is_closed(self, expr: s.Expr) -> bool:
        return not self.free_in(expr)

    def free_in(self, expr: s.Expr) -> frozenset[s.Parameter]:
        if expr not in self._free:
            self._free[expr] = frozenset([s.Parameter("itself")])  # a recursive LET counts as open
            free = set[s.Parameter]().union(*map(self.free_in, parts(expr)))
            match expr:
                case s.ParameterRef():
                    free.add(expr.parameter)
                case s.Call() if expr.definition.is_let:
                    free |= self.free_in(expr.definition.body).difference(expr.definition.parameters)
                case s.Quantified() | s.RecursiveFunction():
                    free.difference_update(name for binding in expr.bindings for name in binding.names)
                    free.difference_update([expr.itself] if isinstance(expr, s.RecursiveFunction) else [])
                case s.Lambda():
                    free.difference_update(expr.parameters)
                case s.Except():
                    free.discard(expr.old)
            self._free[expr] = frozenset(free)
        return self._free[expr]
