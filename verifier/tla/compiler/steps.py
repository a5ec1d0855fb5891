"""Splits the next-state relation into named actions, as TLC does, and evaluates each."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verifier.core.source import Location
from verifier.core.terms import Term
from verifier.tla import syntax as s
from verifier.tla.compiler import binders
from verifier.tla.compiler.actions import ActionEvaluator, Outcome
from verifier.tla.compiler.scope import Deferred, Scope
from verifier.tla.compiler.symbolic import CONCRETE
from verifier.tla.display import format_value


class Label(NamedTuple):
    name: str
    location: Location
    process: str = ""  # the outermost `\E` value, which is usually who takes the step


class Action(NamedTuple):
    label: Label
    outcomes: list[Outcome]  # each assigns every variable
    failure: Term


class StepCompiler:
    def __init__(self, evaluator: ActionEvaluator, variables: tuple[s.Variable, ...]) -> None:
        self._evaluator, self._variables = evaluator, variables
        evaluator.variables = len(variables)

    def actions(self, expr: s.Expr, name: str) -> list[Action]:
        return list(self._split(expr, {}, Label(name, expr.location), self._evaluator.terms.true))

    def _split(self, expr: s.Expr, scope: Scope, label: Label, guard: Term) -> Iterator[Action]:
        evaluator = self._evaluator
        if type(expr) is s.Builtin and expr.op is s.Op.OR:
            for argument in expr.arguments:
                yield from self._split(argument, scope, label, guard)
        elif type(expr) is s.Let:
            yield from self._split(expr.body, evaluator.let_scope(expr, scope), label, guard)
        elif type(expr) is s.Labelled:
            yield from self._split(expr.body, scope, label, guard)
        elif type(expr) is s.Call and not expr.definition.is_recursive:
            call = evaluator.meaning(expr, scope)
            assert type(call) is Deferred
            named = Label(expr.definition.name, expr.definition.location, label.process)
            yield from self._split(call.expr, call.scope, named, guard)
        elif type(expr) is s.Quantified and expr.binder is s.Binder.EXISTS:
            actions, failure = evaluator.algebra.isolated(self._by_witness, expr, scope, label, guard)
            yield from actions or ()
            if failure is not evaluator.terms.false:
                yield Action(label, [], evaluator.terms.and_(guard, failure))
        else:
            yield self._action(expr, scope, label, guard)

    def _by_witness(self, expr: s.Quantified, scope: Scope, label: Label, guard: Term) -> list[Action]:
        evaluator, algebra = self._evaluator, self._evaluator.algebra
        actions: list[Action] = []
        for held, row in evaluator.witnesses(expr, scope):
            inner = algebra.under(held, binders.bind, algebra, scope, expr.bindings, row)
            if inner is not None:
                process = label.process or (format_value(row[0]) if type(row[0]) in CONCRETE else "")
                actions += self._split(
                    expr.body, inner, label._replace(process=process), algebra.terms.and_(guard, held)
                )
        return actions

    def _action(self, expr: s.Expr, scope: Scope, label: Label, guard: Term) -> Action:
        terms = self._evaluator.terms
        outcomes, failure = self._evaluator.algebra.isolated(self._evaluator.outcomes, expr, scope)
        complete, failures = [], [failure]
        for holds, assigned in outcomes or ():
            if all(variable in assigned for variable in self._variables):
                complete.append(Outcome(terms.and_(guard, holds), assigned))
            else:
                failures.append(holds)
        return Action(label, complete, terms.and_(guard, terms.any(failures)))
