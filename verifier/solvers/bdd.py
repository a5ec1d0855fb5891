"""OxiDD, and the few operations that the BDD engine needs."""

from __future__ import annotations

import os
import tempfile
from array import array
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from verifier.kernel.address_space import share_one_heap, space_left
from verifier.solvers.oxidd_extension import (
    BCDDFunction,
    BCDDManager,
    BCDDSubstitution,
    BooleanOperator,
    DDDMPFile,
    DDMemoryError,
)

__all__ = ["AND", "Bdd", "DDMemoryError", "Manager", "Renaming"]

Bdd = BCDDFunction
Renaming = BCDDSubstitution
AND = BooleanOperator.AND

BYTES_PER_NODE = 32  # with its share of the unique table
DEFAULT_NODES = 1 << 27  # reserved, and paid for only as they are used
_BYTES_PER_CACHE_ENTRY = 20
_LEAST_SPACE = 64 * 2**20


def _fitted(nodes: int, cache_bits: int) -> tuple[int, int]:
    """The capacity and the cache, cut down to a limited address space: OxiDD aborts if it is refused any."""
    if (space := space_left()) is None:
        return nodes, cache_bits
    if space < _LEAST_SPACE:
        raise MemoryError
    share_one_heap()
    os.environ["OXIDD_STACK_SIZE"] = str(min(space // 16, 2**30))  # for its thread, which would reserve 1 GB
    # The other half is for the manager that follows this one, and for saturation.
    most_bits = (space // 8 // _BYTES_PER_CACHE_ENTRY).bit_length() - 1
    return min(nodes, space // 3 // BYTES_PER_NODE), min(cache_bits, most_bits)


class Manager:
    """Variables are numbered by level, from the top. Operations raise DDMemoryError when the nodes run out."""

    def __init__(self, variables: int, cache_bits: int, memory_gb: float | None) -> None:
        nodes = min(int(memory_gb * 1e9) // BYTES_PER_NODE, 1 << 31) if memory_gb else DEFAULT_NODES
        self.capacity, cache_bits = _fitted(nodes, cache_bits)
        self._manager = BCDDManager(self.capacity, 1 << cache_bits, 1)
        self._manager.add_vars(variables)
        self.true, self.false = self._manager.true(), self._manager.false()
        self.var = self._manager.var
        self.nodes = self._manager.approx_num_inner_nodes  # garbage included; it moves in large steps
        # A collection also empties the cache, so it waits until the garbage is worth more than that.
        self._collect_at = self._least_collection = min(2 << cache_bits, self.capacity // 2)

    @property
    def variables(self) -> int:
        return self._manager.num_vars()

    @cached_property
    def _every(self) -> Bdd:
        return self.set_of(range(self.variables))

    def add_variables(self, count: int) -> range:
        self.__dict__.pop("_every", None)
        return self._manager.add_vars(count)

    def all(self, parts: Iterable[Bdd]) -> Bdd:
        return ~self.any(~part for part in parts)

    def any(self, parts: Iterable[Bdd]) -> Bdd:
        """The disjunction of the parts, taken pairwise to keep the intermediate results small."""
        row = list(parts) or [self.false]
        while len(row) > 1:
            row = [a | b for a, b in zip(row[::2], row[1::2], strict=False)] + row[len(row) & ~1 :]
        return row[0]

    def cube(self, literals: Iterable[tuple[int, bool]]) -> Bdd:
        result = self.true
        for level, value in sorted(literals, reverse=True):
            result &= self.var(level) if value else ~self.var(level)
        return result

    def set_of(self, levels: Iterable[int]) -> Bdd:
        return self.cube((level, True) for level in levels)

    def all_but(self, levels: Iterable[int]) -> Bdd:
        """The set of the other levels."""
        return self._every.exists(self.set_of(levels))

    def renaming(self, pairs: Iterable[tuple[int, Bdd]]) -> Renaming:
        return Bdd.make_substitution(pairs)

    def nodes_of(self, functions: Sequence[Bdd], levels: Mapping[int, int]) -> tuple[list[int], array[int]]:
        """The functions' roots, and their nodes with the children first.

        A node is four words: its number, what `levels` has for its level, and its high and low child. Node 1 is true,
        and has the level -1. A minus negates.
        """
        with tempfile.TemporaryDirectory() as folder:
            self._manager.export_dddmp(path := Path(folder, "functions.dddmp"), [self.true, *functions], ascii=True)
            head, _, body = path.read_bytes().removesuffix(b".end\n").partition(b".nodes\n")
        fields = {name: words for name, *words in map(bytes.split, head.splitlines())}
        nodes = array("q", map(int, body.replace(b"T", b"-1", 1).split()))
        renamed = [*(levels[int(level)] for level in fields[b".ids"]), -1]
        nodes[1::4] = array("q", map(renamed.__getitem__, nodes[1::4]))
        return [*map(int, fields[b".rootids"][1:])], nodes

    def tidy(self) -> None:
        if self.nodes() > self._collect_at:
            self._manager.gc()
            live = self._manager.num_inner_nodes()
            self._collect_at = min(max(self._least_collection, 2 * live), (live + self.capacity) // 2)

    def copy_from(self, other: Manager, functions: Sequence[Bdd]) -> list[Bdd]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "functions.dddmp")
            other._manager.export_dddmp(path, functions)
            with DDDMPFile(path) as file:
                copies = self._manager.import_dddmp(file)
        return copies
