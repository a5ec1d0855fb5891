"""Breadth-first search, in rounds that all the threads share. A level is finished before the next is begun."""

from __future__ import annotations

from functools import partial
from time import monotonic

from verifier.core.model import State
from verifier.engines.enumeration import storing
from verifier.engines.enumeration.program import Abandoned, Program
from verifier.engines.enumeration.search import Search
from verifier.engines.enumeration.storing import NO_PARENT, Share
from verifier.kernel.language import Kernel
from verifier.kernel.runtime import Trouble
from verifier.kernel.threads import NARROW, UNSURE

_LARGEST_CHUNK = 256
_QUICK_LEVELS = 30  # a level is quick if this many of its size fit in a round
_CHUNKS_IN_A_SHARE = 16  # so that no thread waits long for another at the end of a round


class Breadth(Search):
    def __init__(self, program: Program) -> None:
        super().__init__(program, is_large=True)
        self.has_initial_state, self.distinct_initial = False, 0
        self.next_look = program.tuning.first_look  # for lassos, at so many expanded rows
        self._budget = program.tuning.fixed_round or 64  # rows for each thread in a round

    @property
    def is_finished(self) -> bool:
        return self.states.store.cursor == self.states.store.count

    @property
    def expanded_depth(self) -> int:
        """The last level that is expanded in full. The initial states are level 0."""
        store = self.states.store
        return store.depth - (store.cursor < store.level_end)

    def start(self) -> None:
        self.program.job.progress("0 states, listing the initial ones")
        if not (self.program.native.initial and self._start_natively()):
            self._start_by_interpreter()
        self.initial_count = self.states.store.level_end = self.states.store.count
        self.distinct_initial = self.states.total("stored")

    def _start_natively(self) -> bool:
        program, runtime, share = self.program, self.program.runtime, self.states.shares[0]
        if not program.list_initial_states():
            return False
        start, end = runtime.own.out_start, runtime.own.out
        self.has_initial_state, share.current = end > start, start
        with runtime.buffers_set_aside():
            while why := runtime.attempt(storing.admit, share, end):
                program.job.progress(f"{share.stored:,} states, of {(end - start) // program.stride:,} initial ones")
                if why == UNSURE:
                    self._admit(program.native.decoded(program.row_in(share.current)))
                    share.current += program.stride
                else:
                    self.recover(why, 0, 0)
                program.examination.keep_up()
        runtime.call(storing.end_block, share)
        return True

    def _start_by_interpreter(self) -> None:
        program = self.program
        for state in program.examination.initial_states(program.examination.keep_up):
            self.has_initial_state = True
            program.initial_states[program.row_of(state).rstrip(b"\0")] = state
            self._admit(state)

    def _admit(self, state: State) -> None:
        program = self.program
        is_inside = program.examination.admits_initial(state)
        program.examination.keep_up()
        program.refresh()
        row = program.row_of(state)
        if len(row) > program.width:
            self.recover(NARROW, 0, len(row))
        try:
            if program.rules.permutations and not program.passes(row):
                self.lose_symmetry()
            if is_inside:
                self.states.add(row, NO_PARENT)
        except Trouble:  # its key is undefined
            raise Abandoned from None

    def advance(self) -> None:
        """Searches for about one round's time."""
        program, store, started = self.program, self.states.store, monotonic()
        if store.cursor == store.level_end:
            program.examination.end_layer()
            program.examination.require_open()
            store.depth, store.level_end = store.depth + 1, store.count
        first, narrow = store.cursor, program.tuning.narrow_level
        narrow = narrow and max(narrow, self._budget // _QUICK_LEVELS)
        shares = self.states.shares[: program.job.cores() if store.level_end - first > narrow else 1]
        budget = self._budget * len(shares)
        store.set(stops=0, chunk=max(1, min(self._budget // _CHUNKS_IN_A_SHARE, _LARGEST_CHUNK)))
        if len(shares) > 1:
            store.until = min(first + budget, store.level_end)
            store.chunk = min(store.chunk, (store.until - first) // (len(shares) * 4) + 1)
            ends = program.runtime.together([partial(self._sweep, storing.sweep, share) for share in shares])
        else:
            widest = 0 if program.watch.withheld else narrow if program.job.most_cores > 1 else NO_PARENT
            ends = [self._sweep(storing.sweep_levels, shares[0], budget, widest)]
        failed = [(share, end) for share, end in zip(shares, ends, strict=True) if end[0]]
        store.cursor = min(store.cursor, store.until, *(share.resume for share, _ in failed))
        if (done := (store.cursor - first) // len(shares)) >= self._budget // 2 and not program.tuning.fixed_round:
            fitting = done * program.tuning.round_seconds / (monotonic() - started)
            self._budget = max(1, min(int(fitting), 4 * self._budget))
        for why, number, wanted in [(why, share.current, wanted) for share, (why, wanted) in failed]:
            self.recover(why, number, wanted)

    def _sweep(self, function: Kernel, share: Share, *arguments: int) -> tuple[int, int]:
        runtime = self.program.runtime
        return runtime.attempt(function, share, *arguments), runtime.own.wanted
