"""Tells apart numbers that the model never mixes, such as terms and places in a log, so that no lemma mixes them."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence

from verifier.logic.sorting import Classes
from verifier.logic.terms import INT, QUANTIFIERS, Handles, Op, Term
from verifier.parametric.inference.formulas import INTEGERS, Sort, Symbol
from verifier.parametric.inference.meanings import Meanings, is_numeric_function

MOST_WORK = 300_000  # terms, beyond which the roles are given up


class _TooLarge(Exception):
    pass


def with_roles(symbols: Sequence[Symbol], of_state: Sequence[Symbol], meanings: Meanings) -> list[Symbol]:
    """The symbols, with a role in each numeric sort. The steps are followed for those that are `of_state`."""
    numeric = [each for each in symbols if any(sort.is_numeric for sort in each.sorts)]
    flow = _Flow(meanings)
    try:
        for guard in meanings.guards if numeric else ():
            flow.visit(guard, {})
        for symbol in symbols if numeric else ():
            flow.follow(symbol, symbol in numeric and symbol in of_state)
    except _TooLarge:
        return list(symbols)
    roles: dict[Hashable, int] = {}

    def with_role(sort: Sort, symbol: Symbol, place: int) -> Sort:
        if not sort.is_numeric or sort == INTEGERS:
            return sort
        return sort._replace(role=roles.setdefault(flow.classes.root((symbol, place)), len(roles) + 1))

    return [
        symbol._replace(
            sorts=tuple(with_role(sort, symbol, place) for place, sort in enumerate(symbol.sorts)),
            values=symbol.values and with_role(symbol.values, symbol, len(symbol.sorts) - 1),
        )
        for symbol in symbols
    ]


class _Flow:
    """Unites the places of numbers that are compared, added or passed to one another. Sizes go with any."""

    def __init__(self, meanings: Meanings) -> None:
        self.classes, self._meanings, self._work = Classes[Hashable](), meanings, 0
        self._sizes = {each.symbol for each in meanings.encoding.constants.readings.values()}
        self._closed: dict[Term, Hashable] = {}

    def follow(self, symbol: Symbol, through_steps: bool) -> None:
        meanings = self._meanings
        later = (x for world in meanings.afters if through_steps for x in meanings.of(symbol, world))
        for arguments, term, _ in (*meanings.at_present(symbol), *later):
            places = {x: (symbol, place) for place, each in enumerate(arguments) for x in each.variables}
            value = self.visit(term, places)
            if is_numeric_function(symbol):
                self._united([(symbol, len(arguments)), value])

    def _united(self, places: Sequence[Hashable]) -> Hashable:
        known = [each for each in places if each is not None]
        for each in known[1:]:
            self.classes.unite(known[0], each)
        return next(iter(known), None)

    def visit(self, term: Term, places: Mapping[Term, Hashable]) -> Hashable:
        """The place of the term's value, if that is a number of the state."""
        if term in self._closed:
            return self._closed[term]
        self._work += 1
        if self._work > MOST_WORK:
            raise _TooLarge
        found = self._visit(term, places)
        if not term.free:
            self._closed[term] = found
        return found

    def _visit(self, term: Term, places: Mapping[Term, Hashable]) -> Hashable:
        if term.op is Op.VARIABLE:
            return places.get(term) if term.sort is INT else None
        if term.op in QUANTIFIERS:
            return self.visit(term.args[0], {**places, **{each: object() for each in term.head}})
        inner = [self.visit(each, places) for each in term.args]
        if term.op is not Op.APPLY:
            united = self._united(inner)
            return united if term.sort is INT else None
        if term.head.meaning or term.head in self._sizes:
            return None
        # Sets of one shape share their membership predicate, and differ in their handles.
        owner = (term.head, *(each.head for each in term.args if isinstance(each.sort, Handles)))
        for number, each in enumerate(inner):
            self._united([each and (owner, number), each])
        return owner if term.sort is INT else None
