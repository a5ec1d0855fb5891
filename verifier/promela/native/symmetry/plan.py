"""The tables with which `kernel/sorting.py` permutes the members of groups in a row."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from itertools import accumulate, product
from random import Random
from typing import NamedTuple

from verifier.kernel.memory import Memory
from verifier.promela import program as p
from verifier.promela.native.kernel import sorting as k
from verifier.promela.native.kernel.channels import LENGTH_BYTES
from verifier.promela.native.kernel.program import POINT_BYTES
from verifier.promela.native.layout import bytes_of
from verifier.promela.native.symmetry.cast import Actor
from verifier.promela.native.symmetry.groups import Group
from verifier.promela.native.symmetry.sorts import CHANNELS, Field, Place
from verifier.promela.native.symmetry.terms import Vocabulary
from verifier.promela.native.tables import struct_row
from verifier.promela.native.usage import Usage

_PIDS: Place = "pids"
_MOST_BYTES = 7
_LINKED_ROUNDS = 3
Path = tuple[tuple[Place | None, Hashable], ...]  # the way to a cell; a step that has a sort may be renamed


class _Cell(NamedTuple):
    offset: int
    size: int
    sort: Place | None = None
    guard: int = 0
    is_used: bytes = b""


_Kind = dict[tuple[int, ...], _Cell]  # the cells that permutations take to one another, by their owners


class Planner:
    def __init__(self, vocabulary: Vocabulary, usage: Usage, memory: Memory) -> None:
        self._vocabulary, self._layout, self._cast = vocabulary, vocabulary.layout, vocabulary.cast
        self._usage, self._memory, self._held = usage, memory, cache(memory.holding)
        sizes = (self._layout.frames[actor.proctype].size for actor in self._cast.actors)
        *self._frames, self.width = accumulate(sizes, initial=self._layout.globals.size)

    def can_sort(self, group: Group) -> bool:
        return all(len(owners) <= 2 for kind in self._kinds(group) for owners in kind)

    def plan(self, groups: Sequence[Group]) -> k.Plan:
        constants = [row for actor in self._cast.actors for row in self._constants(actor)]
        first_constant, first_group = self._table(constants), self._table(list(map(self._group, groups)))
        return self._memory.new(
            k.Plan,
            slots=self._table([self._slot(actor, groups) for actor in self._cast.actors]),
            slot_count=len(self._frames),
            constants=first_constant,
            constants_end=first_constant + len(constants) * k.Constant.SIZE,
            groups=first_group,
            groups_end=first_group + len(groups) * k.Group.SIZE,
        )

    def _table(self, rows: Sequence[Sequence[int]]) -> int:
        return self._memory.table(number for row in rows for number in row)

    def _slot(self, actor: Actor, groups: Sequence[Group]) -> list[int]:
        """A permutation is many swaps, between which a member's node passes through the pids of others."""
        nodes, end = actor.proctype.nodes, actor.proctype.end
        pids = next((group.pids for group in groups if actor.pid in group.pids), [actor.pid])
        fixed = set.intersection(*(x.likenesses[pid].fixed for each in groups for x in each.swaps for pid in pids))
        return struct_row(
            k.Slot,
            frame=self._frames[actor.pid],
            first_point=self._layout.points.index((actor.proctype, nodes[0])),
            points=len(nodes),
            is_fixed=self._held(bytes(node.index in fixed for node in nodes)),
            end=end.index if end else -1,
        )

    def _liveness(self, actor: Actor, variable: p.Variable) -> bytes:
        return bytes(variable in self._usage.live[node] for node in actor.proctype.nodes)

    def _constants(self, actor: Actor) -> Iterator[list[int]]:
        frame, offsets = self._frames[actor.pid], self._layout.offsets
        for variable in actor.constants.keys() & offsets:
            mask, is_used = _mask(bytes_of(variable.type)), self._held(self._liveness(actor, variable))
            value, offset = actor.constants[variable] & mask, frame + offsets[variable]
            yield struct_row(k.Constant, offset=offset, mask=mask, value=value, guard=frame, is_used=is_used)

    # Cells

    def _elements(self, variable: p.Variable, base: int, is_used: bytes = b"") -> Iterator[tuple[Path, _Cell]]:
        vocabulary, size = self._vocabulary, bytes_of(variable.type)
        place, sorts = vocabulary.places[variable], list(map(vocabulary.sorts.of, vocabulary.indices(variable)))
        for number, indices in enumerate(product(*map(range, variable.dimensions))):
            offset = base + self._layout.offsets[variable] + number * size
            cell = _Cell(offset, size, vocabulary.sorts.of(place), base, is_used)
            yield ((None, place), *zip(sorts, indices, strict=True)), cell

    def _queue(self, start: int, new: p.NewChannel) -> Iterator[_Cell]:
        capacity, offset = new.type.capacity, start + self._layout.queue_header
        yield from [_Cell(start, LENGTH_BYTES)] * bool(capacity)
        for slot, (number, kind) in product(range(capacity), enumerate(new.type.fields)):
            sort = self._vocabulary.sorts.of(Field(self._vocabulary.places[new.place.variable], number))
            yield _Cell(offset, bytes_of(kind), sort, start, bytes(slot + 1).ljust(capacity + 1, b"\1"))
            offset += bytes_of(kind)

    def _cells(self) -> Iterator[tuple[Path, _Cell]]:
        layout = self._layout
        for variable in layout.globals.variables:
            yield from self._elements(variable, 0)
        queues = [offset for offset, _ in layout.globals.channels]
        for actor, frame in zip(self._cast.actors, self._frames, strict=True):
            yield ((_PIDS, actor.pid),), _Cell(frame, POINT_BYTES)
            for variable in layout.frames[actor.proctype].variables:
                if variable not in actor.constants:
                    cells = self._elements(variable, frame, self._liveness(actor, variable))
                    yield from ((((_PIDS, actor.pid), *path), cell) for path, cell in cells)
            queues += [frame + offset for offset, _ in layout.frames[actor.proctype].channels]
        for number, (start, (_, new)) in enumerate(zip(queues, self._cast.channels, strict=True), 1):
            yield from ((((CHANNELS, number), (None, x.offset - start)), x) for x in self._queue(start, new))

    def _kinds(self, group: Group) -> list[_Kind]:
        """Those that a permutation moves or renames. Neighbours that only move are joined."""
        names: dict[tuple[Place | None, Hashable], tuple[int, int]] = {
            (sort, name): (column[0], member)
            for sort, columns in (group.columns | {_PIDS: [group.pids]}).items()
            for column in columns
            for member, name in enumerate(column)
        }
        kinds: dict[Hashable, _Kind] = {}
        for path, cell in self._cells():
            owners = tuple(names[step][1] for step in path if step in names)
            if owners or cell.sort in group.columns:
                kind = kinds.setdefault(
                    tuple((step[0], names[step][0]) if step in names else step for step in path), {}
                )
                kind[owners] = cell if cell.sort in group.columns else _Cell(cell.offset, cell.size)
        joined: list[_Kind] = []
        for kind in kinds.values():
            if joined and joined[-1].keys() == kind.keys() and all(_adjoins(joined[-1][x], kind[x]) for x in kind):
                joined[-1] = {x: cell._replace(size=cell.size + kind[x].size) for x, cell in joined[-1].items()}
            else:
                joined.append(kind)
        return joined

    def _group(self, group: Group) -> list[int]:
        size, rows, is_linked, random = len(group.pids), [], False, Random(0)
        names = {sort: self._names(columns) for sort, columns in group.columns.items()}
        for kind in self._kinds(group):
            places = self._memory.table(kind[owners].offset for owners in sorted(kind, key=lambda each: each[::-1]))
            salt = random.getrandbits(62)
            for owners, cell in kind.items():
                first, second = (*owners, size, size)[:2]
                is_linked |= len(owners) + (cell.sort is not None) > 1
                values = {"offset": cell.offset, "mask": _mask(cell.size), "first": first, "second": second}
                if cell.sort is not None:
                    values |= names[cell.sort] | {
                        "guard": cell.guard,
                        "is_used": self._held(cell.is_used) if cell.is_used else 0,
                    }
                rows.append(struct_row(k.Cell, places=places, salt=salt, **values))
        cells, rounds = self._table(rows), _LINKED_ROUNDS if is_linked else 1
        return struct_row(k.Group, size=size, rounds=rounds, cells=cells, cells_end=cells + len(rows) * k.Cell.SIZE)

    def _names(self, columns: Sequence[Sequence[int]]) -> dict[str, int]:
        members, addresses = bytearray([len(columns[0])] * k.NAMES), [0] * k.NAMES
        for column in columns:
            for member, name in enumerate(column):
                members[name], addresses[name] = member, self._held(bytes(column))
        return {"members": self._held(bytes(members)), "columns": self._memory.table(addresses)}


def _mask(size: int) -> int:
    return (1 << 8 * size) - 1


def _adjoins(cell: _Cell, other: _Cell) -> bool:
    is_next = cell.offset + cell.size == other.offset and cell.size + other.size <= _MOST_BYTES
    return is_next and cell.sort is None and other.sort is None
