"""The open constants as symbolic values, and what the ASSUMEs say of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.logic.system import Truth
from verifier.logic.terms import BOOL, INT, TRUE, Op, Sort, Symbol, Term, and_, not_, or_
from verifier.tla import syntax as s
from verifier.tla.excerpts import conjuncts
from verifier.tla.quantified import sets, spelt
from verifier.tla.quantified.actions import ActionEvaluator
from verifier.tla.quantified.algebra import Algebra
from verifier.tla.quantified.closures import NO_STATE, Closure, World, located
from verifier.tla.quantified.declarations import Stated, Use, constant_types, open_constants_in
from verifier.tla.quantified.failures import Checks, Failure
from verifier.tla.quantified.kinds import UNTYPED
from verifier.tla.quantified.shapes import Vocabulary
from verifier.tla.quantified.supplies import Declared
from verifier.tla.quantified.values import ANY, Sym
from verifier.tla.specification import Specification
from verifier.tla.values import Value


class Reading(NamedTuple):
    """Where a solver's model shows an open constant."""

    symbol: Symbol  # an integer constant, or a set's membership predicate
    sort: Sort | None  # a set's size is the number of this sort's elements that satisfy the predicate


class Meetings(NamedTuple):
    """What the members of open sets are compared with, so that it may matter whether they are equal."""

    sets: Sequence[tuple[str, str]]  # two open sets
    values: Sequence[tuple[str, Value]]  # an open set and a value; the empty set stands for any set


class Constants:
    def __init__(
        self,
        specification: Specification,
        formulas: Sequence[s.Expr],
        left_open: Sequence[str],
        computed: Callable[[s.Expr], Value | None],
    ) -> None:
        """A constant that no ASSUME gives a type gets one from how the `formulas` use it."""
        self.algebra, self._specification = Algebra(), specification
        self.evaluator = ActionEvaluator(self.algebra, self.value, computed)
        # Loading has checked the ASSUMEs that mention no open constant.
        stated = [x for each in specification.assumptions for x in conjuncts(each) if open_constants_in(x.expr)]
        self.types = constant_types(stated, formulas)
        if not self.types.keys() >= set(left_open):
            defined = map(specification.expression, specification.defined_names)  # a property may be the only user
            self.types = constant_types(stated, [*formulas, *defined]) | self.types
        self.by_use = {name: kind for name, kind in self.types.items() if isinstance(kind, Use)}
        self.readings: dict[str, Reading] = {}
        self.values: dict[str, Sym] = {}
        self._sets: dict[Sort, s.Expr] = {}
        self._failures: list[Term] = []  # that the set which a constant is taken from is undefined
        for name in self.types:
            self.value(name)
        truths = {}
        for each in stated:
            with suppress(Unsupported):
                truths[each.expr] = self._assumption(each.expr)
        self.assumed = [(expr.text, truth) for expr, truth in truths.items()]
        self.assumed.append(("the types of the constants", Truth(TRUE, or_(*self._failures))))
        self.set_aside = tuple(each.expr.text for each in stated if each.expr not in truths)
        # Even an ASSUME that is set aside may give a constant its type.
        used = {*truths, *(kind.conjunct.expr for kind in self.types.values() if isinstance(kind, Stated))}
        taken = [f"{name} {use.value}" for name, use in self.by_use.items()]
        self._listed = dict.fromkeys([*taken, *(each.expr.text for each in stated if each.expr in used)])

    @property
    def assumptions(self) -> tuple[str, ...]:
        """The assumptions that the formulas so far rest on."""
        of_members = {reading.sort for reading in self.readings.values()}
        untyped = [UNTYPED] if any(map(of_members.isdisjoint, self.algebra.compared)) else []
        return (*self._listed | self.algebra.premises, *untyped)

    def _assumption(self, expr: s.Expr) -> Truth:
        """One that counts an infinite set says nothing. Values for which one clashes make no instance."""
        with self.algebra.checking(Checks.NO_KINDS):
            holds, failure = self.algebra.isolated(partial(self.evaluator.truth, Closure(expr, {}), NO_STATE))
        return Truth(or_(failure.certain, holds), and_(failure.possible, not_(failure.certain)))

    def value(self, name: str) -> Sym:
        if name not in self.values:
            self.values[name] = value = self._of_type(name, self.types.get(name))
            if isinstance(value, Term) and value.sort is INT and value.op is Op.APPLY and not value.args:
                self.readings[name] = Reading(value.head, None)
        return self.values[name]

    def _of_type(self, name: str, kind: Stated | Use | None) -> Sym:
        unknowns = Declared(self.algebra.store, (name,))
        if isinstance(kind, Stated):
            (_, value), failure = self.member(kind.collection, unknowns)  # its assumption says that it is a member
            self._failures.append(failure.possible)
            return value
        if kind is Use.NUMBER:
            return unknowns.scalar(INT)
        sort, itself = unknowns.sort(), s.OpenConstant(spelt.place(name), s.Level.CONSTANT, name)
        self._sets[sort] = itself if kind else spelt.applying(s.Op.SET, itself)
        if kind is None:
            return unknowns.scalar(sort)

        def is_member(element: Term) -> Term:
            return unknowns.at(ANY, [element]).scalar(BOOL)

        self.readings[name] = Reading(is_member(self.algebra.store.variable(sort)).head, sort)
        return self.algebra.members.set_of(sort, is_member)

    def member(
        self, collection: s.Expr, unknowns: Declared, world: World = NO_STATE
    ) -> tuple[tuple[Term, Sym], Failure]:
        """Any member with its guard, and where the set is undefined."""
        algebra = self.algebra
        with located(collection), algebra.checking(Checks.NO_KINDS):
            members, failure = algebra.isolated(partial(self.evaluator.set_of, Closure(collection, {}), world))
            return algebra.isolated(partial(sets.picked, algebra, members, unknowns))[0], failure

    def vocabulary(self) -> Vocabulary:
        atoms: dict[Sort, frozenset[Value]] = {}
        for term, value in self.algebra.atoms.items():
            atoms[term.sort] = atoms.get(term.sort, frozenset()) | {value}
        return Vocabulary(self.algebra, self.evaluator.constant_sets, self._sets, atoms)

    def meetings(self) -> Meetings:
        """What open members were compared with, in all that was evaluated so far."""
        members, names = self.algebra.members, {sort: name for name, (_, sort) in self.readings.items()}
        pairs = (sorted(names[sort] for sort in set(pair) if sort in names) for pair in members.met_sorts)
        return Meetings(
            list(dict.fromkeys((pair[0], pair[1]) for pair in pairs if len(pair) == 2)),
            [(names[sort], value) for sort, value in members.met_values if sort in names],
        )
