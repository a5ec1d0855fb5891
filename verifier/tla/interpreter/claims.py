"""Properties and fairness conditions, split into goals and temporal formulas whose atoms the interpreter tests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from verifier.core.errors import InputError, Unsupported
from verifier.core.model import Test
from verifier.core.properties import Connective, Fairness, Formula, Goal, GoalKind, atom, connect, implies
from verifier.tla import syntax as ast
from verifier.tla.display import format_value
from verifier.tla.interpreter import lazy, runtime
from verifier.tla.interpreter.evaluation import FAILURES, Closed, Evaluator
from verifier.tla.interpreter.scope import Code, Kind, Scope
from verifier.tla.syntax import Binder, Expr, Level, Op

_CONNECTIVES = {
    Op.NOT: Connective.NOT,
    Op.AND: Connective.AND,
    Op.OR: Connective.OR,
    Op.ALWAYS: Connective.ALWAYS,
    Op.EVENTUALLY: Connective.EVENTUALLY,
}


def text_of(expr: Expr) -> str:
    return " ".join(expr.location.text.split())


def _part(whole: Closed, expr: Expr) -> Closed:
    return whole._replace(expr=expr)


class Claims:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._calls = evaluator.translator.calls
        # Every instance of a quantified formula gets the same scopes, so that its atoms are translated once.
        self._unfolded: dict[tuple[Expr, Scope], tuple[Expr, Scope] | None] = {}
        self._bound: dict[tuple[Expr, Scope], tuple[Scope, tuple[str, ...]]] = {}
        self._expanded = cache(partial(ast.Subscripted.expanded, in_formula=True))

    def goals(self, expr: Expr, text: str, is_property: bool) -> Iterator[Goal[Test]]:
        whole = Closed(expr)
        if self._level(whole) <= Level.STATE:
            yield from self._state_goals(GoalKind.INITIAL if is_property else GoalKind.INVARIANT, whole, text)
            return
        for name, conjunct in self._conjuncts(whole, text):
            level = self._level(conjunct)
            if level is Level.ACTION:
                raise InputError(
                    f"{name} is an action, not a property: to say that every step is one, write [][{name}]_vars",
                    conjunct.expr.location,
                )
            if level <= Level.STATE:
                yield self._goal(GoalKind.INITIAL, name, conjunct)
                continue
            if isinstance(conjunct.expr, ast.Builtin) and conjunct.expr.op is Op.ALWAYS:
                body = _part(conjunct, conjunct.expr.arguments[0])
                if self._level(body) <= Level.STATE:
                    yield from self._state_goals(GoalKind.INVARIANT, body, name)
                    continue
                step = self._revealed(body)
                if isinstance(step.expr, ast.Subscripted) and not step.expr.must_change:
                    yield self._goal(GoalKind.STEP, name, step)
                    continue
            yield Goal(GoalKind.TEMPORAL, name, self._formula(conjunct), conjunct.expr.location)

    def assumed(self, formulas: Sequence[Expr]) -> tuple[list[Fairness[Test]], list[Formula[Test]]]:
        conjuncts = [conjunct for expr in formulas for _, conjunct in self._conjuncts(Closed(expr), "")]
        return (
            [self._fairness(conjunct, conjunct.expr) for conjunct in conjuncts if isinstance(conjunct.expr, ast.Fair)],
            [self._formula(conjunct) for conjunct in conjuncts if not isinstance(conjunct.expr, ast.Fair)],
        )

    def _level(self, closed: Closed) -> Level:
        return self._calls.level(closed.expr, closed.scope)

    def _goal(self, kind: GoalKind, name: str, closed: Closed) -> Goal[Test]:
        return Goal(kind, name, atom(self._evaluator.test(closed), text_of(closed.expr)), closed.expr.location)

    def _test(self, closed: Closed) -> Test:
        """Of an atom of a temporal formula."""
        if self._level(closed) is Level.ACTION and isinstance((step := self._revealed(closed)).expr, ast.Subscripted):
            closed = _part(step, self._expanded(step.expr))
        return self._evaluator.test(closed)

    def _state_goals(self, kind: GoalKind, closed: Closed, name: str) -> Iterator[Goal[Test]]:
        return (self._goal(kind, *conjunct) for conjunct in self._conjuncts(closed, name))

    def _unfold(self, closed: Closed) -> Closed | None:
        key = (closed.expr, closed.scope)
        if key not in self._unfolded:
            # A scope without states makes each use of a local operator write that operator afresh.
            self._unfolded[key] = self._calls.unfold(closed.expr, replace(closed.scope, now=""), Level.TEMPORAL)
            if unfolded := self._unfolded[key]:
                self._unfolded[key] = unfolded[0], unfolded[1].in_step_of(closed.scope)
        unfolded = self._unfolded[key]
        return closed._replace(expr=unfolded[0], scope=unfolded[1]) if unfolded else None

    def _revealed(self, closed: Closed) -> Closed:
        while unfolded := self._unfold(closed):
            closed = unfolded
        return closed

    def _conjuncts(
        self, closed: Closed, name: str, parent: str = "", is_label: bool = False
    ) -> Iterator[tuple[str, Closed]]:
        """`parent` is the definition or label whose body this is."""
        expr, is_temporal = closed.expr, self._level(closed) is Level.TEMPORAL
        opens = isinstance(expr, ast.Labelled) or (isinstance(expr, ast.Call) and not expr.arguments)
        if (is_temporal or opens) and (unfolded := self._unfold(closed)):
            if isinstance(expr, ast.Labelled):
                name = parent = expr.label
            elif isinstance(expr, ast.Call) and not is_label:
                name = parent = expr.definition.name
            yield from self._conjuncts(unfolded, name, parent, isinstance(expr, ast.Labelled))
        elif isinstance(expr, ast.Builtin) and expr.op is Op.AND:
            for number, conjunct in enumerate(expr.arguments, 1):
                inner = f"{parent}!{number}" if parent else text_of(conjunct)
                yield from self._conjuncts(_part(closed, conjunct), inner)
        elif is_temporal and isinstance(expr, ast.Quantified) and expr.binder is Binder.FORALL:
            for instance in self._instances(closed, expr):
                yield from self._conjuncts(instance, name)
        else:
            yield name, closed

    def _instances(self, closed: Closed, expr: ast.Quantified) -> list[Closed]:
        key = (expr, closed.scope)
        if key not in self._bound:
            fresh = self._evaluator.translator.out.fresh
            codes = {name: Code(fresh(), Kind.VALUE) for binding in expr.bindings for name in binding.names}
            self._bound[key] = closed.scope.bind(codes), (*closed.names, *(code.text for code in codes.values()))
        rows = [closed.values]
        for binding in expr.bindings:
            if binding.domain is None or self._level(_part(closed, binding.domain)) > Level.CONSTANT:
                raise Unsupported("a quantifier around a temporal formula needs a constant set", expr.location)
            domain = lazy.in_order(self._evaluator.value(_part(closed, binding.domain), kind=Kind.SET))
            try:
                parts = [
                    runtime.components(item, len(binding.names)) if binding.is_tuple else (item,) for item in domain
                ]
            except FAILURES as error:
                raise InputError(str(error), expr.location) from None
            rows = [row + part for row in rows for part in parts]
        return [Closed(expr.body, *self._bound[key], row) for row in rows]

    def _fairness(self, closed: Closed, expr: ast.Fair) -> Fairness[Test]:
        name = text_of(expr)
        if closed.values:
            name += f" for {', '.join(map(format_value, closed.values))}"
        enabled, taken = (self._test(_part(closed, part)) for part in (expr.enabled, expr.taken))
        return Fairness(name, expr.strong, enabled, taken)

    def _formula(self, closed: Closed) -> Formula[Test]:
        if self._level(closed) < Level.TEMPORAL:
            return atom(self._test(closed), text_of(closed.expr))
        closed = self._revealed(closed)
        expr = closed.expr
        match expr:
            case ast.Fair():
                return self._fairness(closed, expr).formula()
            case ast.Quantified(binder=Binder.FORALL | Binder.EXISTS):
                connective = Connective.AND if expr.binder is Binder.FORALL else Connective.OR
                return connect(connective, *map(self._formula, self._instances(closed, expr)))
            case ast.Builtin():
                parts = [self._formula(_part(closed, argument)) for argument in expr.arguments]
                if expr.op in _CONNECTIVES:
                    return connect(_CONNECTIVES[expr.op], *parts)
                if expr.op is Op.IMPLIES:
                    return implies(*parts)
                if expr.op is Op.LEADS_TO:
                    return connect(Connective.ALWAYS, implies(parts[0], connect(Connective.EVENTUALLY, parts[1])))
                if expr.op is Op.IFF:
                    return connect(Connective.AND, implies(*parts), implies(*reversed(parts)))
                if expr.op is Op.IF:
                    return connect(Connective.AND, implies(*parts[:2]), connect(Connective.OR, parts[0], parts[2]))
        construct = expr.construct if isinstance(expr, ast.Refused) else "this form of temporal formula"
        raise Unsupported(f"{construct} is not supported", expr.location)
