"""A set of states in layers, whose order can be sifted (Rudell, ICCAD 1993): whole variables, and then runs of them.

A move takes machine code a hundredth of the time that the BDD library needs.
"""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from time import process_time
from typing import NamedTuple

from verifier.core.terms import Term
from verifier.engines.bdd.kernel import swapping
from verifier.engines.bdd.space import Space
from verifier.kernel.machine_code import plain_function
from verifier.kernel.tables import NAME_BITS
from verifier.solvers.bdd import Bdd

_Bit = tuple[Term, int]  # a variable, and a place in its value


class _Block(NamedTuple):
    """A variable's layers. Variables that are idle so far have none, and stay behind the one that they follow."""

    variables: list[Term]
    bits: list[_Bit]
    layers: list[array[int]]


def _address(words: array[int]) -> int:
    return words.buffer_info()[0]


def _size(*blocks: _Block) -> int:
    return sum(len(layer) for block in blocks for layer in block.layers)


class Layers:
    def __init__(self, space: Space, order: Sequence[Term], nodes: int, root: int) -> None:
        """`root` is among the `nodes` of a store of `kernel/saturating.py`, whose levels are the bits of `order`."""
        self._peel, self._swap = plain_function(swapping.peel), plain_function(swapping.swap)
        self._room, self._is_empty = 0, not root
        self._fixed: dict[_Bit, bool] = {}
        numbers, blocks = array("q", [0, root]), [_Block([], [], [])]
        for variable in order:
            block = _Block([], [], [])
            for place in reversed(range(len(space.levels(variable)))):
                layer = numbers[:]
                count = self._peel(_address(numbers), len(layer), nodes, _address(layer), *self._scratch(len(layer)))
                numbers = self._lower[: abs(count)]
                if count > 0:
                    block.bits.append((variable, place))
                    block.layers.append(layer)
                elif layer[-1] & NAME_BITS != layer[-1] >> 32:
                    self._fixed[variable, place] = bool(layer[-1] >> 32)
            blocks += [block] * bool(block.layers)
            blocks[-1].variables.append(variable)
        self._idle, *self._blocks = blocks

    @property
    def size(self) -> int:
        return _size(*self._blocks) + 1

    @property
    def order(self) -> list[Term]:
        return [variable for block in (self._idle, *self._blocks) for variable in block.variables]

    def in_space(self, space: Space) -> Bdd:
        """The states as a BDD, which is quick if the space has this order."""
        manager = space.manager
        below = [manager.false, manager.true]
        for block in reversed(self._blocks):
            for (variable, place), layer in zip(block.bits[::-1], block.layers[::-1], strict=True):
                choose = manager.var(space.levels(variable)[place]).ite
                below = [choose(below[word >> 32], below[word & NAME_BITS]) for word in layer]
        fixed = manager.cube((space.levels(variable)[place], on) for (variable, place), on in self._fixed.items())
        return below[not self._is_empty] & fixed

    def sift(self, runs: Sequence[int], growth: float, seconds: float) -> None:
        """Each pass moves so many neighbours together as `runs` says, one way until the size has grown by `growth`."""
        until = process_time() + seconds
        for length in runs:
            for block in sorted(self._blocks[::length], key=_size, reverse=True):
                if process_time() < until:
                    place = next(at for at, each in enumerate(self._blocks) if each.variables is block.variables)
                    self._move(place, min(length, len(self._blocks) - place), growth)

    def _move(self, place: int, length: int, growth: float) -> None:
        blocks, least = self._blocks, (start := self.size)
        for is_up in (True, False):
            trial, size = list(blocks), start
            for first in range(place - 1, -1, -1) if is_up else range(place, len(blocks) - length):
                size -= _size(*trial[first : first + length + 1])
                for at in range(first, first + length) if is_up else reversed(range(first, first + length)):
                    trial[at : at + 2] = self._swapped(*trial[at : at + 2])
                size += _size(*trial[first : first + length + 1])
                if size < least:
                    self._blocks, least = list(trial), size
                elif size > growth * least:
                    break

    def _swapped(self, upper: _Block, lower: _Block) -> tuple[_Block, _Block]:
        both, height = upper.layers + lower.layers, len(lower.layers)
        for first in reversed(range(len(upper.layers))):
            for at in range(first, first + height):
                old, new = both[at], both[at][:]
                arrays = _address(both[at + 1]), _address(new), *self._scratch(len(old))
                count = self._swap(_address(old), len(old), *arrays)
                both[at : at + 2] = new, self._lower[:count]
        return lower._replace(layers=both[:height]), upper._replace(layers=both[height:])

    def _scratch(self, nodes: int) -> tuple[int, int]:
        """Room for the layer below one of so many nodes, and for a table."""
        if nodes > self._room:
            self._room = 2 * nodes
            self._lower = array("q", bytes(16 * self._room))
            self._table = array("q", bytes(swapping.TABLE_BYTES * self._room))
        return _address(self._lower), _address(self._table)
