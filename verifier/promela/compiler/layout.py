"""The core variables that hold a program's state. Whatever is not in use holds its least value."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from functools import cache, partial
from math import prod

from verifier.core.records import dataclass
from verifier.core.terms import Term, Terms
from verifier.promela import program as p
from verifier.promela.compiler.detail import Detail
from verifier.promela.compiler.guess import REFUSED, SMALL_CHANNEL, Guess, Place, Seat, Span, full_span, new_channels
from verifier.promela.compiler.listing import Listing
from verifier.promela.reservations import reservations


@dataclass(eq=False, slots=True)
class Cell:
    """One integer of the state. With a single possible value it has no variable."""

    variable: Term | None
    value: Term
    rest: Term  # its value while it is not in use
    place: Place | None = None  # where its range is a guess
    is_stored: bool = True  # false for data that cannot affect a verdict
    listing: Listing | None = None  # of its values, if the variable holds a position in that

    def fits(self, terms: Terms, value: Term) -> Term:
        return self.listing.has(value) if self.listing else terms.within(value, self.value.lo, self.value.hi)

    def stored(self, terms: Terms, value: Term) -> Term:
        """What the variable holds for a value that fits."""
        if self.listing:
            return self.listing.position(value)
        return terms.ne(value, terms.integer(0)) if self.variable and self.variable.is_bool else value

    def code(self, value: int) -> int | None:
        """The same for a number, or None if it does not fit."""
        if self.listing:
            return self.listing.values.index(value) if value in self.listing.values else None
        return value if self.value.lo <= value <= self.value.hi else None


Store = dict[Cell, Term]  # the cells that a step has changed so far


@dataclass(eq=False)
class Channel:
    number: int
    type: p.ChannelType
    owner: Process | None
    length: Cell
    messages: list[list[Cell]]
    owners: list[Cell]  # by End, as in the interpreter's ChannelView

    def cells(self) -> list[Cell]:
        return [self.length, *self.owners, *(cell for message in self.messages for cell in message)]


@dataclass(eq=False)
class Process:
    seat: Seat
    pc: Cell  # 0 while it does not exist
    locals: dict[p.Variable, list[Cell]]
    channels: list[Channel] = field(default_factory=list)
    codes: dict[p.Node, int] = field(default_factory=dict)  # the nodes at which it can rest between steps

    @property
    def name(self) -> str:
        return f"{self.seat.proctype.name}({self.seat.pid})"

    @property
    def priority(self) -> Cell:
        """Only in a program with priorities."""
        return self.locals[self.seat.proctype.parameters[0]][0]

    def code(self, node: p.Node) -> int:
        return self.codes.setdefault(node, len(self.codes) + 1)


class Layout:
    def __init__(self, terms: Terms, program: p.Program, guess: Guess, detail: Detail) -> None:
        """With `whole_types`, only channels, their owners and parameters keep their guessed ranges."""
        self.terms, self.guess, self._relevance = terms, guess, detail.relevance
        self._spans, self._whole_types, self._keeps_owners = (
            guess.generalised(),
            detail.whole_types,
            detail.keeps_owners,
        )
        self._listed, self._listing = guess.listed(), cache(partial(Listing, terms))
        self.cells: list[Cell] = []
        self.limited: list[tuple[str, int, int]] = []  # the cells with guessed ranges
        self.holder = self._cell("(atomic)", (0, p.MAX_PROCESSES))  # 1 + the pid inside an atomic sequence, or 0
        self.timed_out = self._cell("(timed out)", (0, 1))  # whether `timeout` stays true for the holder
        self.claim = self._cell("(claim)", (int(min(detail.searches)), int(max(detail.searches))))
        self.reservations = reservations(program)
        self.refused = self._for_reservations("(refused xr or xs)", REFUSED)
        seats = sorted(guess.seats, key=lambda seat: seat.pid)
        self.last = self._cell("_last", (0, max([2, *(seat.pid for seat in seats)])))
        self.globals = {variable: self._array(variable, None, "") for variable in program.globals}
        self.channels = [
            self._channel(number, kind, None) for number, kind in enumerate(new_channels(program.setup), 1)
        ]
        self.global_channels = len(self.channels)
        self.processes = {seat: self._process(seat) for seat in seats}

    def _cell(self, name: str, span: Span, place: Place | None = None) -> Cell:
        terms = self.terms
        rest = terms.integer(span[0])
        if span[0] == span[1]:
            cell = Cell(None, rest, rest, place)
        elif span == (0, 1):
            flag = terms.bool_var(name)
            cell = Cell(flag, terms.count([flag]), rest, place)
        else:
            number = terms.int_var(name, *span)
            cell = Cell(number, number, rest, place)
        self.cells.append(cell)
        return cell

    def _unstored(self) -> Cell:
        return replace(self.scratch_cell(), is_stored=False)

    def is_parameter(self, place: Place) -> bool:
        return isinstance(place.owner, Seat) and place.family in place.owner.proctype.parameters

    def _guessed(self, name: str, place: Place, type_: p.Type, is_used: bool = True) -> Cell:
        if is_used and place in self._listed:
            listing = self._listing(self._listed[place])
            rest = self.terms.integer(listing.values[0])
            self.cells.append(Cell(*listing.new_variable(name), rest, place, listing=listing))
            return self.cells[-1]
        lo, hi = full_span(type_)
        if not self._whole_types or type_.name == "chan" or self.is_parameter(place):
            lo, hi = self._spans.get(place, (0, 0))
            self.limited.append((name, lo, hi))
        return self._cell(name, (lo, hi if is_used else lo), place)

    def _array(self, variable: p.Variable, seat: Seat | None, prefix: str) -> list[Cell]:
        if self._relevance and not self._relevance.has_variable(variable):
            return [self._unstored()] * prod(variable.dimensions)
        names = enumerate(variable.element_names())
        return [self._guessed(prefix + name, Place(variable, seat, element), variable.type) for element, name in names]

    def _channel(self, number: int, declaration: p.NewChannel, owner: Process | None) -> Channel:
        kind, relevance = declaration.type, self._relevance
        name, place = f"channel {number}", Place((kind, "length"), number)
        longest = self._spans.get(place, (0, 0))[1]
        if kind.capacity <= SMALL_CHANNEL or self._whole_types:
            longest = kind.capacity
        length = self._cell(f"len({name})", (0, longest), place)
        messages = [
            [
                self._guessed(f"{name}[{position}].{index}", Place((kind, index), number), type_, position < longest)
                if relevance is None or relevance.has_field(declaration.place.variable, index)
                else self._unstored()
                for index, type_ in enumerate(kind.fields)
            ]
            for position in range(kind.capacity)
        ]
        owners = [
            self._for_reservations(f"{end.name.lower()} owner({name})", Place((kind, "owner"), number, end))
            for end in (p.End if self.reservations else ())
        ]
        return Channel(number, kind, owner, length, messages, owners)

    def _for_reservations(self, name: str, place: Place) -> Cell:
        if not self._keeps_owners:
            return self._unstored()
        lo, hi = self._spans.get(place, (0, 0))
        if lo or hi:
            self.limited.append((name, lo, hi))
        return self._cell(name, (lo, hi), place)

    def _process(self, seat: Seat) -> Process:
        prefix = f"{seat.proctype.name}({seat.pid}):"
        pc = self._cell(f"{prefix}pc", (0, max(len(seat.proctype.nodes), 2)))
        process = Process(
            seat, pc, {variable: self._array(variable, seat, prefix) for variable in seat.proctype.locals}
        )
        for number, kind in enumerate(new_channels(seat.proctype.setup), seat.channels_before + 1):
            process.channels.append(self._channel(number, kind, process))
        self.channels += process.channels
        return process

    def scratch_cell(self) -> Cell:
        """One that is 0 when a step starts, and is not part of the state."""
        return Cell(None, self.terms.integer(0), self.terms.integer(0))

    def rest_at(self, store: Store, process: Process, node: p.Node) -> None:
        """Leaves a process at a node, and forgets what it will not read again."""
        store[process.pc] = self.terms.integer(process.code(node))
        store |= self.dead_at(process, node)

    def dead_at(self, process: Process, node: p.Node) -> Store:
        dead = (cells for variable, cells in process.locals.items() if variable not in self.guess.live[node])
        return {cell: cell.rest for cells in dead for cell in cells}

    def narrow_control(self) -> None:
        """Once every step is compiled, each process's resting places are known. Terms built so far stay valid."""
        for process in self.processes.values():
            process.pc.value.hi = max(len(process.codes), 1)
        self.holder.value.hi = max(seat.pid for seat in self.processes) + 1 if self.processes else 1

    def exists(self, store: Mapping[Cell, Term], process: Process) -> Term:
        return self.terms.ne(store.get(process.pc, process.pc.value), self.terms.integer(0))

    def is_at(self, store: Mapping[Cell, Term], process: Process, node: p.Node) -> Term:
        return self.terms.eq(store.get(process.pc, process.pc.value), self.terms.integer(process.code(node)))

    def with_pid(self, pid: int) -> Iterator[Process]:
        return (process for seat, process in self.processes.items() if seat.pid == pid)

    def is_youngest(self, store: Store, process: Process) -> Term:
        younger = (self.exists(store, other) for other in self.with_pid(process.seat.pid + 1))
        return self.terms.and_(self.exists(store, process), self.terms.not_(self.terms.any(younger)))


def load(store: Store, cell: Cell) -> Term:
    return store.get(cell, cell.value)


def merged(terms: Terms, branches: list[tuple[Term, Store]]) -> Store:
    """The store of the first branch whose condition is true, or else of the last."""
    if len(branches) == 1:
        return branches[0][1]
    cells = {cell: None for _, store in branches for cell in store}
    return {cell: terms.select([(held, store.get(cell, cell.value)) for held, store in branches]) for cell in cells}
