"""Random runs in machine code, with the interpreter for each step that machine code cannot take."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NoReturn

from verifier.core.model import Move, Path, State
from verifier.core.properties import GoalKind
from verifier.engines.enumeration import walking
from verifier.engines.enumeration.paths import path_along
from verifier.engines.enumeration.program import Program
from verifier.engines.enumeration.shortening import shortened
from verifier.engines.enumeration.starts import MOST_LISTED, InitialRows
from verifier.engines.enumeration.storing import Dive
from verifier.engines.enumeration.walking import Walk
from verifier.kernel.threads import HEAP_FULL, NARROW, UNSURE

_SLICE = 4096  # steps between returns to Python
_ENDLESS = 1 << 62


class Failing(Exception):
    """The interpreter finds fault with the last state of the path, or with a step from it."""

    def __init__(self, path: Path) -> None:
        self.path = path


class _Faulted(Exception):
    pass


def _fault(*_: object) -> NoReturn:
    """Stands for a path, which an examination asks for only when it has something to report."""
    raise _Faulted


class Runs:
    """Runs of up to `most_steps` steps. Raises Failing, or EvaluationError if the initial states are undefined."""

    def __init__(self, program: Program, most_steps: int) -> None:
        program.begin()
        self._program, memory = program, program.runtime.memory
        self._dice = memory.new(Dive)
        self._walk = memory.new(Walk, rules=program.rules, dice=self._dice, most_steps=min(most_steps, _ENDLESS))
        rows = memory.reserved()
        self._walk.set(rows=rows.address, rows_end=rows.end)
        self._starts: list[bytes] = []
        self._first_seed = 0
        self._initial = InitialRows(program, self._admits)

    @property
    def count(self) -> int:
        """How many runs the last `take` has begun."""
        return self._walk.seed - self._first_seed + self._walk.is_midway

    @property
    def steps(self) -> int:
        """How many steps those runs have taken."""
        return self._walk.steps + self._walk.length * self._walk.is_midway

    def take(self, count: int, random: Random) -> Iterator[None]:
        """Takes the runs, if there is a state to begin in, and yields often on the way."""
        walk = self._walk
        self._first_seed = random.getrandbits(48)
        walk.set(seed=self._first_seed, is_midway=False, steps=0)
        self._starts = self._initial.some(min(count, MOST_LISTED), random)
        self._lay_out(max(map(len, self._starts), default=0))
        while self._starts and walk.seed < self._first_seed + count:
            self._go_on(self._first_seed + count, random)
            yield

    def onward(self, start: State, steps: int, random: Random) -> Iterator[State]:
        """The states of one run from a state inside the constraint, after that one."""
        program, walk, seed = self._program, self._walk, random.getrandbits(48)
        if len(row := program.row_of(start)) > program.width:
            program.widen(len(row))
        self._put(0, row)
        walk.set(seed=seed, is_midway=True, length=0, most_steps=steps)
        self._dice.set(seed=seed, random=random.getrandbits(62))
        while walk.is_midway:
            self._go_on(seed + 1, random)
        return map(program.native.decoded, self._rows()[1:])

    def _go_on(self, last_seed: int, random: Random) -> None:
        program = self._program
        why = program.runtime.attempt(walking.walk_until, self._walk, last_seed, _SLICE)
        if why == HEAP_FULL:
            program.runtime.make_room()
        elif why == NARROW:
            self._lay_out(program.runtime.own.wanted)
        elif why:
            assert why == UNSURE
            self._take_over(random)

    def last_path(self) -> Path:
        return path_along(self._program, self._rows())

    def _rows(self) -> list[bytes]:
        return [self._row(index) for index in range(self._walk.length + 1)]

    def _row(self, index: int) -> bytes:
        width = self._program.width
        return ctypes.string_at(self._walk.rows + index * width, width)

    def _put(self, index: int, row: bytes) -> None:
        walk, width = self._walk, self._program.width
        if walk.rows + (index + 1) * width > walk.rows_end:
            raise MemoryError
        ctypes.memmove(walk.rows + index * width, row.ljust(width, b"\0"), width)

    def _lay_out(self, least_width: int) -> None:
        """Writes the starts and the run in hand in rows that are at least this wide."""
        program, rows = self._program, self._rows() if self._walk.is_midway else []
        program.widen(max(program.width, least_width))
        starts = b"".join(row.ljust(program.width, b"\0") for row in self._starts)
        self._walk.set(starts=program.runtime.memory.holding(starts), start_count=len(self._starts))
        for index, row in enumerate(rows):
            self._put(index, row)

    def _admits(self, state: State) -> bool:
        try:
            self._program.watch.check(GoalKind.INITIAL, state, None, _fault)
            return self._program.examination.admits(Move(state), _fault)
        except _Faulted:
            raise Failing(Path([state], [])) from None

    def _onward(self, row: bytes) -> list[State]:
        """The states that a run may go on to. Raises _Faulted."""
        examination, state = self._program.examination, self._program.native.decoded(row)
        moves, _ = examination.moves(state, _fault)
        return [move.state for move in moves if examination.admits(move, _fault) and move.state != state]

    def _take_over(self, random: Random) -> None:
        program, walk = self._program, self._walk
        try:
            onward = self._onward(self._row(walk.length))
        except _Faulted:
            raise Failing(path_along(program, self._shortened())) from None
        program.refresh()
        if not onward:
            program.runtime.call(walking.end_run, walk)
            return
        row = program.row_of(random.choice(onward))
        if len(row) > program.width:
            self._lay_out(len(row))
        self._put(walk.length + 1, row)
        walk.length += 1

    def _shortened(self) -> list[bytes]:
        """A shorter run may end where machine code merely cannot go on, and is then of no use."""
        rows = self._rows()
        shorter = shortened(self._program, rows)
        with suppress(_Faulted):
            self._onward(shorter[-1])
            return rows
        return shorter
