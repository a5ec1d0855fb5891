"""The processes that there are once a program has started them all.

This is a guess, from one run. Machine code sorts only the states that have these processes with these constants.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple

from verifier.promela import program as p
from verifier.promela.interpreter import PromelaMachine
from verifier.promela.interpreter.layout import State
from verifier.promela.native.layout import Layout
from verifier.promela.reads import written

_MOST_STEPS = 5000


class Actor(NamedTuple):
    pid: int
    proctype: p.Proctype
    constants: Mapping[p.Variable, int]  # the scalar locals that no statement changes


class Cast(NamedTuple):
    state: State
    actors: list[Actor]  # by pid
    channels: list[tuple[int, p.NewChannel]]  # by number - 1, with the pid of the owner or -1
    starting: set[p.Node]  # those from which a `run` can be reached


def shape_of(proctype: p.Proctype, layout: Layout) -> Hashable:
    """Processes of one shape have frames that are laid out alike, and may be alike."""
    changed = _changed(proctype)
    variables = ((each.type, each.dimensions, layout.offsets.get(each), each in changed) for each in proctype.locals)
    return len(proctype.nodes), proctype.end and proctype.end.index, *variables


def _changed(proctype: p.Proctype) -> set[p.Variable]:
    statements = (each.statement for node in proctype.nodes for each in node.transitions)
    return {place.variable for statement in statements for place in written(statement)}


def _starting(program: p.Program) -> set[p.Node]:
    sources: dict[p.Node, list[p.Node]] = {}
    pending, found = [], set()
    for node in (node for proctype in program.proctypes for node in proctype.nodes):
        for transition in node.transitions:
            sources.setdefault(transition.target, []).append(node)
            pending += [node] * isinstance(transition.statement, p.Run)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += sources.get(node, ())
    return found


def _repeats(proctypes: Iterable[p.Proctype], layout: Layout) -> bool:
    counts = Counter(proctypes)
    return len({shape_of(each, layout) for each in counts}) < counts.total()


def cast_of(machine: PromelaMachine, layout: Layout) -> Cast | None:
    """None if no two processes have one shape, or if the program does not stop starting processes."""
    program, starting = layout.program, _starting(layout.program)
    if not layout.starts or not (starting or _repeats(program.initial_processes, layout)):
        return None
    state = layout.starts[0]
    for _ in range(_MOST_STEPS):
        starters = {pid for pid, frame in enumerate(state[1]) if layout.points[frame[0]][1] in starting}
        if not starters:
            return _cast_in(state, machine, layout, starting)
        moves: Iterable[Any] = machine.defined_moves(state)
        if (move := next((each for each in moves if each.key[0] in starters), None)) is None:
            return None
        state = move.state
    return None


def _cast_in(state: State, machine: PromelaMachine, layout: Layout, starting: set[p.Node]) -> Cast | None:
    processes = machine.snapshot(state).processes
    if not _repeats((each.proctype for each in processes), layout):
        return None
    actors = []
    for pid, (proctype, _, values) in enumerate(processes):
        fixed = {each for each in proctype.locals if not each.dimensions} - _changed(proctype)
        actors.append(Actor(pid, proctype, {each: values[each][0] for each in fixed}))
    setups = enumerate([layout.program.setup, *(actor.proctype.setup for actor in actors)], -1)
    channels = [(pid, step) for pid, setup in setups for step in setup if isinstance(step, p.NewChannel)]
    return Cast(state, actors, channels, starting)
