"""Where a process can be while no atomic sequence goes on."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter

from verifier.promela import program as p
from verifier.promela.reads import system_values


def always_goes_on(node: p.Node) -> bool:
    """Some statement has no guard. If it yields, then another is executable."""
    for transition in node.transitions:
        match transition.statement:
            case p.Assign() | p.Assert() | p.Print() | p.Run():
                return True
            case p.Condition(test=p.Constant(value=value)) if value:
                return True
    return False


def may_let_go(proctype: p.Proctype, transition: p.Transition) -> bool:
    """Whether the process may be unable to go on with its atomic sequence after the transition."""
    return transition.hold is p.Hold.ATOMIC and (bool(proctype.provided) or not always_goes_on(transition.target))


def resting_places(proctype: p.Proctype) -> set[p.Node]:
    """The nodes at which a process may be without holding a sequence. The sender of a handshake holds none."""
    transitions = (each for node in proctype.nodes for each in node.transitions)
    return {proctype.nodes[0]} | {
        each.target
        for each in transitions
        if each.hold is p.Hold.NOTHING or may_let_go(proctype, each) or isinstance(each.statement, p.Send)
    }


def loops_while_holding(proctype: p.Proctype) -> bool:
    held = {node: [x.target for x in node.transitions if x.hold is not p.Hold.NOTHING] for node in proctype.nodes}
    try:
        TopologicalSorter(held).prepare()
    except CycleError:
        return True
    return False


def asserted(proctype: p.Proctype) -> dict[p.Node, list[p.Expr]]:
    """What must be true at each resting place, since an `assert` of it is sure to be executable there."""
    found: dict[p.Node, list[p.Expr]] = {}
    for node in sorted(resting_places(proctype), key=lambda each: each.index):
        for transition in node.transitions:
            if isinstance(transition.statement, p.Assert) and not transition.yields_to:
                test, at = transition.statement.test, transition.location
                if proctype.provided:
                    test = p.Binary(at, "||", p.Unary(at, "!", proctype.provided), test)
                if "timeout" not in system_values([test]):
                    found.setdefault(node, []).append(test)
    return found
