"""What a program reads and uses, found from its text alone."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import prod

from verifier.promela import program as p
from verifier.promela.reads import subexpressions, written


def statements_of(program: p.Program) -> Iterator[p.Statement | p.SetupStep]:
    yield from program.setup
    for proctype in program.proctypes:
        yield from proctype.setup
        yield from (transition.statement for node in proctype.nodes for transition in node.transitions)


def _reads(statement: object) -> set[p.Variable]:
    refs = [part for part in subexpressions([statement]) if isinstance(part, p.Ref)]
    for place in written(statement):  # one occurrence each, since `x++` may share its node between both sides
        refs.remove(place)
    return {ref.variable for ref in refs}


def _overwrites(statement: object) -> set[p.Variable]:
    elements: dict[p.Variable, set[tuple[int, ...]]] = {}
    for place in written(statement):
        indices = tuple(index.value for index in place.indices if isinstance(index, p.Constant))
        if len(indices) == len(place.indices):
            elements.setdefault(place.variable, set()).add(indices)
    return {variable for variable, found in elements.items() if len(found) == prod(variable.dimensions)}


def live_variables(proctype: p.Proctype, always: set[p.Variable]) -> dict[p.Node, frozenset[p.Variable]]:
    """At each node, the locals whose values may still be read."""
    own = frozenset(proctype.locals)
    fixed = own & (always | _reads(proctype.provided))
    live = dict.fromkeys(proctype.nodes, fixed)
    flows = [
        (node, own & _reads(transition.statement), _overwrites(transition.statement), transition.target)
        for node in reversed(proctype.nodes)
        for transition in node.transitions
    ]
    changed = True
    while changed:
        changed = False
        for node, reads, overwrites, target in flows:
            needed = reads | (live[target] - overwrites)
            if not needed <= live[node]:
                live[node] |= needed
                changed = True
    return live


def is_private(statement: p.Statement) -> bool:
    """Whether it involves only its own process's variables, and is always defined."""
    for part in subexpressions([statement]):
        if isinstance(part, p.Ref):
            if part.variable.is_global or part.indices:
                return False
        elif isinstance(part, p.Binary):
            if part.operator in "/%":
                return False
        elif isinstance(part, p.Predefined):
            if part.name != "_pid":
                return False
        elif not isinstance(part, p.Constant | p.Unary | p.Conditional | p.Condition | p.Assign | p.Assert | p.Print):
            return False
    return True


class Survey:
    """Of a program together with the atoms of the properties in hand."""

    def __init__(self, program: p.Program, atoms: Iterable[p.Expr]) -> None:
        roots = [*atoms, *statements_of(program), *(proctype.provided for proctype in program.proctypes)]
        found = list(subexpressions(roots))
        kinds = {type(part) for part in found}
        self.predefined = {part.name for part in found if isinstance(part, p.Predefined)}
        self.read_remotely = {part.place.variable for part in found if isinstance(part, p.RemoteVariable)}
        self.has_rendezvous = program.has_rendezvous
        # Whether anything can tell where another process is, or which one moved.
        self.watches_control = bool(
            kinds & {p.RemoteLabel, p.RemoteVariable, p.ProcessQuery, p.Outranked} or self.predefined & {"_last", "np_"}
        )
        has_local_channels = any(isinstance(step, p.NewChannel) for each in program.proctypes for step in each.setup)
        # A `provided` clause is evaluated, and so may be undefined, until its process is removed.
        has_clauses = any(each.provided for each in program.proctypes)
        self.notices_removal = p.Run in kinds or "_nr_pr" in self.predefined or has_local_channels or has_clauses
        self.notices_removal |= program.trace is not None  # it may end anywhere once no process is left
