"""The cheapest literals of one row that no positive row has all of. That is a hitting set of their differences."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from verifier.parametric.inference.atoms import PLAIN
from verifier.parametric.inference.rows import Words

FIRST_ROWS, MORE_ROWS = 24, 8  # the nearest rows decide nearly all, so the others join only when they are missed
NEAR_ROWS = 128


class _TooLong(Exception):
    pass


class Differences:
    """Those of the positive rows from what some negative rows agree on, the smallest first."""

    def __init__(self, rows: Words, positives: Words, costs: NDArray[np.int64], most_nodes: int) -> None:
        """`costs` has each column's cost when it is denied and when it is asserted."""
        row = rows[0]
        differences = (positives ^ row) & ~np.bitwise_or.reduce(rows ^ row)
        self.sizes = np.bitwise_count(differences).sum(1, dtype=np.uint16)
        self.order = np.argsort(self.sizes, kind="stable")
        self._differences, self._most_nodes, self._nodes = differences[self.order], most_nodes, 0
        self.truths = np.unpackbits(row.view(np.uint8), count=len(costs), bitorder="little")
        own = costs[np.arange(len(costs)), self.truths]
        self.costs: list[int] = own.tolist()
        self._up_to = [
            _number(np.packbits(own <= most, bitorder="little")) for most in range(int(own.max(initial=0)) + 1)
        ]

    def hit(self, budget: int, among: NDArray[np.bool_] | None = None) -> list[int] | None:
        """Columns of at most this cost, if there are some. `among` says which rows count, in the order of `order`."""
        rows, self._nodes = self._differences if among is None else self._differences[among], 0
        if len(rows) and not rows[0].any():
            return None
        known = list(map(_number, rows[:FIRST_ROWS]))
        try:
            while (columns := self._search(known, budget, -1)) is not None:
                mask = np.frombuffer(
                    sum(1 << each for each in columns).to_bytes(8 * rows.shape[1], "little"), np.uint64
                )
                if not len(missed := np.flatnonzero(~(rows & mask).any(1))):
                    return columns
                known += map(_number, rows[missed[:MORE_ROWS]])
        except _TooLong:
            pass
        return None

    def may_hit(self, budget: int, places: Sequence[int]) -> bool:
        """Whether that many of the first rows allow it, which is quick to tell."""
        self._nodes = 0
        with suppress(_TooLong):
            return self._search([self._near[each] for each in places], budget, -1) is not None
        return False

    @cached_property
    def _near(self) -> list[int]:
        return list(map(_number, self._differences[:NEAR_ROWS]))

    def _affordable(self, budget: int) -> int:
        return self._up_to[min(budget, len(self._up_to) - 1)] if budget > 0 else 0

    def _search(self, rows: Sequence[int], budget: int, allowed: int) -> list[int] | None:
        if not rows:
            return []
        self._nodes += 1
        if self._nodes > self._most_nodes:
            raise _TooLong
        common = allowed & self._affordable(budget)
        for row in rows:
            if not (common := common & row):
                break
        else:
            return [(common & -common).bit_length() - 1]
        options = rows[0] & allowed & self._affordable(budget - PLAIN)
        while options:
            bit = options & -options
            options, allowed, column = options ^ bit, allowed & ~bit, bit.bit_length() - 1
            rest = self._search([row for row in rows if not row & bit], budget - self.costs[column], allowed)
            if rest is not None:
                return [column, *rest]
        return None


def _number(bits: NDArray[np.unsignedinteger]) -> int:
    return int.from_bytes(bits.tobytes(), "little")
