"""The memory of one search, and Python's access to the states in it."""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from verifier.engines.enumeration import expansion, storing
from verifier.engines.enumeration.program import Program
from verifier.engines.enumeration.storing import BLOCK, EDGE_BYTES, EDGES, NO_PARENT, NO_STATE, Share, Store
from verifier.kernel.language import I64, U8, U32
from verifier.kernel.memory import Region
from verifier.kernel.runtime import Table, Trouble, view
from verifier.kernel.successors import Entry
from verifier.kernel.threads import STORE_FULL

_BYTES_BESIDE_A_ROW = 5  # its parent and its mark
_BATCH = 4096  # rows
_SMALL_SHARE = 1 / 4  # of a large store's part of a limited address space, since three dives run beside it
_TOTALS = ("stored", "visible", "expanded", "doubted")


class States:
    """Close it to free its memory."""

    def __init__(self, program: Program, is_large: bool) -> None:
        self._program, self._runtime, self._is_large = program, program.runtime, is_large
        memory, self._share = program.runtime.memory, 1 if is_large else _SMALL_SHARE
        self._table, self._rows = Table(program.runtime), self._new_rows()
        most = min(self._rows.size // program.row_bytes, NO_PARENT - 1)
        self._parents, self._marks = memory.reserved(4 * most, is_large), memory.reserved(most)
        self._edges_of = memory.reserved(8 * most, is_large, shares=2 * self._share)
        self._edges = memory.reserved(is_dense=is_large, shares=4 * self._share)
        self._small = memory.region(Store.SIZE + self._runtime.cores * (Share.SIZE + 8 * program.native.parts + 256))
        self.store = Store(self._small.address).set(
            rules=program.rules,
            parents=self._parents.address,
            marks=self._marks.address,
            edges_of=self._edges_of.address,
        )
        self.store.set(edges_top=self._edges.address, edges_end=self._edges.end)
        apart = (self._small.size - Store.SIZE) // self._runtime.cores // 8 * 8
        self.shares = [Share(self._small.end - (core + 1) * apart + 64) for core in range(self._runtime.cores)]
        for share in self.shares:
            share.set(store=self.store, counts=share.address + Share.SIZE)
        self._publish()
        self.is_whole = True  # or else an exception has struck where a checkpoint would be wrong
        self._runtime.bytes_in_use.append(self._bytes)

    def _new_rows(self) -> Region:
        return self._runtime.memory.reserved(is_dense=self._is_large, shares=12 * self._share)

    def _publish(self) -> None:
        row_bytes = self._program.row_bytes
        rows = (self._rows.size // row_bytes, self._parents.size // 4, self._marks.size, self._edges_of.size // 8)
        self._most = min(*rows, NO_PARENT - 1)
        self.store.set(rows=self._rows.address, row_bytes=row_bytes, limit=min(self._table.capacity, self._most))
        self.store.set(table=self._table.region.address, bits=self._table.bits)

    def _bytes(self) -> int:
        edges = self.store.edges_top - self._edges.address
        each = self.store.row_bytes + _BYTES_BESIDE_A_ROW + 8 * bool(edges)
        return self.store.count * each + self._table.region.size + edges

    def close(self) -> None:
        self._runtime.bytes_in_use.remove(self._bytes)
        regions = (self._rows, self._parents, self._marks, self._edges_of, self._edges, self._small)
        self._runtime.memory.release(self._table.region, *regions)

    def make_room(self) -> None:
        """Lets each thread take another block. Raises MemoryError if that cannot be."""
        while self.store.count + BLOCK * len(self.shares) > self.store.limit:
            if self.store.limit == self._most:
                raise MemoryError
            self._table.grow()
            self._publish()

    def fit_width(self) -> None:
        """Moves the states to rows as wide as the program's have become."""
        runtime, old_rows, old_bytes = self._runtime, self._rows, self.store.row_bytes
        if old_bytes == self._program.row_bytes:
            return
        self.is_whole = False
        runtime.require_room(self.store.count * self._program.row_bytes)
        runtime.memory.release(self._table.region)
        self._table, self._rows = Table(runtime, self._table.bits), self._new_rows()
        self._publish()
        if self.store.count > self._most:
            raise MemoryError
        runtime.call(storing.copy_rows, self.store, old_rows.address, old_bytes)
        runtime.memory.release(old_rows)
        self.is_whole = True

    def facts(self) -> dict[str, Any]:
        """What `restore` needs beside the sections."""
        store = self.store
        return {
            **{field: getattr(store, field) for field in ("count", "level_end", "depth", "bits", "row_bytes")},
            "cursor": self._runtime.call(storing.first_queued, store),  # a round may have been cut short
            "edges": [self._edges.address, store.edges_top - self._edges.address],
            "totals": {field: self.total(field) for field in _TOTALS},
            "counts": self.counts(),
        }

    def sections(self) -> list[memoryview]:
        """All but the table, which is quicker to build again than to write."""
        count, edges = self.store.count, self.store.edges_top - self._edges.address
        sizes = {self._rows: count * self.store.row_bytes, self._parents: 4 * count, self._marks: count}
        sizes |= {self._edges_of: 8 * count, self._edges: edges} if edges else {}
        return [view(region.address, size) for region, size in sizes.items()]

    def restore(self, facts: dict[str, Any], fill: Callable[..., None]) -> None:
        """Takes saved states for the initial ones that it has. `fill` gets the sections. Raises MemoryError."""
        runtime, store, (old_edges, edge_bytes) = self._runtime, self.store, facts["edges"]
        if facts["count"] > self._most or edge_bytes > self._edges.size:
            raise MemoryError
        runtime.memory.release(self._table.region)
        self._table = Table(runtime, facts["bits"])
        self._publish()
        store.set(**{field: facts[field] for field in ("count", "cursor", "level_end", "depth")})
        store.edges_top = self._edges.address + edge_bytes
        runtime.require_room()
        fill(*self.sections())
        runtime.call(storing.enter_rows, store)
        if edge_bytes:
            runtime.call(storing.follow_edges, store, self._edges.address - old_edges)
        self.shares[0].set(**facts["totals"])
        for part, count in enumerate(facts["counts"]):
            I64[self.shares[0].counts + 8 * part] = count

    def total(self, field: str) -> int:
        return sum(getattr(share, field) for share in self.shares)

    def counts(self) -> list[int]:
        """How often each part has been taken."""
        columns = zip(*(I64.read(share.counts, self._program.native.parts) for share in self.shares), strict=True)
        return list(map(sum, columns))

    def mark(self, number: int) -> int:
        return U8[self._marks.address + number]

    def row(self, number: int) -> bytes:
        store = self.store
        return ctypes.string_at(store.rows + number * store.row_bytes, store.row_bytes - store.rules.key_width)

    def batches(self) -> Iterator[list[bytes]]:
        """Every row that holds a state, with its key."""
        store, size = self.store, self.store.row_bytes
        for first in range(0, store.count, _BATCH):
            marks = ctypes.string_at(self._marks.address + first, min(_BATCH, store.count - first))
            rows = ctypes.string_at(store.rows + first * size, len(marks) * size)
            yield [rows[at * size : (at + 1) * size] for at, mark in enumerate(marks) if mark]

    def rows_to(self, number: int) -> list[bytes]:
        """The states on the way by which this one was first reached."""
        rows = []
        while number != NO_PARENT:
            rows.append(self.row(number))
            number = U32[self._parents.address + 4 * number]
        return rows[::-1]

    def _identified(self, row: bytes) -> Entry:
        entry = self._program.entry_for(row)
        self._runtime.call(expansion.identify, self._program.rules, entry)
        return entry

    def number_of(self, row: bytes) -> int | None:
        """Raises Trouble."""
        number = self._runtime.call(storing.find, self.store, self._identified(row))
        return None if number == NO_STATE else number

    def add(self, row: bytes, parent: int) -> int:
        """Raises Trouble."""
        entry = self._identified(row)
        try:
            number = self._runtime.call(storing.insert, self.shares[0], entry, parent)
        except Trouble as trouble:
            assert trouble.why == STORE_FULL
            self.make_room()
            return self.add(row, parent)
        self._runtime.call(storing.end_block, self.shares[0])
        return number

    def add_edges(self, number: int, targets: Sequence[int], labels: Sequence[int]) -> None:
        """The first label is that of a run that ends in the state."""
        edge = self._runtime.call(storing.room_for_edges, self.shares[0], len(targets)) + EDGES
        for target, label in zip(targets, labels[1:], strict=True):
            U32[edge], U32[edge + 4] = target, label
            edge += EDGE_BYTES
        self._runtime.call(storing.keep_edges, self.shares[0], number, edge, labels[0])

    def finish(self, number: int, parts: Sequence[int]) -> None:
        """Marks a state whose successors are all stored, and counts the parts that its steps take."""
        U8[self._marks.address + number] = storing.EXPANDED
        self.shares[0].expanded += 1
        for part in parts:
            I64[self.shares[0].counts + 8 * part] += 1
