"""A program's symmetry, and what it says of the states that a search under it does not see."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import factorial, prod
from typing import NamedTuple

from verifier.kernel.memory import Memory
from verifier.promela import program as p
from verifier.promela.interpreter import PromelaMachine
from verifier.promela.native.layout import Layout
from verifier.promela.native.symmetry.cast import cast_of
from verifier.promela.native.symmetry.groups import Finder, Group
from verifier.promela.native.symmetry.plan import Planner
from verifier.promela.native.symmetry.sorts import CHANNELS
from verifier.promela.native.symmetry.terms import Vocabulary
from verifier.promela.native.usage import Usage
from verifier.promela.reservations import reservations

_GREATEST_ORDER = 10**100  # that is reported


class Symmetry(NamedTuple):
    groups: Sequence[Group]
    plan: int  # its address
    width: int  # of a row with all the processes

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"the symmetry of the processes {{{', '.join(map(str, each.pids))}}}" for each in self.groups)

    @property
    def order(self) -> float:
        return float(min(prod(factorial(len(each.pids)) for each in self.groups), _GREATEST_ORDER))

    def images_of_use(self, channel: int, pid: int) -> Iterator[tuple[int, int]]:
        """What each swap makes of a process's use of a channel."""
        for swap, _ in (each for group in self.groups for each in group.swaps):
            yield swap.renaming.get(CHANNELS, {}).get(channel, channel), swap.pid(pid)

    def with_images(self, taken: set[p.Transition]) -> set[p.Transition]:
        likenesses = (each for group in self.groups for swap in group.swaps for each in swap.likenesses)
        pairs = {pair for each in likenesses for pair in each.counterparts()}
        while fresh := {image for each, image in pairs if each in taken} - taken:
            taken = taken | fresh
        return taken


def symmetry_of(
    machine: PromelaMachine,
    layout: Layout,
    usage: Usage,
    observed: Sequence[p.Expr],
    counts_steps: bool,
    memory: Memory,
) -> Symmetry | None:
    """`observed` are the expressions of the properties."""
    program = layout.program
    if machine.keeps_last or program.trace or reservations(program) or any(x.provided for x in program.proctypes):
        return None
    if (cast := cast_of(machine, layout)) is None:
        return None
    vocabulary = Vocabulary(layout, cast)
    planner = Planner(vocabulary, usage, memory)
    groups = list(filter(planner.can_sort, Finder(machine, vocabulary, observed, counts_steps).groups()))
    return Symmetry(groups, planner.plan(groups).address, planner.width) if groups else None
