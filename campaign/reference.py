"""What is true of a small model, by brute force on the interpreter's graph. No engine has a part in it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from math import inf
from typing import NamedTuple

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.model import Machine, Move, State, Test
from verifier.core.properties import Connective, Formula, Goal, GoalKind
from verifier.core.system import Stuttering
from verifier.proof.lasso import Lasso, first_end

MOST_STATES = 3000
MOST_RUNS = 400  # that are tried as the start of a lasso, shortest first


class Nearest(NamedTuple):
    """The fewest steps to each kind of failure."""

    violation: float = inf
    error: float = inf


class Reference:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._met: dict[State, int] = {}  # with the steps to each; those outside a constraint too
        self._inside: dict[State, int] = {}
        self._moves: dict[State, list[Move]] = {}
        self._undefined: set[State] = set()
        self.undefined_at = inf  # the fewest steps to a state from which a step is undefined
        try:
            self._initial = list(islice(machine.initial_states(), MOST_STATES + 1))
        except EvaluationError:
            self._initial, self.undefined_at = [], 0
        level, depth = [Move(state) for state in self._initial], 0
        while level:
            entered = [move.state for move in level if self._enters(move, depth)]
            level, depth = [move for state in entered for move in self._expand(state, depth)], depth + 1
        self._visible = {state for state in self._inside if machine.is_visible(state)}
        self.states = len(self._visible) if self.undefined_at == inf else None
        self.is_all_visible = len(self._visible) == len(self._inside)

    @property
    def inside(self) -> Collection[State]:
        """The reachable states that are inside the constraints."""
        return self._inside.keys()

    def _enters(self, move: Move, depth: int) -> bool:
        self._met.setdefault(move.state, depth)
        if len(self._met) > MOST_STATES:
            raise Unsupported(f"it has more than {MOST_STATES} states")
        try:
            if move.state in self._inside or not (move.allowed and self._machine.in_constraint(move.state)):
                return False
        except EvaluationError:
            self.undefined_at = min(self.undefined_at, depth)
            return False
        self._inside[move.state] = depth
        return True

    def _expand(self, state: State, depth: int) -> list[Move]:
        try:
            self._moves[state] = list(self._machine.moves(state))
        except EvaluationError:
            self._moves[state] = list(self._machine.defined_moves(state))
            self._undefined.add(state)
            self.undefined_at = min(self.undefined_at, depth)
        return self._moves[state]

    def is_temporal(self, name: str) -> bool:
        return any(goal.kind is GoalKind.TEMPORAL for goal in self._machine.claim(name).goals)

    def nearest(self, name: str) -> Nearest:
        """Of the goals that are not temporal."""
        claim = self._machine.claim(name)
        violation, error = (self.undefined_at, inf) if claim.errors_violate else (inf, self.undefined_at)
        for kind in GoalKind:
            tests = [goal.test for goal in claim.goals if goal.kind is kind is not GoalKind.TEMPORAL]
            for depth, state, move in self._places(kind) if tests else ():
                try:
                    if not all(test(state, move) for test in tests):
                        violation = min(violation, depth)
                except EvaluationError:
                    error = min(error, depth)
        return Nearest(violation, error)

    def _places(self, kind: GoalKind) -> list[tuple[int, State, Move | None]]:
        """Where the goals of this kind must be true."""
        inside, moves = self._inside.items(), self._moves
        match kind:
            case GoalKind.INITIAL:
                return [(0, state, None) for state in self._initial]
            case GoalKind.INVARIANT:
                return [(depth, state, None) for state, depth in self._met.items()]
            case GoalKind.STEP:
                return [(depth + 1, state, move) for state, depth in inside for move in moves[state]]
            case _:
                return [(depth, state, None) for state, depth in inside if self._is_stuck(state)]

    def _is_stuck(self, state: State) -> bool:
        return not self._moves[state] and state not in self._undefined

    def shortest_lasso(self, name: str, below: float) -> float:
        """The steps of a fair lasso with fewer than `below` that breaks the property, or `inf` if none is found.

        The step that closes the loop is free. A run on which a never claim ends counts too.
        """
        machine = self._machine
        goals: Sequence[Goal[Test]] = machine.claim(name).goals
        formulas = [goal.formula.translated(cache) for goal in goals if goal.kind is GoalKind.TEMPORAL]
        assumed = [formula.translated(cache) for formula in machine.assumed_formulas()]
        fairness = [replace(f, enabled=cache(f.enabled), taken=cache(f.taken)) for f in machine.fairness()]
        tests = [test for each in (*formulas, *assumed, *(f.formula() for f in fairness)) for test in each.atoms()]
        for states, moves in islice(self._runs(), MOST_RUNS):
            if len(moves) >= below:
                break
            with suppress(EvaluationError):
                if any(self._ends(formula, states) for formula in formulas):
                    return len(moves)
                for closing, lasso in self._lassos(states, moves):
                    if not self._is_defined(tests, states, [*moves, closing]):
                        continue
                    counts = all(map(lasso.is_fair, fairness)) and all(map(lasso.satisfies, assumed))
                    if counts and not all(map(lasso.satisfies, formulas)):
                        return len(moves)
        return inf

    def _is_defined(self, tests: Sequence[Test], states: Sequence[State], moves: Sequence[Move]) -> bool:
        """Every atom must be, all along a counterexample, even where its value does not matter."""
        try:
            for state, move in zip(states, moves, strict=True):
                for test in tests if state in self._visible else ():
                    test(state, move)
        except EvaluationError:
            return False
        return True

    def _ends(self, formula: Formula[Test], states: Sequence[State]) -> bool:
        seen = [state for state in states if state in self._visible]
        return formula.connective is Connective.NEVER and first_end(formula, seen) is not None

    def _onward(self, state: State) -> list[Move]:
        may_stutter = self._machine.stuttering is Stuttering.ALWAYS or self._is_stuck(state)
        moves = [move for move in self._moves[state] if move.allowed and move.state in self._inside]
        return [*moves, Move(state)] if may_stutter else moves

    def _runs(self) -> Iterator[tuple[list[State], list[Move]]]:
        runs: list[tuple[list[State], list[Move]]] = [([state], []) for state in self._initial if state in self._inside]
        for states, moves in runs:  # the list grows as it is read
            yield states, moves
            runs += [([*states, move.state], [*moves, move]) for move in self._onward(states[-1])]

    def _lassos(self, states: Sequence[State], moves: Sequence[Move]) -> Iterator[tuple[Move, Lasso]]:
        visible = [state in self._visible for state in states]
        for closing in self._onward(states[-1]):
            for loop, state in enumerate(states):
                if state == closing.state and any(visible[loop:]):
                    yield closing, Lasso(states, [*moves, closing], loop, visible)
