"""Stores one of a few scattered values, such as kinds of message or channels, as its position in a list of them."""

from __future__ import annotations

from collections.abc import Callable

from verifier.core.terms import ITE, Term, Terms


class Listing:
    """Cells with the same values share one, so that a copy between them, as along a queue, is a copy of positions."""

    def __init__(self, terms: Terms, values: tuple[int, ...]) -> None:
        self._terms, self.values = terms, values
        self._positions: dict[Term, Term] = {}
        self._memberships: dict[Term, Term] = {}

    def new_variable(self, name: str) -> tuple[Term, Term]:
        """A variable for a position, and the value there."""
        terms = self._terms
        position = terms.int_var(f"{name} among {' '.join(map(str, self.values))}", 0, len(self.values) - 1)
        cases = [(terms.eq(position, terms.integer(at)), terms.integer(each)) for at, each in enumerate(self.values)]
        self._positions[value := terms.select(cases)] = position
        return position, value

    def position(self, value: Term) -> Term:
        """It is arbitrary for a value that is not listed."""
        terms = self._terms

        def of_leaf(leaf: Term) -> Term:
            return terms.select([(test, terms.integer(at)) for at, test in enumerate(self._tests(leaf))])

        return self._through_choices(value, self._positions, of_leaf)

    def has(self, value: Term) -> Term:
        return self._through_choices(value, self._memberships, lambda leaf: self._terms.any(self._tests(leaf)))

    def _tests(self, value: Term) -> list[Term]:
        return [self._terms.eq(value, self._terms.integer(each)) for each in self.values]

    def _through_choices(self, value: Term, known: dict[Term, Term], of_leaf: Callable[[Term], Term]) -> Term:
        stack = [value]
        while stack:
            if (term := stack[-1]) in known:
                stack.pop()
            elif term.op is not ITE:
                known[term] = of_leaf(term)
            elif waiting := [arm for arm in term.args[1:] if arm not in known]:
                stack += waiting
            else:
                known[term] = self._terms.ite(term.args[0], known[term.args[1]], known[term.args[2]])
        return known[value]
