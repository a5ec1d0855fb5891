"""The atoms that lemmas are made of: the symbols, with functions inside them or arguments hidden, and comparisons."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

from verifier.parametric.inference.formulas import (
    INTEGERS,
    NATURALS,
    Applied,
    Compared,
    Formula,
    Holds,
    Some,
    Sort,
    Symbol,
    Term,
    Variable,
    free_in,
)

PLAIN, NESTED, INVOLVED, CYCLIC = 2, 3, 4, 7  # what a literal costs
HIDDEN = 100  # the number of the first variable that an atom binds
MOST_MARKS = 4  # numbers that one function is compared with


class Atom(NamedTuple):
    formula: Formula
    costs: tuple[int, int]  # in a cube: when it is denied, and when it is asserted

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(dict.fromkeys(free_in(self.formula)))


class Atoms:
    """A lemma is *cyclic* if for each number it asks for another. Solvers seldom prove those, which need induction."""

    def __init__(
        self,
        symbols: Sequence[Symbol],
        marks: Mapping[Symbol | Sort, Sequence[int]],
        cyclic: Mapping[Symbol, Collection[bool]],
        sizes: Collection[Symbol],
    ) -> None:
        """`marks` are the numbers worth comparing with, and `cyclic` has, for each of the model's conditions, the truth
        values that make it so.
        """
        self.symbols, self._marks, self._cyclic = symbols, marks, cyclic
        self.sorts = list(dict.fromkeys(sort for each in symbols for sort in each.sorts if sort != INTEGERS))
        self._sizes = set(sizes)
        self._functions = [each for each in symbols if each.term]

    def within(self, most_cost: int) -> list[Atom]:
        """The cheapest come first."""
        atoms = [*(x for each in self.symbols for x in self._of_symbol(each)), *self._comparisons()]
        return sorted((each for each in atoms if min(each.costs) <= most_cost), key=_plainness)

    def _of_symbol(self, symbol: Symbol) -> Iterator[Atom]:
        if symbol.sorts[-1:] == (INTEGERS,):
            return
        variables = [Variable(sort, place) for place, sort in enumerate(symbol.sorts)]
        places, cost = range(len(variables)), NESTED if symbol in self._cyclic and variables else PLAIN
        for hidden in (each for count in range(len(variables) + 1) for each in combinations(places, count)):
            if symbol.term and places[-1] in hidden:
                continue
            arguments: list[Term] = [
                x._replace(number=HIDDEN + at) if at in hidden else x for at, x in enumerate(variables)
            ]
            yield self._atom(symbol, arguments, cost)
            # A function's own value is left to the comparisons.
            for place in (
                each for each in places[: -1 if symbol.term else None] if each not in hidden and len(hidden) < 2
            ):
                for term in self._terms_in(symbol.sorts[place], len(variables)):
                    yield self._atom(symbol, [*arguments[:place], term, *arguments[place + 1 :]], cost + 1)

    def _atom(self, symbol: Symbol, arguments: Sequence[Term], cost: int) -> Atom:
        atom = Holds(symbol, tuple(arguments))
        hidden = tuple(each for each in arguments if isinstance(each, Variable) and each.number >= HIDDEN)
        shown = [sort for sort, each in zip(symbol.sorts, arguments, strict=True) if each not in hidden]
        # A lemma that asks for some value is harder to prove, and says little unless that is tied to the others.
        costs = [cost + PLAIN * len(hidden) + bool(hidden) + bool(hidden and not shown), cost]
        if numbers := [each for each in shown if each.plain == NATURALS]:
            for truth in {*self._cyclic.get(symbol, ()), *[False] * any(each.sort in numbers for each in hidden)}:
                costs[truth] = max(costs[truth], CYCLIC)
        return Atom(Some(hidden, atom) if hidden else atom, (costs[0], costs[1]))

    def _terms_in(self, sort: Sort, first: int) -> Iterator[Term]:
        yield from (_applied(each, first) for each in self._functions if self._is_of(each, sort))
        yield from self._marks.get(sort.plain, ())

    def _is_of(self, function: Symbol, sort: Sort) -> bool:
        return function.values == sort or (function in self._sizes and function.plain.values == sort.plain)

    def _comparisons(self) -> Iterator[Atom]:
        for sort in self.sorts:
            yield from _compared(Variable(sort, 0), Variable(sort, 1), sort, PLAIN)
            for mark in self._marks.get(sort.plain, ()):
                yield Atom(Compared(Variable(sort, 0), mark), (NESTED, NESTED))
        for function, sort in product(self._functions, self.sorts):
            if sort.is_numeric and self._is_of(function, sort):
                yield from _compared(_applied(function, 1), Variable(sort, 0), sort, PLAIN + (function in self._sizes))
        for function in self._functions:
            for mark in self._marks.get(function.plain, ()):
                term, cost = _applied(function, 0), NESTED if mark > 0 else PLAIN
                pairs = [Compared(term, mark), Compared(term, mark, True), Compared(mark, term, True)]
                yield from (Atom(each, (cost, cost)) for each in pairs)
        for one, other in combinations_with_replacement(self._functions, 2):
            left = _applied(one, 0)
            if (right := _applied(other, len(left.arguments))) != left and (price := self._cost_between(one, other)):
                yield from _compared(left, right, one.sorts[-1], price)

    def _cost_between(self, one: Symbol, other: Symbol) -> int | None:
        """Numbers that the model never compares may still be related, as those of sent and of received messages are."""
        assert one.values and other.values
        are_single = len(one.sorts) == len(other.sorts) == 1
        if one in self._sizes or other in self._sizes:
            return (NESTED if are_single else INVOLVED) if one.values.is_numeric and other.values.is_numeric else None
        if one.values == other.values:
            return PLAIN
        is_alike = one.values.plain == other.values.plain or (
            one.values.is_numeric and other.values.is_numeric and are_single
        )
        return NESTED if is_alike else None


def _plainness(atom: Atom) -> tuple[int, bool, int]:
    return min(atom.costs), isinstance(atom.formula, Some), len(atom.variables)


def _applied(function: Symbol, first: int) -> Applied:
    return Applied(function, tuple(Variable(sort, first + place) for place, sort in enumerate(function.sorts[:-1])))


def _compared(one: Term, other: Term, sort: Sort, cost: int) -> Iterator[Atom]:
    yield Atom(Compared(one, other), (cost, cost))
    for left, right in [(one, other), (other, one)] if sort.is_numeric else ():
        yield Atom(Compared(left, right, True), (cost, cost))
        yield Atom(Compared(left, right, False, 1), (cost + 2, cost + 2))
        yield Atom(Compared(left, right, True, 2), (cost + 2, cost + 2))
