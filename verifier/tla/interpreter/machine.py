"""A specification under the interpreter. A state is the tuple of its variables' values."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from random import Random
from typing import Any, cast

from verifier.core.errors import EvaluationError, InputError, Unsupported
from verifier.core.model import Move, State, Test
from verifier.core.properties import Fairness, Formula, Goal, GoalKind, Property, atom
from verifier.core.results import Change, Name, Shown, StepDescription, Trace
from verifier.core.source import Location
from verifier.core.system import Stuttering
from verifier.tla.display import differences, shown
from verifier.tla.interpreter.actions import Actions
from verifier.tla.interpreter.branches import Branches
from verifier.tla.interpreter.claims import Claims
from verifier.tla.interpreter.evaluation import FAILURES, Closed, Evaluator
from verifier.tla.interpreter.host.host import Host
from verifier.tla.interpreter.lazy import LazyFunction, LazySet
from verifier.tla.interpreter.rehearsal import rehearse
from verifier.tla.interpreter.sampling import Dice, sample_states
from verifier.tla.interpreter.scope import Kind, Scope
from verifier.tla.interpreter.search import Partial
from verifier.tla.interpreter.steps import Key, Steps
from verifier.tla.interpreter.translator import Translator
from verifier.tla.interpreter.witnesses import Witnesses
from verifier.tla.refinement import refinement_mapping
from verifier.tla.specification import Specification
from verifier.tla.syntax import Expr, Level, Literal
from verifier.tla.traversal import reachable
from verifier.tla.vacuity import idle_actions
from verifier.tla.values import FALSE, Order, Value

_Search = Callable[[Any, Any], Iterator[object]]


def _strings_made(specification: Specification, known: Iterable[str]) -> Iterable[str]:
    return rehearse(TlaMachine(replace(specification, order=Order(lambda: known)), is_rehearsal=True))


class TlaMachine:
    stuttering = Stuttering.ALWAYS

    def __init__(self, specification: Specification, host: Host | None = None, is_rehearsal: bool = False) -> None:
        self.specification, self.host = specification, host or Host(specification)
        if not is_rehearsal:
            specification.order.rehearse = partial(_strings_made, specification)
        translator = Translator(specification.order, self.host, is_rehearsal)
        self._evaluator = evaluator = self._evaluator_of(translator)
        self._claims = Claims(evaluator)
        self._slots = range(len(specification.variables))
        self._constraints = [evaluator.test(Closed(expr)) for expr in specification.constraints]
        self._action_constraints = [evaluator.test(Closed(expr)) for expr in specification.action_constraints]
        self._searches: dict[Actions, _Search] = {}
        self._dice = Dice()
        self.witnesses = Witnesses()
        self._branches = Branches(self.witnesses.members)

    def _evaluator_of(self, translator: Translator) -> Evaluator:
        return Evaluator(self.specification.variables, translator)

    def evaluate(self, expr: Expr, state: State | None = None, successor: State | None = None) -> Value:
        return cast("Value", self._evaluator.value(Closed(expr), state, successor=successor))

    def listed_value(self, expr: Expr) -> Value | None:
        """The value of a constant expression. None for a set or a function that has not had to be built."""
        value = self._evaluator.value(Closed(expr), kind=Kind.LAZY)
        return None if isinstance(value, LazySet | LazyFunction) else cast("Value", value)

    def is_true(self, formula: Expr, state: State, successor: State) -> bool:
        return self._evaluator.test(Closed(formula))(state, Move(successor))

    def check_assumptions(self) -> None:
        for expr in self.specification.assumptions:
            if self._evaluator.translator.facts.of(expr).is_open:
                continue
            try:
                holds = self._evaluator.value(Closed(expr), kind=Kind.BOOL)
            except EvaluationError as error:
                raise InputError(f"an ASSUME cannot be evaluated: {error.message}", error.location) from None
            if not holds:
                text, parameters = expr.text, self.specification.parameters
                names = [name for name in parameters if name in re.findall(r"\w+", text)] or parameters
                values = ", ".join(f"{name} = {parameters[name]}" for name in names)
                raise InputError(f"ASSUME {text} is false" + (f" with {values}" if values else ""), expr.location)

    def initial_states(self) -> Iterator[State]:
        seen = set()
        for state in self._solve(Level.STATE):
            if state not in seen:
                seen.add(state)
                yield state

    def is_initial(self, state: State) -> bool:
        self.witnesses.use(self.witnesses.of_initial.get(state))
        try:
            return any(True for _ in self._search(Level.STATE, is_given=True)(state, Partial()))
        except FAILURES as error:
            raise self._evaluator.explained(error) from None

    def moves(self, state: State) -> Iterator[Move]:
        return self._moves(self._steps, state)

    def defined_moves(self, state: State) -> Iterator[Move]:
        self.witnesses.use(None)
        return iter(self._branches.defined(partial(self._moves, self._branch_steps, state)))

    def moves_between(self, state: State, successor: State, hints: Collection[Any] | None = None) -> Iterator[Move]:
        self.witnesses.use(hints)
        try:
            return iter(list(self._between(self._given_steps, state, successor)))
        except EvaluationError:
            if moves := self._branches.defined(partial(self._between, self._given_branch_steps, state, successor)):
                return iter(moves)
            raise

    def _moves(self, steps: Steps, state: State) -> Iterator[Move]:
        successor, slots = Partial(), self._slots
        try:
            for key in steps.solutions(state, successor):
                if len(successor) < len(slots):
                    step = steps.describe(key)
                    raise EvaluationError(f"{step.action} {self._missing(successor)}", step.location)
                move = Move(tuple(map(successor.get, slots)), key)
                yield self._constrained(state, move) if self._action_constraints else move
        except FAILURES as error:
            raise self._evaluator.explained(error) from None

    def _between(self, steps: Steps, state: State, successor: State) -> Iterator[Move]:
        try:
            for key in steps.solutions(state, successor):
                yield self._constrained(state, Move(successor, key))
        except FAILURES as error:
            raise self._evaluator.explained(error) from None

    def completions(self, known: Mapping[int, Value], state: State | None = None) -> Iterator[State]:
        """The initial states, or a state's successors, in which the variables with these indices have these values."""
        return self._solve(Level.STATE if state is None else Level.ACTION, state, known=known)

    def random_initial_states(self, random: Random) -> Iterator[State]:
        return self._dice.rolled(self._solve(Level.STATE, dice=self._dice), random, self._numbers)

    def random_moves(self, state: State, random: Random) -> Iterator[Move]:
        successors = self._dice.rolled(self._solve(Level.ACTION, state, self._dice), random, self._numbers)
        return (self._constrained(state, Move(successor)) for successor in successors)

    def in_constraint(self, state: State) -> bool:
        return not self._constraints or all(test(state, None) for test in self._constraints)

    def is_visible(self, state: State) -> bool:
        return True

    def warnings(self) -> Sequence[str]:
        """The warnings that evaluation has met so far in this process, once for each place."""
        return self._evaluator.translator.warnings.messages()

    def fairness(self) -> Sequence[Fairness[Test]]:
        return self._assumed[0]

    def assumed_formulas(self) -> Sequence[Formula[Test]]:
        return self._assumed[1]

    def claim(self, name: Name) -> Property[Test]:
        if name == self.specification.deadlock_name:
            return Property(name, (Goal(GoalKind.DEADLOCK, name, atom(lambda state, move: False)),))
        if name == self.specification.assumptions_name:
            return Property(name, ())
        goals = tuple(self._claims.goals(self.specification, name))
        return Property(name, goals, abstraction=partial(self._abstract, cache(lambda: self._mapping(name))))

    def _mapping(self, name: Name) -> dict[str, Expr]:
        """The refinement mapping, less the variables of instances with parameters, which have no single value."""
        facts, mapping = self._evaluator.translator.facts, refinement_mapping(self.specification, name)
        return {variable: expr for variable, expr in mapping.items() if not facts.of(expr).free}

    def _abstract(self, mapping: Callable[[], dict[str, Expr]], state: State) -> dict[str, Shown]:
        values = {}
        for variable, expr in mapping().items():
            with suppress(EvaluationError, Unsupported):  # a mapping need not be defined where nothing reads it
                values[variable] = shown(self.evaluate(expr, state))
        return values

    def show(self, state: State) -> dict[str, Shown]:
        return {variable.name: shown(state[variable.index]) for variable in self.specification.variables}

    def changes(self, state: State, successor: State) -> list[Change]:
        return [
            change
            for variable in self.specification.variables
            for change in differences(variable.name, state[variable.index], successor[variable.index])
        ]

    def describe(self, state: State, move: Move) -> StepDescription:
        return StepDescription("stuttering") if move.key is None else self._given_steps.describe(cast("Key", move.key))

    def explain_stuck(self, state: State) -> list[str]:
        return []

    def shaped(self, trace: Trace, states: Sequence[State]) -> Trace:
        return trace

    def idle_parts(self, keys: Collection[Hashable]) -> Sequence[str]:
        return idle_actions(self.formula(Level.ACTION), set(map(self.action_of, keys)).__contains__)

    def translate_steps(self) -> Steps:
        """Does now what the first call of `moves` would."""
        return self._steps

    def action_of(self, key: Hashable) -> str:
        return self._steps.action_of(cast("Key", key))

    def meaning_of(self, test: Test) -> Closed | None:
        """The expression that one of this machine's tests evaluates. None for that of deadlock, which is false."""
        return self._evaluator.meanings.get(test)

    def is_action(self, closed: Closed) -> bool:
        return self._evaluator.is_action(closed)

    def sample_states(self, budget: int, starts: Iterable[State] = ()) -> Iterator[State]:
        """Distinct states reached from the initial ones and from `starts`, for about `budget` steps' worth of work."""

        def moves(state: State | None) -> Iterator[Move]:
            found = map(Move, self._solve(Level.STATE if state is None else Level.ACTION, state, self._dice))
            return found if state is None else map(partial(self._constrained, state), found)

        return sample_states(self._dice, moves, self.in_constraint, starts, budget)

    @cached_property
    def _numbers(self) -> list[int]:
        """The integers that the behaviour names, since a rare branch is usually taken at one of them."""
        parts = (part for level in (Level.STATE, Level.ACTION) for part in reachable(self.formula(level)))
        return sorted({part.value for part in parts if isinstance(part, Literal) and type(part.value) is int})

    @cached_property
    def _assumed(self) -> tuple[list[Fairness[Test]], list[Formula[Test]]]:
        return self._claims.assumed(self.specification.temporal, self._evaluator.test)

    @cached_property
    def _steps(self) -> Steps:
        return self._translated()

    @cached_property
    def _given_steps(self) -> Steps:
        return self._translated(is_given=True)

    @cached_property
    def _branch_steps(self) -> Steps:
        return self._translated(dice=self._branches)

    @cached_property
    def _given_branch_steps(self) -> Steps:
        return self._translated(is_given=True, dice=self._branches)

    def _translated(self, is_given: bool = False, dice: Dice | None = None) -> Steps:
        return Steps(self._actions(Level.ACTION, is_given, dice), self.formula(Level.ACTION))

    def _actions(self, level: Level, is_given: bool, dice: Dice | None) -> Actions:
        translator, witnesses = self._evaluator.translator, self.witnesses if is_given else None
        return Actions(translator, level, is_given, dice=dice, variables=len(self._slots), witnesses=witnesses)

    def formula(self, level: Level) -> Expr:
        """The initial predicate or the next-state relation. A module without them has no behaviour."""
        expr = self.specification.initial if level is Level.STATE else self.specification.next
        return expr or Literal(Location(self.specification.sources[0], 1), Level.CONSTANT, FALSE)

    def _search(self, level: Level, is_given: bool = False, dice: Dice | None = None) -> _Search:
        actions = self._actions(level, is_given, dice)
        if actions not in self._searches:
            out = actions.translator.out
            with out.function("s", "t", home=out.top_level()) as name:
                actions.solutions(self.formula(level), Scope())
            self._searches[actions] = out.load(name)
        return self._searches[actions]

    def _solve(
        self,
        level: Level,
        state: State | None = None,
        dice: Dice | None = None,
        known: Mapping[int, Value] | None = None,
    ) -> Iterator[State]:
        """The initial states, or the successors of a state without the names of their actions."""
        assigned = Partial(known.items() if known else ())
        try:
            search = self._search(level, dice=dice)
            for _ in search(assigned, Partial()) if state is None else search(state, assigned):
                if len(assigned) < len(self._slots):
                    formula = self.formula(level)
                    raise EvaluationError(f"{formula.text} {self._missing(assigned)}", formula.location)
                yield tuple(map(assigned.get, self._slots))
        except FAILURES as error:
            raise self._evaluator.explained(error) from None

    def _missing(self, state: Partial) -> str:
        names = (variable.name for variable in self.specification.variables if variable.index not in state)
        return f"gives no value to {', '.join(names)}"

    def _constrained(self, state: State, move: Move) -> Move:
        return move._replace(allowed=all(test(state, move) for test in self._action_constraints))
