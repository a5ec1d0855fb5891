"""Both syntaxes of PlusCal, with macros expanded on the way."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from verifier.tla.frontend.pluscal.syntax import (
    UNFAIR,
    Algorithm,
    Binding,
    Block,
    Malformed,
    Routine,
    Statement,
    Update,
    rewritten,
    with_values,
)
from verifier.tla.frontend.pluscal.tokens import Expression, Token, expression_of, spelt

_Item = TypeVar("_Item")

_IN = ("\\in", "\N{ELEMENT OF}")
_BECOMES = (":=", "\N{COLON EQUALS}")
_AT_ONCE = ("||", "\N{DOUBLE VERTICAL LINE}")
_QUANTIFIERS = ("\\A", "\\E", "\N{FOR ALL}", "\N{THERE EXISTS}")
_OPENING = ("(", "[", "{", "<<", "\N{MATHEMATICAL LEFT ANGLE BRACKET}")
_CLOSING = (")", "]", "}", ">>", "]_", ">>_", "\N{MATHEMATICAL RIGHT ANGLE BRACKET}")
_KEYWORDS = (
    "do then begin variable variables end else elsif if either or while with call return goto print assert skip "
    "procedure define process fair"
)
_ENDS_EXPRESSION = frozenset([";", *_BECOMES, *_AT_ONCE, *_KEYWORDS.split()])
_ENDS_DECLARATIONS = ("begin", "{", "procedure", "process", "fair", "define", "macro")
_ENDS_BLOCK = ("end", "else", "elsif", "or", "}")
_NO_VALUE = spelt("defaultInitValue")


def parse_algorithm(tokens: Iterable[Token], is_fair: bool) -> Algorithm:
    """The tokens are those after the word `algorithm`. Raises Malformed."""
    return _Parser(list(tokens)).algorithm(is_fair)


class _Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self._tokens = tokens[::-1]
        self._has_braces = self._peek(2) == "{"
        self._macros: dict[str, tuple[list[str], Block]] = {}
        self._routine = Routine()

    def _peek(self, ahead: int = 1) -> str:
        return self._tokens[-ahead].text if ahead <= len(self._tokens) else ""

    def _take(self) -> str:
        if not self._tokens:
            raise Malformed("it ends too early")
        return self._tokens.pop().text

    def _accept(self, *texts: str) -> bool:
        return self._peek() in texts and bool(self._take())

    def _expect(self, *texts: str) -> None:
        if not self._accept(*texts):
            raise Malformed(f"it has `{self._peek()}` in place of `{texts[0]}`")

    def _bracket(self, with_braces: str, otherwise: str = "") -> None:
        for word in (with_braces if self._has_braces else otherwise).split():
            self._expect(word)

    def _listed(self, item: Callable[[], _Item]) -> list[_Item]:
        self._expect("(")
        items: list[_Item] = []
        while not self._accept(")"):
            if items:
                self._expect(",")
            items.append(item())
        return items

    def algorithm(self, is_fair: bool) -> Algorithm:
        algorithm = Algorithm(self._take(), is_fair)
        self._bracket("{")
        algorithm.variables = self._declarations()
        if self._accept("define"):
            self._bracket("{")
            algorithm.definitions = self._expression()
            self._bracket("}", "end define")
            self._accept(";")
        while self._accept("macro"):
            name = self._take()
            self._macros[name] = self._listed(self._take), self._body("macro")
        while self._accept("procedure"):
            self._routine = procedure = Routine(self._take(), self._listed(self._declaration), self._declarations())
            procedure.body = self._body("procedure")
            algorithm.procedures.append(procedure)
        while self._peek() in ("fair", "process"):
            algorithm.processes.append(self._process())
        if algorithm.processes:
            self._bracket("}", "end algorithm")
        else:
            self._routine = main = Routine()
            main.body = self._body("algorithm")
            algorithm.processes.append(main)
        return algorithm

    def _process(self) -> Routine:
        fairness = UNFAIR if not self._accept("fair") else "sf" if self._accept("+") else "wf"
        self._expect("process")
        self._bracket("(")
        identity = self._binding(self._take())
        self._bracket(")")
        self._routine = process = Routine(identity.name, [], self._declarations(), (), identity, fairness)
        process.body = self._body("process")
        return process

    def _declarations(self) -> list[Binding]:
        declared = []
        if self._accept("variable", "variables"):
            while self._peek() not in _ENDS_DECLARATIONS:
                declared.append(self._declaration())
                self._accept(",", ";")
        return declared

    def _declaration(self) -> Binding:
        name = self._take()
        return self._binding(name) if self._peek() in ("=", *_IN) else Binding(name, True, _NO_VALUE)

    def _binding(self, name: str) -> Binding:
        is_equal = self._peek() == "="
        self._expect("=", *_IN)
        return Binding(name, is_equal, self._operand())

    def _operand(self) -> Expression:
        if expression := self._expression():
            return expression
        raise Malformed(f"an expression is missing before `{self._peek()}`")

    def _expression(self) -> Expression:
        tokens: list[Token] = []
        depth, awaits_colon = 0, False
        while text := self._peek():
            may_be_field = text.isalpha() and bool(tokens) and tokens[-1].text in (".", "[", ",")
            is_outside = not depth and (text in (")", "}") or (text == "," and not awaits_colon))
            if is_outside or (text in _ENDS_EXPRESSION and not may_be_field):
                break
            depth += (text in _OPENING) - (text in _CLOSING)
            if not depth and text in (":", *_QUANTIFIERS):
                awaits_colon = text != ":"
            tokens.append(self._tokens.pop())
        return expression_of(tokens)

    def _body(self, of: str) -> Block:
        self._bracket("{", "begin")
        body = self._sequence()
        self._bracket("}", f"end {of}")
        self._accept(";")
        if not body:
            raise Malformed(f"a {of} has no statement")
        return body

    def _sequence(self) -> Block:
        statements: list[Statement] = []
        while self._peek() not in _ENDS_BLOCK:
            statements += self._labelled()
        return tuple(statements)

    def _branch(self) -> Block:
        return self._labelled() if self._has_braces else self._sequence()

    def _labelled(self) -> Block:
        label = ""
        if self._peek(2) == ":":
            label, _ = self._take(), self._take()
            if self._accept("+"):
                self._routine.strong_labels.append(label)
            elif self._accept("-"):
                self._routine.unfair_labels.append(label)
        if self._accept("{"):
            block = self._sequence()
            self._expect("}")
        else:
            block = (
                self._macro_call() if self._peek() in self._macros and self._peek(2) == "(" else (self._statement(),)
            )
        self._accept(";")
        return (replace(block[0], label=label), *block[1:]) if label and block else block

    def _macro_call(self) -> Block:
        (parameters, body), arguments = self._macros[self._take()], self._listed(self._operand)
        if len(parameters) != len(arguments):
            raise Malformed("a macro is given the wrong number of arguments")
        return rewritten(body, partial(with_values, values=dict(zip(parameters, arguments, strict=True))))

    def _statement(self) -> Statement:
        match word := self._take():
            case "if" | "while":
                statement = self._conditional(word)
            case "either":
                branches = [self._branch()]
                while self._accept("or"):
                    branches.append(self._branch())
                statement = Statement(word, blocks=tuple(branches))
            case "with":
                self._bracket("(")
                statement = self._with()
            case "when" | "await" | "print" | "assert":
                return Statement("when" if word == "await" else word, expressions=(self._operand(),))
            case "skip" | "return":
                return Statement(word)
            case "goto":
                return Statement(word, target=self._take().strip('"'))
            case "call":
                return self._call()
            case _:
                updates = [self._update(word)]
                while self._accept(*_AT_ONCE):
                    updates.append(self._update(self._take()))
                return Statement("assignment", updates=tuple(updates))
        self._bracket("", f"end {word}")
        return statement

    def _conditional(self, word: str) -> Statement:
        self._bracket("(")
        test = self._operand()
        self._bracket(")", "then" if word == "if" else "do")
        blocks = [self._branch()]
        if word == "if" and self._accept("elsif"):
            blocks.append((self._conditional(word),))
        elif word == "if":
            blocks.append(self._branch() if self._accept("else") else ())
        return Statement(word, expressions=(test,), blocks=tuple(blocks))

    def _with(self) -> Statement:
        bound = self._binding(self._take())
        self._accept(",", ";")
        body = self._branch() if self._accept(")", "do") else (self._with(),)
        return Statement("with", expressions=(bound.value,), blocks=(body,), name=bound.name, is_equal=bound.is_equal)

    def _call(self) -> Statement:
        call = Statement("call", name=self._take(), expressions=tuple(self._listed(self._operand)))
        if call.name not in self._routine.calls:
            self._routine.calls.append(call.name)
        self._accept(";")
        if self._accept("return"):
            return replace(call, kind="callReturn")
        return replace(call, kind="callGoto", target=self._take().strip('"')) if self._accept("goto") else call

    def _update(self, variable: str) -> Update:
        path = self._expression()
        self._expect(*_BECOMES)
        return Update(variable, path, self._operand())
