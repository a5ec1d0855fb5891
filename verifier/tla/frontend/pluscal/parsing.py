"""Both syntaxes of PlusCal, with macros expanded on the way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from verifier.core.spelling import suggestion
from verifier.tla.frontend.pluscal.options import Options
from verifier.tla.frontend.pluscal.reader import AT_ONCE, BECOMES, Reader
from verifier.tla.frontend.pluscal.syntax import (
    NO_VALUE,
    UNFAIR,
    Algorithm,
    Binding,
    Block,
    Routine,
    Statement,
    Update,
    rewritten,
    with_values,
    wrong_count,
)
from verifier.tla.frontend.pluscal.tokens import IN, MAX_TOKENS, TOO_MANY_TOKENS, Malformed, PastLimit, Token

MAX_DEPTH = 90  # a level is up to two lists of the translation, and the TLA+ parser has room for 200

_ENDS_DECLARATIONS = ("begin", "{", "procedure", "process", "fair", "define", "macro")
_ENDS_BLOCK = ("end", "else", "elsif", "or", "}", "")


class _Macro(NamedTuple):
    parameters: list[str]
    body: Block
    depth: int


def parse_algorithm(tokens: Sequence[Token], options: Options) -> Algorithm:
    """The tokens start with the `--` before the word `algorithm`."""
    return _Parser(tokens, options).algorithm()


class _Parser(Reader):
    def __init__(self, tokens: Sequence[Token], options: Options) -> None:
        super().__init__(tokens)
        self.expect("--")
        is_fair = self.accept("fair")
        self.expect("algorithm")
        at = self.here
        self._algorithm = Algorithm(self.take(), at, is_fair, options)
        self._has_braces = self.peek() == "{"
        self._macros: dict[str, _Macro] = {}
        self._routine: Routine | None = None  # None within a macro
        self._size, self._depth, self._deepest = len(tokens), 0, 0

    def _bracket(self, with_braces: str, otherwise: str = "") -> None:
        for word in (wanted := with_braces if self._has_braces else otherwise).split():
            if not self.accept(word):
                raise self.missing(f"`{wanted}`")

    @contextmanager
    def _nested(self, levels: int = 1) -> Iterator[None]:
        self._depth += levels
        self._deepest = max(self._deepest, self._depth)
        if self._depth > MAX_DEPTH:
            raise PastLimit(f"statements are nested deeper than the limit of {MAX_DEPTH}", self.here)
        yield
        self._depth -= levels

    def algorithm(self) -> Algorithm:
        algorithm = self._algorithm
        self._bracket("{")
        algorithm.variables = self._declarations()
        if self.accept("define"):
            self._bracket("{")
            algorithm.definitions = self.expression()
            self._bracket("}", "end define")
            self.semicolon()
        while self.accept("macro"):
            self._macro()
        while self.accept("procedure"):
            algorithm.procedures.append(self._procedure())
        while self.peek() in ("fair", "process"):
            algorithm.processes.append(self._process())
        if self.peek() in ("variable", "variables", "define", "macro", "procedure"):
            order = "variables, `define`, macros, procedures, and then processes or a body"
            raise Malformed(f"`{self.peek()}` is out of place: the order is {order}", self.here)
        if algorithm.processes:
            self._bracket("}", "end algorithm")
        else:
            # The translator counts the body's `+` and `-` labels as the last procedure's. Only its checksum shows that.
            last = self._routine or Routine()
            main = Routine(at=algorithm.at, strong_labels=last.strong_labels, unfair_labels=last.unfair_labels)
            algorithm.processes.append(self._with_body(main, "algorithm"))
            self._bracket("}")
        return algorithm

    def _macro(self) -> None:
        at, name, self._deepest = self.here, self.name(), 0
        if name in self._macros:
            raise Malformed(f"the macro `{name}` is defined twice", at)
        self._macros[name] = _Macro(self.listed(self.name), self._body("macro"), self._deepest)

    def _procedure(self) -> Routine:
        at = self.here
        procedure = Routine(self.name(), at, self.listed(self._declaration), self._declarations())
        for each in procedure.locals:
            if not each.is_equal:
                raise Malformed("a procedure's variable starts with one value: write `=`, not `\\in`", each.at)
        return self._with_body(procedure, "procedure")

    def _process(self) -> Routine:
        fairness = UNFAIR if not self.accept("fair") else "sf" if self.accept("+") else "wf"
        self.expect("process")
        self._bracket("(")
        identity = self._binding()
        self._bracket(")")
        process = Routine(identity.name, identity.at, [], self._declarations(), (), identity, fairness)
        return self._with_body(process, "process")

    def _with_body(self, routine: Routine, of: str) -> Routine:
        self._routine, at = routine, self.here
        routine.body = self._body(of)
        if not routine.body:
            raise Malformed(f"this {of} has no statement", at)
        return routine

    def _declarations(self) -> list[Binding]:
        declared = []
        if self.accept("variable", "variables"):
            while self.peek() not in _ENDS_DECLARATIONS:
                declared.append(self._declaration())
                if not self.accept(","):
                    self.semicolon()
        return declared

    def _declaration(self) -> Binding:
        at = self.here
        return self._binding() if self.peek(2) in ("=", *IN, *BECOMES) else Binding(self.variable(), True, NO_VALUE, at)

    def _binding(self) -> Binding:
        at, name, is_equal = self.here, self.name(), self.peek() == "="
        if not self.accept("=", *IN):
            raise self.missing("`=` or `\\in`")
        return Binding(name, is_equal, self.operand(), at)

    def _body(self, of: str) -> Block:
        self._bracket("{", "begin")
        body = self._sequence()
        self._bracket("}", f"end {of}")
        if of != "algorithm":
            self.accept(";")
        return body

    def _sequence(self) -> Block:
        statements: list[Statement] = []
        if self._has_braces and self.peek() == "}":
            raise Malformed("a block cannot be empty; write `skip`", self.here)
        while self.peek() not in _ENDS_BLOCK:
            statements += self._labelled()
        return tuple(statements)

    def _branch(self, may_be_empty: bool = False) -> Block:
        if self.peek() in _ENDS_BLOCK and not may_be_empty:
            raise self.missing("a statement")
        with self._nested():
            return self._labelled(is_branch=True) if self._has_braces else self._sequence()

    def _labelled(self, is_branch: bool = False) -> Block:
        at, label = self.here, self._label() if self.peek(2) == ":" else ""
        if self._has_braces and self.accept("{"):
            with self._nested(0 if is_branch else 1):
                block = self._sequence()
            self.expect("}")
            self.semicolon()
        else:
            block = self._statement()
        if label and block and block[0].label:
            raise Malformed(f"this statement has two labels, `{label}` and `{block[0].label}`", block[0].label_at)
        return (replace(block[0], label=label, label_at=at), *block[1:]) if label and block else block

    def _label(self) -> str:
        at, label, _ = self.here, self.name("a statement"), self.take()
        if not self._routine:
            raise Malformed("a macro cannot have a label inside", at)
        if label in ("Done", "Error"):
            raise Malformed(f"`{label}` cannot be a label, since the translation uses it", at)
        if self.accept("+"):
            self._routine.strong_labels.append(label)
        elif self.accept("-"):
            self._routine.unfair_labels.append(label)
        return label

    def _statement(self) -> Block:
        word = self.peek()
        statement = Statement("when" if word == "await" else word, self.here)
        if self.accept("if", "while", "either", "with"):
            statement = self._compound(statement)
            if self._has_braces:
                return (statement,)
            self._bracket("", f"end {word}")
        elif self.accept("when", "await", "print", "assert"):
            statement = replace(statement, expressions=(self.operand(),))
        elif self.accept("goto"):
            statement = self._going(statement)
        elif self.accept("call"):
            return (self._call(statement),)
        elif not self.accept("skip", "return"):
            if self.peek(2) == "(" and self.peek() not in _ENDS_DECLARATIONS:
                return self._macro_call()
            updates = [self._update()]
            while self.accept(*AT_ONCE):
                updates.append(self._update())
            statement = replace(statement, kind="assignment", updates=tuple(updates))
        self.semicolon()
        return (statement,)

    def _compound(self, statement: Statement) -> Statement:
        if statement.kind == "either":
            branches = [self._branch()]
            while self.accept("or"):
                branches.append(self._branch())
            if len(branches) == 1:
                raise Malformed("this `either` has no `or`", statement.at)
            return replace(statement, blocks=tuple(branches))
        self._bracket("(")
        if statement.kind == "with":
            return self._with(statement)
        test, is_if = self.operand(), statement.kind == "if"
        self._bracket(")", "then" if is_if else "do")
        blocks, at = [self._branch(may_be_empty=self.peek() in ("else", "elsif") and not self._has_braces)], self.here
        if is_if and not self._has_braces and self.accept("elsif"):
            with self._nested():
                blocks.append((self._compound(Statement("if", at)),))
        elif is_if:
            blocks.append(self._branch(may_be_empty=not self._has_braces) if self.accept("else") else ())
        return replace(statement, expressions=(test,), blocks=tuple(blocks))

    def _with(self, statement: Statement) -> Statement:
        bound, closing = self._binding(), ")" if self._has_braces else "do"
        if not self.accept(",", ";") and self.peek() != closing:
            raise self.missing(f"`{closing}`")
        if self.accept(closing):
            body = self._branch()
        else:
            with self._nested():
                body = (self._with(Statement("with", self.here)),)
        return replace(statement, expressions=(bound.value,), blocks=(body,), name=bound.name, is_equal=bound.is_equal)

    def _going(self, statement: Statement) -> Statement:
        is_quoted = len(self.peek()) > 2 and self.peek()[0] == '"'
        statement = replace(statement, target=self.take()[1:-1] if is_quoted else self.name("a label"))
        self._algorithm.gotos.append(statement)
        return statement

    def _call(self, statement: Statement) -> Statement:
        call = replace(statement, name=self.name("a procedure"), expressions=tuple(self.listed(self.operand)))
        # The translator overlooks a call in a macro, so a fair process is not fair within that procedure.
        if self._routine and call.name not in self._routine.calls:
            self._routine.calls.append(call.name)
        self.semicolon()
        if self.accept("return"):
            call = replace(call, kind="callReturn")
        elif self.accept("goto"):
            call = self._going(replace(call, kind="callGoto"))
        if call.kind != "call":
            self.semicolon()
        return call

    def _update(self) -> Update:
        at, variable, path = self.here, self.variable("a statement"), self.expression()
        if path and path[0].text not in ("[", "."):
            hint = "; an assignment is written `:=`" if path[0].text == "=" else ""
            raise Malformed(f"expected `:=` after `{variable}`, but found `{path[0].text[:40]}`{hint}", path[0].origin)
        self.expect(*BECOMES)
        return Update(variable, path, self.operand(), at)

    def _macro_call(self) -> Block:
        at, name = self.here, self.name("a statement")
        if name not in self._macros:
            is_procedure = any(each and each.name == name for each in (*self._algorithm.procedures, self._routine))
            hint = f"; write `call {name}(...)`" if is_procedure else suggestion(name, self._macros)
            raise Malformed(f"no macro `{name}` is defined above{hint}", at)
        (parameters, body, depth), arguments = self._macros[name], self.listed(self.operand)
        if len(parameters) != len(arguments):
            raise wrong_count(f"the macro `{name}`", len(parameters), len(arguments), at)
        values = dict(zip(parameters, arguments, strict=True))

        def expanded(statement: Statement) -> Statement:
            statement = replace(with_values(statement, values), macro_call=at)
            self._size += statement.size
            if self._size > MAX_TOKENS:
                raise PastLimit(TOO_MANY_TOKENS, at)
            return statement

        with self._nested(depth):
            block = rewritten(body, expanded)
        self.semicolon()
        return block
