"""A quick, repeatable sample of reachable states, from which the compilers guess ranges and inference guesses lemmas.

Breadth-first search covers the states near the start, and random walks between its steps reach the far ones. Work is
counted, never timed, so the same model always gives the same sample. No verdict rests on it.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from verifier.core.errors import LocatedError
from verifier.core.model import Move, State

MOVES_IN_SEARCH, MOVES_IN_WALK = 96, 2

# Takes a state and a number of moves. Returns moves chosen at random, and the work that finding them took.
Moves = Callable[[State, int], tuple[Sequence[Move], int]]


class Walks(NamedTuple):
    work: int  # that they get after each step of the breadth-first search
    steps: int  # after which a walk ends


def sample(
    roots: Iterable[State], moves: Moves, work: float, walks: Walks, is_explored: Callable[[State], bool]
) -> Iterator[State]:
    """Yields distinct states that follow from the roots, for about this much work."""
    is_inside: dict[State, bool] = {}  # for every state seen
    frontier: deque[State] = deque()

    def record(found: Iterable[Move]) -> Iterator[State]:
        for state, _, allowed in found:
            was_inside = is_inside.get(state)
            if not was_inside:
                try:
                    is_inside[state] = allowed and is_explored(state)
                except LocatedError:  # the engines report what is undefined
                    is_inside[state] = False
                if is_inside[state]:
                    frontier.append(state)
            if was_inside is None:
                yield state

    yield from record(map(Move, roots))
    walker, steps = None, 0
    while frontier and work > 0:
        found, spent = moves(frontier.popleft(), MOVES_IN_SEARCH)
        yield from record(found)
        work -= spent
        until = max(work - walks.work, 0)
        while work > until and (walker is not None or frontier):
            if walker is None:
                walker, steps = frontier[-1], 0
            found, spent = moves(walker, MOVES_IN_WALK)
            found = sorted((move for move in found if move.state != walker), key=lambda move: move.state in is_inside)
            yield from record(found)
            work, steps = work - spent, steps + 1
            onward = (move.state for move in found if is_inside[move.state])
            walker = next(onward, None) if steps < walks.steps else None
