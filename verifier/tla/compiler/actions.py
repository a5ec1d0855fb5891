"""Evaluates actions and initial conditions the way TLC does: from left to right, assigning as it goes.

An action becomes a list of outcomes, each a guard and the values assigned. A disjunction or `\\E` evaluates
every branch, so an undefined branch fails even when another one is true. Once every variable has its value, the rest is
an ordinary test.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import field
from functools import partial
from pathlib import Path
from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.core.quantify import exists
from verifier.core.records import dataclass
from verifier.core.source import Location, Source
from verifier.core.terms import Term, Terms
from verifier.core.walk import support
from verifier.tla import syntax as s
from verifier.tla.assigning import applied_formula, solved
from verifier.tla.built_in import placed
from verifier.tla.compiler import binders, set_operators
from verifier.tla.compiler.algebra import Algebra, TooMany
from verifier.tla.compiler.choices import has_scalar_members, is_structured, pick
from verifier.tla.compiler.evaluator import Evaluator
from verifier.tla.compiler.merging import merge
from verifier.tla.compiler.references import Constants
from verifier.tla.compiler.scope import READS_NEXT, READS_STATE, USES_PRIME, Deferred, Scope, Valuation, World, level_of
from verifier.tla.compiler.symbolic import Guarded, Sym, from_term
from verifier.tla.compiler.turns import Turns, TurnsByValue, by_value
from verifier.tla.syntax import Binder, Level, Op
from verifier.tla.values import Order


@dataclass(frozen=True)
class Expansion:
    """Tuning: when an `\\E` becomes one outcome for each member, rather than a choice input."""

    scalars: int  # the most outcomes of all enclosing quantifiers together, for integers and names
    compounds: int = 4096  # the same for listed records and sets, which lose precision behind an input
    described: int = 16  # the largest SUBSET, function set or record set
    outcomes: int = 256  # more outcomes than this inside a conjunction are merged behind an input


@dataclass(frozen=True)
class Evaluators:
    """Makes the evaluators of one specification. Each has its own terms, and all share the constants."""

    expansion: Expansion
    order: Order
    constants: Constants = field(default_factory=dict)

    def fresh(self) -> ActionEvaluator:
        return ActionEvaluator(Algebra(Terms(), self.order), self.expansion, self.constants)


class Outcome(NamedTuple):
    guard: Term
    assigned: Valuation


Part = Callable[[], list[Outcome]]

_ASSIGNING = (Op.EQ, Op.IN, Op.SUBSET_EQ)

# Under ENABLED, what an outcome assigns if it is undefined. It counts only where no earlier outcome is possible.
_UNDEFINED: Valuation = {s.Variable("undefined", Location(Source(Path(), ""), 0)): True}


class ActionEvaluator(Evaluator):
    def __init__(self, algebra: Algebra, expansion: Expansion, constants: Constants) -> None:
        super().__init__(algebra, constants)
        self._by_type[s.Composed] = self._composed_test
        self.expansion = expansion
        self.inputs: list[Term] = []
        self._asks_enabled = False  # guards short-circuit under ENABLED
        self._turns = Turns()
        self._tests_initial = False
        self.variables = 0  # how many there are to assign, once that is known
        self.copies = 1  # how many times the enclosing quantifiers repeat the expression in hand

    def outcomes(self, expr: s.Expr, scope: Scope) -> list[Outcome]:
        """The ways to satisfy `expr`, each extending `self.world.next`."""
        try:
            return self._outcomes(expr, scope)
        except Unsupported as problem:
            raise placed(problem, expr.location) from None

    def _outcomes(self, expr: s.Expr, scope: Scope) -> list[Outcome]:
        if self._asks_enabled and level_of(expr, scope) < Level.ACTION:
            return self._guard(self.truth(expr, scope))
        if not self._asks_enabled and 0 < self.variables == len(self.world.next):
            with suppress(TooMany):  # an input can still choose from such a set
                holds, failure = self.algebra.isolated(self.truth, expr, scope)
                self.algebra.require(self.terms.not_(failure))
                return self._guard(holds or self.terms.false)
        if type(expr) is s.Builtin:
            return self._builtin_outcomes(expr, scope)
        if type(expr) is s.Call or type(expr) is s.ParameterRef:
            return self._reference_outcomes(expr, scope)
        if type(expr) is s.Let:
            return self.outcomes(expr.body, self.let_scope(expr, scope))
        if type(expr) is s.Labelled:
            return self.outcomes(expr.body, scope)
        if type(expr) is s.Case:
            return self._exclusive(self.case_arms(expr, scope), scope)
        if type(expr) is s.Composed:
            return self._composed(expr, scope)
        if type(expr) is s.Subscripted:
            if expr.must_change:
                act = partial(self.outcomes, expr.action, scope)
                return self._all([act, lambda: self._guard(self.terms.not_(self.unchanged(expr.subscript, scope)))])
            return self.outcomes(expr.expanded(), scope)
        if type(expr) is s.Quantified and expr.binder is Binder.EXISTS:
            return self._any(
                (held, partial(self._bound, expr, scope, row)) for held, row in self.witnesses(expr, scope)
            )
        if type(expr) is s.Quantified and expr.binder is Binder.FORALL:
            return self._for_all(expr, scope)
        return self._guard(self.truth(expr, scope))

    def _composed(self, expr: s.Composed, scope: Scope) -> list[Outcome]:
        world = self.world

        def onward(middle: Valuation) -> list[Outcome]:
            if middle is _UNDEFINED:
                return [Outcome(self.terms.true, middle)]
            return self.within(world._replace(current=middle), self.outcomes, expr.second, scope)

        self.reads |= USES_PRIME | READS_STATE | READS_NEXT
        middles = self.within(world._replace(next={}), self.outcomes, expr.first, scope)
        return self._any((guard, partial(onward, middle)) for guard, middle in middles)

    def _composed_test(self, expr: s.Composed, scope: Scope) -> Sym:
        def tested() -> list[Outcome]:
            outcomes = self._composed(expr, scope)
            if any(assigned is not self.world.next and assigned is not _UNDEFINED for _, assigned in outcomes):
                raise Unsupported("this composition is tested before the variables have their next values")
            return outcomes

        return self._is_possible(tested)

    def _for_all(self, expr: s.Quantified, scope: Scope) -> list[Outcome]:
        algebra, domains = self.algebra, self.domains(expr.bindings, scope)

        def holds(row: Sequence[Sym]) -> Term:
            return self.terms.any(outcome.guard for outcome in self._bound(expr, scope, tuple(row)))

        if level_of(expr.body, scope) < self._assigning_level():
            return self._guard(binders.quantify(algebra, domains, holds, every=True))
        rows = binders.in_turn(algebra, [by_value(algebra, domain) for domain in domains])
        return self._all([partial(self._implied, held, partial(self._bound, expr, scope, row)) for held, row in rows])

    def is_initial(self, expr: s.Expr) -> Term:
        """An initial condition as a test of the current state."""
        self._tests_initial = True
        try:
            return self.within(World(dict(self.world.current), {}), self.truth, expr, {})
        finally:
            self._tests_initial = False

    def _builtin(self, expr: s.Builtin, scope: Scope) -> Sym:
        if self._tests_initial and expr.op in _ASSIGNING and self._unassigned(expr.arguments[0], scope, True):
            # It may be an assignment, so it is false rather than undefined where another branch assigns another kind.
            held, given = (self.whole(argument, scope) for argument in expr.arguments)
            if expr.op is Op.EQ:
                return from_term(self.algebra.equal(held, given))
            values = given if expr.op is Op.IN else set_operators.powerset(self.algebra, given)
            return from_term(self.algebra.contains(values, held))
        return super()._builtin(expr, scope)

    def _guard(self, condition: Term) -> list[Outcome]:
        return [] if condition is self.terms.false else [Outcome(condition, self.world.next)]

    def _bound(self, expr: s.Quantified, scope: Scope, row: tuple[Sym, ...]) -> list[Outcome]:
        return self.outcomes(expr.body, binders.bind(self.algebra, scope, expr.bindings, row))

    def _reference_outcomes(self, expr: s.Call | s.ParameterRef, scope: Scope) -> list[Outcome]:
        is_recursive = getattr(self.operator(expr, scope), "is_recursive", False)
        if is_recursive and level_of(expr, scope) < self._assigning_level():
            return self._guard(self.truth(expr, scope))
        meaning = self.meaning(expr, scope)
        if type(meaning) is not Deferred:
            return self._guard(self.algebra.truth(meaning))
        if meaning.as_guard is not None and meaning.as_guard.fits(self.world):
            return self._guard(self.recall(meaning.as_guard))
        inputs = len(self.inputs)
        result = self.remember(self.outcomes, meaning.expr, meaning.scope)
        if not result.reads & READS_NEXT and len(self.inputs) == inputs and not self._asks_enabled:
            meaning.as_guard = result._replace(value=self.terms.any(outcome.guard for outcome in result.value or ()))
        return self.recall(result)  # type: ignore[no-any-return]

    def _assigning_level(self) -> Level:
        return Level.STATE if self.world.primed else Level.ACTION

    def _builtin_outcomes(self, expr: s.Builtin, scope: Scope) -> list[Outcome]:
        op, arguments = expr.op, expr.arguments
        if op is Op.AND:
            return self._all([partial(self.outcomes, argument, scope) for argument in arguments])
        if op is Op.OR:
            return self._any((self.terms.true, partial(self.outcomes, argument, scope)) for argument in arguments)
        if op is Op.IF:
            return self._exclusive(self.if_arms(expr, scope), scope)
        if op is Op.IMPLIES:
            return self._implied(self.truth(arguments[0], scope), partial(self.outcomes, arguments[1], scope))
        if restated := self._restated(expr, scope):
            return self.outcomes(restated, scope)
        if op is Op.UNCHANGED:
            return self._keep(arguments[0], scope)
        if op in _ASSIGNING and (variable := self._unassigned(arguments[0], scope, self.world.primed)):
            value = self.whole(arguments[1], scope)
            if op is Op.EQ:
                return self._assign(variable, [(self.terms.true, value)])
            domain = (set_operators.as_set if op is Op.IN else set_operators.powerset)(self.algebra, value)
            return self._assign(variable, self._choices(domain, variable.name))
        return self._guard(self.truth(expr, scope))

    def _restated(self, expr: s.Builtin, scope: Scope) -> s.Expr | None:
        if expr.op is not Op.UNCHANGED and (
            expr.op not in (*_ASSIGNING, Op.APPLY) or level_of(expr.arguments[0], scope) < self._assigning_level()
        ):
            return None
        solution = solved(expr, scope, self.unfold, self.world.primed)
        if solution and any(self._unassigned(target, scope, self.world.primed) for target in solution.targets):
            return solution.restated
        return applied_formula(expr, scope, self.unfold)

    def _assign(self, variable: s.Variable, choices: Iterable[Guarded]) -> list[Outcome]:
        self.reads |= READS_STATE | READS_NEXT
        possible = (choice for choice in choices if choice[0] is not self.terms.false)
        return [Outcome(held, {**self.world.next, variable: value}) for held, value in possible]

    def _choices(self, domain: Sym, name: str, is_listed: bool = False) -> list[Guarded]:
        if is_listed or self._turns.lists(self.algebra.size(domain)):
            return self._turns.members(self.algebra, domain)
        return [pick(self.algebra, domain, name, self.inputs)]

    # Finding the variable behind an expression

    def open(self, expr: s.Expr, scope: Scope) -> tuple[s.Expr, Scope] | None:
        """What is behind a name, a LET, a label or an instance variable that is not freed."""
        if type(expr) is s.Let:
            return expr.body, self.let_scope(expr, scope)
        if type(expr) is s.Labelled:
            return expr.body, scope
        if type(expr) is s.Mapped and expr.variable not in self.world.freed:
            return expr.value, scope
        if type(expr) is s.ParameterRef or (type(expr) is s.Call and not expr.definition.is_recursive):
            meaning = self.meaning(expr, scope)
            if type(meaning) is Deferred:
                return meaning.expr, meaning.scope
        return None

    def unfold(self, expr: s.Expr, scope: Scope) -> tuple[s.Expr, Scope]:
        while inner := self.open(expr, scope):
            expr, scope = inner
        return expr, scope

    def _unassigned(self, expr: s.Expr, scope: Scope, primed: bool) -> s.Variable | None:
        expr, scope = self.unfold(expr, scope)
        if type(expr) is s.Builtin and expr.op is Op.PRIME:
            return self._unassigned(expr.arguments[0], scope, True)
        if primed and (type(expr) is s.VariableRef or type(expr) is s.Mapped) and expr.variable not in self.world.next:
            return expr.variable
        return None

    def _components(self, expr: s.Expr, scope: Scope) -> Iterator[tuple[s.Expr, Scope]]:
        inner, inner_scope = self.unfold(expr, scope)
        if type(inner) is s.Builtin and inner.op is Op.TUPLE:
            for argument in inner.arguments:
                yield from self._components(argument, inner_scope)
        else:
            yield expr, scope

    def _keep(self, expr: s.Expr, scope: Scope) -> list[Outcome]:
        def keep(part: s.Expr, part_scope: Scope) -> list[Outcome]:
            variable = self._unassigned(part, part_scope, True)
            if variable is None:
                return self._guard(self.unchanged(part, part_scope))
            return self._assign(variable, [(self.terms.true, self.value(part, part_scope))])

        return self._all([partial(keep, *component) for component in self._components(expr, scope)])

    def _may_change(self, expr: s.Expr, scope: Scope) -> Term:
        """A variable that is still unassigned can take another value."""
        self.reads |= READS_STATE | READS_NEXT
        parts = list(self._components(expr, scope))
        if any(self._unassigned(*part, True) for part in parts):
            return self.terms.true
        guarded = [(self.terms.true, part) for part in parts]
        return self.terms.not_(self.algebra.short_circuit(guarded, lambda part: self.unchanged(*part), True))

    # Combining outcomes

    def _branch(self, held: Term, part: Part) -> list[Outcome]:
        if not self._asks_enabled or held is self.terms.false:
            return self.algebra.under(held, part) or []
        outcomes, failure = self.algebra.isolated(part)
        return ([] if failure is self.terms.false else [Outcome(failure, _UNDEFINED)]) + (outcomes or [])

    def _all(self, parts: Iterable[Part]) -> list[Outcome]:
        terms, world = self.terms, self.world
        outcomes = [Outcome(terms.true, world.next)]
        for part in parts:
            extended = []
            for guard, assigned in outcomes:
                if assigned is _UNDEFINED:
                    extended.append(Outcome(guard, assigned))
                    continue
                inner = world if assigned is world.next else world._replace(next=assigned)
                for outcome in self._branch(guard, partial(self.within, inner, part)):
                    both = terms.and_(guard, outcome.guard)
                    if both is not terms.false:
                        extended.append(Outcome(both, outcome.assigned))
            is_many = len(extended) > max(self.expansion.outcomes, self._turns.most_outcomes)
            outcomes = self._behind_input(extended) if is_many else extended
            if not outcomes:
                break
        return outcomes

    def _any(self, branches: Iterable[tuple[Term, Part]]) -> list[Outcome]:
        terms, unassigning, outcomes = self.terms, [], []
        for held, part in branches:
            for guard, assigned in self._branch(held, part):
                guard = terms.and_(held, guard)
                if assigned is self.world.next and not self._asks_enabled:
                    unassigning.append(guard)
                elif guard is not terms.false:
                    outcomes.append(Outcome(guard, assigned))
        if outcomes and all(outcome.assigned is self.world.next for outcome in outcomes):  # so their order is moot
            unassigning, outcomes = [outcome.guard for outcome in outcomes], []
        return self._guard(terms.any(unassigning)) + outcomes

    def _implied(self, premise: Term, part: Part) -> list[Outcome]:
        return self._any([(premise, part), (self.terms.not_(premise), partial(self._guard, self.terms.true))])

    def _exclusive(self, arms: list[Guarded], scope: Scope) -> list[Outcome]:
        results = [(held, self.algebra.under(held, self.outcomes, arm, scope) or []) for held, arm in arms]
        cases = [(held, outcome) for held, outcomes in results for outcome in outcomes]
        if all(len(outcomes) < 2 for _, outcomes in results) and len({frozenset(o.assigned) for _, o in cases}) == 1:
            return [self._merged(cases)]
        return self._any((held, partial(list, outcomes)) for held, outcomes in results)

    def _merged(self, cases: list[tuple[Term, Outcome]]) -> Outcome:
        """One outcome from several that assign the same variables under exclusive conditions."""
        guard = self.terms.any(self.terms.and_(held, outcome.guard) for held, outcome in cases)
        first = cases[0][1].assigned
        if all(outcome.assigned is first for _, outcome in cases):
            return Outcome(guard, first)
        return Outcome(guard, {v: merge(self.algebra, [(held, o.assigned[v]) for held, o in cases]) for v in first})

    def _behind_input(self, outcomes: list[Outcome]) -> list[Outcome]:
        alike: dict[frozenset[s.Variable], list[Outcome]] = {}
        for outcome in outcomes:
            alike.setdefault(frozenset(outcome.assigned), []).append(outcome)
        merged = []
        for group in alike.values():
            _, selector = pick(self.algebra, frozenset(range(len(group))), "branch", self.inputs)
            merged.append(self._merged([(self.algebra.equal(selector, index), o) for index, o in enumerate(group)]))
        return merged

    def witnesses(self, expr: s.Quantified, scope: Scope) -> Iterator[binders.Row]:
        """The cases of an `\\E` in an action. A binding is either listed or left to an input."""
        algebra, copies = self.algebra, self.copies
        choices: list[list[Guarded]] = []
        try:
            for binding, domain in zip(expr.bindings, self.domains(expr.bindings, scope), strict=True):
                is_listed = self._lists(domain, assigns=expr.level >= self._assigning_level())
                choices.append(self._choices(domain, binding.names[0].name, is_listed))
                self.copies *= max(len(choices[-1]), 1)
            yield from (binders.in_turn if self._asks_enabled else binders.combined)(algebra, choices, self.copies)
        finally:
            self.copies = copies

    def _lists(self, domain: Sym, assigns: bool) -> bool:
        size, expansion = self.algebra.size(domain), self.expansion
        if size <= 1 or (not assigns and size <= expansion.compounds):
            return True
        if has_scalar_members(self.algebra, domain):
            return size * self.copies <= expansion.scalars
        if is_structured(domain):
            return size <= expansion.described and size * self.copies <= expansion.compounds
        return size * self.copies <= expansion.compounds

    def enabled(self, expr: s.Enabled, scope: Scope) -> Sym:
        world, reads = self.world, self.reads
        inner = World(world.next if world.primed else world.current, {}, False, expr.frees)
        try:
            return self._is_possible(partial(self.within, inner, self._enabling, expr.action, scope))
        finally:
            # What it assigned was its own. An argument from outside is evaluated in that inner world too.
            self.reads = reads | USES_PRIME | READS_STATE | (READS_NEXT if world.primed else 0)

    def _is_possible(self, action: Part) -> Sym:
        terms, outer = self.terms, (self.inputs, self._asks_enabled, self._turns)
        self.inputs, self._asks_enabled, self._turns = [], True, Turns()
        try:
            outcomes = self._branch(terms.true, action)
            if (self.inputs or self._turns.is_out_of_order) and any(each.assigned is _UNDEFINED for each in outcomes):
                self.inputs, self._turns = [], TurnsByValue()
                outcomes = self._branch(terms.true, action)
                self.algebra.overstates_failures |= bool(self.inputs)
            possible: list[Term] = []
            earlier: list[Term] = []  # a solution that needs some input may come after an undefined branch
            for guard, assigned in outcomes:
                is_met = self._for_some_inputs(guard)
                if assigned is _UNDEFINED:
                    self.algebra.require(terms.or_(*earlier, terms.not_(is_met)))
                else:
                    possible.append(is_met)
                    if is_met is guard:
                        earlier.append(is_met)
            return from_term(terms.any(possible))
        finally:
            self.inputs, self._asks_enabled, self._turns = outer

    def _enabling(self, action: s.Expr, scope: Scope) -> list[Outcome]:
        step, inner = self.unfold(action, scope)
        if type(step) is not s.Subscripted or not step.must_change:
            return self.outcomes(action, scope)
        changes = step.subscript
        return self._all(
            [partial(self.outcomes, step.action, inner), lambda: self._guard(self._may_change(changes, inner))]
        )

    def _for_some_inputs(self, condition: Term) -> Term:
        return exists(self.terms, self.inputs_of([condition]), condition)

    def inputs_of(self, roots: Iterable[Term]) -> list[Term]:
        inputs = set(self.inputs)
        return [variable for variable in support(roots) if variable in inputs] if inputs else []
