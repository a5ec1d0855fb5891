"""Expressions that no evaluator could work out as they are written, put in an equal form once for all of them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from verifier.tla import syntax as s
from verifier.tla.horizon import is_infinite
from verifier.tla.rewriting import Builder, change_parts, with_results
from verifier.tla.syntax import Binder, Expr, Op
from verifier.tla.traversal import reachable


class Restating:
    """Is told of expressions as they are made, and restates them once the definitions that they call are known."""

    def __init__(self) -> None:
        self._watched: list[s.Except | s.Builtin] = []
        self._compositions: dict[s.Composed, frozenset[s.Variable]] = {}

    def watch(self, expr: s.Except | s.Builtin) -> None:
        self._watched.append(expr)

    def watch_composition(self, expr: s.Composed, instance_variables: frozenset[s.Variable]) -> None:
        self._compositions[expr] = instance_variables

    def apply(self, definitions: Iterable[s.Definition]) -> None:
        for composed, variables in self._compositions.items():
            if not _are_only_renamed(variables, composed):
                what = "\\cdot in an instance whose variables are not mapped to distinct variables"
                composed.first = s.Refused(composed.location, composed.level, what)
        watched, self._watched, self._compositions = self._watched, [], {}
        for expr in watched:
            if isinstance(expr, s.Builtin):
                _compare_bases(expr)
        endless = {expr for expr in watched if isinstance(expr, s.Except) and _has_infinite_domain(expr.function)}

        def restated(expr: Expr) -> Expr:
            change_parts(expr, restated)
            return _pointwise(expr) if isinstance(expr, s.Except) and expr in endless else expr

        for definition in definitions if endless else ():
            definition.body = restated(definition.body)


def _named(expr: Expr) -> Expr:
    """What a name without arguments stands for."""
    seen = set()
    while isinstance(expr, s.Call) and not (expr.arguments or expr.definition.is_let or expr in seen):
        seen.add(expr)
        expr = expr.definition.body
    return expr


def _compare_bases(inclusion: s.Builtin) -> None:
    """`SUBSET S \\subseteq SUBSET T` becomes `S \\subseteq T`."""
    match [*map(_named, inclusion.arguments)]:
        case [s.Builtin(op=Op.POWERSET, arguments=(left,)), s.Builtin(op=Op.POWERSET, arguments=(right,))]:
            inclusion.arguments = left, right
            _compare_bases(inclusion)


def _has_infinite_domain(function: Expr, seen: frozenset[Expr] = frozenset()) -> bool:
    """A wrong answer costs only time, since the restatement is exact either way."""
    match function:
        case s.Call() if function not in seen:
            return _has_infinite_domain(function.definition.body, seen | {function})
        case s.Let() | s.Labelled():
            return _has_infinite_domain(function.body, seen)
        case s.Except():
            return _has_infinite_domain(function.function, seen)
        case s.Quantified(binder=Binder.FUNCTION) | s.RecursiveFunction():
            return any(is_infinite(each.domain) for each in function.bindings if each.domain)
    return False


def _pointwise(update: s.Except) -> Expr:
    """`[f EXCEPT ![a] = e]` as `[k \\in DOMAIN f |-> IF k = a THEN e ELSE f[k]]`, which is computed key by key."""
    build, key = Builder(update.location), s.Parameter("key")
    function = s.Definition("updated", (), update.function, update.location, is_let=True)

    def old() -> Expr:
        return build.op(Op.APPLY, build.call(function, []), build.name(key))

    first, *rest = update.path
    if rest:
        new: Expr = replace(update, function=old(), path=tuple(rest))
    else:  # `@` is bound by an EXCEPT of a tuple that holds only the old value
        changed = replace(update, function=build.op(Op.TUPLE, old()), path=(build.literal(1),))
        new = build.op(Op.APPLY, changed, build.literal(1))
    body = build.op(Op.IF, build.op(Op.EQ, build.name(key), first), new, old())
    keys = s.Binding((key,), False, build.op(Op.DOMAIN, build.call(function, [])))
    return build.let(function, build.bind(Binder.FUNCTION, [keys], body))


def row_by_row(function: s.RecursiveFunction) -> s.RecursiveFunction:
    """In `f[i \\in S] == [j \\in T |-> ... f[i][k] ...]`, makes the row a recursive function, with a name for `f[i]`.

    The entries of a row are then computed one by one, and none waits for the whole row that it is in.
    """
    names = [name for binding in function.bindings for name in binding.names]

    def is_own_row(expr: Expr) -> bool:
        match expr:
            case s.Builtin(op=Op.APPLY, arguments=(s.ParameterRef(parameter=function.itself), key)):
                items = key.arguments if names[1:] and isinstance(key, s.Builtin) and key.op is Op.TUPLE else [key]
                return [isinstance(item, s.ParameterRef) and item.parameter for item in items] == names
        return False

    def recursive(row: Expr) -> Expr:
        if not (isinstance(row, s.Quantified) and row.binder is Binder.FUNCTION):
            return row
        itself = s.Parameter(function.itself.name)
        mentions: list[Expr] = []

        def renamed(expr: Expr) -> Expr:
            if is_own_row(expr):
                mentions.append(s.ParameterRef(expr.location, expr.level, itself))
                return mentions[-1]
            for definition in expr.definitions if isinstance(expr, s.Let) else ():
                definition.body = renamed(definition.body)
            return change_parts(expr, renamed)

        body = renamed(row.body)
        return row_by_row(s.RecursiveFunction(row.location, row.level, itself, row.bindings, body)) if mentions else row

    return replace(function, body=with_results(function.body, recursive))


def _are_only_renamed(variables: frozenset[s.Variable], composed: s.Composed) -> bool:
    """The middle state is chosen before an instance's variables are replaced, which matters unless they are renamed."""
    targets: dict[s.Variable, s.Variable] = {}
    for part in reachable(composed) if variables else ():
        if isinstance(part, s.Mapped) and part.variable in variables:
            value = part.value
            while isinstance(value, s.Call) and not value.definition.is_recursive:
                value = value.definition.body
            if not isinstance(value, s.VariableRef | s.Mapped):
                return False
            if targets.setdefault(value.variable, part.variable) is not part.variable:
                return False
    return True
