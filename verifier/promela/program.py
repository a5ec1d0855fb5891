"""A Promela model as control-flow graphs, which is all that the interpreter and the compiler share.

Macros, inlines, `for`, `select` and structures are gone. A structure is one variable for each of its basic fields,
with an index for each array on the way. Expressions are C's, on 32-bit integers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from enum import Enum, IntEnum
from itertools import product

from verifier.core.properties import Formula
from verifier.core.records import dataclass
from verifier.core.source import Location, Source

MAX_PROCESSES = 255
MAX_CHANNELS = 255
MAX_PRIORITY = 255
ANYWHERE = "*"  # as a label, every node has it


@dataclass(frozen=True)
class Type:
    """A stored value keeps its low `bits` bits. They are what SPIN stores, so 8 for an element of a bit array."""

    name: str  # bit, bool, byte, pid, short, int, unsigned, mtype or chan
    bits: int
    signed: bool = False
    family: str = ""  # an mtype's subtype


@dataclass(eq=False)
class Variable:
    """Every element starts as 0. A channel variable holds a channel's number from 1, in order of creation."""

    name: str  # with `[]` for each index, such as `o[].part.v[]`; unique within its process or among the globals
    type: Type
    dimensions: tuple[int, ...]
    is_global: bool
    location: Location

    def element_name(self, indices: Iterable[int]) -> str:
        return self.name.replace("[]", "[{}]").format(*indices)

    def element_names(self) -> list[str]:
        return list(map(self.element_name, product(*map(range, self.dimensions))))


@dataclass(frozen=True)
class ChannelType:
    capacity: int  # 0 is a rendezvous
    fields: tuple[Type, ...]


# Expressions. They have no effects, and an index out of range or a division by zero is undefined.


@dataclass(eq=False)
class Expr:
    location: Location


@dataclass(eq=False)
class Constant(Expr):
    value: int


@dataclass(eq=False)
class Ref(Expr):
    variable: Variable
    indices: tuple[Expr, ...] = ()


@dataclass(eq=False)
class Unary(Expr):
    operator: str  # ! - ~
    operand: Expr


@dataclass(eq=False)
class Binary(Expr):
    operator: str  # + - * / % << >> & | ^ == != < <= > >= && ||
    left: Expr
    right: Expr


@dataclass(eq=False)
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(eq=False)
class ChannelQuery(Expr):
    query: str  # len, empty, nempty, full or nfull
    channel: Ref


@dataclass(eq=False)
class Match:
    """A field of a receive that must equal this value: a constant or an `eval`."""

    value: Expr


Pattern = Ref | Match | None  # None is `_`


@dataclass(eq=False)
class Poll(Expr):
    channel: Ref
    patterns: tuple[Pattern, ...]
    anywhere: bool  # `??`


@dataclass(eq=False)
class Predefined(Expr):
    name: str  # _pid, _nr_pr, _last, timeout or np_


@dataclass(eq=False)
class ProcessQuery(Expr):
    query: str  # enabled, pc_value or get_priority
    pid: Expr


@dataclass(eq=False)
class Outranked(Expr):
    """Whether a process of a higher priority could move, but for priorities. No model can write this."""

    priority: Ref


@dataclass(eq=False)
class Passed(Expr):
    """A field of the message that a send or a receive passes, as the channel holds it. No model can write this."""

    field: int


@dataclass(eq=False)
class RemoteLabel(Expr):
    process: Proctype
    pid: Expr | None  # None is the first live instance
    label: str


@dataclass(eq=False)
class RemoteVariable(Expr):
    process: Proctype
    pid: Expr | None
    place: Ref  # a local of `process`; its indices are evaluated by the reader


class Internal(Enum):
    """What only a formula that is given from outside the model can read. Whatever is absent is 0."""

    ATOMIC = "_atomic"  # the pid + 1 of the process that holds an atomic sequence
    TIMED_OUT = "_timed_out"  # whether `timeout` stays true for that process
    CLAIM = "_claim"  # whether a claim runs
    REFUSED = "_refused"  # which `xr` or `xs` was, from 1
    LENGTH = "_length"  # of a channel
    FIELD = "_field"  # of a channel, by the position of the message and of the field
    OWNER = "_owner"  # of a channel, by End: the pid + 1 that has reserved it
    ASSERTS = "_asserts"  # no process is about to take an `assert` that fails, as `holding.asserted` has them


@dataclass(eq=False)
class Inspection(Expr):
    part: Internal
    channel: Expr | None = None  # its number
    numbers: tuple[int, ...] = ()


class End(IntEnum):
    """Of a channel."""

    RECEIVING = 0
    SENDING = 1


@dataclass(eq=False)
class IsReserved(Expr):
    """Whether a process with another pid has reserved this end of the channel. No model can write this."""

    channel: Ref
    end: End


# Statements


@dataclass(eq=False)
class Condition:
    """Executable where the expression is not 0. Also `skip`, `else` and a jump that is a step of its own."""

    test: Expr


@dataclass(eq=False)
class Assign:
    """The parts happen in order, in one step. There are several for a structure, or in a `setup`."""

    parts: tuple[tuple[Ref, Expr], ...]


@dataclass(eq=False)
class NewChannel:
    """Only in a `setup`. A process's channels end with it."""

    place: Ref
    type: ChannelType

    @property
    def name(self) -> str:
        return self.place.variable.element_name(each.value for each in self.place.indices if isinstance(each, Constant))


@dataclass(eq=False)
class Reserve:
    """`xr` or `xs`. Only in a `setup`."""

    channel: Ref
    end: End
    text: str


@dataclass(eq=False)
class Assert:
    test: Expr


@dataclass(eq=False)
class Print:
    """Always executable. The arguments are evaluated, since they may be undefined."""

    arguments: tuple[Expr, ...]
    format: str = ""  # as written, without its quotes
    families: tuple[str, ...] = ()  # for each argument, the mtype by whose names `%e` shows it


@dataclass(eq=False)
class Send:
    channel: Ref
    values: tuple[Expr, ...]
    is_sorted: bool  # `!!`
    traced: Assign | None = field(default=None, kw_only=True)  # moves the trace assertion on


@dataclass(eq=False)
class Receive:
    channel: Ref
    patterns: tuple[Pattern, ...]
    anywhere: bool  # `??`
    keeps: bool  # `?<...>`
    traced: Assign | None = field(default=None, kw_only=True)  # as for a send; it comes before the stores


@dataclass(eq=False)
class Run:
    process: Proctype
    arguments: tuple[Expr, ...]  # one for each element of its parameters, in order
    result: Ref | None  # gets the new pid


@dataclass(eq=False)
class SetPriority:
    """Does nothing if there is no such process. Otherwise a priority that is out of range is undefined."""

    pid: Expr
    priority: Expr


Statement = Condition | Assign | Assert | Print | Send | Receive | Run | SetPriority
SetupStep = Assign | NewChannel | Reserve


class Hold(Enum):
    """What a process keeps after a transition."""

    NOTHING = 0
    ATOMIC = 1  # no other process moves, and no claim looks, as long as it can go on
    D_STEP = 2  # the same, but being unable to go on is an error


@dataclass(eq=False)
class Transition:
    statement: Statement
    target: Node
    location: Location
    text: str  # the statement on one line, for traces
    hold: Hold = Hold.NOTHING
    # It is executable only if none of these others from the same node is: the siblings of an `else`, the earlier
    # options in a `d_step`, the escapes of an `unless`.
    yields_to: tuple[Transition, ...] = ()


@dataclass(eq=False)
class Node:
    index: int
    location: Location
    transitions: list[Transition] = field(default_factory=list)
    labels: frozenset[str] = frozenset()  # those that SPIN takes the process to be at, here
    number: int = 0  # SPIN's, which `pc_value` reads
    place: str = ""  # `12.2` for the second node of its proctype on a line 12

    def is_at(self, label: str) -> bool:
        return label in self.labels or label in (ANYWHERE, self.place, str(self.location.line))

    def has_label(self, prefix: str) -> bool:
        return any(label.startswith(prefix) for label in self.labels)


@dataclass(eq=False)
class Proctype:
    """A process at `end` has finished. It is removed, in a step of its own, once it has the highest pid."""

    name: str
    location: Location
    parameters: tuple[Variable, ...] = ()
    locals: tuple[Variable, ...] = ()  # the parameters come first
    setup: tuple[SetupStep, ...] = ()  # done on creation, after the parameters are set
    nodes: tuple[Node, ...] = ()  # the start first, then in control-flow order
    end: Node | None = None  # None if it cannot be reached
    clause: Expr | None = None  # its `provided`, as written
    provided: Expr | None = None  # what must hold for it to start a move: the clause, and that it is not outranked


@dataclass(frozen=True)
class TraceAssertion:
    keyword: str  # trace or notrace
    state: Ref  # a global variable, which the `traced` part of sends and receives changes
    holds: Expr  # once false, it stays so
    may_end: Expr  # a run that ends where this is false is a deadlock, unless no process is left


@dataclass(frozen=True)
class Program:
    name: str  # the file's
    sources: tuple[Source, ...]
    parameters: Mapping[str, str]  # the macros given on the command line
    mtypes: Mapping[str, Mapping[int, str]]  # for each family, the names by value
    globals: tuple[Variable, ...]
    setup: tuple[SetupStep, ...]
    proctypes: tuple[Proctype, ...]
    initial_processes: tuple[Proctype, ...]  # by pid
    ltl: Mapping[str, Formula[Expr]]  # an atom is a largest part with no temporal operator
    claims: Mapping[str, Proctype]  # the never claims, by the names of their properties
    trace: TraceAssertion | None
    has_priorities: bool  # then a process's priority is its first parameter, and there is no rendezvous
    has_rendezvous: bool
    notes: tuple[str, ...]
    # Resolves an LTL formula or a plain expression (one atom) over the globals, with the model's macros.
    formula: Callable[[str], Formula[Expr]]
