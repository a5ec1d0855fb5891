"""Makes recursion on symbolic arguments end, by splitting them into cases where they are more definite.

A call is tried with the cheapest splitting first. If it still goes too deep, the outermost call starts
again with the next one. The cases are always exhaustive, so the choice affects speed alone.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from enum import IntEnum

from verifier.core.errors import Unsupported
from verifier.core.terms import CONST, Term
from verifier.tla.compiler.algebra import MAX_CASES, Algebra, TooMany
from verifier.tla.compiler.merging import merge
from verifier.tla.compiler.scope import Deferred, Operator
from verifier.tla.compiler.symbolic import CONCRETE, Guarded, Mixed, Sym, SymSequence, SymSet

MAX_DEPTH = 5_000
MAX_SYMBOLIC_DEPTH = 100
MAX_SYMBOLIC_CALLS = 20_000


class Splitting(IntEnum):
    SIZES = 0  # sets by their least member, sequences by their length
    SCALARS = 1  # also integers and alternatives by their value
    EVERYTHING = 2


class _TooDeep(Exception):
    pass


class Recursion:
    def __init__(self, algebra: Algebra) -> None:
        self._algebra = algebra
        self._splitting: dict[Hashable, Splitting] = {}
        self._active: Splitting | None = None
        self._depth = self._symbolic_depth = self._symbolic_calls = 0

    def call(self, site: Hashable, arguments: Sequence[Sym], body: Callable[[list[Sym], Hashable], Sym]) -> Sym:
        """`body` gets each case of the arguments, with a key under which to remember its value."""
        if all(type(argument) in CONCRETE or type(argument) is Operator for argument in arguments):
            self._depth += 1
            try:
                if self._depth > MAX_DEPTH:
                    raise Unsupported(f"recursion goes deeper than the limit of {MAX_DEPTH:,} calls")
                return body(list(arguments), tuple(arguments))
            finally:
                self._depth -= 1
        if self._active is not None:
            return self._by_cases(self._active, arguments, body)
        for splitting in list(Splitting)[self._splitting.get(site, 0) :]:
            self._splitting[site] = self._active = splitting
            self._symbolic_calls = 0
            mark = len(self._algebra.failures)
            try:
                return self._by_cases(splitting, arguments, body)
            except _TooDeep:
                del self._algebra.failures[mark:]
            finally:
                self._active = None
        raise Unsupported("cannot bound the depth of this recursion")

    def _by_cases(self, splitting: Splitting, arguments: Sequence[Sym], body: Callable[..., Sym]) -> Sym:
        algebra = self._algebra
        self._symbolic_depth += 1
        self._symbolic_calls += 1
        try:
            if self._symbolic_depth > MAX_SYMBOLIC_DEPTH or self._symbolic_calls > MAX_SYMBOLIC_CALLS:
                raise _TooDeep
            rows = algebra.product([self._split(splitting, argument) for argument in arguments], MAX_CASES)
            results = [(holds, algebra.under(holds, body, list(row), tuple(map(_key, row)))) for holds, row in rows]
            return merge(algebra, results)
        finally:
            self._symbolic_depth -= 1

    def _split(self, splitting: Splitting, value: Sym) -> list[Guarded]:
        algebra, terms = self._algebra, self._algebra.terms
        whole = [(terms.true, value)]
        if type(value) in (Operator, Deferred):
            return whole
        if splitting is Splitting.EVERYTHING or (splitting is Splitting.SCALARS and type(value) in (Term, Mixed)):
            try:
                return [(holds, case) for case, holds in algebra.cases(value, 4096).items()]
            except TooMany:
                pass
        if type(value) is SymSequence and value.length.op is not CONST:
            sizes = range(len(value.items) + 1)
            return [(terms.eq(value.length, terms.integer(n)), algebra.make_tuple(value.items[:n])) for n in sizes]
        if type(value) is not SymSet:
            return whole
        members = [(held, member) for member, held in algebra.distinct(value).items()]
        cases, none_yet = [], terms.true
        for index, (held, member) in enumerate(members):
            cases.append((terms.and_(none_yet, held), algebra.make_set([(terms.true, member), *members[index + 1 :]])))
            none_yet = terms.and_(none_yet, terms.not_(held))
            if none_yet is terms.false:
                break
        return [*cases, (none_yet, frozenset())]


def _key(value: Sym) -> Hashable:
    if type(value) is SymSet:
        return SymSet, frozenset(value.known.items()), value.loose
    if type(value) is SymSequence:
        return SymSequence, value.length, *value.items
    return value  # type: ignore[no-any-return]
