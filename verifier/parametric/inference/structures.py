"""The truth of formulas in many states at once. A table has an axis for each variable, and a bit for each state."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import reduce
from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from verifier.parametric.inference.formulas import (
    Applied,
    Compared,
    Family,
    Formula,
    Holds,
    Joined,
    Not,
    Quorate,
    Some,
    Sort,
    Symbol,
    Term,
    Variable,
)

Bits: TypeAlias = NDArray[np.uint8]
Row: TypeAlias = tuple[Hashable, ...]
Rows: TypeAlias = Mapping[Row, Sequence[int]]  # the arguments of a symbol, each with the states in which it is true

_ALL = np.uint8(255)


class Structures:
    """Some states that share their constants."""

    def __init__(
        self,
        count: int,
        members: Mapping[Sort, Sequence[Hashable]],
        quorums: Mapping[Family, Sequence[frozenset[Hashable]]],
        rows_of: Callable[[Symbol], Rows],
    ) -> None:
        """The members of a numeric sort are in ascending order."""
        self.count, self._members, self._rows_of, self._bytes = count, members, rows_of, -(-count // 8)
        self.shape = tuple(map(len, members.values()))
        self._places = {sort: {each: place for place, each in enumerate(own)} for sort, own in members.items()}
        self._quorums, self._tables = quorums, dict[Symbol, Bits]()

    def members(self, sort: Sort) -> Sequence[Hashable]:
        return self._members[sort.plain]

    def size(self, sort: Sort) -> int:
        return len(self._members[sort.plain])

    def quorums(self, family: Family) -> list[list[int]]:
        """The least sets of the family, as places among the members."""
        places = self._places[family.sort]
        if family.is_majority:
            return list(map(list, combinations(range(len(places)), len(places) // 2 + 1)))
        sets = dict.fromkeys(each for each in self._quorums[family] if each <= places.keys())
        return [sorted(map(places.__getitem__, each)) for each in sets if not any(other < each for other in sets)]

    def states_where(self, formula: Formula) -> NDArray[np.intp]:
        return np.flatnonzero(self.truths(formula, ()))

    def truths(self, formula: Formula, variables: Sequence[Variable]) -> Bits:
        """An entry, 0 or 1, for each value of the variables and each state."""
        shape = [*(self.size(each.sort) for each in variables), self._bytes]
        bits = self._table(formula, variables[::-1])
        return np.unpackbits(bits if list(bits.shape) == shape else np.broadcast_to(bits, shape), -1, self.count)

    def _table(self, formula: Formula, axes: Sequence[Variable]) -> Bits:
        """The first of `axes` is next to the bits. The table may be flat along any, so that it has to be broadcast."""
        match formula:
            case Not():
                return ~self._table(formula.formula, axes)
            case Joined():
                join = np.bitwise_and if formula.is_conjunction else np.bitwise_or
                return reduce(join, (self._table(each, axes) for each in formula.parts))
            case Some():
                body = self._widened(formula.body, axes, formula.variables)
                return np.asarray(np.bitwise_or.reduce(body, tuple(range(len(formula.variables)))))
            case Quorate():
                body = self._widened(formula.body, axes, [formula.variable])
                met = (np.bitwise_and.reduce(body[each]) for each in self.quorums(formula.family))
                return reduce(np.bitwise_or, met, np.zeros(body.shape[1:], np.uint8))
        terms = formula.arguments if isinstance(formula, Holds) else formula[:2]
        if nested := next((each for each in terms if isinstance(each, Applied)), None):
            return self._table(_unnested(formula, nested, Variable(nested.function.sorts[-1], -len(axes) - 1)), axes)
        if isinstance(formula, Compared):
            left, right = (self._values(each, axes) for each in terms)
            truths = left < right + formula.offset if formula.is_order else left == right + formula.offset
            return np.asarray(truths * _ALL)[..., None]
        places = (self._places_of(each, sort, axes) for each, sort in zip(terms, formula.symbol.sorts, strict=True))
        return self._symbol(formula.symbol)[tuple(places)]

    def _widened(self, body: Formula, axes: Sequence[Variable], variables: Sequence[Variable]) -> Bits:
        """The table of the body, with the whole of each new variable's axis in front."""
        table = self._table(body, [*axes, *reversed(variables)])
        shape = [1] * (len(axes) + len(variables) + 1 - table.ndim) + list(table.shape)
        shape[: len(variables)] = [self.size(each.sort) for each in variables]
        return table if list(table.shape) == shape else np.broadcast_to(table, shape)

    def _values(self, term: Term, axes: Sequence[Variable]) -> NDArray[np.int64]:
        if not isinstance(term, Variable):
            return np.array(term)
        members = self._members[term.sort.plain]
        return _along(members if term.sort.is_numeric else range(len(members)), term, axes)

    def _places_of(self, term: Term, sort: Sort, axes: Sequence[Variable]) -> NDArray[np.int64]:
        """A value outside the sort gets the last place, where every symbol is false."""
        places = self._places[sort.plain]
        if not isinstance(term, Variable):
            return np.array(places.get(term, -1))
        return _along([places.get(each, -1) for each in self._members[term.sort.plain]], term, axes)

    def _symbol(self, symbol: Symbol) -> Bits:
        if symbol not in self._tables:
            places = [self._places[each.plain] for each in symbol.sorts]
            table = np.zeros([*(len(each) + 1 for each in places), self.count], np.uint8)
            for row, states in self._rows_of(symbol.plain).items():
                if all(map(dict.__contains__, places, row)):
                    table[tuple(map(dict.__getitem__, places, row))][states] = 1
            self._tables[symbol] = np.packbits(table, -1)
        return self._tables[symbol]


def _along(values: Sequence[Hashable], variable: Variable, axes: Sequence[Variable]) -> NDArray[np.int64]:
    depth = len(axes) - 1 - list(reversed(axes)).index(variable)
    return np.array(values, np.int64).reshape([len(values), *[1] * depth])


def _unnested(atom: Holds | Compared, term: Applied, value: Variable) -> Formula:
    """The atom about some value, which is the function's."""

    def put(each: Term) -> Term:
        return value if each is term else each

    if isinstance(atom, Holds):
        rest: Formula = Holds(atom.symbol, tuple(map(put, atom.arguments)))
    else:
        rest = atom._replace(left=put(atom.left), right=put(atom.right))
    return Some((value,), Joined(True, (Holds(term.function, (*term.arguments, value)), rest)))
