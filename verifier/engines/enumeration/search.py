"""What every order of search does where machine code fails: it makes room, or lets the interpreter take over."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial

from verifier.core.model import Move, Path
from verifier.engines.enumeration.paths import path_along
from verifier.engines.enumeration.program import Abandoned, Program
from verifier.engines.enumeration.states import States
from verifier.engines.enumeration.storing import STORED
from verifier.engines.explicit.watch import PathTo
from verifier.kernel.runtime import Trouble
from verifier.kernel.threads import ASYMMETRIC, HEAP_FULL, NARROW, STORE_FULL, UNSURE

# A state may fail only for a property that the interpreter then decides, or for a warning that it then gives. While
# symmetry is being proved, machine code gets this many more tries, since the interpreter's steps prove nothing.
_RETRIES = 6
_SMALL_STORE = 50_000  # states; a larger one is widened by more than it needs, so that it is seldom moved


def examine(program: Program, row: bytes, path_to: PathTo) -> None:
    """Lets the interpreter test a state's steps and successors."""
    for move in program.examination.moves(program.native.decoded(row), path_to)[0]:
        program.examination.admits(move, partial(path_to, move))


class Search:
    def __init__(self, program: Program, is_large: bool) -> None:
        self.program, self.states = program, States(program, is_large)
        self.initial_count = 0
        self._tries: Counter[int] = Counter()

    def recover(self, why: int, number: int, wanted: int) -> None:
        """Deals with a failure in this state, after which the search can go on. `wanted` is that thread's."""
        program = self.program
        program.require_sound_merging()
        if why == STORE_FULL:
            self.states.make_room()
        elif why == HEAP_FULL:
            program.runtime.make_room()
        elif why == NARROW:
            is_small = self.states.store.count < _SMALL_STORE
            program.widen(max(program.width, wanted if is_small else wanted + wanted // 4))
            if program.rules.key and program.row_bytes != self.states.store.row_bytes:
                raise Abandoned  # the keys have become wider too
            self.states.fit_width()
        elif why == ASYMMETRIC:
            self.lose_symmetry()
        elif self.states.mark(number) == STORED:
            assert why == UNSURE
            self.take_over(number)
        program.examination.require_open()
        program.refresh()

    def lose_symmetry(self) -> None:
        if reduction := self.program.rules.permutations and self.program.reduction:
            self.program.lose_symmetry()
            if not reduction.is_asked:
                raise Abandoned

    def take_over(self, number: int) -> None:
        self.program.job.budget.statistics.count("interpreted states")
        path_to = partial(self._path_to, number)
        if self.program.rules.permutations:
            self._tries[number] += 1
            if self._tries[number] <= _RETRIES:
                examine(self.program, self.states.row(number), path_to)
                return
            self.lose_symmetry()
        try:
            self.stored_successors(self._expand(number, path_to))
        except Trouble as trouble:
            if trouble.why != NARROW:  # a key is undefined
                raise Abandoned from None
            self.recover(NARROW, number, self.program.runtime.own.wanted)
            return
        self.states.is_whole = False
        self.program.refresh()
        # Assumptions about channels are checked only in the states that machine code can expand.
        is_unchecked = self.program.native.is_visible and self.program.successors(self.states.row(number)) is None
        if is_unchecked and self.program.native.takes_back(everything=True):
            raise Abandoned
        self.states.is_whole = True

    def stored_successors(self, numbers: Sequence[int]) -> None:
        """Is told the successors of a state that the interpreter has expanded."""

    def _path_to(self, number: int, *beyond: Move) -> Path:
        return path_along(self.program, self.states.rows_to(number), *beyond)

    def _expand(self, number: int, path_to: PathTo) -> list[int]:
        program, states, machine = self.program, self.states, self.program.machine
        state = program.native.decoded(states.row(number))
        moves, stuttering = program.examination.moves(state, path_to)
        edges = [(move, number) for move in stuttering]
        for move in moves:
            row = program.row_of(move.state)
            target = states.number_of(row)
            if target is None and program.examination.admits(move, partial(path_to, move)):
                target = states.add(row, number)
            if target is not None and move.allowed:
                edges.append((move, target))
        targets = [target for _, target in edges]
        if program.rules.label_bytes:
            program.labelling.label(state, machine.is_visible(state), [move for move, _ in edges], path_to)
            if program.labelling.open_names():
                visible = [machine.is_visible(move.state) for move, _ in edges]
                states.add_edges(number, targets, program.layout.taken_out(machine.is_visible(state), visible))
        states.finish(number, [part for move in moves for part in program.native.parts_of(move.key)])
        return targets
