"""What a program's property names mean. Its claims are formulas over readings, which each back end evaluates.

The rules are those of the verifier that SPIN generates (Holzmann, The SPIN Model Checker, 2003, chapters 4 and 8).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from verifier.core.errors import InputError, Unsupported
from verifier.core.properties import A, Connective, Edge, Formula, atom, connect, infinitely_often
from verifier.promela import program as p

MAX_CLAIM_PATHS = 100_000


class BuiltIn(Enum):
    ASSERTIONS = "assertions"
    DEADLOCK = "deadlock"
    NEVER = "never"
    ACCEPTANCE = "acceptance"
    PROGRESS = "progress"
    RESERVATIONS = "xr-xs"
    TRACE = "trace"
    NOTRACE = "notrace"


class Evaluates(NamedTuple):
    """The expression is defined and not 0 or, with `to_error`, is undefined."""

    expr: p.Expr
    to_error: bool = False


class AtLabel(NamedTuple):
    """Some process is at a label with this prefix."""

    prefix: str


class Stuck:
    """No process can move."""


class Held:
    """A process is inside an atomic sequence, and goes on with it."""


Reading = Evaluates | AtLabel | Stuck | Held
ACCEPT, PROGRESS, HELD = AtLabel("accept"), AtLabel("progress"), Held()


def built_ins(program: p.Program) -> dict[str, BuiltIn]:
    """By their names, which give way to those of the model's ltl blocks and never claims."""
    taken = {*program.ltl, *program.claims} - {BuiltIn.NEVER.value}  # a keyword, which names the only claim
    names = {f"built-in {each.value}" if each.value in taken else each.value: each for each in BuiltIn}
    return names | dict.fromkeys(program.claims, BuiltIn.NEVER)


def trace_named(program: p.Program, name: str) -> p.TraceAssertion:
    if program.trace is None or program.trace.keyword != name:
        raise InputError(f"{program.name} has no `{name}` assertion")
    return program.trace


def transitions_of(program: p.Program) -> Iterator[p.Transition]:
    return (each for proctype in program.proctypes for node in proctype.nodes for each in node.transitions)


def labelled(program: p.Program, label: AtLabel) -> set[p.Node]:
    return {node for proctype in program.proctypes for node in proctype.nodes if node.has_label(label.prefix)}


def conjuncts(formula: Formula[p.Expr]) -> Iterator[Formula[p.Expr]]:
    if formula.connective is Connective.AND:
        for operand in formula.operands:
            yield from conjuncts(operand)
    else:
        yield formula


def about_runs(program: p.Program, name: str) -> list[Formula[Reading]]:
    """What must all hold, for a built-in property. Empty for those that are not temporal."""
    kind = built_ins(program)[name]
    if kind is BuiltIn.ACCEPTANCE:
        accepts: Formula[Reading] = infinitely_often(atom(ACCEPT))
        return [replace(connect(Connective.NOT, accepts), sees_invisible=True)]
    if kind is BuiltIn.PROGRESS:
        # SPIN looks for progress with a claim, which waits during an atomic sequence. A run that blocks is no cycle.
        progress: Formula[Reading] = connect(Connective.AND, atom(PROGRESS), connect(Connective.NOT, atom(HELD)))
        return [replace(infinitely_often(connect(Connective.OR, progress, atom(Stuck()))), sees_invisible=True)]
    if kind is not BuiltIn.NEVER:
        return []
    if name not in program.claims:
        choice = f"several never claims: name one of {', '.join(program.claims)}"
        raise InputError(f"{program.name} has {choice if program.claims else 'no never claim'}")
    claim = _Claim(program.claims[name], bool(labelled(program, ACCEPT))).formula()
    return [claim, _accepting_within_atomics(claim)] if _may_accept_in_passing(program) else [claim]


def _may_accept_in_passing(program: p.Program) -> bool:
    """Whether a process may come to an accept label and leave it, all while some atomic sequence goes on."""
    accepting = labelled(program, ACCEPT)
    if any(each.hold is not p.Hold.NOTHING and each.target in accepting for each in transitions_of(program)):
        return True
    receives = (each for node in accepting for each in node.transitions if isinstance(each.statement, p.Receive))
    has_atomic = any(each.hold is p.Hold.ATOMIC for each in transitions_of(program))
    return program.has_rendezvous and has_atomic and any(receives)


def _accepting_within_atomics(claim: Formula[Reading]) -> Formula[Reading]:
    """The claim waits while a process holds an atomic sequence, but accepts at the labels that are passed there."""
    held, accepts = len(claim.operands), len(claim.operands) + 1
    edges = [edge._replace(condition=(*edge.condition, (held, False))) for edge in claim.edges]
    for place in dict.fromkeys(edge.target for edge in claim.edges if edge.target is not None):
        edges += [Edge(place, place, ((held, True), (accepts, truth)), accepts=truth) for truth in (False, True)]
    operands: tuple[Formula[Reading], ...] = (*claim.operands, atom(HELD), atom(ACCEPT))
    text = "never, with the accept labels inside atomic sequences"
    return Formula(Connective.NEVER, operands, text=text, edges=tuple(edges), sees_invisible=True)


def bad_states(formula: Formula[A]) -> list[Edge] | None:
    """If a claim only waits for a bad state, the edges that find one. Then it is an invariant."""
    waiting = {edge for edge in formula.edges if edge.target is not None}
    if Edge(0, 0) in waiting and not any(edge.target or edge.accepts for edge in waiting):
        return [edge for edge in formula.edges if edge.target is None]
    return None


class _Claim:
    """A never claim as an automaton, with an edge for each way through an atomic sequence.

    SPIN also ends a claim at an `end` label, and accepts at the processes' `accept` labels as well as at its own.
    """

    def __init__(self, claim: p.Proctype, processes_accept: bool) -> None:
        self._claim, self._processes_accept = claim, processes_accept
        self._readings: dict[Reading, int] = {}
        self._places = {claim.nodes[0]: 0}
        self._edges: dict[Edge, None] = {}
        self._paths = 0

    def formula(self) -> Formula[Reading]:
        done: set[p.Node] = set()
        while fresh := [node for node in self._places if node not in done]:
            done.update(fresh)
            for node in fresh:
                self._go_on(Edge(self._places[node], None), node, p.Hold.NOTHING, frozenset([node]))
        return Formula(Connective.NEVER, tuple(map(atom, self._readings)), edges=tuple(self._edges))

    def _is_end(self, node: p.Node) -> bool:
        return node is self._claim.end or node.has_label("end")

    def _go_on(self, edge: Edge, node: p.Node, hold: p.Hold, passed: frozenset[p.Node]) -> None:
        self._paths += 1
        if self._paths > MAX_CLAIM_PATHS:
            raise Unsupported(f"this claim has over {MAX_CLAIM_PATHS:,} ways to take a step", self._claim.location)
        if self._is_end(node):
            self._add(edge._replace(text="the never claim reaches its end", location=edge.location or node.location))
            return
        if hold is p.Hold.D_STEP:
            blocked = self._without(edge, node.transitions)
            self._add(blocked and blocked._replace(text="a d_step blocks in the never claim", location=node.location))
        for transition in node.transitions:
            taken = self._take(self._without(edge, transition.yields_to), transition)
            target = transition.target
            if taken and transition.hold is p.Hold.NOTHING and not self._is_end(target):
                self._rest(taken, target)
            elif taken and target not in passed:  # the state is the same, so a lap would only repeat itself
                self._go_on(taken, target, transition.hold, passed | {target})

    def _take(self, edge: Edge | None, transition: p.Transition) -> Edge | None:
        statement = transition.statement
        edge = edge and edge._replace(location=transition.location)
        if edge is None or not isinstance(statement, p.Condition | p.Assert):
            return edge
        if not isinstance(statement.test, p.Constant):
            undefined = self._reading(edge, Evaluates(statement.test, to_error=True), True)
            self._add(undefined._replace(text=f"`{transition.text}` is undefined in the never claim"))
        if isinstance(statement, p.Condition):
            return self._given(edge, statement.test, True)
        self._add(self._given(edge._replace(text=f"{transition.text} in the never claim"), statement.test, False))
        return edge

    def _rest(self, edge: Edge, node: p.Node) -> None:
        target = self._places.setdefault(node, len(self._places))
        edge = edge._replace(target=target, accepts=node.has_label(ACCEPT.prefix), location=None)
        self._add(edge)
        if self._processes_accept and not edge.accepts:
            self._add(self._reading(edge, ACCEPT, True)._replace(accepts=True))

    def _without(self, start: Edge, transitions: list[p.Transition] | tuple[p.Transition, ...]) -> Edge | None:
        """Where none of them is executable."""
        edge: Edge | None = start
        for each in transitions:
            if edge is None or not isinstance(each.statement, p.Condition):
                return None
            edge = self._given(edge, each.statement.test, False)
        return edge

    def _given(self, edge: Edge, test: p.Expr, truth: bool) -> Edge | None:
        if isinstance(test, p.Constant):
            return edge if bool(test.value) == truth else None
        return self._reading(edge, Evaluates(test), truth)

    def _reading(self, edge: Edge, reading: Reading, truth: bool) -> Edge:
        number = self._readings.setdefault(reading, len(self._readings))
        return edge._replace(condition=(*edge.condition, (number, truth)))

    def _add(self, edge: Edge | None) -> None:
        if edge:
            self._edges[edge] = None
