"""A repeatable sample of the reachable states."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from random import Random

from verifier.core.errors import EvaluationError
from verifier.core.model import Move, State

BREADTH_FIRST_SHARE = 4  # one step in this many
PATIENCE = 200  # a walk ends after this many steps with no new state
LONGEST_WALK_SHARE = 4  # no walk uses more than one step in this many
# How likely a walk is to stay with the process that moved last. Some ends need one process to run far ahead.
PERSISTENCE = (0.0, 0.5, 0.9, 0.99)


def sample_states(moves: Callable[[State], list[Move]], starts: Sequence[State], budget: int) -> Iterator[State]:
    """Distinct states, found by expanding at most `budget`. One whose moves are undefined is not gone past."""
    seen = dict.fromkeys(starts)
    yield from list(seen)

    def expand(state: State) -> tuple[list[Move], list[State]]:
        try:
            options = moves(state)
        except EvaluationError:
            return [], []
        new = list(dict.fromkeys(move.state for move in options if move.state not in seen))
        seen.update(dict.fromkeys(new))
        return options, new

    frontier = deque(seen)
    left = budget
    while frontier and left > budget - budget // BREADTH_FIRST_SHARE:
        left -= 1
        _, new = expand(frontier.popleft())
        frontier += new
        yield from new

    random = Random(0)
    while frontier and left > 0:
        state = random.choice(starts if random.random() < 0.5 else frontier)
        persistence, mover, idle = random.choice(PERSISTENCE), None, 0
        for _ in range(min(left, budget // LONGEST_WALK_SHARE + 1)):
            left -= 1
            options, new = expand(state)
            frontier += new
            yield from new
            idle = 0 if new else idle + 1
            if not options or idle > PATIENCE:
                break
            if random.random() < persistence:
                options = [move for move in options if _mover(move) == mover] or options
            move = random.choice(options)
            state, mover = move.state, _mover(move)


def _mover(move: Move) -> object:
    assert isinstance(move.key, tuple)
    return move.key[0]
