"""IC3 (Bradley, VMCAI 2011) in the form of PDR (Een, Mishchenko and Brayton, FMCAD 2011), for one set of bad states.

Every state of an obligation's cube, given the obligation's inputs, steps into the cube of the next one; those of
the last are bad. A blocked obligation is tried again in later frames, so a run found need not be a shortest one.
"""

from __future__ import annotations

from collections.abc import Generator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from verifier.core.system import Run
from verifier.engines.ic3.encoding import Cube
from verifier.engines.ic3.frames import Frames
from verifier.engines.ic3.generalise import Generaliser
from verifier.engines.ic3.queries import InitialStates, Problem
from verifier.engines.prover import Reached


class _Obligation(NamedTuple):
    cube: Cube
    inputs: list[int]
    next: _Obligation | None


class Search:
    def __init__(self, problem: Problem, initial: InitialStates, shortest: bool) -> None:
        self.problem, self._initial, self._shortest = problem, initial, shortest
        self.frames = Frames(problem, initial)
        self._generaliser = Generaliser(problem.encoding, self.frames)

    def work(self, initial_only: bool) -> Generator[None, None, Reached | list[Cube]]:
        """Searches, yielding often. Returns a run, or cubes that contain the bad states and that no run enters."""
        frames = self.frames
        if frames.has_bad(0):
            return self._reached(_Obligation(*frames.found(None), None))
        while not initial_only:
            while frames.has_bad(frames.top):
                if first := (yield from self._block(_Obligation(*frames.found(None), None))):
                    return self._reached(first)
            frames.extend()
            for level in range(1, frames.top):
                yield from self._propagate(level)
                if not frames.levels[level]:
                    return list(frames.cubes_from(level))
        return []

    def _block(self, bad: _Obligation) -> Generator[None, None, _Obligation | None]:
        """Blocks the bad obligation, or returns an obligation that leads to it and contains an initial state."""
        frames, newest_first = self.frames, count(0, -1)
        queue = [(frames.top, next(newest_first), bad)]
        while queue:
            yield
            level, _, obligation = queue[0]
            if frames.excludes(obligation.cube, level):
                reached = level
            elif (cube := frames.blocked(obligation.cube, level)) is not None:
                reached = self._generaliser.learn(cube, level)
            else:
                earlier = _Obligation(*frames.found(obligation.cube), obligation)
                if self._initial.meet(earlier.cube):
                    return earlier
                heappush(queue, (level - 1, next(newest_first), earlier))
                continue
            heappop(queue)
            if reached < frames.top and not self._shortest:
                heappush(queue, (reached + 1, next(newest_first), obligation))
        return None

    def _propagate(self, level: int) -> Generator[None, None, None]:
        frames = self.frames
        for cube in sorted(frames.levels[level], key=len):
            yield
            if cube in frames.levels[level] and (smaller := frames.blocked(cube, level + 1)) is not None:
                frames.add(smaller, level + 1)

    def _reached(self, obligation: _Obligation) -> Reached:
        encoding, decode = self.problem.encoding, self.frames.steps.decode_inputs
        states, steps = [self._initial.state_in(obligation.cube)], []
        while obligation.next:
            steps.append(encoding.steps.step(decode(encoding.steps.inputs, obligation.inputs)))
            states.append(encoding.system.successor(states[-1], steps[-1]))
            obligation = obligation.next
        return Reached(Run(states, steps), decode(self.problem.bad_inputs, obligation.inputs))
