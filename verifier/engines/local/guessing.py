"""Guesses why a state is unreachable: a region around it, over few variables, that has no sample.

Tuning. The simplest reason comes first, even one that is beside the point, since lemmas about whatever else the state
has wrong would be long and many. Variables are *neighbours* if one command writes both, or if
they are counters that one process writes.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

from verifier.core.regions import Region
from verifier.core.system import System
from verifier.core.terms import Term
from verifier.engines.local.counting import Counts
from verifier.engines.local.samples import Option, Samples
from verifier.engines.local.separation import State, point


def _counters_by_process(system: System, counters: Sequence[Term]) -> Iterable[set[Term]]:
    written: dict[str, set[Term]] = {}
    for command in system.commands:
        written.setdefault(command.group, set()).update(filter(command.updates.__contains__, counters))
    return written.values()


class Guesser:
    def __init__(self, system: System, samples: Samples, counts: Counts | None) -> None:
        """Without `counts`, regions are over variables alone. With it, they may also have comparisons and equations."""
        self._terms, self._variables, self._samples, self._counts = system.terms, system.variables, samples, counts
        neighbours: dict[Term, set[Term]] = {variable: set() for variable in system.variables}
        for command in system.commands:
            written = [variable for variable, value in command.updates.items() if value is not variable]
            for variable in written:
                neighbours[variable].update(written)
        for group in _counters_by_process(system, samples.counters):
            for variable in group:
                neighbours[variable].update(group)
        self._later = {a: [b for b in system.variables if b in near and b.id > a.id] for a, near in neighbours.items()}

    def around(self, state: State, relevant: Sequence[Term]) -> Region | None:
        """None if some sample has the state's values of the `relevant` variables."""
        samples = self._samples
        if (greedy := samples.telling(state, relevant)) is None:
            return None
        likely = (samples.likeliest(state, options) for options in self._options(state, relevant))
        return samples.widened(state, self._compared(state, next(filter(None, likely), greedy)))

    def _options(self, state: State, relevant: Sequence[Term]) -> Iterator[list[Option]]:
        is_relevant = set(relevant).__contains__
        close = {each: list(filter(is_relevant, self._later[each])) for each in relevant}
        yield [((), relevant)]
        yield [((a,), others) for a, others in close.items()]
        yield [((a,), others) for a, others in self._later.items()]
        broken, conditions = (self._counts.broken_in(state), self._counts.conditions) if self._counts else ([], [])
        yield [((), broken)]
        yield [((equation,), conditions) for equation in broken]
        yield [((a,), self._variables) for a in relevant]
        yield [((equation, a), conditions) for equation in broken for a in conditions]
        yield [((a, b), self._variables) for a, others in close.items() for b in others]
        yield [((a, b), relevant) for a, others in self._later.items() for b in others]

    def _compared(self, state: State, telling: list[Term]) -> list[Term]:
        """Puts a comparison in place of two counters if that tells as much, which saves a lemma for each value."""
        for a, b in permutations(filter(self._samples.counters.__contains__, telling), 2) if self._counts else ():
            if (order := self._terms.le(a, b)).args:
                fewer = [order, *(each for each in telling if each not in (a, b))]
                if not self._samples.among(point(state, fewer)):
                    return fewer
        return telling
