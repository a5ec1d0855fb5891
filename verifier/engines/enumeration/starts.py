"""Where random runs and dives begin, for a search that cannot afford to list every initial state."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from random import Random

from verifier.core.errors import Unsupported
from verifier.core.model import State
from verifier.engines.enumeration.program import Program

MOST_LISTED = 1000


class InitialRows:
    """A few initial states are listed once, and of many some are drawn each time. Raises EvaluationError.

    The interpreter does both, since machine code can only list them all and cannot be stopped meanwhile.
    """

    def __init__(self, program: Program, admits: Callable[[State], bool]) -> None:
        """`admits` tests a state, and returns whether it is inside the constraint."""
        self._program, self._admits, self._are_all_listed = program, admits, False
        first: list[State] = []
        with suppress(Unsupported):
            first = list(islice(program.machine.initial_states(), MOST_LISTED + 1))
            self._are_all_listed = len(first) <= MOST_LISTED
        self._listed = self._rows(first)

    def some(self, most: int, random: Random) -> list[bytes]:
        """The rows of states inside the constraint. They may be wider than the program's."""
        drawn = [] if self._are_all_listed else self._rows(islice(self._draws(random), most))
        return drawn or random.sample(self._listed, min(most, len(self._listed)))

    def _draws(self, random: Random) -> Iterator[State]:
        while (state := next(self._program.machine.random_initial_states(random), None)) is not None:
            yield state

    def _rows(self, states: Iterable[State]) -> list[bytes]:
        program, rows = self._program, []
        for state in states:
            program.job.budget.seconds_left()
            if self._admits(state):
                rows.append(program.row_of(state))
                program.initial_states[rows[-1].rstrip(b"\0")] = state
        program.refresh()
        return rows
