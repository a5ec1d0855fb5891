"""A program's control-flow graphs, as the tables that `kernel/program.py` describes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, reduce
from graphlib import TopologicalSorter
from operator import or_

from verifier.kernel.language import Struct
from verifier.kernel.memory import Memory
from verifier.promela import program as p
from verifier.promela.interpreter import PromelaMachine
from verifier.promela.interpreter.layout import size
from verifier.promela.native.kernel import program as k
from verifier.promela.native.kernel.channels import Field
from verifier.promela.native.layout import Layout, bytes_of, message_packer, variable_packer
from verifier.promela.native.privacy import communicates, observed_transitions
from verifier.promela.native.statements import Statements
from verifier.promela.native.usage import Usage, may_be_undefined
from verifier.promela.properties import ACCEPT, transitions_of
from verifier.promela.reads import everything_evaluated, system_values, written
from verifier.promela.reservations import trespasses

_KINDS: dict[type, int] = {p.Send: k.SEND, p.Receive: k.RECEIVE, p.Run: k.RUN}


def struct_row(kind: type[Struct], /, **values: int) -> list[int]:
    assert values.keys() <= kind.FIELDS.keys()
    return [values.get(name, 0) for name in kind.FIELDS]


def _in_order(node: p.Node) -> Sequence[p.Transition]:
    if not any(each.yields_to for each in node.transitions):
        return node.transitions
    return list(TopologicalSorter({each: each.yields_to for each in node.transitions}).static_order())


class Builder:
    def __init__(
        self, machine: PromelaMachine, layout: Layout, usage: Usage, statements: Statements, memory: Memory
    ) -> None:
        self._machine, self._layout, self._usage, self._statements, self._memory = (
            machine,
            layout,
            usage,
            statements,
            memory,
        )
        self._program, self._point_of = layout.program, machine.layout.point_of
        # What a step may name. The last is the removal of a process.
        self.parts: list[p.Transition | None] = [*transitions_of(layout.program), None]
        self.part_of = {transition: part for part, transition in enumerate(self.parts)}
        self._channels, self._fields = cache(self._channel_table), cache(self._field_table)
        entering = [each for each in transitions_of(layout.program) if each.hold is p.Hold.D_STEP]
        self._in_d_steps = {*entering, *(later for each in entering for later in each.target.transitions)}
        self._observed = observed_transitions(layout.program)
        self._setup = cache(self._setup_transition)

    def program(self, private: set[p.Node]) -> k.Program:
        program, layout = self._program, self._layout
        trespassing = trespasses(program)
        entering = Counter(transition.target for transition in transitions_of(program))
        # The nodes are in a fixed order, so every cycle has a step that does not go forward.
        heads = {
            each.target for _, node in layout.points for each in node.transitions if each.target.index <= node.index
        }
        points = []
        for proctype, node in layout.points:
            rows = self._transitions(proctype, node)
            first = self._table(rows)
            points.append(
                struct_row(
                    k.Point,
                    first=first,
                    end=first + len(rows) * k.Transition.SIZE,
                    frame_bytes=layout.frames[proctype].size,
                    provided=self._statements.any_of([proctype.provided] if proctype.provided else []),
                    clause=self._statements.any_of([proctype.clause] if proctype.clause else []),
                    is_private=node in private and (k.IF_SAFE if communicates(node) else k.ALWAYS),
                    is_join=entering[node] > 1,
                    is_loop_head=node in heads,
                    listens=self._listens(node),
                    is_accepting=node.has_label(ACCEPT.prefix),
                    trespass=self._statements.any_of(list(trespassing.get(node, {}).values())),
                    proctype=program.proctypes.index(proctype),
                    number=node.number,
                    channels=self._channels(proctype),
                    channel_count=len(layout.frames[proctype].channels),
                )
            )
        return self._memory.new(
            k.Program,
            points=self._table(points),
            first_frame=layout.globals.size,
            channels=self._channels(None),
            channel_count=len(layout.globals.channels),
            queue_header=layout.queue_header,
            buffer_bytes=8 * self._longest_buffer(),
            reads_timeout="timeout" in system_values(everything_evaluated(program)),
            ends=self._memory.block(16 * (p.MAX_CHANNELS + 1)),
            keeps_last=self._machine.keeps_last,
        )

    def _longest_buffer(self) -> int:
        """The most values in a message or a `run`, and enough for a byte for each transition of a node."""
        return 1 + max(
            0,
            *(len(kind.fields) for kind in self._machine.layout.channel_types),
            *(_count(each.statement) for each in transitions_of(self._program)),
            *(sum(map(size, proctype.parameters)) for proctype in self._program.proctypes),
            *(len(_in_order(node)) // 8 + 1 for _, node in self._layout.points),
            1,
        )

    def _table(self, rows: Iterable[Iterable[int]]) -> int:
        return self._memory.table(number for row in rows for number in row)

    def _channel_table(self, proctype: p.Proctype | None) -> int:
        part = self._layout.frames[proctype] if proctype else self._layout.globals
        return self._table(
            struct_row(
                k.Channel,
                offset=offset,
                capacity=kind.capacity,
                message_bytes=message_packer(kind).size,
                fields=self._fields(kind),
                field_count=len(kind.fields),
            )
            for offset, kind in part.channels
        )

    def _field_table(self, kind: p.ChannelType) -> int:
        rows, offset = [], 0
        for field in kind.fields:
            sign = field.signed << field.bits - 1
            rows.append(struct_row(Field, offset=offset, size=bytes_of(field), mask=(1 << field.bits) - 1, sign=sign))
            offset += bytes_of(field)
        return self._table(rows)

    def _transitions(self, proctype: p.Proctype, node: p.Node) -> list[list[int]]:
        transitions = _in_order(node)
        indices = {transition: index for index, transition in enumerate(transitions)}
        rows = [self._transition(node, each, [indices[x] for x in each.yields_to]) for each in transitions]
        return rows + [struct_row(k.Transition, kind=k.REMOVAL, partners=-1, part=self.part_of[None])] * (
            node is proctype.end
        )

    def _transition(self, node: p.Node, transition: p.Transition, yields: list[int]) -> list[int]:
        statement, statements = transition.statement, self._statements
        held = self._usage.live[node].union(place.variable for place in written(statement))
        values = self._cleared(held - self._usage.live[transition.target])
        if yields:
            values["yields"] = self._memory.table(yields)
            values["yields_end"] = values["yields"] + 8 * len(yields)
        if isinstance(statement, p.Send | p.Receive):
            values["fixed_channel"] = self._fixed_channel(statement.channel)
            values["channel"] = 0 if values["fixed_channel"] else statements.value(statement.channel)
            values["is_sorted"] = statement.is_sorted if isinstance(statement, p.Send) else statement.anywhere
            values["is_observed"] = transition in self._observed or bool(values["is_sorted"])
            values["keeps"] = isinstance(statement, p.Receive) and statement.keeps
        return struct_row(
            k.Transition,
            kind=_KINDS.get(type(statement), k.PLAIN),
            partners=self._partners(transition),
            guard=statements.guard(statement),
            effect=statements.effect(statement),
            values=statements.values(statement),
            count=_count(statement),
            target=self._point_of[transition.target],
            hold=transition.hold.value,
            part=self.part_of[transition],
            started=self._setup(statement.process) if isinstance(statement, p.Run) else 0,
            **values,
        )

    def _listens(self, node: p.Node) -> int:
        receives = (each.statement for each in node.transitions if isinstance(each.statement, p.Receive))
        numbers = {self._fixed_channel(receive.channel) for receive in receives}
        return -1 if 0 in numbers else reduce(or_, map(k.channel_bit, numbers), 0)

    def _partners(self, transition: p.Transition) -> int:
        """A transition may be passed over only if trying it could not be undefined."""
        statement = transition.statement
        if not isinstance(statement, p.Send | p.Receive) or not (number := self._fixed_channel(statement.channel)):
            return -1
        if (kind := self._layout.globals.channels[number - 1][1]).capacity:
            return -1
        if isinstance(statement, p.Receive):
            return -1 if statement.keeps else 0
        is_defined = len(statement.values) == len(kind.fields) and not may_be_undefined(statement.values)
        return k.channel_bit(number) if is_defined and transition not in self._in_d_steps else -1

    def _fixed_channel(self, ref: p.Ref) -> int:
        """The number of a global channel that a reference always names, or 0."""
        numbers, element = self._layout.constants.get(ref.variable), 0
        for index, length in zip(ref.indices, ref.variable.dimensions, strict=True):
            if not (isinstance(index, p.Constant) and 0 <= index.value < length):
                return 0
            element = element * length + index.value
        return numbers[element] if numbers and numbers[element] <= len(self._layout.globals.channels) else 0

    def _setup_transition(self, proctype: p.Proctype) -> int:
        start, frame = proctype.nodes[0], self._layout.frames[proctype]
        dead = self._cleared(frozenset(frame.variables) - self._usage.live[start])
        return self._table(
            [struct_row(k.Transition, effect=self._statements.setup(proctype), target=self._point_of[start], **dead)]
        )

    def _cleared(self, dead: frozenset[p.Variable]) -> dict[str, int]:
        offsets = self._layout.offsets
        ranges = [
            (offsets[each], variable_packer(each).size) for each in dead if each in offsets and not each.is_global
        ]
        first = self._table(sorted(ranges)) if ranges else 0
        return {"dead": first, "dead_end": first + 16 * len(ranges)}


def _count(statement: p.Statement) -> int:
    match statement:
        case p.Send():
            return len(statement.values)
        case p.Receive():
            return len(statement.patterns)
        case p.Run():
            return len(statement.arguments)
    return 0
