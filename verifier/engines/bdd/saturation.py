"""Hands a set of states and some relations to saturation in machine code, and takes the result back in layers."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from verifier.core.limits import default_memory_gb
from verifier.core.terms import Term
from verifier.engines.bdd.kernel import saturating, swapping
from verifier.engines.bdd.kernel.saturating import FIRST_BITS, NODE_BITS, REFERENCE_BITS, RELATION_BITS, Store
from verifier.engines.bdd.relations import Relation
from verifier.engines.bdd.sifting import Layers
from verifier.engines.bdd.space import Space
from verifier.kernel.machine_code import load_library, plain_function
from verifier.kernel.memory import Memory
from verifier.solvers.bdd import Bdd

_ANY_WORK = 1 << 60  # a store that is full takes more than this off its work
_BYTES_PER_SLOT = 16  # with its share of the nodes and of the cache


class Saturated(NamedTuple):
    states: Layers
    is_complete: bool  # or else the search has used up its work


def can_load(space: Space) -> bool:
    return space.manager.variables <= space.tuning.saturated_levels


def can_saturate(space: Space, relations: Sequence[Relation]) -> bool:
    return (
        all(type(each) is Relation for each in relations)
        and can_load(space)
        and len(relations) < 1 << RELATION_BITS
        and sum(each.pairs.node_count() for each in relations) < 1 << REFERENCE_BITS - 1
    )


class _Loaded:
    """A set of states in a store of its own. Raises MemoryError."""

    def __init__(self, space: Space, variables: Sequence[Term], states: Bdd) -> None:
        load_library(saturating, swapping)
        self._space, self._order = space, sorted(variables, key=lambda each: min(space.levels(each), default=0))
        self._ours = {level: at for at, level in enumerate(sorted(space.levels_of(self._order)))}
        self._sides = {level + side: 2 * at + side for level, at in self._ours.items() for side in (0, 1)}
        room = int((space.memory_gb or default_memory_gb()) * 2**30)
        self._memory = Memory(room)
        self._store = store = _new_store(self._memory, room).set(height=len(self._ours), work=_ANY_WORK)
        (root,), nodes = space.manager.nodes_of([states], self._sides)
        self._root = plain_function(saturating.loaded)(store.set(bdd=nodes.buffer_info()[0]).address, root, 0)

    def close(self) -> None:
        self._memory.close()

    def saturate(self, relations: Sequence[Relation], work: int) -> bool:
        """Returns whether the work was enough."""
        memory, ours, store = self._memory, self._ours, self._store
        moving = sorted((each for each in relations if each.written_levels), key=lambda each: each.top)
        roots, nodes = self._space.manager.nodes_of([each.pairs for each in moving], self._sides)
        bottoms, rows = _bottoms(nodes), []
        for number, (relation, root) in enumerate(zip(moving, roots, strict=True)):
            written = {ours[level] for level in relation.written_levels}
            marks = memory.holding(bytes(level in written for level in range(len(ours))))
            rows += [root, marks, max(bottoms[abs(root)], *written), number]
        table, tops = memory.table(rows), [self._sides[each.top] // 2 for each in moving]
        firsts = (table + saturating.Relation.SIZE * bisect_left(tops, level) for level in range(len(ours) + 1))
        store.set(bdd=nodes.buffer_info()[0], relations=memory.table(firsts), work=min(work, store.work))
        self._root = plain_function(saturating.saturated)(store.address, self._root, 0)
        return store.work > 0

    def layers(self) -> Layers:
        if self._store.work < -_ANY_WORK:
            raise MemoryError
        return Layers(self._space, self._order, self._store.nodes, self._root)


def layers_of(space: Space, variables: Sequence[Term], states: Bdd) -> Layers:
    """Ask `can_load` first."""
    with closing(_Loaded(space, variables, states)) as loaded:
        return loaded.layers()


def saturated(
    space: Space, variables: Sequence[Term], start: Bdd, relations: Sequence[Relation], work: int
) -> Saturated:
    """The states that `start` leads to. Ask `can_saturate` first."""
    with closing(_Loaded(space, variables, start)) as loaded:
        is_complete = loaded.saturate(relations, work)
        return Saturated(loaded.layers(), is_complete)


def _new_store(memory: Memory, room: int) -> Store:
    slots = memory.reserved(room // _BYTES_PER_SLOT * 4, is_dense=True, shares=12)
    bits = min((slots.size // 8).bit_length() - 1, NODE_BITS)
    nodes, cache = memory.region(4 << bits, is_dense=True), memory.region(8 << bits, is_dense=True)
    store = memory.new(Store, slots=slots.address, nodes=nodes.address, cache=cache.address)
    return store.set(count=2, bits=FIRST_BITS, most_bits=bits)


def _bottoms(nodes: array[int]) -> list[int]:
    """For each node of a BDD, the last of our levels that it reads."""
    bottoms = [0, 0]
    for level, high, low in zip(nodes[5::4], nodes[6::4], nodes[7::4], strict=True):
        bottoms.append(max(level // 2, bottoms[abs(high)], bottoms[abs(low)]))
    return bottoms
