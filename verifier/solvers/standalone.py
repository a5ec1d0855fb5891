"""Standalone SMT-LIB 2.6 scripts, in which each formula is a function of the variables that it reads.

The text depends on the terms' structure and names alone, never on their ids. Symbols have a mark that keeps them
apart from each other and from SMT-LIB's own: `$` a function, `?` a parameter or local, `@` a constant's place.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from math import inf
from typing import NamedTuple
from zlib import crc32

from verifier.core.terms import ADD, AND, CONST, DIV, EQ, MOD, MUL, OR, VAR, Term
from verifier.core.walk import postorder
from verifier.solvers.smtlib import numeral, sort_of

LINEAR, NONLINEAR = "QF_LIA", "QF_NIA"
LONGEST_NAME = 60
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


class Function(NamedTuple):
    symbol: str
    parameters: list[Term]
    definition: str
    logic: str


class Library:
    """Writes each function once, however many scripts define it."""

    def __init__(self, variables: Iterable[Term]) -> None:
        """If variables share a name, the first of them in `variables` keeps it."""
        self._variables, self._titles = _Names(), _Names()
        self._functions: dict[tuple[str, Term], Function] = {}
        for variable in variables:
            self.name(variable)

    def name(self, variable: Term) -> str:
        return self._variables.of(variable, variable.name)

    def function(self, title: str, body: Term) -> Function:
        key = title, body
        if key not in self._functions:
            order = postorder([body])
            texts = {term: _symbol(f"?{self.name(term)}") for term in order if term.op is VAR}
            parameters = sorted(texts, key=self.name)
            symbol = _symbol(f"${self._titles.of(key, title)}")
            signature = " ".join(f"({texts[each]} {sort_of(each)})" for each in parameters)
            definition = f"(define-fun {symbol} ({signature}) Bool\n{formula(order, texts)})"
            self._functions[key] = Function(symbol, parameters, definition, logic_of(order))
        return self._functions[key]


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
        self._functions: dict[str, Function] = {}
        self._constants: dict[str, list[str]] = {}
        self._assumptions: list[str] = []

    def constant(self, variable: Term, place: object, in_range: bool = True) -> str:
        symbol = _symbol(f"{self._library.name(variable)}@{place}")
        if symbol not in self._constants:
            bounds = [f"(assert {each})" for each in within(symbol, variable) if in_range]
            self._constants[symbol] = [f"(declare-const {symbol} {sort_of(variable)})", *bounds]
        return symbol

    def call(self, title: str, body: Term, values: Mapping[Term, str], place: object = "any") -> str:
        """The text that applies `body` to these values. The body's other variables are constants at `place`."""
        function = self._library.function(title, body)
        self._functions[function.symbol] = function
        args = [values.get(each) or self.constant(each, place) for each in function.parameters]
        return f"({function.symbol} {' '.join(args)})" if args else function.symbol

    def assume(self, formula: str) -> None:
        self._assumptions.append(f"(assert {formula})")

    def concluding(self, conclusion: str) -> str:
        functions = self._functions.values()
        sections = [
            [f"(set-logic {LINEAR if all(each.logic == LINEAR for each in functions) else NONLINEAR})"],
            *([each.definition] for each in functions),
            [" ".join(commands) for commands in self._constants.values()],
            ["; Assumed", *self._assumptions],
            ["; The conclusion, denied", f"(assert (not {conclusion}))", "(check-sat)"],
        ]
        return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"
