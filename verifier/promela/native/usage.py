"""Which values can still matter. The others are cleared or never stored, so states that differ only in them are one.

Soundness: a value matters if it can reach a guard, an assertion, a message, an argument, a property or whatever
decides that an expression is undefined, by way of any assignments. States that agree on those have the same steps.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verifier.promela import program as p
from verifier.promela.properties import transitions_of
from verifier.promela.reads import about_the_trace, parts_of, subexpressions, written

Variables = frozenset[p.Variable]


def variables_in(*roots: object) -> Variables:
    return frozenset(part.variable for part in subexpressions(roots) if isinstance(part, p.Ref))


def may_be_undefined(expr: object) -> bool:
    return any(
        (isinstance(part, p.Ref) and bool(part.indices))
        or (isinstance(part, p.Binary) and part.operator in ("/", "%"))
        or isinstance(part, p.ChannelQuery | p.Poll | p.ProcessQuery)
        for part in subexpressions([expr])
    )


def _deciding(expr: object) -> Variables:
    """The variables that decide whether an expression is defined."""
    match expr:
        case p.Ref():
            return variables_in(expr.indices)
        case p.Binary(operator="/" | "%"):
            return _deciding(expr.left) | variables_in(expr.right)
        case p.Unary() | p.Binary() if expr.operator not in ("&&", "||"):
            return frozenset().union(*map(_deciding, parts_of(expr)))
    return variables_in(expr) if may_be_undefined(expr) else frozenset()


def _flows(statement: p.Statement) -> Iterator[tuple[p.Ref | None, Variables, Variables]]:
    """In order, each place that is written, with what is read in any case and what is read only for its value."""
    match statement:
        case p.Assign():
            for place, value in statement.parts:
                yield place, _deciding(place) | _deciding(value), variables_in(value)
        case p.Print():
            yield None, frozenset().union(*map(_deciding, statement.arguments)), frozenset()
        case p.Receive() | p.Run():
            if isinstance(statement, p.Run):
                yield None, variables_in(statement.arguments), frozenset()
            else:
                yield (
                    None,
                    variables_in(
                        statement.channel, statement.traced, *(x for x in statement.patterns if isinstance(x, p.Match))
                    ),
                    frozenset(),
                )
            yield from ((place, _deciding(place), frozenset()) for place in written(statement))
        case _:
            yield None, variables_in(statement), frozenset()


class Usage:
    def __init__(self, program: p.Program, observed: Iterable[object], exact: bool) -> None:
        """`observed` are the expressions of the properties. If `exact` is set, every value matters."""
        self._program, observed = program, list(observed)
        statements = [transition.statement for transition in transitions_of(program)]
        always = [*observed, *about_the_trace(program), *((each.setup, each.provided) for each in program.proctypes)]
        remote = (part for part in subexpressions([*always, *statements]) if isinstance(part, p.RemoteVariable))
        self.remotely_read = frozenset(part.place.variable for part in remote)
        setups = (step for each in program.proctypes for step in each.setup if isinstance(step, p.Assign))
        self.changed = {place.variable for statement in (*statements, *setups) for place in written(statement)}
        everything = {*program.globals, *(variable for each in program.proctypes for variable in each.locals)}
        self.stored = everything if exact else {*variables_in(*always), *self.remotely_read}
        self._flows = {statement: list(_flows(statement))[::-1] for statement in statements}
        self.live: dict[p.Node, Variables] = {}  # the locals that matter at each node
        size = -1
        while size < (size := len(self.stored)):
            for proctype in program.proctypes:
                pinned = self.remotely_read | variables_in(proctype.provided)
                self._spread(proctype, frozenset(each for each in proctype.locals if exact or each in pinned))

    def _spread(self, proctype: p.Proctype, pinned: Variables) -> None:
        live, sources = self.live, {node: list[p.Node]() for node in proctype.nodes}
        for node in proctype.nodes:
            live.setdefault(node, pinned)
            for transition in node.transitions:
                sources[transition.target].append(node)
        pending, own = dict.fromkeys(proctype.nodes), frozenset(proctype.locals)
        while pending:
            node, _ = pending.popitem()
            before = live[node].union(*(self._before(each.statement, live[each.target]) for each in node.transitions))
            before &= own  # a remote reference reads another frame, whose offsets mean nothing in this one
            if len(before) > len(live[node]):
                live[node] = before
                pending.update(dict.fromkeys(sources[node]))

    def _before(self, statement: p.Statement, live: Variables) -> Variables:
        for place, read, carried in self._flows[statement]:
            if place and (place.variable in self.stored if place.variable.is_global else place.variable in live):
                read |= carried
            if place and not place.variable.dimensions:
                live -= {place.variable}
            self.stored |= read
            live = live.union([each for each in read if not each.is_global])
        return live
