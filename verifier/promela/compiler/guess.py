"""The processes and ranges that a run is expected to stay within. Leaving them is a checked condition."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

from verifier.promela import program as p
from verifier.promela.interpreter import Snapshot

Span = tuple[int, int]

# Tuning: in a larger array or channel, the parts that were never seen to change stay constants.
SMALL_ARRAY = 32
SMALL_CHANNEL = 16
MOST_LISTED = 16  # a place with more values keeps a whole range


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
    def __init__(self, program: p.Program, live: Mapping[p.Node, frozenset[p.Variable]], may_list: bool) -> None:
        self._program, self.live, self._may_list = program, live, may_list
        self.seats: dict[Seat, None] = {}
        self.spans: dict[Place, Span] = {}
        self._values: dict[Place, frozenset[int]] = {}  # all of them, or else some that are too many to list
        self.process_counts: dict[tuple[Seat, p.Node], set[int]] = {}
        # What earlier guesses had room for. Rounding and sharing alone could take some of it away.
        self._least_spans: dict[Place, Span] = {}
        self._any_count: set[tuple[Seat, p.Node]] = set()
        self._unlisted: set[Place] = set()
        self._seen: set[Hashable] = set()
        self.initial_seats = self._seats(program.initial_processes)

    def copy(self) -> Guess:
        other = Guess(self._program, self.live, self._may_list)
        other.seats, other.spans, other._values = dict(self.seats), dict(self.spans), dict(self._values)
        other.process_counts = {key: set(counts) for key, counts in self.process_counts.items()}
        other._least_spans, other._any_count = dict(self._least_spans), set(self._any_count)
        other._unlisted = set(self._unlisted)
        return other

    def keep(self, spans: Iterable[tuple[Place, Span]], starts: Iterable[tuple[Seat, p.Node]]) -> None:
        """From now on it covers these spans, and any number of processes where a step starts at these places."""
        for place, span in spans:
            self._least_spans[place] = _hull(span, self._least_spans.get(place, span))
        self._any_count.update(starts)

    def keep_values(self, old: Guess) -> None:
        """From now on a place is listed only if its list has every value that the old guess had room for.

        A list that has proved too short may well be a counter's, so only one of channels may grow.
        """
        before, now = old.listed(), self.listed()
        for place, (lo, hi) in old.generalised().items():
            if place in before and (now.get(place) == before[place] or _holds_channel(place)):
                self._values[place] = self._values[place].union(before[place])
            elif lo != hi:
                self._unlisted.add(place)

    def expected_processes(self, seat: Seat, node: p.Node) -> int | None:
        """The number of processes, if it was always the same while this one was at the node."""
        counts = self.process_counts.get((seat, node), set())
        return min(counts) if len(counts) == 1 and (seat, node) not in self._any_count else None

    def extent(self) -> tuple[object, ...]:
        """Differs between two guesses only if their encodings do."""
        starts_others = {seat.proctype for seat in self.seats if starts_processes(seat.proctype)}
        counts = {key: self.expected_processes(*key) for key in self.process_counts if key[0].proctype in starts_others}
        return len(self.seats), self.generalised(), self.listed(), counts

    def _seats(self, proctypes: Iterable[p.Proctype]) -> list[Seat]:
        seats = seats_of(self._program, proctypes)
        self.seats.update(dict.fromkeys(seats))
        return seats

    def admit(self, place: Place, lo: int, hi: int) -> None:
        self.spans[place] = _hull((lo, hi), self.spans.get(place, (lo, hi)))
        self._values[place] = self._values.get(place, frozenset()).union(range(lo, min(hi, lo + MOST_LISTED) + 1))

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

    def _sharing(self) -> Iterator[list[Place]]:
        """The places, in groups that get the same values."""
        families: dict[Hashable, list[Place]] = {}
        for place in self.spans:
            families.setdefault(place.family, []).append(place)
        for family, members in families.items():
            varying = {place for place in members if self.spans[place][0] != self.spans[place][1]}
            is_shared = isinstance(family, p.Variable) and varying and family.type.name != "chan"
            shared = set(members) if is_shared and len(members) <= SMALL_ARRAY else varying if is_shared else set()
            yield from [list(shared)] * bool(shared)
            yield from ([place] for place in members if place not in shared)

    def _span(self, group: Sequence[Place]) -> Span:
        span, type_ = reduce(_hull, map(self.spans.__getitem__, group)), type_of(group[0].family)
        return _rounded(span, type_) if type_ else span

    def generalised(self) -> dict[Place, Span]:
        """The spans, shared within each family and rounded up."""
        spans: dict[Place, Span] = {}
        for group in self._sharing():
            spans |= dict.fromkeys(group, self._span(group))
        return spans | {place: _hull(span, spans.get(place, span)) for place, span in self._least_spans.items()}

    def listed(self) -> dict[Place, tuple[int, ...]]:
        """The values of each place for which a list saves a bit, or keeps a step away from some channel."""
        lists: dict[Place, tuple[int, ...]] = {}
        for group in self._sharing() if self._may_list else ():
            if type_of(group[0].family) and self._unlisted.isdisjoint(group):
                values, (lo, hi) = frozenset().union(*map(self._values.__getitem__, group)), self._span(group)
                gains = len(values) <= hi - lo if _holds_channel(group[0]) else 2 * len(values) <= hi - lo + 1
                if gains and len(values) <= MOST_LISTED:
                    lists |= dict.fromkeys(group, tuple(sorted(values)))
        return lists


def _holds_channel(place: Place) -> bool:
    return (type_ := type_of(place.family)) is not None and type_.name == "chan"


def type_of(family: Hashable) -> p.Type | None:
    if isinstance(family, p.Variable):
        return family.type
    assert isinstance(family, tuple)
    channel, field = family
    return None if isinstance(field, str) else channel.fields[field]
