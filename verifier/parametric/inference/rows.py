"""States as rows of bits. A row has the truth of each atom, for one choice of the variables in one state.

Variables of one sort take different values, in ascending order if they are numbers. That keeps the rows few.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, groupby, permutations, product
from typing import NamedTuple, TypeAlias
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from verifier.parametric.inference.atoms import Atom
from verifier.parametric.inference.formulas import Compared, Family, Formula, Not, Sort, Variable, renamed
from verifier.parametric.inference.structures import Bits, Structures

Words: TypeAlias = NDArray[np.uint64]
Masks: TypeAlias = NDArray[np.uint32]  # a bit for each member of a sort
NO_QUORUM = 1 << 31
MOST_QUORUMS = 10


class _Cells(NamedTuple):
    truths: Bits  # all the atoms' tables, one after another, by state
    starts: NDArray[np.int32]
    strides: NDArray[np.int32]


class Tables:
    """The atoms, and their tables in whichever structures are asked about."""

    def __init__(self, atoms: Sequence[Atom]) -> None:
        self.atoms, self.variables = atoms, [each.variables for each in atoms]
        self.arity = max(map(len, self.variables), default=0)
        self._cells = WeakKeyDictionary[Structures, _Cells]()

    def cells(self, structures: Structures) -> _Cells:
        if structures not in self._cells:
            tables = [structures.truths(x.formula, own) for x, own in zip(self.atoms, self.variables, strict=True)]
            flat = [each.reshape(-1, structures.count) for each in tables]
            strides = np.zeros((len(tables), self.arity), np.int32)
            for place, table in enumerate(tables):
                stride = 1
                for axis in reversed(range(table.ndim - 1)):
                    strides[place, axis], stride = stride, stride * table.shape[axis]
            starts = np.cumsum([0, *map(len, flat[:-1])], dtype=np.int32)
            self._cells[structures] = _Cells(np.concatenate(flat), starts, strides)
        return self._cells[structures]


class Columns:
    """The atoms over some variables. With an `inner` one, which takes any value, only the atoms that mention it."""

    def __init__(
        self, tables: Tables, variables: Sequence[Variable], inner: Variable | None = None, most_cost: int = 99
    ) -> None:
        self._tables, self._outer, self._inner = tables, variables, inner
        self._variables = whole = [*variables, *([inner] if inner else [])]
        self._entries = [
            (number, places)
            for number, own in enumerate(tables.variables)
            if max(tables.atoms[number].costs) <= most_cost
            for places in product(*([at for at, x in enumerate(whole) if x.sort == each.sort] for each in own))
            if not inner or len(variables) in places
        ]
        self._atoms = np.array([number for number, _ in self._entries], np.intp)
        padded = [(*places, *[0] * (tables.arity - len(places))) for _, places in self._entries]
        self._places = np.array(padded, np.intp).reshape(len(padded), tables.arity)
        self.costs = np.array([each.costs for each in tables.atoms])[self._atoms]
        self._indices: dict[tuple[int, ...], NDArray[np.int32]] = {}

    def literal(self, column: int, is_true: bool) -> Formula:
        number, places = self._entries[column]
        names = {old: self._variables[at] for old, at in zip(self._tables.variables[number], places, strict=True)}
        atom = renamed(self._tables.atoms[number].formula, names)
        return atom if is_true else Not(atom)

    def truths(self, structures: Structures, in_every_order: bool) -> Bits:
        """By choice of the variables, then by value of the inner one if there is any, by column, and by state."""
        cells = self._tables.cells(structures)
        if (key := (in_every_order, *structures.shape)) not in self._indices:
            choices = list(self._choices(structures, in_every_order))
            values = np.array(choices, np.int32).reshape(len(choices), len(self._variables) + 1)
            index = np.tile(cells.starts[self._atoms], (len(choices), 1))
            for axis in range(self._tables.arity):
                index += values[:, self._places[:, axis]] * cells.strides[self._atoms, axis]
            self._indices[key] = index
        return cells.truths[self._indices[key]]

    def _choices(self, structures: Structures, in_every_order: bool) -> Iterator[tuple[int, ...]]:
        groups = [
            (permutations if in_every_order and not sort.is_numeric else combinations)(
                range(structures.size(sort)), len(list(own))
            )
            for sort, own in groupby(self._outer, key=lambda each: each.sort)
        ]
        inner = [zip(range(structures.size(self._inner.sort)))] if self._inner else []
        return ((*(x for each in choice for x in each), 0) for choice in product(*groups, *inner))


class View:
    """The distinct rows that the positive states have for some variables."""

    def __init__(self, tables: Tables, variables: Sequence[Variable], positives: Sequence[Structures]) -> None:
        """`positives` may grow."""
        self.variables, self._tables, self._positives, self._taken = variables, tables, positives, 0
        self._known: set[bytes] = set()
        self._rows: NDArray[np.uint8] | None = None

    @cached_property
    def columns(self) -> Columns:
        return Columns(self._tables, self.variables)

    @property
    def premises(self) -> list[Formula]:
        """What every row says of the variables. Neighbours come first."""
        pairs = [(x, y) for x, y in combinations(self.variables, 2) if x.sort == y.sort]
        pairs.sort(key=lambda pair: pair[1].number - pair[0].number)
        apart = [Compared(x, y, True) if x.sort.is_numeric else Not(Compared(x, y)) for x, y in pairs]
        # Even a variable that no literal mentions says that its sort is not empty.
        return [*apart, *(Compared(x, x) for x in self.variables)]

    def rows_of(self, structures: Structures, in_every_order: bool = True) -> Bits:
        truths = self.columns.truths(structures, in_every_order)
        packed = np.packbits(np.ascontiguousarray(truths.transpose(0, 2, 1)), -1, "little")
        rows = np.zeros((truths.shape[0] * truths.shape[2], truths.shape[1] // 64 * 8 + 8), np.uint8)
        rows[:, : packed.shape[2]] = packed.reshape(len(rows), packed.shape[2])
        return rows

    def positive_rows(self) -> Bits:
        if self._taken < len(self._positives):
            rows = [each.tobytes() for x in self._positives[self._taken :] for each in distinct(self.rows_of(x))]
            width = self.rows_of(self._positives[-1]).shape[1] if self._rows is None else self._rows.shape[1]
            new = [each for each in dict.fromkeys(rows) if each not in self._known]
            self._known.update(new)
            added = np.frombuffer(b"".join(new), np.uint8).reshape(-1, width)
            self._rows = added if self._rows is None else np.concatenate([self._rows, added]) if new else self._rows
            self._taken = len(self._positives)
        assert self._rows is not None
        return self._rows

    def negatives(self, states: Structures) -> list[Bits]:
        """For each distinct choice of the variables, the row of each of the states.

        The positive rows have the variables in every order, so here one order is enough.
        """
        rows = self.rows_of(states, in_every_order=False)
        together = distinct(rows.reshape(-1, states.count * rows.shape[1])) if len(rows) else rows
        return list(together.reshape(-1, states.count, rows.shape[1]))

    def are_new(self, rows: Bits) -> bool:
        """Whether there are positive rows, and these are not among them."""
        return bool(len(self.positive_rows())) and self._known.isdisjoint(each.tobytes() for each in rows)


class Wide(NamedTuple):
    outer: Words
    masks: Masks  # for each inner column, the values of the inner variable at which it is true
    quorums: Sequence[Masks]  # for each quantifier, its sets. The first quantifier has just the whole sort.


class WideView(View):
    """Its rows go on with the atoms about one more variable, at all of that variable's values."""

    def __init__(self, view: View, sort: Sort, families: Sequence[Family], most_cost: int) -> None:
        super().__init__(view._tables, view.variables, view._positives)
        self.columns, self.families, self.inner = view.columns, families, Variable(sort, len(view.variables))
        self._most_quorums = [0] * (1 + len(families))
        self.inner_columns = Columns(view._tables, view.variables, self.inner, most_cost)

    def rows_of(self, structures: Structures, in_every_order: bool = True) -> Bits:
        outer, size = super().rows_of(structures, in_every_order), structures.size(self.inner.sort)
        count = len(self.inner_columns.costs)
        truths = self.inner_columns.truths(structures, in_every_order).reshape(
            len(outer) // structures.count, size, count, structures.count
        )
        masks = np.zeros((len(truths), structures.count, count), np.uint32)
        for value in range(size := min(size, 31)):
            masks |= truths[:, value].transpose(0, 2, 1).astype(np.uint32) << np.uint32(value)
        quorums = np.full((1 + len(self.families), MOST_QUORUMS), NO_QUORUM, np.uint32)
        for place, sets in enumerate([[list(range(size))], *map(structures.quorums, self.families)]):
            bits = [sum(1 << member for member in each) for each in sets[:MOST_QUORUMS]]
            quorums[place, : len(bits)] = bits
            self._most_quorums[place] = max(self._most_quorums[place], len(bits))
        rest = np.concatenate([masks.reshape(len(outer), count), np.tile(quorums.ravel(), (len(outer), 1))], 1)
        return np.concatenate([outer, rest.view(np.uint8)], 1)

    def parts(self, rows: Bits) -> Wide:
        count, sets = len(self.inner_columns.costs), (1 + len(self.families)) * MOST_QUORUMS
        edge = rows.shape[1] - 4 * (count + sets)
        rest = rows[:, edge:].view(np.uint32)
        sets_of: Masks = rest[:, count:].reshape(len(rows), -1, MOST_QUORUMS)
        used = [sets_of[:, place, :most] for place, most in enumerate(self._most_quorums)]
        return Wide(rows[:, :edge].view(np.uint64), rest[:, :count], used)


def distinct(rows: Bits) -> Bits:
    whole = np.ascontiguousarray(rows).view(f"V{rows.shape[1]}")
    return np.unique(whole).view(np.uint8).reshape(-1, rows.shape[1])
