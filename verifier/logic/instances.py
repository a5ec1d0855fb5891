"""Instantiates universal formulas with the shallowest ground terms for which a model of the ground part breaks them.

This is model-based instantiation (Ge and de Moura, CAV 2009), made fair by the depth of terms (Feldman and others,
Bounded Quantifier Instantiation for Checking Inductive Invariants, TACAS 2017). Solvers chase one chain of witnesses
for ever where quantifiers alternate, as with quorums. So new witnesses wait until the model has no other fault, and
come only from the part of it that is needed. The outcome has no quantifiers, so any solver can recheck it.

Soundness: all that is added is instances of the formulas. An `exists` is replaced by new constants, and a `forall`
inside a formula by a new Boolean constant that stands for it: it implies the instances, and is false where the opposite
`exists` is asserted.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from verifier.logic.candidates import Candidate, Value
from verifier.logic.printer import Section
from verifier.logic.quantifiers import instance
from verifier.logic.relevance import Relevance
from verifier.logic.sorting import sorts_of
from verifier.logic.terms import (
    BOOL,
    FALSE,
    INT,
    TRUE,
    Handles,
    Op,
    Term,
    and_,
    implies,
    not_,
    numeral,
    operands,
    or_,
    store_of,
    subterms,
)

# Tuning: the instances of one formula in one round, and of one that names new witnesses
MOST_OF_ONE, MOST_OF_A_GENERATOR = 8, 4


class _Universal(NamedTuple):
    flag: Term  # true where the formula is asserted
    section: Section
    depth: int  # of the terms that it was made with
    is_generator: bool  # its instances name new witnesses


class Instantiation:
    def __init__(self, problem: Sequence[Section]) -> None:
        self.formulas = [each for section in problem for each in section.formulas]
        self.ground: dict[Term, Section] = {}
        self.terms: list[Term] = []  # the ground applications, whose values are wanted
        self._sorts, self._model = sorts_of(self.formulas), Candidate(lambda each: self._domain(each, self._all))
        self._universals: dict[Term, _Universal] = {}
        self._replaced: dict[Term, Term] = {}
        self._depths: dict[Term, int] = {}
        self._offered: dict[Hashable, dict[Term, None]] = {}
        self._all: dict[Hashable, dict[Value, Term]] = {}
        self._tried: set[tuple[Term, Term]] = set()
        self._reached = 0
        self._relevance = Relevance()
        self._flag = cache(lambda universal: store_of([universal]).constant("all", BOOL))
        for section in problem:
            for formula in section.formulas:
                self._relevance.asserted.append(self._without_quantifiers(formula, section, 0))
                self._add(self._relevance.asserted[-1], section)
        for variable in (x for each in subterms(self.formulas) if each.op is Op.FORALL for x in each.head):
            if variable.sort is not BOOL and self._sorts.root(variable.sort) not in self._offered:  # no sort is empty
                self._offer(
                    numeral(0) if variable.sort is INT else store_of([variable]).constant("some", variable.sort)
                )

    @property
    def sections(self) -> list[Section]:
        """The ground formulas and the instances so far."""
        grouped: dict[tuple[type[Section], str], list[Term]] = {}
        for formula, section in self.ground.items():
            grouped.setdefault((type(section), section.heading), []).append(formula)
        return [kind(heading, formulas) for (kind, heading), formulas in grouped.items()]

    def _add(self, formula: Term, section: Section) -> None:
        for part in operands(Op.AND, formula):
            self._depth(part)
            self.ground.setdefault(part, section)

    def _without_quantifiers(self, formula: Term, section: Section, depth: int) -> Term:
        if formula.height and formula.op in (Op.AND, Op.OR):
            parts = (self._without_quantifiers(each, section, depth) for each in formula.args)
            return (and_ if formula.op is Op.AND else or_)(*parts)
        if formula.op not in (Op.FORALL, Op.EXISTS):
            return formula
        if formula not in self._replaced:
            store = store_of([formula])
            if formula.op is Op.FORALL:
                self._replaced[formula] = flag = self._flag(formula)
                is_generator = any(each.op is Op.EXISTS for each in subterms([formula]))
                self._universals[formula] = _Universal(flag, section, depth, is_generator)
                self._relevance.universals[flag] = formula
                self._depth(formula)
                self._depth(flag)
            else:
                witnesses = [store.constant("witness", each.sort) for each in formula.head]
                for each in witnesses:
                    self._depths[each] = depth
                    self.terms.append(each)
                    self._offer(each)
                witnessed = self._without_quantifiers(instance(formula, witnesses), section, depth)
                self._replaced[formula] = and_(not_(self._flag(not_(formula))), witnessed)
        return self._replaced[formula]

    def _depth(self, term: Term) -> int:
        """How many functions and witnesses lie on the way to a term. It notes the ground terms that it meets."""
        if term not in self._depths:
            below = max(map(self._depth, term.args), default=0)
            is_deeper = term.op in (Op.APPLY, Op.LINEAR) and bool(term.args) and not isinstance(term.sort, Handles)
            self._depths[term] = below + is_deeper
            is_bound = term.op in (Op.AT_MOST, Op.EQUALS) and any(each.op is Op.VARIABLE for each in term.args)
            for each in term.args if is_bound or term.op is Op.APPLY else ():
                self._offer(each)
            if term.op is Op.APPLY and not term.free:
                self.terms.append(term)
                if term.sort is not INT or not term.args:
                    self._offer(term)
        return self._depths[term]

    def _offer(self, term: Term) -> None:
        """Lets variables be instantiated with the term."""
        if not term.free and term.sort is not BOOL and term.op is not Op.ITE:
            self._offered.setdefault(self._sorts.root(term.sort), {})[term] = None
            self._depth(term)

    def refine(self, values: Mapping[Term, Value]) -> list[Term]:
        """The new ground formulas, given a value for each of `terms`. There are none if the model satisfies all."""
        flags = self._load(values)
        universals = {formula: each for formula, each in self._universals.items() if each.flag in flags}
        plain = {formula: each for formula, each in universals.items() if not each.is_generator}
        found = dict(self._broken_at(self._reached + 1, plain))
        levels = sorted({self._depths[each] for terms in self._all.values() for each in terms.values()}) or [0]
        for level in () if found else levels:
            if found := dict(self._broken_at(level, universals)):
                self._reached = max(self._reached, level)
                break
        known = len(self.ground)
        for (flag, formula), (section, depth) in found.items():
            self._tried.add((flag, formula))
            ground = self._without_quantifiers(formula, section, depth + 1)
            self._relevance.instances.setdefault(flag, []).append(ground)
            self._depth(ground)
            self._add(implies(flag, ground), section)
        return list(self.ground)[known:] or [TRUE] * bool(found)

    def _load(self, values: Mapping[Term, Value]) -> set[Term]:
        """Takes the part of a model that is needed. Returns the flags that are."""
        self._model.load((each, values[each]) for each in self.terms)
        needed, flags = self._relevance.needed(self._model.value)
        offered = {
            sort: [each for each in terms if each in needed] or list(terms)[:1] for sort, terms in self._offered.items()
        }
        needed.update(subterms(terms[0] for terms in offered.values()))
        self._model.load((each, values[each]) for each in self.terms if each in needed)
        self._all = {sort: {} for sort in offered}
        for sort, terms in offered.items():
            for each in sorted(terms, key=self._depths.__getitem__):
                self._all[sort].setdefault(self._model.value(each), each)
        return flags

    def _broken_at(
        self, level: int, universals: Mapping[Term, _Universal]
    ) -> Iterator[tuple[tuple[Term, Term], tuple[Section, int]]]:
        """Flags with new instances of their formulas, each with its section and its depth."""
        shallow = {
            sort: {value: each for value, each in terms.items() if self._depths[each] <= level}
            for sort, terms in self._all.items()
        }
        for formula, (flag, section, depth, is_generator) in universals.items():
            if depth <= level + 1:
                bindings = self._model.breaking(formula, lambda each: self._domain(each, shallow))
                rows = ([self._domain(each, shallow)[binding[each]] for each in formula.head] for binding in bindings)
                made = (((flag, instance(formula, row)), row) for row in rows)
                most = MOST_OF_A_GENERATOR if is_generator else MOST_OF_ONE
                for each, row in islice((pair for pair in made if pair[0] not in self._tried), most):
                    yield each, (section, max(depth - 1, *(self._depths.get(term, 0) for term in row)))

    def _domain(self, variable: Term, known: Mapping[Hashable, Mapping[Value, Term]]) -> Mapping[Value, Term]:
        return {False: FALSE, True: TRUE} if variable.sort is BOOL else known.get(self._sorts.root(variable.sort), {})
