"""Properties and fairness conditions, split into goals and temporal formulas whose atoms the interpreter tests."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from verifier.core.errors import InputError, Unsupported
from verifier.core.model import Test
from verifier.core.properties import Goal, GoalKind, atom
from verifier.core.results import Name
from verifier.tla import syntax as ast
from verifier.tla.interpreter import lazy, runtime
from verifier.tla.interpreter.evaluation import FAILURES, Closed, Evaluator
from verifier.tla.interpreter.scope import Code, Kind, Scope
from verifier.tla.specification import Specification
from verifier.tla.structure import NEEDS_CONSTANT_SET, Reader
from verifier.tla.syntax import Expr, Level


class Claims(Reader[Closed]):
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._calls = evaluator.translator.calls
        # Every instance of a quantified formula gets the same scopes, so that its atoms are translated once.
        self._unfolded: dict[tuple[Expr, Scope], tuple[Expr, Scope] | None] = {}
        self._bound: dict[tuple[Expr, Scope], tuple[Scope, tuple[str, ...]]] = {}

    def goals(self, specification: Specification, name: Name) -> Iterator[Goal[Test]]:
        test = self._evaluator.test
        for kind, title, piece in self.clauses(specification, name):
            if kind is GoalKind.TEMPORAL:
                yield Goal(kind, title, self.formula(piece, test), piece.expr.location)
                continue
            for its_name, each in self.conjuncts(piece, title):
                yield Goal(kind, its_name, atom(test(each), each.expr.text), each.expr.location)

    def whole(self, expr: Expr) -> Closed:
        return Closed(expr)

    def level(self, piece: Closed) -> Level:
        return self._calls.level(piece.expr, piece.scope)

    def opened(self, piece: Closed) -> Closed | None:
        key = (piece.expr, piece.scope)
        if key not in self._unfolded:
            # A scope without states makes each use of a local operator write that operator afresh.
            self._unfolded[key] = self._calls.unfold(piece.expr, replace(piece.scope, now=""), Level.TEMPORAL)
            if unfolded := self._unfolded[key]:
                self._unfolded[key] = unfolded[0], unfolded[1].in_step_of(piece.scope)
        unfolded = self._unfolded[key]
        return piece._replace(expr=unfolded[0], scope=unfolded[1]) if unfolded else None

    def instances(self, piece: Closed, expr: ast.Quantified) -> list[Closed]:
        key = (expr, piece.scope)
        if key not in self._bound:
            fresh = self._evaluator.translator.out.fresh
            codes = {name: Code(fresh(), Kind.VALUE) for binding in expr.bindings for name in binding.names}
            self._bound[key] = piece.scope.bind(codes), (*piece.names, *(code.text for code in codes.values()))
        rows = [piece.values]
        for binding in expr.bindings:
            if binding.domain is None or self.level(piece.at(binding.domain)) > Level.CONSTANT:
                raise Unsupported(NEEDS_CONSTANT_SET, expr.location)
            domain = lazy.in_order(self._evaluator.value(piece.at(binding.domain), kind=Kind.SET))
            try:
                parts = [
                    runtime.components(item, len(binding.names)) if binding.is_tuple else (item,) for item in domain
                ]
            except FAILURES as error:
                raise InputError(str(error), expr.location) from None
            rows = [row + part for row in rows for part in parts]
        return [Closed(expr.body, *self._bound[key], row) for row in rows]
