"""Lemmas as TLA+ that a person would write."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, groupby
from string import ascii_lowercase

from verifier.parametric.inference.formulas import (
    NATURALS,
    Applied,
    Compared,
    Formula,
    Holds,
    Joined,
    Lemma,
    Not,
    Quorate,
    Some,
    Sort,
    Term,
    Variable,
    filled,
    negated,
    renamed,
    symbols_in,
)
from verifier.parametric.inference.strengthening import is_among
from verifier.tla.writing import Names

_SIGNS = {(False, False): "=", (False, True): "#", (True, False): "<", (True, True): ">="}
_MIRRORED = {"=": "=", "#": "#", "<": ">", ">=": "<="}


def text_of(lemma: Lemma, names: Names) -> str:
    """An implication, whose conclusion is what the cube denies, or else the denial of its last part."""
    whole = list(_hoisted(lemma.cube))
    cube = [each for each in whole if not (isinstance(each, Compared) and each.left == each.right)]
    conclusions = [each for each in cube if _is_denial(each)] or [max(reversed(cube), key=_aptness_as_conclusion)]
    premises = sorted((each for each in cube if each not in conclusions), key=_is_about_variables, reverse=True)
    variables = Lemma((*premises, *conclusions, *whole)).variables
    wording = Wording(names, cube).binding(variables)
    body = wording.listed([negated(each) for each in conclusions], is_conjunction=False)
    body = f"{wording.listed(premises, is_conjunction=True)} => {body}" if premises else body
    return f"\\A {wording.bindings(variables)} : {body}" if variables else body


class Wording:
    def __init__(self, names: Names, formulas: Iterable[Formula], given: Mapping[Variable, str] | None = None) -> None:
        """It may word these formulas and their parts. `given` names their free variables."""
        self._names, self._formulas, self._given = names, list(formulas), dict(given or {})

    def binding(self, variables: Sequence[Variable]) -> Wording:
        inner = Wording(self._names, self._formulas, self._given)
        for variable in variables:
            inner._given[variable] = inner._unused(_stems(variable.sort))
        return inner

    def _unused(self, stems: Sequence[str]) -> str:
        taken = {name for each in self._formulas for symbol in symbols_in(each) for name in symbol.binds}
        return next(each for each in self._names.unused(stems) if each not in (*taken, *self._given.values()))

    def bindings(self, variables: Sequence[Variable]) -> str:
        sorts = [each.sort.plain for each in variables]
        groups = groupby(sorted(variables, key=lambda x: sorts.index(x.sort.plain)), key=lambda x: x.sort.plain)
        return ", ".join(f"{', '.join(map(self.term, group))} \\in {sort.text}" for sort, group in groups)

    def term(self, term: Term) -> str:
        if isinstance(term, Applied):
            return filled(term.function.term, [self._given[each] for each in term.arguments])
        return self._given[term] if isinstance(term, Variable) else str(term)

    def listed(self, parts: Sequence[Formula], is_conjunction: bool) -> str:
        return (" /\\ " if is_conjunction else " \\/ ").join(map(self.operand, parts))

    def operand(self, formula: Formula, is_denied: bool = False) -> str:
        """A text that can stand in a conjunction."""
        match formula:
            case Not():
                return self.operand(formula.formula, not is_denied)
            case Holds():
                return self._holds(formula, is_denied)
            case Compared():
                return self._compared(formula, is_denied)
            case Joined() if among := self._among(formula, is_denied):
                return among
        return f"({self.whole(formula, is_denied)})"

    def whole(self, formula: Formula, is_denied: bool = False) -> str:
        match formula:
            case Not():
                return self.whole(formula.formula, not is_denied)
            case Joined() if not self._among(formula, is_denied):
                parts = [negated(each) if is_denied else each for each in formula.parts]
                return self.listed(parts, formula.is_conjunction != is_denied)
            case Some():
                inner = self.binding(formula.variables)
                binder = "\\A" if is_denied else "\\E"
                return f"{binder} {inner.bindings(formula.variables)} : {inner.whole(formula.body, is_denied)}"
            case Quorate():
                return self._quorate(formula, is_denied)
        return self.operand(formula, is_denied)

    def _quorate(self, formula: Quorate, is_denied: bool) -> str:
        (sort, family, _), inner = formula.family, self.binding([formula.variable])
        member = inner.term(formula.variable)
        if not family:
            counted = f"Cardinality({{{member} \\in {sort.text} : {inner.whole(formula.body)}}})"
            return f"2 * {counted} {'<=' if is_denied else '>'} Cardinality({sort.text})"
        quorum, (outer, every) = inner._unused("QR"), ("\\A", "\\E") if is_denied else ("\\E", "\\A")
        return (
            f"{outer} {quorum} \\in {family} : {every} {member} \\in {quorum} : {inner.whole(formula.body, is_denied)}"
        )

    def _holds(self, formula: Holds, is_denied: bool) -> str:
        symbol, arguments = formula.symbol, [self.term(each) for each in formula.arguments]
        guards = [
            f"{text} \\in {sort.text}"
            for each, text, sort in zip(formula.arguments, arguments, symbol.sorts, strict=True)
            if isinstance(each, Applied) and not each.function.is_within
        ]
        if guards:
            return f"{'~' * is_denied}(" + " /\\ ".join([*guards, filled(symbol.form, arguments)]) + ")"
        if is_denied:
            return filled(symbol.denial or ("~(", *symbol.form, ")"), arguments)
        return filled(symbol.form, arguments)

    def _compared(self, formula: Compared, is_denied: bool) -> str:
        left, right = self.term(formula.left), self.term(formula.right) + f" + {formula.offset}" * bool(formula.offset)
        sign = _SIGNS[formula.is_order, is_denied]
        is_mirrored = isinstance(formula.left, int) or (sign == ">=" and not isinstance(formula.right, int))
        return f"{right} {_MIRRORED[sign]} {left}" if is_mirrored else f"{left} {sign} {right}"

    def _among(self, formula: Joined, is_denied: bool) -> str:
        """`f[x] \\in {"a", "b"}`, if the formula is a list of such alternatives."""
        if not is_among(formula):
            return ""
        parts = [each for each in formula.parts if isinstance(each, Holds)]
        subject = filled(parts[0].symbol.alternative, [self.term(each) for each in parts[0].arguments])
        sign = "\\notin" if is_denied else "\\in"
        return f"{subject} {sign} {{{', '.join(sorted(str(each.symbol.form[-1]) for each in parts))}}}"


def _hoisted(cube: Sequence[Formula]) -> Iterator[Formula]:
    """What the cube says of some value, the lemma says of all."""
    numbers = count(-1, -1)
    for part in cube:
        if isinstance(part, Some):
            part = renamed(part.body, {each: Variable(each.sort, next(numbers)) for each in part.variables})
        yield part


def _is_denial(formula: Formula) -> bool:
    return isinstance(formula, Not) and not isinstance(formula.formula, Compared)


def _is_about_variables(formula: Formula) -> bool:
    return next(symbols_in(formula), None) is None


def _aptness_as_conclusion(formula: Formula) -> tuple[bool, bool, bool]:
    is_inequality = isinstance(formula, Not) and isinstance(formula.formula, Compared) and not formula.formula.is_order
    is_comparison = isinstance(formula, Not | Compared) and not _is_about_variables(formula)
    return (
        isinstance(formula, Quorate),
        is_inequality and not _is_about_variables(formula),
        is_comparison or is_inequality,
    )


def _stems(sort: Sort) -> list[str]:
    if sort.plain == NATURALS or not sort.text[0].isalpha():
        return ["i", "j", "k"]
    first = ascii_lowercase.find(sort.text[0].lower())
    return list(ascii_lowercase[first:][:3].replace("l", "").replace("o", "")) or ["x"]
