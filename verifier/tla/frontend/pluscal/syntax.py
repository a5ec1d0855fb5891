"""An algorithm's syntax tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import field, replace

from verifier.core.records import dataclass
from verifier.core.source import Origin
from verifier.core.spelling import suggestion
from verifier.tla.frontend.pluscal.options import Options
from verifier.tla.frontend.pluscal.tokens import (
    Expression,
    Malformed,
    expression_of,
    is_name,
    joined,
    spelt,
    substituted,
)

UNFAIR = "unfair"
JUMPS = ("goto", "return", "call", "callReturn", "callGoto")
NO_VALUE = spelt("defaultInitValue")


@dataclass(frozen=True)
class Binding:
    """`name = value`, or `name \\in value`."""

    name: str
    is_equal: bool
    value: Expression
    at: Origin | None = None


@dataclass(frozen=True)
class Update:
    variable: str
    path: Expression  # such as `[i].next`
    value: Expression
    at: Origin | None = None
    is_ours: bool = False  # the value is not the user's text, but part of a call or a return


@dataclass(frozen=True)
class Statement:
    kind: str  # its keyword, with `when` for `await`; or `assignment`, `callReturn` or `callGoto`
    at: Origin | None = None
    label: str = ""
    label_at: Origin | None = None
    macro_call: Origin | None = None  # the outermost one that it was expanded from
    expressions: tuple[Expression, ...] = ()  # a test, an operand, or arguments
    blocks: tuple[Block, ...] = ()  # branches, or a body
    updates: tuple[Update, ...] = ()
    name: str = ""  # of the procedure that it calls, or the variable that it binds
    target: str = ""  # of a goto
    is_equal: bool = True  # for `with`

    @property
    def sorted_updates(self) -> list[Update]:
        return sorted(self.updates, key=lambda update: update.variable)

    @property
    def size(self) -> int:
        """About the number of its own tokens, or of those that translate it."""
        return 4 + sum(map(len, self.expressions)) + sum(4 + len(each.path) + len(each.value) for each in self.updates)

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
    at: Origin | None = None
    parameters: list[Binding] = field(default_factory=list)
    variables: list[Binding] = field(default_factory=list)
    body: Block = ()
    identity: Binding | None = None  # of a process
    fairness: str = UNFAIR  # or `wf` or `sf`
    strong_labels: list[str] = field(default_factory=list)  # written `label:+`
    unfair_labels: list[str] = field(default_factory=list)  # written `label:-`
    calls: list[str] = field(default_factory=list)

    @property
    def locals(self) -> list[Binding]:
        return [*self.parameters, *self.variables]

    @property
    def is_single(self) -> bool:
        """Whether it is one process, and not a set of them."""
        return self.identity is not None and self.identity.is_equal

    def statements(self) -> Iterator[Statement]:
        return Statement("", blocks=(self.body,)).within()


@dataclass
class Algorithm:
    name: str
    at: Origin | None
    is_fair: bool
    options: Options
    variables: list[Binding] = field(default_factory=list)
    definitions: Expression = ()
    procedures: list[Routine] = field(default_factory=list)
    processes: list[Routine] = field(default_factory=list)
    gotos: list[Statement] = field(default_factory=list)  # those in a macro that is never called count too
    renamings: list[str] = field(default_factory=list)
    # What stands against translating it as it is, though a translation that is already there can be compared with it.
    objections: list[Malformed] = field(default_factory=list)

    @property
    def routines(self) -> list[Routine]:
        return [*self.procedures, *self.processes]

    @property
    def is_concurrent(self) -> bool:
        return self.processes[0].identity is not None

    def procedure(self, name: str, wanted_at: Origin | None = None) -> Routine:
        for procedure in self.procedures:
            if procedure.name == name:
                return procedure
        hint = suggestion(name, (each.name for each in self.procedures))
        raise Malformed(f"there is no procedure `{name}`{hint}", wanted_at)

    def fairness_of(self, process: Routine) -> str:
        """An option gives its fairness to the processes that state none."""
        option = self.options.fairness
        return option if process.fairness == UNFAIR and option in ("wf", "sf") else process.fairness


def rewritten(block: Block, change: Callable[[Statement], Statement]) -> Block:
    return tuple(
        change(replace(statement, blocks=tuple(rewritten(inner, change) for inner in statement.blocks)))
        for statement in block
    )


def with_values(statement: Statement, values: Mapping[str, Expression]) -> Statement:
    """With names replaced in its own expressions, and in what it assigns to."""

    def filled(expression: Expression) -> Expression:
        return substituted(expression, values, in_brackets=True)

    def updated(update: Update) -> Update:
        variable, path = update.variable, filled(update.path)
        if variable in values:
            first, *rest = values[variable]
            if not is_name(first.text):
                raise Malformed(f"the macro assigns to `{variable}`, so this must be a variable", first.origin)
            variable, path = first.text, joined(expression_of(rest), path)
        return Update(variable, path, filled(update.value), update.at)

    expressions = tuple(map(filled, statement.expressions))
    return replace(statement, expressions=expressions, updates=tuple(map(updated, statement.updates)))


def assigned_in(block: Block) -> set[str]:
    return {update.variable for each in Statement("", blocks=(block,)).within() for update in each.updates}


def wrong_count(callee: str, wanted: int, given: int, at: Origin | None) -> Malformed:
    return Malformed(f"{callee} takes {wanted} argument{'s' * (wanted != 1)}, not {given}", at)
