"""The symbols of one script, and the two ways to come by an unknown: declare it, or bind it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from verifier.core.errors import Unsupported
from verifier.tla.quantified.formulas import BOUND, NAME, TRUE, applied, free_in, implies, quantified
from verifier.tla.quantified.values import Scalar
from verifier.tla.values import ModelValue

_UNSAFE = re.compile(r"[^A-Za-z0-9_.]+")
_NONLINEAR = re.compile(r"\((\*|div|mod) ")
_SYMBOL = re.compile(r"[$%][^ ()]*")
LONGEST_NAME = 60


class Symbols:
    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._taken: Counter[str] = Counter()
        self._sorts = {NAME: f"(declare-sort {NAME} 0)"}
        self._declarations: dict[str, str] = {}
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
        self._sorts[name] = f"(declare-sort {name} 0)"
        return name

    def function(self, key: Hashable, wanted: str, arguments: Sequence[Scalar], sort: str) -> Scalar:
        """The same key and sorts give the same function."""
        signature = f"({' '.join(argument.sort for argument in arguments)}) {sort}"
        name = self._name("$", (key, signature), wanted)
        self._declarations[name] = f"(declare-fun {name} {signature})"
        return Scalar(sort, applied(name, *(argument.term for argument in arguments)))

    def atom(self, value: str | ModelValue) -> Scalar:
        name = self._name("%", value, str(value))
        self._declarations[name] = f"(declare-fun {name} () {NAME})"
        return Scalar(NAME, name)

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
        used = set(_SYMBOL.findall(body)) | self.shown
        declared = {name: command for name, command in self._declarations.items() if name in used}
        atoms = [name for name in declared if name.startswith("%")]
        distinct = [f"(assert {applied('distinct', *atoms)})"] if len(atoms) > 1 else []
        logic = f"(set-logic {'UFNIA' if _NONLINEAR.search(body) else 'UFLIA'})"
        return "\n".join([logic, "", *self._sorts.values(), *declared.values(), *distinct, "", body, ""])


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

    def at(self, signature: Hashable, arguments: Sequence[Scalar]) -> Declared:
        return Declared(self.symbols, (*self.path, (signature,)), (*self.arguments, *arguments))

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
