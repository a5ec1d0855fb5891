"""Stored rows as runs of the interpreter.

A row may lack values that nothing reads again, and a stored step may be many moves. So a run is played forward from
a true initial state.
"""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.errors import InternalFault, Unsupported
from verifier.core.model import MAX_UNROLLED_STEPS, Move, Path, State
from verifier.engines.enumeration.program import Program


class Follower:
    """A run of the interpreter under construction."""

    def __init__(self, program: Program, first: bytes) -> None:
        self._program = program
        known = program.initial_states.get(first.rstrip(b"\0"))
        self._states: list[State] = [program.native.decoded(first) if known is None else known]
        self._moves: list[Move] = []

    def go_to(self, row: bytes, missed: int = -1) -> None:
        """Takes a step to a row. It misses no conditions of fairness but those in the mask."""
        state, machine = self._states[-1], self._program.machine
        source = self._program.row_of(state)
        routes = self._program.routes(state, source, row)
        if source.rstrip(b"\0") == row.rstrip(b"\0") and self._may_stutter(source):
            routes = iter([[Move(state)]])
        for route in routes:
            sources = [state, *(move.state for move in route)]
            is_visible = machine.is_visible(state)
            if all(
                missed >> bit & 1
                or any(condition.taken(*step) for step in zip(sources, route, strict=False))
                or (is_visible and not condition.strong and not condition.enabled(state, None))
                for bit, condition in enumerate(self._program.labelling.fairness.conditions)
            ):
                self._take(route)
                return
        self._program.require_sound_merging()  # an end that has been shared since then explains it
        raise InternalFault("the interpreter disagrees: it cannot take a step that machine code has taken")

    def jump_to(self, row: bytes) -> None:
        """Leaves it to the replay to find the step."""
        self._take([Move(self._program.native.decoded(row))])

    def _may_stutter(self, row: bytes) -> bool:
        return bool(self._program.rules.always_stutters) or self._program.successors(row) == []

    def _take(self, moves: Sequence[Move]) -> None:
        self._moves += moves
        self._states += [move.state for move in moves]

    def go_like(self, state: State, move: Move) -> None:
        """Takes the move of another state that has the same row as the last."""
        if state != self._states[-1]:
            move = next(each for each in self._program.machine.defined_moves(self._states[-1]) if each.key == move.key)
        self._take([move])

    def path(self) -> Path:
        return Path(self._states, [move.key for move in self._moves])

    def lasso(self, cycle: Sequence[tuple[bytes, int]]) -> Path:
        """Goes round until the values that rows lack recur too. Raises Unsupported if that takes too long."""
        first = len(self._moves)
        starts = {self._states[-1]: first}
        for row, missed in cycle:
            self.go_to(row, missed)
        lap = list(zip(self._states[first:], self._moves[first:], strict=False))
        while self._states[-1] not in starts:
            if len(self._moves) > first + len(lap) + MAX_UNROLLED_STEPS:
                raise Unsupported("a counterexample was found, but its loop is too long to replay")
            starts[self._states[-1]] = len(self._moves)
            for state, move in lap:
                self.go_like(state, move)
        return Path(self._states[:-1], [move.key for move in self._moves], starts[self._states[-1]])


def followed(program: Program, rows: Sequence[bytes]) -> Follower:
    follower = Follower(program, rows[0])
    for row in rows[1:]:
        (follower.jump_to if program.native.is_literal else follower.go_to)(row)
    return follower


def path_along(program: Program, rows: Sequence[bytes], *beyond: Move) -> Path:
    """The run through the rows, and on through a move of the state that the last row decodes to."""
    follower = followed(program, rows)
    for move in beyond:
        follower.go_like(program.native.decoded(rows[-1]), move)
    return follower.path()
