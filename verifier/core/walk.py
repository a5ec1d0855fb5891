"""Traversals of terms, without recursion: order, support, substitution and evaluation."""

from __future__ import annotations

import operator
from collections.abc import Callable, Container, Iterable, Mapping
from operator import attrgetter

from verifier.core.terms import ADD, AND, CONST, DIV, EQ, ITE, LE, MOD, MUL, NOT, OR, VAR, Op, Term, Terms

Assignment = dict[Term, int]  # Booleans are 0 and 1
Rebuild = Callable[[Term, tuple[Term, ...]], Term]


def postorder(roots: Iterable[Term], done: Container[Term] = ()) -> list[Term]:
    """Every term under `roots`, arguments first, without entering those in `done`."""
    seen = {root for root in roots if root not in done}
    stack = list(seen)
    while stack:
        for arg in stack.pop().args:
            if arg not in seen and arg not in done:
                seen.add(arg)
                stack.append(arg)
    return sorted(seen, key=attrgetter("id"))


def support(roots: Iterable[Term]) -> list[Term]:
    """The variables under `roots`, in order of creation."""
    return [term for term in postorder(roots) if term.op is VAR]


def dependents(roots: Iterable[Term], variables: Iterable[Term]) -> list[Term]:
    """The terms under `roots` that have one of the variables under them, arguments first."""
    changing, order = set(variables), []
    for term in postorder(roots):
        if not changing.isdisjoint(term.args):
            changing.add(term)
            order.append(term)
    return order


def cone(roots: Iterable[Term], updates: Iterable[Mapping[Term, Term]]) -> set[Term]:
    """The variables that `roots` depend on, directly or through any number of updates."""
    sources: dict[Term, list[Term]] = {}
    for mapping in updates:
        for variable, value in mapping.items():
            sources.setdefault(variable, []).append(value)
    seen = set(roots)
    stack = list(seen)
    while stack:
        term = stack.pop()
        for source in term.args or sources.get(term, ()):
            if source not in seen:
                seen.add(source)
                stack.append(source)
    return {term for term in seen if term.op is VAR}


class Substitution:
    """Replaces terms simultaneously, and remembers its work from one call to the next."""

    def __init__(self, terms: Terms, replacements: Mapping[Term, Term]) -> None:
        self._terms = terms
        self._results = dict(replacements)

    def __call__(self, root: Term) -> Term:
        results = self._results
        if root not in results:
            self.apply_in_order(postorder([root], results))
        return results[root]

    def apply_in_order(self, order: Iterable[Term], rebuild: Rebuild | None = None) -> None:
        """`rebuild` may remember its results, for many substitutions that are much alike."""
        results, rebuild = self._results, rebuild or self._terms.rebuild
        for term in order:
            args = tuple(map(results.get, term.args, term.args))
            results[term] = term if args == term.args else rebuild(term, args)


def default_value(variable: Term) -> int:
    """The value within a variable's range that is nearest to zero."""
    return int(min(max(0, variable.lo), variable.hi))


_OPERATIONS: dict[Op, Callable[..., int]] = {
    NOT: operator.not_,
    AND: lambda *args: all(args),
    OR: lambda *args: any(args),
    ITE: lambda condition, a, b: a if condition else b,
    EQ: operator.eq,
    LE: operator.le,
    ADD: operator.add,
    MUL: operator.mul,
    DIV: operator.floordiv,
    MOD: operator.mod,
}


class Evaluation:
    """The values of terms under one assignment. A variable that it leaves out has its default value."""

    def __init__(self, assignment: Mapping[Term, int]) -> None:
        self._values = dict(assignment)

    def __call__(self, root: Term) -> int:
        if root not in self._values:
            self.compute_in_order(postorder([root], self._values))
        return self._values[root]

    def compute_in_order(self, order: Iterable[Term]) -> None:
        values = self._values
        for term in order:
            if term.args:
                values[term] = int(_OPERATIONS[term.op](*map(values.__getitem__, term.args)))
            elif term not in values:
                values[term] = term.value if term.op is CONST else default_value(term)
