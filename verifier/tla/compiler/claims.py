"""Properties and fairness conditions as goals and temporal formulas over terms."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verifier.core.errors import InputError, Unsupported
from verifier.core.properties import Connective, Fairness, Formula, Goal, GoalKind, Property, atom, connect, implies
from verifier.core.system import Assumptions
from verifier.core.terms import Term
from verifier.core.walk import Substitution
from verifier.tla import syntax as s
from verifier.tla.compiler import binders
from verifier.tla.compiler.encoding import Encoding
from verifier.tla.compiler.scope import Scope, World, level_of
from verifier.tla.display import format_value
from verifier.tla.refinement import is_property
from verifier.tla.syntax import Binder, Level, Op

_CONNECTIVES = {
    Op.NOT: Connective.NOT,
    Op.AND: Connective.AND,
    Op.OR: Connective.OR,
    Op.ALWAYS: Connective.ALWAYS,
    Op.EVENTUALLY: Connective.EVENTUALLY,
}
_ALONG_RUNS = (GoalKind.INVARIANT, GoalKind.STEP)


class Part(NamedTuple):
    expr: s.Expr
    scope: Scope
    instance: tuple[str, ...] = ()  # the values of the enclosing quantifiers, for names

    @property
    def level(self) -> Level:
        return level_of(self.expr, self.scope)

    @property
    def text(self) -> str:
        return " ".join(self.expr.location.text.split())

    def at(self, expr: s.Expr) -> Part:
        return self._replace(expr=expr)


Failures = dict[GoalKind, list[Term]]  # where atoms are undefined, by the kind of goal that rules it out


class Claims:
    def __init__(self, encoding: Encoding) -> None:
        self._encoding, self._terms, self._evaluator = encoding, encoding.terms, encoding.evaluator
        self._assumed: tuple[Assumptions, Failures] | None = None

    def claim(self, name: str) -> Property[Term]:
        specification = self._encoding.specification
        if name == specification.deadlock_name:
            return Property(name, (Goal(GoalKind.DEADLOCK, name, atom(self._terms.false)),))
        if name == specification.assumptions_name:
            return Property(name, ())
        whole = Part(specification.expression(name), {})
        failures: Failures = {}
        of_atoms: Failures = {}
        if whole.level <= Level.STATE:
            kind = GoalKind.INITIAL if is_property(specification, name) else GoalKind.INVARIANT
            goals = list(self._state_goals(kind, whole, name, failures))
        else:
            goals = [goal for part in self._conjuncts(whole, name) for goal in self._goals(*part, failures, of_atoms)]
        along_runs: Failures = {}
        if any(goal.kind is GoalKind.TEMPORAL for goal in goals):
            assumed = self._assumptions()[1]
            along_runs = {kind: [*of_atoms.get(kind, ()), *assumed.get(kind, ())] for kind in _ALONG_RUNS}
            for kind, undefined in self._reached(along_runs).items():
                failures.setdefault(kind, []).extend(undefined)

        def defined(failures: Failures) -> tuple[Goal[Term], ...]:
            tests = {kind: self._terms.not_(self._terms.any(undefined)) for kind, undefined in failures.items()}
            return tuple(
                Goal(kind, f"{name} is defined", atom(test), whole.expr.location, is_definedness=True)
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
            temporal = self._encoding.specification.temporal
            parts = [part for expr in temporal for _, part in self._conjuncts(Part(expr, {}), "")]
            fairness = [self._fairness(part, failures) for part in parts if type(part.expr) is s.Fair]
            formulas = [self._formula(part, failures) for part in parts if type(part.expr) is not s.Fair]
            self._assumed = Assumptions(fairness, formulas), failures
        return self._assumed

    def _goals(self, name: str, part: Part, failures: Failures, of_atoms: Failures) -> Iterator[Goal[Term]]:
        """Safety goals of one kind are evaluated in order, so each is true where it or an earlier one is undefined."""
        expr, level = part.expr, part.level
        if level is Level.ACTION:
            hint = f"to say that every step is one, write [][{name}]_vars"
            raise InputError(f"{name} is an action, not a property: {hint}", expr.location)
        if level <= Level.STATE:
            yield from self._state_goals(GoalKind.INITIAL, part, name, failures)
            return
        if type(expr) is s.Builtin and expr.op is Op.ALWAYS:
            body = part.at(expr.arguments[0])
            if body.level <= Level.STATE:
                yield from self._state_goals(GoalKind.INVARIANT, body, name, failures)
                return
            step = self._revealed(body)
            if type(step.expr) is s.Subscripted and not step.expr.must_change:
                holds, failure = self._evaluate(self._encoding.step, step)
                failures.setdefault(GoalKind.STEP, []).append(failure)
                test = self._terms.or_(holds, *failures[GoalKind.STEP])
                yield Goal(GoalKind.STEP, name, atom(test, step.text), step.expr.location)
                return
        yield Goal(GoalKind.TEMPORAL, name, self._formula(part, of_atoms), expr.location)

    def _state_goals(self, kind: GoalKind, whole: Part, name: str, failures: Failures) -> Iterator[Goal[Term]]:
        terms = self._terms
        reached, undefined = terms.true, terms.any(failures.get(kind, ()))
        for conjunct_name, part in self._conjuncts(whole, name):
            holds, failure = self._evaluate(self._encoding.state, part)
            undefined = terms.or_(undefined, terms.and_(reached, failure))
            reached = terms.and_(reached, holds)
            test = terms.or_(holds, failure, undefined)
            yield Goal(kind, conjunct_name, atom(test, part.text), part.expr.location)
        failures[kind] = [undefined]

    def _evaluate(self, world: World, part: Part) -> tuple[Term, Term]:
        return self._encoding.predicate(world, self._evaluator.truth, part.expr, part.scope)

    def _test(self, part: Part, failures: Failures) -> Term:
        """Of an atom of a temporal formula."""
        is_step = part.level is Level.ACTION
        if is_step and type((step := self._revealed(part)).expr) is s.Subscripted:
            part = step.at(step.expr.expanded(in_formula=True))
        holds, failure = self._evaluate(self._encoding.step if is_step else self._encoding.state, part)
        failures.setdefault(GoalKind.STEP if is_step else GoalKind.INVARIANT, []).append(failure)
        return holds

    def _opened(self, part: Part) -> Part | None:
        inner = self._evaluator.within(World({}, {}), self._evaluator.open, part.expr, part.scope)
        return inner and part._replace(expr=inner[0], scope=inner[1])

    def _revealed(self, part: Part) -> Part:
        while inner := self._opened(part):
            part = inner
        return part

    def _conjuncts(self, part: Part, name: str, parent: str = "", labelled: bool = False) -> Iterator[tuple[str, Part]]:
        """Each is named by its label or definition, or by its place in `parent`, or else by its text."""
        expr, is_temporal = part.expr, part.level is Level.TEMPORAL
        is_named = type(expr) is s.Labelled or (type(expr) is s.Call and not expr.arguments)
        if (is_temporal or is_named) and (inner := self._opened(part)):
            if type(expr) is s.Labelled:
                name = parent = expr.label
            elif type(expr) is s.Call and not labelled:
                name = parent = expr.definition.name
            yield from self._conjuncts(inner, name, parent, type(expr) is s.Labelled)
        elif type(expr) is s.Builtin and expr.op is Op.AND:
            for number, conjunct in enumerate(map(part.at, expr.arguments), 1):
                yield from self._conjuncts(conjunct, f"{parent}!{number}" if parent else conjunct.text)
        elif is_temporal and type(expr) is s.Quantified and expr.binder is Binder.FORALL:
            for instance in self._instances(part, expr):
                yield from self._conjuncts(instance, name)
        else:
            yield name, part

    def _instances(self, part: Part, expr: s.Quantified) -> list[Part]:
        algebra = self._encoding.algebra

        def instances() -> list[Part]:
            domains = [
                frozenset(algebra.distinct(domain)) for domain in self._evaluator.domains(expr.bindings, part.scope)
            ]
            return [
                Part(
                    expr.body,
                    binders.bind(algebra, part.scope, expr.bindings, row),
                    (*part.instance, *map(format_value, row)),
                )
                for _, row in binders.rows(algebra, domains)
            ]

        found, failure = algebra.isolated(self._evaluator.within, World({}, {}), instances)
        if found is None or failure is not self._terms.false:
            raise Unsupported("a quantifier around a temporal formula needs a constant set", expr.location)
        return list(found)

    def _fairness(self, part: Part, failures: Failures) -> Fairness[Term]:
        assert type(part.expr) is s.Fair
        name = f"{part.text} for {', '.join(part.instance)}" if part.instance else part.text
        enabled, taken = (self._test(part.at(half), failures) for half in (part.expr.enabled, part.expr.taken))
        return Fairness(name, part.expr.strong, enabled, taken)

    def _formula(self, part: Part, failures: Failures) -> Formula[Term]:
        if part.level < Level.TEMPORAL:
            return atom(self._test(part, failures), part.text)
        part = self._revealed(part)
        expr = part.expr
        if type(expr) is s.Fair:
            return self._fairness(part, failures).formula()
        if type(expr) is s.Quantified and expr.binder in (Binder.FORALL, Binder.EXISTS):
            instances = [self._formula(instance, failures) for instance in self._instances(part, expr)]
            return connect(Connective.AND if expr.binder is Binder.FORALL else Connective.OR, *instances)
        if type(expr) is s.Builtin:
            operands = [self._formula(part.at(argument), failures) for argument in expr.arguments]
            if expr.op in _CONNECTIVES:
                return connect(_CONNECTIVES[expr.op], *operands)
            if expr.op is Op.IMPLIES:
                return implies(*operands)
            if expr.op is Op.LEADS_TO:
                return connect(Connective.ALWAYS, implies(operands[0], connect(Connective.EVENTUALLY, operands[1])))
            if expr.op is Op.IFF:
                return connect(Connective.AND, implies(*operands), implies(*reversed(operands)))
            if expr.op is Op.IF:
                return connect(Connective.AND, implies(*operands[:2]), connect(Connective.OR, *operands[::2]))
        construct = expr.construct if type(expr) is s.Refused else "this form of temporal formula"
        raise Unsupported(f"{construct} is not supported", expr.location)
