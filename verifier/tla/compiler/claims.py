"""Properties and fairness conditions as goals and temporal formulas over terms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.core.properties import Goal, GoalKind, Property, atom
from verifier.core.results import Name
from verifier.core.system import Assumptions
from verifier.core.terms import Term
from verifier.core.walk import Substitution
from verifier.tla import syntax as s
from verifier.tla.compiler import binders
from verifier.tla.compiler.encoding import Encoding
from verifier.tla.compiler.scope import Scope, World, level_of
from verifier.tla.structure import NEEDS_CONSTANT_SET, Clause, Reader
from verifier.tla.syntax import Level
from verifier.tla.values import Value

_ALONG_RUNS = (GoalKind.INVARIANT, GoalKind.STEP)


class Scoped(NamedTuple):
    expr: s.Expr
    scope: Scope
    values: tuple[Value, ...] = ()

    def at(self, expr: s.Expr) -> Scoped:
        return self._replace(expr=expr)


Failures = dict[GoalKind, list[Term]]  # where atoms are undefined, by the kind of goal that rules it out


class Claims(Reader[Scoped]):
    def __init__(self, encoding: Encoding) -> None:
        self._encoding, self._terms, self._evaluator = encoding, encoding.terms, encoding.evaluator
        self._assumed: tuple[Assumptions, Failures] | None = None

    def claim(self, name: Name) -> Property[Term]:
        specification = self._encoding.specification
        if name == specification.deadlock_name:
            return Property(name, (Goal(GoalKind.DEADLOCK, name, atom(self._terms.false)),))
        if name == specification.assumptions_name:
            return Property(name, ())
        failures: Failures = {}
        of_atoms: Failures = {}
        goals = [goal for each in self.clauses(specification, name) for goal in self._goals(each, failures, of_atoms)]
        along_runs: Failures = {}
        if any(goal.kind is GoalKind.TEMPORAL for goal in goals):
            assumed = self._assumptions()[1]
            along_runs = {kind: [*of_atoms.get(kind, ()), *assumed.get(kind, ())] for kind in _ALONG_RUNS}
            for kind, undefined in self._reached(along_runs).items():
                failures.setdefault(kind, []).extend(undefined)

        location = specification.expression(name).location

        def defined(failures: Failures) -> tuple[Goal[Term], ...]:
            tests = {kind: self._terms.not_(self._terms.any(undefined)) for kind, undefined in failures.items()}
            return tuple(
                Goal(kind, f"{name} is defined", atom(test), location, is_definedness=True)
                for kind, test in tests.items()
                if test is not self._terms.true
            )

        return Property(name, (*goals, *defined(failures)), atoms_defined=defined(along_runs))

    def _reached(self, of_atoms: Failures) -> Failures:
        """Where a run, which stays inside the constraint and may stutter anywhere, meets these failures."""
        terms, system = self._terms, self._encoding.system
        in_state, in_step = terms.any(of_atoms[GoalKind.INVARIANT]), terms.any(of_atoms[GoalKind.STEP])
        stuttering = system.during(None)(in_step)
        return {
            GoalKind.INVARIANT: [terms.and_(system.constraint, terms.or_(in_state, stuttering))],
            GoalKind.STEP: [terms.and_(Substitution(terms, system.primed)(system.constraint), in_step)],
        }

    def assumptions(self) -> Assumptions:
        return self._assumptions()[0]

    def _assumptions(self) -> tuple[Assumptions, Failures]:
        if self._assumed is None:
            failures: Failures = {}
            assumed = self.assumed(self._encoding.specification.temporal, partial(self._test, failures))
            self._assumed = Assumptions(*assumed), failures
        return self._assumed

    def _goals(self, clause: Clause[Scoped], failures: Failures, of_atoms: Failures) -> Iterator[Goal[Term]]:
        """Safety goals of one kind are evaluated in order, so each is true where it or an earlier one is undefined."""
        (kind, name, whole), terms = clause, self._terms
        if kind is GoalKind.TEMPORAL:
            yield Goal(kind, name, self.formula(whole, partial(self._test, of_atoms)), whole.expr.location)
            return
        reached, undefined = terms.true, terms.any(failures.get(kind, ()))
        for its_name, piece in self.conjuncts(whole, name):
            holds, failure = self._evaluate(
                self._encoding.step if kind is GoalKind.STEP else self._encoding.state, piece
            )
            undefined = terms.or_(undefined, terms.and_(reached, failure))
            reached = terms.and_(reached, holds)
            yield Goal(kind, its_name, atom(terms.or_(holds, failure, undefined), piece.expr.text), piece.expr.location)
        failures[kind] = [undefined]

    def _evaluate(self, world: World, piece: Scoped) -> tuple[Term, Term]:
        return self._encoding.predicate(world, self._evaluator.truth, piece.expr, piece.scope)

    def _test(self, failures: Failures, piece: Scoped) -> Term:
        """The term of an atom of a temporal formula. Where the atom is undefined is added to `failures`."""
        is_step = self.level(piece) is Level.ACTION
        holds, failure = self._evaluate(self._encoding.step if is_step else self._encoding.state, piece)
        failures.setdefault(GoalKind.STEP if is_step else GoalKind.INVARIANT, []).append(failure)
        return holds

    def whole(self, expr: s.Expr) -> Scoped:
        return Scoped(expr, {})

    def level(self, piece: Scoped) -> Level:
        return level_of(piece.expr, piece.scope)

    def opened(self, piece: Scoped) -> Scoped | None:
        inner = self._evaluator.within(World({}, {}), self._evaluator.open, piece.expr, piece.scope)
        return inner and piece._replace(expr=inner[0], scope=inner[1])

    def instances(self, piece: Scoped, expr: s.Quantified) -> list[Scoped]:
        algebra = self._encoding.algebra

        def instances() -> list[Scoped]:
            domains = [
                frozenset(algebra.distinct(domain)) for domain in self._evaluator.domains(expr.bindings, piece.scope)
            ]
            return [
                Scoped(
                    expr.body,
                    binders.bind(algebra, piece.scope, expr.bindings, row),
                    (*piece.values, *row),
                )
                for _, row in binders.rows(algebra, domains)
            ]

        found, failure = algebra.isolated(self._evaluator.within, World({}, {}), instances)
        if found is None or failure is not self._terms.false:
            raise Unsupported(NEEDS_CONSTANT_SET, expr.location)
        return list(found)
