"""Depth-first searches and random walks, which meet the bugs that lie too deep for a search by levels.

One goes on for ever in a fixed order, in which the last process moves first, as in SPIN. The others are random, and
start afresh after numbers of states that follow Luby, Sinclair and Zuckerman (IPL 1993). None of them proves anything.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count, cycle
from random import Random
from time import monotonic

from verifier.engines.enumeration import racing, storing
from verifier.engines.enumeration.lassos import Lassos
from verifier.engines.enumeration.program import Program
from verifier.engines.enumeration.search import Search
from verifier.engines.enumeration.shortening import examine_shortened
from verifier.engines.enumeration.storing import BACKWARD, FORWARD, NO_PARENT, STORED
from verifier.kernel.successors import Step
from verifier.kernel.threads import NARROW

Starts = Callable[[Random], Sequence[bytes]]  # the rows of a few initial states inside the constraint


def _luby(index: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, ... from the index 1 on."""
    top = 1 << index.bit_length() - 1
    return top if index == 2 * top - 1 else _luby(index - top + 1)


class _Dive(Search):
    def __init__(self, program: Program, starts: Sequence[bytes], seed: int) -> None:
        super().__init__(program, is_large=False)
        self._stack = program.runtime.memory.reserved()
        bottom = self._stack.address + storing.Dive.SIZE
        self._dive = storing.Dive(self._stack.address).set(bottom=bottom, top=bottom, end=self._stack.end, seed=seed)
        self.recover(NARROW, 0, max(map(len, starts), default=0))
        self.stored_successors([self.states.add(row, NO_PARENT) for row in starts])
        self.initial_count, self.next_look = self.states.store.count, program.tuning.dive_states

    @property
    def is_finished(self) -> bool:
        return self._dive.top == self._dive.bottom

    def advance(self, budget: int) -> None:
        share, runtime = self.states.shares[0], self.program.runtime
        self.states.fit_width()
        why = 0 if self.is_finished else self._attempt(budget)
        runtime.call(storing.end_block, share)
        if why:
            self.recover(why, share.current, runtime.own.wanted)

    def _attempt(self, budget: int) -> int:
        return self.program.runtime.attempt(storing.descend_by, self.states.shares[0], self._dive, budget)

    def take_over(self, number: int) -> None:
        examine_shortened(self.program, self.states.rows_to(number))
        self.program.examination.require_open()
        super().take_over(number)

    def stored_successors(self, numbers: Sequence[int]) -> None:
        for number in numbers:
            self.program.runtime.call(storing.postpone, self._dive, number)

    def close(self) -> None:
        self.states.close()
        self.program.runtime.memory.release(self._stack)


class _Walks(_Dive):
    """Walks that never back up, so that they try far more orders than a dive. They share one graph, for its lassos."""

    def __init__(self, program: Program, starts: Sequence[bytes], seed: int, races: racing.Races) -> None:
        self._random, self._races = Random(seed), races
        super().__init__(program, starts, self._random.getrandbits(48))
        races.starts = self.initial_count

    def _attempt(self, budget: int) -> int:
        return self.program.runtime.attempt(racing.walk_by, self.states.shares[0], self._dive, self._races, budget)

    def stored_successors(self, numbers: Sequence[int]) -> None:
        self._races.waiting_end = self._races.waiting
        fresh = [number for number in numbers if self.states.mark(number) == STORED]
        super().stored_successors(self._random.sample(fresh, min(len(fresh), 1)))


_Kind = Callable[[Program, Sequence[bytes], int], _Dive]


class Dives:
    """Close it to free its memory."""

    def __init__(self, program: Program, lassos: Lassos, starts: Starts) -> None:
        self._program, self._lassos, self._starts = program, lassos, starts
        memory = program.runtime.memory
        races = memory.new(racing.Races, is_racing=memory.block(program.native.parts))
        races.waiting = memory.block(racing.MOST_WAITING * Step.SIZE)
        kinds: list[_Kind] = [_Dive, partial(_Walks, races=races)]
        self._random, self._seeds = Random(0), {kind: count(BACKWARD) for kind in kinds}
        self._ordered: _Dive | None = None
        self._passing: dict[_Kind, _Dive] = {}
        self._turns, self._budget = cycle([None, *self._seeds]), program.tuning.fixed_round or 16
        self.seconds = 0.0

    def advance(self) -> None:
        """Searches for a small part of a round."""
        program, started = self._program, monotonic()
        with program.job.budget.statistics.phase("dives"):
            self._ordered = self._ordered or _Dive(program, self._starts(self._random), FORWARD)
            if (kind := next(self._turns)) or self._ordered.is_finished:
                self._advance_at_random(kind or _Dive)
            else:
                self._advance(self._ordered, self._budget)
        self.seconds += monotonic() - started

    def _advance_at_random(self, kind: _Kind) -> None:
        if kind not in self._passing:
            seed = next(self._seeds[kind])
            self._passing[kind] = kind(self._program, self._starts(self._random), seed)
            self._passing[kind].next_look *= _luby(seed)
            self._program.job.budget.statistics.count("dives")
        dive = self._passing[kind]
        length = dive.next_look  # it ends with its first look for lassos
        self._advance(dive, min(self._budget, length - dive.states.total("expanded")))
        if dive.is_finished or dive.states.total("expanded") >= length:
            self._passing.pop(kind).close()

    def _advance(self, dive: _Dive, budget: int) -> None:
        started, tuning = monotonic(), self._program.tuning
        dive.advance(budget)
        if budget == self._budget and not tuning.fixed_round:
            is_quick = monotonic() - started < tuning.round_seconds / 10
            self._budget = 2 * budget if is_quick and not dive.is_finished else max(budget // 2, 1)
        if dive.is_finished or dive.states.total("expanded") >= dive.next_look:
            dive.next_look *= tuning.look_growth
            self._lassos.refute(dive.states, dive.initial_count, is_winding=True)
            self._program.refresh()

    def close(self) -> None:
        for dive in filter(None, (self._ordered, *self._passing.values())):
            dive.close()
