"""The symbols of one script, and the two ways to come by an unknown: declare it, or bind it.

Every sort but Bool and Int stands for all of TLA+'s values. Sorts whose terms never meet in a script are declared
apart, since solvers do better so. Those that meet become one. Any instance gives a model either way.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from verifier.core.errors import Unsupported
from verifier.tla.quantified.formulas import (
    ANY,
    BOOL,
    BOUND,
    INT,
    NAME,
    TEXT,
    TRUE,
    applied,
    free_in,
    implies,
    is_open,
    quantified,
)
from verifier.tla.quantified.values import Scalar, Signature
from verifier.tla.values import Boolean, ModelValue

_UNSAFE = re.compile(r"[^A-Za-z0-9_.]+")
_NONLINEAR = re.compile(r"\((\*|div|mod) ")
_SYMBOL = re.compile(r"[$%&][^ ()]*")
LONGEST_NAME = 60


class Symbols:
    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._taken = Counter([ANY])
        self._sorts = {ANY: ANY}  # each, and one that it has met, or itself
        self._declarations: dict[str, tuple[list[str], str]] = {}  # the sorts of the arguments, and of the result
        self.atoms: dict[str, str | ModelValue | Boolean] = {}  # by their symbols
        self.facts: dict[str, str] = {}  # truths about a term, for a script that has it
        self.shown: set[str] = set()  # declared even in a script that does not mention them
        self._axioms: dict[str, str] = {}
        self._bound: dict[str, str] = {}

    def _name(self, mark: str, key: Hashable, wanted: str) -> str:
        if (mark, key) not in self._names:
            name = mark + _UNSAFE.sub("_", wanted)[:LONGEST_NAME]
            self._taken[name] += 1
            self._names[mark, key] = name if self._taken[name] == 1 else f"{name}~{self._taken[name]}"
        return self._names[mark, key]

    def sort(self, key: Hashable, wanted: str) -> str:
        name = self._name("&", key, wanted)
        self._sorts.setdefault(name, name)
        return name

    def _root(self, sort: str) -> str:
        while self._sorts.get(sort, sort) != sort:
            sort = self._sorts[sort]
        return sort

    def unite(self, one: str, other: str) -> None:
        first, second = sorted([self._root(one), self._root(other)])
        if first != second:
            self._sorts[second] = first

    def function(self, key: Hashable, wanted: str, arguments: Sequence[Scalar], sort: str) -> Scalar:
        """The same key gives the same function, wherever its arguments come from."""
        given = [argument.sort for argument in arguments]
        name = self._name("$", (key, *map(_erased, given), sort), wanted)
        for declared, actual in zip(self._declarations.setdefault(name, (given, sort))[0], given, strict=True):
            self.unite(declared, actual)
        return Scalar(sort, applied(name, *(argument.term for argument in arguments)))

    def atom(self, value: str | ModelValue | Boolean) -> Scalar:
        """A truth value is an atom only where it meets an open value."""
        sort = TEXT if isinstance(value, str) else _sort_of(value) if isinstance(value, ModelValue) else ANY
        self._sorts.setdefault(sort, sort)
        name = self._name("%", (sort, str(value)), str(value))
        self._declarations[name], self.atoms[name] = ([], sort), value
        return Scalar(sort, name)

    def variable(self, sort: str) -> Scalar:
        name = f"?{len(self._bound)}"
        self._bound[name] = sort
        return Scalar(sort, name)

    def chosen(self, candidate: Scalar, condition: str) -> Scalar:
        """Some value that meets the condition, if any does: the same one wherever the condition is the same."""
        numbers = {variable: f"?{n}" for n, variable in enumerate(dict.fromkeys(BOUND.findall(condition)))}
        key = numbers.get(candidate.term), BOUND.sub(lambda found: numbers[found[0]], condition)
        sorts = {variable: self._bound[variable] for variable in free_in(condition)}
        around = [Scalar(sort, variable) for variable, sort in sorts.items() if variable != candidate.term]
        choice = self.function(key, "CHOOSE", around, candidate.sort)
        met = BOUND.sub(lambda found: choice.term if found[0] == candidate.term else found[0], condition)
        name = choice.term.lstrip("(").split()[0]
        self._axioms.setdefault(name, quantified("forall", sorts, implies(condition, met)))
        return choice

    def script(self, sections: Iterable[tuple[str, Iterable[str]]]) -> str:
        """Asserts each section's formulas under its heading."""
        paragraphs = []
        for heading, formulas in [("CHOOSE", self._axioms.values()), *sections]:
            if commands := [f"(assert {formula})" for formula in formulas if formula != TRUE]:
                paragraphs.append("\n".join([f"; {heading}", *commands]))
        body = "\n\n".join(paragraphs)
        if facts := dict.fromkeys(f"(assert {fact})" for term, fact in self.facts.items() if term in body):
            body = "\n".join(["; Numbers among open values", *facts, "", body])
        logic = f"(set-logic {'UFNIA' if _NONLINEAR.search(body) else 'UFLIA'})"
        return "\n".join([logic, "", *self._preamble({*_SYMBOL.findall(body), *self.shown}), "", body, ""])

    def _preamble(self, used: set[str]) -> Iterator[str]:
        declared = {name: sorts for name, sorts in self._declarations.items() if name in used}
        used = used.union(*([*arguments, sort] for arguments, sort in declared.values()))
        roots = {sort: self._root(sort) for sort in self._sorts if sort in used or not is_open(sort)}
        yield from (f"(declare-sort {root} 0)" for root in dict.fromkeys(roots.values()))
        yield from (f"(define-sort {sort} () {root})" for sort, root in roots.items() if sort != root)
        atoms: dict[str, list[str]] = {}
        for name, (arguments, sort) in declared.items():
            yield f"(declare-fun {name} ({' '.join(arguments)}) {sort})"
            if name in self.atoms:
                atoms.setdefault(roots[sort], []).append(name)
        yield from (f"(assert {applied('distinct', *names)})" for names in atoms.values() if len(names) > 1)


def _sort_of(value: ModelValue) -> str:
    """TLC gives `A_1` the type A, and compares it only with that type's model values and with untyped ones."""
    return f"{NAME}{ord(value.letter)}" if value.letter else NAME


def _erased(signature: Signature) -> Signature:
    """Without where its values come from."""
    if isinstance(signature, str):
        return signature if signature in (BOOL, INT) else ANY
    return tuple((key, _erased(form)) for key, form in signature)


class Supply(Protocol):
    """Unknowns from which to build a member of a set. Ask each part for one scalar at most."""

    def part(self, label: object) -> Supply: ...

    def scalar(self, sort: str) -> Scalar: ...

    def declared(self) -> Declared:
        """For a set or a function, whose unknowns take arguments."""


@dataclass(frozen=True)
class Declared:
    """Uninterpreted functions of `arguments`. Asking again gives the same ones."""

    symbols: Symbols
    path: tuple[object, ...]  # its strings make the name
    arguments: tuple[Scalar, ...] = ()

    @property
    def _wanted(self) -> str:
        return ".".join(label for label in self.path if isinstance(label, str))

    def part(self, label: object) -> Declared:
        return replace(self, path=(*self.path, label))

    def at(self, signature: Signature, arguments: Sequence[Scalar]) -> Declared:
        return Declared(self.symbols, (*self.path, (_erased(signature),)), (*self.arguments, *arguments))

    def scalar(self, sort: str) -> Scalar:
        return self.symbols.function(self.path, self._wanted, self.arguments, sort)

    def sort(self) -> str:
        return self.symbols.sort(self.path, self._wanted)

    def declared(self) -> Declared:
        return self


@dataclass
class Bound:
    """Variables for one quantifier."""

    symbols: Symbols
    sorts: dict[str, str] = field(default_factory=dict)

    def part(self, label: object) -> Bound:
        return self

    def scalar(self, sort: str) -> Scalar:
        variable = self.symbols.variable(sort)
        self.sorts[variable.term] = sort
        return variable

    def declared(self) -> Declared:
        raise Unsupported("with a constant left open, only an action's `\\E` may range over all subsets or functions")

    def exists(self, body: str) -> str:
        return quantified("exists", self.sorts, body)

    def forall(self, body: str) -> str:
        return quantified("forall", self.sorts, body)


class Sampling(Bound):
    """For a look at the members of any set. A set or function among them is new, and stands for some such member."""

    def declared(self) -> Declared:
        return Declared(self.symbols, ("sample", self.scalar(BOOL)))
