"""Evaluation that may be undefined: collects the conditions under which it is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NoReturn, TypeVar

from verifier.core.terms import Term, Terms

T = TypeVar("T")


class Undefined(Exception):
    """The expression in hand is undefined wherever it is evaluated. That has been recorded already."""


class Partial:
    """`failures` are relative to the expression in hand; `under` adds a branch's condition on the way out.

    Where a failure is true, the value that was computed means nothing.
    """

    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.failures: list[Term] = []

    def require(self, condition: Term) -> None:
        if condition is self.terms.false:
            self.undefined()
        if condition is not self.terms.true:
            self.failures.append(self.terms.not_(condition))

    def undefined(self) -> NoReturn:
        self.failures.append(self.terms.true)
        raise Undefined

    def isolated(self, compute: Callable[..., T], *arguments: object) -> tuple[T | None, Term]:
        """The result, or None if it is never defined, and where it is undefined. Records nothing."""
        failures = self.failures
        mark = len(failures)
        try:
            try:
                result = compute(*arguments)
            except Undefined:
                return None, self.terms.true
            return result, self.terms.any(failures[mark:]) if len(failures) > mark else self.terms.false
        finally:
            del failures[mark:]

    def under(self, condition: Term, compute: Callable[..., T], *arguments: object) -> T | None:
        """Evaluates a branch that is taken only where `condition` is true. None if it never has a value."""
        terms = self.terms
        if condition is terms.true:
            return compute(*arguments)
        if condition is terms.false:
            return None
        result, failure = self.isolated(compute, *arguments)
        if failure is not terms.false:
            self.failures.append(terms.and_(condition, failure))
        return result

    def short_circuit(self, items: Iterable[tuple[Term, T]], test: Callable[[T], Term], every: bool) -> Term:
        """Whether every (or some) item passes, from left to right: what follows the deciding item cannot fail."""
        terms = self.terms
        going_on: list[Term] = []
        reached, folded = terms.true, 0
        for held, item in items:
            passes, failure = self.isolated(test, item)
            if failure is not terms.false:
                reached, folded = terms.and_(reached, *going_on[folded:]), len(going_on)
                self.require(terms.not_(terms.and_(reached, held, failure)))
            if passes is None:
                going_on.append(terms.not_(held))
            else:
                going_on.append(terms.implies(held, passes) if every else terms.not_(terms.and_(held, passes)))
            if going_on[-1] is terms.false:
                break
        return terms.all(going_on) if every else terms.any(map(terms.not_, going_on))

    def some_defined(self, items: Iterable[tuple[Term, T]], test: Callable[[T], Term]) -> Term:
        """Whether some item passes. An item that is undefined matters only if none does."""
        terms = self.terms
        passing, failing = [], []
        for held, item in items:
            passes, failure = self.isolated(test, item)
            passing.append(terms.and_(held, passes or terms.false, terms.not_(failure)))
            failing.append(terms.and_(held, failure))
        some = terms.any(passing)
        self.require(terms.implies(terms.any(failing), some))
        return some
