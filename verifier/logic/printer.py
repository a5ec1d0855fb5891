"""The one printer of first-order terms, as standalone SMT-LIB 2.6.

A symbol's first character keeps it apart from SMT-LIB's own: `$` is declared, `%` is an atom, `&` is a sort, and `?` is
bound. Names depend only on the order in which a printer meets the symbols.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from verifier.logic.sorting import Classes, meetings
from verifier.logic.terms import BOOL, INT, QUANTIFIERS, Op, Sort, Symbol, Term, subterms

LONGEST_NAME = 60
LEAST_SHARED = 8  # a smaller term is repeated rather than named

_UNSAFE = re.compile(r"[^A-Za-z0-9_.]+")

_MATCHED = (Op.APPLY, Op.VARIABLE, Op.LITERAL, Op.LINEAR)  # what a trigger may be made of


class Section(NamedTuple):
    heading: str
    formulas: Sequence[Term]


class _Text(NamedTuple):
    """A formula's text, and what a script that has it must declare."""

    text: str
    symbols: dict[Symbol, None]
    sorts: dict[Sort, None]
    meetings: dict[tuple[Sort, Hashable], None]
    nonlinear: list[Term]


class Printer:
    """Writes each formula once, however many scripts have it."""

    def __init__(self) -> None:
        self._names: dict[Symbol | Sort, str] = {BOOL: BOOL.name, INT: INT.name}
        self._taken: Counter[str] = Counter()
        self._texts: dict[Term, _Text] = {}
        self._arguments: dict[Symbol, list[Sort]] = {}

    def name(self, named: Symbol | Sort) -> str:
        if named not in self._names:
            mark = "&" if isinstance(named, Sort) else "%" if named.is_atom else "$"
            name = mark + _UNSAFE.sub("_", named.name)[:LONGEST_NAME]
            self._taken[name] += 1
            self._names[named] = name if self._taken[name] == 1 else f"{name}~{self._taken[name]}"
        return self._names[named]

    def script(self, sections: Sequence[Section], shown: Iterable[Term] = ()) -> Script:
        """Asserts each section's formulas under its heading. The symbols of `shown` are declared in any case."""
        paragraphs = [
            "\n".join(
                [f"; {_UNSAFE_IN_COMMENT.sub(' ', heading)}", *(f"(assert {self._of(x).text})" for x in formulas)]
            )
            for heading, formulas in sections
            if formulas
        ]
        texts = [*(self._of(formula) for section in sections for formula in section.formulas), *map(self._of, shown)]
        symbols = {symbol: None for each in texts for symbol in each.symbols}
        logic = f"(set-logic {'UFNIA' if any(each.nonlinear for each in texts) else 'UFLIA'})"
        preamble = "\n".join(self._preamble(symbols, texts))
        return Script("\n\n".join(filter(None, [logic, preamble, *paragraphs])) + "\n", self, symbols)

    def text(self, term: Term) -> str:
        return self._of(term).text

    def declarations(self, terms: Iterable[Term], declared: dict[Symbol, None]) -> list[str]:
        """Those of the symbols that are not yet declared, which it adds to the others."""
        new = {symbol: None for term in terms for symbol in self._of(term).symbols if symbol not in declared}
        declared |= new
        return list(map(self._declaration, new))

    def _declaration(self, symbol: Symbol) -> str:
        arguments = " ".join(map(self.name, self._arguments[symbol]))
        return f"(declare-fun {self.name(symbol)} ({arguments}) {self.name(symbol.sort)})"

    def _preamble(self, symbols: Iterable[Symbol], texts: Sequence[_Text]) -> Iterator[str]:
        classes, sorts = Classes[Hashable](), {sort: None for each in texts for sort in each.sorts}
        for sort, other in {pair: None for each in texts for pair in each.meetings}:
            classes.unite(sort, other)
        for symbol in symbols:
            for place, sort in enumerate(self._arguments[symbol]):
                if sort is not INT and sort is not BOOL:
                    sorts[sort] = None
                    classes.unite(sort, (symbol, place))
        first: dict[Hashable, Sort] = {}
        for sort in sorts:
            if sort is not INT and sort is not BOOL:
                same, name = first.setdefault(classes.root(sort), sort), self.name(sort)
                yield f"(declare-sort {name} 0)" if same is sort else f"(define-sort {name} () {self.name(same)})"
        atoms: dict[Hashable, list[str]] = {}
        for symbol in symbols:
            yield self._declaration(symbol)
            if symbol.is_atom:
                atoms.setdefault(classes.root(symbol.sort), []).append(self.name(symbol))
        yield from (f"(assert (distinct {' '.join(names)}))" for names in atoms.values() if len(names) > 1)

    def _of(self, root: Term) -> _Text:
        if root not in self._texts:
            found = _Text("", {}, {}, {}, [])
            text = self._quantifier(root, found) if root.op in QUANTIFIERS else self._shared(root, found)
            self._texts[root] = found._replace(text=text)
        return self._texts[root]

    def _quantifier(self, term: Term, found: _Text) -> str:
        found.sorts.update(dict.fromkeys(each.sort for each in term.head))
        variables = " ".join(f"({_variable(each)} {self.name(each.sort)})" for each in term.head)
        body = self._shared(term.args[0], found)
        if term.args[1:] and all(each.op in _MATCHED for each in subterms(term.args[1:])):
            triggers = " ".join(self._shared(each, found, may_name=False) for each in term.args[1:])
            body = f"(! {body} :pattern ({triggers}))"
        return f"({term.op.value} ({variables}) {body})"

    def _shared(self, root: Term, found: _Text, may_name: bool = True) -> str:
        """The text of a term, with a `let` for what it repeats outside its quantifiers."""
        uses: Counter[Term] = Counter()
        waiting = [root]
        while waiting:
            uses[term := waiting.pop()] += 1
            if uses[term] == 1 and term.op not in QUANTIFIERS:
                waiting += term.args
        lets: list[list[str]] = []
        written: dict[Term, tuple[str, int]] = {}  # each with the number of lets that it has to be inside

        def write(term: Term) -> tuple[str, int]:
            if term not in written:
                if term.op in QUANTIFIERS:
                    text, depth = self._included(term, found), 0
                else:
                    args = [write(arg) for arg in term.args]
                    text = self._operation(term, [each for each, _ in args], found)
                    depth = max((each for _, each in args), default=0)
                if may_name and uses[term] > 1 and term.size >= LEAST_SHARED:
                    lets.extend([] for _ in range(len(lets), depth + 1))
                    lets[depth].append(f"({(name := f'?t{depth}.{len(lets[depth])}')} {text})")
                    text, depth = name, depth + 1
                written[term] = text, depth
            return written[term]

        body = write(root)[0]
        return "".join(f"(let ({' '.join(each)}) " for each in lets) + body + ")" * len(lets)

    def _included(self, term: Term, found: _Text) -> str:
        inner = self._of(term)
        found.symbols.update(inner.symbols)
        found.sorts.update(inner.sorts)
        found.meetings.update(inner.meetings)
        found.nonlinear.extend(inner.nonlinear[:1])
        return inner.text

    def _operation(self, term: Term, args: list[str], found: _Text) -> str:
        found.meetings.update(dict.fromkeys(meetings(term)))
        operator = term.op.value
        match term.op:
            case Op.VARIABLE:
                return _variable(term)
            case Op.LITERAL:
                return str(term.head).lower() if term.sort is BOOL else _numeral(term.head)
            case Op.APPLY:
                found.symbols[term.head] = found.sorts[term.sort] = None
                self._arguments.setdefault(term.head, [arg.sort for arg in term.args])
                operator = self.name(term.head)
            case Op.LINEAR:
                constant, *factors = term.head
                args = [x if k == 1 else f"(* {_numeral(k)} {x})" for k, x in zip(factors, args, strict=True)]
                if len(args := [*args, *[_numeral(constant)] * bool(constant)]) == 1:
                    return args[0]
            case Op.TIMES | Op.DIVIDE | Op.MODULO:
                found.nonlinear.append(term)
        return f"({operator} {' '.join(args)})" if args else operator


class Script(NamedTuple):
    text: str  # without `check-sat`
    printer: Printer
    symbols: dict[Symbol, None]  # those that it declares


_UNSAFE_IN_COMMENT = re.compile(r"[^ -~]+")


def _numeral(number: int) -> str:
    return str(number) if number >= 0 else f"(- {-number})"


def _variable(variable: Term) -> str:
    height, place = variable.head
    return f"?x{height}.{place}"
