"""The nodes at which a process may move at once, before any other: the partial-order reduction.

Soundness: every step from such a node, with the rest of its atomic sequence, is *private*.

- It reads and writes only what no other process and no property can read or write. So it commutes with every step of
  the others, none of which can enable or disable it.
- Or its first statement is a send or a receive that is as good as that in the state at hand: see `kernel/sharing.py`.
- It neither leaves nor enters a label that is observed.
- It enables nothing whose being disabled can be observed. Arriving at a receive enables a rendezvous send, which
  could decide an `else`, an `unless` or whether an atomic sequence blocks.
- `timeout` is false for as long as it can be taken. It does not read `timeout`, and it changes no `_nr_pr`.

No node is private in a program with `provided`, priorities, `_last`, `enabled` or `pc_value`. A send or receive that a
trace assertion may see writes a global variable. The search merges no private steps under `X`, a never claim or
fairness.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verifier.promela import program as p
from verifier.promela.native.layout import Layout
from verifier.promela.native.usage import Usage
from verifier.promela.properties import PROGRESS, transitions_of
from verifier.promela.reads import everything_evaluated, subexpressions, system_values, written
from verifier.promela.reservations import reservations

_OWN_BUSINESS = p.Condition | p.Assign | p.Assert | p.Print | p.Constant | p.Unary | p.Binary | p.Conditional | p.Match


def private_nodes(layout: Layout, usage: Usage, observed: Sequence[object], prefixes: Iterable[str]) -> set[p.Node]:
    """`observed` are the expressions of the properties, and `prefixes` those of the labels that they ask about."""
    program = layout.program
    everything = list(subexpressions([*everything_evaluated(program), *observed]))
    values = system_values(everything)
    asks_others = any(isinstance(part, p.ProcessQuery) for part in everything)
    if asks_others or "_last" in values or any(proctype.provided for proctype in program.proctypes):
        return set()
    if "timeout" in values and reservations(program):  # whether a process tries a channel may depend on it
        return set()
    prefixes = [*prefixes, *[PROGRESS.prefix] * ("np_" in values)]
    labels = {(part.process, part.label) for part in everything if isinstance(part, p.RemoteLabel)}
    nodes = [(proctype, node) for proctype in program.proctypes for node in proctype.nodes]
    watched = {
        node
        for proctype, node in nodes
        if any(map(node.has_label, prefixes)) or any(node.is_at(label) for owner, label in labels if owner is proctype)
    }
    closed = watched | _awaited(layout)
    private = {
        node
        for proctype, node in nodes
        if node.transitions
        and node not in watched
        and node is not proctype.end
        and all(each.target not in closed and _is_private(each.statement, layout, usage) for each in node.transitions)
    }
    communicating = set(filter(communicates, private))
    while leaking := {node for node in private if any(x not in private or x in communicating for x in _held_on(node))}:
        private -= leaking
    return _with_an_exit(private - communicating) | private & communicating


def communicates(node: p.Node) -> bool:
    return any(isinstance(each.statement, p.Send | p.Receive) for each in node.transitions)


def observed_transitions(program: p.Program) -> set[p.Transition]:
    """Those whose being blocked lets something else happen: an `else`, an escape, or the end of an atomic sequence."""
    nodes = (node for proctype in program.proctypes for node in proctype.nodes)
    held = (each for node in nodes for target in _held_on(node) for each in target.transitions)
    return {*held, *(each for transition in transitions_of(program) for each in transition.yields_to)}


def _held_on(node: p.Node) -> list[p.Node]:
    return [each.target for each in node.transitions if each.hold is not p.Hold.NOTHING]


def _is_private(statement: p.Statement, layout: Layout, usage: Usage) -> bool:
    def is_own(part: object) -> bool:
        if isinstance(part, p.Ref):
            return not part.variable.is_global or part.variable not in layout.offsets
        if isinstance(part, p.Send | p.Receive):
            return not (part.is_sorted if isinstance(part, p.Send) else part.anywhere or part.keeps)
        return isinstance(part, _OWN_BUSINESS) or (isinstance(part, p.Predefined) and part.name == "_pid")

    is_read_elsewhere = any(place.variable in usage.remotely_read for place in written(statement))
    return not is_read_elsewhere and all(map(is_own, subexpressions([statement])))


def _awaited(layout: Layout) -> set[p.Node]:
    """The nodes with a receive that may meet a rendezvous send whose being disabled can be observed."""
    sends = (each.statement for each in observed_transitions(layout.program) if isinstance(each.statement, p.Send))
    channels = frozenset().union(*(layout.rendezvous_channels(send.channel) for send in sends))
    return {
        node
        for proctype in layout.program.proctypes
        for node in proctype.nodes
        for each in node.transitions
        if isinstance(each.statement, p.Receive) and channels & layout.rendezvous_channels(each.statement.channel)
    }


def _with_an_exit(private: set[p.Node]) -> set[p.Node]:
    """Tuning: a process that can never do anything else would only hold every successor up."""
    sources: dict[p.Node, list[p.Node]] = {}
    for node in private:
        for transition in node.transitions:
            sources.setdefault(transition.target, []).append(node)
    found, pending = set(), [node for node in sources if node not in private]
    while pending:
        fresh = [node for node in sources.get(pending.pop(), ()) if node not in found]
        found.update(fresh)
        pending += fresh
    return found
