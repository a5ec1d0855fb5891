"""One random run under the interpreter, with safety goals checked on the way. It can refute, but never prove."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from verifier.core.errors import EvaluationError
from verifier.core.limits import Budget, Exhausted
from verifier.core.model import Machine, Move, Path, State
from verifier.core.properties import GoalKind
from verifier.core.records import dataclass
from verifier.core.results import Name, Result, Trace, Verdict
from verifier.engines.explicit.watch import Watch
from verifier.proof.replay import Confirmed, Replay, replay_initial_error

ENGINE = "simulation"

MAX_CANDIDATES = 10_000  # the most moves tried for one step, in search of one inside the constraint


class Effort(NamedTuple):
    runs: int
    steps: int  # of all the runs together
    stopped: str | None = None  # why the limits allowed no more


@dataclass(frozen=True)
class Simulation:
    seed: int
    trace: Trace
    ending: str  # why the run ended
    failed: bool  # the run ends in a violation, or in something undefined
    results: Sequence[Result]  # for the properties that the run refutes, or that cannot be evaluated
    checked: Sequence[str]  # the other properties that were tested at each step
    unchecked: Sequence[str]  # the properties that no single finite run could refute, in whole or in part
    effort: Effort | None = None  # if many runs were asked for, of which `trace` is the failing one or else the first

    @property
    def exit_code(self) -> int:
        return int(self.failed)


class _Ended(Exception):
    pass


class Simulator:
    def __init__(self, machine: Machine, names: Sequence[Name], seed: int, budget: Budget) -> None:
        self._machine, self._seed, self._random, self._budget = machine, seed, Random(seed), budget
        self._results: list[Result] = []
        self._watch = Watch(machine, names, ENGINE, self._results.append, self._results.append)
        self._states: list[State] = []
        self._moves: list[Move] = []
        self._failure: Trace | None = None

    def run(self, steps: int) -> Simulation:
        return self._run(self._start, steps)

    def run_along(self, path: Path, steps: int) -> Simulation:
        """A run that begins as the path does. Unless that uses up the steps, every move from its end is tested."""
        return self._run(partial(self._follow, path, steps), steps)

    def run_into_undefined_start(self) -> Simulation:
        """For a model whose initial states cannot all be evaluated."""
        return self._run(self._fail_at_start, 0)

    def _run(self, begin: Callable[[], None], steps: int) -> Simulation:
        ending = "the step limit was reached"
        try:
            begin()
            while len(self._moves) < steps:
                self._step()
        except (_Ended, Exhausted) as reason:
            ending = str(reason)
        trace = self._failure or Trace(())
        if self._states and not self._failure:
            found = Replay(self._machine, self._path()).as_run()
            trace = found.trace
            if found.verdict is Verdict.ERROR:
                ending = str(self._undefined(found))
        kinds = {str(name): {goal.kind for goal in claim.goals} for name, claim in self._watch.open.items()}
        kinds = {name: each for name, each in kinds.items() if name not in self._watch.errors}
        checked = [name for name in kinds if kinds[name] and GoalKind.TEMPORAL not in kinds[name]]
        unchecked = [name for name in kinds if GoalKind.TEMPORAL in kinds[name] or name in self._watch.awaits_end]
        return Simulation(self._seed, trace, ending, self._failure is not None, self._results, checked, unchecked)

    def _start(self) -> None:
        machine, is_empty = self._machine, True
        try:
            for state in islice(
                chain(machine.random_initial_states(self._random), machine.initial_states()), MAX_CANDIDATES
            ):
                is_empty = False
                machine.is_initial(state)  # a random choice may have passed by a part that is undefined
                self._check(GoalKind.INITIAL, state, None, Move(state))
                if self._is_inside(Move(state)):
                    self._states.append(state)
                    return
        except EvaluationError:
            self._fail_at_start()
        raise _Ended(
            "the model has no initial state" if is_empty else "no initial state inside the constraint was found"
        )

    def _fail_at_start(self) -> None:
        raise self._undefined(replay_initial_error(self._machine, self._budget.seconds_left)) from None

    def _follow(self, path: Path, steps: int) -> None:
        first, last = path.states[0], path.states[-1]
        self._check(GoalKind.INITIAL, first, None, Move(first))
        self._is_inside(Move(first))
        self._states, self._moves = list(path.states), list(map(Move, path.states[1:], path.keys))
        if len(self._moves) < steps:
            for move in self._candidates(last):
                self._check(GoalKind.STEP, last, move, move)
                self._is_inside(move)

    def _step(self) -> None:
        state, is_stuck, is_cut_off = self._states[-1], True, False
        for move in islice(self._candidates(state), MAX_CANDIDATES):
            is_stuck = False
            self._check(GoalKind.STEP, state, move, move)
            if not self._is_inside(move):
                is_cut_off = True
            elif move.state != state:
                self._states.append(move.state)
                self._moves.append(move)
                return
        if is_stuck:
            self._check(GoalKind.DEADLOCK, state, None)
            raise _Ended("no step is possible")
        raise _Ended("no step inside the constraint was found" if is_cut_off else "no step changes the state")

    def _candidates(self, state: State) -> Iterator[Move]:
        """Yields random moves and then all the moves, since the random ones may miss some."""
        try:
            yield from self._machine.random_moves(state, self._random)
            yield from self._machine.moves(state)
        except EvaluationError:
            raise self._undefined(Replay(self._machine, self._path()).cannot_evaluate_step()) from None

    def _is_inside(self, move: Move) -> bool:
        self._check(GoalKind.INVARIANT, move.state, None, move)
        try:
            return move.allowed and self._machine.in_constraint(move.state)
        except EvaluationError:
            raise self._undefined(Replay(self._machine, self._path(move)).cannot_evaluate_step()) from None

    def _check(self, kind: GoalKind, state: State, move: Move | None, *last: Move) -> None:
        self._budget.seconds_left()
        self._watch.check(kind, state, move, partial(self._path, *last))
        for result in self._results:
            if result.trace:
                self._failure = result.trace
                raise _Ended(f"{result.name} {'is violated' if result.verdict is Verdict.VIOLATED else 'is undefined'}")

    def _undefined(self, found: Confirmed) -> _Ended:
        self._failure = found.trace
        self._watch.fail_all(found)
        return _Ended("the model evaluates something undefined")

    def _path(self, *last: Move) -> Path:
        states = [*self._states, *(move.state for move in last)]
        return Path(states, [move.key for move in (*self._moves, *last)][: len(states) - 1])
