"""Grows a blocked cube while it stays blocked (Hassan, Bradley and Somenzi, Better Generalization in IC3, FMCAD 2013).

We try to free whole variables first, then to admit single values, and last to move bounds, by bisection.
"""

from __future__ import annotations

import os

from verifier.engines.ic3.encoding import Cube, Encoding
from verifier.engines.ic3.frames import Frames

# Tuning: how many counterexamples to generalisation are blocked for the sake of one attempt.
MOST_OBSTACLES = int(os.environ.get("CTG", 0))
VALUES = int(os.environ.get("VALUES", 1))


class Generaliser:
    def __init__(self, encoding: Encoding, frames: Frames) -> None:
        self._encoding, self._frames = encoding, frames

    def learn(self, cube: Cube, level: int, obstacles: int = MOST_OBSTACLES) -> int:
        """Adds a lemma that excludes a cube which is blocked at this level. Returns the lemma's own level."""
        frames = self._frames
        cube = self._grown(cube, level, obstacles)
        while level < frames.top and (smaller := frames.blocked(cube, level + 1)) is not None:
            cube, level = smaller, level + 1
        frames.add(cube, level)
        frames.reward(cube)
        return level

    def _grown(self, cube: Cube, level: int, obstacles: int) -> Cube:
        encoding, activity = self._encoding, self._frames.activity.__getitem__
        for group in sorted(encoding.by_variable(cube).values(), key=lambda group: max(map(activity, group))):
            if not cube.isdisjoint(group):
                cube = self._attempt(cube.difference(group), level, obstacles) or cube
        for group in encoding.by_variable(cube).values() if VALUES else ():
            for literal in sorted(group, key=activity):
                if literal in cube and len(cube.intersection(group)) > 1:
                    cube = self._attempt(cube - {literal}, level, 0) or cube
        for literal in sorted(cube):
            if literal in encoding.bounds and literal in cube:
                cube = self._moved(cube, literal, level)
        return cube

    def _attempt(self, cube: Cube, level: int, obstacles: int) -> Cube | None:
        frames = self._frames
        if frames.initial.meet(cube):
            return None
        while (smaller := frames.blocked(cube, level)) is None and obstacles and level > 1:
            obstacles -= 1
            obstacle, _ = frames.found(cube)
            if frames.initial.meet(obstacle) or (blocked := frames.blocked(obstacle, level - 1)) is None:
                return None
            self.learn(blocked, level - 1, 0)
        return smaller

    def _moved(self, cube: Cube, literal: int, level: int) -> Cube:
        encoding = self._encoding
        variable, (lo, hi) = encoding.variable_of[literal], encoding.bounds[literal]
        rest, is_lower = cube - {literal}, lo > variable.lo
        good, bad = 0, int(lo - variable.lo if is_lower else variable.hi - hi)
        while good + 1 < bad:
            shift = (good + bad) // 2 if good else 1  # most bounds cannot move at all
            wider = encoding.within(variable, *((lo - shift, hi) if is_lower else (lo, hi + shift)))
            if self._attempt(rest.union(wider), level, 0) is None:
                bad = shift
            else:
                good, cube = shift, rest.union(wider)
        return cube
