"""The symbols of the lemmas as first-order terms, in any state of the encoding."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice, product
from typing import NamedTuple

from verifier.logic.arithmetic import ZERO, at_most
from verifier.logic.terms import INT, TRUE, Term
from verifier.parametric.inference.formulas import INTEGERS, NATURALS, Sort, Symbol, filled
from verifier.tla import syntax as s
from verifier.tla.quantified import sets
from verifier.tla.quantified.closures import NO_STATE, Closure, World
from verifier.tla.quantified.encoding import OpenEncoding
from verifier.tla.quantified.failures import Checks
from verifier.tla.quantified.supplies import Bound
from verifier.tla.quantified.values import Sym, contains
from verifier.tla.specification import Specification
from verifier.tla.writing import Names


class Member(NamedTuple):
    """Any member of a sort that is built in one way. A number is its own variable."""

    way: int
    variables: Sequence[Term]
    guard: Term
    value: Sym
    is_number: bool = False


class Meaning(NamedTuple):
    arguments: Sequence[Member]
    term: Term  # a numeric function's value, or else the symbol's truth
    undefined: Term


class Meanings:
    """Raises a LocatedError for what cannot be encoded."""

    def __init__(self, encoding: OpenEncoding, specification: Specification, names: Names) -> None:
        self.encoding, self._specification, self._names = encoding, specification, names
        self._evaluator, self._algebra = encoding.constants.evaluator, encoding.constants.algebra
        self.members, self._parsed = cache(self._members), cache(self._parse)
        self.now = World(encoding.state[0], {})
        self.taken = [encoding.taken(each) for each in (encoding.initial, *encoding.actions)]
        self.guards = [guard for each in self.taken for _, guard in each.step.branches]
        self.afters = [World(world.next or world.current, {}) for each in self.taken for _, world in each.worlds]
        self.at_present = cache(lambda symbol: list(self.of(symbol, self.now)))

    def _members(self, sort: Sort, place: int = 0) -> list[Member]:
        """Each `place` gets variables of its own."""
        store = self.encoding.store
        if sort in (NATURALS, INTEGERS):
            number = store.variable(INT)
            return [Member(0, [number], at_most(ZERO, number) if sort == NATURALS else TRUE, number, True)]
        with self._algebra.checking(Checks.NONE):
            whole = self._evaluator.set_of(Closure(self._specification.expression(sort.text), {}), NO_STATE)
            if sort.is_numeric:
                return [Member(0, [number := store.variable(INT)], contains(whole, number), number, True)]
            ways = [(bound := Bound(store), *case(bound)) for case in sets.compact(self._algebra, whole)]
        return [Member(way, bound.variables, guard, value) for way, (bound, guard, value) in enumerate(ways)]

    def _parse(self, symbol: Symbol) -> tuple[list[s.Parameter], s.Expr]:
        count = len(symbol.sorts) - is_numeric_function(symbol)
        names = list(islice((each for each in self._names.unused("x") if each not in symbol.binds), count))
        text = filled(symbol.term if is_numeric_function(symbol) else symbol.form, names)
        if not names:
            return [], self._specification.expression(text)
        whole = self._specification.expression(f"{{({text}) : {', '.join(names)} \\in {{}}}}")
        assert isinstance(whole, s.Quantified)
        return [name for each in whole.bindings for name in each.names], whole.body

    def of(self, symbol: Symbol, world: World) -> Iterator[Meaning]:
        algebra, (parameters, body) = self._algebra, self._parsed(symbol)
        as_term = algebra.as_number if is_numeric_function(symbol) else algebra.as_truth

        def term(closure: Closure) -> Term:
            return as_term(self._evaluator.value(closure, world))

        for row in product(*(self.members(sort, place) for place, sort in enumerate(symbol.sorts[: len(parameters)]))):
            closure = Closure(body, {}).binding(parameters, [each.value for each in row])
            with algebra.checking(Checks.ALL if world is self.now else Checks.NONE):
                found, failure = algebra.isolated(partial(term, closure))
            yield Meaning(row, found, failure.possible)


def is_numeric_function(symbol: Symbol) -> bool:
    return symbol.sorts[-1:] == (INTEGERS,)
