"""The groups of interchangeable processes.

A swap is guessed from the constants in which the code of two processes differs, and then proved: the image of each
process's code is bisimilar to the code of the process that takes its place, and each test is its own image. The swaps
of one process with each of the others generate all permutations of a group.

Soundness: the proof is for the *fixed* nodes, from which no `run` or other unlike statement can be reached, and only
states in which every process is at one are sorted. So the start need not be symmetric. If processes can finish, a
finished one counts as the same as one that is gone, and nothing may be able to tell which of them are gone.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

from verifier.promela import program as p
from verifier.promela.interpreter import PromelaMachine
from verifier.promela.interpreter.layout import State
from verifier.promela.native.kernel.sorting import NAMES
from verifier.promela.native.symmetry.graphs import Likeness, graph_of, written_out
from verifier.promela.native.symmetry.images import Renaming, Swap
from verifier.promela.native.symmetry.sorts import CHANNELS, Place
from verifier.promela.native.symmetry.sweeps import is_watched
from verifier.promela.native.symmetry.terms import Term, Vocabulary, Writer
from verifier.promela.reads import everything_evaluated, subexpressions

_SAMPLE, _LEAST_SORTED = 100, 0.25  # tuning: states, and the share of them that must have only fixed nodes


class Proved(NamedTuple):
    swap: Swap
    likenesses: list[Likeness]  # by pid


class Group(NamedTuple):
    pids: list[int]
    columns: dict[Place, list[list[int]]]  # for each sort, lists with a name for each member
    swaps: list[Proved]


class Finder:
    def __init__(
        self, machine: PromelaMachine, vocabulary: Vocabulary, observed: Sequence[p.Expr], counts_steps: bool
    ) -> None:
        """`observed` are the expressions of the properties. If those count steps, they can see a removal."""
        self._counts_steps = counts_steps
        self._machine, self._vocabulary, self._sorts = machine, vocabulary, vocabulary.sorts
        self._cast, program = vocabulary.cast, vocabulary.layout.program
        parts = subexpressions([*everything_evaluated(program), *observed])
        seen = sorted({part.label for part in parts if isinstance(part, p.RemoteLabel)})
        numbers: dict[Term, int] = {}
        self._writers = [Writer(vocabulary, actor) for actor in self._cast.actors]
        self._graphs = [
            graph_of(actor.proctype, writer, self._cast.starting, seen, numbers)
            for actor, writer in zip(self._cast.actors, self._writers, strict=True)
        ]
        outsider = Writer(vocabulary, None)
        self._tests = list(map(outsider.truth, observed))
        # The rest is written for what it does to the sorts of channels.
        for proctype in set(program.proctypes) - {actor.proctype for actor in self._cast.actors}:
            written_out(proctype, outsider, self._cast.starting)
        outsider.is_starting = True
        for step in chain(program.setup, *(each.setup for each in program.proctypes)):
            outsider.statement(step)
        self._terms = list(numbers)
        self._identity = Swap(vocabulary, (0, 0), {})
        self._label = cache(lambda number: self._identity.image(self._terms[number]))
        self._sample = cache(lambda: list(machine.sample_states(_SAMPLE, [self._cast.state])))

    def groups(self) -> list[Group]:
        if not self._sorts.close():
            return []
        groups: list[Group] = []
        shapes = [self._vocabulary.shapes[actor.proctype] for actor in self._cast.actors]
        for pid, shape in enumerate(shapes):
            if not any(self._joins(group, pid) for group in reversed(groups) if shapes[group.pids[0]] == shape):
                groups.append(Group([pid], {}, []))
        return [group for group in groups if group.swaps]

    def _joins(self, group: Group, pid: int) -> bool:
        """Adds the process to the group, if it is like the first."""
        first = group.pids[0]
        pairs = self._differences(first, pid)
        columns = {sort: [[a] for a in each] for sort, each in pairs.items()} if not group.swaps else group.columns
        if {sort: {x[0] for x in each} for sort, each in columns.items()} != {x: set(y) for x, y in pairs.items()}:
            return False
        if any(b in column for sort, each in pairs.items() for b in each.values() for column in columns[sort]):
            return False
        renaming = {sort: each | {b: a for a, b in each.items()} for sort, each in pairs.items()}
        if not (proved := self._proved((first, pid), renaming)):
            return False
        group.columns.update({sort: [[*x, pairs[sort][x[0]]] for x in each] for sort, each in columns.items()})
        group.pids.append(pid)
        group.swaps.append(proved)
        return True

    def _differences(self, first: int, second: int) -> dict[Place, dict[int, int]]:
        """For each sort, constants of the first process with those that the second has instead. No two overlap."""
        pairs: dict[Place, dict[int, int]] = {}
        for (place, a), (other, b) in zip(self._writers[first].names, self._writers[second].names, strict=False):
            if a != b and (sort := self._sorts.of(place)) == self._sorts.of(other):
                known = pairs.setdefault(sort, {})
                if {a, b}.isdisjoint([*known, *known.values()]):
                    known[a] = b
        return pairs

    def _proved(self, pids: tuple[int, int], renaming: Renaming) -> Proved | None:
        swap = Swap(self._vocabulary, pids, renaming)
        if not (self._may_rename(renaming) and all(map(self._may_be_gone, swap.ending))):
            return None
        if any(swap.image(test) is None or swap.image(test) != self._identity.image(test) for test in self._tests):
            return None

        @cache
        def image(number: int) -> Hashable | None:
            return swap.image(self._terms[number])

        def likeness(pid: int) -> Likeness:
            return Likeness(self._graphs[pid], image, self._graphs[swap.pid(pid)], self._label)

        if not any(self._graphs[pids[0]].edges[index] for index in likeness(pids[0]).fixed):
            return None
        likenesses = list(map(likeness, range(len(self._graphs))))
        return Proved(swap, likenesses) if self._sorts_enough(likenesses) else None

    def _may_rename(self, renaming: Renaming) -> bool:
        pairs = ((sort, a, b) for sort, names in renaming.items() for a, b in names.items())
        return all(0 <= a < NAMES and self._sorts.may_swap(sort, a, b) for sort, a, b in pairs) and all(
            self._are_like_channels(a, b) for a, b in renaming.get(CHANNELS, {}).items()
        )

    def _are_like_channels(self, *numbers: int) -> bool:
        """They must also last for ever."""
        if not all(0 < number <= len(self._cast.channels) for number in numbers):
            return False
        channels, places = [self._cast.channels[number - 1] for number in numbers], self._vocabulary.places
        kinds = {(new.type, self._sorts.find(places[new.place.variable])) for _, new in channels}
        return len(kinds) == 1 and not any(pid >= 0 and self._cast.actors[pid].proctype.end for pid, _ in channels)

    def _may_be_gone(self, pid: int) -> bool:
        """Whether the process takes nothing with it when it is removed."""
        end = self._cast.actors[pid].proctype.end
        is_marked = end and is_watched(end)
        return not (is_marked or self._counts_steps) and all(owner != pid for owner, _ in self._cast.channels)

    def _sorts_enough(self, likenesses: Sequence[Likeness]) -> bool:
        def is_sorted(state: State) -> bool:
            nodes = (self._vocabulary.layout.points[frame[0]][1] for frame in state[1])
            return all(node.index in each.fixed for node, each in zip(nodes, likenesses, strict=False))

        def are_enough(states: Iterable[State]) -> bool:
            answers = [is_sorted(state) for state in states if self._machine.is_visible(state)]
            return sum(answers) > _LEAST_SORTED * len(answers)

        return is_sorted(self._cast.state) or are_enough(self._sample())
