"""A growing set of reachable states, from random runs. A set of samples is an integer with a bit for each."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial, reduce
from itertools import filterfalse, islice
from math import prod
from operator import and_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from verifier.core.limits import Budget
from verifier.core.regions import Region, Values
from verifier.core.system import System
from verifier.core.terms import ADD, AND, CONST, EQ, ITE, LE, MUL, NOT, OR, Op, Term
from verifier.core.walk import Assignment, postorder
from verifier.engines.bmc.swarm import RUNS
from verifier.engines.bmc.tuning import BmcTuning
from verifier.engines.local.runs import BiasedRuns
from verifier.engines.local.separation import Separator, State
from verifier.engines.local.tuning import LocalTuning
from verifier.solvers.bits.bitblast import width

Column = NDArray[Any]
Option = tuple[Sequence[Term], Sequence[Term]]  # some terms, and the choices for one more

# What predicates are made of.
_OPERATIONS: dict[Op, Callable[..., Column]] = {
    NOT: np.logical_not,
    AND: lambda *args: reduce(np.logical_and, args),
    OR: lambda *args: reduce(np.logical_or, args),
    ITE: np.where,
    EQ: np.equal,
    LE: np.less_equal,
    ADD: lambda a, b: np.add(a, b, dtype=np.int64),
    MUL: lambda a, b: np.multiply(a, b, dtype=np.int64),
}


def can_sample(system: System) -> bool:
    """Whether there is a state to speak of, and sums of its numbers fit a machine word."""
    return any(map(width, system.variables)) and all(max(each.hi, -each.lo) < 1 << 48 for each in system.variables)


class Samples(Separator):
    def __init__(self, system: System, counters: Sequence[Term], budget: Budget) -> None:
        super().__init__()
        self._variables, self.counters, self._tuning = system.variables, counters, budget.tuning(LocalTuning)
        self._runs, self._statistics = BiasedRuns(system, budget.tuning(BmcTuning)), budget.statistics
        self._random = np.random.default_rng(0)
        self._hashing = self._random.integers(1 << 40, size=sum(map(width, system.variables))).astype(np.float64)
        self._seen: set[float] = set()  # hashes; a collision loses a sample, and nothing else
        self._columns: dict[Term, Column] = {each: np.zeros(0, _type_of(each)) for each in system.variables}
        self._masks: dict[tuple[Term, Values], tuple[int, int]] = {}  # with the number of samples that it covers
        self._shares: dict[tuple[Term, int], float] = {}

    def __len__(self) -> int:
        return len(self._columns[self._variables[0]])

    def explore(self, initial: Sequence[Assignment]) -> Iterator[None]:
        """Runs from initial states, and then again and again from rare samples."""
        yield from self._run_from(self._added(initial), self._tuning.first_rounds)
        for _ in range(self._tuning.restarts):
            yield from self._run_from(self._rare(RUNS), self._tuning.later_rounds)

    def challenge(self, regions: Sequence[Region], reachable: Sequence[Assignment]) -> Iterator[None]:
        """Adds the `reachable` states. Runs from them, from samples close to the regions, and from rare ones."""
        starts = [self._added(reachable).repeat(RUNS // 20), self._rare(RUNS // 8)]
        if len(self) * len(self._variables) < self._tuning.most_values:
            starts += [each for region in regions[-64:] for each in self._close_to(region, RUNS // 64)]
            yield from self._run_from(np.concatenate(starts), self._tuning.later_rounds)

    def _added(self, states: Sequence[Assignment]) -> Column:
        first = len(self)
        self._append({each: np.array([state[each] for state in states]) for each in self._variables})
        return np.arange(first, len(self))

    def _rare(self, count: int) -> Column:
        """The numbers of some samples, each with an uncommon combination of values in three random variables."""
        found, random = list[Column](), self._random
        while sum(map(len, found)) < count:
            some = random.integers(len(self), size=2 * RUNS)
            keys = np.zeros(len(some), np.int64)
            for at in random.integers(len(self._variables), size=3).tolist():
                keys = keys * 1009 + self._columns[self._variables[at]][some]
            _, first, counts = np.unique(keys, return_index=True, return_counts=True)
            found.append(np.resize(some[first[np.argsort(counts)[: len(counts) // 2 + 1]]], RUNS // 64))
        return np.concatenate(found)

    def _close_to(self, region: Region, count: int) -> Iterator[Column]:
        """The numbers of some samples that miss the region by one variable."""
        for variable in region:
            if mask := self.among({each: values for each, values in region.items() if each is not variable}):
                octets = np.frombuffer(mask.to_bytes(len(self) // 8 + 1, "little"), np.uint8)
                bits = np.unpackbits(octets, bitorder="little")
                yield self._random.choice(np.flatnonzero(bits.view(bool)), count // len(region) + 1)

    def _run_from(self, starts: Column, rounds: int) -> Iterator[None]:
        """Runs from the samples with these numbers, and adds some new states from each round."""
        starts = np.resize(self._random.permutation(starts), RUNS)
        first = [
            _as_mask(values >> place & 1)
            for each in self._variables
            for values in [self._columns[each][starts].astype(np.int64) - int(each.lo)]
            for place in range(width(each))
        ]
        kept = []
        for state in self._runs.rounds_from(first, rounds):
            text = b"".join(runs.to_bytes(RUNS // 8, "little") for runs in state)
            bits = np.unpackbits(np.frombuffer(text, np.uint8)).reshape(-1, RUNS)
            hashes = np.einsum("b,br->r", self._hashing, bits)  # a matrix product would start threads
            runs = dict(zip(hashes.tolist(), range(RUNS), strict=True))
            new = list(islice(filterfalse(self._seen.__contains__, runs), self._tuning.kept_of_round))
            self._seen.update(new)
            kept.append(bits[:, [runs[each] for each in new]])
            yield
        rows, values = iter(bits := np.hstack(kept)), {}
        for variable in self._variables:
            values[variable] = np.full(bits.shape[1], variable.lo, np.int64)
            for place in range(width(variable)):
                values[variable] += next(rows).astype(np.int64) << place
        self._append(values)

    def _append(self, values: Mapping[Term, Column]) -> None:
        for variable, new in values.items():
            self._columns[variable] = np.concatenate([self._columns[variable], new.astype(_type_of(variable))])
        self._statistics.record("samples", len(self))

    def column(self, term: Term) -> Column:
        """The value in each sample of a variable or a predicate."""
        known = self._columns.get(term)
        if known is None or len(known) < len(self):
            start = 0 if known is None else len(known)
            values: dict[Term, Any] = {}
            for each in postorder([term]):
                if each.args:
                    values[each] = _OPERATIONS[each.op](*map(values.__getitem__, each.args))
                else:
                    values[each] = np.int64(each.value) if each.op is CONST else self._columns[each][start:]
            known = self._columns[term] = values[term] if known is None else np.concatenate([known, values[term]])
        return known

    def among(self, region: Region) -> int:
        """The samples in the region."""
        return reduce(and_, (self._with(*each) for each in region.items()), (1 << len(self)) - 1)

    def _with(self, term: Term, values: Values) -> int:
        covered, mask = self._masks.get((term, values), (0, 0))
        if covered < len(self):
            column = self.column(term)[covered:]
            has = (column >= values.lo) & (column <= values.hi)
            for hole in values.holes:
                has &= column != hole
            mask |= _as_mask(has) << covered
            self._masks[term, values] = len(self), mask
        return mask

    def likeliest(self, state: State, options: Iterable[Option]) -> list[Term] | None:
        """Terms whose values in the state no sample has together.

        The most common values are preferred, since it is least likely by chance that they never meet.
        """
        alike, found = cache(partial(self._alike, state)), list[list[Term]]()
        for given, others in options:
            members = reduce(and_, map(alike, given), -1)
            found += [[*given, other] for other in others if not members & alike(other)]
        share = cache(partial(self._share, state))
        for terms in sorted(found, key=lambda terms: -prod(map(share, terms))):
            if not reduce(and_, (self._alike(state, each) for each in terms)) and self._confirms(state, terms):
                return list(dict.fromkeys(terms))
        return None

    def _share(self, state: State, term: Term) -> float:
        """The share of the samples that are like the state in this term, as of the first time that it was asked."""
        if (term, value := state(term)) not in self._shares:
            self._shares[term, value] = self._with(term, Values(value, value)).bit_count() / len(self)
        return self._shares[term, value]

    def member(self, region: Region, near: State) -> State | None:
        if not (found := self.among(region)):
            return None
        for at in self._random.permutation(len(self._variables)).tolist():
            if not found & (found - 1):
                break
            value = near(self._variables[at])
            found = found & self._with(self._variables[at], Values(value, value)) or found
        index = found.bit_length() - 1
        return lambda term: int(self.column(term)[index])

    def freedom(self, region: Region, variable: Term) -> Callable[[Values], bool]:
        found = self.among(region)
        return lambda values: not found & self._with(variable, values)

    def has_few_values(self, variable: Term) -> bool:
        return variable.hi - variable.lo < self._tuning.few_values and variable not in self.counters


def _as_mask(bits: Column) -> int:
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def _type_of(variable: Term) -> np.dtype[Any]:
    return np.min_scalar_type(-int(max(variable.hi, -variable.lo)) - 1)
