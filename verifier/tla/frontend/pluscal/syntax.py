"""An algorithm's syntax tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from verifier.tla.frontend.pluscal.tokens import Expression, expression_of, joined, substituted

UNFAIR = "unfair"


class Malformed(Exception):
    """The translator would not take this algorithm."""


@dataclass(frozen=True)
class Binding:
    """`name = value`, or `name \\in value`."""

    name: str
    is_equal: bool
    value: Expression


@dataclass(frozen=True)
class Update:
    variable: str
    path: Expression  # such as `[i].next`
    value: Expression
    is_ours: bool = False  # the value is not the user's text, but part of a call or a return


@dataclass(frozen=True)
class Statement:
    kind: str  # its keyword, with `when` for `await`; or `assignment`, `callReturn` or `callGoto`
    label: str = ""
    expressions: tuple[Expression, ...] = ()  # a test, an operand, or arguments
    blocks: tuple[Block, ...] = ()  # branches, or a body
    updates: tuple[Update, ...] = ()
    name: str = ""  # of the procedure that it calls, or the variable that it binds
    target: str = ""  # of a goto
    is_equal: bool = True  # for `with`

    @property
    def sorted_updates(self) -> list[Update]:
        return sorted(self.updates, key=lambda update: update.variable)

    def within(self) -> Iterator[Statement]:
        for block in self.blocks:
            for statement in block:
                yield statement
                yield from statement.within()


Block = tuple[Statement, ...]


@dataclass
class Routine:
    """A procedure, a process, or the body of an algorithm that has no processes, whose name is empty."""

    name: str = ""
    parameters: list[Binding] = field(default_factory=list)
    variables: list[Binding] = field(default_factory=list)
    body: Block = ()
    identity: Binding | None = None  # of a process
    fairness: str = UNFAIR  # or `wf` or `sf`
    strong_labels: list[str] = field(default_factory=list)  # written `label:+`
    unfair_labels: list[str] = field(default_factory=list)  # written `label:-`
    calls: list[str] = field(default_factory=list)

    def statements(self) -> Iterator[Statement]:
        return Statement("", blocks=(self.body,)).within()


@dataclass
class Algorithm:
    name: str
    is_fair: bool
    variables: list[Binding] = field(default_factory=list)
    definitions: Expression = ()
    procedures: list[Routine] = field(default_factory=list)
    processes: list[Routine] = field(default_factory=list)

    @property
    def routines(self) -> list[Routine]:
        return [*self.procedures, *self.processes]

    @property
    def is_concurrent(self) -> bool:
        return self.processes[0].identity is not None

    def procedure(self, name: str) -> Routine:
        for procedure in self.procedures:
            if procedure.name == name:
                return procedure
        raise Malformed(f"there is no procedure {name}")


def rewritten(block: Block, change: Callable[[Statement], Statement]) -> Block:
    return tuple(
        change(replace(statement, blocks=tuple(rewritten(inner, change) for inner in statement.blocks)))
        for statement in block
    )


def with_values(statement: Statement, values: Mapping[str, Expression]) -> Statement:
    """With names replaced in its own expressions, and in what it assigns to."""

    def updated(update: Update) -> Update:
        variable, path = update.variable, substituted(update.path, values)
        if variable in values:
            variable, path = values[variable][0].text, joined(expression_of(values[variable][1:]), path)
        return Update(variable, path, substituted(update.value, values))

    expressions = tuple(substituted(each, values) for each in statement.expressions)
    return replace(statement, expressions=expressions, updates=tuple(map(updated, statement.updates)))
