"""Removes the steps that a long run does not need, by delta debugging (Zeller and Hildebrandt, TSE 2002).

Each candidate is a real run, so whatever comes out is a real counterexample. It is not always a shortest one.
"""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from verifier.engines.enumeration import walking
from verifier.engines.enumeration.paths import path_along
from verifier.engines.enumeration.program import Program
from verifier.engines.enumeration.search import examine
from verifier.engines.enumeration.walking import Walk
from verifier.kernel.threads import UNSURE


class _Fails(Exception):
    pass


def _notice(*_: object) -> NoReturn:
    raise _Fails


def examine_shortened(program: Program, rows: Sequence[bytes]) -> None:
    """If the interpreter has something to report at the end of this run, it reports that of a shorter run."""
    try:
        examine(program, rows[-1], _notice)
    except _Fails:
        with program.job.budget.statistics.phase("shortening"):
            rows = shortened(program, rows)
        program.require_sound_merging()
        examine(program, rows[-1], partial(path_along, program, rows))


def shortened(program: Program, rows: Sequence[bytes]) -> list[bytes]:
    """A run from the same first state to one in which machine code fails, as it does in the last of `rows`."""
    runtime, width = program.runtime, program.width
    content = b"".join(row.ljust(width, b"\0") for row in rows)
    region = runtime.memory.region(Walk.SIZE + 2 * len(content) + width)
    walk = Walk(region.address).set(rules=program.rules, starts=region.address + Walk.SIZE, start_count=len(rows))
    walk.rows = walk.starts + len(content)
    ctypes.memmove(walk.starts, content, len(content))
    before = len(rows) + 1
    while walk.start_count < before:
        before = walk.start_count
        for size in (1 << power for power in reversed(range(before.bit_length() - 1))):
            end = walk.start_count - 1
            while end >= size and walk.steps < program.tuning.shortening_steps:
                if runtime.attempt(walking.imitate, walk, end - size, end - 1) == UNSURE:
                    walk.start_count = walk.length + 1
                    ctypes.memmove(walk.starts, walk.rows, walk.start_count * width)
                end = min(end - size, walk.start_count - 1)
    found = [ctypes.string_at(walk.starts + index * width, width) for index in range(walk.start_count)]
    runtime.memory.release(region)
    return found
