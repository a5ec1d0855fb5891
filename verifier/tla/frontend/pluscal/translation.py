"""What the translator writes for an algorithm, up to layout, brackets and the variables that stay unchanged."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby

from verifier.tla.frontend.pluscal.steps import Steps, has_counter
from verifier.tla.frontend.pluscal.syntax import Algorithm, Binding, Block, Routine, Statement
from verifier.tla.frontend.pluscal.tokens import Expression, Token, laid_out, substituted


def translation(algorithm: Algorithm) -> str:
    """The definitions, `ProcSet`, `Init` without `stack`, and the actions. A single process too goes by `self`."""
    parts = [laid_out(algorithm.definitions)]
    identities = [process.identity for process in algorithm.processes if process.identity]
    if identities:
        sets = [f"{{{bracketed(each.value)}}}" if each.is_equal else bracketed(each.value) for each in identities]
        parts.append("ProcSet == " + " \\cup ".join(sets))
    writer = _Writer(algorithm)
    parts.append(f"Init == {_all(writer.initial())}")
    for routine in algorithm.routines:
        parts += writer.actions(routine)
    return "\n".join(parts)


def bracketed(expression: Expression) -> str:
    """On lines of its own, so that its alignment is all that there is."""
    return f"(\n{laid_out(expression)}\n)"


def _all(conjuncts: Iterable[str]) -> str:
    return "(" + " /\\ ".join(f"({each})" for each in [*conjuncts, "TRUE"]) + ")"


class _Writer:
    def __init__(self, algorithm: Algorithm) -> None:
        self._algorithm, self._has_counter = algorithm, has_counter(algorithm)
        owners = [*algorithm.procedures, *(p for p in algorithm.processes if p.identity and not p.identity.is_equal)]
        local = {each.name for owner in owners for each in (*owner.parameters, *owner.variables)}
        self._controls = {"pc", "stack"} if algorithm.procedures else {"pc"}
        self._indexed = self._controls | local if algorithm.is_concurrent else set()

    def _read(self, expression: Expression, changed: set[str], is_ours: bool = False) -> Expression:
        """The user's own mention of `pc` or `stack` means that of every process."""
        indexed = self._indexed if is_ours else self._indexed - self._controls
        names = {token.text for token in expression} & (changed | indexed)
        spellings = {name: name + "'" * (name in changed) + "[self]" * (name in indexed) for name in names}
        return substituted(expression, {name: (Token(text),) for name, text in spellings.items()})

    def initial(self) -> Iterator[str]:
        algorithm = self._algorithm
        yield from (_bound(each) for each in algorithm.variables)
        for routine in algorithm.routines:
            domain = bracketed(routine.identity.value) if routine.identity else "ProcSet"
            for each in (*routine.parameters, *routine.variables):
                value = self._read(each.value, set())
                if routine.identity and routine.identity.is_equal and each.is_equal:
                    yield f"{each.name} =\n{laid_out(value)}\n"  # here the translator adds no brackets
                elif each.name not in self._indexed:
                    yield _bound(Binding(each.name, each.is_equal, value))
                elif each.is_equal:
                    yield f"{each.name} = [self \\in {domain} |-> {bracketed(value)}]"
                else:
                    yield f"{each.name} \\in [{domain} -> {bracketed(value)}]"

    def actions(self, routine: Routine) -> Iterator[str]:
        counter = "pc[self]" if self._algorithm.is_concurrent else "pc"
        for label, block in Steps(self._algorithm, routine):
            if self._has_counter:
                yield f'{label} == {counter} = "{label}" /\\ {self._block(block, set())}'
            else:
                yield f"{routine.name or 'Next'} == {self._block(block, set())}"

    def _block(self, block: Block, changed: set[str]) -> str:
        """Adds what it assigns to `changed`."""
        return _all([self._statement(statement, changed) for statement in block])

    def _statement(self, statement: Statement, changed: set[str]) -> str:
        if statement.kind == "assignment":
            return self._assignment(statement, changed)
        operand = "".join(bracketed(self._read(each, changed)) for each in statement.expressions)
        ends = [set(changed) for _ in statement.blocks]
        blocks = [self._block(block, end) for block, end in zip(statement.blocks, ends, strict=True)]
        changed.update(*ends)
        match statement.kind:
            case "if":
                return f"IF {operand} THEN {blocks[0]} ELSE {blocks[1]}"
            case "either":
                return " \\/ ".join(blocks)
            case "with" if statement.is_equal:
                return f"LET {statement.name} == {operand} IN {blocks[0]}"
            case "with":
                return f"\\E {statement.name} \\in {operand} : {blocks[0]}"
            case "print":
                return f"PrintT({operand})"
            case "assert":
                return f'Assert({operand}, "")'
        return operand or "TRUE"

    def _assignment(self, statement: Statement, changed: set[str]) -> str:
        conjuncts = []
        for name, group in groupby(statement.sorted_updates, key=lambda update: update.variable):
            changes = [
                (
                    "[self]" * (name in self._indexed) + laid_out(self._read(update.path, changed)),
                    bracketed(self._read(update.value, changed, update.is_ours)),
                )
                for update in group
            ]
            exceptions = ", ".join(f"!\n{path} = {value}" for path, value in changes)
            conjuncts.append(f"{name}' = " + (f"[{name} EXCEPT {exceptions}]" if changes[0][0] else changes[0][1]))
        changed.update(update.variable for update in statement.updates)
        return _all(conjuncts)


def _bound(binding: Binding) -> str:
    relation = "=" if binding.is_equal else "\\in"
    return f"{binding.name} {relation} {bracketed(binding.value)}"
