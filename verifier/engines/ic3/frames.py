"""The frames of IC3, in one solver.

Frame 0 is the initial states. Frame i excludes the cubes of level i and above, and holds every state that is
reachable in i steps; a step from it leads into frame i + 1. The switch of each level turns on the next one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from verifier.engines.ic3.encoding import Cube
from verifier.engines.ic3.queries import InitialStates, Problem, Steps


class Frames:
    def __init__(self, problem: Problem, initial: InitialStates) -> None:
        self._problem, self.initial = problem, initial
        self.levels: list[dict[Cube, None]] = [{}, {}]
        self.unreachable: dict[Cube, None] = {}  # excluded from every frame
        self.activity: defaultdict[int, float] = defaultdict(float)  # how much lemmas have used each literal
        self._bump = 1.0
        self._lifter = Steps(problem)
        self._load()

    @property
    def top(self) -> int:
        return len(self.levels) - 1

    def _load(self) -> None:
        steps = self.steps = Steps(self._problem)
        self._switches = list(steps.sat.new_variables(len(self.levels)))
        steps.sat.add_clause([-self._switches[0], steps.initial])
        for level, cubes in enumerate(self.levels):
            if level:
                steps.sat.add_clause([-self._switches[level - 1], self._switches[level]])
            for cube in cubes:
                steps.exclude(cube, self._switches[level])
        for cube in self.unreachable:
            steps.exclude(cube, steps.sat.true)

    def extend(self) -> None:
        self.levels.append({})
        self._switches.append(self.steps.sat.new_switch())
        self.steps.sat.add_clause([-self._switches[-2], self._switches[-1]])

    def assume_unreachable(self, cubes: Iterable[Cube]) -> None:
        """Excludes the cubes from every frame. Their negations must be inductive together."""
        for cube in cubes:
            if cube not in self.unreachable:
                self.unreachable[cube] = None
                self._drop_within(cube, self.top)
                self.steps.exclude(cube, self.steps.sat.true)

    def add(self, cube: Cube, level: int) -> None:
        self._drop_within(cube, level)
        self.levels[level][cube] = None
        self.steps.exclude(cube, self._switches[level])

    def reward(self, cube: Cube) -> None:
        self._bump *= 1.01
        for literal in cube:
            self.activity[literal] += self._bump
        if self._bump > 1e100:
            for literal in self.activity:
                self.activity[literal] /= self._bump
            self._bump = 1.0

    def _drop_within(self, cube: Cube, level: int) -> None:
        for cubes in self.levels[1 : level + 1]:
            for other in list(filter(cube.issubset, cubes)):
                del cubes[other]

    def cubes_from(self, level: int) -> Iterator[Cube]:
        for cubes in self.levels[level:]:
            yield from cubes
        yield from self.unreachable

    def excludes(self, cube: Cube, level: int) -> bool:
        """Whether the frame excludes the cube. Only literals are compared, so False may be wrong."""
        return any(any(map(cube.issuperset, cubes)) for cubes in (*self.levels[level:], self.unreachable))

    def has_bad(self, level: int) -> bool:
        return self.steps.sat.solve([self._switches[level], self.steps.bad])

    def blocked(self, cube: Cube, level: int) -> Cube | None:
        """A subset of the cube's literals that is blocked too, or None if a step from the frame below enters the cube.

        Only steps from outside the cube count. Neither the cube nor the result holds an initial state.
        """
        if self.steps.is_worn:
            self._load()
        steps = self.steps
        now, after = steps.now, steps.next
        literals = sorted(cube, key=self.activity.__getitem__, reverse=True)
        outside = steps.for_one_query([-now[literal] for literal in literals])
        if steps.sat.solve([self._switches[level - 1], outside, steps.fires, *[after[each] for each in literals]]):
            return None
        core = steps.sat.core()
        needed = frozenset([literal for literal in literals if after[literal] in core])
        return needed | (self.initial.apart(cube) or cube) if self.initial.meet(needed) else needed

    def found(self, into: Cube | None) -> tuple[Cube, list[int]]:
        """A cube around the last query's state, and the inputs with which its states enter `into` or are bad."""
        solution = self.steps.sat.solution()
        state, inputs = self.steps.state(solution), self.steps.inputs(solution)
        if self._lifter.is_worn:
            self._lifter = Steps(self._problem)
        state.sort(key=self.activity.__getitem__, reverse=True)
        return self._lifter.lift(state, inputs, into), inputs
