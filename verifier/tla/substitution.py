"""Copies of resolved expressions that go through their definitions. `settled` works out the levels of a copy."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from verifier.tla import syntax as s
from verifier.tla.excerpts import all_of
from verifier.tla.levels import Levels
from verifier.tla.rewriting import change_parts
from verifier.tla.structure import with_disjuncts
from verifier.tla.syntax import Expr, Level, Op
from verifier.tla.traversal import reachable

Change = Callable[[Expr], Expr]


def settled(expr: Expr, levels: Levels) -> Expr:
    """Works out the levels of a new expression, and of the new definitions that it calls."""
    levels.settle(dict.fromkeys(each.definition for each in reachable(expr) if isinstance(each, s.Call)))
    return levels.annotate(expr)


def with_parts(expr: Expr, change: Change) -> Expr:
    """A copy with each of its `traversal.parts` changed, in the order in which they are written."""
    return change_parts(replace(expr), change)


def with_domains(bindings: Sequence[s.Binding], change: Change) -> tuple[s.Binding, ...]:
    return tuple(replace(binding, domain=binding.domain and change(binding.domain)) for binding in bindings)


def with_body(call: s.Call, body: Expr) -> Expr:
    """A call of a copy of the definition, which has this body. Other calls are not affected."""
    copy = replace(call.definition, body=body)
    called = replace(call, definition=copy)
    return s.Let(call.location, call.level, (copy,), called) if copy.is_let else called


def substituted(expr: Expr, arguments: Mapping[s.Parameter, Expr | s.Parameter]) -> Expr:
    """A copy with these parameters replaced. Its binders and LET definitions are new, so it captures nothing."""
    return _copied(expr, dict(arguments.items()))


def inlined(call: s.Call, arguments: Sequence[Expr], levels: Levels) -> Expr:
    """The body of the call's definition for these arguments, with its levels worked out."""
    given = dict(zip(call.definition.parameters, arguments, strict=True))
    return settled(substituted(call.definition.body, given), levels)


def _copied(expr: Expr, outer: dict[Any, Any]) -> Expr:
    """`outer` maps a parameter to an expression or to its new self, and a LET definition to its copy."""
    names = dict(outer)

    def renamed(*parameters: s.Parameter) -> tuple[s.Parameter, ...]:
        names.update((each, replace(each)) for each in parameters)
        return tuple(names[each] for each in parameters)

    match expr:
        case s.Let():
            names |= {each: replace(each, parameters=renamed(*each.parameters)) for each in expr.definitions}
            for each in expr.definitions:
                names[each].body = _copied(each.body, names)
            expr = replace(expr, definitions=tuple(names[each] for each in expr.definitions))
        case s.Quantified() | s.RecursiveFunction():
            expr = replace(expr, bindings=tuple(replace(each, names=renamed(*each.names)) for each in expr.bindings))
            if isinstance(expr, s.RecursiveFunction):
                [expr.itself] = renamed(expr.itself)
        case s.Lambda():
            expr = replace(expr, parameters=renamed(*expr.parameters))
        case s.Except():
            expr = replace(expr, old=renamed(expr.old)[0])
        case s.Call():
            expr = replace(expr, definition=names.get(expr.definition, expr.definition))
        case s.ParameterRef() if isinstance(meaning := names.get(expr.parameter), s.Parameter):
            expr = replace(expr, parameter=meaning)
        case s.ParameterRef() if isinstance(meaning := names.get(expr.parameter), s.Lambda):
            given = (_copied(argument, names) for argument in expr.arguments)
            return _copied(meaning.body, dict(zip(meaning.parameters, given, strict=True)))
        case s.ParameterRef() if expr.parameter in names:
            return _copied(names[expr.parameter], {})
    return with_parts(expr, lambda part: _copied(part, names))


def revealed(expr: Expr) -> Expr:
    """What a name without parameters stands for."""
    while isinstance(expr, s.Call) and not expr.arguments and not expr.definition.is_recursive:
        expr = expr.definition.body
    return expr


def is_same(one: Expr, other: Expr) -> bool:
    """Whether they are written alike, once names are revealed. It may miss that, but never claims it wrongly."""
    match revealed(one), revealed(other):
        case (s.Mapped(value=left), right) | (left, s.Mapped(value=right)):
            return is_same(left, right)
        case s.VariableRef() as left, s.VariableRef() as right:
            return left.variable is right.variable
        case s.Literal() as left, s.Literal() as right:
            return left.value == right.value
        case s.Builtin() as left, s.Builtin() as right if len(left.arguments) == len(right.arguments):
            return left.op is right.op and all(map(is_same, left.arguments, right.arguments))
        case s.Call() as left, s.Call() as right if left.definition is right.definition:
            return all(map(is_same, left.arguments, right.arguments))
    return revealed(one) is revealed(other)


def in_each_action(relation: Expr, change: Change) -> Expr:
    """A next-state relation with each disjunct changed. A change around the whole would hide its actions' names."""
    return with_disjuncts(relation, lambda disjunct: change(disjunct.expr)) or relation


def keeping(variables: Sequence[s.Variable], action: Expr) -> Expr:
    """The action, with these variables unchanged as well."""
    at = action.location
    kept = (s.Builtin(at, Level.ACTION, Op.UNCHANGED, (s.VariableRef(at, Level.STATE, each),)) for each in variables)
    return all_of([*kept, action])
