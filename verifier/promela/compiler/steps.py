"""Runs a move on to the end of its step: through an atomic sequence, and through private statements after it.

Branches that reach the same node are merged, so the size of a step is linear in its statements. A loop is
unrolled while its course is known. Otherwise the step ends there, with the process as the holder of the sequence.
A step pauses in the same way where a property looks inside the sequence.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from enum import Enum
from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.core.terms import CONST, Term
from verifier.promela import program as p
from verifier.promela.compiler.detail import Detail
from verifier.promela.compiler.expressions import At
from verifier.promela.compiler.layout import Process, Store, load, merged
from verifier.promela.compiler.statements import Option, Statements


class Reason(Enum):
    """Why a step goes on at a node."""

    ATOMIC = p.Hold.ATOMIC
    D_STEP = p.Hold.D_STEP
    PRIVATE = p.Hold.NOTHING


class Stage(NamedTuple):
    """A point within a step, where its branches meet."""

    lap: int
    process: Process
    node: p.Node
    reason: Reason


# Where a step goes on after a move from a stage, or from its start (None). After any other move it ends.
Route = dict[tuple[Stage | None, Hashable], Stage]


class Step:
    """One compiled step. `trail` lists the interpreter's moves in it, each with the condition that it is taken."""

    def __init__(self, statements: Statements, detail: Detail) -> None:
        self._statements, self._layout, self._terms = statements, statements.layout, statements.terms
        self._detail, self._tracks_control = detail, detail.survey.watches_control
        self.inputs: list[Term] = []
        self.trail: list[tuple[Term, Hashable]] = []
        # Branches wait in order of lap and then of node, so that all of a lap meet before the next begins.
        self._pending: dict[Stage, list[tuple[Term, Store]]] = {}
        self._stage: Stage | None = None
        self._arrivals: Route = {}
        self._interruptions: set[Stage] = set()
        self._visits: Counter[tuple[Process, p.Node]] = Counter()
        self._situations: set[Hashable] = set()  # the process, node and store at each visit to the head of a loop
        self._ends: list[tuple[Term, Store]] = []

    @property
    def route(self) -> Route:
        return {move: stage for move, stage in self._arrivals.items() if stage not in self._interruptions}

    @property
    def interrupted_at(self) -> set[p.Node]:
        return {stage.node for stage in self._interruptions}

    def take(self, at: At, node: p.Node, option: Option) -> Store:
        """The store after the step that starts with `option`, where `at.path` is true."""
        assert at.process is not None
        self._visits[at.process, node] += 1
        self._move(at, node, option)
        while self._pending:
            self._stage = stage = min(self._pending, key=lambda stage: (stage.lap, stage.node.index))
            branches = self._pending.pop(stage)
            path = self._terms.any(held for held, _ in branches)
            store = merged(self._terms, branches)
            timeout = self._terms.ne(load(store, self._layout.timed_out), self._terms.integer(0))
            self._go_on(At(store, stage.process, path, timeout), stage)
        return merged(self._terms, self._ends) if self._ends else at.store

    def _move(self, at: At, node: p.Node, option: Option) -> None:
        terms, layout = self._terms, self._layout
        at = at._replace(store=dict(at.store))
        known = len(self._statements.errors)
        option.perform(at)
        self.trail.append((at.path, option.key))
        if at.path in self._statements.errors[known:]:  # nothing follows what is never defined
            return
        for process, transition in option.movers:
            if self._tracks_control or process is not option.movers[-1][0]:
                layout.rest_at(at.store, process, transition.target)
        process, transition = option.movers[-1]
        if self._tracks_control and transition.hold is not p.Hold.D_STEP:
            at.store[layout.last] = terms.integer(process.seat.pid)
        target, reason = transition.target, Reason(transition.hold)
        at.store[layout.timed_out] = terms.count([self._lasting_timeout(at, option)])
        if reason is Reason.PRIVATE and (
            self._visits[process, target] or not self._detail.is_private(process.seat.proctype, target)
        ):
            self._end(at.path, at.store, process, target)
        else:
            lap = (self._stage.lap if self._stage else 0) + (target.index <= node.index)
            self._arrivals[self._stage, option.key] = stage = Stage(lap, process, target, reason)
            self._pending.setdefault(stage, []).append((at.path, at.store))
            if reason is not Reason.PRIVATE and self._detail.pauses_after(each for _, each in option.movers):
                self._interruptions.add(stage)

    def _lasting_timeout(self, at: At, option: Option) -> Term:
        hold = option.movers[-1][1].hold
        if hold is p.Hold.NOTHING or not self._detail.keeps_timeout:
            return self._terms.false
        return (at if hold is p.Hold.D_STEP and len(option.movers) == 1 else self._statements.under_claim(at)).timeout

    def _end(self, path: Term, store: Store, process: Process, node: p.Node, holds: bool = False) -> None:
        if path is not self._terms.false:
            store = dict(store)
            self._layout.rest_at(store, process, node)
            store[self._layout.holder] = self._terms.integer(process.seat.pid + 1 if holds else 0)
            if not holds:
                store[self._layout.timed_out] = self._terms.integer(0)
            self._ends.append((path, store))

    def _go_on(self, at: At, stage: Stage) -> None:
        terms, (_, process, node, reason) = self._terms, stage
        options = self._statements.options(at, node, in_d_step=reason is Reason.D_STEP)
        movable = terms.any(option.enabled for option in options)
        if reason is Reason.D_STEP:
            self._statements.require(at, movable)
        else:
            self._end(terms.and_(at.path, terms.not_(movable)), at.store, process, node)
        self._visits[process, node] += 1
        if self._visits[process, node] > 1 and options and not self._unrolls(at, process, node, options):
            self._interruptions.add(stage)
        if stage in self._interruptions:
            proctype = process.seat.proctype
            if reason is Reason.D_STEP and proctype.provided and not self._detail.is_past_provided(proctype, node):
                raise Unsupported("cannot compile a d_step that must pause, under `provided`", node.location)
            self._end(terms.and_(at.path, movable), at.store, process, node, holds=reason is not Reason.PRIVATE)
            return
        self._statements.trespassed.append(terms.and_(movable, self._statements.trespass(at, node)))
        untaken = terms.true
        for index, option in enumerate(options):
            # The inputs never disable the step: an option is passed over only for a later one that is enabled.
            rivals = [
                later.enabled
                for later in options[index + 1 :]
                if terms.and_(option.enabled, later.enabled) is not terms.false
            ]
            taken = terms.and_(untaken, option.enabled)
            if rivals:
                self.inputs.append(terms.bool_var(f"?{process.name}:{option.movers[0][1].location.line}"))
                taken = terms.and_(taken, terms.or_(self.inputs[-1], terms.not_(terms.any(rivals))))
                untaken = terms.and_(untaken, terms.not_(taken))
            branch = self._statements.where(at, taken)
            if branch.path is not terms.false:
                self._move(branch, node, option)

    def _unrolls(self, at: At, process: Process, node: p.Node, options: list[Option]) -> bool:
        """Whether to go on unrolling at this node. Every repeat starts at a loop head, so only a head is decided."""
        if self._visits[process, node] > self._detail.most_unrolling:
            return False
        is_head = any(
            t.target is node for other in process.seat.proctype.nodes[node.index :] for t in other.transitions
        )
        handshakes = any(len(option.movers) > 1 for option in options)
        if not is_head and not handshakes:
            return True
        if len(options) > 1 or options[0].enabled.op is not CONST:
            return False
        # Tuning: a loop that will never end is not worth unrolling.
        situation = (process, node, frozenset(at.store.items()))
        is_new = situation not in self._situations
        self._situations.add(situation)
        return is_new and _leads_out(node)


def _leads_out(start: p.Node) -> bool:
    """Whether some way from the node leaves its atomic sequence."""
    nodes = [start]
    for node in nodes:
        if any(each.hold is p.Hold.NOTHING for each in node.transitions):
            return True
        nodes += {each.target for each in node.transitions}.difference(nodes)
    return False
