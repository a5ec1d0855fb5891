"""Where the atoms of each property, and the conditions of fairness, are in the label of an edge."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from verifier.core.model import Test
from verifier.core.results import Name
from verifier.engines.enumeration.expansion import FIRST_FREE_BIT, SOURCE_VISIBLE, TARGET_VISIBLE
from verifier.engines.explicit.labelling import Labelling
from verifier.engines.explicit.labels import UNDEFINED
from verifier.kernel.runtime import Runtime

FAIRNESS_UNDEFINED = FIRST_FREE_BIT


def bytes_for(bits: int) -> int:
    return -(-bits // 64) * 8


def packed(mask: int, size: int) -> bytes:
    return (mask & ((1 << 8 * size) - 1)).to_bytes(size, "little")


class Label(NamedTuple):
    missed: int
    owed: int
    bits: int


class LabelLayout:
    """Each property has a bit that says that its atoms are undefined, and then a bit for each atom."""

    def __init__(self, labelling: Labelling, runtime: Runtime) -> None:
        self._labelling, self._runtime = labelling, runtime
        self._starts: dict[Name, int] = {}
        end = FAIRNESS_UNDEFINED + 1
        for name, labels in labelling.labels.items():
            self._starts[name], end = end, end + 1 + len(labels.bits)
        self.mask_bytes, self.bit_bytes = bytes_for(labelling.fairness.width), bytes_for(end)
        self.label_bytes = 2 * self.mask_bytes + self.bit_bytes
        self.strong = packed(labelling.fairness.strong, self.mask_bytes)

    def tests(self) -> Iterator[Test]:
        for labels in self._labelling.labels.values():
            yield from labels.bits
        for condition in self._labelling.fairness.conditions:
            yield from (condition.enabled, condition.taken)

    def atoms(self, name: Name) -> Iterator[tuple[Test, int]]:
        """Each of a property's atoms, with its bit."""
        return (
            (test, self._starts[name] + bit.bit_length()) for test, bit in self._labelling.labels[name].bits.items()
        )

    def read_by(self, name: Name, tests: set[Test]) -> int:
        """The mask of what an automaton over these atoms reads."""
        atoms = sum(1 << bit for test, bit in self.atoms(name) if test in tests)
        return atoms | 1 << self._starts[name] | (2 << FAIRNESS_UNDEFINED) - 1

    def own_label(self, name: Name, bits: int) -> int:
        """The label as the property's automata read it."""
        bits >>= self._starts[name]
        return UNDEFINED if bits & 1 else bits >> 1 & (1 << len(self._labelling.labels[name].bits)) - 1

    def unpacked(self, content: bytes) -> Label:
        size = self.mask_bytes
        parts = content[:size], content[size : 2 * size], content[2 * size :]
        return Label(*(int.from_bytes(part, "little") for part in parts))

    def taken_out(self, is_visible: bool, targets_visible: Sequence[bool]) -> list[int]:
        """The labels that the interpreter has just given one state: of a run that ends there, and of its edges."""
        owed, missed = self._labelling.fairness.taken_out()
        rows = [is_visible << SOURCE_VISIBLE | each << TARGET_VISIBLE for each in (is_visible, *targets_visible)]
        for name in self._labelling.open_names():
            for index, label in enumerate(self._labelling.labels[name].taken_out()):
                rows[index] |= (1 if label == UNDEFINED else label << 1) << self._starts[name]
        return [self._interned(*each, owed) for each in zip(rows, [0, *missed], strict=True)]

    def _interned(self, bits: int, missed: int, owed: int) -> int:
        bits |= (missed == UNDEFINED) << FAIRNESS_UNDEFINED
        missed &= (1 << self._labelling.fairness.width) - 1
        size = self.mask_bytes
        return self._runtime.interned(packed(missed, size) + packed(owed, size) + packed(bits, self.bit_bytes))
