"""Random PlusCal algorithms with few states, in either syntax. Some break the language's rules, on purpose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random

NAME = "Random"
_OPTIONS = ("wf", "sf", "wfNext", "nof", "termination", "noDoneDisjunct", "labelRoot L", "-wf, noDoneDisjunct")


@dataclass
class _Scope:
    variables: list[str]  # may be assigned
    values: list[str]  # may only be read
    callees: Sequence[tuple[str, int]] = ()  # each with its number of parameters
    is_procedure: bool = False
    is_atomic: bool = False  # within a macro or a `with`
    labels: list[str] = field(default_factory=list)


def random_module(seed: int) -> str:
    return _Writer(Random(f"pluscal {seed}")).module()


class _Writer:
    def __init__(self, random: Random) -> None:
        self._random, self._has_braces = random, random.random() < 0.5
        self._label_rate = random.choice((0, 0.3, 0.3, 0.9, 1))
        self._shares_names = random.random() < 0.3
        self._macros: list[str] = []
        self._numbers = count(1)

    def _chance(self, rate: float) -> bool:
        return self._random.random() < rate

    def _either_syntax(self, with_braces: str, otherwise: str) -> str:
        return with_braces if self._has_braces else otherwise

    def module(self) -> str:
        random, syntax = self._random, self._either_syntax
        options = [*["label"] * self._chance(0.7), *[random.choice(_OPTIONS)] * self._chance(0.4)]
        lines = [
            f"---- MODULE {NAME} ----",
            "EXTENDS Naturals, Sequences, TLC",
            f"\\* PlusCal options ({', '.join(options)})" if options else "",
            f"(* --{'fair ' * self._chance(0.2)}algorithm {NAME} {syntax('{', '')}",
            "variables x = 0, y \\in 0..1; f = [i \\in 0..1 |-> [a |-> i, x |-> 0]], fuel = 2"
            + ", u" * self._chance(0.2)
            + ";",
        ]
        values = ["x", "y"]
        if self._chance(0.5):
            lines += [f"define {syntax('{', '')}", "  Sum == (x + y) % 3", syntax("}", "end define;")]
            values.append("Sum")
        for number in range(random.choice((0, 0, 1, 2))):
            scope = _Scope(["v", "y"], [*values, "e"], is_atomic=True)
            lines += self._routine(f"macro m{number}(v, e)", "macro", self._block(scope, 1))
            self._macros.append(f"m{number}")
        callees = [(f"P{number}", random.randrange(3)) for number in range(random.choice((0, 0, 1, 2)))]
        for name, arity in callees:
            own = [self._local(stem, name) for stem in ("p", "q", "k")]
            parameters = ", ".join(f"{each} = 0" if self._chance(0.5) else each for each in own[:arity])
            scope = _Scope(["x", "y", *own[:arity], own[2]], values, callees, is_procedure=True)
            head = f"procedure {name}({parameters}) variable {own[2]} = {random.choice(('1', 'x', 'y'))};"
            ending = [f"{self._label(scope)}return;"] * self._chance(0.95)
            lines += self._routine(head, "procedure", [*self._block(scope, 2), *ending])
        if self._chance(0.35):
            body = self._body(_Scope(["x", "y"], values, callees))
            lines += [syntax("{", "begin"), *body, syntax("} } *)", "end algorithm *)")]
        else:
            for number in range(random.choice((1, 1, 2))):
                lines += self._process(number, values, callees)
            lines.append(syntax("} *)", "end algorithm; *)"))
        return "\n".join([*lines, "Safe == x + y < 4", "Live == []<>(x # 1)", "====", ""])

    def _local(self, stem: str, owner: str) -> str:
        return stem if self._shares_names else f"{stem}{owner}"

    def _routine(self, head: str, kind: str, body: Sequence[str]) -> list[str]:
        return [head + self._either_syntax(" {", " begin"), *body, self._either_syntax("}", f"end {kind};")]

    def _process(self, number: int, values: list[str], callees: Sequence[tuple[str, int]]) -> list[str]:
        random, name, is_set = self._random, f"Q{number}", self._chance(0.5)
        members = ("{3 + 1}", "4..5")[self._chance(0.5)] if number else "0..1"
        identity = f"{name} \\in {members}" if is_set else f"{name} = {random.choice(('7', '7 + 1')) if number else 2}"
        own = self._local("k", name)
        head = f"{random.choice(('', 'fair ', 'fair ', 'fair+ '))}process ({identity})"
        if not self._has_braces:
            head = head.replace("(", "").replace(")", "")
        start = random.choice(("= 0", "= x", "\\in {0, 2}", "= self % 2" if is_set else "= 1"))
        scope = _Scope(["x", "y", own], [*values, *["(self % 3)"] * is_set], callees)
        return self._routine(f"{head} variable {own} {start};", "process", self._body(scope))

    def _body(self, scope: _Scope) -> list[str]:
        if self._chance(0.25):
            return self._loop(self._label(scope), "TRUE", self._block(scope, 1))
        return self._block(scope, 2)

    def _label(self, scope: _Scope) -> str:
        if not self._chance(self._label_rate * (0.01 if scope.is_atomic else 1)):
            return ""
        scope.labels.append(f"a{len(scope.labels) if self._shares_names else next(self._numbers)}")
        return f"{scope.labels[-1]}:{self._random.choice('+-      ').strip()} "

    def _value(self, scope: _Scope) -> str:
        first, second = self._random.choices([*scope.variables, *scope.values, "1", "2"], k=2)
        forms = (first, f"({first} + {second}) % 3", f"f[{first} % 2].x", f"IF {first} > 0 THEN 0 ELSE {second}")
        return self._random.choice(forms)

    def _test(self, scope: _Scope, start: str) -> str:
        """After `start`, which has a part in the alignment."""
        first, second, third = self._random.choices([*scope.variables, *scope.values], k=3)
        if self._chance(0.7):
            return start + self._random.choice(
                (f"{first} < 2", f"{first} # {second}", f"\\E i, j \\in 0..1 : i + j = {first}")
            )
        margin = " " * len(start)
        inner = " " * len(f"\\/ {first} = 0 /\\ ")
        return f"{start}\\/ {first} = 0 /\\ \\/ {second} > 0\n{margin}{inner}\\/ {third} < 1\n{margin}\\/ {third} > 0"

    def _block(self, scope: _Scope, depth: int) -> list[str]:
        statements = [self._statement(scope, depth) for _ in range(self._random.randint(1, 3))]
        return ["  " + line for statement in statements for part in statement for line in part.split("\n")]

    def _loop(self, label: str, test: str, body: Sequence[str]) -> list[str]:
        return [label + self._either_syntax(f"while ({test}) {{", f"while {test} do"), *body, self._end("while")]

    def _end(self, word: str) -> str:
        return self._either_syntax("};", f"end {word};")

    def _statement(self, scope: _Scope, depth: int) -> list[str]:
        random, label = self._random, self._label(scope)
        variable, other = random.sample(scope.variables, 2)
        if depth and self._chance(0.45):
            return self._compound(scope, depth - 1, label)
        if scope.callees and self._chance(0.05 if scope.is_atomic else 0.3):
            return self._call(scope, label)
        simple = [
            *[f"{variable} := {self._value(scope)}"] * 4,
            f"{variable} := {self._value(scope)} || {other} := {self._value(scope)}",
            f"f[{variable} % 2].x := {self._value(scope)}",
            f"f[0].x := f[1].x || f[1] := [a |-> 1, x |-> {variable}]",
            *(f"{name}({random.choice((variable, 'f[0].x'))}, {self._value(scope)})" for name in self._macros),
            *["skip", f"assert {variable} < {random.choice((2, 3, 3, 3))}"],
            *[f"goto {random.choice([*scope.labels, 'Done'])}"] * (not scope.is_atomic or self._chance(0.1)),
            *["return"] * (scope.is_procedure and not scope.is_atomic),
        ]
        text = self._test(scope, f"{label}await ") if self._chance(0.08) else label + random.choice(simple)
        return [text + ";" * self._chance(0.995)]

    def _call(self, scope: _Scope, label: str) -> list[str]:
        name, arity = self._random.choice(scope.callees)
        call = f"call {name}({', '.join(self._value(scope) for _ in range(arity + self._chance(0.01)))});"
        ways = ["", "", *[" return;"] * 2 * scope.is_procedure]
        if not self._shares_names:
            ways.append(f" goto {self._random.choice([*scope.labels, 'Done'])};")
        call += self._random.choice(ways)
        if not scope.is_procedure:
            return [label + call]
        head = self._either_syntax("if (fuel > 0) {", "if fuel > 0 then")  # this bounds the recursion
        return [f"{label}{head} fuel := fuel - 1; {call} {self._end('if')}"]

    def _compound(self, scope: _Scope, depth: int, label: str) -> list[str]:
        syntax, kinds = self._either_syntax, ["if", "if", "either", "with", *["while"] * (not scope.is_atomic)]
        match kind := self._random.choice(kinds):
            case "while":
                return self._loop(label, f"{self._random.choice(scope.variables)} < 2", self._block(scope, depth))
            case "either":
                lines = [label + syntax("either {", "either"), *self._block(scope, depth)]
                for _ in range(self._random.randint(1, 2)):
                    lines += [syntax("} or {", "or"), *self._block(scope, depth)]
            case "with":
                first, second = (f"w{next(self._numbers)}" for _ in range(2))
                bound = f"{first} \\in 0..1{self._random.choice(',;')} {second} = {self._value(scope)}"
                inner = _Scope(scope.variables, [*scope.values, first, second], scope.callees, scope.is_procedure, True)
                body = self._statement(inner, depth) if self._chance(0.8) else self._block(inner, depth)
                lines = [label + syntax(f"with ({bound}) {{", f"with {bound} do"), *body]
            case _:
                lines = [self._test(scope, label + syntax("if (", "if ")) + syntax(") {", " then")]
                lines += self._block(scope, depth)
                if self._chance(0.2):
                    lines += [self._test(scope, syntax("} else if (", "elsif ")) + syntax(") {", " then")]
                    lines += self._block(scope, depth)
                if self._chance(0.5):
                    lines += [syntax("} else {", "else"), *self._block(scope, depth)]
        return [*lines, self._end(kind)]
