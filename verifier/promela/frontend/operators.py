"""C's operators, parsed by precedence climbing, and the value of a constant expression."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import ClassVar

from verifier.core.errors import InputError, Unsupported
from verifier.promela.frontend.tokens import Cursor, Limits, span
from verifier.promela.program import Binary, Conditional, Constant, Expr, Unary

MAX_OPERATORS = 5_000

# Strengths 1 and 4 are left for the operators of LTL.
STRENGTHS = {
    symbol: strength
    for strength, symbols in enumerate(
        ("", "", "||", "&&", "", "|", "^", "&", "== !=", "< <= > >=", "<< >>", "+ -", "* / %")
    )
    for symbol in symbols.split()
}
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "f": "\f"}


def character_code(literal: str) -> int | None:
    if len(literal) < 3 or literal[0] != "'":
        return None
    return ord(_ESCAPES.get(literal[2], literal[2]) if literal[1] == "\\" else literal[1])


class OperatorParser:
    """Subclasses say what an operand is."""

    strengths: ClassVar[Mapping[str, int]] = STRENGTHS

    def __init__(self, cursor: Cursor, limits: Limits) -> None:
        self.cursor = cursor
        self.limits = limits
        self._open_expressions = 0
        self._depth = 0  # the most operators, one upon another, in what the innermost open expression has so far

    def operand(self) -> Expr:
        raise NotImplementedError

    def continues(self) -> bool:
        """Whether the next token can belong to what came before it."""
        return True

    def expression(self, weakest: int = 1) -> Expr:
        outside, self._depth = self._depth, 0
        self._open_expressions += 1
        start = self.cursor.position
        result = self.extend(self.unary(), start, weakest)
        self._open_expressions -= 1
        self._depth = max(outside, self._depth)
        return result

    def extend(self, left: Expr, start: int, weakest: int) -> Expr:
        """Applies the operators that follow `left`, which began at `start`."""
        cursor = self.cursor
        if not self._open_expressions:
            self._depth = 0
        while (strength := self.strengths.get(cursor.token.text, 0)) >= weakest and self.continues():
            middle = cursor.position
            cursor.take()
            left = self.combine(left, self.expression(strength + 1), start, middle)
            self._depth += 1
            if self._depth > MAX_OPERATORS:
                message = f"this expression is past the limit of {MAX_OPERATORS:,} operators in a row"
                raise Unsupported(message, left.location)
        return left

    def combine(self, left: Expr, right: Expr, start: int, middle: int) -> Expr:
        return Binary(span(left.location, right.location), self.cursor.tokens[middle].text, left, right)

    def unary(self) -> Expr:
        token = self.cursor.token
        if not self.cursor.accept("!", "!!", "-", "~"):
            return self.operand()
        start = self.cursor.position
        with self.limits.nested(token.location):
            result = self.unary()
        for symbol in token.text:
            result = self.prefix(symbol, result, start)
        return result

    def prefix(self, symbol: str, operand: Expr, start: int) -> Expr:
        location = span(self.cursor.tokens[start - 1].location, operand.location)
        if symbol == "-" and isinstance(operand, Constant) and operand.value >= 0:
            return Constant(location, -operand.value)
        return Unary(location, symbol, operand)


def _quotient(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_FUNCTIONS: Mapping[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _quotient,
    "%": lambda left, right: left - right * _quotient(left, right),
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def constant_value(expr: Expr) -> int:
    match expr:
        case Constant(value=value):
            return value
        case Unary(operator=symbol, operand=operand):
            value = constant_value(operand)
            return {"!": int(not value), "-": -value, "~": ~value}[symbol]
        case Conditional():
            return constant_value(expr.then if constant_value(expr.condition) else expr.otherwise)
        case Binary(operator="&&"):
            return int(bool(constant_value(expr.left) and constant_value(expr.right)))
        case Binary(operator="||"):
            return int(bool(constant_value(expr.left) or constant_value(expr.right)))
        case Binary(operator=symbol):
            left, right = constant_value(expr.left), constant_value(expr.right)
            if symbol in ("/", "%") and not right:
                raise InputError("division by zero in a constant", expr.location)
            if (symbol in ("<<", ">>") and not 0 <= right < 64) or abs(value := _FUNCTIONS[symbol](left, right)) >> 64:
                raise InputError("this constant is out of range", expr.location)
            return int(value)
    raise InputError("a constant is needed here", expr.location)
