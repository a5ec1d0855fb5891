"""The nodes at which a process may move at once, before any other: the partial-order reduction.

Soundness: every step from such a node, with the rest of its atomic sequence, is *private*.

- It reads and writes only what no other process and no property can read or write. So it commutes with every step of
  the others, none of which can enable or disable it.
- It neither leaves nor enters a label that is observed.
- It enables nothing whose being disabled can be observed. Arriving at a receive enables a rendezvous send, which
  could decide an `else`, an `unless` or whether an atomic sequence blocks.
- `timeout` is false for as long as it can be taken. It does not read `timeout`, and it changes no `_nr_pr`.

No node is private in a program with `provided`, `_last`, `enabled` or `pc_value`. The search merges no private steps
under `X`, a never claim or fairness.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verifier.promela import program as p
from verifier.promela.native.layout import Layout
from verifier.promela.native.usage import Usage
from verifier.promela.properties import PROGRESS, transitions_of
from verifier.promela.reads import everything_evaluated, subexpressions, system_values, written
from verifier.promela.reservations import reservations

_OWN_BUSINESS = p.Condition | p.Assign | p.Assert | p.Print | p.Constant | p.Unary | p.Binary | p.Conditional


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
        if any(map(node.has_label, prefixes)) or any((proctype, label) in labels for label in node.labels)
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
    while leaking := {
        node
        for node in private
        if any(x.hold is not p.Hold.NOTHING and x.target not in private for x in node.transitions)
    }:
        private -= leaking
    return _with_an_exit(private)


def _is_private(statement: p.Statement, layout: Layout, usage: Usage) -> bool:
    def is_own(part: object) -> bool:
        if isinstance(part, p.Ref):
            return not part.variable.is_global or part.variable not in layout.offsets
        return isinstance(part, _OWN_BUSINESS) or (isinstance(part, p.Predefined) and part.name == "_pid")

    is_read_elsewhere = any(place.variable in usage.remotely_read for place in written(statement))
    return not is_read_elsewhere and all(map(is_own, subexpressions([statement])))


def _awaited(layout: Layout) -> set[p.Node]:
    """The nodes with a receive that may meet a rendezvous send whose being disabled can be observed."""
    transitions = list(transitions_of(layout.program))
    held = (
        each
        for transition in transitions
        if transition.hold is not p.Hold.NOTHING
        for each in transition.target.transitions
    )
    preferred = (each for transition in transitions for each in transition.yields_to)
    sends = (each.statement for each in (*held, *preferred) if isinstance(each.statement, p.Send))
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
