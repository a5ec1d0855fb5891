"""Symbolic values. Whatever is fully known is a plain `Value`, never one of these."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable
from enum import Enum
from typing import TYPE_CHECKING, Any, TypeAlias

from verifier.core.records import dataclass
from verifier.core.terms import CONST, Term
from verifier.tla.values import FALSE, TRUE, Boolean, Function, ModelValue

if TYPE_CHECKING:
    from verifier.tla.compiler.algebra import Algebra

# A Value, a Term, or one of the classes below. Operators dispatch on its type.
Sym: TypeAlias = Any
Guarded: TypeAlias = tuple[Term, Sym]
Entry: TypeAlias = tuple[Term, Sym, Sym]  # the condition that it is there, a key, and the value at that key

CONCRETE = frozenset({Boolean, int, str, ModelValue, frozenset, tuple, Function})


class Kind(Enum):
    BOOLEAN = "Boolean"
    INTEGER = "integer"
    SET = "set"
    FUNCTION = "function"

    __hash__ = object.__hash__


@dataclass(eq=False, slots=True)
class Mixed:
    """Exclusive and exhaustive alternatives, by `kind_of` their value."""

    options: dict[Hashable, Guarded]
    outline: int | None = None  # kept for `clashes`, here and below


@dataclass(eq=False, slots=True)
class SymSet:
    """Possible members with their conditions. `loose` ones are symbolic, and may equal any other."""

    known: dict[Any, Term]
    loose: tuple[Guarded, ...] = ()
    outline: int | None = None


@dataclass(eq=False, slots=True)
class SymFunction:
    """Possible keys, each with the condition that it is in the domain and its value there."""

    entries: dict[Any, Guarded]
    outline: int | None = None


@dataclass(eq=False, slots=True)
class SymMap:
    """A function whose keys have too many possible values to list. Of the entries with one key, the first counts."""

    entries: list[Entry]
    outline: int | None = None


@dataclass(eq=False, slots=True)
class SymSequence:
    """The first `length` items. The length is never negative or above the number of items."""

    length: Term
    items: list[Sym]
    outline: int | None = None


@dataclass(eq=False, slots=True)
class LazyFunction:
    """A function that is computed key by key: a recursive one, or one on an infinite set."""

    domain: Sym
    at: Callable[[Sym], Sym]


class LazySet(ABC):
    """A set that can test membership without listing its members."""

    settled: Sym = None  # its members, once they have been listed
    outline: int | None = None

    @abstractmethod
    def contains(self, algebra: Algebra, element: Sym) -> Term: ...

    @abstractmethod
    def size(self, algebra: Algebra) -> float:
        """An upper bound on the work of `members`; infinite if they cannot be listed."""

    @abstractmethod
    def members(self, algebra: Algebra) -> Iterable[Guarded]: ...


_KINDS = {
    Boolean: Kind.BOOLEAN,
    int: Kind.INTEGER,
    frozenset: Kind.SET,
    SymSet: Kind.SET,
    tuple: Kind.FUNCTION,
    Function: Kind.FUNCTION,
    SymFunction: Kind.FUNCTION,
    SymMap: Kind.FUNCTION,
    SymSequence: Kind.FUNCTION,
    LazyFunction: Kind.FUNCTION,
}


def kind_of(value: Sym) -> Hashable:
    """The Kind of anything but a Mixed. Each string and model value is a kind of its own."""
    kind = _KINDS.get(type(value))
    if kind is not None:
        return kind
    if type(value) is Term:
        return Kind.BOOLEAN if value.is_bool else Kind.INTEGER
    return Kind.SET if isinstance(value, LazySet) else value


def from_term(term: Term) -> Sym:
    if term.op is not CONST:
        return term
    return (TRUE if term.lo else FALSE) if term.is_bool else term.lo
