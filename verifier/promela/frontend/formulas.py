"""LTL formulas: expressions with more operators. Prefixes bind tightest, and all others group to the left."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from verifier.core.errors import InputError
from verifier.core.properties import Connective, Formula, atom, connect, implies
from verifier.core.records import dataclass
from verifier.promela.frontend.expressions import ExpressionParser
from verifier.promela.frontend.operators import STRENGTHS
from verifier.promela.frontend.tokens import span
from verifier.promela.program import Binary, Conditional, Expr, Unary

_SYMBOLS = {
    "always": "[]",
    "eventually": "<>",
    "next": "X",
    "until": "U",
    "stronguntil": "U",
    "weakuntil": "W",
    "release": "V",
    "implies": "->",
    "equivalent": "<->",
    "/\\": "&&",
    "\\/": "||",
}
_STRENGTHS = {**STRENGTHS, "->": 1, "<->": 1, "U": 4, "W": 4, "V": 4}


@dataclass(eq=False)
class _Temporal(Expr):
    """A part with a temporal operator in it."""

    formula: Formula[Expr]


def _plain(expr: Expr) -> Expr:
    if isinstance(expr, _Temporal):
        raise InputError(
            "a temporal formula cannot be used as a number; `[]`, `<>` and `X` bind tightest, so write `[] (x == 1)`",
            expr.location,
        )
    return expr


class FormulaParser(ExpressionParser):
    strengths: ClassVar[Mapping[str, int]] = _STRENGTHS | {
        word: _STRENGTHS[symbol] for word, symbol in _SYMBOLS.items() if symbol in _STRENGTHS
    }

    def formula(self) -> Formula[Expr]:
        start = self.cursor.position
        return self._lift(self.expression(), start)

    def _lift(self, expr: Expr, start: int, end: int | None = None) -> Formula[Expr]:
        text = self.cursor.text_since(start, end)
        return replace(expr.formula, text=text) if isinstance(expr, _Temporal) else atom(expr, text)

    def unary(self) -> Expr:
        cursor, token = self.cursor, self.cursor.token
        symbol = _SYMBOLS.get(token.text, token.text)
        if symbol == "[" and cursor.peek().text == "]":
            symbol += cursor.peek().text
            cursor.take()
        if symbol not in ("[]", "<>", "X"):
            return super().unary()
        cursor.take()
        start = cursor.position
        with self.limits.nested(token.location):
            return _Temporal(token.location, connect(Connective(symbol), self._lift(self.unary(), start)))

    def prefix(self, symbol: str, operand: Expr, start: int) -> Expr:
        if symbol == "!" and isinstance(operand, _Temporal):
            return _Temporal(operand.location, connect(Connective.NOT, self._lift(operand, start)))
        return super().prefix(symbol, _plain(operand), start)

    def combine(self, left: Expr, right: Expr, start: int, middle: int) -> Expr:
        written = self.cursor.tokens[middle].text
        symbol, location = _SYMBOLS.get(written, written), span(left.location, right.location)
        if _STRENGTHS[symbol] > _STRENGTHS["U"]:
            return Binary(location, symbol, _plain(left), _plain(right))
        if symbol not in ("U", "W", "V") and not isinstance(left, _Temporal) and not isinstance(right, _Temporal):
            if symbol == "->":
                return Binary(location, "||", Unary(location, "!", left), right)
            if symbol == "<->":
                return Binary(location, "==", Unary(location, "!", left), Unary(location, "!", right))
            return Binary(location, symbol, left, right)
        self.limits.spend(self.cursor.position - start, location)
        first, second = self._lift(left, start, middle), self._lift(right, middle + 1)
        if symbol == "->":
            return _Temporal(location, implies(first, second))
        if symbol == "<->":
            return _Temporal(location, connect(Connective.AND, implies(first, second), implies(second, first)))
        return _Temporal(location, connect(Connective(symbol), first, second))

    def parenthesised(self) -> Expr:
        """An arrow here is an implication, unless a colon follows."""
        cursor, start = self.cursor, self.cursor.position
        left = self.expression(_STRENGTHS["||"])
        middle = cursor.position
        if cursor.accept("->"):
            right = self.expression(_STRENGTHS["||"])
            if cursor.accept(":"):
                return Conditional(left.location, _plain(left), _plain(right), _plain(self.expression()))
            left = self.combine(left, right, start, middle)
        return self.extend(left, start, 1)

    def plain(self, expr: Expr) -> Expr:
        return _plain(expr)
