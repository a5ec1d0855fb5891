"""The names that the translator makes up: labels where the language requires one, and others for those that clash."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from verifier.tla.frontend.pluscal.syntax import Algorithm, Binding, Block, Routine, Statement, rewritten, with_values
from verifier.tla.frontend.pluscal.tokens import spelt, substituted

JUMPS = ("goto", "return", "call", "callReturn", "callGoto")
# Of two things with one name, the one whose kind comes first here gives way. A global variable never does.
_LABEL, _PROCEDURE, _PROCESS, _PROCESS_VARIABLE, _PROCEDURE_VARIABLE, _PARAMETER = range(1, 7)


def add_labels(algorithm: Algorithm, root: str) -> None:
    processes, procedures = algorithm.processes, algorithm.procedures
    routines = [*processes, *procedures] if algorithm.is_concurrent else [*procedures, *processes]
    taken = {statement.label for routine in routines for statement in routine.statements()}
    fresh = (label for number in count(1) if (label := f"{root}{number}") not in taken)
    stacked = {each.name for procedure in procedures for each in (*procedure.parameters, *procedure.variables)}
    for routine in routines:
        routine.body, _, _ = _Labeller(routine, fresh, stacked).block(routine.body, set(), is_due=True)


class _Labeller:
    def __init__(self, routine: Routine, fresh: Iterator[str], stacked: set[str]) -> None:
        self._routine, self._fresh, self._stacked = routine, fresh, stacked

    def block(self, block: Block, before: set[str], is_due: bool = False) -> tuple[Block, set[str], bool]:
        """Given what its step has assigned. Also what is assigned at its end, and whether a label must follow it."""
        done, assigned = [], before
        for statement in block:
            if is_due or statement.kind == "while":
                statement = self._labelled(statement)
            if statement.label:
                assigned = set()
            inner = [self.block(each, set() if statement.kind == "with" else assigned) for each in statement.blocks]
            statement = replace(statement, blocks=tuple(each for each, _, _ in inner))
            own = self._assigned_by(statement).union(*(each for _, each, _ in inner))
            is_due = statement.kind in JUMPS or (statement.kind != "while" and any(due for _, _, due in inner))
            if statement.kind == "with":  # the translator looks only at what was assigned before the block
                statement, assigned = (self._labelled(statement), set()) if own & before else (statement, own)
            elif statement.kind in ("if", "either"):
                assigned = own
            elif own & assigned:
                statement, assigned = self._labelled(statement), own
            elif statement.kind != "while":
                assigned = assigned | own
            done.append(statement)
        return tuple(done), assigned, is_due or any(statement.label for statement in done)

    def _labelled(self, statement: Statement) -> Statement:
        return statement if statement.label else replace(statement, label=next(self._fresh))

    def _assigned_by(self, statement: Statement) -> set[str]:
        if statement.kind == "goto" or statement.kind not in JUMPS:
            return {update.variable for update in statement.updates}
        resets = statement.kind in ("return", "callReturn") or statement.name == self._routine.name
        return {"stack", *(self._stacked if resets else ())}


def rename_clashes(algorithm: Algorithm) -> None:
    routines = algorithm.routines
    symbols = [symbol for routine in routines for symbol in _symbols(routine)]
    uses = Counter(["pc", *["stack"] * bool(algorithm.procedures), *(each.name for each in algorithm.variables)])
    uses.update(name for _, _, name in symbols)
    renamed: dict[tuple[int, str], dict[str, str]] = {}
    for kind, owner, name in sorted(symbols, key=lambda symbol: symbol[0]):
        uses[name] -= 1
        new, suffixes = name, iter(f"_{owner}")
        while uses[new]:
            new += next(suffixes, str(kind))
        uses[new] += 1
        renamed.setdefault((min(kind, _PROCESS_VARIABLE), owner), {})[name] = new
    for routine in routines:
        labels, variables = (renamed.get((kind, routine.name), {}) for kind in (_LABEL, _PROCESS_VARIABLE))
        _rename(routine, labels, variables, renamed.get((_PROCEDURE, ""), {}))
        routine.name = renamed.get((_PROCESS if routine.identity else _PROCEDURE, ""), {}).get(routine.name, "")


def _symbols(routine: Routine) -> Iterator[tuple[int, str, str]]:
    """The kind, the owner and the name of each."""
    owner, is_process = routine.name, routine.identity is not None
    if owner:
        yield _PROCESS if is_process else _PROCEDURE, "", owner
    yield from ((_PROCESS_VARIABLE if is_process else _PROCEDURE_VARIABLE, owner, v.name) for v in routine.variables)
    yield from ((_PARAMETER, owner, parameter.name) for parameter in routine.parameters)
    yield from ((_LABEL, owner, statement.label) for statement in routine.statements() if statement.label)


def _rename(routine: Routine, labels: dict[str, str], variables: dict[str, str], procedures: dict[str, str]) -> None:
    values = {old: spelt(new) for old, new in variables.items() if old != new}

    def declared(bindings: Sequence[Binding]) -> list[Binding]:
        return [Binding(variables[each.name], each.is_equal, substituted(each.value, values)) for each in bindings]

    def change(statement: Statement) -> Statement:
        statement = replace(with_values(statement, values), label=labels.get(statement.label, ""))
        if statement.kind == "goto":
            return replace(statement, target=labels.get(statement.target, statement.target))
        is_call = statement.kind in JUMPS
        return replace(statement, name=procedures.get(statement.name, statement.name)) if is_call else statement

    routine.parameters, routine.variables = declared(routine.parameters), declared(routine.variables)
    routine.body = rewritten(routine.body, change)
    routine.strong_labels = [labels.get(label, label) for label in routine.strong_labels]
    routine.unfair_labels = [labels.get(label, label) for label in routine.unfair_labels]
    routine.calls = [procedures.get(name, name) for name in routine.calls]


def reachable_procedures(algorithm: Algorithm, routine: Routine) -> list[str]:
    """Those that it calls, directly or not, in the order of their declaration."""
    found, pending = set(), list(routine.calls)
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += algorithm.procedure(name).calls
    return [procedure.name for procedure in algorithm.procedures if procedure.name in found]
