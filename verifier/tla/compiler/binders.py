"""Quantifiers, CHOOSE, and the set and function constructors, given the body as a Python function."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from verifier.core.terms import Term
from verifier.tla.compiler.algebra import MAX_MEMBERS, Algebra, TooMany
from verifier.tla.compiler.function_operators import as_sequence
from verifier.tla.compiler.lazy_sets import Functions, Interval
from verifier.tla.compiler.merging import either, merge
from verifier.tla.compiler.ordering import ascending, precedes, where_least
from verifier.tla.compiler.scope import Scope
from verifier.tla.compiler.symbolic import CONCRETE, Guarded, Sym, SymMap
from verifier.tla.syntax import Binding

LISTED_CHOICES = 64  # tuning: CHOOSE compares a member that has more possible values, rather than listing them

Row = tuple[Term, tuple[Sym, ...]]  # a value for each binding, and the condition that all are in their domains


def combined(algebra: Algebra, choices: Sequence[Sequence[Guarded]], limit: int = MAX_MEMBERS) -> list[Row]:
    if len(choices) == 1:  # it is listed already, so the limit saves nothing
        return [(held, (member,)) for held, member in choices[0] if held is not algebra.terms.false]
    return algebra.product(choices, limit)


def rows(algebra: Algebra, domains: Sequence[Sym]) -> list[Row]:
    return combined(algebra, [algebra.members(domain) for domain in domains])


def in_turn(algebra: Algebra, choices: Sequence[Sequence[Guarded]], limit: int = MAX_MEMBERS) -> list[Row]:
    """The rows as a quantifier takes them in TLC, where the first binding changes fastest."""
    return [(held, row[::-1]) for held, row in combined(algebra, choices[::-1], limit)]


def is_loose(members: Sequence[Guarded]) -> bool:
    """Whether the order of `algebra.members` depends on the state."""
    return len(members) > 1 and type(members[-1][1]) not in CONCRETE


def quantify(algebra: Algebra, domains: Sequence[Sym], test: Callable[[Sequence[Sym]], Term], every: bool) -> Term:
    """Whether every (or some) row passes. The least row that decides or is undefined ends the evaluation."""
    terms, choices = algebra.terms, [algebra.members(domain) for domain in domains]
    if not any(map(is_loose, choices)):
        return algebra.short_circuit(in_turn(algebra, choices), test, every)

    def with_last(member: Sym) -> Term:
        return quantify(algebra, domains[:-1], lambda row: test((*row, member)), every)

    deciding, ends, failures = [], [], []
    for held, member in choices[-1]:
        passes, failure = algebra.isolated(with_last, member)
        decides = terms.false if passes is None else terms.not_(passes) if every else passes
        deciding.append(terms.and_(held, decides))
        ends.append((terms.and_(held, terms.or_(decides, failure)), member))
        failures.append(failure)
    if any(failure is not terms.false for failure in failures):
        algebra.require(terms.not_(terms.any(where_least(algebra, ends, failures))))
    return terms.all(map(terms.not_, deciding)) if every else terms.any(deciding)


def bind(algebra: Algebra, scope: Scope, bindings: Sequence[Binding], values: Sequence[Sym]) -> Scope:
    inner = dict(scope)
    for binding, value in zip(bindings, values, strict=True):
        if binding.is_tuple:
            parts = as_sequence(algebra, value)
            algebra.require(algebra.terms.eq(parts.length, algebra.terms.integer(len(binding.names))))
            inner.update(zip(binding.names, parts.items, strict=False))
        else:
            inner[binding.names[0]] = value
    return inner


def first_of(algebra: Algebra, arms: Iterable[tuple[Callable[[], Term], Sym]]) -> tuple[list[Guarded], Term]:
    """Each arm with the condition that its test is the first to be true, and the condition that none is."""
    terms = algebra.terms
    taken: list[Guarded] = []
    none_yet = terms.true
    for test, arm in arms:
        passes = algebra.under(none_yet, test)
        if passes is None:
            return taken, terms.false
        taken.append((terms.and_(none_yet, passes), arm))
        none_yet = terms.and_(none_yet, terms.not_(passes))
        if none_yet is terms.false:
            break
    return taken, none_yet


def choose(algebra: Algebra, domain: Sym, test: Callable[[Sym], Term]) -> Sym:
    def arm(member: Sym, held: Term) -> tuple[Callable[[], Term], Sym]:
        return lambda: algebra.terms.and_(held, algebra.under(held, test, member) or algebra.terms.false), member

    listed = domain.in_order(algebra) if type(domain) is Functions else None
    if listed is None:
        domain = algebra.settle(domain)
        try:
            listed = [(held, member) for member, held in algebra.distinct(domain, LISTED_CHOICES).items()]
        except TooMany:
            return _least(algebra, algebra.members(domain), test)
    taken, none = first_of(algebra, (arm(member, held) for held, member in listed))
    algebra.require(algebra.terms.not_(none))
    return merge(algebra, taken)


def _least(algebra: Algebra, members: list[Guarded], test: Callable[[Sym], Term]) -> Sym:
    """CHOOSE among symbolic members. The least one that passes or is undefined decides."""
    terms = algebra.terms
    least, found, fails = None, terms.false, terms.false
    for held, member in members:
        passes, failure = algebra.isolated(test, member)
        decides = terms.and_(held, terms.or_(failure, passes or terms.false))
        if decides is terms.false:
            continue
        is_less = algebra.under(terms.and_(found, decides), precedes, algebra, member, least) or terms.false
        takes_over = terms.and_(decides, terms.implies(found, is_less))
        least, fails = either(algebra, takes_over, member, least), terms.ite(takes_over, failure, fails)
        found = terms.or_(found, decides)
    algebra.require(terms.and_(found, terms.not_(fails)))
    return least


def image(algebra: Algebra, domains: Sequence[Sym], body: Callable[[Sequence[Sym]], Sym]) -> Sym:
    results = ((held, algebra.under(held, body, row)) for held, row in rows(algebra, domains))
    return algebra.make_set((held, member) for held, member in results if member is not None)


def tabulate(algebra: Algebra, domain: Sym, at: Callable[[Sym], Sym]) -> Sym:
    terms = algebra.terms
    try:
        keys = algebra.distinct(domain)
    except TooMany:
        found = ((held, key, algebra.under(held, at, key)) for held, key in algebra.members(domain))
        return SymMap([entry for entry in found if entry[2] is not None])
    results = ((key, held, algebra.under(held, at, key)) for key, held in keys.items())
    entries = {key: (held, item) for key, held, item in results if item is not None}
    is_prefix = all(index + 1 in entries for index in range(len(entries)))
    if type(domain) is Interval and domain.lo is terms.integer(1) and domain.hi and is_prefix:
        size = terms.ite(terms.lt(domain.hi, terms.integer(0)), terms.integer(0), domain.hi)
        return algebra.make_sequence(size, [item for _, item in entries.values()])
    return algebra.make_function(entries)


def fold(algebra: Algebra, combine: Callable[[Sym, Sym], Sym], so_far: Sym, members: Sym) -> Sym:
    try:
        listed = [(held, member) for member, held in algebra.distinct(members).items()]
    except TooMany:
        listed = ascending(algebra, algebra.members(members))
    for held, member in listed:
        so_far = either(algebra, held, algebra.under(held, combine, member, so_far), so_far)
    return so_far
