"""A liveness property as promises, such as `\\A n \\in S : P(n) ~> Q(n)`, and the fair actions that may keep them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from verifier.core.errors import InputError, Unsupported
from verifier.tla import syntax as s
from verifier.tla.excerpts import Excerpt, Excerpts
from verifier.tla.quantified.encoding import primed
from verifier.tla.specification import Specification
from verifier.tla.syntax import Binder, Expr, Level, Op
from verifier.tla.values import TRUE

OTHER_FORM = "a rank proves only `P ~> Q`, `<>Q` and `[]<>Q` of state predicates, and `WF_v(A)`, each also under `\\A`"


class Fair(NamedTuple):
    """Some actions, each of which is fair by itself."""

    name: str
    taken: Expr  # one of them is
    enabled: Expr  # one of them is
    stays_enabled: Expr  # each of them does
    is_single: bool


class Promise:
    """Its formulas mention the `names` that its quantifiers bind, until they are `closed`. Raises Unsupported."""

    def __init__(self, specification: Specification, whole: Excerpt) -> None:
        self._specification, self._reader = specification, Excerpts(specification.levels)
        piece = self._reader.revealed(whole)
        depth = max((at for at, each in enumerate(piece.frames, 1) if isinstance(each, s.Quantified)), default=0)
        self._around, inside = piece.frames[:depth], Excerpt(piece.expr, piece.frames[depth:])
        visible = list(takewhile(lambda each: not isinstance(each, s.Call), reversed(self._around)))[::-1]
        bound = (x for each in visible if isinstance(each, s.Quantified) for b in each.bindings for x in b.names)
        self.names = list({each.name: each for each in bound}.values())  # an inner name hides an outer one
        self.cause, self.effect, self.kept = _parts(inside.expr, lambda expr: self._reader.closed(inside.at(expr)))
        if max(self.closed(each).level for each in (self.cause, self.effect)) > Level.STATE:
            raise Unsupported(OTHER_FORM, piece.expr.location)
        self.waiting = of(Op.AND, self.cause, of(Op.NOT, self.effect))

    def closed(
        self, formula: Expr, binder: Binder = Binder.FORALL, domain: Callable[[s.Binding], Expr | None] | None = None
    ) -> Expr:
        """`domain` gives each binding another set."""
        frames = [
            replace(each, bindings=tuple(replace(x, domain=domain(x)) for x in each.bindings))
            if domain and isinstance(each, s.Quantified)
            else each
            for each in self._around
        ]
        return self._specification.levels.annotate(self._reader.closed(Excerpt(formula, tuple(frames)), binder))

    def parts_of(self, text: str) -> list[Expr]:
        """An expression that may mention the names, or its components if it is a tuple."""
        expr = self._specification.expression(text) if not self.names else self._with_names(text)
        stated = self._reader.revealed(Excerpt(expr))
        whole = stated.expr
        parts = whole.arguments if isinstance(whole, s.Builtin) and whole.op is Op.TUPLE else [whole]
        if self._reader.level(stated) > Level.STATE or not parts:
            raise InputError(f"a rank must be an integer of the state, or a tuple of them, and {text} is not")
        return [self._reader.closed(stated.at(each)) for each in parts]

    def _with_names(self, text: str) -> Expr:
        names = ", ".join(each.name for each in self.names)
        whole = self._specification.expression(f"[{names} \\in {{}} |->\n{text}\n]")
        if not isinstance(whole, s.Quantified):
            raise InputError(f"the brackets of the rank {text} do not match")
        parameters = tuple(name for each in whole.bindings for name in each.names)
        self._specification.levels.settle([definition := s.Definition("Rank", parameters, whole.body, whole.location)])
        return s.Call(whole.body.location, whole.body.level, definition, tuple(map(self._reference, self.names)))

    def _reference(self, name: s.Parameter) -> Expr:
        return s.ParameterRef(self.cause.location, Level.CONSTANT, name)

    def fair_actions(self) -> list[Fair]:
        """Each condition of the specification, and for one under `\\A`, its instance for each of the names.

        Conditions of other forms are left out, which only assumes less.
        """
        conditions = self._reader.temporal_conjuncts(self._specification.temporal)
        return [
            each for piece in conditions if isinstance(piece.expr, s.Fair) for each in self._fair(piece, piece.expr)
        ]

    def _fair(self, piece: Excerpt, condition: s.Fair) -> Iterator[Fair]:
        def closed(binder: Binder, body: Expr) -> Expr:
            return self._reader.closed(piece.at(body), binder)

        name, taken, enabled = condition.taken.action.text, condition.taken, condition.enabled
        stays = of(Op.IMPLIES, enabled, primed(enabled))
        is_taken, is_enabled = (closed(Binder.EXISTS, each) for each in (taken, enabled))
        yield Fair(name, is_taken, is_enabled, closed(Binder.FORALL, stays), not piece.is_quantified)
        bindings = [x for each in piece.frames if isinstance(each, s.Quantified) for x in each.bindings]
        for own in self.names if len(bindings) == 1 and not bindings[0].is_tuple else ():
            is_taken, is_enabled = (of(Op.IN, self._reference(own), closed(Binder.FILTER, x)) for x in (taken, enabled))
            stays = of(Op.IMPLIES, is_enabled, primed(is_enabled))
            yield Fair(f"{name} with {bindings[0].names[0].name} = {own.name}", is_taken, is_enabled, stays, True)


def promises_of(specification: Specification, formula: Expr) -> Sequence[Promise]:
    return [Promise(specification, each) for each in Excerpts(specification.levels).temporal_conjuncts([formula])]


def of(op: Op, *operands: Expr) -> Expr:
    return s.Builtin(operands[0].location, max(each.level for each in operands), op, operands)


def _parts(formula: Expr, closed: Callable[[Expr], Expr]) -> tuple[Expr, Expr, Expr]:
    """P, Q, and what is true of a step that keeps the promise."""
    true = s.Literal(formula.location, Level.CONSTANT, TRUE)
    match formula:
        case s.Fair(strong=False):
            enabled = closed(formula.enabled)
            return true, of(Op.NOT, enabled), of(Op.OR, closed(formula.taken), of(Op.NOT, primed(enabled)))
        case s.Builtin(op=Op.LEADS_TO, arguments=(cause, effect)):
            return closed(cause), closed(effect), primed(closed(effect))
        case s.Builtin(op=Op.EVENTUALLY, arguments=(effect,)):
            pass
        case s.Builtin(op=Op.ALWAYS, arguments=(s.Builtin(op=Op.EVENTUALLY, arguments=(effect,)),)):
            pass
        case _:
            raise Unsupported(OTHER_FORM, formula.location)
    return true, closed(effect), primed(closed(effect))
