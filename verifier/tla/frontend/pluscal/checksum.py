"""The two checksums that the translator records after `BEGIN TRANSLATION`. Both are CRC-32.

That of the algorithm is taken over a dump of the translator's tree, so every space below is part of the format. The
dump is made after translating, by when the branches of the last statement under each label have been flattened,
which drops the labelled statements that are nested two deep in them.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from hashlib import md5
from zlib import crc32

from verifier.tla.frontend.pluscal.naming import reachable_procedures
from verifier.tla.frontend.pluscal.steps import Steps, Stretch, has_labels, stretches
from verifier.tla.frontend.pluscal.syntax import Algorithm, Binding, Block, Routine, Statement
from verifier.tla.frontend.pluscal.tokens import Expression

# Where the translator leaves a space after a comma that ends a line: in lists of variables, and before a message.
_WRAPPED = re.compile(r'(UNCHANGED <<|vars == <<|VARIABLES)[\w,\s]*|,\n *"Failure of assertion')
_UNINDENTED_BREAK = "\r"  # a line break within an expression, until the dump is complete


def checksum(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):x}"


FAIR_CHECKSUM = checksum("fair")  # of every `--fair algorithm`, whatever it says


def text_checksum(translation: str) -> str:
    return checksum(translation.replace("\n", ""))


def translation_checksums(text: str) -> set[str]:
    """Also as it was before an editor changed the spaces at the ends of lines. Earlier releases recorded an MD5."""
    trimmed = "\n".join(line.rstrip() for line in text.split("\n"))
    restored = _WRAPPED.sub(lambda found: found[0].replace(",\n", ", \n"), trimmed)
    forms = (text, trimmed, restored)
    hashes = (md5(each.replace("\n", "").encode(), usedforsecurity=False).hexdigest() for each in forms)
    return {*map(text_checksum, forms), *hashes}


def algorithm_checksum(algorithm: Algorithm) -> str:
    return FAIR_CHECKSUM if algorithm.is_fair else _Dump(algorithm, has_columns=True).checksum()


def unseen_labels(algorithm: Algorithm, recorded: str) -> set[str] | None:
    """If this is its checksum, the labels whose statements could be edited without changing that. Otherwise None."""
    labels = {each.label for routine in algorithm.routines for each in routine.statements()}
    for has_columns in (True, False):  # earlier translators left out the columns of /\ and \/
        dump = _Dump(algorithm, has_columns)
        if dump.checksum() == recorded:
            return labels - dump.labels
    return None


def _hanging(start: str, text: str) -> str:
    return start + text.replace("\n", "\n" + " " * len(start))


def _sequence(items: Iterable[str], start: str = "<<", end: str = ">>") -> str:
    return _hanging(start, ", \n".join(items)) + end


def _field(start: str, items: Iterable[str]) -> str:
    return _hanging(start, _sequence(items))


def _record(start: str, *fields: str) -> str:
    return start + "\n" + ",\n".join(fields) + "]"


def _names(names: Iterable[str]) -> str:
    return "<<" + ", ".join(f'"{name}"' for name in names) + ">>"


def _relation(is_equal: bool) -> str:
    return '"="' if is_equal else '"\\\\in"'


class _Dump:
    def __init__(self, algorithm: Algorithm, has_columns: bool) -> None:
        self._algorithm, self._has_columns = algorithm, has_columns
        self.labels: set[str] = set()

    def checksum(self) -> str:
        return checksum(self._text().replace(_UNINDENTED_BREAK, "\n"))

    def _text(self) -> str:
        algorithm = self._algorithm
        name, definitions = f' name  |-> "{algorithm.name}", \n', self._expression(algorithm.definitions)
        variables, procedures = self._bindings(algorithm.variables), map(self._routine, algorithm.procedures)
        if algorithm.is_concurrent:
            return _record(
                '[type    |-> "multiprocess", ',
                name + _field(" decls |-> ", variables),
                f" defs  |-> {definitions}",
                _field(" prcds |-> ", procedures),
                _field(" procs |-> ", map(self._routine, algorithm.processes)),
            )
        return _record(
            '[type     |-> "uniprocess", ',
            name + _field(" decls  |-> ", variables),
            f" defs   |-> {definitions}",
            _field(" prcds  |-> ", procedures),
            _field(" body  |-> ", self._body(algorithm.processes[0])),
        )

    def _routine(self, routine: Routine) -> str:
        algorithm, identity, calls = self._algorithm, routine.identity, routine.calls
        unfair, strong = routine.unfair_labels, routine.strong_labels
        if identity:
            further = (name for each in calls for name in reachable_procedures(algorithm, algorithm.procedure(each)))
            calls = list(dict.fromkeys([*calls, *further]))
        elif algorithm.is_concurrent:
            calls = reachable_procedures(algorithm, routine)
        elif routine is algorithm.procedures[-1]:  # the translator goes on filling this list in the main body
            calls = list(dict.fromkeys([*calls, *algorithm.processes[0].calls]))
        lists = f"minusLabels |-> {_names(unfair)}, plusLabels |->{_names(strong)}, proceduresCalled |->{_names(calls)}"
        rest = _field(" decls  |-> ", self._bindings(routine.variables)), _field(" body   |-> ", self._body(routine))
        if not identity:
            parameters = _field(" params |-> ", self._bindings(routine.parameters))
            return _record(f'[name   |-> "{routine.name}", ', lists, parameters, *rest)
        return _record(
            f'[name   |-> "{routine.name}",',
            f' fairness |-> "{algorithm.fairness_of(routine)}", {lists}',
            f" eqOrIn |-> {_relation(identity.is_equal)}",
            f" id     |-> {self._expression(identity.value)}",
            *rest,
        )

    def _bindings(self, bindings: Sequence[Binding]) -> list[str]:
        return [
            f'[var |-> "{each.name}", eqOrIn |-> {_relation(each.is_equal)}, val |-> {self._expression(each.value)}]'
            for each in bindings
        ]

    def _body(self, routine: Routine) -> list[str]:
        steps = Steps(self._algorithm, routine)
        return self._labelled(steps.outermost, steps)

    def _labelled(self, labelled: Sequence[Stretch], steps: Steps) -> list[str]:
        self.labels.update(each.label for each in labelled)
        return [
            _record(f'[label |-> "{each.label}",', _field(" stmts |-> ", self._stretch(each, steps)))
            for each in labelled
        ]

    def _stretch(self, stretch: Stretch, steps: Steps) -> list[str]:
        statements = stretch.statements
        if statements and statements[0].kind == "while":
            body, labelled = stretches(statements[0].blocks[0], stretch.label)
            loop = _record(
                '[type    |-> "while", ',
                f" test    |-> {self._expression(statements[0].expressions[0])}",
                _field(" labDo   |-> ", self._labelled(labelled, steps)),
                _field(" unlabDo |-> ", self._stretch(body, steps)),
            )
            return [loop, *self._stretch(Stretch(statements[1:], stretch.after), steps)]
        if not (statements and statements[-1].blocks):
            return self._block(statements, steps)
        last, flattened = statements[-1], steps.flat(stretch)[len(statements) - 1]
        if not has_labels(last):
            return self._block((*statements[:-1], flattened), steps)
        branches = []
        for flat, block in zip(flattened.blocks, last.blocks, strict=True):
            first, labelled = stretches(block, stretch.after)
            branches.append((self._block(flat if first.statements else (), steps), self._labelled(labelled, steps)))
        return [*self._block(statements[:-1], steps), self._with_labels(last, branches)]

    def _with_labels(self, statement: Statement, branches: Sequence[tuple[list[str], list[str]]]) -> str:
        if statement.kind == "either":
            clauses = (f"{_field('[unlabOr |-> ', a)},\n{_field(' labOr   |-> ', b)}]\n" for a, b in branches)
            return _record('[type    |-> "labelEither",', _field(" clauses |-> ", clauses)) + "\n"
        titles = (" unlabThen |-> ", " labThen   |-> ", " unlabElse |-> ", " labElse   |-> ")
        fields = map(_field, titles, (part for branch in branches for part in branch))
        test = f" test      |-> {self._expression(statement.expressions[0])}"
        return _record('[type      |-> "labelIf",', test, *fields) + "\n"

    def _block(self, block: Block, steps: Steps) -> list[str]:
        return [self._statement(statement, steps) for statement in block]

    def _statement(self, statement: Statement, steps: Steps) -> str:
        kind, name, own = statement.kind, statement.name, steps.routine.name
        operands = list(map(self._expression, statement.expressions))
        blocks = [self._block(block, steps) for block in statement.blocks]
        match kind:
            case "assignment":
                updates = (
                    f'[lhs |-> [var |-> "{each.variable}", sub |-> {self._expression(each.path)}],\n'
                    f" rhs |-> {self._expression(each.value)}]"
                    for each in statement.sorted_updates
                )
                return _record('[type |-> "assignment",', _field(" ass  |-> ", updates))
            case "if":
                branches = _field(" then |-> ", blocks[0]), _field(" else |-> ", blocks[1])
                return _record('[type    |-> "if", ', f" test    |-> {operands[0]}", *branches)
            case "either":
                ors = _sequence(map(_sequence, blocks), "<< ", " >>")
                return _record('[type |-> "either", ', _hanging(" ors  |-> ", ors))
            case "with":
                bound = f' var    |-> "{name}"', f" eqOrIn |-> {_relation(statement.is_equal)}"
                body = _field(" do     |-> ", blocks[0])
                return _record('[type   |-> "with", ', *bound, f" exp    |-> {operands[0]}", body)
            case "call":
                fields = ' returnTo |-> ""', f' to       |-> "{name}"', _field(" args     |-> ", operands)
                return _record('[type     |-> "call",', *fields)
            case "callReturn" | "callGoto":
                then = f' after    |-> "{statement.target}"' if statement.target else f' from     |-> "{own}"'
                fields = then, f' to       |-> "{name}"', _hanging("args     |-> ", _sequence(operands) + "]\n")
                return f'[type     |-> "{kind}",\n' + ",\n".join(fields)
            case "return":
                return f'[type |-> "return", from |-> "{own}"]'
            case "goto":
                return f'[type |-> "goto",  to |-> "{statement.target}"]'
            case "skip":
                return '[type |-> "skip"]'
        return _record(f'[type |-> "{kind}", ', f" exp |-> {operands[0]}")

    def _expression(self, expression: Expression) -> str:
        pieces: list[str] = []
        last_line = 0
        for text, line, column, _ in expression:
            if text[0] == '"':
                word = f'"\\"", {text}, "\\""'
            elif text in ("/\\", "\\/"):
                word = '"' + f"(col{column}) " * self._has_columns + text.replace("\\", "\\\\") + '"'
            else:
                word = '"' + "\\" * (text[0] == "\\") + text + '"'
            pieces.append(_UNINDENTED_BREAK * (line - last_line) + ", " * bool(pieces) + word)
            last_line = line
        return f"<< {''.join(pieces)} >>"
