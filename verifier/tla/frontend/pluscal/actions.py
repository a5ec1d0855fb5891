"""Each step of a routine as a TLA+ action."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from verifier.core.spelling import suggestion
from verifier.tla.frontend.pluscal.page import Page, operand
from verifier.tla.frontend.pluscal.steps import Steps, has_counter
from verifier.tla.frontend.pluscal.syntax import Algorithm, Block, Routine, Statement, Update, assigned_in
from verifier.tla.frontend.pluscal.tokens import Expression, Malformed, joined, spelt, substituted

FAILED_ASSERTION = "Failure of assertion at"


class Variables:
    """The translation's variables, and how an expression reads them."""

    def __init__(self, algorithm: Algorithm) -> None:
        counter = [("pc", algorithm.at)] * has_counter(algorithm)
        stack = [("stack", algorithm.at)] * bool(algorithm.procedures)
        declared = [(each.name, each.at) for each in algorithm.variables]
        self.shared = [*counter, *declared, *stack]
        self.local = [(each.name, each.at) for routine in algorithm.routines for each in routine.locals]
        self.order = {name: place for place, (name, _) in enumerate([*self.shared, *self.local])}
        # These are functions of the process.
        self._indexed = {
            each.name for routine in algorithm.routines if not routine.is_single for each in routine.locals
        }
        self._controls = {name for name, _ in [*counter, *stack]}
        if not algorithm.is_concurrent:
            self._indexed, self._controls = set(), set()

    def is_indexed(self, name: str) -> bool:
        return name in self._indexed or name in self._controls

    def read(
        self, expression: Expression, index: Expression, changed: Collection[str] = (), is_ours: bool = False
    ) -> Expression:
        """The user's own mention of `pc` or `stack` means that of every process."""
        values = {}
        for name in {token.text for token in expression} & self.order.keys():
            is_indexed = self.is_indexed(name) if is_ours else name in self._indexed
            if is_indexed or name in changed:
                values[name] = joined(spelt(name + "'" * (name in changed)), index if is_indexed else ())
        return substituted(expression, values)


def self_of(routine: Routine) -> Expression:
    """The process that takes the routine's steps."""
    if not (routine.identity and routine.is_single):
        return spelt("self")
    return tuple(token._replace(origin=None) for token in routine.identity.value)


def index_of(process: Expression) -> Expression:
    return joined(spelt("["), process, spelt("]"))


class Actions:
    """Writes those of one routine."""

    def __init__(self, page: Page, algorithm: Algorithm, variables: Variables, routine: Routine) -> None:
        self._page, self._algorithm, self._variables, self._routine = page, algorithm, variables, routine
        self._index = index_of(self_of(routine)) if algorithm.is_concurrent else ()
        self._parameter = "(self)" if algorithm.is_concurrent and not routine.is_single else ""

    def write(self) -> list[Statement]:
        """Returns the labelled statements that have an action."""
        page, routine, is_counted = self._page, self._routine, has_counter(self._algorithm)
        steps = list(Steps(self._algorithm, routine))
        for first, block in steps:
            page.write(first.label if is_counted else routine.name or "Next", first.label_at)
            page.write(f"{self._parameter} ==")
            page.newline(2)
            bullet = page.bullets("/\\")
            if is_counted:
                bullet()
                page.write("pc", first.label_at)
                page.put(self._index, f' = "{first.label}"')
            self._block(block, set(), self._variables.order.keys(), bullet)
            page.paragraph()
        if is_counted and routine.name:
            page.write(routine.name, routine.at)
            page.write(f"{self._parameter} == ")
            bullet = page.bullets("\\/") if steps[1:] else lambda: None
            for first, _ in steps:
                bullet()
                page.write(first.label + self._parameter, first.label_at)
            page.paragraph()
        return [first for first, _ in steps]

    def _block(
        self, block: Block, changed: set[str], owed: Collection[str], bullet: Callable[[], None] | None = None
    ) -> None:
        """Adds what it assigns to `changed`, and says that the rest of `owed` stays as it is."""
        page, bullet = self._page, bullet or self._page.bullets("/\\")
        for statement in block:
            for _, updates in groupby(statement.sorted_updates, key=lambda update: update.variable):
                bullet()
                self._assignment(list(updates), changed)
            changed.update(update.variable for update in statement.updates)
            if not statement.updates:
                bullet()
                self._statement(statement, changed)
        order = self._variables.order
        kept = sorted((name for name in owed if name not in changed and name in order), key=order.__getitem__)
        if kept or not block:
            bullet()
            page.write("UNCHANGED <<" if kept[1:] else "UNCHANGED " if kept else "TRUE")
            page.names((name, None) for name in kept)
            page.write(">>" * (len(kept) > 1))

    def _statement(self, statement: Statement, changed: set[str]) -> None:
        page, margin, at = self._page, self._page.column, statement.at
        value = self._variables.read(statement.expressions[0], self._index, changed) if statement.expressions else ()
        match statement.kind:
            case "if":
                page.write("IF ", at)
                page.put(value)
                titles = iter(("THEN ", "ELSE "))

                def start_branch() -> None:
                    page.newline(margin)
                    page.write(next(titles))

                self._branches(statement.blocks, changed, start_branch)
            case "either":
                self._branches(statement.blocks, changed, page.bullets("\\/"))
            case "with":
                page.write("LET " if statement.is_equal else "\\E ", at)
                page.put(statement.name, *((" == ", value, " IN") if statement.is_equal else (" \\in ", value, " :")))
                page.newline(margin + 2)
                self._block(statement.blocks[0], changed, ())
            case "print":
                page.write("PrintT(", at)
                page.put(value, ")")
            case "assert":
                page.write("Assert(", at)
                page.put(value, ",")
                page.newline(margin + len("Assert("))
                places = (f"line {each.line}, column {each.column}" for each in (at, statement.macro_call) if each)
                page.write(f'"{FAILED_ASSERTION} {" of macro called at ".join(places)}.")')
            case "when":
                page.put(value)
            case _:
                page.write("TRUE", at)

    def _branches(self, blocks: Sequence[Block], changed: set[str], start: Callable[[], None]) -> None:
        owed = set().union(*map(assigned_in, blocks))
        for block in blocks:
            start()
            self._block(block, set(changed), owed)
        changed |= owed

    def _assignment(self, updates: Sequence[Update], changed: set[str]) -> None:
        """Those of one statement to one variable."""
        page, variables, name, at = self._page, self._variables, updates[0].variable, updates[0].at
        if name not in variables.order:
            raise Malformed(f"`{name}` is not a variable of the algorithm{suggestion(name, variables.order)}", at)
        if name in changed:
            raise Malformed(f"`{name}` is assigned twice in one step; put a label between the assignments", at)
        if updates[1:] and not all(each.path for each in updates):
            raise Malformed(f"this statement assigns to `{name}` twice", updates[1].at)
        index = self._index if variables.is_indexed(name) else ()
        values = [variables.read(each.value, self._index, changed, each.is_ours) for each in updates]
        page.write(name, at)
        if not index and not updates[0].path:
            page.put("' = ", operand(values[0]))
            return
        page.write(f"' = [{name} EXCEPT ")
        margin = page.column
        for update, value in zip(updates, values, strict=True):
            if update is not updates[0]:
                page.write(",")
                page.newline(margin)
            page.put("!", index, variables.read(update.path, self._index, changed), " = ", value)
        page.write("]")
