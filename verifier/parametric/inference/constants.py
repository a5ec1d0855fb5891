"""The module's constants in each of the instances that inference learns from, and the numbers in its text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import cast

from verifier.parametric.model import OpenModel
from verifier.tla import syntax as s
from verifier.tla.horizon import is_infinite
from verifier.tla.model import TlaModel
from verifier.tla.quantified.declarations import open_constants_in
from verifier.tla.traversal import reachable
from verifier.tla.values import ModelValue, Value
from verifier.tla.writing import Names

_COMPARISONS = (s.Op.EQ, s.Op.NE, s.Op.LT, s.Op.LE, s.Op.GT, s.Op.GE)


class Constants:
    def __init__(self, model: OpenModel, instances: Sequence[TlaModel], names: Names) -> None:
        specification = self._specification = model.specification
        self._instances, self.declared, self.open = instances, specification.parameters, model.open_constants
        self.count = len(instances)
        named = {each: names.parsed(each) for each in (*self.declared, *specification.defined_names)}
        wanted = (name for name, expr in named.items() if expr and _is_a_small_constant(expr))
        self.values = {name: [each.value_of(name) for each in instances] for name in wanted}
        numbers = {name: x for name, x in self.values.items() if all(type(each) is int for each in x)}
        self.numbers = cast("dict[str, list[int]]", numbers)
        self.sizes = [each for each in self.open if each in numbers]
        self.fixed_numbers = {each[0] for each in self.numbers.values() if len(set(each)) == 1}

        parts = _builtins(behaviour := list(filter(None, [specification.initial, specification.next])))
        self.literals = _numbers_in(x for each in behaviour for x in reachable(each))
        self.compared = _numbers_in(x for each in parts if each.op in _COMPARISONS for x in each.arguments)
        self.is_counted = any(each.op is s.Op.CARDINALITY for each in parts)
        stated = (each for each in _builtins(specification.assumptions) if each.op is s.Op.IS_FINITE_SET)
        self.finite = {name for each in stated for name in open_constants_in(each)}

    def sets(self, text: str) -> list[frozenset[Value]] | None:
        """Its value in each instance, if that is always a set."""
        values = self.values.get(text) or [each.value_of(text) for each in self._instances]
        sets = [each for each in values if isinstance(each, frozenset)]
        return sets if len(sets) == len(values) else None

    def names_of_atoms(self, place: int) -> dict[Value, str]:
        """For the instance at this place."""
        named = ((values[place], name) for name, values in reversed(self.values.items()))
        return {value: name for value, name in named if isinstance(value, ModelValue)}

    def seems_finite(self, text: str) -> bool:
        return open_constants_in(self._specification.expression(text)) <= {*self.finite, *self.sizes}


def _is_a_small_constant(expr: s.Expr) -> bool:
    """Sets of functions or records are types, which may be huge."""
    if expr.level is not s.Level.CONSTANT or is_infinite(expr):
        return False
    return not any(
        (isinstance(each, s.Record) and each.is_set) or (isinstance(each, s.Builtin) and each.op is s.Op.FUNCTION_SET)
        for each in reachable(expr)
    )


def _builtins(formulas: Iterable[s.Expr]) -> set[s.Builtin]:
    return {part for each in formulas for part in reachable(each) if isinstance(part, s.Builtin)}


def _numbers_in(parts: Iterable[s.Expr]) -> set[int]:
    return {each.value for each in parts if isinstance(each, s.Literal) and type(each.value) is int}
