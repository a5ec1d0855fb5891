"""Formulas to be satisfied, with the axioms of the symbols that they mention."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from verifier.logic.axioms import finiteness, recursion
from verifier.logic.axioms.meaning import Meaning
from verifier.logic.axioms.subsets import with_instances
from verifier.logic.printer import Section
from verifier.logic.quantifiers import forall
from verifier.logic.sorting import sorts_of
from verifier.logic.terms import BOOL, TRUE, Op, Symbol, Term, and_, operands, store_of, subterms


class Axioms:
    """Completes problems. It remembers its work, since the problems of one proof share most of their formulas."""

    def __init__(self) -> None:
        self._with_instances = cache(with_instances)
        self._applications = cache(_applications)
        self._axioms_of = cache(_axioms_of)
        self._general: dict[Symbol, Term] = {}

    def with_instances(self, sections: Sequence[Section]) -> list[Section]:
        return [
            type(each)(each.heading, [self._with_instances(x) for x in each.formulas if x is not TRUE])
            for each in sections
        ]

    def completed(self, sections: Sequence[Section], is_instantiated: bool = False) -> list[Section]:
        """The same problem, after a section for each kind of axiom that it needs."""
        own = list(sections) if is_instantiated else self.with_instances(sections)
        formulas = [each for section in own for each in section.formulas]
        found: dict[str, dict[Term, None]] = {}
        met = self._follow(formulas, found, {})
        if met:
            formulas += [each for axioms in found.values() for each in axioms]
            named = [each for each in subterms(formulas[::-1]) if _is_named(each)]
            related = {
                finiteness.Finiteness.about: list(finiteness.relations(list(met), sorts_of(formulas), named)),
                recursion.Unfolding.about: list(recursion.relations(list(met))),
            }
            for about, axioms in related.items():
                if axioms:
                    found.setdefault(about, {}).update(dict.fromkeys(axioms))
                    self._follow(axioms, found, met)
        return [*(Axiomatic(about, list(axioms)) for about, axioms in found.items() if axioms), *own]

    def meanings(self, sections: Sequence[Section]) -> Iterator[Meaning]:
        formulas = (each for section in sections for each in section.formulas)
        return (each.head.meaning for formula in formulas for each in self._applications(formula))

    def _follow(
        self, formulas: Sequence[Term], found: dict[str, dict[Term, None]], met: dict[Term, None]
    ) -> dict[Term, None]:
        """Adds the axioms of the applications in the formulas to `found`, and the applications to `met`."""
        waiting = list(formulas)
        for formula in waiting:
            for application in self._applications(formula):
                if application not in met:
                    met[application] = None
                    # The axioms of a recursive symbol mention it again, at ever new arguments.
                    if application.free or isinstance(application.head.meaning, recursion.Unfolding):
                        application = self._general.setdefault(application.head, application)
                        axioms = self._axioms_of(application, True)
                    else:
                        axioms = self._axioms_of(application, False)
                    known = found.setdefault(application.head.meaning.about, {})
                    waiting += [each for each in axioms if each not in known]
                    known.update(dict.fromkeys(axioms))
        return met


class Axiomatic(Section):
    """A section of axioms. Its heading says what they are about."""


def _applications(formula: Term) -> list[Term]:
    return [each for each in subterms([formula]) if each.op is Op.APPLY and each.head.meaning]


def _axioms_of(application: Term, is_general: bool) -> Sequence[Term]:
    meaning: Meaning = application.head.meaning
    if not is_general:
        return operands(Op.AND, and_(*meaning.axioms(application)))
    variables = [store_of([application]).variable(each.sort) for each in application.args]
    general = application.head(*variables)
    return [forall(variables, axiom, [general]) for axiom in meaning.axioms(general) if axiom is not TRUE]


def _is_named(term: Term) -> bool:
    return not term.free and term.sort is not BOOL and term.op in (Op.APPLY, Op.LITERAL, Op.LINEAR)
