"""The algorithm's names: what may not be declared twice, and the new names of those that clash in TLA+."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from verifier.core.source import Origin
from verifier.core.spelling import suggestion
from verifier.tla.frontend.pluscal.syntax import JUMPS, Algorithm, Binding, Routine, Statement, rewritten, with_values
from verifier.tla.frontend.pluscal.tokens import Malformed, spelt, substituted

# Of two things with one name, the one whose kind comes first here gives way. A global variable never does.
_LABEL, _PROCEDURE, _PROCESS, _PROCESS_VARIABLE, _PROCEDURE_VARIABLE, _PARAMETER = range(1, 7)
_KINDS = ("", "label", "procedure", "process", "variable", "variable", "parameter")


def check_names(algorithm: Algorithm) -> None:
    shared = _declared(((each.name, each.at) for each in algorithm.variables), _controls(algorithm))
    for routines in (algorithm.procedures, algorithm.processes):
        _declared((each.name, each.at) for each in routines)
    for routine in algorithm.routines:
        _declared(((each.name, each.at) for each in routine.locals), shared)
        labels = _declared(((each.label, each.label_at) for each in routine.statements() if each.label), ["Done"])
        for statement in routine.statements():
            if statement.kind in ("call", "callReturn", "callGoto"):
                algorithm.procedure(statement.name, statement.at)
            if statement.kind in ("return", "callReturn") and (routine.identity or not routine.name):
                raise Malformed("`return` belongs in a procedure; `goto Done` ends a process", statement.at)
            if statement.target and statement.target not in labels:
                where = f"in `{routine.name}`" if routine.name else "in the algorithm's body"
                message = f"there is no label `{statement.target}` {where}{suggestion(statement.target, labels)}"
                if statement.kind == "goto":
                    raise Malformed(message, statement.at)
                algorithm.objections.append(Malformed(message, statement.at))


def _controls(algorithm: Algorithm) -> list[str]:
    return ["pc", *["stack"] * bool(algorithm.procedures)]


def _declared(names: Iterable[tuple[str, Origin | None]], earlier: Iterable[str] = ()) -> set[str]:
    found = set(earlier)
    for name, at in names:
        if name in found:
            cause = "is a variable of the translation" if name in ("pc", "stack") else "is declared twice"
            raise Malformed(f"`{name}` {cause}; choose another name", at)
        found.add(name)
    return found


def rename_clashes(algorithm: Algorithm) -> None:
    routines = algorithm.routines
    symbols = [symbol for routine in routines for symbol in _symbols(routine)]
    uses = Counter([*_controls(algorithm), *(each.name for each in algorithm.variables)])
    uses.update(name for _, _, name in symbols)
    renamed: dict[tuple[int, str], dict[str, str]] = {}
    for kind, owner, name in sorted(symbols, key=lambda symbol: symbol[0]):
        uses[name] -= 1
        new, suffixes = name, iter(f"_{owner}")
        while uses[new]:
            new += next(suffixes, str(kind))
        uses[new] += 1
        renamed.setdefault((min(kind, _PROCESS_VARIABLE), owner), {})[name] = new
        if new != name:
            algorithm.renamings.append(f"the {_KINDS[kind]} {name}{f' of {owner}' * bool(owner)} is called {new}")
    for routine in routines:
        labels, variables = (renamed.get((kind, routine.name), {}) for kind in (_LABEL, _PROCESS_VARIABLE))
        for each in routine.statements():
            if each.kind == "callGoto" and labels.get(each.target, each.target) != each.target:
                message = (
                    f"`{each.target}` has a namesake, and after a call `pcal` would jump to that; rename one of them"
                )
                algorithm.objections.append(Malformed(message, each.at))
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
        return [replace(each, name=variables[each.name], value=substituted(each.value, values)) for each in bindings]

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
