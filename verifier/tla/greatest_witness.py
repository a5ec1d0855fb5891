"""`\\E A \\in SUBSET S : x = e`, the way to write a type for Apalache, decided without trying every subset.

Soundness: `e` must distribute over unions in `A`, as filters, images and functions of those do. Every witness is then
a subset of `{a \\in S : e with {a} for A lies within x}`, and if there is any witness, that set is one.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache, reduce

from verifier.tla import syntax as s
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.traversal import Closedness

MOST_LISTED = 12  # up to this many members every subset is tried, so that errors come in TLC's order


@lru_cache(maxsize=1 << 12)
def by_greatest_witness(expr: s.Quantified) -> s.Expr | None:
    """An expression of the same value that tries one subset. None for a quantifier of any other form."""
    bases = [_base_of(binding) for binding in expr.bindings]
    if expr.binder is not Binder.EXISTS or not all(bases):
        return None
    return _Restatement(expr, [base for base in bases if base]).whole()


def _base_of(binding: s.Binding) -> s.Expr | None:
    match binding.domain:
        case s.Builtin(op=Op.POWERSET, level=Level.CONSTANT, arguments=[base]) if not binding.is_tuple:
            return base
    return None


class _Restatement:
    def __init__(self, expr: s.Quantified, bases: list[s.Expr]) -> None:
        self._expr = expr
        self._bases = dict(zip((binding.names[0] for binding in expr.bindings), bases, strict=True))
        self._closedness = Closedness()

    def whole(self) -> s.Expr | None:
        expr, body = self._expr, self._expr.body
        equations = body.arguments if type(body) is s.Builtin and body.op is Op.AND else [body]
        bounds = [bound for equation in equations if (bound := self._bound_from(equation))]
        if len(bounds) < len(equations) or not all(map(self._closedness.is_closed, self._bases.values())):
            return None
        fits = self._build(Op.AND, *bounds)
        greatest = self._being(Binder.EXISTS, {name: self._greatest(name, fits) for name in self._bases}, body)
        sizes = (self._build(Op.CARDINALITY, base) for base in self._bases.values())
        size = reduce(lambda left, right: self._build(Op.ADD, left, right), sizes)
        is_small = self._build(Op.LE, size, s.Literal(expr.location, Level.CONSTANT, MOST_LISTED))
        # The label keeps the copy from being restated in turn.
        listed = replace(expr, body=s.Labelled(body.location, body.level, "listed", body))
        return self._build(Op.IF, is_small, listed, greatest)

    def _greatest(self, name: s.Parameter, fits: s.Expr) -> s.Expr:
        member = s.Parameter("member")
        alone = self._build(Op.SET, s.ParameterRef(self._expr.location, Level.CONSTANT, member))
        values = {other: alone if other is name else self._build(Op.SET) for other in self._bases}
        test = self._being(Binder.FORALL, values, fits)
        return self._bind(Binder.FILTER, [s.Binding((member,), False, self._bases[name])], test)

    def _bound_from(self, equation: s.Expr) -> s.Expr | None:
        match equation:
            case s.Builtin(op=Op.EQ, arguments=[left, right]) if self._varies(left) != self._varies(right):
                return self._within(left, right) if self._varies(left) else self._within(right, left)
        return None

    def _within(self, growing: s.Expr, given: s.Expr) -> s.Expr | None:
        """That one set lies within the other, or does so at each key. None unless the first distributes.

        A model value has no members or keys to ask for, and the equation itself tells that it is unequal.
        """
        bound = self._part_of(growing, given)
        return bound and self._build(Op.OR, self._build(Op.IS_MODEL_VALUE, given), bound)

    def _part_of(self, growing: s.Expr, given: s.Expr) -> s.Expr | None:
        match growing:
            case s.Quantified(binder=Binder.FUNCTION, bindings=[s.Binding([name], False, keys)]):
                key = s.ParameterRef(growing.location, Level.CONSTANT, name)
                inner = (
                    keys and not self._varies(keys) and self._within(growing.body, self._build(Op.APPLY, given, key))
                )
                if not inner:
                    return None
                has_key = self._build(Op.IN, key, self._build(Op.DOMAIN, given))
                return self._bind(Binder.FORALL, growing.bindings, self._build(Op.IMPLIES, has_key, inner))
        return self._build(Op.SUBSET_EQ, growing, given) if self._distributes(growing) else None

    def _distributes(self, expr: s.Expr) -> bool:
        match expr:
            case _ if not self._varies(expr):
                return True
            case s.ParameterRef(arguments=[]):
                return True
            case s.Builtin(op=Op.CUP):
                return all(map(self._distributes, expr.arguments))
            case s.Builtin(op=Op.CAP | Op.MINUS, arguments=[left, right]):
                return self._distributes(left) and not self._varies(right)
            case s.Quantified(binder=Binder.FILTER | Binder.MAP, bindings=[s.Binding(domain=s.Expr() as domain)]):
                return self._distributes(domain) and not self._varies(expr.body)
        return False

    def _varies(self, expr: s.Expr) -> bool:
        return not self._closedness.free_in(expr).isdisjoint(self._bases)

    def _being(self, binder: Binder, values: dict[s.Parameter, s.Expr], body: s.Expr) -> s.Expr:
        bindings = [s.Binding((name,), False, self._build(Op.SET, value)) for name, value in values.items()]
        return self._bind(binder, bindings, body)

    def _bind(self, binder: Binder, bindings: Iterable[s.Binding], body: s.Expr) -> s.Expr:
        return s.Quantified(self._expr.location, self._expr.level, binder, tuple(bindings), body)

    def _build(self, op: Op, *arguments: s.Expr) -> s.Expr:
        level = max((argument.level for argument in arguments), default=Level.CONSTANT)
        return s.Builtin(self._expr.location, level, op, arguments)
