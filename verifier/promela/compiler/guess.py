"""The processes and ranges that a run is expected to stay within. Leaving them is a checked condition."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from verifier.promela import program as p
from verifier.promela.interpreter import Snapshot

Span = tuple[int, int]

# Tuning: in a larger array or channel, the parts that were never seen to change stay constants.
SMALL_ARRAY = 32
SMALL_CHANNEL = 16


class Seat(NamedTuple):
    """A process that can exist."""

    pid: int
    proctype: p.Proctype
    channels_before: int  # its own channels are numbered from here on


class Place(NamedTuple):
    """Something that has a range of its own. The places of one `family` are likely to have the same."""

    family: Hashable  # a variable, or a channel type with a field number, "length" or "owner"
    owner: Hashable  # a Seat, a channel's number, or None
    element: int = 0


REFUSED = Place((None, "refused"), None)  # which `xr` or `xs` was


def new_channels(setup: Iterable[p.SetupStep]) -> list[p.NewChannel]:
    return [step for step in setup if isinstance(step, p.NewChannel)]


def seats_of(program: p.Program, proctypes: Iterable[p.Proctype]) -> list[Seat]:
    """The seats of processes that exist together, in order of pid."""
    seats, channels = [], len(new_channels(program.setup))
    for pid, proctype in enumerate(proctypes):
        seats.append(Seat(pid, proctype, channels))
        channels += len(new_channels(proctype.setup))
    return seats


def starts_processes(proctype: p.Proctype) -> bool:
    return any(isinstance(each.statement, p.Run) for node in proctype.nodes for each in node.transitions)


def full_span(type_: p.Type) -> Span:
    lo = -(2 ** (type_.bits - 1)) if type_.signed else 0
    return lo, lo + 2**type_.bits - 1


def _hull(a: Span, b: Span) -> Span:
    return min(a[0], b[0]), max(a[1], b[1])


def _rounded(span: Span, type_: p.Type) -> Span:
    """As wide as the same number of bits allows."""
    (lo, hi), (least, most) = span, full_span(type_)
    if lo == hi or type_.name == "chan":
        return span
    lo = min(lo, 0) if lo >= -1 else max(-(2 ** (-lo - 1).bit_length()), least)
    return lo, min(lo + 2 ** (hi - lo).bit_length() - 1, most)


class Guess:
    def __init__(self, program: p.Program, live: Mapping[p.Node, frozenset[p.Variable]]) -> None:
        self._program, self.live = program, live
        self.seats: dict[Seat, None] = {}
        self.spans: dict[Place, Span] = {}
        self.process_counts: dict[tuple[Seat, p.Node], set[int]] = {}
        # What earlier guesses had room for. Rounding and sharing alone could take some of it away.
        self._least_spans: dict[Place, Span] = {}
        self._any_count: set[tuple[Seat, p.Node]] = set()
        self._seen: set[Hashable] = set()
        self.initial_seats = self._seats(program.initial_processes)

    def copy(self) -> Guess:
        other = Guess(self._program, self.live)
        other.seats, other.spans = dict(self.seats), dict(self.spans)
        other.process_counts = {key: set(counts) for key, counts in self.process_counts.items()}
        other._least_spans, other._any_count = dict(self._least_spans), set(self._any_count)
        return other

    def keep(self, spans: Iterable[tuple[Place, Span]], starts: Iterable[tuple[Seat, p.Node]]) -> None:
        """From now on it covers these spans, and any number of processes where a step starts at these places."""
        for place, span in spans:
            self._least_spans[place] = _hull(span, self._least_spans.get(place, span))
        self._any_count.update(starts)

    def expected_processes(self, seat: Seat, node: p.Node) -> int | None:
        """The number of processes, if it was always the same while this one was at the node."""
        counts = self.process_counts.get((seat, node), set())
        return min(counts) if len(counts) == 1 and (seat, node) not in self._any_count else None

    def extent(self) -> tuple[object, ...]:
        """Differs between two guesses only if their encodings do."""
        starts_others = {seat.proctype for seat in self.seats if starts_processes(seat.proctype)}
        counts = {key: self.expected_processes(*key) for key in self.process_counts if key[0].proctype in starts_others}
        return len(self.seats), self.generalised(), counts

    def _seats(self, proctypes: Iterable[p.Proctype]) -> list[Seat]:
        seats = seats_of(self._program, proctypes)
        self.seats.update(dict.fromkeys(seats))
        return seats

    def admit(self, place: Place, lo: int, hi: int) -> None:
        self.spans[place] = _hull((lo, hi), self.spans.get(place, (lo, hi)))

    def _is_new(self, *fact: Hashable) -> bool:
        size = len(self._seen)
        self._seen.add(fact)
        return len(self._seen) > size

    def _admit_values(self, owner: Seat | None, variable: p.Variable, values: tuple[int, ...]) -> None:
        if self._is_new(owner, variable, values):
            for element, value in enumerate(values):
                self.admit(Place(variable, owner, element), value, value)

    def observe(self, snapshot: Snapshot) -> None:
        self.admit(REFUSED, 0, snapshot.refused)
        for variable, values in snapshot.globals.items():
            self._admit_values(None, variable, values)
        for seat, process in zip(
            self._seats(each.proctype for each in snapshot.processes), snapshot.processes, strict=True
        ):
            self.process_counts.setdefault((seat, process.node), set()).add(len(snapshot.processes))
            for variable in self.live[process.node]:
                self._admit_values(seat, variable, process.locals[variable])
        for number, channel in enumerate(snapshot.channels, 1):
            if self._is_new(number, channel.type, channel.owners, *channel.messages):
                for end, owner in enumerate(channel.owners):
                    self.admit(Place((channel.type, "owner"), number, end), owner, owner)
                self.admit(Place((channel.type, "length"), number), 0, len(channel.messages))
                for message in channel.messages:
                    for field, value in enumerate(message):
                        self.admit(Place((channel.type, field), number), value, value)

    def generalised(self) -> dict[Place, Span]:
        """The spans, shared within each family and rounded up."""
        families: dict[Hashable, dict[Place, Span]] = {}
        for place, span in self.spans.items():
            families.setdefault(place.family, {})[place] = span
        spans: dict[Place, Span] = {}
        for family, members in families.items():
            type_ = type_of(family)
            varying = [place for place, (lo, hi) in members.items() if lo != hi]
            is_shared = isinstance(family, p.Variable) and varying and family.type.name != "chan"
            shared = list(members) if is_shared and len(members) <= SMALL_ARRAY else varying if is_shared else []
            if shared:
                common = min(members[place][0] for place in shared), max(members[place][1] for place in shared)
                members |= dict.fromkeys(shared, common)
            spans |= {place: _rounded(span, type_) if type_ else span for place, span in members.items()}
        return spans | {place: _hull(span, spans.get(place, span)) for place, span in self._least_spans.items()}


def type_of(family: Hashable) -> p.Type | None:
    if isinstance(family, p.Variable):
        return family.type
    assert isinstance(family, tuple)
    channel, field = family
    return None if isinstance(field, str) else channel.fields[field]
