"""Terms as SMT-LIB 2.6 text, in size linear in their graph.

SMT-LIB's `div` and `mod` agree with ours, since our divisors are positive.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf

from verifier.core.terms import CONST, VAR, Term
from verifier.core.walk import postorder

# Longer expressions get a name, which bounds both their nesting and the cost of repeating them.
INLINE_LIMIT = 400
# Tuning: a shared expression this short is cheaper to repeat than to name.
REPEAT_LIMIT = 40

_UNSAFE = re.compile(r"[^A-Za-z0-9_\[\]@.,'#-]|^[@.]")


def numeral(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def sort_of(term: Term) -> str:
    return "Bool" if term.is_bool else "Int"


class Script:
    """A growing list of commands. Every symbol ends in its term's id, so no name of the model's can clash."""

    def __init__(self) -> None:
        self._commands: list[str] = []
        self._texts: dict[Term, str] = {}
        self._names: set[Term] = set()

    def take(self) -> str:
        """The commands written since the last call."""
        commands, self._commands = self._commands, []
        return "\n".join(commands)

    def write(self, command: str) -> None:
        self._commands.append(command)

    def assert_(self, term: Term) -> None:
        self.write(f"(assert {self._expression(term)})")

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is declared and asserted inside is forgotten afterwards."""
        texts, names = dict(self._texts), set(self._names)
        self.write("(push 1)")
        try:
            yield
        finally:
            self.write("(pop 1)")
            self._texts, self._names = texts, names

    def mentions(self, variable: Term) -> bool:
        return variable in self._names

    def symbol(self, term: Term) -> str:
        """A name for the term, after writing whatever declares and defines it."""
        text = self._expression(term)
        if term not in self._names:
            self._define(term, text)
        return self._texts[term]

    def _expression(self, root: Term) -> str:
        texts = self._texts
        order = postorder([root], texts)
        uses = Counter(arg for term in order for arg in term.args)
        for term in order:
            if term.op is VAR:
                self._declare(term)
            elif term.op is CONST:
                texts[term] = ("true" if term.lo else "false") if term.is_bool else numeral(term.value)
            else:
                text = texts[term] = f"({term.op.value} {' '.join([texts[arg] for arg in term.args])})"
                if len(text) > (REPEAT_LIMIT if uses[term] > 1 else INLINE_LIMIT):
                    self._define(term, text)
        return texts[root]

    def _name(self, term: Term, symbol: str) -> str:
        self._names.add(term)
        self._texts[term] = symbol
        return symbol

    def _define(self, term: Term, text: str) -> None:
        self.write(f"(define-fun {self._name(term, f't~{term.id}')} () {sort_of(term)} {text})")

    def _declare(self, variable: Term) -> None:
        symbol = self._name(variable, f"|{_UNSAFE.sub('_', variable.name)}~{variable.id}|")
        self.write(f"(declare-const {symbol} {sort_of(variable)})")
        if not variable.is_bool:
            if variable.lo != -inf:
                self.write(f"(assert (<= {numeral(int(variable.lo))} {symbol}))")
            if variable.hi != inf:
                self.write(f"(assert (<= {symbol} {numeral(int(variable.hi))}))")


_VALUE = re.compile(r"~(\d+)\|?\s+(?:(true|false)|(\d+)|\(-\s+(\d+)\))")


def read_values(response: str, variables: Sequence[Term]) -> dict[Term, int]:
    """The answer to a `get-value` of these variables."""
    by_id = {
        int(id): int(truth == "true") if truth else int(positive) if positive else -int(negative)
        for id, truth, positive, negative in _VALUE.findall(response)
    }
    return {variable: by_id[variable.id] for variable in variables}
