"""The moves that a process can make from a node: when each is executable, and what it does."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from verifier.core.terms import Term
from verifier.promela import program as p
from verifier.promela.compiler.arithmetic import truncated
from verifier.promela.compiler.expressions import At, Expressions
from verifier.promela.compiler.layout import Channel, Layout, Process, Store, load
from verifier.promela.compiler.queues import Queue, matches
from verifier.promela.compiler.ranking import Ranking
from verifier.promela.reservations import Trespasses


class Option(NamedTuple):
    enabled: Term
    perform: Callable[[At], None]  # changes the store that it is given
    movers: tuple[tuple[Process, p.Transition], ...]  # in a handshake, the sender and then the receiver

    @property
    def key(self) -> Hashable:
        """The interpreter's name for this move."""
        return tuple(part for process, transition in self.movers for part in (process.seat.pid, transition))


class Statements(Expressions):
    def __init__(self, layout: Layout, past_errors: bool, trespasses: Trespasses) -> None:
        super().__init__(layout)
        self._past_errors = past_errors
        self.failed_asserts: list[Term] = []
        self.trespassed: list[Term] = []  # where a step goes past a statement that breaks an `xr` or `xs`
        self.unseated: list[Term] = []  # where a step needs a process that the guess has no seat for
        # Tuning: the number of processes that the step in hand was always seen to start with.
        self.expected_processes: int | None = None
        self._started = layout.scratch_cell()
        self._trespasses = trespasses
        self._ranking = Ranking(self, self._is_executable)

    def options(self, at: At, node: p.Node, in_d_step: bool = False) -> list[Option]:
        """With `past_errors`, an undefined guard is an option of its own, and does not stop the others."""
        terms, process = self.terms, at.process
        assert process is not None
        known = len(self.errors)
        allowed = terms.true if in_d_step or at.asked else self.provided(at)  # SPIN's `enabled` ignores the clause
        at = self.where(at, allowed)
        found: dict[p.Transition, list[Option]] = {}
        in_clause = self.errors[known:]
        undefined: dict[p.Transition, Term] = {}

        def of(transition: p.Transition, at: At) -> list[Option]:
            if transition not in found:
                rivals = [option for other in transition.yields_to for option in of(other, at)]
                free = terms.not_(terms.any(option.enabled for option in rivals))
                before = len(self.errors)
                own = (
                    self._options_of(self.where(at, free), process, transition, in_d_step)
                    if free is not terms.false
                    else ()
                )
                found[transition] = [option._replace(enabled=terms.and_(free, option.enabled)) for option in own]
                inherited = (undefined[other] for other in transition.yields_to)
                undefined[transition] = terms.any([*in_clause, *inherited, *self.errors[before:]])
            return found[transition]

        options: list[Option] = []
        for each in node.transitions:
            # SPIN's `enabled` stops at the first option that can be taken.
            here = self.where(at, terms.not_(terms.any(option.enabled for option in options))) if at.asked else at
            options += [option._replace(enabled=terms.and_(allowed, option.enabled)) for option in of(each, here)]
        if self._past_errors and not at.asked:
            del self.errors[known:]
            options = [
                each._replace(enabled=terms.and_(each.enabled, terms.not_(undefined[each.movers[0][1]])))
                for each in options
            ]
            options += [Option(held, self._fail, ((process, each),)) for each, held in undefined.items()]
        return [option for option in options if option.enabled is not terms.false]

    def _fail(self, at: At) -> None:
        self.require(at, self.terms.false)

    def trespass(self, at: At, node: p.Node) -> Term:
        """Where a process that may move from the node tries a statement that breaks an `xr` or `xs`."""
        terms, noted, cases = self.terms, self.errors, []
        for expr in self._trespasses.get(node, {}).values():
            self.errors = []
            holds = self.truth(expr, at)
            cases.append(terms.and_(at.path, holds, terms.not_(terms.any(self.errors))))
        self.errors = noted
        return terms.any(cases)

    def provided(self, at: At) -> Term:
        provided = at.process.seat.proctype.provided if at.process else None
        return self.truth(provided, at) if provided else self.terms.true

    def is_outranked(self, at: At, priority: Term) -> Term:
        return self._ranking.is_outranked(at, priority)

    def _is_executable(self, process: Process, transition: p.Transition, at: At) -> Term:
        return self.terms.any(option.enabled for option in self._options_of(at, process, transition, in_d_step=False))

    def can_move(self, at: At, process: Process) -> Term:
        terms, layout, tests = self.terms, self.layout, []
        at = at._replace(process=process, asked=(*at.asked, process))
        for node in process.seat.proctype.nodes:
            there = layout.is_at(at.store, process, node)
            if node is process.seat.proctype.end:
                moves = layout.is_youngest(at.store, process)
            else:
                moves = terms.any(option.enabled for option in self.options(self.where(at, there), node))
            tests.append(terms.and_(there, moves))
        return terms.any(tests)

    def _options_of(self, at: At, process: Process, transition: p.Transition, in_d_step: bool) -> Iterator[Option]:
        terms, statement, movers = self.terms, transition.statement, ((process, transition),)
        if isinstance(statement, p.Condition):
            yield Option(self.truth(statement.test, at), lambda at: None, movers)
        elif isinstance(statement, p.Send):
            channels = self.channels(statement.channel, at)
            buffered = [(held, each) for held, each in channels if each.type.capacity]
            room = terms.any(
                terms.and_(held, terms.not_(Queue(terms, at.store, each).is_full)) for held, each in buffered
            )
            yield Option(room, partial(self._send, statement, buffered), movers)
            for held, channel in channels:
                if not channel.type.capacity:
                    self.require(
                        self.where(at, held), terms.boolean(not in_d_step and transition.hold is not p.Hold.D_STEP)
                    )
                    yield from self._handshakes(self.where(at, held), held, channel, process, transition)
        elif isinstance(statement, p.Receive):
            channels = self.channels(statement.channel, at)
            found = [(held, each, self.find(statement, self.where(at, held), each)) for held, each in channels]
            found = [(terms.and_(held, terms.any(places)), each, places) for held, each, places in found if places]
            yield Option(terms.any(held for held, _, _ in found), partial(self._receive, statement, found), movers)
        else:
            yield Option(terms.true, partial(self.perform, statement), movers)

    def perform(self, statement: p.Statement, at: At) -> None:
        """Carries out a statement that is always executable."""
        match statement:
            case p.Assign():
                for place, value in statement.parts:
                    self.assign(place, self.value(value, at), at)
            case p.Assert():
                self.failed_asserts.append(self.terms.and_(at.path, self.terms.not_(self.truth(statement.test, at))))
            case p.Print():
                for argument in statement.arguments:
                    self.value(argument, at)
            case p.Run():
                self._run(statement, at)
            case p.SetPriority():
                found, priority = self._with_pid(statement.pid, at), self.value(statement.priority, at)
                is_live = self.terms.any(held for held, _ in found)
                self.require(self.where(at, is_live), self.terms.within(priority, 1, p.MAX_PRIORITY))
                for held, process in found:
                    type_ = process.seat.proctype.parameters[0].type
                    self.write(at, held, {process.priority: truncated(self.terms, priority, type_)})

    def set_up(self, setup: Sequence[p.SetupStep], at: At, channels_before: int) -> None:
        for step in setup:
            if isinstance(step, p.NewChannel):
                channels_before += 1
                self.assign(step.place, self.terms.integer(channels_before), at)
            elif isinstance(step, p.Reserve):
                self._reserve(step, at)
            else:
                self.perform(step, at)

    def _reserve(self, reserve: p.Reserve, at: At) -> None:
        assert at.process
        terms, own = self.terms, self.terms.integer(at.process.seat.pid + 1)
        granted = []
        for held, channel in self.channels(reserve.channel, at, may_be_unset=True):
            cell = channel.owners[reserve.end]
            is_free = terms.any(terms.eq(load(at.store, cell), each) for each in (terms.integer(0), own))
            granted.append(terms.and_(held, is_free, terms.boolean(channel.type.capacity > 0)))
            self.write(at, granted[-1], {cell: own})
        number = terms.integer(self.layout.reservations.index(reserve) + 1)
        self.write(at, terms.not_(terms.any(granted)), {self.layout.refused: number})

    # Messages

    def _message(self, send: p.Send, at: At, channel: Channel) -> tuple[list[Term], list[Term]]:
        """The values as they are stored, and as they were given."""
        fields = channel.type.fields
        self.require(at, self.terms.boolean(len(send.values) == len(fields)))
        given = self._padded([self.value(value, at) for value in send.values], len(fields))
        return [truncated(self.terms, value, type_) for value, type_ in zip(given, fields, strict=True)], given

    def _padded(self, values: list[Term], size: int) -> list[Term]:
        """A wrong number of fields is undefined, so any values will do."""
        return [*values, *[self.terms.integer(0)] * size][:size]

    def _send(self, send: p.Send, channels: list[tuple[Term, Channel]], at: At) -> None:
        messages = [self._message(send, self.where(at, held), channel) for held, channel in channels]
        if send.traced:
            padded = [self._padded(message, len(send.values)) for message, _ in messages]
            tests = [held for held, _ in channels]
            columns = (list(zip(tests, column, strict=True)) for column in zip(*padded, strict=True))
            self._trace(send, list(map(self.terms.select, columns)), at)
        for (held, channel), (message, given) in zip(channels, messages, strict=True):
            changes = Queue(self.terms, at.store, channel).insert(message, given if send.is_sorted else None)
            self.write(at, held if len(channels) > 1 else self.terms.true, changes)

    def _receive(self, receive: p.Receive, found: list[tuple[Term, Channel, list[Term]]], at: At) -> None:
        terms = self.terms
        queues = [(held, Queue(terms, at.store, channel), places) for held, channel, places in found]
        size = len(receive.patterns)
        for held, channel, _ in found:
            fields = len(channel.type.fields)
            self.require(self.where(at, held), terms.boolean(size == fields or (receive.keeps and size < fields)))
        messages = [
            [(held, field) for field in self._padded(queue.first(places), size)] for held, queue, places in queues
        ]
        self._deliver(receive, [terms.select(column) for column in zip(*messages, strict=True)], at)
        if not receive.keeps:
            for held, queue, places in queues:
                self.write(at, held if len(queues) > 1 else terms.true, queue.remove_first(places))

    def _trace(self, statement: p.Send | p.Receive, message: Sequence[Term], at: At) -> None:
        if statement.traced:
            self.perform(statement.traced, at._replace(message=message))

    def _deliver(self, receive: p.Receive, message: Sequence[Term], at: At) -> None:
        self._trace(receive, message, at)
        for pattern, value in zip(receive.patterns, message, strict=True):
            if isinstance(pattern, p.Ref):
                self.assign(pattern, value, at)

    def _handshakes(
        self, at: At, held: Term, channel: Channel, sender: Process, sending: p.Transition
    ) -> Iterator[Option]:
        terms, layout = self.terms, self.layout
        assert isinstance(sending.statement, p.Send)
        message = self._message(sending.statement, at, channel)[0]
        for receiver in layout.processes.values():
            if receiver.seat.pid == sender.seat.pid:
                continue
            receiving = self.under_claim(at)._replace(process=receiver)
            for node in receiver.seat.proctype.nodes:
                for transition, takes in self._takers(receiving, node, channel, message):
                    enabled = terms.and_(held, layout.is_at(at.store, receiver, node), takes)
                    deliver = partial(self._hand_over, sending.statement, transition.statement, message, receiver)
                    yield Option(enabled, deliver, ((sender, sending), (receiver, transition)))

    def _takers(
        self, at: At, node: p.Node, channel: Channel, message: list[Term]
    ) -> Iterator[tuple[p.Transition, Term]]:
        """The receives at a node that can take this message on offer. Only other takers outrank them."""
        terms, takes = self.terms, {}
        mark = len(self.errors)
        for transition in node.transitions:
            receive = transition.statement
            if isinstance(receive, p.Receive):
                for held, other in self.channels(receive.channel, at):
                    if other is channel:
                        wanted = self.wanted(receive.patterns, self.where(at, held), message)
                        takes[transition] = terms.and_(held, matches(terms, wanted, message), self.provided(at))
        if len(self.errors) > mark and at.process:
            self.errors[mark:] = [
                terms.and_(self.layout.is_at(at.store, at.process, node), terms.any(self.errors[mark:]))
            ]
        for transition, test in takes.items():
            test = terms.and_(
                test, terms.not_(terms.any(takes.get(other, terms.false) for other in transition.yields_to))
            )
            if test is not terms.false:
                yield transition, test

    def _hand_over(self, send: p.Send, receive: p.Statement, message: list[Term], receiver: Process, at: At) -> None:
        assert isinstance(receive, p.Receive)
        self.require(at, self.terms.boolean(len(receive.patterns) == len(message)))
        self._trace(send, message, at)
        receiving = self.under_claim(at)._replace(process=receiver)
        self._deliver(receive, self._padded(message, len(receive.patterns)), receiving)

    # Processes

    def _run(self, run: p.Run, at: At) -> None:
        terms, layout = self.terms, self.layout
        arguments = [self.value(argument, at) for argument in run.arguments]
        started, before = (
            at.store.get(self._started, self._started.value),
            self.newest({}, lambda each: each.seat.pid + 1, 0),
        )
        if self.expected_processes is not None:
            self.unseated.append(terms.and_(at.path, terms.ne(before, terms.integer(self.expected_processes))))
            before = terms.integer(self.expected_processes)
        pid = terms.add(before, started)
        channels = self.newest(
            at.store, lambda each: each.seat.channels_before + len(each.channels), layout.global_channels
        )
        seated, births = [], []
        for seat, process in layout.processes.items():
            here = terms.and_(
                terms.eq(pid, terms.integer(seat.pid)), terms.eq(channels, terms.integer(seat.channels_before))
            )
            if seat.proctype is run.process and here is not terms.false:
                seated.append(here)
                births.append(self.create(process, arguments, self.where(at, here)))
        for here, changes in zip(seated, births, strict=True):
            # With one seat, any other is an overflow, where the values do not matter.
            self.write(at, here if len(seated) > 1 else terms.true, changes)
        self.unseated.append(terms.and_(at.path, terms.not_(terms.any(seated))))
        at.store[self._started] = terms.add(started, terms.integer(1))
        if run.result:
            self.assign(run.result, pid, at)

    def create(self, process: Process, arguments: Sequence[Term], at: At) -> Store:
        """The changes that bring a process into being."""
        terms, proctype = self.terms, process.seat.proctype
        store = at.store | {cell: terms.integer(0) for cells in process.locals.values() for cell in cells}
        parameters = [(variable, cell) for variable in proctype.parameters for cell in process.locals[variable]]
        for (variable, cell), value in zip(parameters, arguments, strict=False):
            store[cell] = truncated(terms, value, variable.type)
        store[process.pc] = terms.integer(process.code(proctype.nodes[0]))
        store |= {cell: terms.integer(0) for channel in process.channels for cell in channel.owners}
        born = at._replace(store=store, process=process, timeout=terms.false)
        self.set_up(proctype.setup, born, process.seat.channels_before)
        self.layout.rest_at(store, process, proctype.nodes[0])
        return {cell: value for cell, value in store.items() if value is not at.store.get(cell, cell.value)}
