"""Terms as pySMT formulas. pySMT ships no types, so its objects are `Any`."""

from __future__ import annotations

from math import inf
from typing import Any

from pysmt.typing import BOOL, INT  # type: ignore[import-untyped]

from verifier.core.terms import ADD, AND, CONST, DIV, EQ, ITE, LE, MOD, MUL, NOT, OR, VAR, Term
from verifier.core.walk import postorder


class Translation:
    """Translates terms for one pySMT manager, and caches them. A formula is right only where `in_range` is true."""

    def __init__(self, manager: Any) -> None:
        self.manager = manager
        self.formulas: dict[Term, Any] = {}
        self._operators = {
            NOT: manager.Not,
            AND: manager.And,
            OR: manager.Or,
            ITE: manager.Ite,
            LE: manager.LE,
            ADD: manager.Plus,
            MUL: manager.Times,
        }

    def __call__(self, root: Term) -> Any:
        for term in postorder([root], self.formulas):
            self.formulas[term] = self._formula(term, [self.formulas[arg] for arg in term.args])
        return self.formulas[root]

    def in_range(self, variable: Term, symbol: Any) -> list[Any]:
        manager = self.manager
        if variable.is_bool:
            return []
        least = [manager.LE(manager.Int(int(variable.lo)), symbol)] if variable.lo != -inf else []
        return [*least, manager.LE(symbol, manager.Int(int(variable.hi)))] if variable.hi != inf else least

    def symbol(self, variable: Term) -> Any:
        return self.manager.Symbol(variable.name, BOOL if variable.is_bool else INT)

    def quotient(self, dividend: Any, divisor: Any) -> Any:
        """pySMT's `Div` on integers is SMT-LIB's `div`, which rounds down, since our divisors are positive."""
        return self.manager.Div(dividend, divisor)

    def _formula(self, term: Term, args: list[Any]) -> Any:
        manager, op = self.manager, term.op
        if op is VAR:
            return self.symbol(term)
        if op is CONST:
            return manager.Bool(bool(term.value)) if term.is_bool else manager.Int(term.value)
        if op is EQ:
            return manager.Iff(*args) if term.args[0].is_bool else manager.Equals(*args)
        if op is DIV:
            return self.quotient(*args)
        if op is MOD:
            return manager.Minus(args[0], manager.Times(self.quotient(*args), args[1]))
        return self._operators[op](*args)
