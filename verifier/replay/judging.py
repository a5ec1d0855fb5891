"""The model's properties along a run that fits a trace. A failure there is a counterexample like any other."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from typing import Any, cast

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.limits import Budget
from verifier.core.model import Machine, Move, Path, State
from verifier.core.properties import GoalKind
from verifier.core.results import Result, Trace, Verdict
from verifier.engines.explicit.watch import Watch
from verifier.proof.replay import NotConfirmed, Replay, Satisfied
from verifier.replay.guides import MAX_OPTIONS
from verifier.replay.search import Found

ENGINE = "replay"


class _Along:
    """A machine whose steps along one run are known. It has no constraints, since those only bound a search."""

    def __init__(self, machine: Machine, moves: Sequence[Move]) -> None:
        self._machine = machine
        self._known: dict[tuple[State, State], dict[Move, None]] = {}
        for before, move in pairwise(moves):
            self._known.setdefault((before.state, move.state), {})[Move(move.state, move.key)] = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._machine, name)

    def is_initial(self, state: State) -> bool:
        return True

    def in_constraint(self, state: State) -> bool:
        return True

    def moves_between(self, state: State, successor: State, hints: Collection[Any] | None = None) -> Iterator[Move]:
        return iter(self._known[state, successor])


class Judge:
    def __init__(self, machine: Machine, names: Sequence[str], found: Found, budget: Budget) -> None:
        self._machine = cast("Machine", _Along(machine, found.moves))
        self._moves, self._loop, self._budget = found.moves, found.loop, budget
        self._failed: dict[str, Result] = {}
        self.unchecked: dict[str, str] = {}
        self._watch = Watch(self._machine, names, ENGINE, self._take, self._take)
        self.unchecked |= {str(name): "it speaks of a whole search" for name in self._watch.awaits_end}
        self.trace = Trace(())
        if found.moves:
            self._test_steps()
            self._test_end()
            self._test_temporal()
            self.trace = self._shown()
        self.results = [self._failed[name] for name in names if name in self._failed]
        passed = (name for name in names if name not in self._failed and name not in self.unchecked)
        self.checked = list(passed) if found.moves else []

    def _take(self, result: Result) -> None:
        if result.verdict is Verdict.UNKNOWN:
            self.unchecked[str(result.name)] = result.reason
        else:
            self._failed[str(result.name)] = result

    def _path(self, length: int | None = None) -> Path:
        moves = self._moves[:length]
        return Path([move.state for move in moves], [move.key for move in moves[1:]])

    def _test_steps(self) -> None:
        self._watch.check(GoalKind.INITIAL, self._moves[0].state, None, partial(self._path, 1))
        for index, move in enumerate(self._moves):
            self._budget.seconds_left()
            if move.key is not None:
                self._watch.check(GoalKind.STEP, self._moves[index - 1].state, move, partial(self._path, index + 1))
            self._watch.check(GoalKind.INVARIANT, move.state, None, partial(self._path, index + 1))

    def _test_end(self) -> None:
        """A counterexample to deadlock, or to an undefined step, stops just before what it shows."""
        end = self._moves[-1].state
        with suppress(Unsupported):
            try:
                is_stuck = not list(islice(self._machine.moves(end), MAX_OPTIONS))
            except EvaluationError:
                self._watch.fail_all(Replay(self._machine, self._path()).cannot_evaluate_step())
                return
            if is_stuck:
                self._watch.check(GoalKind.DEADLOCK, end, None, self._path)

    def _test_temporal(self) -> None:
        path = self._path()
        if self._loop is not None:
            path = Path(path.states[:-1], path.keys, self._loop)
        for name, claim in list(self._watch.open.items()):
            try:
                if claim.of_kind(GoalKind.TEMPORAL):
                    self._budget.seconds_left()
                    self._watch.refute(name, GoalKind.TEMPORAL, path)
            except Unsupported as problem:
                self._watch.give_up(name, problem)
            except NotConfirmed as problem:
                if not isinstance(problem, Satisfied) and str(name) not in self._failed:
                    self.unchecked[str(name)] = problem.why

    def _shown(self) -> Trace:
        trace = Replay(self._machine, self._path()).as_run().trace
        return trace if self._loop is None else trace.closed(self._loop)
