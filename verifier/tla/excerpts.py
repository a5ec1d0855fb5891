"""Reading a formula by its syntax alone, for the code that takes formulas apart before anything is evaluated."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from verifier.core.source import Location
from verifier.tla import syntax as s
from verifier.tla.levels import Levels
from verifier.tla.structure import Reader
from verifier.tla.syntax import Binder, Expr, Level
from verifier.tla.traversal import reachable
from verifier.tla.values import Value


class Excerpt(NamedTuple):
    """An expression inside a formula. Wrapped in its frames again, it can be evaluated on its own."""

    expr: Expr
    frames: tuple[s.Let | s.Call | s.Quantified, ...] = ()  # what it lies within, outermost first
    definition: str = ""  # the name whose whole body it is
    values: Sequence[Value] = ()  # always empty, since a quantifier stays around its body

    def at(self, expr: Expr) -> Excerpt:
        return Excerpt(expr, self.frames)

    @property
    def is_quantified(self) -> bool:
        return any(isinstance(frame, s.Quantified) for frame in self.frames)


class Excerpts(Reader[Excerpt]):
    """The reader whose pieces are excerpts. It keeps a quantifier around its body, and so needs no values."""

    def __init__(self, levels: Levels, enters_quantifiers: bool = True) -> None:
        self._levels, self._enters_quantifiers = levels, enters_quantifiers

    def whole(self, expr: Expr) -> Excerpt:
        return Excerpt(expr)

    def level(self, piece: Excerpt) -> Level:
        return self.closed(piece).level

    def opened(self, piece: Excerpt) -> Excerpt | None:
        match expr := piece.expr:
            case s.Labelled():
                return piece.at(expr.body)
            case s.Let():
                return Excerpt(expr.body, (*piece.frames, expr))
            case s.Call(definition=s.Definition(is_recursive=False) as called):
                if expr.arguments:
                    return Excerpt(called.body, (*piece.frames, expr))
                return Excerpt(called.body, piece.frames if called.is_let or piece.is_quantified else (), called.name)
            case s.ParameterRef() if expr.arguments:
                return _operator_argument(piece, expr)
        return _argument(piece)

    def instances(self, piece: Excerpt, expr: s.Quantified) -> list[Excerpt] | None:
        domains = (binding.domain for binding in expr.bindings)
        is_constant = all(domain and _is_constant(piece.at(domain)) for domain in domains)
        return [Excerpt(expr.body, (*piece.frames, expr))] if self._enters_quantifiers and is_constant else None

    def closed(self, piece: Excerpt, binder: Binder = Binder.FORALL) -> Expr:
        """Wraps the piece in its frames. The quantifiers among them get this binder."""
        while argument := _argument(piece):
            piece = argument
        expr = piece.expr
        if isinstance(expr, s.Call) and not (expr.arguments or expr.definition.is_let or piece.is_quantified):
            return expr
        for frame in reversed(piece.frames):
            if isinstance(frame, s.Quantified):
                expr = replace(frame, level=expr.level, binder=binder, body=expr)
            elif isinstance(frame, s.Let):
                expr = s.Let(expr.location, expr.level, frame.definitions, expr)
            else:
                called = frame.definition
                copy = s.Definition(called.name, called.parameters, expr, called.location, called.is_let)
                self._levels.settle([copy])
                expr = s.Call(expr.location, expr.level, copy, frame.arguments)
                if copy.is_let:
                    expr = s.Let(expr.location, expr.level, (copy,), expr)
        return self._levels.annotate(expr) if piece.frames else expr


def _is_constant(piece: Excerpt) -> bool:
    """Whether the piece is constant. Only the arguments that it uses count, unlike in the level of a closed call."""
    used = {each.parameter for each in reachable(piece.expr) if isinstance(each, s.ParameterRef)}
    return piece.expr.level is Level.CONSTANT and all(
        _is_constant(Excerpt(argument, piece.frames[:depth]))
        for depth, frame in enumerate(piece.frames)
        if isinstance(frame, s.Call)
        for parameter, argument in zip(frame.definition.parameters, frame.arguments, strict=True)
        if parameter in used
    )


def _argument(piece: Excerpt) -> Excerpt | None:
    """What a parameter stands for, unless a quantifier lies between: an empty set there makes any argument true."""
    if isinstance(reference := piece.expr, s.ParameterRef) and not reference.arguments:
        for depth, frame in reversed(list(enumerate(piece.frames))):
            if isinstance(frame, s.Quantified):
                break
            if isinstance(frame, s.Call) and reference.parameter in (parameters := frame.definition.parameters):
                return Excerpt(frame.arguments[parameters.index(reference.parameter)], piece.frames[:depth])
    return None


def _operator_argument(piece: Excerpt, use: s.ParameterRef) -> Excerpt | None:
    """The body of the operator that a parameter stands for, as that of a LET definition which is called here."""
    calls = [frame for frame in piece.frames if isinstance(frame, s.Call)]
    given = [pair for call in calls for pair in zip(call.definition.parameters, call.arguments, strict=True)]
    operator = dict(given).get(use.parameter)
    if not isinstance(operator, s.Lambda) or len(dict(given)) < len(given):  # a second call would hide the first's
        return None
    called = s.Definition(use.parameter.name, operator.parameters, operator.body, operator.location, is_let=True)
    # The body may mention the parameters of any frame, which only a LET's definition can see.
    frames = [
        replace(x, definition=replace(x.definition, is_let=True)) if isinstance(x, s.Call) else x for x in piece.frames
    ]
    return Excerpt(operator.body, (*frames, s.Call(use.location, use.level, called, use.arguments)))


class Conjunct(NamedTuple):
    name: str
    location: Location
    expr: Expr


def conjuncts(predicate: Expr, name: str = "") -> list[Conjunct]:
    """The conjuncts of a closed state predicate. They have no frames, so no levels need to be known."""
    assert predicate.level < Level.TEMPORAL
    found = Excerpts(Levels()).conjuncts(Excerpt(predicate), name or predicate.text)
    return [Conjunct(its_name, piece.expr.location, piece.expr) for its_name, piece in found]


def all_of(formulas: Sequence[Expr], location: Location | None = None) -> Expr:
    level, last = max(each.level for each in formulas), formulas[-1]
    return s.Builtin(location or last.location, level, s.Op.AND, tuple(formulas)) if formulas[1:] else last
