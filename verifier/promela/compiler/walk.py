"""Turns the moves of a compiled run into a path of the interpreter, with all that the compiler left out."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from contextlib import suppress

from verifier.core.errors import EvaluationError, InternalFault, Unsupported
from verifier.core.model import Path, State
from verifier.promela.interpreter import PromelaMachine

MAX_LAPS = 70_000  # of a lasso's loop, until the data that was left out repeats too

Steps = Sequence[Sequence[Hashable]]  # the keys of each step's moves; None is stuttering


class Walk:
    def __init__(self, machine: PromelaMachine, first: State, has_removals: bool) -> None:
        self._machine, self._has_removals = machine, has_removals
        self._states = [first]
        self._keys: list[Hashable] = []

    def path(self, steps: Steps, loop: int | None) -> Path:
        try:
            self._play(steps[:loop])
            if loop is None:
                self._remove_the_finished()
                return Path(self._states, self._keys)
            starts: dict[State, int] = {}
            while self._states[-1] not in starts:
                if len(starts) > MAX_LAPS:
                    raise Unsupported("a counterexample was found, but its loop is too long to replay")
                starts[self._states[-1]] = len(self._keys)
                self._play(steps[loop:])
            return Path(self._states[:-1], self._keys, starts[self._states[-1]])
        except EvaluationError as error:
            raise InternalFault(f"a counterexample does not replay: {error}") from error

    def _play(self, steps: Steps) -> None:
        for key in (key for step in steps for key in step):
            if key is None or not self._take(key):
                self._remove_the_finished()
                if key is None:
                    self._keys.append(None)
                    self._states.append(self._states[-1])
                elif not self._take(key):
                    raise InternalFault(f"a counterexample does not replay: move {len(self._states)} is not executable")

    def _take(self, key: Hashable) -> bool:
        move = self._machine.take(self._states[-1], key)
        if move is not None:
            self._keys.append(key)
            self._states.append(move.state)
        return move is not None

    def _remove_the_finished(self) -> None:
        """Where nothing else can happen. Until then a run is not stuck, and `timeout` is false."""
        with suppress(EvaluationError):  # replay reports an undefined step
            while not self._has_removals:
                removal = (len(self._machine.snapshot(self._states[-1]).processes) - 1, None)
                if [move.key for move in self._machine.moves(self._states[-1])] != [removal]:
                    return
                self._take(removal)
