"""Grows a blocked cube while it stays blocked (Bradley and Manna, FMCAD 2007), least active literals first.

We try to free whole variables first, then to admit single values, and last to move bounds, by bisection.
Tuning: blocking counterexamples to generalisation costs more than it gains on interleaved systems.
"""

from __future__ import annotations

from verifier.engines.ic3.encoding import Cube, Encoding
from verifier.engines.ic3.frames import Frames


class Generaliser:
    def __init__(self, encoding: Encoding, frames: Frames) -> None:
        self._encoding, self._frames = encoding, frames

    def learn(self, cube: Cube, level: int) -> int:
        """Adds a lemma that excludes a cube which is blocked at this level. Returns the lemma's own level."""
        frames = self._frames
        cube = self._grown(cube, level)
        while level < frames.top and (smaller := frames.blocked(cube, level + 1)) is not None:
            cube, level = smaller, level + 1
        frames.add(cube, level)
        frames.reward(cube)
        return level

    def _grown(self, cube: Cube, level: int) -> Cube:
        encoding, activity = self._encoding, self._frames.activity.__getitem__
        for group in sorted(encoding.by_variable(cube).values(), key=lambda group: max(map(activity, group))):
            if not cube.isdisjoint(group):
                cube = self._attempt(cube.difference(group), level) or cube
        for group in encoding.by_variable(cube).values():
            for literal in sorted(group, key=activity):
                if literal in cube and len(cube.intersection(group)) > 1:
                    cube = self._attempt(cube - {literal}, level) or cube
        for literal in sorted(cube):
            if literal in encoding.bounds and literal in cube:
                cube = self._moved(cube, literal, level)
        return cube

    def _attempt(self, cube: Cube, level: int) -> Cube | None:
        return None if self._frames.initial.meet(cube) else self._frames.blocked(cube, level)

    def _moved(self, cube: Cube, literal: int, level: int) -> Cube:
        encoding = self._encoding
        variable, (lo, hi) = encoding.variable_of[literal], encoding.bounds[literal]
        rest, is_lower = cube - {literal}, lo > variable.lo
        good, bad = 0, int(lo - variable.lo if is_lower else variable.hi - hi)
        while good + 1 < bad:
            shift = (good + bad) // 2 if good else 1  # most bounds cannot move at all
            wider = encoding.within(variable, *((lo - shift, hi) if is_lower else (lo, hi + shift)))
            if self._attempt(rest.union(wider), level) is None:
                bad = shift
            else:
                good, cube = shift, rest.union(wider)
        return cube
