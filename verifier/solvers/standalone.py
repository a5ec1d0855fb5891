"""SMT-LIB 2.6 scripts, in which each formula is a function of the variables that it reads.

The text depends on the terms' structure and names alone, never on their ids. Symbols have a mark that keeps them
apart from each other and from SMT-LIB's own: `$` a function, `?` a parameter or local, `@` a constant's place.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from math import inf
from typing import NamedTuple
from uuid import uuid4
from zlib import crc32

from verifier.core.errors import InputError
from verifier.core.script import LINEAR, NONLINEAR, Definition, Reference, Role, Script, Witness
from verifier.core.terms import ADD, AND, CONST, DIV, EQ, MOD, MUL, OR, VAR, Term
from verifier.core.walk import postorder
from verifier.solvers.smtlib import numeral, sort_of

LONGEST_NAME = 60
LONGEST_ASSUMPTION = 8  # words. A longer one gets a name, since other obligations will assume it too
LINE_LIMIT = 200  # a longer expression gets a name
# A shared expression is named if that saves this many characters. Nobody reads a large formula, so it is kept short.
SAVING_IF_SMALL, SAVING_IF_LARGE, LARGE_TERMS = 100, 12, 500

_UNSAFE = re.compile(r"[^A-Za-z0-9_\[\](),.'!=<>+ -]+|^[^A-Za-z_]")
_SIMPLE = re.compile(r"[A-Za-z0-9_.!$?@~]+")
_STORE_SUFFIX = re.compile(r"(#\d+)+$")


def _symbol(text: str) -> str:
    return text if _SIMPLE.fullmatch(text) else f"|{text}|"


class _Names:
    def __init__(self) -> None:
        self._names: dict[Hashable, str] = {}
        self._taken: Counter[str] = Counter()

    def of(self, key: Hashable, wanted: str) -> str:
        if key not in self._names:
            name = _UNSAFE.sub("_", _STORE_SUFFIX.sub("", wanted))[:LONGEST_NAME] or "_"
            self._taken[name] += 1
            self._names[key] = name if self._taken[name] == 1 else f"{name}~{self._taken[name]}"
        return self._names[key]

    def share(self, key: Hashable, name: str) -> None:
        self._names[key] = name


class Function(NamedTuple):
    definition: Definition
    parameters: list[Term]


class Library:
    """Writes each function once, however many scripts define it."""

    def __init__(self, variables: Iterable[Term], state: Iterable[Term] = ()) -> None:
        """If `variables` share a name, the first keeps it. `state` has those that a witness may read."""
        self._variables, self._titles = _Names(), _Names()
        self._functions: dict[tuple[str, Term | Witness], Function] = {}
        self._constants: dict[tuple[Term, object], tuple[Definition, list[str]]] = {}
        self._assumptions: dict[str, Definition] = {}
        self.identity = uuid4().int
        for variable in variables:
            self.name(variable)
        self._state = {(self._parameter(each), sort_of(each)): each for each in state}

    def name(self, variable: Term) -> str:
        return self._variables.of(variable, variable.name)

    def alias(self, variable: Term, other: Term) -> None:
        """Gives the variable the other's name. No formula may read both."""
        self._variables.share(variable, self.name(other))

    def reference(self, title: str, body: Term | Witness) -> Reference:
        return Reference(self.identity, self.function(title, body).definition.symbol)

    def function(self, title: str, body: Term | Witness) -> Function:
        if (key := (title, body)) not in self._functions:
            symbol = _symbol(f"${self._titles.of(key, title)}")
            parameters, text, logic = self._adopted(body) if isinstance(body, Witness) else self._written(title, body)
            signature = " ".join(f"({self._parameter(each)} {sort_of(each)})" for each in parameters)
            sort = body.sort if isinstance(body, Witness) else sort_of(body)
            definition = Definition(symbol, f"(define-fun {symbol} ({signature}) {sort}\n{text})", Role.FUNCTION, logic)
            self._functions[key] = Function(definition, parameters)
        return self._functions[key]

    def _written(self, title: str, body: Term) -> tuple[list[Term], str, str]:
        order = postorder([body])
        variables = sorted((term for term in order if term.op is VAR), key=lambda each: each.id)
        for variable in variables:  # the name of a function's own choice must not depend on what was written before
            self._variables.of(variable, f"{title[: LONGEST_NAME // 2]}.{variable.name}")
        texts = {variable: self._parameter(variable) for variable in variables}
        return sorted(variables, key=self.name), formula(order, texts), logic_of(order)

    def _adopted(self, witness: Witness) -> tuple[list[Term], str, str]:
        for symbol, _ in (each for each in witness.parameters if each not in self._state):
            raise InputError(f"a saved definition reads {symbol}, and the model has no such variable")
        return [self._state[each] for each in witness.parameters], witness.body, NONLINEAR

    def _parameter(self, variable: Term) -> str:
        return _symbol(f"?{self.name(variable)}")

    def constant(self, variable: Term, place: object) -> tuple[Definition, list[str]]:
        """The declaration of the variable at this place, and what keeps it in range."""
        if (key := (variable, place)) not in self._constants:
            symbol = _symbol(f"{self.name(variable)}@{place}")
            declaration = Definition(symbol, f"(declare-const {symbol} {sort_of(variable)})", Role.CONSTANT)
            self._constants[key] = declaration, within(symbol, variable)
        return self._constants[key]

    def assumption(self, title: str, text: str) -> Definition:
        if text not in self._assumptions:
            symbol = _symbol(f"${self._titles.of(text, f'given {title}')}")
            self._assumptions[text] = Definition(symbol, f"(define-fun {symbol} () Bool {text})", Role.ASSUMPTION)
        return self._assumptions[text]


def logic_of(terms: Iterable[Term]) -> str:
    """The SMT-LIB logic that the terms need. Linear logics have no `div` or `mod`, not even by a constant."""
    is_linear = not any(each.op in (DIV, MOD) or (each.op is MUL and each.args[1].op is not CONST) for each in terms)
    return LINEAR if is_linear else NONLINEAR


def _canonical(order: list[Term], texts: Mapping[Term, str]) -> dict[Term, list[Term]]:
    """The arguments of each term, arguments first, in an order that only structure and names decide."""
    keys: dict[Term, tuple[str, int]] = {}  # the least variable in a term, and a checksum of it all
    args: dict[Term, list[Term]] = {}
    for term in order:
        if term.args:
            commutes = term.op in (AND, OR, EQ, ADD, MUL)
            args[term] = sorted(term.args, key=keys.__getitem__) if commutes else list(term.args)
            below = [keys[arg] for arg in args[term]]
            keys[term] = min(below)[0], crc32(f"{term.op.value}{below}".encode())
        else:
            keys[term] = texts.get(term) or f"~{term.value}", 0
    ordered: dict[Term, list[Term]] = {}
    stack = order[-1:]
    while stack:
        if waiting := [arg for arg in args.get(stack[-1], ()) if arg not in ordered]:
            stack += reversed(waiting)
        else:
            term = stack.pop()
            ordered[term] = args.get(term, [])
    return ordered


def formula(order: list[Term], texts: dict[Term, str]) -> str:
    """The text of the last term of `order`, given each variable's. Independent bindings share a `let`, to nest less."""
    uses = Counter(arg for term in order for arg in term.args)
    lets: list[list[str]] = []
    needs: dict[Term, int] = {}  # how many of the lets must be open
    count, worth_naming = 0, SAVING_IF_LARGE if len(order) > LARGE_TERMS else SAVING_IF_SMALL
    for term, args in _canonical(order, texts).items():
        depth = needs[term] = max((needs[arg] for arg in args), default=0)
        if term.op is CONST:
            texts[term] = ("true" if term.lo else "false") if term.is_bool else numeral(term.value)
        elif args:
            texts[term] = f"({term.op.value} {' '.join([texts[arg] for arg in args])})"
        text = texts[term]
        if uses[term] and (len(text) > LINE_LIMIT or (uses[term] - 1) * (len(text) - 5) > worth_naming):
            count += 1
            if depth == len(lets):
                lets.append([])
            lets[depth].append(f"(?{count} {text})")
            texts[term], needs[term] = f"?{count}", depth + 1
    opened = "".join(" (let (" + "\n  ".join(bindings) + ")\n" for bindings in lets)
    return f"{opened} {texts[order[-1]]}{')' * len(lets)}"


def within(symbol: str, variable: Term) -> list[str]:
    """A list of one formula that keeps the symbol in the variable's range, or an empty list if there is no bound."""
    lower = [] if variable.lo == -inf else [numeral(int(variable.lo))]
    upper = [] if variable.hi == inf else [numeral(int(variable.hi))]
    return [f"(<= {' '.join([*lower, symbol, *upper])})"] if (lower or upper) and not variable.is_bool else []


def joined(operator: str, formulas: Iterable[str]) -> str:
    """The formulas joined by `operator`, which is `and` or `or`."""
    parts = list(formulas)
    if len(parts) < 2:
        return parts[0] if parts else "true" if operator == "and" else "false"
    return f"({operator} {' '.join(parts)})"


class Refutation:
    """A script that is unsatisfiable if its assumptions imply its conclusion."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._definitions: dict[str, Definition] = {}
        self._ranges: dict[object, list[str]] = {}  # of the constants at each place
        self._titles: dict[str, str] = {}  # of the function that each call applies
        self._assumptions: list[str] = []

    def constant(self, variable: Term, place: object, in_range: bool = True) -> str:
        declaration, bounds = self._library.constant(variable, place)
        if declaration.symbol not in self._definitions:
            self._definitions[declaration.symbol] = declaration
            if in_range and bounds:
                self._ranges.setdefault(place, []).extend(bounds)
        return declaration.symbol

    def call(self, title: str, body: Term | Witness, values: Mapping[Term, str], place: object = "any") -> str:
        """The text that applies `body` to these values. The body's other variables are constants at `place`."""
        definition, parameters = self._library.function(title, body)
        self._definitions[definition.symbol] = definition
        args = [values.get(each) or self.constant(each, place) for each in parameters]
        text = f"({definition.symbol} {' '.join(args)})" if args else definition.symbol
        self._titles[text] = title
        return text

    def assume(self, formula: str) -> None:
        self._assumptions.append(self._named(self._titles.get(formula, "condition"), formula))

    def concluding(self, conclusion: str) -> Script:
        ranges = [self._named(f"ranges at {place}", joined("and", each)) for place, each in self._ranges.items()]
        definitions = tuple(self._definitions.values())
        return Script(definitions, (*ranges, *self._assumptions), conclusion, self._library.identity)

    def _named(self, title: str, formula: str) -> str:
        if formula.count(" ") < LONGEST_ASSUMPTION:
            return formula
        definition = self._library.assumption(title, formula)
        self._definitions[definition.symbol] = definition
        return definition.symbol
