"""Literals with a quantifier of their own, such as that each member of some quorum has voted or still may.

There are too many to list beforehand, so only those are made that are true in one row, and as strong as they can be.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.parametric.inference.atoms import CYCLIC, PLAIN
from verifier.parametric.inference.formulas import NATURALS, Formula, Joined, Not, Quorate, Some, negated
from verifier.parametric.inference.rows import NO_QUORUM, Masks, Wide, WideView

QUANTIFIER = 2  # the cost of one over a whole sort. One that asks a quorum for either of two facts is free.
MOST_KEPT = 100
FIRST_ROWS = 8
_EVERYONE = np.uint32(NO_QUORUM - 1)


class Quantified(NamedTuple):
    cost: int
    quantifier: int  # 0 for all members, and otherwise one more than the family's place
    is_met: bool  # if so, it is about a disjunction, and otherwise it denies a conjunction
    literals: tuple[int, int]  # twice the column, plus one if it is denied. One literal stands twice.


class QuantifiedFacts:
    def __init__(self, view: WideView, row: Wide, positives: Wide) -> None:
        self._view, self._row, self._positives = view, row, positives
        is_cyclic = view.inner.sort.plain == NATURALS and any(each.sort == view.inner.sort for each in view.variables)
        self._surcharge = (CYCLIC - PLAIN) * is_cyclic

    def false_in(
        self, same: NDArray[np.intp], near: NDArray[np.intp], quantifiers: Sequence[int], budget: int
    ) -> Iterator[tuple[Quantified, list[int]]]:
        """Those that are true in the row and false in the `same` rows, each with the `near` rows where it is true."""
        for quantifier in quantifiers:
            for is_met in (True, False) if quantifier else (True,):
                pairs, costs = self._true_in_row(quantifier, is_met, budget)
                start, count = 0, FIRST_ROWS
                while len(pairs) and start < len(same):
                    kept = ~self._truths(self._positives, same[start : start + count], quantifier, is_met, pairs).any(0)
                    pairs, costs, start, count = pairs[kept], costs[kept], start + count, 4 * count
                if len(pairs):
                    truths = self._truths(self._positives, near, quantifier, is_met, pairs)
                    for place in np.lexsort((truths.sum(0), pairs.sum(1), costs))[:MOST_KEPT]:
                        fact = Quantified(int(costs[place]), quantifier, is_met, tuple(pairs[place].tolist()))
                        yield fact, np.flatnonzero(truths[:, place]).tolist()

    def _true_in_row(self, quantifier: int, is_met: bool, budget: int) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        is_counted = bool(quantifier) and not self._view.families[quantifier - 1].text
        base = self._surcharge + QUANTIFIER * ((not quantifier or not is_met) + is_counted)
        masks, quorums = _literals(self._row.masks), self._row.quorums[quantifier]
        costs = self._view.inner_columns.costs[:, ::-1].ravel()
        if not is_met:  # quorums are for facts that hold, so a lemma seldom needs one whose members lack a fact
            costs = costs[np.arange(len(costs)) ^ 1] + np.arange(len(costs)) % 2 * PLAIN
        alone = (_is_met(masks, quorums) == is_met).all(0)
        singles, others = np.flatnonzero(alone), np.flatnonzero(~alone & (costs + PLAIN + base <= budget))
        both = (np.bitwise_or if is_met else np.bitwise_and)(masks[:, others, None], masks[:, None, others])
        together = (_is_met(both.reshape(len(both), -1), quorums) == is_met).all(0).reshape(both.shape[1:])
        pairs = np.concatenate([np.stack([singles, singles], 1), others[np.argwhere(np.triu(together, 1))]])
        second = np.where(pairs[:, 0] != pairs[:, 1], costs[pairs[:, 1]], QUANTIFIER * (bool(quantifier) and is_met))
        total = base + costs[pairs[:, 0]] + second
        return pairs[total <= budget], total[total <= budget]

    def truths(self, fact: Quantified) -> NDArray[np.bool_]:
        """Its truth in each positive row."""
        return self._truths(self._positives, slice(None), fact.quantifier, fact.is_met, np.array([fact.literals]))[:, 0]

    def _truths(
        self, rows: Wide, places: NDArray[np.intp] | slice, quantifier: int, is_met: bool, pairs: NDArray[np.intp]
    ) -> NDArray[np.bool_]:
        masks = rows.masks[places]
        one, other = (masks[:, each >> 1] ^ (each & 1).astype(np.uint32) * _EVERYONE for each in pairs.T)
        met = _is_met(one | other if is_met else one & other, rows.quorums[quantifier][places])
        return met if is_met else ~met

    def formula(self, fact: Quantified) -> Formula:
        view = self._view
        parts = [view.inner_columns.literal(each >> 1, not each & 1) for each in dict.fromkeys(fact.literals)]

        def joined(is_conjunction: bool, formulas: list[Formula]) -> Formula:
            return Joined(is_conjunction, tuple(formulas)) if formulas[1:] else formulas[0]

        if not fact.quantifier:
            return Not(Some((view.inner,), joined(True, list(map(negated, parts)))))
        quorate = Quorate(view.families[fact.quantifier - 1], view.inner, joined(not fact.is_met, parts))
        return quorate if fact.is_met else Not(quorate)


def _literals(masks: Masks) -> Masks:
    return np.stack([masks, masks ^ _EVERYONE], 2).reshape(len(masks), -1)


def _is_met(masks: Masks, quorums: Masks) -> NDArray[np.bool_]:
    """For each row and each of its masks, whether that covers one of the row's quorums."""
    met = np.zeros(masks.shape, np.bool_)
    for each in quorums.T:
        met |= masks & each[:, None] == each[:, None]
    return met
