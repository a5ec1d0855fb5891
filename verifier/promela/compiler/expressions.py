"""Evaluates expressions over a store, and notes where that is undefined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.core.terms import Term
from verifier.promela import program as p
from verifier.promela.compiler.arithmetic import ARITHMETIC, COMPARISONS, INT, truncated
from verifier.promela.compiler.layout import Cell, Channel, Layout, Process, Store, load
from verifier.promela.compiler.queues import Queue, Wanted, matches
from verifier.promela.holding import asserted


class At(NamedTuple):
    """Where something is evaluated."""

    store: Store
    process: Process | None  # None in a property
    path: Term  # the condition under which it is evaluated at all
    timeout: Term
    asked: tuple[Process, ...] = ()  # those whose `enabled` is being decided
    message: Sequence[Term] = ()  # the one that is passed


class Expressions:
    """Subclasses add `enabled` and priorities, which need statements."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.terms = layout, layout.terms
        self.errors: list[Term] = []

    def require(self, at: At, condition: Term) -> None:
        if condition is not self.terms.true:
            self.errors.append(self.terms.and_(at.path, self.terms.not_(condition)))

    def where(self, at: At, condition: Term) -> At:
        return at._replace(path=self.terms.and_(at.path, condition))

    def can_move(self, at: At, process: Process) -> Term:
        raise NotImplementedError

    def is_outranked(self, at: At, priority: Term) -> Term:
        raise NotImplementedError

    def truth(self, expr: p.Expr, at: At) -> Term:
        terms = self.terms
        if isinstance(expr, p.Unary) and expr.operator == "!":
            return terms.not_(self.truth(expr.operand, at))
        if isinstance(expr, p.Binary) and expr.operator in COMPARISONS:
            return COMPARISONS[expr.operator](terms, self.value(expr.left, at), self.value(expr.right, at))
        if isinstance(expr, p.Binary) and expr.operator in ("&&", "||"):
            left = self.truth(expr.left, at)
            undecided = left if expr.operator == "&&" else terms.not_(left)
            if undecided is terms.false:
                return left
            return terms.ite(
                undecided, self.truth(expr.right, self.where(at, undecided)), terms.boolean(expr.operator == "||")
            )
        return terms.ne(self.value(expr, at), terms.integer(0))

    def value(self, expr: p.Expr, at: At) -> Term:
        terms = self.terms
        match expr:
            case p.Constant():
                return terms.integer(expr.value)
            case p.Ref():
                return self._read(at, self.cells(expr, at))
            case p.Unary(operator="-"):
                return truncated(terms, terms.neg(self.value(expr.operand, at)), INT)
            case p.Unary(operator="~"):
                return terms.sub(terms.integer(-1), self.value(expr.operand, at))
            case p.Binary() if expr.operator in ARITHMETIC:
                left, right = self.value(expr.left, at), self.value(expr.right, at)
                if expr.operator in ("/", "%"):
                    self.require(at, terms.ne(right, terms.integer(0)))
                return truncated(terms, ARITHMETIC[expr.operator](terms, left, right), INT)
            case p.Unary() | p.Binary():
                return terms.count([self.truth(expr, at)])
            case p.Conditional():
                test = self.truth(expr.condition, at)
                arms = [(test, expr.then), (terms.not_(test), expr.otherwise)]
                return self._one_of(
                    [(held, self.value(arm, self.where(at, held))) for held, arm in arms if held is not terms.false]
                )
            case p.ChannelQuery():
                return self._one_of(
                    [(held, self._query(expr.query, at, each)) for held, each in self.channels(expr.channel, at)]
                )
            case p.Poll():
                return terms.count([self._poll(expr, at)])
            case p.IsReserved():
                return terms.count([self._is_reserved(expr, at)])
            case p.Outranked():
                return terms.count([self.is_outranked(at, self.value(expr.priority, at))])
            case p.Inspection():
                return self._inspect(expr, at)
            case p.Passed():  # a field that it lacks is asked only of another channel
                return at.message[expr.field] if expr.field < len(at.message) else terms.integer(0)
            case p.Predefined():
                return self._predefined(expr, at)
            case p.ProcessQuery():
                return self._process_query(expr, at)
            case p.RemoteLabel() | p.RemoteVariable():
                return self._remote(expr, at)
        raise AssertionError(expr)

    def _one_of(self, cases: Sequence[tuple[Term, Term]]) -> Term:
        """With no case the expression is undefined, which has been noted."""
        return self.terms.select(cases) if cases else self.terms.integer(0)

    def _read(self, at: At, cells: Sequence[tuple[Term, Cell]]) -> Term:
        return self._one_of([(held, load(at.store, cell)) for held, cell in cells])

    def cells(self, place: p.Ref, at: At, owner: Process | None = None) -> list[tuple[Term, Cell]]:
        """The elements that a reference can mean, under exclusive conditions."""
        terms, variable, owner = self.terms, place.variable, owner or at.process
        elements = [(terms.true, 0)]
        for expr, size in zip(place.indices, variable.dimensions, strict=True):
            index = self.value(expr, at)
            self.require(at, terms.within(index, 0, size - 1))
            possible = range(int(max(index.lo, 0)), int(min(index.hi, size - 1)) + 1)
            tests = [(terms.eq(index, terms.integer(n)), n) for n in possible]
            elements = [(terms.and_(held, test), offset * size + n) for held, offset in elements for test, n in tests]
        cells = self.layout.globals[variable] if variable.is_global or owner is None else owner.locals[variable]
        return [(held, cells[offset]) for held, offset in elements if held is not terms.false]

    def assign(self, place: p.Ref, value: Term, at: At) -> None:
        value = truncated(self.terms, value, place.variable.type)
        for held, cell in self.cells(place, at):
            self.write(at, held, {cell: value})

    def write(self, at: At, condition: Term, changes: Store) -> None:
        for cell, value in changes.items():
            if cell.is_stored:
                at.store[cell] = self.terms.ite(condition, value, at.store.get(cell, cell.value))

    # Channels

    def channels(self, reference: p.Ref, at: At, may_be_unset: bool = False) -> list[tuple[Term, Channel]]:
        """The channels that a reference can mean. It is undefined if it means none, unless it may be unset."""
        terms = self.terms
        found: dict[Channel, list[Term]] = {}
        for chosen, cell in self.cells(reference, at):
            number, meant = load(at.store, cell), []
            for channel in self.layout.channels:
                if number.lo <= channel.number <= number.hi:
                    meant.append(
                        terms.and_(terms.eq(number, terms.integer(channel.number)), self._is_open(channel, at))
                    )
                    found.setdefault(channel, []).append(terms.and_(chosen, meant[-1]))
            if not may_be_unset:
                self.require(self.where(at, chosen), terms.any(meant))
        options = [(terms.any(tests), channel) for channel, tests in found.items()]
        return [(held, channel) for held, channel in options if held is not terms.false]

    def _is_open(self, channel: Channel, at: At) -> Term:
        if channel.owner is None:
            return self.terms.true
        if at.process and at.process.seat.pid == channel.owner.seat.pid:
            return self.terms.boolean(at.process is channel.owner)
        return self.layout.exists(at.store, channel.owner)

    def _query(self, query: str, at: At, channel: Channel) -> Term:
        terms, queue = self.terms, Queue(self.terms, at.store, channel)
        if query == "len":
            return queue.length
        is_full = queue.is_full if channel.type.capacity else terms.false
        test = is_full if query.endswith("full") else terms.eq(queue.length, terms.integer(0))
        return terms.count([terms.not_(test) if query.startswith("n") else test])

    def _is_reserved(self, expr: p.IsReserved, at: At) -> Term:
        assert at.process
        terms, own = self.terms, self.terms.integer(at.process.seat.pid + 1)
        owner = self._read(at, [(held, each.owners[expr.end]) for held, each in self.channels(expr.channel, at)])
        return terms.and_(terms.ne(owner, terms.integer(0)), terms.ne(owner, own))

    def wanted(self, patterns: Sequence[p.Pattern], at: At, message: Sequence[Term]) -> Wanted:
        """The values after the first that differs from its field of `message` are not evaluated."""
        values: list[Term | None] = []
        for pattern in patterns:
            is_constant = not isinstance(pattern, p.Match) or isinstance(pattern.value, p.Constant)
            reached = at if is_constant else self.where(at, matches(self.terms, values, message))
            values.append(self.value(pattern.value, reached) if isinstance(pattern, p.Match) else None)
        return values

    def find(self, receive: p.Poll | p.Receive, at: At, channel: Channel) -> list[Term]:
        queue = Queue(self.terms, at.store, channel)
        with_message = self.where(at, self.terms.ne(queue.length, self.terms.integer(0)))
        wanted = self.wanted(receive.patterns, with_message, [] if receive.anywhere else queue.head())
        found = queue.find(wanted, receive.anywhere)
        if not channel.type.capacity and (isinstance(receive, p.Poll) or receive.keeps):
            self.require(at, self.terms.false)
        if any(value is not None for value in wanted[len(channel.type.fields) :]):
            self.require(at, self.terms.not_(self.terms.any(found)))
        return found

    def _poll(self, poll: p.Poll, at: At) -> Term:
        terms = self.terms
        channels = self.channels(poll.channel, at)
        return terms.any(
            [terms.and_(held, terms.any(self.find(poll, self.where(at, held), each))) for held, each in channels]
        )

    # Other processes

    def _predefined(self, expr: p.Predefined, at: At) -> Term:
        terms, layout, name = self.terms, self.layout, expr.name
        if name == "_pid" and at.process:
            return terms.integer(at.process.seat.pid)
        if name == "_nr_pr":
            running = self.newest(at.store, lambda process: process.seat.pid + 1, 0)
            return terms.add(running, load(at.store, layout.claim))
        if name == "_last":
            return load(at.store, layout.last)
        if name == "timeout" and at.process:
            return terms.count([at.timeout])
        if name == "np_":
            return terms.count([terms.not_(self.at_label(at.store, "progress"))])
        raise Unsupported(f"{name} has no value outside a process", expr.location)

    def _inspect(self, expr: p.Inspection, at: At) -> Term:
        terms, layout, part = self.terms, self.layout, p.Internal
        if expr.part is part.ASSERTS:
            holds = terms.true
            for process in layout.processes.values():
                for node, tests in asserted(process.seat.proctype).items():
                    there = layout.is_at(at.store, process, node)
                    for test in tests:
                        inside = self.where(at, terms.and_(holds, there))._replace(process=process, timeout=terms.false)
                        holds = terms.and_(holds, terms.implies(there, self.truth(test, inside)))
            return terms.count([holds])
        if expr.channel is None:
            cells = {part.ATOMIC: layout.holder, part.TIMED_OUT: layout.timed_out, part.CLAIM: layout.claim}
            return load(at.store, cells.get(expr.part, layout.refused))
        number, cases = self.value(expr.channel, at), []
        for channel in layout.channels:
            held = terms.and_(terms.eq(number, terms.integer(channel.number)), self._is_open(channel, at))
            with suppress(IndexError):
                if expr.part is part.FIELD:
                    position, field = expr.numbers
                    held = terms.and_(held, terms.lt(terms.integer(position), load(at.store, channel.length)))
                    cell = channel.messages[position][field]
                else:
                    cell = channel.owners[expr.numbers[0]] if expr.part is part.OWNER else channel.length
                cases.append((held, load(at.store, cell)))
        return self._first_or_zero(cases)

    def under_claim(self, at: At) -> At:
        """With `timeout` false unless a claim runs, since only then does it outlast a statement."""
        has_claim = self.terms.ne(load(at.store, self.layout.claim), self.terms.integer(0))
        return at._replace(timeout=self.terms.and_(at.timeout, has_claim))

    def newest(self, store: Store, measure: Callable[[Process], int], otherwise: int) -> Term:
        """A figure of the process with the highest pid."""
        terms, layout = self.terms, self.layout
        cases = [
            (layout.exists(store, each), terms.integer(measure(each))) for each in reversed(layout.processes.values())
        ]
        return terms.select([*cases, (terms.true, terms.integer(otherwise))])

    def at_label(self, store: Store, prefix: str) -> Term:
        """Whether some process is at a label with this prefix."""
        places = ((each, node) for each in self.layout.processes.values() for node in each.seat.proctype.nodes)
        return self.terms.any([self.layout.is_at(store, each, node) for each, node in places if node.has_label(prefix)])

    def _with_pid(self, pid: p.Expr | None, at: At, proctype: p.Proctype | None = None) -> list[tuple[Term, Process]]:
        terms, number = self.terms, pid and self.value(pid, at)
        candidates = [each for each in self.layout.processes.values() if proctype in (None, each.seat.proctype)]
        tests = [terms.eq(number, terms.integer(each.seat.pid)) if number else terms.true for each in candidates]
        found = [
            (terms.and_(test, self.layout.exists(at.store, each)), each)
            for test, each in zip(tests, candidates, strict=True)
        ]
        return [(held, each) for held, each in found if held is not terms.false]

    def _first_or_zero(self, cases: list[tuple[Term, Term]]) -> Term:
        return self.terms.select([*cases, (self.terms.true, self.terms.integer(0))])

    def _process_query(self, expr: p.ProcessQuery, at: At) -> Term:
        terms, found = self.terms, self._with_pid(expr.pid, at)
        if expr.query == "get_priority":
            return self._first_or_zero([(held, load(at.store, each.priority)) for held, each in found])
        if expr.query == "pc_value":
            places = ((held, each, node) for held, each in found for node in each.seat.proctype.nodes)
            return self._first_or_zero(
                [
                    (terms.and_(held, self.layout.is_at(at.store, each, node)), terms.integer(node.number))
                    for held, each, node in places
                ]
            )
        circular = (*at.asked, at.process)
        self.require(at, terms.not_(terms.any(held for held, each in found if each in circular)))
        at = at if at.process else at._replace(timeout=terms.false)
        others = [(held, each) for held, each in found if each not in circular]
        return self._first_or_zero(
            [(held, terms.count([self.can_move(self.where(at, held), each)])) for held, each in others]
        )

    def _remote(self, expr: p.RemoteLabel | p.RemoteVariable, at: At) -> Term:
        terms, found = self.terms, self._with_pid(expr.pid, at, expr.process)
        if isinstance(expr, p.RemoteVariable):
            return self._first_or_zero(
                [(held, self._read(at, self.cells(expr.place, self.where(at, held), each))) for held, each in found]
            )
        nodes = [node for node in expr.process.nodes if node.is_at(expr.label)]
        there = [terms.any([self.layout.is_at(at.store, each, node) for node in nodes]) for _, each in found]
        return self._first_or_zero([(held, terms.count([test])) for (held, _), test in zip(found, there, strict=True)])
