"""The interpreter of a model whose steps depend on chance, on registers, or on how far the search has got.

Such a model has a meaning only within one search. So each step and each test is evaluated once, when a search first
asks, and remembered. To the search and to the replay of its counterexamples, the model is then like any other.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from random import Random
from typing import Any, TypeVar

from verifier.core.errors import EvaluationError
from verifier.core.model import Move, State, Test
from verifier.core.properties import Census, GoalKind
from verifier.tla.hosting.machine import HostedMachine
from verifier.tla.hosting.preparation import Prepared
from verifier.tla.hosting.uses import effects
from verifier.tla.interpreter import TlaMachine
from verifier.tla.interpreter.evaluation import Closed, Evaluator
from verifier.tla.interpreter.host.operations import Effect
from verifier.tla.interpreter.translator import Translator
from verifier.tla.syntax import Variable

T = TypeVar("T")


class _Remembering(Evaluator):
    def __init__(self, variables: Sequence[Variable], translator: Translator, once: Callable[..., bool]) -> None:
        super().__init__(variables, translator)
        self._once = once

    def test(self, closed: Closed) -> Test:
        test, is_action = super().test(closed), self.is_action(closed)
        is_plain = not closed.scope.names and not effects(closed.expr)

        def remembered(state: State, move: Move | None) -> bool:
            if not (is_action and move):
                return self._once((test, state), test, state, None)
            if move.key is not None:  # a step goes up one level, even to a state that was met before
                move = Move((*move.state[:-1], state[-1] + 1), move.key)
            return test(state, move) if is_plain else self._once((test, state, move.state), test, state, move)

        return test if is_plain and not is_action else remembered


class OrderedMachine(HostedMachine):
    """Asking for the initial states begins a new search. The last variable is the level."""

    def __init__(self, prepared: Prepared) -> None:
        self._registers = dict(prepared.host.registers)  # as the assumptions left them
        self._answers: dict[Hashable, Any] = {}
        self._parents: dict[State, State | None] = {}
        self._first: dict[State, State] = {}  # by what tells states apart, the first that a search has met
        self._initial = self._generated = self._expanded = self._diameter = 0
        self._current: State | None = None  # the state that is being evaluated
        self._is_search = False  # and not a single run, in which each visit has a level of its own
        super().__init__(prepared)
        self.claim = cache(self.claim)  # type: ignore[method-assign]

    @cached_property
    def _with_registers(self) -> list[str]:
        """If a listed property writes a register, those that use one. A search tests them whatever it is asked."""
        specification = self.specification
        listed = dict.fromkeys([*specification.invariants, *specification.properties])
        used = {name: effects(specification.expression(name)) & (Effect.READ | Effect.WRITE) for name in listed}
        return [name for name in used if used[name]] if any(Effect.WRITE in each for each in used.values()) else []

    def _test_for_effect(self, kind: GoalKind, state: State, move: Move | None = None) -> None:
        for name in self._with_registers if self._is_search else ():
            with suppress(EvaluationError):  # it is remembered for a search that asks
                all(goal.test(state, move) for goal in self.claim(name).of_kind(kind))

    def _evaluator_of(self, translator: Translator) -> Evaluator:
        return _Remembering(self.specification.variables, translator, self._once)

    def initial_states(self) -> Iterator[State]:
        yield from self._begin(Random(0), is_search=True)

    def random_initial_states(self, random: Random) -> Iterator[State]:
        states = self._begin(random, is_search=False)
        return iter(random.sample(states, len(states)))

    def is_initial(self, state: State) -> bool:
        if not self._parents:
            self._begin(Random(0), is_search=False)
        return self._parents.get(state, state) is None

    def moves(self, state: State) -> Iterator[Move]:
        return iter(self._once(("moves", state), self._expand, state, TlaMachine.moves))

    def defined_moves(self, state: State) -> Iterator[Move]:
        return iter(self._once(("defined", state), self._expand, state, TlaMachine.defined_moves))

    def moves_between(self, state: State, successor: State, hints: Collection[Any] | None = None) -> Iterator[Move]:
        try:
            moves = self.moves(state)
        except EvaluationError:
            moves = self.defined_moves(state)
        return (move for move in moves if move.state == successor)

    def random_moves(self, state: State, random: Random) -> Iterator[Move]:
        moves = list(self.moves(state))
        return iter(random.sample(moves, len(moves)))

    def _begin(self, random: Random, is_search: bool) -> list[State]:
        host = self.host
        host.registers, host.draws.random, host.census = dict(self._registers), random, self._census
        host.states_so_far = self._run_so_far
        self._answers, self._first, self._is_search = {}, {}, is_search
        self._initial = self._generated = self._expanded = self._diameter = 0
        self._parents = dict.fromkeys(super().initial_states())
        for state in self._parents:
            self._test_for_effect(GoalKind.INVARIANT, self._met(state))
            self._test_for_effect(GoalKind.INITIAL, state)
        self._initial = len(self._first)
        return list(self._parents)

    def _expand(self, state: State, moves: Callable[[TlaMachine, State], Iterator[Move]]) -> list[Move]:
        self._expanded += moves is TlaMachine.moves
        found = []
        for successor, key, is_allowed in list(moves(self, state)):
            self._parents.setdefault(successor, state)
            found.append(Move(first := self._met(successor, is_allowed), key, is_allowed))
            if self._with_registers:
                self._test_for_effect(GoalKind.INVARIANT, first)
                self._test_for_effect(GoalKind.STEP, state, found[-1])
        return found

    def _met(self, state: State, is_allowed: bool = True) -> State:
        """The state that stands for this one, which differs at most in its level."""
        self._generated += 1
        try:
            if not (self._is_search and is_allowed and self.in_constraint(state)):
                return state
        except EvaluationError:  # the search asks again, and reports it
            return state
        identity = state if self.prepared.is_level_in_view else state[:-1]
        if identity not in self._first:
            self._first[identity], self._diameter = state, state[-1]
        return self._first[identity]

    def _census(self) -> Census:
        distinct = len(self._first)
        return Census(distinct, self._initial, self._generated, self._diameter, max(distinct - self._expanded, 0))

    def _once(self, key: Hashable, compute: Callable[[State, Any], T], state: State, argument: object) -> T:
        if (answer := self._answers.get(key)) is None:
            self._current = state
            try:
                answer = self._answers[key] = compute(state, argument)
            except EvaluationError as error:
                answer = self._answers[key] = error
        if type(answer) is EvaluationError:
            raise EvaluationError(answer.message, answer.location)
        return answer  # type: ignore[return-value]

    def _run_so_far(self) -> list[State]:
        states, state = [], self._current
        while state is not None:
            states.append(state)
            state = self._parents.get(state)
        return states[::-1]
