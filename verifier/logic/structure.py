"""A solver's model as a finite structure, and problems made ground so that their models are small ones.

Nothing rests on either. Numbers are quantified over a window only, so whatever is found has to be confirmed.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from typing import Protocol

from verifier.core.limits import Undecided
from verifier.logic.arithmetic import between, equals, number_in
from verifier.logic.printer import Section
from verifier.logic.quantifiers import instance, skolemised
from verifier.logic.rewriting import rebuilt
from verifier.logic.sorting import sorts_of
from verifier.logic.terms import (
    BOOL,
    FALSE,
    INT,
    QUANTIFIERS,
    TRUE,
    Handles,
    Op,
    Sort,
    Store,
    Symbol,
    Term,
    and_,
    implies,
    numeral,
    or_,
    subterms,
)

MOST_WORK = 300_000  # Tuning: terms that are visited in making one problem ground
MOST_LITERALS = 4  # large numbers of a problem that join the window


class Model(Protocol):
    """What a solver found. Values are literals: numbers, truth values and atoms."""

    def apply(self, symbol: Symbol, arguments: Sequence[Term]) -> Term: ...


class Grounding:
    """The problem for structures with `size` elements of each sort beside its atoms, and numbers up to about that."""

    def __init__(self, store: Store, sections: Sequence[Section], size: int) -> None:
        formulas = [skolemised(each) for section in sections for each in section.formulas]
        parts = list(subterms(formulas))
        self._store, self._size, self._sorts, self._work = store, size, sorts_of(formulas), 0
        self._elements: dict[Hashable, list[Term]] = {}
        for atom in (each for each in parts if each.op is Op.APPLY and each.is_literal):
            self._elements.setdefault(self._sorts.root(atom.sort), []).append(atom)
        self._extended: set[Hashable] = set()
        named = sorted(
            {number for each in parts if (number := number_in(each)) is not None and abs(number) > size}, key=abs
        )
        self._inner = sorted({*range(-size, size + 1), *named[:MOST_LITERALS]})
        # A step may count one further, and what is true just outside the window is likely true beyond it.
        self.numbers = sorted({*self._inner, *(each + 1 for each in self._inner)})
        self._done: dict[Term, Term] = {}
        ground = [self.ground(each) for each in formulas]
        self.sections = [Section("The problem", ground), Section("It is small", list(self._limits(ground)))]

    def universe(self, sort: Sort) -> Sequence[Term]:
        if sort is INT or sort is BOOL:
            return list(map(numeral, self.numbers)) if sort is INT else [FALSE, TRUE]
        elements = self._elements.setdefault(root := self._sorts.root(sort), [])
        if root not in self._extended:
            self._extended.add(root)
            count = 2**self._size if isinstance(sort, Handles) else self._size
            elements += [self._store.constant("element", sort, is_atom=True) for _ in range(count)]
        return elements

    def renew(self) -> None:
        """Allows as much work again."""
        self._work = 0

    def points(self, variables: Sequence[Term]) -> Iterator[dict[Term, Term]]:
        rows = product(*(self.universe(each.sort) for each in variables))
        return (dict(zip(variables, row, strict=True)) for row in rows)

    def ground(self, term: Term) -> Term:
        """The term without quantifiers. It must have no free variables."""
        if (found := self._done.get(term)) is not None:
            return found
        self._work += 1
        if term.op in QUANTIFIERS:
            rows = product(*(self.universe(each.sort) for each in term.head))
            parts = []
            for row in rows:
                self._work += term.size // 4
                if self._work > MOST_WORK:
                    raise Undecided("the ground problem is too large")
                parts.append(self.ground(instance(term, row)))
            found = (and_ if term.op is Op.FORALL else or_)(*parts)
        elif term.op is Op.APPLY and term.head.meaning and (meant := term.head.meaning.expansion(term, self.points)):
            found = self.ground(meant)
        else:
            found = rebuilt(term, [self.ground(each) for each in term.args]) if term.args else term
        self._done[term] = found
        return found

    def _limits(self, formulas: Sequence[Term]) -> Iterator[Term]:
        for term in subterms(formulas):
            if term.op is not Op.APPLY or term.is_literal:
                continue
            if term.sort is INT:
                yield self._is_inner(term)
            elif term.sort is BOOL:
                if len(term.args) > 1 and isinstance(term.args[0].sort, Handles):  # so that sets are finite
                    yield implies(term, and_(*(self._is_inner(each) for each in term.args if each.sort is INT)))
            elif not isinstance(term.sort, Handles):
                yield or_(*(equals(term, each) for each in self.universe(term.sort)))

    def _is_inner(self, number: Term) -> Term:
        far = (equals(number, numeral(each)) for each in self._inner if abs(each) > self._size)
        return or_(between(numeral(-self._size), number, numeral(self._size)), *far)


class Structure:
    """A model of a ground problem, in which any term has a value."""

    def __init__(self, grounding: Grounding, model: Model) -> None:
        self.grounding, self._model = grounding, model
        self._values: dict[Term, Term] = {}

    def value(self, term: Term) -> Term:
        self.grounding.renew()
        return self._evaluated(self.grounding.ground(term))

    def _evaluated(self, term: Term) -> Term:
        if term.is_literal:
            return term
        if term not in self._values:
            args = [self._evaluated(each) for each in term.args]
            is_applied = term.op is Op.APPLY
            self._values[term] = self._model.apply(term.head, args) if is_applied else rebuilt(term, args)
        return self._values[term]
