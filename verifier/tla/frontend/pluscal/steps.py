"""From labelled statements to steps, in which every jump, call and return is an assignment."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from verifier.tla.frontend.pluscal.naming import JUMPS
from verifier.tla.frontend.pluscal.syntax import Algorithm, Binding, Block, Malformed, Routine, Statement, Update
from verifier.tla.frontend.pluscal.tokens import Expression, laid_out, spelt


class Stretch(NamedTuple):
    """The statements from one label up to the next one in the same block."""

    statements: Block
    after: str  # the label that control goes to from its end

    @property
    def label(self) -> str:
        return self.statements[0].label


def stretches(block: Block, after: str) -> tuple[Stretch, list[Stretch]]:
    """What comes before the block's first label, and the rest."""
    starts = [place for place, statement in enumerate(block) if statement.label]
    afters = [*(block[start].label for start in starts), after]
    first, *rest = map(Stretch, (block[a:b] for a, b in zip([0, *starts], [*starts, None], strict=True)), afters)
    return first, rest


def has_labels(statement: Statement) -> bool:
    return any(inner.label for inner in statement.within())


def _is_true(test: Expression) -> bool:
    return [token.text for token in test] in (["TRUE"], ["(", "TRUE", ")"])


def has_counter(algorithm: Algorithm) -> bool:
    """The translator leaves `pc` out where every process is one endless loop of one step."""

    def is_one_step(process: Routine) -> bool:
        loop = process.body[0]
        is_loop = len(process.body) == 1 and loop.kind == "while" and laid_out(loop.expressions[0]) == "TRUE"
        is_plain = not any(inner.label or inner.kind in JUMPS for inner in loop.within())
        return is_loop and is_plain and not process.strong_labels and not process.unfair_labels

    return bool(algorithm.procedures) or not all(map(is_one_step, algorithm.processes))


class Steps:
    """Those of one routine."""

    def __init__(self, algorithm: Algorithm, routine: Routine) -> None:
        self._algorithm, self.routine = algorithm, routine
        self._has_counter = has_counter(algorithm)
        is_procedure = any(routine is procedure for procedure in algorithm.procedures)
        self.outermost = stretches(routine.body, "Error" if is_procedure else "Done")[1]

    def __iter__(self) -> Iterator[tuple[str, Block]]:
        pending = list(self.outermost)
        while pending:
            stretch = pending.pop()
            first, rest = stretch.statements[0], stretch._replace(statements=stretch.statements[1:])
            if first.kind != "while":
                yield stretch.label, self.flat(stretch)
                pending += _inner(stretch)
                continue
            body, labelled = stretches(first.blocks[0], stretch.label)
            pending += [*labelled, *_inner(body)]
            if _is_true(first.expressions[0]):
                yield stretch.label, self.flat(body)
            else:
                yield stretch.label, (replace(first, kind="if", blocks=(self.flat(body), self.flat(rest))),)
                pending += _inner(rest)

    def flat(self, stretch: Stretch) -> Block:
        """One step, with its way to the next."""
        return self._closed(*self._flattened(stretch), stretch.after)

    def _closed(self, block: Block, is_open: bool, after: str) -> Block:
        return (*block, _goto(after)) if is_open and self._has_counter else block

    def _flattened(self, stretch: Stretch) -> tuple[Block, bool]:
        """Also whether it has yet to say where control goes."""
        if not stretch.statements:
            return (), True
        *leading, last = stretch.statements
        if last.kind in JUMPS:
            return (*leading, *self._jump(last, stretch.after)), False
        if has_labels(last):
            blocks = tuple(self.flat(stretches(block, stretch.after)[0]) for block in last.blocks)
            return (*leading, replace(last, blocks=blocks)), False
        branches = [self._flattened(Stretch(block, stretch.after)) for block in last.blocks]
        all_open = all(is_open for _, is_open in branches)
        blocks = tuple(self._closed(block, is_open and not all_open, stretch.after) for block, is_open in branches)
        return (*leading, replace(last, blocks=blocks)), all_open

    def _jump(self, statement: Statement, after: str) -> Iterator[Statement]:
        own = self.routine
        if statement.kind == "goto":
            yield _goto(statement.target)
        elif statement.kind == "return":
            saved = ["pc", *(each.name for each in (*own.variables, *own.parameters))]
            yield from (_assignment(_restored(name)) for name in saved)
            yield _assignment(Update("stack", (), spelt("Tail(stack)"), is_ours=True))
        else:
            callee = self._algorithm.procedure(statement.name)
            if len(callee.parameters) != len(statement.expressions):
                raise Malformed(f"{callee.name} is given the wrong number of arguments")
            updates = [Update(p.name, (), e) for p, e in zip(callee.parameters, statement.expressions, strict=True)]
            if statement.kind != "callReturn":
                updates.append(_pushed(callee, f'"{statement.target or after}"', "stack"))
            elif callee is not own:
                updates += [
                    *(_restored(v.name) for v in own.variables),
                    _pushed(callee, "Head(stack).pc", "Tail(stack)"),
                ]
            yield _assignment(*updates)
            yield from (_assignment(Update(each.name, (), each.value)) for each in callee.variables)
            yield _goto(callee.body[0].label)


def _inner(stretch: Stretch) -> list[Stretch]:
    """The labelled stretches that its own step leads into. Only its last statement can hold any."""
    found = []
    for block in stretch.statements[-1].blocks if stretch.statements else ():
        first, labelled = stretches(block, stretch.after)
        found += [*labelled, *_inner(first)]
    return found


def _assignment(*updates: Update) -> Statement:
    return Statement("assignment", updates=updates)


def _goto(label: str) -> Statement:
    return _assignment(Update("pc", (), spelt(f'"{label}"')))


def _restored(name: str) -> Update:
    return Update(name, (), spelt(f"Head(stack).{name}"), is_ours=True)


def _pushed(callee: Routine, back_to: str, below: str) -> Update:
    saved: Sequence[Binding] = (*callee.variables, *callee.parameters)
    fields = [f'procedure |-> "{callee.name}"', f"pc |-> {back_to}", *(f"{v.name} |-> {v.name}" for v in saved)]
    frame = ",\n".join(fields)
    return Update("stack", (), spelt(f"<<[{frame}]>>\n\\o {below}"), is_ours=True)
