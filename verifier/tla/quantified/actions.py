"""Evaluates actions and initial conditions as TLC does: from left to right, assigning as it goes.

The next state is the values assigned, so it needs no symbols of its own. A disjunction or `\\E` evaluates every
branch, so an undefined branch fails even when another one is true.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from itertools import count
from typing import NamedTuple, TypeAlias

from verifier.core.errors import Unsupported
from verifier.logic.terms import FALSE, TRUE, Term, and_, not_, or_
from verifier.tla import syntax as s
from verifier.tla.assigning import applied_formula, solved
from verifier.tla.quantified import sets
from verifier.tla.quantified.closures import Closure, Valuation, World, located
from verifier.tla.quantified.evaluator import Evaluator
from verifier.tla.quantified.supplies import Bound, Supply
from verifier.tla.quantified.values import Set, Sym, refusal
from verifier.tla.syntax import Binder, Level, Op

MOST_OUTCOMES = 1000


class Outcome(NamedTuple):
    guard: Term
    assigned: Valuation


Part: TypeAlias = Callable[[World], list[Outcome]]


class ActionEvaluator(Evaluator):
    """What an action chooses comes from `choices`: declared in a step, and bound under ENABLED or `\\A`."""

    @cached_property
    def _numbers(self) -> Iterator[int]:
        return count()

    def outcomes(self, part: Closure, choices: Supply, world: World) -> list[Outcome]:
        """The ways to satisfy an action, each extending `world.next`."""
        with located(part.expr):
            part = part.unfolded(world)
            with located(part.expr):
                return self._outcomes(part, choices, world)

    def _outcomes(self, part: Closure, choices: Supply, world: World) -> list[Outcome]:
        def acting(expr: s.Expr) -> Part:
            return partial(self.outcomes, part.at(expr), choices)

        if restated := _restated(part, world):
            return acting(restated)(world)
        match expr := part.expr:
            case s.Builtin(op=Op.AND):
                return self._all(map(acting, expr.arguments), world)
            case s.Builtin(op=Op.OR):
                return self._any([(TRUE, acting(argument)) for argument in expr.arguments], world)
            case s.Builtin(op=Op.IMPLIES, arguments=(premise, conclusion)):
                holds = self.truth(part.at(premise), world)
                return self._any([(holds, acting(conclusion)), (not_(holds), partial(_guard, TRUE))], world)
            case s.Builtin(op=Op.IF) | s.Case():
                arms = self.arms(part, world)
                return self._any([(guard, partial(self.outcomes, arm, choices)) for guard, arm in arms], world)
            case s.Builtin(op=Op.UNCHANGED):
                return self._keep(part.at(expr.arguments[0]), world)
            case s.Builtin(op=Op.EQ | Op.IN | Op.SUBSET_EQ, arguments=(left, right)) if variable := _unassigned(
                part.at(left), world
            ):
                held, value = TRUE, self.value(part.at(right), world)
                if expr.op is not Op.EQ:
                    whole = self.algebra.as_set(value)
                    options = whole if expr.op is Op.IN else sets.subsets(self.algebra, whole)
                    held, value = self._pick(options, choices.part(variable.name))
                return [Outcome(held, {**world.next, variable: value})]
            case s.Composed():
                second = acting(expr.second)
                middles = acting(expr.first)(world._replace(next={}))
                return self._any([(guard, partial(_from, middle, second)) for guard, middle in middles], world)
            case s.Subscripted(must_change=True):
                return self._all([acting(expr.action), partial(self._change, part.at(expr.subscript))], world)
            case s.Subscripted():
                return acting(expr.expanded())(world)
            case s.Quantified(binder=Binder.EXISTS):
                name = "_".join(each.name for binding in expr.bindings for each in binding.names)
                held, member = self._pick(self.domain(expr, part, world), choices.part(name))
                return self._any([(held, lambda at: self.outcomes(self.body(expr, part, member), choices, at))], world)
            case s.Quantified(binder=Binder.FORALL):
                domain = self.domain(expr, part, world)
                holds = self.algebra.every(domain, lambda member: self._test(self.body(expr, part, member), world))
                return _guard(holds, world)
        return _guard(self.truth(part, world), world)

    def _primitive(self, part: Closure, world: World) -> Sym:
        return self._test(part, world) if isinstance(part.expr, s.Composed) else super()._primitive(part, world)

    def _pick(self, options: Set, choices: Supply) -> tuple[Term, Sym]:
        return sets.picked(self.algebra, options, choices.part(next(self._numbers)))

    def _all(self, parts: Iterable[Part], world: World) -> list[Outcome]:
        outcomes = [Outcome(TRUE, world.next)]
        for part in parts:
            outcomes = [
                Outcome(and_(guard, outcome.guard), outcome.assigned)
                for guard, assigned in outcomes
                for outcome in self.algebra.under(guard, partial(part, world._replace(next=assigned)))
                if outcome.guard is not FALSE
            ]
            if len(outcomes) > MOST_OUTCOMES:
                raise Unsupported(f"this action has more than the limit of {MOST_OUTCOMES} branches")
        return outcomes

    def _any(self, branches: Iterable[tuple[Term, Part]], world: World) -> list[Outcome]:
        unassigning, outcomes = [], []
        for held, part in branches:
            for guard, assigned in self.algebra.under(held, partial(part, world)) if held is not FALSE else ():
                if assigned is world.next:
                    unassigning.append(and_(held, guard))
                else:
                    outcomes.append(Outcome(and_(held, guard), assigned))
        return _guard(or_(*unassigning), world) + outcomes

    def _keep(self, subscript: Closure, world: World) -> list[Outcome]:
        def keep(part: Closure, at: World) -> list[Outcome]:
            if variable := _unassigned(part, at._replace(primed=True)):
                return [Outcome(TRUE, {**at.next, variable: self.value(part, at)})]
            return _guard(self.unchanged(part, at), at)

        return self._all([partial(keep, part) for part in _components(subscript, world)], world)

    def _change(self, subscript: Closure, world: World) -> list[Outcome]:
        return _guard(not_(self.unchanged(subscript, world)), world)

    def _may_change(self, subscript: Closure, world: World) -> list[Outcome]:
        """A variable that is still unassigned can take another value."""
        if any(_unassigned(part, world._replace(primed=True)) for part in _components(subscript, world)):
            return _guard(TRUE, world)
        return self._change(subscript, world)

    def _possible(self, variables: Bound, action: Callable[[], list[Outcome]]) -> Term:
        outcomes, failure = self.algebra.isolated(action)
        self.algebra.record(failure.changed(variables.exists))
        return or_(*(variables.exists(outcome.guard) for outcome in outcomes))

    def _test(self, action: Closure, world: World) -> Term:
        variables = Bound(self.algebra.store)

        def unassigning() -> list[Outcome]:
            outcomes = self.outcomes(action, variables, world)
            if any(outcome.assigned is not world.next for outcome in outcomes):
                raise refusal("an assignment under `\\A`")
            return outcomes

        return self._possible(variables, unassigning)

    def enabled(self, action: Closure, world: World) -> Term:
        variables, step = Bound(self.algebra.store), action.unfolded(world)
        parts: list[Part] = [partial(self.outcomes, step, variables)]
        if isinstance(step.expr, s.Subscripted) and step.expr.must_change:
            acts, changes = step.at(step.expr.action), step.at(step.expr.subscript)
            parts = [partial(self.outcomes, acts, variables), partial(self._may_change, changes)]
        return self._possible(variables, partial(self._all, parts, world))


def _guard(condition: Term, world: World) -> list[Outcome]:
    return [] if condition is FALSE else [Outcome(condition, world.next)]


def _from(middle: Valuation, action: Part, world: World) -> list[Outcome]:
    return action(world._replace(current=middle))


def _restated(part: Closure, world: World) -> s.Expr | None:
    def reveal(expr: s.Expr, around: Closure) -> tuple[s.Expr, Closure]:
        inner = around.at(expr).unfolded(world._replace(primed=True))
        return inner.expr, inner

    solution = solved(part.expr, part, reveal, world.primed, tests_model_values=False)
    if solution and any(_unassigned(part.at(target), world) for target in solution.targets):
        return solution.restated
    formula = applied_formula(part.expr, part, reveal)
    # A function that only tests is better left whole, since a recursive one then gets its axioms.
    return formula if formula and formula.level >= (Level.STATE if world.primed else Level.ACTION) else None


def _unassigned(part: Closure, world: World) -> s.Variable | None:
    match (part := part.unfolded(world)).expr:
        case s.Builtin(op=Op.PRIME, arguments=(inner,)):
            return _unassigned(part.at(inner), world._replace(primed=True))
        case s.VariableRef(variable=variable) | s.Mapped(variable=variable):
            return variable if world.primed and variable not in world.next else None
    return None


def _components(subscript: Closure, world: World) -> Iterator[Closure]:
    inner = subscript.unfolded(world._replace(primed=True))
    if isinstance(inner.expr, s.Builtin) and inner.expr.op is Op.TUPLE:
        for argument in inner.expr.arguments:
            yield from _components(inner.at(argument), world)
    else:
        yield subscript
