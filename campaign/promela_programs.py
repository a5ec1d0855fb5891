"""Tiny random Promela programs.

Wide variables are computed from narrow ones alone, so arithmetic wraps around while the states stay few.
"""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TypeVar

from campaign.language import Sample

T = TypeVar("T")
FORMULAS = ("[] P", "<> P", "[] <> P", "<> [] P", "[] (P -> <> Q)", "P U Q", "[] (P -> [] Q)", "P V Q", "[] (P || Q)")


def program(random: Random, for_spin: bool = False) -> Sample:
    """SPIN needs one build for each kind of property, so its programs have only one kind."""
    return _Writer(random, for_spin).program()


class _Writer:
    def __init__(self, random: Random, for_spin: bool) -> None:
        self._random, self._for_spin = random, for_spin
        self._capacity = self.pick(None, 2, 0, 1, 2, 0, 3)
        self._has_formula = self.pick(True, False)
        self._has_progress = self.one_in(4) and not (for_spin and self._has_formula)
        self._is_spin_claim = for_spin and (self._has_formula or self._has_progress)
        self._is_risky = self.one_in(5) and not self._is_spin_claim
        self._narrow = ["u", "f"]
        self._labels: list[str] = []

    def pick(self, *choices: T) -> T:
        return self._random.choice(choices)

    def one_in(self, count: int) -> bool:
        return self._random.randrange(count) == 0

    def one_of(self, *writers: Callable[[], str]) -> str:
        return self.pick(*writers)()

    def program(self) -> Sample:
        lines = [f"bit f; unsigned u : 2 = {self.pick(0, 1, 3)}; {self.pick('byte', 'short')} w; bit a[2];"]
        if self._capacity is not None:
            lines.append(f"chan c = [{self._capacity}] of {{ byte, bit }};")
        shape = self.pick("pair", "pair", "pair", "twins", "started", "alone")
        if shape == "started":
            lines.append(self.process("proctype A(bit k)"))
            lines.append(self.process("init", f"run A({self.pick('u', 'f', 't', '1')}); "))
        else:
            lines.append(self.process("active [2] proctype A()" if shape == "twins" else "active proctype A()"))
        if shape == "pair":
            lines.append(self.process("active proctype B()"))
        if self._has_formula:
            self._narrow = ["u", "f"]
            formula = self.pick(*FORMULAS).replace("P", self.atom()).replace("Q", self.atom())
            lines.append(f"ltl wanted {{ {formula} }}")
        # `pan -f` can miss a violation on a run that blocks, which `progress` does not count anyway.
        may_be_fair = self._has_progress or (self._has_formula and not self._for_spin)
        return Sample((("model.pml", "\n".join(lines) + "\n"),), may_be_fair and self.one_in(3))

    def process(self, head: str, start: str = "") -> str:
        self._narrow, self._labels = ["u", "f", "t", "k" if "bit k" in head else "t"], []
        if head != "init" and self.one_in(12):
            head += f" provided ({self.pick('u != 2', 'f == 0', 'a[0] == f')})"
        label = self.pick("end: ", "", "end: ")
        body = self.one_of(
            lambda: self.sequence(2),
            lambda: f"{label}do :: {self.sequence(1)} od",
            lambda: f"{label}do :: {self.sequence(1)} :: {self.sequence(0)}{self.pick('', '; break')} od",
            lambda: f"again: {self.assignment()}; {self.sequence(1)}; if :: {self.test()} -> goto again :: else fi",
        )
        return f"{head} {{\n  unsigned t : 2 = {self.pick(0, 1)};\n  {start}{body}\n}}"

    def sequence(self, depth: int, is_atomic: bool = False) -> str:
        steps = [self.statement(depth, is_atomic)]
        for _ in range(self.pick(0, 1, 1, 2) if depth else self.pick(0, 1)):
            steps.append(self.label(is_atomic) + self.statement(depth, is_atomic))
        return "; ".join(steps)

    def label(self, is_atomic: bool) -> str:
        kind = self.pick("", "", "end", "progress" if self._has_progress and not is_atomic else "")
        self._labels.append(kind)
        return kind and f"{kind}{len(self._labels)}: "

    def statement(self, depth: int, is_atomic: bool) -> str:
        if not depth or self.pick(True, False):
            talk = self.assignment if self._capacity is None else self.communication
            return self.one_of(
                self.assignment, self.assignment, talk, talk, lambda: self.guard(is_atomic), self.assertion
            )

        def inner() -> str:
            return self.sequence(depth - 1, is_atomic)

        return self.one_of(
            lambda: f"if :: {inner()} :: {inner()} fi",
            lambda: f"if :: {self.test()} -> {inner()} :: else -> {self.assignment()} fi",
            lambda: f"atomic {{ {self.statement(0, True)}; {self.sequence(depth - 1, True)} }}",
            lambda: f"atomic {{ {self.assignment()}; {self.sequence(depth - 1, True)} }}",
            lambda: f"d_step {{ {self.one_of(self.assignment, self.test)}; {self.certain()} }}; t = t",
            lambda: f"do :: t < {self.pick(2, 3, 'u')} -> t++; {self.assignment('u', 'f')} :: else -> break od; f = f",
            lambda: f"{{ {self.assignment()}; {self.sequence(0, is_atomic)} }} unless {{ {self.test()}; t = 0 }}",
        )

    def certain(self) -> str:
        """What never blocks, as a d_step needs."""
        return self.one_of(
            self.assignment,
            self.assertion,
            lambda: f"if :: {self.test()} -> {self.assignment()} :: true -> {self.assignment()} fi; t = t",
        )

    def guard(self, is_atomic: bool) -> str:
        differs_from_spin = is_atomic and self._is_spin_claim
        return "timeout" if self.one_in(4) and not differs_from_spin else self.test()

    def assertion(self) -> str:
        return self.assignment() if self._is_spin_claim else f"assert({self.test()} || {self.test()})"

    def assignment(self, *targets: str) -> str:
        target = self.pick(*targets or ("u", "t", "f", "w", "a", "t"))
        if target == "a":
            return f"{self.element()} = {self.small()}"
        if target == "w":
            return f"w = {self.arithmetic()}"
        return target + self.one_of(
            lambda: self.pick("++", "--") if target != "f" else " = 1 - f",
            lambda: f" = {self.small()}",
            lambda: f" = {self.small()}",
            lambda: f" = {self.pick('w', 'w / 2', 'w % 3', 'w >> 1')}",
            lambda: f" = {self.arithmetic()}",
        )

    def communication(self) -> str:
        if self.pick(True, False):
            return f"c {self.pick('!', '!!') if self._capacity else '!'} {self.small()}, {self.pick('0', '1', 'f')}"
        fields = f"{self.pick('t', 'u', '_', '1', 'eval(t)', 'w')}, {self.pick('_', 'f', '0', '1')}"
        return self.pick(*("c ? %s", "c ?? %s", "c ? %s", "c ? <%s>")[: 4 if self._capacity else 1]) % (
            fields.replace("_", "0") if self.one_in(4) else fields
        )

    def element(self) -> str:
        return f"a[{self.pick('u', 't', 'u - 1') if self._is_risky else self.pick('0', 'f', 't % 2', '1')}]"

    def small(self) -> str:
        return self.pick(*self._narrow, "0", "1", "2")

    def arithmetic(self) -> str:
        left = self.pick("(%s - 2)", "(%s + 254)", "%s", "(%s * 20000)", "(~%s)") % self.pick(*self._narrow)
        operator = self.pick("+", "-", "*", "/", "%", "&", "|", "^", ">>", "<<")
        right = self.pick("2", "(-2)", "(u + 1)") if operator in "/%" else self.small()
        return f"({left} {operator} {right})"

    def atom(self) -> str:
        subject = self.pick(*self._narrow, "w", "a[1]", "len(c)" if self._capacity else "u")
        return f"({subject} {self.pick('!=', '==', '<=', '>=', '<')} {self.pick(1, 0, 2)})"

    def test(self) -> str:
        return self.one_of(
            self.atom,
            self.atom,
            lambda: f"({self.small()} != {self.element()})",
            lambda: f"({self.arithmetic()} {self.pick('>=', '!=', '<')} {self.small()})",
            lambda: f"({self.atom()} {self.pick('||', '&&')} {self.element()})",
            lambda: self.pick("c?[1, 0]", "c??[eval(t), 1]", "nempty(c)", "nfull(c)") if self._capacity else "f",
        )
