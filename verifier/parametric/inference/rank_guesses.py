"""A lexicographic rank that explains why the sampled waits come to an end.

A measure that no step raises explains the steps that lower it, and the next measure has only the others to explain. The
order in which they are taken does not matter to whether that succeeds (Alias and others, SAS 2010).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.core.limits import Budget
from verifier.core.properties import GoalKind
from verifier.core.results import Name
from verifier.parametric.goals import goals_of
from verifier.parametric.inference.atoms import NESTED, PLAIN
from verifier.parametric.inference.formulas import Formula, Holds, Joined, Not, Symbol, Variable, negated, symbols_in
from verifier.parametric.inference.measures import (
    Count,
    Measure,
    Numbers,
    functions_of,
    text_of_measure,
    totals_of,
    values_of,
)
from verifier.parametric.inference.rows import Columns, Tables
from verifier.parametric.inference.vocabulary import Vocabulary
from verifier.parametric.inference.waits import Waits, sorts_of_names, waits_in
from verifier.parametric.inference.wording import Wording
from verifier.parametric.promises import promises_of
from verifier.parametric.ranks import Ranking

MOST_PARTS, MOST_IN_REGION = 12, 6


class _Part(NamedTuple):
    text: str
    change: Numbers  # at each step


class RankGuess:
    """For the promise at one place among those of a property."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        symbols: Sequence[Symbol],
        name: Name,
        place: int,
        most_states: int,
        budget: Budget,
    ) -> None:
        self._vocabulary, self._symbols, self._names = vocabulary, symbols, vocabulary.names
        self._waits: list[Waits] = []
        self._variables: list[Variable] = []
        self._given: dict[Variable, str] = {}
        for sample in (each for each in vocabulary.samples if each.states):
            specification = sample.model.specification
            promise = promises_of(specification, goals_of(specification, name)[GoalKind.TEMPORAL])[place]
            members = {sort: vocabulary.pool.members(sample, sort) for sort in vocabulary.sorts}
            if promise.names and not self._given:
                if (sorts := sorts_of_names(promise, sample, members)) is None:
                    return
                self._variables = [Variable(sort, number) for number, sort in enumerate(sorts)]
                self._given = {x: each.name for x, each in zip(self._variables, promise.names, strict=True)}
            self._waits += waits_in(sample, promise, [members[x.sort] for x in self._variables], most_states, budget)
        self._structures = [vocabulary.pool.structures(each.sample, each.states) for each in self._waits]
        self._tables = Tables(vocabulary.atoms(symbols, has_roles=False).within(NESTED))

    def rankings(self, fair: Sequence[int]) -> Iterator[Ranking]:
        """The shortest first. There is none if the samples have a fair cycle, or no measure explains their steps."""
        if not self._waits:  # no sample waits, so perhaps no state does
            yield Ranking("0", "", (0,))
            return
        taken, enabled = (
            np.concatenate([getattr(each, field) for each in self._waits]) for field in ("taken", "enabled")
        )

        def helpful(parts: Sequence[_Part]) -> list[int]:
            """The fair actions whose steps all lower the rank, if no step raises it and one is always enabled."""
            level = np.ones(len(taken), np.bool_)
            for part in parts:
                if (part.change[level] > 0).any():
                    return []
                level &= part.change == 0
            found = [each for each in fair if not taken[level, each].any()]
            return found if enabled[:, found].any(1).all() else []

        candidates = list(self._parts())
        whole = _greedy(candidates, np.ones(len(taken), np.bool_))
        fewest = list(whole)
        for part in sorted(whole, key=lambda each: -[x.text for x in candidates].index(each.text)):
            if helpful(rest := [each for each in fewest if each is not part]):
                fewest = rest
        region = "" if all(each.keeps_cause for each in self._waits) else self._region()
        for parts in [fewest, whole][: 1 + (len(fewest) < len(whole))] if helpful(whole) else ():
            actions = helpful(parts)
            for action in actions[::-1]:
                rest_of = [each for each in actions if each != action]
                actions = rest_of if rest_of and enabled[:, rest_of].any(1).all() and parts is fewest else actions
            texts = [each.text for each in parts] or ["0"]
            yield Ranking(f"<<{', '.join(texts)}>>" if texts[1:] else texts[0], region, tuple(actions))

    def _values(self, measure: Measure) -> list[Numbers]:
        found = []
        for waits, structures in zip(self._waits, self._structures, strict=True):
            places = (
                structures.members(x.sort).index(value) for x, value in zip(self._variables, waits.values, strict=True)
            )
            found.append(values_of(measure, structures, self._variables)[tuple(places)])
        return found

    def _parts(self) -> Iterator[_Part]:
        """Those that some step changes and that are never negative. Solvers do best with the first."""
        known: set[bytes] = set()
        for text, values in self._measured():
            change = np.concatenate(
                [x[each.steps[:, 1]] - x[each.steps[:, 0]] for x, each in zip(values, self._waits, strict=True)]
            )
            if (change < 0).any() and all((each >= 0).all() for each in values) and change.tobytes() not in known:
                known.add(change.tobytes())
                yield _Part(text, change)

    def _measured(self) -> Iterator[tuple[str, list[Numbers]]]:
        def measured(measure: Measure) -> tuple[str, list[Numbers]]:
            return text_of_measure(measure, self._names, self._given), self._values(measure)

        yield from (numbers := list(map(measured, functions_of(self._symbols, self._variables))))
        yield from (
            measured(Count((), each)) for each in self._literals(Columns(self._tables, self._variables, None, PLAIN))
        )
        for (text, values), (other, less) in permutations(numbers, 2):
            for more in (0, 1):
                yield f"{text} - {other}" + " + 1" * more, [x - y + more for x, y in zip(values, less, strict=True)]
        for text, values in numbers:
            yield f"{text} + 1", [each + 1 for each in values]
            if (most := max(int(each.max()) for each in values)) in self._vocabulary.ceilings:
                yield f"{most} - {text}", [most - each for each in values]
        finite, first = self._vocabulary.finite, len(self._variables)
        yield from map(measured, totals_of(self._symbols, finite))
        for inner in (Variable(sort, first) for sort in finite):
            columns = Columns(self._tables, self._variables, inner, PLAIN)
            yield from (measured(Count((inner,), each)) for each in self._literals(columns))
        for symbol in (x for x in self._symbols if len(x.sorts) > 1 and set(x.sorts) <= set(finite)):
            members = tuple(Variable(sort, first + number) for number, sort in enumerate(symbol.sorts))
            yield from (
                measured(Count(members, each)) for each in (Holds(symbol, members), Not(Holds(symbol, members)))
            )
        yield from (measured(Count((), each)) for each in self._literals(Columns(self._tables, self._variables)))

    def _literals(self, columns: Columns) -> Iterator[Formula]:
        for column in range(len(columns.costs)):
            if next(symbols_in(atom := columns.literal(column, True)), None):
                yield from (atom, negated(atom))

    def _region(self) -> str:
        """What all the waiting states have in common, and other states do not."""
        found: list[Formula] = []
        options: dict[object, list[Formula]] = {}
        for literal in self._literals(Columns(self._tables, self._variables, None, PLAIN)):
            truths = np.concatenate(self._values(Count((), literal)))
            if isinstance(literal, Holds) and literal.symbol.alternative:
                options.setdefault((literal.symbol.alternative, literal.arguments), []).extend(
                    [literal] * bool(truths.any())
                )
            elif truths.all() and not (isinstance(atom := negated(literal), Holds) and atom.symbol.alternative):
                found.append(literal)
        listed = [Joined(False, tuple(each)) if each[1:] else each[0] for each in options.values() if each]
        always = (x for x in (*listed, *found) if np.concatenate(self._values(Count((), x))).all())
        telling = [
            x for x in always if any(not each.truths(x, self._variables).all() for each in self._vocabulary.pool.first)
        ]
        return (
            Wording(self._names, telling, self._given).listed(telling[:MOST_IN_REGION], is_conjunction=True) or "TRUE"
        )


def _greedy(candidates: Sequence[_Part], level: NDArray[np.bool_]) -> list[_Part]:
    parts: list[_Part] = []
    while len(parts) < MOST_PARTS:
        fitting = (each for each in candidates if (changes := each.change[level]).any() and (changes <= 0).all())
        if not (part := next(fitting, None)):
            break
        parts.append(part)
        level = level & (part.change == 0)
    return parts
