"""A filter of `SUBSET S` that first asks for a size, as `kSubset` does, tries only the subsets of that size."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import TYPE_CHECKING

from verifier.core.errors import LocatedError
from verifier.tla import syntax as ast
from verifier.tla.interpreter.comparing import Loose
from verifier.tla.interpreter.facts import Analysis
from verifier.tla.interpreter.lazy import BUILD_LIMIT, HUGE, Collection, Powerset, bound_of, built, in_order
from verifier.tla.interpreter.scope import Code, Kind, Scope
from verifier.tla.syntax import Op
from verifier.tla.values import Order, Value

if TYPE_CHECKING:
    from verifier.tla.interpreter.translator import Translator


class OfSize(Powerset):
    def __init__(self, base: frozenset[Value], size: int) -> None:
        self.base, self.size = base, size
        fewer = min(size, len(base) - size)
        self.bound = 0 if fewer < 0 else HUGE if fewer > HUGE.bit_length() else min(math.comb(len(base), fewer), HUGE)

    def has(self, value: Value, compare: Loose) -> bool:
        return super().has(value, compare) and isinstance(value, frozenset) and len(value) == self.size

    def generate(self, order: Order) -> Iterator[Value]:
        if self.bound:
            yield from map(frozenset, itertools.combinations(order.members(built(self.base)), self.size))

    def draw(self, random: Random) -> Value:
        return frozenset(random.sample(in_order(built(self.base)), self.size))


def narrowed(translator: Translator, expr: ast.Quantified, domain: Code, scope: Scope) -> Code:
    """The filter's domain, less members that the filter is sure to reject."""
    if (size := size_asked(expr, translator.facts)) is None:
        return domain
    out = translator.out
    with out.function() as compute:
        out.write(f"return {translator.expect(size, scope, Kind.VALUE)}")
    return Code(out.store(out.call(_of_size, domain.text, compute)), Kind.COLLECTION)


def size_asked(expr: ast.Quantified, facts: Analysis) -> ast.Expr | None:
    """The size that a filter demands of a member before anything else, if that is the same for every member."""
    test, name = expr.body, expr.bindings[0].names[0]
    while isinstance(test, ast.Builtin) and test.op is Op.AND and test.arguments:
        test = test.arguments[0]
    match test:
        case ast.Builtin(op=Op.EQ, arguments=[ast.Builtin(op=Op.CARDINALITY, arguments=[counted]), size]):
            if isinstance(counted, ast.ParameterRef) and counted.parameter is name and not expr.bindings[0].is_tuple:
                return None if name in facts.of(size).free else size
    return None


def _of_size(subsets: Collection, compute: Callable[[], Value]) -> Collection:
    """If the size is undefined or no integer, the filter is left to fail where it would have."""
    if type(subsets) is Powerset and bound_of(subsets.base) <= BUILD_LIMIT:
        with suppress(LocatedError):
            if type(size := compute()) is int:
                return OfSize(built(subsets.base), size)
    return subsets
