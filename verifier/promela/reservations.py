"""`xr` and `xs`, as the verifier that SPIN generates checks them.

A process reserves one end of a channel for its pid when it is created, for as long as the channel exists. That is
refused if the channel is unset or a rendezvous, or if another pid has the end. No other process may then try a
statement that uses the end, even one that would block.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce

from verifier.promela import program as p
from verifier.promela.reads import parts_of

Trespasses = dict[p.Node, dict[p.Transition, p.Expr]]

_ENDS_QUERIED = {"nempty": (p.End.RECEIVING,), "nfull": (p.End.SENDING,)}  # the other queries use both


def reservations(program: p.Program) -> list[p.Reserve]:
    return [step for proctype in program.proctypes for step in proctype.setup if isinstance(step, p.Reserve)]


def trespasses(program: p.Program) -> Trespasses:
    """Where a process that may move tries a transition that uses a reserved end. False where it is undefined."""
    ends = {each.end for each in reservations(program)}
    found: Trespasses = {}
    for proctype in program.proctypes if ends else ():
        in_d_step = {each.target for node in proctype.nodes for each in node.transitions if each.hold is p.Hold.D_STEP}
        for node in proctype.nodes:
            for transition in node.transitions:
                if use := _any(_uses(transition.statement, ends)):
                    stronger = (each.statement for each in transition.yields_to)
                    tried = [_not(each.test) for each in stronger if isinstance(each, p.Condition)]
                    clause = [proctype.provided] if proctype.provided and node not in in_d_step else []
                    found.setdefault(node, {})[transition] = reduce(_and, [*clause, *tried, use])
    return found


def _uses(part: object, ends: set[p.End]) -> Iterator[p.Expr]:
    match part:
        case p.Binary(operator="&&" | "||"):
            yield from _uses(part.left, ends)
            yield from _given(part.left if part.operator == "&&" else _not(part.left), _uses(part.right, ends))
            return
        case p.Conditional():
            yield from _uses(part.condition, ends)
            yield from _given(part.condition, _uses(part.then, ends))
            yield from _given(_not(part.condition), _uses(part.otherwise, ends))
            return
        case p.Send() | p.Receive() | p.Poll() | p.ChannelQuery():
            channel = part.channel
            yield from (p.IsReserved(channel.location, channel, end) for end in _ends_used(part) if end in ends)
    for each in parts_of(part):
        yield from _uses(each, ends)


def _ends_used(part: p.Send | p.Receive | p.Poll | p.ChannelQuery) -> Iterable[p.End]:
    if isinstance(part, p.ChannelQuery):
        return _ENDS_QUERIED.get(part.query, p.End)
    return p.End if isinstance(part, p.Poll) else [p.End.SENDING if isinstance(part, p.Send) else p.End.RECEIVING]


def _given(condition: p.Expr, uses: Iterable[p.Expr]) -> list[p.Expr]:
    return [_and(condition, use)] if (use := _any(uses)) else []


def _any(tests: Iterable[p.Expr]) -> p.Expr | None:
    listed = list(tests)
    return reduce(lambda a, b: p.Binary(a.location, "||", a, b), listed) if listed else None


def _and(a: p.Expr, b: p.Expr) -> p.Expr:
    return p.Binary(a.location, "&&", a, b)


def _not(test: p.Expr) -> p.Expr:
    return p.Unary(test.location, "!", test)
