"""Symbolic values. Only scalars are SMT terms: sets and functions are closures, applied as the script is written."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from verifier.core.errors import Unsupported
from verifier.tla.quantified.formulas import BOOL, FALSE, INT, TRUE, and_, first_of, numeral, or_

if TYPE_CHECKING:
    from verifier.tla.quantified.symbols import Supply


class Scalar(NamedTuple):
    """The sort says where a value comes from. Different sorts share no value, unless one of them is open."""

    sort: str
    term: str


@dataclass(eq=False)
class Set:
    """A value is contained exactly if some case gives it, with a true guard, for some values of its unknowns."""

    contains: Callable[[Plain], str]
    cases: Sequence[Case]
    wider: Sequence[Case] | None = None  # of a set that is described and not listed: what a lookup is compared with
    compact: Sequence[Case] | None = None  # the same in fewer cases, once worked out
    open_places: frozenset[Place] | None = None  # where its members have open values, once worked out

    @property
    def compared(self) -> Sequence[Case]:
        return self.cases if self.wider is None else self.wider


@dataclass(eq=False)
class Function:
    domain: Set
    at: Callable[[Plain], Sym]  # means nothing outside the domain
    entries: Mapping[Scalar, Sym] | None = None  # a record's or tuple's, whose keys are literals


@dataclass(eq=False)
class Union:
    """A value whose kind depends on the state. The guards exclude each other."""

    options: Sequence[tuple[str, Plain]]


Plain: TypeAlias = Scalar | Set | Function
Sym: TypeAlias = Plain | Union
Case: TypeAlias = "Callable[[Supply], tuple[str, Sym]]"
Signature: TypeAlias = "str | tuple[tuple[Scalar, Signature], ...]"  # a sort, or the fields of a record or tuple
Place: TypeAlias = tuple[Scalar, ...]  # the fields that lead to a part of a record or tuple

NOTHING = Union(())  # what is undefined evaluates to this, beside the failure that is recorded


def truth_value(formula: str) -> Scalar:
    return Scalar(BOOL, formula)


def integer(number: int) -> Scalar:
    return Scalar(INT, numeral(number))


def options_of(value: Sym) -> Sequence[tuple[str, Plain]]:
    return value.options if isinstance(value, Union) else [(TRUE, value)]


def contains(collection: Set, value: Sym) -> str:
    return or_(*(and_(guard, collection.contains(option)) for guard, option in options_of(value)))


def value_at(function: Function, key: Sym) -> Sym:
    return merge([(guard, function.at(option)) for guard, option in options_of(key)])


def guarded(condition: str, case: Case) -> Case:
    def narrowed(supply: Supply) -> tuple[str, Sym]:
        guard, member = case(supply)
        return and_(condition, guard), member

    return narrowed


def merge(options: Sequence[tuple[str, Sym]]) -> Sym:
    """One value from several, under conditions of which exactly one is true."""
    kinds: dict[object, list[tuple[str, Plain]]] = {}
    for condition, value in options:
        for guard, option in options_of(value):
            if (both := and_(condition, guard)) != FALSE:
                kinds.setdefault(_kind(option), []).append((both, option))
    merged = [(or_(*(guard for guard, _ in alike)), _merge_alike(alike)) for alike in kinds.values()]
    return merged[0][1] if len(merged) == 1 else Union(merged)


def _kind(value: Plain) -> object:
    if isinstance(value, Function) and value.entries is not None:
        return frozenset(value.entries)
    return value.sort if isinstance(value, Scalar) else type(value)


def _merge_alike(options: Sequence[tuple[str, Plain]]) -> Plain:
    first = options[0][1]
    if all(option is first for _, option in options):
        return first
    if isinstance(first, Scalar):
        return Scalar(first.sort, first_of([(guard, each.term) for guard, each in options if isinstance(each, Scalar)]))
    if isinstance(first, Set):
        return _merge_sets([(guard, each) for guard, each in options if isinstance(each, Set)])
    functions = [(guard, each) for guard, each in options if isinstance(each, Function)]

    def at(key: Plain) -> Sym:
        return merge([(guard, each.at(key)) for guard, each in functions])

    if first.entries is not None:
        return Function(first.domain, at, {key: at(key) for key in first.entries})
    return Function(_merge_sets([(guard, each.domain) for guard, each in functions]), at)


def _merge_sets(options: Sequence[tuple[str, Set]]) -> Set:
    if all(each is options[0][1] for _, each in options):
        return options[0][1]
    return Set(
        lambda value: or_(*(and_(guard, each.contains(value)) for guard, each in options)),
        [guarded(guard, case) for guard, each in options for case in each.cases],
        [guarded(guard, case) for guard, each in options for case in each.compared]
        if any(each.wider for _, each in options)
        else None,
    )


def is_flat(value: Sym) -> bool:
    """Whether a fixed number of scalars make it up."""
    return all(
        isinstance(option, Scalar)
        or (isinstance(option, Function) and option.entries is not None and all(map(is_flat, option.entries.values())))
        for _, option in options_of(value)
    )


def flattened(value: Sym) -> Iterator[tuple[str, Signature, list[Scalar]]]:
    """Each form that the value may take, with its guard. The signature and the scalars determine the value."""
    for guard, option in options_of(value):
        if isinstance(option, Scalar):
            yield guard, option.sort, [option]
        elif isinstance(option, Function) and option.entries is not None:
            keys = sorted(option.entries)
            for fields in product(*(flattened(option.entries[key]) for key in keys)):
                signature = tuple((key, form) for key, (_, form, _) in zip(keys, fields, strict=True))
                scalars = [scalar for _, _, each in fields for scalar in each]
                yield and_(guard, *(condition for condition, _, _ in fields)), signature, scalars
        else:
            raise Unsupported("with a constant left open, a set or a function cannot be looked up like this")
