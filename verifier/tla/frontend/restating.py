"""Expressions that no evaluator could work out as they are written, put in an equal form once for all of them."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from verifier.tla import syntax as s
from verifier.tla.rewriting import Builder, change_parts, with_results
from verifier.tla.syntax import Binder, Expr, Op
from verifier.tla.traversal import parts, reachable, spans_step
from verifier.tla.values import Value

_DEEPEST = 6  # how far into a set or a table an infinite set is looked for
_UPDATED = "the function of an EXCEPT"


class Restating:
    """Is told of expressions as they are made, and restates them once the definitions that they call are known."""

    def __init__(self) -> None:
        self._watched: list[Expr] = []
        self._compositions: dict[s.Composed, frozenset[s.Variable]] = {}
        self.provisional: set[s.Definition] = set()  # these may yet get other bodies, so none is taken apart

    def watch(self, expr: Expr) -> Expr:
        self._watched.append(expr)
        return expr

    def watch_composition(self, expr: s.Composed, instance_variables: frozenset[s.Variable]) -> None:
        self._compositions[expr] = instance_variables

    def apply(self, definitions: Iterable[s.Definition]) -> list[s.Definition]:
        """Changes the bodies of these definitions, and returns the new definitions that it gave them."""
        for composed, variables in self._compositions.items():
            if not _are_only_renamed(variables, composed):
                what = "\\cdot in an instance whose variables are not mapped to distinct variables"
                composed.first = s.Refused(composed.location, composed.level, what)
        watched, self._watched, self._compositions = self._watched, [], {}
        added: list[s.Definition] = []

        def throughout(expr: Expr) -> Expr:
            restated = _restated(change_parts(expr, throughout), self.provisional)
            added.extend(restated.definitions if isinstance(restated, s.Let) else ())
            return restated or expr

        if any(_restated(each, self.provisional) for each in watched):
            for definition in definitions:
                definition.body = throughout(definition.body)
        return added


def _restated(expr: Expr, provisional: Collection[s.Definition]) -> Expr | None:
    """None if the expression can stay as it is."""
    match expr:
        case s.Except() if _is_endless_function(expr.function):
            return _pointwise(expr)
        case s.Builtin(op=Op.APPLY, arguments=(table, key)) if _holds_endless(table):
            table = _named(table, provisional)
            return None if isinstance(table, s.Call) else _looked_up(table, key, Builder(expr.location))
        case s.Builtin(op=Op.EQ | Op.NE, arguments=(left, right)) if _is_endless(left) and _is_endless(right):
            op = Builder(expr.location).op
            equal = op(Op.AND, op(Op.SUBSET_EQ, left, right), op(Op.SUBSET_EQ, right, left))
            return equal if expr.op is Op.EQ else op(Op.NOT, equal)
        case s.Builtin(op=Op.SUBSET_EQ):
            match [_named(each, provisional) for each in expr.arguments]:
                case [s.Builtin(op=Op.POWERSET, arguments=(left,)), s.Builtin(op=Op.POWERSET, arguments=(right,))]:
                    inclusion = replace(expr, arguments=(left, right))
                    return _restated(inclusion, provisional) or inclusion
    return None


def _named(expr: Expr, provisional: Collection[s.Definition] = ()) -> Expr:
    """What a name without arguments stands for. A provisional one stands for itself."""
    seen = set()
    while isinstance(expr, s.Call) and not (expr.arguments or expr.definition.is_recursive or expr in seen):
        if expr.definition in provisional:
            break
        seen.add(expr)
        expr = expr.definition.body
    return expr


def _is_endless(expr: Expr, depth: int = 0) -> bool:
    """Whether this looks like an infinite set. A wrong answer costs only time, since each restatement is exact."""
    match expr := _named(expr):
        case s.Builtin(op=Op.NAT | Op.INT | Op.STRING | Op.SEQ):
            return True
        case s.Builtin(op=Op.POWERSET | Op.FUNCTION_SET | Op.PRODUCT | Op.CUP) | s.Record(is_set=True):
            operands = parts(expr)
        case s.Builtin(op=Op.MINUS) | s.Quantified(binder=Binder.FILTER):
            operands = parts(expr)[:1]
        case _:
            return False
    return depth < _DEEPEST and any(_is_endless(operand, depth + 1) for operand in operands)


def _is_endless_function(expr: Expr, seen: frozenset[Expr] = frozenset()) -> bool:
    match expr:
        case s.Quantified(binder=Binder.FUNCTION) | s.RecursiveFunction():
            return any(map(_is_endless, parts(expr)[:-1]))
        case s.Call():
            inner = expr.definition.body
        case s.Let(definitions=(updated,)) if updated.name == _UPDATED:
            inner = updated.body
        case s.Let() | s.Labelled() | s.Except():
            inner = parts(expr)[0]
        case _:
            return False
    return expr not in seen and _is_endless_function(inner, seen | {expr})


def _holds_endless(table: Expr, depth: int = 0) -> bool:
    """Whether a tuple, a record or a function is written out with a value in it that cannot be stored."""
    match table := _named(table):
        case s.Builtin(op=Op.TUPLE) | s.Record(is_set=False):
            items = parts(table)
        case s.Quantified(binder=Binder.FUNCTION, bindings=(s.Binding(is_tuple=False),)):
            items = [table.body]
        case _:
            return False
    return depth < _DEEPEST and any(
        _is_endless(item) or _is_endless_function(item) or _holds_endless(item, depth + 1) for item in items
    )


def _looked_up(table: Expr, key: Expr, build: Builder) -> Expr | None:
    """`table[key]` as a choice among the table's values, of which only one is worked out."""
    outside = build.op(Op.APPLY, build.literal(()), key)
    match table:
        case s.Quantified(bindings=(s.Binding(names, _, s.Expr() as domain),), body=body):
            if any(map(spans_step, reachable(body))):  # a prime would reach the key
                return None
            entry = s.Definition("entry", names, body, body.location, is_let=True)
            return build.let(entry, build.op(Op.IF, build.op(Op.IN, key, domain), build.call(entry, [key]), outside))
        case s.Record():
            items: dict[Value, Expr] = dict(table.fields)
        case _:
            items = dict(enumerate(parts(table), 1))
    if isinstance(key, s.Literal):
        return items.get(key.value, outside)
    arms = tuple((build.op(Op.EQ, key, build.literal(each)), item) for each, item in items.items())
    return s.Case(build.at, key.level, arms, outside)


def _pointwise(update: s.Except) -> Expr:
    """`[f EXCEPT ![a] = e]` as `[k \\in DOMAIN f |-> IF k = a THEN e ELSE f[k]]`, which is computed key by key."""
    build, key = Builder(update.location), s.Parameter("key")
    function = s.Definition(_UPDATED, (), update.function, update.location, is_let=True)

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
