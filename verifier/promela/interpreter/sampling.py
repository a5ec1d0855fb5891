"""How a sample of a program's states chooses among its processes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from random import Random
from typing import Any

from verifier.core.model import Move, State
from verifier.core.sampling import MOVES_IN_WALK, Walks, sample

WALKS = Walks(work=7, steps=375)  # long enough for a protocol of several processes to finish
# How likely a walk is to stay with the process that moved last. Some ends need one process to run far ahead.
PERSISTENCE = (0.0, 0.5, 0.9, 0.99)


def sample_states(moves: Callable[[State], Iterable[Move]], starts: Iterable[State], work: int) -> Iterator[State]:
    """Distinct states, found by expanding at most `work` of them."""
    random, mover, steps = Random(0), None, 0

    def some_moves(state: State, count: int) -> tuple[list[Move], int]:
        nonlocal mover, steps
        options: list[Any] = list(moves(state))
        if count > MOVES_IN_WALK or not options:
            return options, 1
        if random.random() < PERSISTENCE[steps // WALKS.steps % len(PERSISTENCE)]:
            options = [move for move in options if move.key[0] == mover] or options
        mover, steps = random.choice(options).key[0], steps + 1
        if steps > WALKS.steps:  # at first a process takes the first of its options, which drives counters far
            random.shuffle(options)
        return sorted(options, key=lambda move: move.key[0] != mover), 1

    return sample(starts, some_moves, work, WALKS, lambda state: True)
