"""What names stand for while a model is read."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import field
from enum import Enum, auto

from verifier.core.errors import InputError, Unsupported
from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.promela.frontend.storage import BASIC_TYPES, Declarator, Place, Structure
from verifier.promela.frontend.tokens import Cursor, Limits, Token
from verifier.promela.program import Assign, ChannelType, NewChannel, Proctype, Ref, RemoteLabel, Reserve, Run, Variable

MAX_VALUES = 200_000

PREDEFINED = ("_pid", "_nr_pr", "_last", "timeout", "np_")
KEYWORDS = frozenset(
    {
        *BASIC_TYPES,
        *PREDEFINED,
        *("active", "assert", "atomic", "break", "d_step", "do", "else", "empty", "enabled", "eval", "false", "fi"),
        *("for", "full", "goto", "hidden", "if", "init", "inline", "len", "local", "ltl", "nempty", "never", "nfull"),
        *("od", "of", "pc_value", "printf", "printm", "proctype", "provided", "return", "run", "select", "show"),
        *("skip", "true", "typedef", "unless", "xr", "xs", "_"),
        *("priority", "get_priority", "set_priority", "trace", "notrace"),
    }
)


def take_name(cursor: Cursor) -> Token:
    if not cursor.token.is_word or cursor.token.text in KEYWORDS:
        raise cursor.unexpected("a name")
    return cursor.take()


@dataclass(frozen=True)
class Inline:
    parameters: tuple[str, ...]
    body: Sequence[Token]  # with its braces


class Use(Enum):
    SEND = auto()
    RECEIVE = auto()
    POLL = auto()  # it may leave out the last fields


@dataclass(frozen=True)
class Message:
    """A use of a channel, whose number of fields is checked once the whole model is read."""

    channel: Ref
    fields: int
    use: Use


class Frame:
    """The variables of one process, or the global ones."""

    def __init__(self, is_global: bool) -> None:
        self.is_global = is_global
        self.variables: list[Variable] = []
        self.setup: list[Assign | NewChannel] = []
        self.reservations: list[Reserve] = []  # made once the rest is set up, wherever they are written
        self.blocks: list[dict[str, Place]] = [{}]  # those now open, the outermost first
        self.declared: dict[str, Place] = {}  # in any block; the second of a name is under `name#2`
        self._uses: Counter[str] = Counter()
        self._values = 0

    def find(self, name: str) -> Place | None:
        return next((block[name] for block in reversed(self.blocks) if name in block), None)

    def declare(self, declarator: Declarator) -> Place:
        name, location = declarator.name, declarator.location
        if earlier := self.blocks[-1].get(name):
            raise InputError(f"`{name}` is already declared, at {earlier.location}", location)
        self._values += declarator.size
        check_size(self._values, location)
        self._uses[name] += 1
        unique = name if self._uses[name] == 1 else f"{name}#{self._uses[name]}"
        variables = dict(declarator.variables(unique, self.is_global, location))
        return self.add(Place(declarator, variables, location), unique)

    def add(self, place: Place, unique: str) -> Place:
        self.variables += place.variables.values()
        self.blocks[-1][place.declarator.name] = self.declared[unique] = place
        return place


def check_size(values: int, location: Location) -> None:
    if values > MAX_VALUES:
        raise Unsupported(f"the data declared here is past the limit of {MAX_VALUES:,} values", location)


@dataclass
class Model:
    """Everything global that has been read so far."""

    limits: Limits
    globals: Frame = field(default_factory=lambda: Frame(is_global=True))
    structures: dict[str, Structure] = field(default_factory=dict)
    inlines: dict[str, Inline] = field(default_factory=dict)
    mtypes: dict[str, dict[int, str]] = field(default_factory=dict)
    mtype_values: dict[str, int] = field(default_factory=dict)
    proctypes: dict[str, Proctype] = field(default_factory=dict)  # also those still to come
    frames: dict[Proctype, Frame] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    has_rendezvous: bool = False
    priority: Place | None = None
    # What can be checked only at the end.
    runs: list[tuple[Run, Location]] = field(default_factory=list)
    remote_labels: list[RemoteLabel] = field(default_factory=list)
    pc_values: list[Location] = field(default_factory=list)
    numbering_doubts: list[tuple[Location, str]] = field(default_factory=list)
    messages: list[Message] = field(default_factory=list)
    written: set[Variable] = field(default_factory=set)

    def fixed_channels(self) -> dict[Variable, ChannelType]:
        """The variables that hold the channels of their declarations for ever."""
        steps = (step for frame in (self.globals, *self.frames.values()) for step in frame.setup)
        declared = {step.place.variable: step.type for step in steps if isinstance(step, NewChannel)}
        return {variable: type_ for variable, type_ in declared.items() if variable not in self.written}

    def check_is_new(self, name: Token) -> None:
        """For a name that no block can hide."""
        for kind, names in (
            ("an mtype", self.mtype_values),
            ("a typedef", self.structures),
            ("an inline", self.inlines),
        ):
            if name.text in names:
                raise InputError(f"`{name.text}` is already the name of {kind}", name.location)
