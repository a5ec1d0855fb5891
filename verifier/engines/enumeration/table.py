"""The states seen so far: a hash table with linear probing, filled a batch at a time.

States are compared in full, never by hash alone, so none is ever missed.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from verifier.engines.enumeration.arrays import Rows

Indices = NDArray[np.int64]

_FREE = -1
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _hashes(rows: Rows) -> NDArray[np.uint64]:
    result = np.zeros(len(rows), np.uint64)
    for word in rows.T:
        result = (result ^ word) * _MIXER
        result ^= result >> np.uint64(29)
    return result * _MIXER >> np.uint64(20)


class Table:
    """A state's number is its place in `rows`, in order of discovery."""

    def __init__(self, words: int) -> None:
        self.size = 0
        self._rows: Rows = np.empty((1024, words), np.uint64)
        self._parents: Indices = np.empty(1024, np.int64)
        self._slots: Indices = np.full(2048, _FREE)

    @property
    def rows(self) -> Rows:
        return self._rows[: self.size]

    def parent(self, number: int) -> int | None:
        return None if self._parents[number] == _FREE else int(self._parents[number])

    def has(self, row: Rows) -> bool:
        """Whether the table has the one state in `row`."""
        mask = len(self._slots) - 1
        slot = int(_hashes(row)[0]) & mask
        while self._slots[slot] != _FREE and (self._rows[self._slots[slot]] != row[0]).any():
            slot = slot + 1 & mask
        return bool(self._slots[slot] != _FREE)

    def add(self, rows: Rows, parents: Indices | None = None) -> None:
        self._reserve(self.size + len(rows))
        parents = np.full(len(rows), _FREE) if parents is None else parents
        mask = len(self._slots) - 1
        slots = _hashes(rows).view(np.int64) & mask
        while len(rows):
            free = np.flatnonzero(self._slots[slots] == _FREE)
            new = free[self._claim(slots[free], free)]
            numbers = np.arange(self.size, self.size + len(new))
            self._rows[numbers], self._parents[numbers], self._slots[slots[new]] = rows[new], parents[new], numbers
            self.size += len(new)
            elsewhere = (self._rows[self._slots[slots]] != rows).any(axis=1)
            rows, parents, slots = rows[elsewhere], parents[elsewhere], slots[elsewhere] + 1 & mask

    def _claim(self, slots: Indices, claimants: Indices) -> NDArray[np.bool_]:
        """Gives each of these free slots to one of its claimants. Returns a mask of the winners."""
        self._slots[slots] = claimants
        return self._slots[slots] == claimants  # type: ignore[no-any-return]

    def _reserve(self, size: int) -> None:
        if size <= len(self._rows):
            return
        capacity = 1 << (size - 1).bit_length()
        rows, parents = np.empty((capacity, self._rows.shape[1]), np.uint64), np.empty(capacity, np.int64)
        rows[: self.size], parents[: self.size] = self.rows, self._parents[: self.size]
        self._rows, self._parents, self._slots = rows, parents, np.full(2 * capacity, _FREE)
        numbers, slots = np.arange(self.size), _hashes(self.rows).view(np.int64) & 2 * capacity - 1
        while len(numbers):
            waiting = self._slots[slots] != _FREE
            waiting[~waiting] = ~self._claim(slots[~waiting], numbers[~waiting])
            numbers, slots = numbers[waiting], slots[waiting] + 1 & 2 * capacity - 1
