"""The ways to come by the unknowns of a value: declare them, bind them, or take them from a choice."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import field, replace
from typing import Protocol

from verifier.core.records import dataclass
from verifier.logic.quantifiers import exists, forall
from verifier.logic.terms import BOOL, INT, Handles, Sort, Store, Term
from verifier.tla.quantified.values import ANY, OpenSort, Signature


class Supply(Protocol):
    """Unknowns from which to build a member of a set. Ask each part for one scalar at most."""

    @property
    def store(self) -> Store: ...

    def part(self, label: object) -> Supply: ...

    def scalar(self, sort: Sort) -> Term: ...

    def declared(self, shape: str) -> Declared:
        """For a function or a sequence, whose unknowns take arguments."""


def by_handle(supply: Supply, name: str, shape: Hashable = None) -> Declared:
    """Unknowns that take a handle as their first argument, and that all handles of this shape share.

    Soundness: some handle stands for each way to interpret those unknowns as functions of values.
    """
    sort = supply.store.sort((Handles, name, shape), f"{name}.handle", Handles)
    return Declared(supply.store, (name, sort), (supply.scalar(sort),))


@dataclass(frozen=True)
class Declared:
    """Uninterpreted functions of `arguments`. Asking again gives the same ones."""

    store: Store
    path: tuple[object, ...]  # its strings make the name
    arguments: tuple[Term, ...] = ()

    @property
    def _name(self) -> str:
        return ".".join(label for label in self.path if isinstance(label, str))

    def part(self, label: object) -> Declared:
        return replace(self, path=(*self.path, label))

    def at(self, signature: Signature, arguments: Sequence[Term]) -> Declared:
        return Declared(self.store, (*self.path, (_erased(signature),)), (*self.arguments, *arguments))

    def scalar(self, sort: Sort) -> Term:
        key = self.path, *(_erased(each.sort) for each in self.arguments), sort
        return self.store.symbol(key, self._name, sort)(*self.arguments)

    def sort(self) -> Sort:
        return self.store.sort(self.path, self._name, OpenSort)

    def declared(self, shape: str) -> Declared:
        return self


@dataclass
class Bound:
    """Variables for one quantifier."""

    store: Store
    variables: list[Term] = field(default_factory=list)

    def part(self, label: object) -> Bound:
        return self

    def scalar(self, sort: Sort) -> Term:
        self.variables.append(self.store.variable(sort))
        return self.variables[-1]

    def declared(self, shape: str) -> Declared:
        return by_handle(self, shape)

    def exists(self, body: Term) -> Term:
        return exists(self.variables, body)

    def forall(self, body: Term) -> Term:
        return forall(self.variables, body)


@dataclass
class Given:
    """Terms in place of the variables that the same case took from a `Bound`."""

    store: Store
    terms: Iterator[Term]

    def part(self, label: object) -> Given:
        return self

    def scalar(self, sort: Sort) -> Term:
        return next(self.terms)

    def declared(self, shape: str) -> Declared:
        return by_handle(self, shape)


def _erased(signature: Signature) -> Signature:
    """Without where its values come from."""
    if isinstance(signature, Sort):
        return signature if signature in (BOOL, INT) or isinstance(signature, Handles) else ANY
    return tuple((key, _erased(form)) for key, form in signature)
