"""The runs by which a search has refuted something, as JSON for a checkpoint. Each is replayed again on resuming."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from verifier.core.model import Move, Path, State
from verifier.engines.checkpoints.file import Json, Refused
from verifier.engines.enumeration.paths import Follower
from verifier.engines.enumeration.program import Program


def run_json(program: Program, run: Path) -> Json:
    """Each step is a row and a place among the moves that lead to that row, or None if the run names no move."""
    targets = [*run.states[1:], *([] if run.loop is None else [run.states[run.loop]])]
    steps = []
    for state, key, target in zip(run.states, run.keys, targets, strict=False):
        row = program.native.encoded(target)
        place = None if key is None else [move.key for move in _moves_to(program, state, row)].index(key)
        steps.append((row.hex(), place))
    return {"first": program.native.encoded(run.states[0]).hex(), "steps": steps, "loop": run.loop}


def run_from(program: Program, saved: Json) -> Path:
    """Raises Refused."""
    states, keys = list(Follower(program, bytes.fromhex(saved["first"])).path().states), []
    for text, place in saved["steps"]:
        state, row = states[-1], bytes.fromhex(text)
        if place is None:
            move = Move(program.native.decoded(row) if program.native.is_literal else state)
        elif found := next(islice(_moves_to(program, state, row), place, None), None):
            move = found
        else:
            raise Refused("a run in it cannot be taken again")
        states.append(move.state)
        keys.append(move.key)
    return Path(states if saved["loop"] is None else states[:-1], keys, saved["loop"])


def _moves_to(program: Program, state: State, row: bytes) -> Iterator[Move]:
    return (move for move in program.machine.defined_moves(state) if program.native.encoded(move.state) == row)
