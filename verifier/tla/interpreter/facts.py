"""What can be told of an expression without evaluating it. This decides how arguments are passed and what is cached."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verifier.tla import syntax as ast
from verifier.tla.interpreter.host.operations import Effect, effect_of
from verifier.tla.syntax import Definition, Expr, Level, Op, Parameter

Parameters = frozenset[Parameter]
_NONE: Parameters = frozenset()


class Facts(NamedTuple):
    level: Level = Level.CONSTANT  # taking the free parameters to be constant
    free: Parameters = _NONE
    exposed: Parameters = _NONE  # outside any ENABLED, so that their level counts
    shifted: Parameters = _NONE  # read in another state or step: under a prime or ENABLED
    strict: Parameters = _NONE  # evaluated whenever the expression is, errors aside
    is_open: bool = False  # mentions a constant that has no value
    is_infinite: bool = False  # mentions an infinite set

    def at_least(self, level: Level) -> Facts:
        return self._replace(level=max(self.level, level))

    def optional(self) -> Facts:
        return self._replace(strict=_NONE)

    def primed(self) -> Facts:
        return self._replace(shifted=self.free).at_least(Level.ACTION)

    def hidden(self) -> Facts:
        return self._replace(level=min(self.level, Level.STATE), exposed=_NONE)

    def binding(self, parameters: Iterable[Parameter]) -> Facts:
        bound = frozenset(parameters)
        return self._replace(
            free=self.free - bound,
            exposed=self.exposed - bound,
            shifted=self.shifted - bound,
            strict=self.strict - bound,
        )


def _join(*parts: Facts) -> Facts:
    if len(parts) < 2:
        return parts[0] if parts else Facts()
    levels, free, exposed, shifted, strict, is_open, is_infinite = zip(*parts, strict=True)
    union = _NONE.union
    return Facts(
        max(levels), union(*free), union(*exposed), union(*shifted), union(*strict), any(is_open), any(is_infinite)
    )


class Analysis:
    def __init__(self) -> None:
        self._known: dict[Expr | Definition, Facts] = {}

    def of(self, expr: Expr) -> Facts:
        facts = self._known.get(expr)
        if facts is None:
            facts = self._known[expr] = self._derive(expr)
        return facts

    def of_definition(self, definition: Definition) -> Facts:
        """The facts of its body; a least fixed point, if it is recursive."""
        known = self._known
        if definition not in known:
            known[definition] = Facts()
            size = len(known)
            while (facts := self._derive(definition.body)) != known[definition]:
                known[definition] = facts
                if not definition.is_recursive:
                    break
                while len(known) > size:
                    known.popitem()
        return known[definition]

    def _all(self, exprs: Iterable[Expr]) -> Facts:
        return _join(*map(self.of, exprs))

    def _derive(self, expr: Expr) -> Facts:
        match expr:
            case ast.Literal():
                return Facts()
            case ast.Refused():
                return Facts(expr.level)
            case ast.OpenConstant():
                return Facts(is_open=True)
            case ast.VariableRef():
                return Facts(Level.STATE)
            case ast.Mapped():
                return self.of(expr.value).optional().at_least(Level.STATE)
            case ast.ParameterRef():
                itself = frozenset([expr.parameter])
                return _join(Facts(free=itself, exposed=itself, strict=itself), self._all(expr.arguments).optional())
            case ast.Call():
                return self._call(expr)
            case ast.Lambda():
                return self.of(expr.body).binding(expr.parameters).optional()
            case ast.Let() | ast.Labelled():
                return self.of(expr.body)
            case ast.Builtin():
                return self._builtin(expr)
            case ast.Quantified():
                return self._binder(expr.bindings, expr.body)
            case ast.RecursiveFunction():
                return self._binder(expr.bindings, expr.body).binding([expr.itself])
            case ast.Record():
                return self._all(value for _, value in expr.fields)
            case ast.Except():
                rest = self._all([*expr.path, expr.value]).binding([expr.old]).optional()
                return _join(self.of(expr.function), self.of(expr.path[0]), rest)
            case ast.Case():
                parts = [part for arm in expr.arms for part in arm] + ([expr.other] if expr.other else [])
                return _join(self.of(parts[0]), self._all(parts).optional())
            case ast.Subscripted():
                return _join(self.of(expr.action), self.of(expr.subscript).primed()).optional()
            case ast.Enabled():
                return self.of(expr.action).primed().hidden().optional()
            case ast.Composed():
                return self._all([expr.first, expr.second]).primed().optional()
            case ast.Fair():
                return self.of(expr.enabled).at_least(Level.TEMPORAL)
        raise AssertionError(expr)

    def _call(self, call: ast.Call) -> Facts:
        body = self.of_definition(call.definition)
        parts = [body.binding(call.definition.parameters)]
        for parameter, argument in zip(call.definition.parameters, call.arguments, strict=True):
            facts = self.of(argument)
            if parameter in body.shifted or (isinstance(argument, ast.Lambda) and self.shifts_own(argument)):
                facts = facts._replace(shifted=facts.free)
                if parameter not in body.shifted:  # the operator may prime any of the other arguments
                    parts.append(Facts(shifted=self._all(call.arguments).free | parts[0].free))
            if parameter not in body.exposed:
                facts = facts.hidden()
            parts.append(facts if parameter in body.strict else facts.optional())
        return _join(*parts)

    def shifts_own(self, operator: ast.Lambda) -> bool:
        return not self.of(operator.body).shifted.isdisjoint(operator.parameters)

    def _binder(self, bindings: Sequence[ast.Binding], body: Expr) -> Facts:
        domains = [binding.domain for binding in bindings if binding.domain]
        facts = _join(self._all(domains[:1]), self._all([*domains[1:], body]).optional())
        return facts.binding(name for binding in bindings for name in binding.names)

    def _builtin(self, expr: ast.Builtin) -> Facts:
        facts = self._all(expr.arguments)
        match expr.op:
            case Op.AND | Op.OR | Op.IMPLIES | Op.ASSERT:
                return facts._replace(strict=self._all(expr.arguments[:1]).strict)
            case Op.IF:
                condition, then, otherwise = (self.of(argument).strict for argument in expr.arguments)
                return facts._replace(strict=condition | (then & otherwise))
            case Op.IS_DEFINED:
                return facts.optional()
            case Op.PRIME | Op.UNCHANGED:
                return facts.primed().optional()
            case Op.ALWAYS | Op.EVENTUALLY | Op.LEADS_TO:
                return facts.at_least(Level.TEMPORAL)
            case Op.HOST if effect_of(expr) is not Effect.FIXED:  # so that it is evaluated each time
                return facts.at_least(Level.STATE)
            case Op.NAT | Op.INT | Op.STRING | Op.SEQ:
                return facts._replace(is_infinite=True)
        return facts
