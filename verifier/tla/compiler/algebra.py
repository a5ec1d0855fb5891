"""Building, comparing and listing symbolic values."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import inf
from typing import Any

from verifier.core.errors import Unsupported
from verifier.core.terms import CONST, Term, Terms
from verifier.tla.compiler.partial import Partial
from verifier.tla.compiler.symbolic import (
    CONCRETE,
    Entry,
    Guarded,
    Kind,
    LazyFunction,
    LazySet,
    Mixed,
    Sym,
    SymFunction,
    SymMap,
    SymSequence,
    SymSet,
    kind_of,
)
from verifier.tla.kinds import Kinds
from verifier.tla.values import FALSE, TRUE, Function, Order, function, pairs_of

MAX_MEMBERS = 200_000
MAX_CASES = 20_000


class TooMany(Unsupported):
    """Listing the members of a set, or the possible values of an expression, would pass a limit."""


class Algebra(Partial):
    def __init__(self, terms: Terms, order: Order) -> None:
        super().__init__(terms)
        self.order = order
        self.kinds = Kinds(order)  # one for all evaluators, since values keep outlines made of its bits
        self.large_choices: list[Sym] = []  # the values picked from sets that are too large to list
        self.overstates_failures = False  # whether an ENABLED had too many choices to keep their order
        self.has_wide_choice = False  # whether one is an integer, with too many values to be a key or have a bit
        self.collection_bound: int | None = None  # of the members of what is picked from `SUBSET Int` or `Seq(S)`
        self._in_order: dict[frozenset[Any], list[Guarded]] = {}
        self._spans: dict[frozenset[Any], tuple[int, int] | None] = {}

    # Views of a value as one kind, undefined where it is another

    def expect(self, value: Sym, kind: Kind) -> Sym:
        condition, part = self.part(value, kind)
        self.require(condition)
        return part

    def part(self, value: Sym, kind: Hashable) -> Guarded:
        """Where the value is of this kind, and what it is there."""
        if type(value) is Mixed:
            return value.options.get(kind, (self.terms.false, None))
        return (self.terms.true, value) if kind_of(value) == kind else (self.terms.false, None)

    def options(self, value: Sym) -> Mapping[Hashable, Guarded]:
        return value.options if type(value) is Mixed else {kind_of(value): (self.terms.true, value)}

    def truth(self, value: Sym) -> Term:
        if value is TRUE:
            return self.terms.true
        if value is FALSE:
            return self.terms.false
        if type(value) is Term and value.is_bool:
            return value
        return self.truth(self.expect(value, Kind.BOOLEAN))

    def number(self, value: Sym) -> Term:
        if type(value) is int:
            return self.terms.integer(value)
        if type(value) is Term and not value.is_bool:
            return value
        return self.number(self.expect(value, Kind.INTEGER))

    def table(self, value: Sym) -> Mapping[Any, Guarded]:
        """A function's possible keys, each with its condition and value."""
        terms = self.terms
        if type(value) is SymFunction:
            return value.entries
        if type(value) is SymSequence:
            present = (terms.le(terms.integer(index + 1), value.length) for index in range(len(value.items)))
            return dict(enumerate(zip(present, value.items, strict=True), 1))
        if type(value) is tuple or type(value) is Function:
            return {key: (terms.true, item) for key, item in pairs_of(value).items()}
        if type(value) is SymMap:
            raise TooMany("cannot list the keys of this function")
        if type(value) is LazyFunction:
            keys = self.distinct(value.domain).items()
            found = ((key, present, self.under(present, value.at, key)) for key, present in keys)
            return {key: (present, item) for key, present, item in found if item is not None}
        return self.table(self.expect(value, Kind.FUNCTION))

    def entries(self, value: Sym) -> list[Entry]:
        """Those of any function, with no two present under one key."""
        if type(value) is not SymMap:
            return [(present, key, item) for key, (present, item) in self.table(value).items()]
        terms, found = self.terms, list[Entry]()
        for held, key, item in value.entries:
            hiding = (terms.and_(earlier, self.equal(key, other)) for earlier, other, _ in found)
            found.append((terms.and_(held, terms.not_(terms.any(hiding))), key, item))
        return found

    def keys(self, entries: Iterable[Entry]) -> Sym:
        return self.make_set((present, key) for present, key, _ in entries)

    def graph(self, value: Sym) -> Sym:
        """A function as the set of its pairs."""
        return self.make_set((held, self.make_tuple([key, item])) for held, key, item in self.entries(value))

    def sequence_view(self, value: Sym) -> tuple[Term, SymSequence]:
        """Where a function is a sequence, and that sequence."""
        terms = self.terms
        if type(value) is SymSequence:
            return terms.true, value
        if type(value) is tuple:
            return terms.true, SymSequence(terms.integer(len(value)), list(value))
        table = self.table(value)
        size = 0
        while size + 1 in table:
            size += 1
        present = [table[index + 1][0] for index in range(size)]
        gapless = [terms.implies(present[index], present[index - 1]) for index in range(1, size)]
        strays = [held for key, (held, _) in table.items() if type(key) is not int or not 0 < key <= size]
        sequence = SymSequence(terms.count(present), [table[index + 1][1] for index in range(size)])
        return terms.and_(*gapless, terms.not_(terms.any(strays))), sequence

    # Constructors, which return a plain value where they can

    def make_set(self, members: Iterable[Guarded]) -> Sym:
        terms = self.terms
        conditions: dict[Any, list[Term]] = {}
        loose = []
        for condition, member in members:
            if condition is terms.false:
                continue
            if type(member) in CONCRETE:
                conditions.setdefault(member, []).append(condition)
            else:
                loose.append((condition, member))
        known = {member: given[0] if len(given) == 1 else terms.any(given) for member, given in conditions.items()}
        if not loose and all(condition is terms.true for condition in known.values()):
            return frozenset(known)
        return SymSet(known, tuple(loose))

    def make_function(self, entries: Mapping[Any, Guarded]) -> Sym:
        true, false = self.terms.true, self.terms.false
        kept = {key: entry for key, entry in entries.items() if entry[0] is not false}
        if all(present is true for present, _ in kept.values()):
            if all(type(item) in CONCRETE for _, item in kept.values()):
                return function({key: item for key, (_, item) in kept.items()})
            if all(index + 1 in kept for index in range(len(kept))):
                return self.make_tuple([kept[index + 1][1] for index in range(len(kept))])
        return SymFunction(kept)

    def make_tuple(self, items: Sequence[Sym]) -> Sym:
        if all(type(item) in CONCRETE for item in items):
            return tuple(items)
        return SymSequence(self.terms.integer(len(items)), list(items))

    def make_sequence(self, length: Term, items: Sequence[Sym]) -> Sym:
        """The caller knows that the length is within `0..len(items)` wherever the result is defined."""
        terms = self.terms
        if length.hi > len(items):
            length = terms.ite(terms.le(length, terms.integer(len(items))), length, terms.integer(len(items)))
        if length.op is CONST or not items:
            return self.make_tuple(items[: max(length.value, 0)] if items else ())
        return SymSequence(length, list(items[: int(min(length.hi, len(items)))]))

    # Sets

    def size(self, value: Sym) -> float:
        if type(value) is frozenset:
            return len(value)
        if type(value) is SymSet:
            return len(value.known) + len(value.loose)
        return value.size(self) if isinstance(value, LazySet) else self.size(self.expect(value, Kind.SET))

    def settle(self, value: Sym) -> Sym:
        """A set as a frozenset or SymSet."""
        if type(value) is frozenset or type(value) is SymSet:
            return value
        if not isinstance(value, LazySet):
            return self.settle(self.expect(value, Kind.SET))
        if value.settled is None:
            size = value.size(self)
            if size > MAX_MEMBERS:
                what = "an infinite set" if size == inf else f"a set of more than {MAX_MEMBERS:,} members"
                raise TooMany(f"cannot list the members of {what}")
            mark = len(self.failures)
            settled = self.make_set(value.members(self))
            if len(self.failures) > mark:  # each use has to record them again
                return settled
            value.settled = settled
        return value.settled

    def members(self, value: Sym) -> list[Guarded]:
        """A set's possible members, the known ones first and in order. Some may be equal."""
        value = self.settle(value)
        if type(value) is SymSet:
            return [(value.known[member], member) for member in self.order.ordered(value.known)] + list(value.loose)
        if value not in self._in_order:
            self._in_order[value] = [(self.terms.true, member) for member in self.order.members(value)]
        return self._in_order[value]

    def distinct(self, value: Sym, limit: int = MAX_CASES) -> dict[Any, Term]:
        """A set's possible members as plain values, in order."""
        value = self.settle(value)
        if type(value) is SymSet and value.loose:
            spread = [(condition, member) for member, condition in value.known.items()]
            for condition, member in value.loose:
                cases = self._cases_if(condition, member, limit).items()
                spread += [(self.terms.and_(condition, holds), case) for case, holds in cases]
            value = self.make_set(spread)
        return {member: condition for condition, member in self.members(value)}

    def contains(self, container: Sym, element: Sym) -> Term:
        terms = self.terms
        if type(element) is Mixed:
            options = element.options.values()
            answers = [self.under(held, self.contains, container, part) or terms.false for held, part in options]
            if all(answer is answers[0] for answer in answers):
                return answers[0]
            return terms.any(terms.and_(held, answer) for (held, _), answer in zip(options, answers, strict=True))
        if type(container) is frozenset:
            if type(element) in CONCRETE:
                return terms.boolean(element in container)
            if type(element) is Term and element.is_bool and {TRUE, FALSE} <= container:
                return terms.true
            if type(element) is Term and not element.is_bool and (span := self.span(container)):
                return terms.within(element, *span)
            return terms.any(self.equal(element, member) for _, member in self.members(container))
        if type(container) is SymSet:
            if type(element) in CONCRETE:
                found, others = container.known.get(element, terms.false), list(container.loose)
            else:
                found, others = terms.false, self.members(container)
            return terms.or_(
                found, *[terms.and_(held, self.equal_if(held, element, member)) for held, member in others]
            )
        if isinstance(container, LazySet):
            return container.contains(self, element)
        return self.contains(self.expect(container, Kind.SET), element)

    def span(self, members: frozenset[Any]) -> tuple[int, int] | None:
        """The ends of a set of consecutive integers."""
        if members not in self._spans:
            integers = bool(members) and all(type(member) is int for member in members)
            consecutive = integers and max(members) - min(members) + 1 == len(members)
            self._spans[members] = (min(members), max(members)) if consecutive else None
        return self._spans[members]

    def subset(self, small: Sym, large: Sym) -> Term:
        if type(small) is frozenset and type(large) is frozenset:
            return self.terms.boolean(small <= large)
        return self.short_circuit(self.members(small), lambda member: self.contains(large, member), every=True)

    # Equality

    def equal(self, a: Sym, b: Sym) -> Term:
        terms = self.terms
        if a is b:
            self._evaluate_lazy_parts(a)
            return terms.true
        if type(a) in CONCRETE and type(b) in CONCRETE:
            return terms.boolean(a == b)
        if type(a) is Mixed or type(b) is Mixed:
            few, many = sorted((self.options(a), self.options(b)), key=len)
            shared = ((few[kind], many[kind]) for kind in few if kind in many)
            return terms.any(terms.and_(p, q, self.equal_if(terms.and_(p, q), x, y)) for (p, x), (q, y) in shared)
        kind = kind_of(a)
        if kind != kind_of(b):
            return terms.false
        if kind is Kind.BOOLEAN:
            return terms.eq(self.truth(a), self.truth(b))
        if kind is Kind.INTEGER:
            return terms.eq(self.number(a), self.number(b))
        return terms.all(self._same_members(a, b) if kind is Kind.SET else self._same_entries(a, b))

    def _evaluate_lazy_parts(self, value: Sym) -> None:
        """A value equals itself only where it is defined."""
        parts: Iterable[Guarded] = ()
        if isinstance(value, LazySet):
            parts = self.members(value)
        elif type(value) is SymSet:
            parts = value.loose
        elif type(value) is Mixed:
            parts = value.options.values()
        elif type(value) is SymMap:
            parts = ((held, item) for held, _, item in value.entries)
        elif type(value) in (SymFunction, SymSequence, LazyFunction):
            parts = self.table(value).values()
        for held, part in parts:
            if _has_parts(part):
                self.under(held, self._evaluate_lazy_parts, part)

    def equal_if(self, condition: Term, a: Sym, b: Sym) -> Term:
        """Comparing evaluates a lazy value, which must not fail where the comparison does not count."""
        return self.under(condition, self.equal, a, b) or self.terms.false

    def _same_members(self, a: Sym, b: Sym) -> Iterable[Term]:
        a, b = self.settle(a), self.settle(b)
        if any(type(side) is SymSet and side.loose for side in (a, b)):
            return self.subset(a, b), self.subset(b, a)
        left, right = (side.known if type(side) is SymSet else self.distinct(side) for side in (a, b))
        false = self.terms.false
        return (self.terms.eq(left.get(member, false), right.get(member, false)) for member in left | right)

    def _same_entries(self, a: Sym, b: Sym) -> Iterable[Term]:
        terms = self.terms
        if type(a) in (tuple, SymSequence) and type(b) in (tuple, SymSequence):
            a, b = self.sequence_view(a)[1], self.sequence_view(b)[1]
            yield terms.eq(a.length, b.length)
            shorter = a.length if a.length.lo >= b.length.lo else b.length
            for index, (x, y) in enumerate(zip(a.items, b.items, strict=False)):
                if x is not y or _has_parts(x):
                    yield terms.implies(
                        present := terms.lt(terms.integer(index), shorter), self.equal_if(present, x, y)
                    )
            return
        if SymMap in (type(a), type(b)):
            yield from self._same_members(self.graph(a), self.graph(b))
            return
        left, right = self.table(a), self.table(b)
        for key, entry in left.items():
            other = right.get(key)
            if other is None:
                yield terms.not_(entry[0])
            elif entry is not other or _has_parts(entry[1]):
                yield terms.eq(entry[0], other[0])
                yield terms.implies(entry[0], self.equal_if(entry[0], entry[1], other[1]))
        yield from (terms.not_(present) for key, (present, _) in right.items() if key not in left)

    # Possible values

    def cases(self, value: Sym, limit: int = MAX_CASES) -> dict[Any, Term]:
        """The plain values that `value` can have, under exclusive conditions."""
        terms = self.terms
        if type(value) in CONCRETE:
            return {value: terms.true}
        if type(value) is Term:
            return self._term_cases(value, limit)
        if type(value) is Mixed:
            return {
                case: terms.and_(condition, holds)
                for condition, part in value.options.values()
                for case, holds in self._cases_if(condition, part, limit).items()
            }
        if kind_of(value) is Kind.SET:
            members = self.distinct(value, limit)
            choices = [[(held, member), (terms.not_(held), None)] for member, held in members.items()]
            return {frozenset(picked) - {None}: holds for holds, picked in self.product(choices, limit)}
        table = self.table(value)
        choices = [
            [(terms.not_(present), None)]
            + [(terms.and_(present, holds), case) for case, holds in self._cases_if(present, item, limit).items()]
            for present, item in table.values()
        ]
        return {
            function({key: item for key, item in zip(table, picked, strict=True) if item is not None}): holds
            for holds, picked in self.product(choices, limit)
            if type(value) is not SymSequence or _is_prefix(picked)
        }

    def _cases_if(self, condition: Term, value: Sym, limit: int) -> dict[Any, Term]:
        return self.under(condition, self.cases, value, limit) or {}

    def _term_cases(self, term: Term, limit: int) -> dict[Any, Term]:
        terms = self.terms
        if term.is_bool:
            return {FALSE: terms.not_(term), TRUE: term}
        values: Iterable[int]
        if term.table:
            values = sorted(leaves(term))
        elif term.hi - term.lo < limit:
            values = range(int(term.lo), int(term.hi) + 1)
        else:
            raise TooMany(f"an integer with more than {limit:,} possible values is used as a key or set member")
        tests = ((value, terms.eq(term, terms.integer(value))) for value in values)
        return {value: test for value, test in tests if test is not terms.false}

    def product(self, choices: Sequence[Sequence[Guarded]], limit: int) -> list[tuple[Term, tuple[Sym, ...]]]:
        """One guarded value from each list, in every way that is not plainly impossible."""
        terms = self.terms
        rows: list[tuple[Term, tuple[Sym, ...]]] = [(terms.true, ())]
        for choice in choices:
            possible = [(condition, item) for condition, item in choice if condition is not terms.false]
            if len(rows) * len(possible) > limit:
                raise TooMany(f"a value with more than {limit:,} possibilities would have to be listed")
            longer = ((terms.and_(holds, test), (*row, item)) for holds, row in rows for test, item in possible)
            rows = [row for row in longer if row[0] is not terms.false]
        return rows


def _has_parts(value: Sym) -> bool:
    """Whether something inside it may be yet to evaluate."""
    return type(value) not in CONCRETE and type(value) is not Term


def _is_prefix(picked: tuple[Sym, ...]) -> bool:
    return None not in picked[: len(picked) - picked.count(None)]


def leaves(table: Term) -> set[int]:
    seen, stack = {table}, [table]
    while stack:
        fresh = set(stack.pop().args[1:]) - seen
        seen |= fresh
        stack += fresh
    return {term.value for term in seen if term.op is CONST}
