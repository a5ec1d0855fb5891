"""The cheapest lemma that is true in every sample and false in one given state.

Koenig and others (PLDI 2020) call this separation. Where DuoAI (Yao and others, OSDI 2022) lists all the lemmas that
the samples allow, we list only those that the state breaks. The search looks at a few *positive* states. Each lemma
that it finds is tested on the whole pool, and states that break it join the positive ones.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np

from verifier.core.limits import Budget
from verifier.logic.sorting import Classes
from verifier.parametric.inference.atoms import PLAIN, Atoms
from verifier.parametric.inference.cubes import NEAR_ROWS, Differences
from verifier.parametric.inference.formulas import (
    Compared,
    Family,
    Formula,
    Lemma,
    Sort,
    Symbol,
    Variable,
    free_in,
    renamed,
)
from verifier.parametric.inference.pool import Pool
from verifier.parametric.inference.quantified_facts import QUANTIFIER, QuantifiedFacts
from verifier.parametric.inference.rows import Tables, View, WideView, Words
from verifier.parametric.inference.strengthening import strongest
from verifier.parametric.inference.structures import Bits, Structures
from verifier.parametric.inference.tuning import InferenceTuning, Language

SHORT = 9  # the cost of a lemma

Outline = frozenset[Formula]  # a lemma's literals, with all its variables made one


class Found(NamedTuple):
    cost: int
    premises: Sequence[Formula]
    literals: Sequence[Formula]

    @property
    def lemma(self) -> Lemma:
        return Lemma((*self.premises, *self.literals))

    @property
    def is_connected(self) -> bool:
        """Whether shared variables, or the order of numbers, tie together the literals that have variables."""
        classes, groups = Classes[Variable](), [own for each in self.literals if (own := list(free_in(each)))]
        ordered = (list(free_in(each)) for each in self.premises if isinstance(each, Compared) and each.is_order)
        for first, *others in (*groups, *ordered):
            for each in others:
                classes.unite(first, each)
        return len({classes.root(each[0]) for each in groups}) < 2

    @property
    def outline(self) -> Outline:
        return frozenset(
            renamed(each, {x: x._replace(number=0) for x in self.lemma.variables}) for each in self.literals
        )


class Separator:
    def __init__(
        self, atoms: Atoms, families: Sequence[Family], pool: Pool, language: Language, budget: Budget
    ) -> None:
        sorts, symbols = atoms.sorts, atoms.symbols
        self.barred: set[Outline] = set()  # no lemma has all of one of these
        self._pool, self._sorts, self._families, self._language = pool, sorts, families, language
        self._budget, self._most_nodes = budget, budget.tuning(InferenceTuning).most_nodes
        self._positives = list(pool.first)
        self.learnt: list[Structures] = []  # positive states that are not in the pool
        tables = Tables(atoms.within(language.most_for_a_fact))
        self._views = [View(tables, each, self._positives) for each in _signatures(sorts, language)]
        self._wide = cache(self._widened)
        self._alternatives: dict[object, list[Symbol]] = defaultdict(list)
        for symbol in (each for each in symbols if each.alternative):
            self._alternatives[symbol.alternative, symbol.sorts].append(symbol)

    def _widened(self, view: View, sort: Sort) -> WideView:
        return WideView(
            view, sort, [each for each in self._families if each.sort == sort.plain], self._language.most_inside
        )

    def learn(self, positive: Structures) -> None:
        self._positives.append(positive)
        self.learnt.append(positive)

    def seems_true(self, lemma: Lemma) -> bool:
        violation = lemma.violation
        return not self._pool.where(violation) and not any(len(x.states_where(violation)) for x in self.learnt)

    def excluding(self, state: Structures, most_cost: int) -> tuple[Lemma, Found] | None:
        """A lemma that each of the states breaks at the same values, and the weaker one that it came from.

        A quantified literal takes long to find and is often beside the point. So one is looked for only where there is
        no plain lemma, or if it is about quorums, no short one.
        """
        bound = min(most_cost, self._language.most_cost) + 1
        found = self._plain(state, bound)
        if bound > SHORT and (not found or found.cost > SHORT):
            bound, is_lacking = found.cost if found else bound, not found
            for view, sort in product(self._views, self._sorts):
                is_affordable = len(view.variables) + QUANTIFIER + PLAIN < bound
                if is_affordable and (is_lacking or any(each.sort == sort.plain for each in self._families)):
                    found = self._quantified(self._wide(view, sort), state, bound, is_lacking) or found
                    bound = found.cost if found else bound
        return found and (strongest(found.premises, found.literals, self._alternatives, self.seems_true), found)

    def _tested(self, guess: Callable[[], Found | None], is_choosy: bool) -> Found | None:
        """The first guess that the pool allows. A choosy search has no use for a lemma that falls into pieces."""
        refuted = set()
        while (found := guess()) and found.lemma not in refuted and not any(map(found.outline.issuperset, self.barred)):
            self._budget.seconds_left()
            if is_choosy and not found.is_connected:
                break
            if not (witnesses := self._pool.witnesses(found.lemma.violation)):
                return found
            self._budget.statistics.count("false guesses")
            refuted.add(found.lemma)
            self._positives.append(witnesses)
        return None

    def _plain(self, state: Structures, bound: int) -> Found | None:
        rows_of = cache(lambda view: view.negatives(state))
        known: dict[tuple[View, int], tuple[int, Differences]] = {}

        def guess(view: View, place: int, cost: int) -> Found | None:
            if not view.are_new(row := rows_of(view)[place]):
                return None
            positives = view.positive_rows()
            if known.get((view, place), (None,))[0] != len(positives):
                known[view, place] = (
                    len(positives),
                    self._differences(view, row.view(np.uint64), positives.view(np.uint64)),
                )
            differences = known[view, place][1]
            columns = differences.hit(cost - len(view.variables))
            return Found(cost, view.premises, _literals(view, differences, columns)) if columns else None

        for cost in range(PLAIN, bound):
            # A view with many variables is costly, and has a cheap lemma only if one literal has them all.
            for view in (
                each for each in self._views if len(each.variables) + PLAIN * (1 + (len(each.variables) > 2)) <= cost
            ):
                self._budget.seconds_left()
                for place in range(len(rows_of(view))):
                    if found := self._tested(partial(guess, view, place, cost), state.count > 1):
                        return found
        return None

    def _differences(self, view: View, rows: Words, positives: Words) -> Differences:
        return Differences(rows, positives, view.columns.costs, self._most_nodes)

    def _quantified(self, view: WideView, state: Structures, bound: int, over_all: bool) -> Found | None:
        """The cheapest lemma below the bound that has one quantified literal, over quorums or perhaps `over_all`."""
        best, quantifiers = None, range(not over_all, 1 + len(view.families))
        for rows in view.negatives(state):
            self._budget.seconds_left()
            guess = partial(self._guess_quantified, view, rows, quantifiers, best.cost if best else bound)
            best = self._tested(guess, state.count > 1) or best
        return best

    def _guess_quantified(self, view: WideView, rows: Bits, quantifiers: Sequence[int], bound: int) -> Found | None:
        if not view.are_new(rows):
            return None
        own, positives, best = view.parts(rows), view.parts(view.positive_rows()), None
        facts, room = QuantifiedFacts(view, own, positives), bound - 1 - len(view.variables)
        differences = self._differences(view, own.outer, positives.outer)
        same, near = np.flatnonzero(differences.sizes == 0), differences.order[:NEAR_ROWS]
        for fact, places in facts.false_in(same, near, quantifiers, room):
            if fact.cost <= room and differences.may_hit(room - fact.cost, places):
                among = facts.truths(fact)[differences.order]
                while fact.cost <= room and (columns := differences.hit(room - fact.cost, among)) is not None:
                    cost = fact.cost + sum(differences.costs[each] for each in columns)
                    literals = [*_literals(view, differences, columns), facts.formula(fact)]
                    best, room = Found(cost + len(view.variables), view.premises, literals), cost - 1
        return best


def _literals(view: View, differences: Differences, columns: Sequence[int]) -> list[Formula]:
    return [view.columns.literal(each, bool(differences.truths[each])) for each in sorted(columns)]


def _signatures(sorts: Sequence[Sort], language: Language) -> Iterator[list[Variable]]:
    """The lists of variables that a lemma may have, the shortest first."""
    counts = product(range(language.most_of_a_sort + 1), repeat=len(sorts))
    for row in sorted(
        (each for each in counts if sum(each) <= language.most_variables), key=lambda x: (sum(x), max(x, default=0))
    ):
        own = [sort for sort, count in zip(sorts, row, strict=True) for _ in range(count)]
        yield [Variable(sort, number) for number, sort in enumerate(own)]
