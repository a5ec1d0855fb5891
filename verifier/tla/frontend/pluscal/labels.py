"""Labels where the language requires one. The translator adds them only if there is none at all, or on request."""

from __future__ import annotations

from dataclasses import replace
from itertools import count

from verifier.tla.frontend.pluscal.syntax import JUMPS, Algorithm, Block, Routine, Statement
from verifier.tla.frontend.pluscal.tokens import Malformed

_AFTER_JUMP = "it follows a `goto`, `call` or `return`, or a statement with one of these or a label inside"


def add_labels(algorithm: Algorithm) -> None:
    processes, procedures = algorithm.processes, algorithm.procedures
    labeller = _Labeller(algorithm)
    for routine in [*processes, *procedures] if algorithm.is_concurrent else [*procedures, *processes]:
        labeller.label(routine)
    if labeller.added and (labeller.written or algorithm.is_concurrent) and not algorithm.options.adds_labels:
        (first, cause), *others = sorted(labeller.added, key=lambda each: each[0].macro_call or each[0].at or ())
        lines = dict.fromkeys(str(at.line) for each, _ in others if (at := each.macro_call or each.at))
        message = f"this statement needs a label, because {cause}"
        if lines:
            message += f"\nlabels are also missing on line{'s' * (len(lines) > 1)} {', '.join(lines)}"
        message += "\nto have labels added, write `PlusCal options (label)` in a comment"
        algorithm.objections.append(Malformed(message, first.macro_call or first.at))


class _Labeller:
    def __init__(self, algorithm: Algorithm) -> None:
        self.written = {each.label for routine in algorithm.routines for each in routine.statements() if each.label}
        self.added: list[tuple[Statement, str]] = []  # with the reason for each
        root = algorithm.options.label_root
        self._fresh = (label for number in count(1) if (label := f"{root}{number}") not in self.written)
        self._stacked = {each.name for procedure in algorithm.procedures for each in procedure.locals}
        self._routine = Routine()

    def label(self, routine: Routine) -> None:
        self._routine = routine
        routine.body, _, _ = self._block(routine.body, set(), in_with=False, due="it is the first of its body")

    def _block(self, block: Block, before: set[str], in_with: bool, due: str = "") -> tuple[Block, set[str], bool]:
        """Given what its step has assigned. Also what is assigned at its end, and whether a label must follow it."""
        done, assigned = [], before
        for statement in block:
            if statement.label and in_with:
                raise Malformed("a `with` is one step, so it cannot have a label inside", statement.label_at)
            if due or statement.kind == "while":
                statement = self._labelled(statement, due or "it is a `while`", in_with)
            if statement.label:
                assigned = set()
            # For a `with`, the translator looks only at what was assigned before the block that it stands in.
            is_with = statement.kind == "with"
            known = assigned if not is_with else before if in_with else set()
            inner = [self._block(each, known, in_with or is_with) for each in statement.blocks]
            statement = replace(statement, blocks=tuple(each for each, _, _ in inner))
            own = self._assigned_by(statement).union(*(each for _, each, _ in inner))
            ends_step = statement.kind in JUMPS or (statement.kind != "while" and any(ends for _, _, ends in inner))
            due = _AFTER_JUMP * ends_step
            if is_with and not in_with and own & before:
                statement, assigned = self._labelled(statement, _again(own & before), in_with), set()
            elif statement.blocks:
                assigned = set() if statement.kind == "while" else own
            elif own & assigned:
                statement, assigned = self._labelled(statement, _again(own & assigned), in_with), own
            else:
                assigned = assigned | own
            done.append(statement)
        return tuple(done), assigned, bool(due) or any(statement.label for statement in done)

    def _labelled(self, statement: Statement, cause: str, in_with: bool) -> Statement:
        if in_with:
            message = f"this statement needs a label, because {cause}; but a `with` cannot have a label inside"
            raise Malformed(message, statement.at)
        if statement.label:
            return statement
        self.added.append((statement, cause))
        return replace(statement, label=next(self._fresh), label_at=statement.macro_call or statement.at)

    def _assigned_by(self, statement: Statement) -> set[str]:
        if statement.kind == "goto" or statement.kind not in JUMPS:
            return {update.variable for update in statement.updates}
        resets = statement.kind in ("return", "callReturn") or statement.name == self._routine.name
        return {"stack", *(self._stacked if resets else ())}


def _again(variables: set[str]) -> str:
    return f"its step has already assigned to `{min(variables)}`"
