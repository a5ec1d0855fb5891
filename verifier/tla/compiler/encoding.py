"""A specification as a system of guarded commands, under one choice of shapes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from verifier.core.errors import Unsupported
from verifier.core.source import Location
from verifier.core.system import Command, Stuttering, System
from verifier.core.terms import Bound, Term, Terms
from verifier.core.walk import Assignment, Evaluation, Substitution, default_value
from verifier.tla.compiler.actions import ActionEvaluator, Evaluators, Expansion, Outcome
from verifier.tla.compiler.algebra import TooMany
from verifier.tla.compiler.branches import BranchEvaluator
from verifier.tla.compiler.layout import Declare, Layout, Writes, is_settled, plain_value
from verifier.tla.compiler.scope import Valuation, World
from verifier.tla.compiler.shapes import Shape
from verifier.tla.compiler.steps import Action, Label, StepCompiler
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Variable
from verifier.tla.values import Value

Shapes = Mapping[Variable, Shape]

FOR_SLOTS = Expansion(
    scalars=1, compounds=1, described=1
)  # tuning: each command has its own copy of a sorted insertion


def initial_actions(evaluator: ActionEvaluator, specification: Specification) -> list[Action]:
    """The ways to satisfy the initial condition, which assigns the variables as a step would."""
    if specification.initial is None:
        return []
    steps = StepCompiler(evaluator, specification.variables)
    evaluator.algebra.collection_bound = specification.collection_bound
    return evaluator.within(World({}, {}, primed=True), steps.actions, specification.initial, "Init")


def _only_where(terms: Terms, command: Command, condition: Term) -> Command:
    return replace(
        command, guard=terms.and_(command.guard, condition), overflow=terms.and_(command.overflow, condition)
    )


class Encoding:
    """The shapes must have room for every initial state."""

    def __init__(
        self, specification: Specification, shapes: Shapes, evaluators: Evaluators, past_errors: bool = False
    ) -> None:
        """`past_errors` is as in `Compiled`."""
        if any(shape.has_slots for shape in shapes.values()):
            evaluators = replace(evaluators, expansion=FOR_SLOTS)
        self.specification, self.shapes, self.evaluators = specification, shapes, evaluators
        self.past_errors = past_errors
        self.evaluator = evaluators.fresh()
        self.terms, self.algebra = self.evaluator.terms, self.evaluator.algebra
        self.algebra.collection_bound = specification.collection_bound
        self.layouts = self._lay_out(self._declare)
        # For each input of an initial condition that cannot do without, the variable that keeps its value for good.
        self._initial_choices: dict[Term, Term] = {}
        self._variables = [variable for layout in self.layouts.values() for variable in layout.variables]
        self._primed = {variable: self.terms.var_like(variable, f"{variable.name}'") for variable in self._variables}
        self.state = World({variable: layout.value for variable, layout in self.layouts.items()}, {})
        # Set by a step that breaks an ACTION_CONSTRAINT, whose successor is checked but not explored.
        self._outside = self.terms.bool_var("(outside)") if specification.action_constraints else None

    def with_shapes(self, shapes: Shapes) -> Encoding:
        return Encoding(self.specification, shapes, self.evaluators, self.past_errors)

    def _declare(self, name: str, span: tuple[Bound, Bound] | None) -> Term:
        return self.terms.int_var(name, *span) if span else self.terms.bool_var(name)

    def _lay_out(self, declare: Declare) -> dict[Variable, Layout]:
        return {v: Layout(self.algebra, self.shapes[v], v.name, declare) for v in self.specification.variables}

    @cached_property
    def step(self) -> World:
        """Both states of a step."""
        primed = iter(self._primed.values())
        layouts = self._lay_out(lambda name, span: next(primed))
        return World(self.state.current, {variable: layout.value for variable, layout in layouts.items()})

    def predicate(self, world: World, compute: Callable[..., Term], *arguments: object) -> tuple[Term, Term]:
        """Where a formula is true, and where it is undefined."""
        holds, failure = self.algebra.isolated(self.evaluator.within, world, compute, *arguments)
        return holds or self.terms.false, failure

    def _conjunction(self, world: World, formulas: tuple[Expr, ...]) -> tuple[Term, Term]:
        terms = self.terms
        holds, failure = terms.true, terms.false
        for formula in formulas:
            true, undefined = self.predicate(world, self.evaluator.truth, formula, {})
            holds, failure = terms.and_(holds, true), terms.or_(failure, terms.and_(holds, undefined))
        return holds, failure

    @cached_property
    def actions(self) -> list[Action]:
        if self.specification.next is None:
            return []
        steps = StepCompiler(self.evaluator, self.specification.variables)
        return self.evaluator.within(self.state, steps.actions, self.specification.next, "Next")

    @cached_property
    def defined_actions(self) -> list[Action]:
        """Actions whose outcomes are the steps that the system takes."""
        relation, variables = self.specification.next, self.specification.variables
        if not self.past_errors or relation is None:
            return self.actions
        evaluator = BranchEvaluator(self.algebra, self.evaluators.expansion, self.evaluators.constants)
        outcomes = evaluator.within(self.state, evaluator.defined_outcomes, relation, len(variables))
        self.evaluator.inputs += evaluator.inputs
        complete = [outcome for outcome in outcomes if all(variable in outcome.assigned for variable in variables)]
        return [Action(Label("Next", relation.location), complete, self.terms.false)]

    @cached_property
    def constraint(self) -> tuple[Term, Term]:
        """Where the CONSTRAINTs are true, and where they are undefined."""
        return self._conjunction(self.state, self.specification.constraints)

    @cached_property
    def system(self) -> System:
        terms = self.terms
        wellformed = terms.all([layout.wellformed() for layout in self.layouts.values()])
        initial, initial_error = self._initial(wellformed)
        commands = [command for action in self.defined_actions for command in self._commands(action)]
        inside, undefined = self.constraint
        if self.past_errors:
            commands += [self._undefined(action.label, action.failure) for action in self.actions]
        if undefined is not terms.false:
            # Such a state stays inside, where no command fires and one more reports it.
            inside = terms.or_(inside, undefined)
            commands = [_only_where(terms, command, terms.not_(undefined)) for command in commands]
            commands.append(self._undefined(Label("CONSTRAINT", self.specification.constraints[0].location), undefined))
        variables, primed = list(self._variables), dict(self._primed)
        for variable in self._initial_choices.values():
            variables.append(variable)
            primed[variable] = terms.var_like(variable, f"{variable.name}'")
        if self._outside is not None:
            variables.append(self._outside)
            primed[self._outside] = terms.bool_var("(outside)'")
            initial, inside = (terms.and_(term, terms.not_(self._outside)) for term in (initial, inside))
        return System(
            terms=terms,
            variables=tuple(variables),
            primed=primed,
            initial=initial,
            commands=tuple(commands),
            initial_error=initial_error,
            constraint=inside,
            visible=terms.true,
            wellformed=wellformed,
            stuttering=Stuttering.ALWAYS,
        )

    def _undefined(self, label: Label, error: Term) -> Command:
        """A command that never fires. Its guard keeps a state in which it is undefined from being stuck."""
        inputs = tuple(self.evaluator.inputs_of([error]))
        return Command(label.name, label.location, inputs, error, {}, error, self.terms.false)

    def _store(self, assigned: Valuation, at: Location) -> tuple[Writes, Term, Term]:
        """The updates, where the values do not fit, and where listing them is undefined."""
        writes: Writes = {}

        def store() -> Term:
            return self.terms.any([layout.store(assigned[v], writes) for v, layout in self.layouts.items()])

        try:
            misfit, failure = self.predicate(self.state, store)
        except Unsupported as problem:
            raise problem.placed(at) from None
        return {variable: term for variable, term in writes.items() if term is not variable}, misfit, failure

    def _initial(self, wellformed: Term) -> tuple[Term, Term]:
        terms, evaluator = self.terms, self.evaluator
        actions = initial_actions(evaluator, self.specification)
        outcomes = [(outcome, action.label.location) for action in actions for outcome in action.outcomes]
        failures, stored = [action.failure for action in actions], []
        for (guard, assigned), at in outcomes:
            writes, _, failure = self._store(assigned, at)
            failures.append(terms.and_(guard, failure))
            stored.append((terms.and_(guard, terms.not_(failure)), writes))
        error = terms.any(failures)
        inputs = evaluator.inputs_of(term for guard, writes in stored for term in (guard, *writes.values()))
        if inputs:
            with suppress(TooMany):  # reading it as a predicate avoids eliminating the inputs
                assert self.specification.initial is not None
                holds, undefined = self.predicate(self.state, evaluator.is_initial, self.specification.initial)
                return terms.and_(wellformed, holds, terms.not_(undefined)), error
        states = terms.any(terms.and_(guard, *map(terms.eq, writes, writes.values())) for guard, writes in stored)
        return self._keeping(inputs, states) if inputs else states, error

    def _keeping(self, inputs: list[Term], initial: Term) -> Term:
        """Makes variables of the inputs. They are unbounded, so that no engine counts or lists states by them."""
        terms = self.terms
        self._initial_choices = {each: terms.int_var(f"(initial {each.name})") for each in inputs}
        values = {
            x: terms.lt(terms.integer(0), kept) if x.is_bool else kept for x, kept in self._initial_choices.items()
        }
        ranges = (terms.within(kept, each.lo, each.hi) for each, kept in self._initial_choices.items())
        return terms.and_(*ranges, Substitution(terms, values)(initial))

    def initial_choices(self, state: Assignment) -> Assignment:
        """The inputs with which the initial condition gave this state."""
        return {each: state.get(kept, 0) for each, kept in self._initial_choices.items()}

    def hints(self, state: Assignment, inputs: Assignment) -> set[Value]:
        """The values that these inputs stand for, which the interpreter could not find by trying."""
        evaluate = Evaluation(state | inputs)
        chosen = (plain_value(each, evaluate) for each in self.algebra.large_choices if is_settled(each))
        return {*map(int, inputs.values()), *chosen} if inputs else set()

    def _commands(self, action: Action) -> Iterator[Command]:
        terms, label = self.terms, action.label
        never = [Outcome(terms.false, self.state.current)] if action.failure is not terms.false else []
        for guard, assigned in [outcome for outcome in action.outcomes if outcome.guard is not terms.false] or never:
            updates, misfit, failure = self._store(assigned, label.location)
            if self._outside is not None:
                step = World(self.state.current, assigned)
                allowed, undefined = self._conjunction(step, self.specification.action_constraints)
                updates[self._outside], failure = terms.not_(allowed), terms.or_(failure, undefined)
            error, overflow = terms.or_(action.failure, terms.and_(guard, failure)), terms.and_(guard, misfit)
            inputs = tuple(self.evaluator.inputs_of([guard, error, overflow, *updates.values()]))
            yield Command(label.name, label.location, inputs, guard, updates, error, overflow, group=label.process)

    def encode(self, state: tuple[Value, ...]) -> Assignment | None:
        """None if some value does not fit its shape."""
        variables, hidden = self.system.variables, set(self._initial_choices.values())
        assignment = {variable: default_value(variable) for variable in variables if variable not in hidden}
        fits = all(layout.fill(value, assignment) for layout, value in zip(self.layouts.values(), state, strict=True))
        return assignment if fits else None

    def decode(self, assignment: Assignment) -> tuple[Value, ...]:
        evaluate = Evaluation(assignment)
        return tuple([plain_value(layout.value, evaluate) for layout in self.layouts.values()])
