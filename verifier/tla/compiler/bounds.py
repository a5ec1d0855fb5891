"""Reads the shapes of variables off a predicate such as a type invariant."""

from __future__ import annotations

from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.tla import syntax as s
from verifier.tla.compiler.actions import ActionEvaluator
from verifier.tla.compiler.algebra import Algebra
from verifier.tla.compiler.binders import bind
from verifier.tla.compiler.choices import pick
from verifier.tla.compiler.lazy_sets import Filtered, Functions, Interval, Joined, Powerset, Sequences, Strings
from verifier.tla.compiler.scope import LOOSELY, Scope, World
from verifier.tla.compiler.shapes import Shape
from verifier.tla.compiler.symbolic import Sym
from verifier.tla.syntax import Op
from verifier.tla.values import TRUE


class Limit(NamedTuple):
    shape: Shape
    is_complete: bool  # false if the set has values that no shape holds, such as sequences of every length


Limits = dict[s.Variable, Limit]


def limits_from(evaluator: ActionEvaluator, predicate: s.Expr, max_members: int) -> Limits:
    """For some variables, a shape that holds their values in every state where the predicate is true."""
    return evaluator.within(World({}, {}), _Reader(evaluator, max_members).limits, predicate, {})


class _Reader:
    def __init__(self, evaluator: ActionEvaluator, max_members: int) -> None:
        self._evaluator, self._max_members = evaluator, max_members
        self._algebra: Algebra = evaluator.algebra

    def limits(self, expr: s.Expr, scope: Scope) -> Limits:
        expr, scope = self._evaluator.unfold(expr, scope)
        if type(expr) is s.Quantified and expr.binder is s.Binder.EXISTS:
            return self._limits_for_some(expr, scope)
        if type(expr) is not s.Builtin:
            return {}
        if expr.op is Op.LOOSELY:
            return self.limits(expr.arguments[0], {**scope, LOOSELY: TRUE})
        if expr.op in (Op.EQ, Op.IN, Op.SUBSET_EQ):
            return self._limit_of(expr, scope)
        if expr.op is not Op.AND and expr.op is not Op.OR:
            return {}
        parts = [self.limits(argument, scope) for argument in expr.arguments]
        found: Limits = {}
        for variable in {variable for part in parts for variable in part}:
            given = [part[variable] for part in parts if variable in part]
            if expr.op is Op.AND:
                found[variable] = min(given, key=lambda limit: (not limit.is_complete, limit.shape.bits()))
            elif len(given) == len(parts):
                shape = Shape()
                for limit in given:
                    shape.include(limit.shape)
                found[variable] = Limit(shape, all(limit.is_complete for limit in given))
        return found

    def _limits_for_some(self, expr: s.Quantified, scope: Scope) -> Limits:
        """The body's limits with each name left to inputs, which cover every witness."""
        algebra = self._algebra

        def read() -> Limits:
            values = [
                pick(algebra, domain, "witness", [])[1] for domain in self._evaluator.domains(expr.bindings, scope)
            ]
            return {} if None in values else self.limits(expr.body, bind(algebra, scope, expr.bindings, values))

        try:
            found, failure = algebra.isolated(read)
        except Unsupported:
            return {}
        return found if found and failure is algebra.terms.false else {}

    def _limit_of(self, expr: s.Builtin, scope: Scope) -> Limits:
        subject = self._evaluator.unfold(expr.arguments[0], scope)[0]
        if type(subject) is not s.VariableRef:
            return {}
        shape = Shape()

        def read() -> bool:
            value = self._evaluator.value(expr.arguments[1], scope)  # undefined if it reads a variable
            if expr.op is Op.EQ:
                shape.add_symbolic(self._algebra, value)
                return True
            return self._add_members(shape, Powerset(value) if expr.op is Op.SUBSET_EQ else value)

        try:
            is_complete, failure = self._algebra.isolated(read)
        except Unsupported:
            return {}
        return {subject.variable: Limit(shape, bool(is_complete))} if failure is self._algebra.terms.false else {}

    def _add_members(self, shape: Shape, container: Sym) -> bool:
        """Makes room for the members of a set, and says whether that was possible for all."""
        algebra, kind = self._algebra, type(container)
        if kind is Interval:
            if algebra.size(container):
                shape.add_integers(*container.bounds)
            return True
        if kind is Filtered:
            return self._add_members(shape, container.base)
        if kind is Joined:
            return all([self._add_members(shape, part) for _, part in container.parts])  # noqa: C419
        if kind is Powerset:
            listable = algebra.size(container.base) <= self._max_members
            shape.add_members(algebra.distinct(container.base) if listable else ())
            return listable
        if kind is Sequences:
            shape.add_keys(set(), is_sequence=True)
            self._add_members(shape.at(1), container.base)
        if kind is Sequences or kind is Strings:
            return False
        if kind is Functions:
            keys = set(container.ranges)
            shape.add_keys(keys, keys == set(range(1, len(keys) + 1)))
            return all([self._add_members(shape.at(key), values) for key, (_, values) in container.ranges.items()])  # noqa: C419
        for _, member in algebra.members(container):
            shape.add_symbolic(algebra, member)
        return True
