"""Equations that give a counter as a sum over the processes, found by linear regression on the samples.

Without them, "as many votes are missing as processes have yet to vote" takes a lemma for each subset of the processes.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from verifier.core.system import Command, System
from verifier.core.terms import ADD, ITE, MOD, Term
from verifier.core.walk import support
from verifier.engines.local.samples import Column, Samples
from verifier.engines.local.separation import State
from verifier.engines.local.tuning import LocalTuning

_NOISE = 1e-6
_MOST_WEIGHT = 2
_LEAST_VARIABLES = 3  # plain lemmas do as well for fewer


class _Feature(NamedTuple):
    variable: Term
    value: int | None  # the feature is 1 where the variable has this value; without one, it is the variable itself


def counters_of(system: System) -> list[Term]:
    """The variables that are computed by adding, and those that get copies of them."""
    sources: dict[Term, set[Term]] = {variable: set() for variable in system.variables}
    for command in system.commands:
        for variable, value in command.updates.items():
            stack = [value]
            while stack:
                if (term := stack.pop()) not in sources[variable]:
                    sources[variable].add(term)
                    stack += term.args[1:] if term.op is ITE else term.args[:1] if term.op is MOD else ()
    found = {each for each in system.variables if any(term.op is ADD for term in sources[each])}
    while more := {each for each in system.variables if each not in found and not found.isdisjoint(sources[each])}:
        found |= more
    return [each for each in system.variables if each in found and each.hi - each.lo > 1]


def _leading_variables(system: System) -> Iterator[tuple[Term, set[Term]]]:
    """The variables that steer a process whose source no other shares, each with all that the process writes."""
    processes: dict[str, list[Command]] = {}
    for command in system.commands:
        processes.setdefault(command.group, []).append(command)
    written = {name: {each for command in own for each in command.updates} for name, own in processes.items()}
    writers = Counter(each for variables in written.values() for each in variables)
    sharers = Counter(place for own in processes.values() for place in {command.location for command in own})
    for name, own in processes.items():
        if all(sharers[command.location] == 1 for command in own if command.location):
            read = set(support(command.guard for command in own))
            for command in own:
                read.update(*(set(support([value])) - {variable} for variable, value in command.updates.items()))
            steering = written[name] & read
            yield from ((each, written[name]) for each in system.variables if each in steering and writers[each] == 1)


class Counts:
    """An equation holds everywhere, or where one of the `conditions` has some value."""

    def __init__(self, system: System, samples: Samples, tuning: LocalTuning) -> None:
        self._terms, self._samples, self._tuning = system.terms, samples, tuning
        self._counters = samples.counters if tuning.fits_counts else []
        self._states = dict.fromkeys(filter(samples.has_few_values, system.variables))
        self._written = {each: written for each, written in _leading_variables(system) if each in self._states}
        self.conditions = list(self._written)
        self._fitted: set[_Feature | None] = set()
        self._origins: dict[Term, tuple[Term, _Feature | None]] = {}  # each equation's counter and condition
        self._given_up: set[Term] = set()
        self._revised_at = len(samples)

    def broken_in(self, state: State) -> list[Term]:
        """The equations that are false in the state. New ones are fitted for values of conditions that are new."""
        if len(self._samples) > self._revised_at * self._tuning.refitting_growth:
            self._revise()
        for condition in (None, *(_Feature(each, state(each)) for each in self.conditions)):
            if condition not in self._fitted:
                self._fitted.add(condition)
                self._fit_at(condition)
        return [equation for equation in self._origins if not state(equation)]

    def give_up(self, terms: Sequence[Term]) -> list[Term]:
        """Offers these terms no more, and returns those among them that it did offer."""
        equations = [each for each in terms if self._origins.pop(each, None)]
        self._given_up.update(equations)
        return equations

    def _revise(self) -> None:
        """Forgets the equations that later samples have refuted, so that they are fitted again."""
        self._revised_at = len(self._samples)
        for equation, (_, condition) in list(self._origins.items()):
            if not self._samples.column(equation)[self._rows(condition)].all():
                del self._origins[equation]
                self._fitted.clear()

    def _rows(self, condition: _Feature | None) -> Column:
        every = np.arange(len(self._samples))
        return every[self._samples.column(condition.variable) == condition.value] if condition else every

    def _fit_at(self, condition: _Feature | None) -> None:
        column, rows, random = self._samples.column, self._rows(condition), np.random.default_rng(0)
        known = {counter for equation, (counter, _) in self._origins.items() if column(equation)[rows].all()}
        wanted = [each for each in self._counters if not condition or each in self._written[condition.variable]]
        wanted = [each for each in wanted if each not in known]
        some = random.permutation(rows)[: self._tuning.fitted_samples]
        for _ in range(self._tuning.fits):
            fits, wanted = list(self._fits(wanted, some)), []
            for counter, weights in fits:
                totals = reduce(np.add, (weight * self._values(each, rows) for each, weight in weights.items()))
                total = int(np.median(totals))
                if len(misfits := rows[totals != total]):
                    some = np.concatenate([some, random.permutation(misfits)[:100]])
                    wanted.append(counter)
                elif (equation := self._equation(weights, total)).args and equation not in self._given_up:
                    self._origins[equation] = counter, condition

    def _fits(self, wanted: Sequence[Term], rows: Column) -> Iterator[tuple[Term, dict[_Feature, int]]]:
        """Counters, each with a weighted sum that has it and is constant in these samples."""
        if not wanted or not len(rows):
            return
        column = self._samples.column
        features = [_Feature(each, int(value)) for each in self._states for value in np.unique(column(each)[rows])[1:]]
        plain = len(features)
        features += [_Feature(each, None) for each in self._counters]
        if len(features) > self._tuning.most_features:
            return
        table = np.array([self._values(feature, rows) for feature in features], np.float64)
        table -= table.mean(axis=1, keepdims=True)
        gram, numbers = table @ table.T, np.arange(len(features))
        for at, counter in enumerate(self._counters, plain):
            if counter in wanted:
                found = _regression(gram, at, numbers < plain) or _regression(gram, at, numbers != at)
                weights = {features[each]: found.get(each, -1) for each in sorted([*found, at])}
                is_by_chance = len(weights) > len(rows) // 4 or max(map(abs, weights.values())) > _MOST_WEIGHT
                if len({feature.variable for feature in weights}) >= _LEAST_VARIABLES and not is_by_chance:
                    yield counter, weights

    def _values(self, feature: _Feature, rows: Column) -> Column:
        values = self._samples.column(feature.variable)[rows]
        return np.asarray(values if feature.value is None else values == feature.value, np.int64)

    def _equation(self, weights: dict[_Feature, int], total: int) -> Term:
        terms, sides = self._terms, (list[Term](), list[Term]())
        for (part, value), weight in weights.items():
            summand = part if value is None else terms.count([terms.eq(part, terms.constant_like(part, value))])
            sides[weight < 0].append(terms.mul(summand, terms.integer(abs(weight))))
        return terms.eq(terms.sum(sides[0]), terms.add(terms.sum(sides[1]), terms.integer(total)))


def _regression(gram: Column, target: int, usable: Column) -> dict[int, int]:
    """Whole weights of features whose sum is the target, by Cholesky's elimination. Empty if there are none.

    Tuning: of equivalent features it takes the first, so that all equations count alike. A solver is slow to see that
    two sums are equal if their summands differ.
    """
    chosen: list[int] = []
    basis = np.zeros(gram.shape)
    left = gram.diagonal().copy()  # what the chosen features do not explain
    while left[target] > _NOISE:
        if not len(independent := np.flatnonzero(usable & (left > _NOISE))):
            return {}
        first, known = int(independent[0]), basis[: len(chosen)]
        basis[len(chosen)] = (gram[first] - known[:, first] @ known) / np.sqrt(left[first])
        left -= basis[len(chosen)] ** 2
        chosen.append(first)
    weights = np.linalg.solve(basis[: len(chosen), chosen], basis[: len(chosen), target]).tolist()
    return {each: round(weight) for each, weight in zip(chosen, weights, strict=True) if round(weight)}
