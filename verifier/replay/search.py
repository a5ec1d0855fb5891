"""A depth-first search for a run that fits a trace, over pairs of a place in the trace and a state of the model.

A trace that gives every variable leaves one candidate at each place. A lasso must come back to a pair on the way, so
its loop is gone round several times if a variable that it omits takes that long to recur.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verifier.core.limits import Budget
from verifier.core.model import Move, State
from verifier.replay.guides import Guide, Target
from verifier.replay.reading import Recording

MAX_DETOURS = 200_000  # pairs visited beyond one for each place


class _Node(NamedTuple):
    parent: _Node | None
    move: Move  # the one that leads here
    depth: int  # the number of steps before it


class Found(NamedTuple):
    """A run that fits the whole trace, or else the longest that fits a beginning. Its first move is to its start."""

    moves: list[Move]
    loop: int | None = None  # the index of the state that the last move leads back to
    missed: Target | None = None  # what no move from its end fits
    place: int = 0  # of that entry in the trace
    doubt: str = ""  # why a run that fits may yet exist

    @property
    def end(self) -> State | None:
        return self.moves[-1].state if self.moves else None


def _moves_to(node: _Node | None) -> list[Move]:
    moves = []
    while node:
        moves.append(node.move)
        node = node.parent
    return moves[::-1]


def search(guide: Guide, recording: Recording, budget: Budget) -> Found:
    targets, loop = guide.targets, recording.loop
    doubts: list[str] = []

    def place_at(depth: int) -> int:
        return depth if loop is None or depth < loop else loop + (depth - loop) % (len(targets) - loop)

    def target_at(depth: int) -> Target:
        place = place_at(depth)
        return targets[place]._replace(step=recording.loop_step) if depth > place == loop else targets[place]

    def onward(node: _Node | None) -> Iterator[_Node]:
        depth = node.depth + 1 if node else 0
        moves, doubt = guide.matching(node.move.state if node else None, target_at(depth))
        if doubt:
            doubts.append(f"not every way to state {place_at(depth)} can be tried: {doubt}")
        return (_Node(node, move, depth) for move in moves)

    deepest: _Node | None = None
    stack, seen = [onward(None)], set[tuple[int, State]]()
    on_the_way: dict[tuple[int, State], int] = {}  # with their depths, in order
    while stack:
        budget.seconds_left()
        if (node := next(stack[-1], None)) is None:
            stack.pop()
            if stack:
                on_the_way.popitem()
            continue
        pair = place_at(node.depth), node.move.state
        if pair in on_the_way or (loop is None and node.depth == len(targets) - 1):
            return Found(_moves_to(node), on_the_way.get(pair))
        if pair in seen:
            continue
        if len(seen) > len(targets) + MAX_DETOURS:
            doubts.insert(0, f"the search for the values that the trace leaves out gave up after {len(seen):,} states")
            break
        seen.add(pair)
        on_the_way[pair] = node.depth
        deepest = node if deepest is None or node.depth > deepest.depth else deepest
        stack.append(onward(node))
    moves = _moves_to(deepest)
    if doubts:
        del moves[len(targets) :]
    return Found(moves, None, target_at(len(moves)), place_at(len(moves)), doubts[0] if doubts else "")
