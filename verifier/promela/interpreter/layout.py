"""Where everything is in a state.

A state is a plain tuple, since millions are built and hashed:

    GLOBALS    the elements of the global variables
    PROCESSES  by pid: the process's point (its node, numbered across the program), then the elements of its locals
    QUEUES     by channel number - 1: the messages, oldest first
    KINDS      by channel number - 1: an index into `Layout.channel_types`
    HOLDER     0, or pid + 1 of the only process that may move: positive in an atomic sequence, negative in a d_step,
               and there less TIMED_OUT if it began with `timeout` true
    LAST       `_last`, or 0 if nothing reads it
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Final, NamedTuple

from verifier.promela.program import Assign, ChannelType, NewChannel, Node, Proctype, Program, Variable

Values = tuple[int, ...]
Queue = tuple[Values, ...]
State = tuple[Values, tuple[Values, ...], tuple[Queue, ...], bytes, int, int]
PROCESSES: Final = 1
HOLDER: Final = 4
TIMED_OUT: Final = 256


class ProcessView(NamedTuple):
    proctype: Proctype
    node: Node
    locals: Mapping[Variable, Values]


class ChannelView(NamedTuple):
    type: ChannelType
    messages: Sequence[Values]


class Snapshot(NamedTuple):
    globals: Mapping[Variable, Values]  # the elements in row-major order
    processes: Sequence[ProcessView]  # by pid
    channels: Sequence[ChannelView]  # by number - 1
    holder: int | None  # the pid of the only process that may move
    last: int


def holder_of(state: State) -> int:
    """The pid + 1 of the only process that may move, or 0."""
    return abs(state[HOLDER]) % TIMED_OUT


def size(variable: Variable) -> int:
    return prod(variable.dimensions)


def new_channels(setup: Iterable[Assign | NewChannel]) -> list[NewChannel]:
    return [part for part in setup if isinstance(part, NewChannel)]


def _joined(variables: Iterable[Variable], values: Mapping[Variable, Values]) -> Values:
    return tuple(element for variable in variables for element in values[variable])


class Layout:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.offsets: dict[Variable, int] = {}
        self.global_size = self._place(program.globals, 0)
        self.frame_sizes = {proctype: self._place(proctype.locals, 1) for proctype in program.proctypes}
        self.points = [(proctype, node) for proctype in program.proctypes for node in proctype.nodes]
        self.point_of = {node: point for point, (_, node) in enumerate(self.points)}
        setups = [program.setup, *(proctype.setup for proctype in program.proctypes)]
        self.channel_types = list(dict.fromkeys(new.type for setup in setups for new in new_channels(setup)))
        self.has_rendezvous = any(kind.capacity == 0 for kind in self.channel_types)

    def points_of(self, proctype: Proctype) -> frozenset[int]:
        return frozenset(self.point_of[node] for node in proctype.nodes)

    def points_labelled(self, prefix: str) -> frozenset[int]:
        return frozenset(point for node, point in self.point_of.items() if node.has_label(prefix))

    def snapshot(self, state: State) -> Snapshot:
        values, frames, queues, kinds, _, last = state
        processes = []
        for frame in frames:
            proctype, node = self.points[frame[0]]
            processes.append(ProcessView(proctype, node, self._split(proctype.locals, frame)))
        channels = [ChannelView(self.channel_types[kind], queue) for kind, queue in zip(kinds, queues, strict=True)]
        holder = holder_of(state) - 1 if state[HOLDER] else None
        return Snapshot(self._split(self.program.globals, values), processes, channels, holder, last)

    def state_of(self, snapshot: Snapshot) -> State:
        """With no holder."""
        frames = tuple(
            (self.point_of[node], *_joined(proctype.locals, values)) for proctype, node, values in snapshot.processes
        )
        queues = tuple(tuple(map(tuple, messages)) for _, messages in snapshot.channels)
        kinds = bytes(self.channel_types.index(kind) for kind, _ in snapshot.channels)
        return _joined(self.program.globals, snapshot.globals), frames, queues, kinds, 0, snapshot.last

    def _place(self, variables: Iterable[Variable], offset: int) -> int:
        for variable in variables:
            self.offsets[variable] = offset
            offset += size(variable)
        return offset

    def _split(self, variables: Iterable[Variable], values: Values) -> dict[Variable, Values]:
        return {each: values[(start := self.offsets[each]) : start + size(each)] for each in variables}
