"""From labelled statements to steps, in which every jump, call and return is an assignment."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from verifier.core.source import Origin
from verifier.tla.frontend.pluscal.syntax import JUMPS, Algorithm, Block, Routine, Statement, Update, wrong_count
from verifier.tla.frontend.pluscal.tokens import spelt, words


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


def _is_endless(process: Routine) -> bool:
    loop = process.body[0]
    return len(process.body) == 1 and loop.kind == "while" and words(loop.expressions[0]) == ["TRUE"]


def has_counter(algorithm: Algorithm) -> bool:
    """The translator leaves `pc` out where every process is one endless loop of one step."""

    def is_one_step(process: Routine) -> bool:
        is_marked = process.strong_labels or process.unfair_labels
        return _is_endless(process) and not has_labels(process.body[0]) and not is_marked

    needs_one = algorithm.procedures or algorithm.gotos or algorithm.options.is_before_1_5
    return bool(needs_one) or not all(map(is_one_step, algorithm.processes))


def may_terminate(algorithm: Algorithm) -> bool:
    """As the translator judges it, which overlooks a `goto Done` that follows a call."""
    may_leave = any(each.kind == "goto" and each.target == "Done" for each in algorithm.gotos)
    return may_leave or algorithm.options.is_before_1_5 or not any(map(_is_endless, algorithm.processes))


class Steps:
    """Those of one routine."""

    def __init__(self, algorithm: Algorithm, routine: Routine) -> None:
        self._algorithm, self.routine = algorithm, routine
        self._has_counter = has_counter(algorithm)
        is_procedure = any(routine is procedure for procedure in algorithm.procedures)
        self.outermost = stretches(routine.body, "Error" if is_procedure else "Done")[1]

    def __iter__(self) -> Iterator[tuple[Statement, Block]]:
        """Each labelled statement with its step, in the translator's order, on which TLC's order of strings depends."""
        pending = self.outermost[::-1]
        while pending:
            stretch = pending.pop()
            first, rest = stretch.statements[0], stretch._replace(statements=stretch.statements[1:])
            if first.kind != "while":
                yield first, self.flat(stretch)
                pending += reversed(_inner(stretch))
                continue
            body, labelled = stretches(first.blocks[0], stretch.label)
            if words(first.expressions[0]) in (["TRUE"], ["(", "TRUE", ")"]):
                yield first, self.flat(body)
            else:
                yield first, (replace(first, kind="if", blocks=(self.flat(body), self.flat(rest))),)
                pending += reversed(_inner(rest))
            pending += reversed([*labelled, *_inner(body)])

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
        own, at = self.routine, statement.at
        if statement.kind == "goto":
            yield _goto(statement.target, at)
        elif statement.kind == "return":
            saved = ["pc", *(each.name for each in (*own.variables, *own.parameters))]
            yield from (_assignment(_restored(name, at)) for name in saved)
            yield _assignment(Update("stack", (), spelt("Tail(stack)"), at, is_ours=True))
        else:
            callee, arguments = self._algorithm.procedure(statement.name, at), statement.expressions
            if len(callee.parameters) != len(arguments):
                raise wrong_count(f"procedure `{callee.name}`", len(callee.parameters), len(arguments), at)
            updates = [Update(p.name, (), value, at) for p, value in zip(callee.parameters, arguments, strict=True)]
            if statement.kind != "callReturn":
                updates.append(_pushed(callee, f'"{statement.target or after}"', "stack", at))
            elif callee is not own:
                updates += [_restored(each.name, at) for each in own.variables]
                updates.append(_pushed(callee, "Head(stack).pc", "Tail(stack)", at))
            yield _assignment(*updates)
            yield from (_assignment(Update(each.name, (), each.value, at)) for each in callee.variables)
            yield _goto(callee.body[0].label, at)


def _inner(stretch: Stretch) -> list[Stretch]:
    """The labelled stretches that its own step leads into. Only its last statement can hold any."""
    if not stretch.statements:
        return []
    last = stretch.statements[-1]
    branches = [stretches(block, stretch.after) for block in last.blocks]
    if last.kind == "either":
        return [each for first, labelled in branches for each in (*_inner(first), *labelled)]
    deeper = [each for first, _ in branches for each in _inner(first)]
    return [*(each for _, labelled in branches for each in labelled), *deeper]


def _assignment(*updates: Update) -> Statement:
    return Statement("assignment", updates=updates)


def _goto(label: str, at: Origin | None = None) -> Statement:
    return _assignment(Update("pc", (), spelt(f'"{label}"'), at))


def _restored(name: str, at: Origin | None) -> Update:
    return Update(name, (), spelt(f"Head(stack).{name}"), at, is_ours=True)


def _pushed(callee: Routine, back_to: str, below: str, at: Origin | None) -> Update:
    saved = (f"{each.name} |-> {each.name}" for each in (*callee.variables, *callee.parameters))
    frame = ",\n   ".join([f'procedure |-> "{callee.name}"', f"pc |-> {back_to}", *saved])
    return Update("stack", (), spelt(f"<<[{frame}]>>\n\\o {below}"), at, is_ours=True)
