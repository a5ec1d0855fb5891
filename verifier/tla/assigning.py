"""Conjuncts that give variables their values in another form than `x' = e`, restated in that form.

Every evaluator of actions asks here, so that all of them assign alike. Each restatement has the truth value of what it
replaces, and is read in the same scope. The one assumption is that `x` is a number where `x + c` is one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

from verifier.tla import syntax as s
from verifier.tla.rewriting import Builder, change_parts, with_results
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.traversal import Closedness, reachable
from verifier.tla.values import FALSE, Value

S = TypeVar("S")
# Looks through names, and through the variables of instances that no ENABLED has freed.
Reveal = Callable[[Expr, S], tuple[Expr, S]]

_EQUATIONS = (Op.EQ, Op.IN)


class Solution(NamedTuple):
    """Use `restated` if one of the `targets`, each a variable as an assignment writes it, has no value yet."""

    targets: Sequence[Expr]
    restated: Expr


def solved(
    expr: Expr, scope: S, reveal: Reveal[S], is_initial: bool, tests_model_values: bool = True
) -> Solution | None:
    """Solves `<<x, y>>' = e`, `[a |-> x]' \\in S`, `(x + 1)' = e` or `UNCHANGED [a |-> x]` for its variables."""
    if not isinstance(expr, s.Builtin) or expr.op not in (*_EQUATIONS, Op.UNCHANGED):
        return None
    build = Builder(expr.location)
    left, right = expr.arguments[0], expr.arguments[-1]
    if expr.op is Op.UNCHANGED:
        left = build.op(Op.PRIME, left)
    whole, solver = s.Parameter("value"), _Solver(build, reveal, is_initial, tests_model_values)
    steps = list(solver.steps(left, scope, build.name(whole), False))
    is_plain = not solver.has_inverted and (expr.op is Op.UNCHANGED or len(steps) == 1)
    if is_plain or not steps:
        return None
    # The double negation is only ever a test. It covers the parts that are no variables.
    check = build.op(Op.NOT, build.op(Op.NE, left, build.name(whole)))
    values = right if expr.op is Op.IN else build.op(Op.SET, right)
    restated = build.bind(Binder.EXISTS, [s.Binding((whole,), False, values)], build.op(Op.AND, *steps, check))
    return Solution(solver.targets, restated)


class _Solver(Generic[S]):
    def __init__(self, build: Builder, reveal: Reveal[S], is_initial: bool, tests_model_values: bool) -> None:
        self._build, self._reveal = build, reveal
        self._is_initial, self._tests_model_values = is_initial, tests_model_values
        self.targets: list[Expr] = []
        self.has_inverted = False  # some variable lies in more than tuples, where UNCHANGED finds it unaided

    def steps(self, expr: Expr, scope: S, value: Expr, is_primed: bool) -> Iterator[Expr]:
        """The tests and assignments that follow from `expr = value`. There are none unless one is an assignment."""
        op = self._build.op
        expr, scope = self._reveal(expr, scope)
        match expr:
            case s.Builtin(op=Op.PRIME):
                yield from self.steps(expr.arguments[0], scope, value, True)
            case s.VariableRef() | s.Mapped() if is_primed != self._is_initial:
                if isinstance(expr, s.Mapped):  # it is freed, and its value belongs to another scope
                    expr = replace(expr, value=s.Refused(expr.location, Level.STATE, "a freed variable's value"))
                self.targets.append(target := op(Op.PRIME, expr) if is_primed else expr)
                yield op(Op.EQ, target, value)
            case s.Builtin(op=Op.TUPLE):
                yield from self._by_keys(dict(enumerate(expr.arguments, 1)), scope, value, is_primed)
            case s.Record(is_set=False):
                yield from self._inverted(self._by_keys(dict(expr.fields), scope, value, is_primed))
            case s.Builtin(op=Op.NEGATE | Op.NOT):
                yield from self._inverted(self.steps(expr.arguments[0], scope, op(expr.op, value), is_primed))
            case s.Builtin(op=Op.ADD | Op.SUBTRACT | Op.MULTIPLY):
                yield from self._inverted(self._by_arithmetic(expr, scope, value, is_primed))

    def _inverted(self, steps: Iterator[Expr]) -> list[Expr]:
        found = list(steps)
        self.has_inverted |= bool(found)
        return found

    def _by_keys(self, items: dict[Value, Expr], scope: S, value: Expr, is_primed: bool) -> Iterator[Expr]:
        op, literal = self._build.op, self._build.literal
        steps = [
            step
            for key, item in items.items()
            for step in self.steps(item, scope, op(Op.APPLY, value, literal(key)), is_primed)
        ]
        if steps:
            if self._tests_model_values:
                yield op(Op.NOT, op(Op.IS_MODEL_VALUE, value))
            yield op(Op.EQ, op(Op.DOMAIN, value), literal(frozenset(items)))
            yield from steps

    def _by_arithmetic(self, expr: s.Builtin, scope: S, value: Expr, is_primed: bool) -> Iterator[Expr]:
        op = self._build.op
        for place, (unknown, other) in enumerate([expr.arguments, expr.arguments[::-1]]):
            known = self._reveal(other, scope)[0]
            is_factor = isinstance(known, s.Literal) and known.value != 0
            if not _needs_no_scope(known) or (expr.op is Op.MULTIPLY and not is_factor):
                continue
            if is_primed and known.level is Level.STATE:
                known = op(Op.PRIME, known)
            if expr.op is Op.SUBTRACT:
                inverse = op(Op.SUBTRACT, known, value) if place else op(Op.ADD, value, known)
            else:
                inverse = op(Op.SUBTRACT if expr.op is Op.ADD else Op.DIVIDE, value, known)
            if steps := list(self.steps(unknown, scope, inverse, is_primed)):
                yield from steps
                return


@lru_cache(maxsize=1 << 12)
def _needs_no_scope(expr: Expr) -> bool:
    """Whether the expression means the same wherever it is put."""
    inside = reachable(expr)
    declared = {definition for part in inside if isinstance(part, s.Let) for definition in part.definitions}
    called = {part.definition for part in inside if isinstance(part, s.Call) and part.definition.is_let}
    return called <= declared and Closedness().is_closed(expr)


def applied_formula(expr: Expr, scope: S, reveal: Reveal[S]) -> Expr | None:
    """For `f[k]`, where the text defines `f` by a formula: that formula at `k`, so that it can assign."""
    keys: list[Expr] = []
    while isinstance(expr, s.Builtin) and expr.op is Op.APPLY:
        keys.insert(0, expr.arguments[1])
        expr = expr.arguments[0]
    if keys and isinstance(expr, s.ParameterRef):
        passed = reveal(expr, scope)[0]
        is_function = isinstance(passed, s.Quantified | s.RecursiveFunction)
        expr = passed if is_function and _needs_no_scope(passed) else expr
    return _with_keys(expr, tuple(keys)) if keys else None


class _NoFormula(Exception):
    """The function is not written out where it could be seen."""


@lru_cache(maxsize=1 << 12)
def _with_keys(function: Expr, keys: tuple[Expr, ...]) -> Expr | None:
    build, names = Builder(keys[0].location), [s.Parameter("key") for _ in keys]
    try:
        formula = _at(function, list(map(build.name, names)))
    except _NoFormula:
        return None
    for name, key in zip(names[::-1], keys[::-1], strict=True):
        formula = build.given(name, key, formula)
    return formula


def _at(function: Expr, keys: Sequence[Expr]) -> Expr:
    """The keys are bound names."""
    build = Builder(keys[0].location)

    def result_at(expr: Expr) -> Expr:
        match expr:
            case s.Call(definition=s.Definition(is_recursive=False) as called):
                copy = replace(called, body=_at(called.body, keys), is_let=True)
                return build.let(copy, build.call(copy, expr.arguments))
            case s.Quantified(binder=Binder.FUNCTION):
                return _entry(expr, keys[0], _at(expr.body, keys[1:]) if keys[1:] else expr.body)
            case s.RecursiveFunction() if not keys[1:]:
                return _recursive_entry(expr, keys[0])
        raise _NoFormula

    return with_results(function, result_at)


def _entry(function: s.Quantified | s.RecursiveFunction, key: Expr, body: Expr) -> Expr:
    build, bindings = Builder(key.location), function.bindings
    domains = [binding.domain for binding in bindings if binding.domain]
    items: list[Expr] = [build.op(Op.APPLY, key, build.literal(place)) for place in range(1, len(bindings) + 1)]
    domain, items = (build.op(Op.PRODUCT, *domains), items) if bindings[1:] else (domains[0], [key])
    bound = [replace(binding, domain=build.op(Op.SET, item)) for binding, item in zip(bindings, items, strict=True)]
    never = build.literal(FALSE)
    undefined = build.op(Op.NOT, build.op(Op.APPLY, build.bind(Binder.FUNCTION, bindings, never), key))
    outside = build.op(Op.AND, undefined, never)
    return build.op(Op.IF, build.op(Op.IN, key, domain), build.bind(Binder.EXISTS, bound, body), outside)


def _recursive_entry(function: s.RecursiveFunction, key: Expr) -> Expr:
    """A recursive operator takes the function's place."""
    build, parameter = Builder(key.location), s.Parameter("key")
    operator = s.Definition(function.itself.name, (parameter,), function, function.location, True, True)

    def is_itself(expr: Expr) -> bool:
        return isinstance(expr, s.ParameterRef) and expr.parameter is function.itself

    def calling(expr: Expr) -> Expr:
        if not any(map(is_itself, reachable(expr))):
            return expr
        match changed := change_parts(replace(expr, level=function.level), calling):
            case s.Builtin(op=Op.APPLY, arguments=(applied, inner)) if is_itself(applied):
                name = s.Parameter("key")
                return build.given(name, inner, build.call(operator, [build.name(name)]))
        return changed

    operator.body = _entry(function, build.name(parameter), calling(function.body))
    if any(map(is_itself, reachable(operator.body))):
        raise _NoFormula
    return build.let(operator, build.call(operator, [key]))
