"""Symbolic values. Only scalars are terms: sets and functions are closures, applied as a formula is built.

A scalar's sort says where it comes from. Different sorts share no value, unless one of them is open.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from verifier.core.errors import Unsupported
from verifier.core.records import dataclass
from verifier.logic.terms import FALSE, TRUE, Sort, Term, and_, first_of, or_

if TYPE_CHECKING:
    from verifier.tla.quantified.supplies import Supply


class OpenSort(Sort):
    """Its values may be of any kind."""


TEXT, NAME = Sort("Text"), Sort("Name")  # strings, and untyped model values
ANY = OpenSort("any")  # a value that is not known to come from one open set
UNSPECIFIED = OpenSort("unspecified")  # any value at all, of which nothing that is asked is an error


@dataclass(eq=False)
class Set:
    """A value is contained exactly if some case gives it, with a true guard, for some values of its unknowns."""

    contains: Callable[[Plain], Term]
    cases: Sequence[Case]
    wider: Sequence[Case] | None = None  # of a set that is described and not listed: what a lookup is compared with
    bounds: tuple[Term, Term] | None = None  # if it is the numbers between them
    compact: Sequence[Case] | None = None  # the same in fewer cases, once worked out
    open_places: frozenset[Place] | None = None  # where its members have open values, once worked out

    @property
    def compared(self) -> Sequence[Case]:
        return self.cases if self.wider is None else self.wider


class Window(NamedTuple):
    """A sequence as a stretch of a row of items, so that `Tail` moves the stretch and no item."""

    offset: Term  # the first item is at the place after this one
    length: Term
    item: Callable[[Term], Sym]
    as_function: Callable[[Window], Function]


@dataclass(eq=False)
class Function:
    domain: Set
    at: Callable[[Plain], Sym]  # means nothing outside the domain
    entries: Mapping[Term, Sym] | None = None  # a record's or tuple's, whose keys are literals
    window: Window | None = None  # a sequence's, if its length is not a literal


@dataclass(eq=False)
class Union:
    """A value whose kind depends on the state. The guards exclude each other."""

    options: Sequence[tuple[Term, Plain]]


Plain: TypeAlias = Term | Set | Function
Sym: TypeAlias = Plain | Union
Case: TypeAlias = "Callable[[Supply], tuple[Term, Sym]]"
Signature: TypeAlias = "Sort | tuple[tuple[Term, Signature], ...]"  # a sort, or the fields of a record or tuple
Place: TypeAlias = tuple[Term, ...]  # the fields that lead to a part of a record or tuple

NOTHING = Union(())  # what is undefined evaluates to this, beside the failure that is recorded


def refusal(construct: str) -> Unsupported:
    return Unsupported(f"{construct} is not supported in a first-order proof")


def is_member(value: Sym) -> bool:
    """Whether it is a member of an open set, and so may be any value."""
    return isinstance(value, Term) and isinstance(value.sort, OpenSort)


def label_of(key: Term) -> str:
    """The name of a field, or the place in a tuple."""
    return str(key.head.name if key.store else key.head)


def options_of(value: Sym) -> Sequence[tuple[Term, Plain]]:
    return value.options if isinstance(value, Union) else [(TRUE, value)]


def contains(collection: Set, value: Sym) -> Term:
    return or_(*(and_(guard, collection.contains(option)) for guard, option in options_of(value)))


def value_at(function: Function, key: Sym) -> Sym:
    return merge([(guard, function.at(option)) for guard, option in options_of(key)])


def guarded(condition: Term, case: Case) -> Case:
    def narrowed(supply: Supply) -> tuple[Term, Sym]:
        guard, member = case(supply)
        return and_(condition, guard), member

    return narrowed


def merge(options: Sequence[tuple[Term, Sym]]) -> Sym:
    """One value from several, under conditions of which exactly one is true."""
    if len(options) == 1 and options[0][0] is TRUE:
        return options[0][1]
    kinds: dict[object, list[tuple[Term, Plain]]] = {}
    for condition, value in options:
        for guard, option in options_of(value):
            if (both := and_(condition, guard)) is not FALSE:
                kinds.setdefault(_kind(option), []).append((both, option))
    if len(kinds) == 1:
        return _merge_alike(*kinds.values())
    return Union([(or_(*(guard for guard, _ in alike)), _merge_alike(alike)) for alike in kinds.values()])


def _kind(value: Plain) -> object:
    if isinstance(value, Function):
        return frozenset(value.entries) if value.entries is not None else Window if value.window else Function
    return value.sort if isinstance(value, Term) else Set


def _merge_alike(options: Sequence[tuple[Term, Plain]]) -> Plain:
    first = options[0][1]
    if all(option is first for _, option in options):
        return first
    if isinstance(first, Term):
        return first_of([(guard, each) for guard, each in options if isinstance(each, Term)])
    if isinstance(first, Set):
        return _merge_sets([(guard, each) for guard, each in options if isinstance(each, Set)])
    functions = [(guard, each) for guard, each in options if isinstance(each, Function)]
    if first.window:
        return _merge_windows([(guard, each.window) for guard, each in functions if each.window])

    def at(key: Plain) -> Sym:
        return merge([(guard, each.at(key)) for guard, each in functions])

    if first.entries is not None:
        return Function(first.domain, at, {key: at(key) for key in first.entries})
    return Function(_merge_sets([(guard, each.domain) for guard, each in functions]), at)


def _merge_windows(options: Sequence[tuple[Term, Window]]) -> Function:
    merged = options[0][1]._replace(
        offset=first_of([(guard, each.offset) for guard, each in options]),
        length=first_of([(guard, each.length) for guard, each in options]),
        item=lambda place: merge([(guard, each.item(place)) for guard, each in options]),
    )
    return merged.as_function(merged)


def _merge_sets(options: Sequence[tuple[Term, Set]]) -> Set:
    if all(each is options[0][1] for _, each in options):
        return options[0][1]
    is_described = any(each.wider for _, each in options)
    merged = Set(
        lambda value: or_(*(and_(guard, each.contains(value)) for guard, each in options)),
        [guarded(guard, case) for guard, each in options for case in each.cases],
        [guarded(guard, case) for guard, each in options for case in each.compared] if is_described else None,
    )
    if len(bounds := [(guard, each.bounds) for guard, each in options if each.bounds]) == len(options):
        merged.bounds = first_of([(x, low) for x, (low, _) in bounds]), first_of([(x, high) for x, (_, high) in bounds])
    return merged


def is_flat(value: Sym) -> bool:
    """Whether a fixed number of scalars make it up."""
    return all(
        isinstance(option, Term)
        or (isinstance(option, Function) and option.entries is not None and all(map(is_flat, option.entries.values())))
        for _, option in options_of(value)
    )


def flattened(value: Sym) -> Iterator[tuple[Term, Signature, list[Term]]]:
    """Each form that the value may take, with its guard. The signature and the scalars determine the value."""
    for guard, option in options_of(value):
        if isinstance(option, Term):
            yield guard, option.sort, [option]
        elif isinstance(option, Function) and option.entries is not None:
            keys = sorted(option.entries, key=lambda key: (label_of(key), key.sort.name))
            for fields in product(*(flattened(option.entries[key]) for key in keys)):
                signature = tuple((key, form) for key, (_, form, _) in zip(keys, fields, strict=True))
                scalars = [scalar for _, _, each in fields for scalar in each]
                yield and_(guard, *(condition for condition, _, _ in fields)), signature, scalars
        else:
            raise refusal("a function whose keys hold sets or functions")
