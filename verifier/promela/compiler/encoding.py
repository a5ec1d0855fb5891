"""A program as a system of guarded commands, under one guess."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from itertools import islice

from verifier.core.errors import InternalFault
from verifier.core.records import dataclass
from verifier.core.source import Location
from verifier.core.system import Command, Stuttering, System
from verifier.core.terms import Term, Terms
from verifier.core.walk import Substitution
from verifier.promela import program as p
from verifier.promela.compiler.detail import Detail
from verifier.promela.compiler.expressions import At
from verifier.promela.compiler.guess import Guess
from verifier.promela.compiler.layout import Cell, Layout, Process, Store
from verifier.promela.compiler.statements import Statements
from verifier.promela.compiler.steps import Route, Step
from verifier.promela.holding import resting_places
from verifier.promela.reservations import trespasses


@dataclass
class Draft:
    """A command before it is known which variables matter."""

    process: Process
    node: p.Node
    location: Location
    guard: Term
    error: Term
    store: Store = field(default_factory=dict)
    inputs: Sequence[Term] = ()
    trail: Sequence[tuple[Term, Hashable]] = ()
    unseated: Sequence[Term] = ()
    events: Mapping[Term, Sequence[Term]] = field(default_factory=dict)  # the cases of each
    route: Route = field(default_factory=dict)


class Encoding:
    def __init__(self, program: p.Program, guess: Guess, detail: Detail) -> None:
        self.program, self.guess, self.detail = program, guess, detail
        self.terms = Terms()
        self.layout = Layout(self.terms, program, guess, detail)
        self.statements = Statements(
            self.layout, detail.past_errors, trespasses(program) if detail.checks_reservations else {}
        )
        self.assert_fails = self.terms.bool_var("(an assert fails)")
        self.trespasses = self.terms.bool_var("(an xr or xs is broken)")
        checked = {self.assert_fails: detail.checks_asserts, self.trespasses: detail.checks_reservations}
        self._events = tuple(event for event, is_checked in checked.items() if is_checked)
        self.timeout = self.terms.bool_var("(timeout)")  # stands for its definition until all guards are known
        self.drafts: list[Draft] = []
        self.interrupted_at: set[p.Node] = set()
        self._drafted: Counter[Process] = Counter()  # how many of its resting places, which only grow
        self._trespassing: list[tuple[Process, Term]] = []
        self._starts = [self._start(has_claim) for has_claim in detail.searches]

    def evaluate(self, expr: p.Expr) -> tuple[Term, Term]:
        """Where an atom of a property is true, and where it is undefined."""
        self.statements.errors = []
        holds = self.statements.truth(expr, At({}, None, self.terms.true, self.timeout))
        return holds, self.terms.any(self.statements.errors)

    def _start(self, has_claim: bool) -> tuple[Store, Term]:
        """An initial state, and whether it is undefined."""
        terms, layout, statements = self.terms, self.layout, self.statements
        store = {cell: cell.rest for cell in layout.cells}
        store |= {cell: terms.integer(0) for cells in layout.globals.values() for cell in cells}
        store |= {
            cell: terms.integer(0) for channel in layout.channels[: layout.global_channels] for cell in channel.owners
        }
        store[layout.claim] = terms.integer(0)
        statements.errors = []
        at = At(store, None, terms.true, terms.false)
        statements.set_up(self.program.setup, at, 0)
        store[layout.claim] = terms.integer(int(has_claim))  # it starts once the globals are set
        for seat in self.guess.initial_seats:
            store |= statements.create(layout.processes[seat], (), at)
        return store, terms.any(statements.errors)

    def compile_steps(self) -> None:
        """Drafts the steps from every resting place, each of which may lead to new ones."""
        processes = self.layout.processes.values()
        while places := [(each, node) for each in processes for node in self._new_places(each)]:
            self._drafted.update(process for process, _ in places)
            for process, node in places:
                self.drafts += self._steps_from(process, node)
        self.drafts.sort(key=lambda draft: (draft.process.seat.pid, draft.node.index))

    def _new_places(self, process: Process) -> list[p.Node]:
        return list(islice(reversed(process.codes), len(process.codes) - self._drafted[process]))[::-1]

    def _steps_from(self, process: Process, node: p.Node) -> Iterator[Draft]:
        terms, layout, statements = self.terms, self.layout, self.statements
        there = layout.is_at({}, process, node)
        if node is process.seat.proctype.end:
            if self.detail.removes_processes:
                yield self._removal(process, node, there)
            return
        statements.errors = []
        at = At({process.pc: terms.integer(process.code(node))}, process, terms.true, self.timeout)
        options = statements.options(at, node, self.detail.is_past_provided(process.seat.proctype, node))
        undefined = terms.any(statements.errors)
        self._trespassing.append((process, terms.and_(there, statements.trespass(at, node))))
        if not options and undefined is not terms.false:
            yield Draft(process, node, node.location, terms.false, terms.and_(there, undefined))
        statements.expected_processes = self.guess.expected_processes(process.seat, node)
        unchanged = at.store | layout.dead_at(process, node)
        for option in options:
            statements.errors, statements.failed_asserts, statements.trespassed, statements.unseated = [], [], [], []
            step = Step(statements, self.detail)
            store = step.take(at, node, option)
            self.interrupted_at |= step.interrupted_at
            yield Draft(
                process,
                node,
                option.movers[0][1].location,
                guard=terms.and_(there, option.enabled),
                error=terms.and_(there, terms.or_(undefined, terms.and_(option.enabled, terms.any(statements.errors)))),
                store={cell: value for cell, value in store.items() if value is not unchanged.get(cell, cell.value)},
                inputs=step.inputs,
                trail=step.trail,
                unseated=statements.unseated,
                events={self.assert_fails: statements.failed_asserts, self.trespasses: statements.trespassed},
                route=step.route,
            )

    def _removal(self, process: Process, node: p.Node, there: Term) -> Draft:
        terms, layout = self.terms, self.layout
        cells = [process.pc, *(cell for channel in process.channels for cell in channel.cells())]
        cells += [cell for variable in self.guess.live[node] for cell in process.locals[variable]]
        store = {cell: cell.rest for cell in cells} | {layout.last: terms.integer(process.seat.pid)}
        self.statements.errors = []
        allowed = self.statements.provided(At({}, process, there, self.timeout))
        error = terms.any(self.statements.errors)
        guard = terms.or_(terms.and_(there, layout.is_youngest({}, process), allowed), error)
        return Draft(process, node, node.location, guard, error, store, trail=[(terms.true, (process.seat.pid, None))])

    def assemble(self) -> tuple[System, Substitution]:
        """The system, with only the variables that matter, and what finishes the terms of properties for it."""
        terms, layout = self.terms, self.layout
        layout.narrow_control()
        may_pause = self.interrupted_at or self.detail.is_stepwise
        visible = terms.eq(layout.holder.value, terms.integer(0)) if may_pause else terms.true
        commands = [self._command(draft, visible) for draft in self.drafts]
        finish = Substitution(terms, {})
        if "timeout" in self.detail.survey.predefined:
            # Inputs choose only within a step that has begun, so any values will do.
            inputs = [name for command in commands for name in command.inputs]
            in_time = Substitution(terms, dict.fromkeys([self.timeout, *inputs], terms.false))
            # An undefined guard has an arbitrary value, which must not pass for being blocked.
            is_busy = terms.any([in_time(terms.or_(command.guard, command.error)) for command in commands])
            lasts = terms.ne(layout.timed_out.value, terms.integer(0)) if self.detail.keeps_timeout else terms.false
            finish = Substitution(terms, {self.timeout: terms.ite(visible, terms.not_(is_busy), lasts)})
            commands = [_substituted(command, finish) for command in commands]
        unused = {layout.holder} if visible is terms.true else set()
        unused |= {layout.timed_out} if visible is terms.true or not self.detail.keeps_timeout else set()
        unused |= set() if "_last" in self.detail.survey.predefined else {layout.last}
        for process in layout.processes.values():
            live = {variable for node in process.codes for variable in self.guess.live[node]}
            unused.update(cell for variable, cells in process.locals.items() if variable not in live for cell in cells)
        cells = dict.fromkeys(cell for cell in layout.cells if cell not in unused)
        commands = [
            self._kept(command, draft, cells, finish) for command, draft in zip(commands, self.drafts, strict=True)
        ]
        variables = [cell.variable for cell in cells if cell.variable]
        error = terms.any(error for _, error in self._starts)
        system = System(
            terms=terms,
            variables=tuple(variables),
            primed={variable: terms.var_like(variable, f"{variable.name}'") for variable in variables},
            initial=terms.any(self._initial(store, cells) for store, _ in self._starts if error is terms.false),
            commands=tuple(commands),
            initial_error=error,
            constraint=terms.true,
            visible=visible,
            wellformed=self._wellformed(commands, visible) if self.detail.whole_types else terms.true,
            stuttering=Stuttering.WHEN_STUCK,
            events=self._events,
        )
        return system, finish

    def _initial(self, store: Store, cells: Collection[Cell]) -> Term:
        terms = self.terms
        if any(self._misfit(cell, store[cell]) is not terms.false for cell in cells):
            raise InternalFault("the compiler and the interpreter disagree on the initial state")
        return terms.all(terms.eq(cell.variable, cell.stored(terms, store[cell])) for cell in cells if cell.variable)

    def breaks_reservation(self, visible: Term) -> Term:
        """The states in which an `xr` or `xs` has been refused, or a process tries a statement that breaks one."""
        terms = self.terms
        tried = (terms.and_(self._may_move(process, visible), held) for process, held in self._trespassing)
        return terms.any([terms.ne(self.layout.refused.value, terms.integer(0)), *tried])

    def _may_move(self, process: Process, visible: Term) -> Term:
        return self.terms.or_(
            visible, self.terms.eq(self.layout.holder.value, self.terms.integer(process.seat.pid + 1))
        )

    def _misfit(self, cell: Cell, value: Term) -> Term:
        return self.terms.not_(cell.fits(self.terms, value)) if cell.place else self.terms.false

    def _command(self, draft: Draft, visible: Term) -> Command:
        terms, name = self.terms, draft.process.name
        may_move = self._may_move(draft.process, visible)
        guard = terms.and_(may_move, draft.guard)
        events = {event: terms.any(draft.events.get(event, ())) for event in self._events}
        return Command(
            action=f"{name} at line {draft.location.line}",
            location=draft.location,
            inputs=tuple(draft.inputs),
            guard=guard,
            updates={cell.variable: cell.stored(terms, value) for cell, value in draft.store.items() if cell.variable},
            error=terms.and_(may_move, draft.error),
            overflow=terms.and_(guard, terms.any(draft.unseated)),
            events={event: held for event, held in events.items() if held is not terms.false},
            group=name,
            key=tuple(draft.trail),
        )

    def _kept(self, command: Command, draft: Draft, cells: Container[Cell], finish: Substitution) -> Command:
        terms = self.terms
        changed = [cell for cell in draft.store if cell in cells]
        misfit = finish(terms.any([self._misfit(cell, draft.store[cell]) for cell in changed]))
        updates = {cell.variable: command.updates[cell.variable] for cell in changed if cell.variable}
        return replace(
            command, updates=updates, overflow=terms.or_(command.overflow, terms.and_(command.guard, misfit))
        )

    def _wellformed(self, commands: Sequence[Command], visible: Term) -> Term:
        """Processes fill the pids from 0. The holder of an atomic sequence can go on, and the others are at rest."""
        terms, layout = self.terms, self.layout
        rules = [terms.or_(visible, terms.any(command.guard for command in commands))]
        for seat, process in layout.processes.items():
            older = (
                each
                for each in layout.with_pid(seat.pid - 1)
                if each.seat.channels_before + len(each.channels) == seat.channels_before
            )
            rivals = terms.any(layout.exists({}, each) for each in layout.with_pid(seat.pid) if each is not process)
            follows = terms.any(layout.exists({}, each) for each in older) if seat.pid else terms.true
            known = terms.le(process.pc.value, terms.integer(len(process.codes)))
            rules.append(terms.implies(layout.exists({}, process), terms.and_(follows, known, terms.not_(rivals))))
            are_empty = terms.all(terms.eq(each.length.value, each.length.rest) for each in process.channels)
            rules.append(terms.or_(layout.exists({}, process), are_empty))  # `run` finds its new channels so
            resting = resting_places(seat.proctype)
            in_passing = terms.any(layout.is_at({}, process, node) for node in process.codes if node not in resting)
            rules.append(terms.implies(in_passing, terms.and_(terms.not_(visible), self._may_move(process, visible))))
        return terms.all(rules)


def trail_of(command: Command) -> tuple[tuple[Term, Hashable], ...]:
    assert isinstance(command.key, tuple)
    return command.key


def _substituted(command: Command, substitute: Substitution) -> Command:
    def each(terms: Mapping[Term, Term]) -> dict[Term, Term]:
        return {name: substitute(term) for name, term in terms.items()}

    return replace(
        command,
        guard=substitute(command.guard),
        updates=each(command.updates),
        error=substitute(command.error),
        overflow=substitute(command.overflow),
        events=each(command.events),
        key=tuple((substitute(held), key) for held, key in trail_of(command)),
    )
