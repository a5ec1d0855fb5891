"""Instantiates universal formulas with the shallowest ground terms for which a model of the ground part breaks them.

This is model-based instantiation (Ge and de Moura, CAV 2009), made fair by the depth of terms (Feldman and others,
Bounded Quantifier Instantiation for Checking Inductive Invariants, TACAS 2017). Solvers chase one chain of witnesses
for ever where quantifiers alternate, as with quorums. The outcome has no quantifiers, so any solver can recheck it.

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

# Tuning, for one round
MOST_OF_ONE = 8  # instances of one formula
ENOUGH = 10  # instances, with which it does not go on to deeper terms


class _Universal(NamedTuple):
    flag: Term  # true where the formula is asserted
    section: Section
    depth: int  # of the terms that it was made with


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
        self._tried: set[Term] = set()
        self._reached = 0
        self._flag = cache(lambda universal: store_of([universal]).constant("all", BOOL))
        for section in problem:
            for formula in section.formulas:
                self._add(formula, section, 0)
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

    def _add(self, formula: Term, section: Section, depth: int) -> None:
        for part in operands(Op.AND, self._without_quantifiers(formula, section, depth)):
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
                self._universals[formula] = _Universal(flag, section, depth)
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
        self._model.load((each, values[each]) for each in self.terms)
        self._all = {sort: {} for sort in self._offered}
        for sort, terms in self._offered.items():
            for each in sorted(terms, key=self._depths.__getitem__):
                self._all[sort].setdefault(self._model.value(each), each)
        found: dict[Term, tuple[Section, int]] = {}
        for level in sorted({self._depths[each] for terms in self._all.values() for each in terms.values()}) or [0]:
            found.update(self._broken_at(level, values))
            if found and (len(found) >= ENOUGH or level >= self._reached):
                self._reached = max(self._reached, level)
                break
        known = len(self.ground)
        for formula, (section, depth) in found.items():
            self._tried.add(formula)
            self._add(formula, section, depth + 1)
        return list(self.ground)[known:] or [TRUE] * bool(found)

    def _broken_at(self, level: int, values: Mapping[Term, Value]) -> Iterator[tuple[Term, tuple[Section, int]]]:
        shallow = {
            sort: {value: each for value, each in terms.items() if self._depths[each] <= level}
            for sort, terms in self._all.items()
        }
        for formula, (flag, section, depth) in self._universals.items():
            if values[flag] and depth <= level + 1:
                bindings = self._model.breaking(formula, lambda each: self._domain(each, shallow))
                rows = ([self._domain(each, shallow)[binding[each]] for each in formula.head] for binding in bindings)
                made = ((implies(flag, instance(formula, row)), row) for row in rows)
                for each, row in islice((pair for pair in made if pair[0] not in self._tried), MOST_OF_ONE):
                    yield each, (section, max(depth - 1, *(self._depths.get(term, 0) for term in row)))

    def _domain(self, variable: Term, known: Mapping[Hashable, Mapping[Value, Term]]) -> Mapping[Value, Term]:
        return {False: FALSE, True: TRUE} if variable.sort is BOOL else known.get(self._sorts.root(variable.sort), {})
