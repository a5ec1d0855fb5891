"""Writes a part of a formula as TLA+ that means the same in the root module, with gaps for its free parameters."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import cache
from itertools import count
from typing import NamedTuple, TypeAlias

from verifier.core.errors import InputError, Unsupported
from verifier.tla import syntax as s
from verifier.tla.display import format_value
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Op

LONGEST = 2000  # pieces of one text

Piece: TypeAlias = str | s.Parameter


class Tightness(IntEnum):
    """How firmly a text holds together. An operand needs brackets unless it is tighter than its operator."""

    OPEN_ENDED = 0
    IMPLICATION = 1
    JUNCTION = 2
    RELATION = 3
    OPERATION = 4
    WHOLE = 5


class Text(NamedTuple):
    pieces: tuple[Piece, ...]
    tightness: Tightness = Tightness.WHOLE

    def within(self, operator: Tightness) -> tuple[Piece, ...]:
        return self.pieces if self.tightness > operator else ("(", *self.pieces, ")")

    @property
    def free(self) -> list[s.Parameter]:
        return list(dict.fromkeys(each for each in self.pieces if isinstance(each, s.Parameter)))


class Argument(NamedTuple):
    expr: s.Expr
    scope: Scope


Scope: TypeAlias = Mapping[s.Parameter, "Argument | str"]  # a parameter that it lacks is free

_INFIX = {
    **dict.fromkeys([Op.IMPLIES, Op.IFF], Tightness.IMPLICATION),
    **dict.fromkeys([Op.AND, Op.OR], Tightness.JUNCTION),
    **dict.fromkeys([Op.EQ, Op.NE, Op.IN, Op.NOT_IN, Op.SUBSET_EQ, Op.LT, Op.LE, Op.GT, Op.GE], Tightness.RELATION),
    **dict.fromkeys([Op.CUP, Op.CAP, Op.MINUS, Op.PRODUCT, Op.RANGE, Op.CONCAT], Tightness.OPERATION),
    **dict.fromkeys([Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.MODULO, Op.POWER], Tightness.OPERATION),
    **dict.fromkeys([Op.MAPS_TO, Op.MERGE], Tightness.OPERATION),
}
_PREFIX = {Op.NEGATE: "-", Op.POWERSET: "SUBSET ", Op.UNION: "UNION ", Op.DOMAIN: "DOMAIN "}
_NAMED = {Op.SEQ, Op.LEN, Op.APPEND, Op.HEAD, Op.TAIL, Op.SUBSEQ, Op.SELECT_SEQ, Op.CARDINALITY, Op.IS_FINITE_SET}
_AROUND = {Op.SET: ("{", ", ", "}"), Op.TUPLE: ("<<", ", ", ">>"), Op.FUNCTION_SET: ("[", " -> ", "]")}


class Names:
    """What the root module can name, and which names it leaves unused."""

    def __init__(self, specification: Specification) -> None:
        self._specification = specification
        self.is_unused, self.can_call = cache(self._is_unused), cache(self._can_call)

    def parsed(self, text: str) -> s.Expr | None:
        try:
            return self._specification.expression(text)
        except InputError:
            return None

    def _is_unused(self, name: str) -> bool:
        return self.parsed(f"\\A {name} \\in {{}} : TRUE") is not None and self.parsed(name) is None

    def _can_call(self, definition: s.Definition) -> bool:
        arguments = [
            f"LAMBDA {', '.join(f'unused{n}' for n in range(each.arity))} : TRUE" if each.arity else "TRUE"
            for each in definition.parameters
        ]
        call = self.parsed(definition.name + (f"({', '.join(arguments)})" if arguments else ""))
        return isinstance(call, s.Call) and call.definition is definition

    def unused(self, stems: Sequence[str]) -> Iterator[str]:
        names = (f"{stem}{number if number > 1 else ''}" for number in count(1) for stem in stems)
        return filter(self.is_unused, names)


class Writer:
    """Writes one text. What the root module cannot name is written out. Raises Unsupported for the rest."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self.bound: set[str] = set()  # the names that the text binds, each of them once

    def fresh(self, parameter: s.Parameter) -> str:
        stem = parameter.name if parameter.name.isidentifier() else "x"
        self.bound.add(name := next(each for each in self._names.unused([stem]) if each not in self.bound))
        return name

    def written(self, expr: s.Expr, scope: Scope) -> Text:
        if len((text := self._written(expr, scope)).pieces) > LONGEST:
            raise Unsupported("this formula is too long to be written out", expr.location)
        return text

    def _written(self, expr: s.Expr, scope: Scope) -> Text:
        if inner := self.opened(expr, scope):
            return self.written(*inner)
        match expr:
            case s.Literal():
                is_negative = isinstance(expr.value, int) and expr.value < 0
                return Text((format_value(expr.value),), Tightness.OPERATION if is_negative else Tightness.WHOLE)
            case s.OpenConstant():
                return Text((expr.name,))
            case s.VariableRef():
                return Text((expr.variable.name,))
            case s.ParameterRef(arguments=()):
                return Text((name if isinstance(name := scope.get(expr.parameter), str) else expr.parameter,))
            case s.Call() if self._names.can_call(expr.definition):
                return self._applied(expr.definition.name, expr.arguments, scope)
            case s.Lambda():
                names = {each: self.fresh(each) for each in expr.parameters}
                body = self.written(expr.body, {**scope, **names})
                return Text((f"LAMBDA {', '.join(names.values())} : ", *body.pieces))
            case s.Builtin():
                return self._builtin(expr, scope)
            case s.Quantified():
                return self._quantified(expr, scope)
            case s.Record():
                sign = " : " if expr.is_set else " |-> "
                fields = ((name + sign, *self._item(each, scope)) for name, each in expr.fields)
                return Text(("[", *_joined(", ", fields), "]"))
            case s.Case():
                arms = [(*self._item(when, scope), " -> ", *self._item(then, scope)) for when, then in expr.arms]
                arms += [("OTHER -> ", *self._item(expr.other, scope))] if expr.other else []
                return Text(("CASE ", *_joined(" [] ", arms)), Tightness.OPEN_ENDED)
        raise Unsupported("this expression cannot be written in the root module", expr.location)

    def opened(self, expr: s.Expr, scope: Scope) -> Argument | None:
        """What stands behind an expression that is not written as it is."""
        if isinstance(expr, s.Call) and not expr.definition.is_let and self._names.can_call(expr.definition):
            return None
        return behind(expr, scope)

    def _item(self, expr: s.Expr, scope: Scope) -> tuple[Piece, ...]:
        return self.written(expr, scope).within(Tightness.OPEN_ENDED)

    def _applied(self, name: str, arguments: Sequence[s.Expr], scope: Scope) -> Text:
        items = _joined(", ", (self._item(each, scope) for each in arguments))
        return Text((name, "(", *items, ")") if arguments else (name,))

    def _builtin(self, expr: s.Builtin, scope: Scope) -> Text:
        op, arguments = expr.op, expr.arguments

        def operand(place: int, operator: Tightness = Tightness.OPERATION) -> tuple[Piece, ...]:
            return self.written(arguments[place], scope).within(operator)

        if op in (Op.AND, Op.OR) and len(arguments) == 1:
            return self.written(arguments[0], scope)
        if op in _INFIX:
            operands = (operand(place, _INFIX[op]) for place in range(len(arguments)))
            return Text(_joined(op.value if op is Op.RANGE else f" {op.value} ", operands), _INFIX[op])
        if op in _PREFIX:
            return Text((_PREFIX[op], *operand(0)), Tightness.OPERATION)
        if op in _NAMED or not (arguments or op in _AROUND):
            return self._applied(op.value, arguments, scope)
        if op in _AROUND:
            opening, comma, closing = _AROUND[op]
            return Text((opening, *_joined(comma, (self._item(each, scope) for each in arguments)), closing))
        match op, arguments:
            case Op.NOT, _:
                return Text(("~", *operand(0)), Tightness.RELATION)
            case Op.IF, _:
                test, then, otherwise = (self._item(each, scope) for each in arguments)
                return Text(("IF ", *test, " THEN ", *then, " ELSE ", *otherwise), Tightness.OPEN_ENDED)
            case Op.APPLY, (_, s.Literal(value=str(field))) if field.isascii() and field.isalpha():
                return Text((*operand(0), f".{field}"))
            case Op.APPLY, (_, key):
                return Text((*operand(0), "[", *self._item(key, scope), "]"))
        raise Unsupported(f"`{op.value}` cannot be written in the root module", expr.location)

    def _quantified(self, expr: s.Quantified, scope: Scope) -> Text:
        inner, bindings = dict(scope), []
        for binding in expr.bindings:
            inner |= (names := {each: self.fresh(each) for each in binding.names})
            listed = ", ".join(names.values())
            domain = self.written(binding.domain, scope).within(Tightness.RELATION) if binding.domain else ()
            bindings.append((f"<<{listed}>>" if binding.is_tuple else listed, " \\in " * bool(domain), *domain))
        head, body = _joined(", ", bindings), self.written(expr.body, inner)
        match expr.binder:
            case Binder.FILTER:
                return Text(("{", *head, " : ", *body.pieces, "}"))
            case Binder.MAP:
                return Text(("{", *body.within(Tightness.RELATION), " : ", *head, "}"))
            case Binder.FUNCTION:
                return Text(("[", *head, " |-> ", *body.pieces, "]"))
        return Text((f"{expr.binder.value} ", *head, " : ", *body.pieces), Tightness.OPEN_ENDED)


def behind(expr: s.Expr, scope: Scope) -> Argument | None:
    """What a LET, a label, an instance's variable, a parameter or a call without recursion stands for."""

    def given(parameters: Sequence[s.Parameter], arguments: Sequence[s.Expr]) -> Scope:
        return {name: Argument(each, scope) for name, each in zip(parameters, arguments, strict=True)}

    match expr:
        case s.Let() | s.Labelled():
            return Argument(expr.body, scope)
        case s.Mapped():
            return Argument(expr.value, scope)
        case s.Call() if not expr.definition.is_recursive:
            return Argument(expr.definition.body, {**scope, **given(expr.definition.parameters, expr.arguments)})
        case s.ParameterRef() if isinstance(meaning := scope.get(expr.parameter), Argument):
            if isinstance(operator := meaning.expr, s.Lambda) and expr.arguments:
                return Argument(operator.body, {**meaning.scope, **given(operator.parameters, expr.arguments)})
            return meaning
    return None


def _joined(separator: str, items: Iterable[Sequence[Piece]]) -> tuple[Piece, ...]:
    return tuple(piece for item in items for piece in (separator, *item))[1:]
