"""Random Promela statements over a few narrow variables, so that a program has few states.

The globals are `f` (a bit), `u` (two bits), `a` (two bits in an array), `w` (wide, but computed from narrow ones) and
perhaps the channel `c`. Each process has `t` (two bits).
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from enum import Enum, auto
from itertools import count
from random import Random
from typing import TypeVar

T = TypeVar("T")


class Feature(Enum):
    """A program has only a few of these, so that they meet in every combination and it stays small."""

    ASSERTS = auto()
    ARITHMETIC = auto()
    UNDEFINED = auto()
    TIMEOUT = auto()
    UNLESS = auto()
    D_STEP = auto()
    ENDLESS = auto()
    PROVIDED = auto()
    ACCEPT = auto()
    PROGRESS = auto()
    REMOTE = auto()
    LAST = auto()
    ENABLED = auto()
    COUNTING = auto()
    EXCLUSIVE = auto()
    PRIORITY = auto()


class Statements:
    def __init__(self, random: Random, features: Collection[Feature], capacity: int | None) -> None:
        self._random, self.features, self.capacity = random, features, capacity
        self.in_process = True  # otherwise what is written is for a claim
        self.is_in_order = False  # whether messages only join the end of a queue and leave its front
        self.other = 0  # the pid that a process may ask about
        self.talkativeness = 3
        self.remote_atoms: list[str] = []
        self._labels = count()

    def pick(self, *choices: T) -> T:
        return self._random.choice(choices)

    def one_in(self, odds: int) -> bool:
        return self._random.randrange(odds) == 0

    def one_of(self, *writers: Callable[[], str]) -> str:
        return self.pick(*writers)()

    def given(self, feature: Feature, *choices: T) -> tuple[T, ...]:
        return choices if feature in self.features else ()

    # Control

    def sequence(self, depth: int, length: int) -> str:
        return "; ".join((self.label() if index else "") + self.statement(depth) for index in range(length))

    def label(self) -> str:
        marks = (*self.given(Feature.ACCEPT, "accept", "accept"), *self.given(Feature.PROGRESS, "progress", "progress"))
        kind = self.pick("", "", "", "end", *marks)
        return kind and f"{kind}{next(self._labels)}: "

    def statement(self, depth: int) -> str:
        return self.compound(depth - 1) if depth and self.one_in(2) else self.simple()

    def simple(self) -> str:
        talk = () if self.capacity is None else (self.communication,) * self.talkativeness
        checks = self.given(Feature.ASSERTS, self.assertion, self.assertion)
        ranks = self.given(Feature.PRIORITY, self.reranking)
        return self.one_of(self.assignment, self.assignment, self.private, self.guard, *talk, *checks, *ranks)

    def priority(self) -> str:
        """For the head of a process, or a `run`."""
        return f" priority {self.pick(1, 2, 2, 3)}" if Feature.PRIORITY in self.features else ""

    def reranking(self) -> str:
        # The pid is always there, since `pan` spoils a priority when it takes back a step that named none.
        pid, priority = self.pick(0, "_pid"), self.pick(1, 2, 3, "u + 1")
        return self.pick(
            f"set_priority({pid}, {priority})", f"_priority = {priority}", f"u = get_priority({self.other})"
        )

    def compound(self, depth: int) -> str:
        def inner() -> str:
            return self.sequence(depth, self.pick(1, 1, 2))

        def atomic() -> str:
            return f"atomic {{ {self.simple()}; {self.label()}{inner()} }}"

        def escape() -> str:
            return f"{{ {self.assignment()}; {self.simple()} }} unless {{ {self.test()}; t = 0 }}"

        def d_step() -> str:
            return f"d_step {{ {self.one_of(self.assignment, self.guard)}; {self.certain()} }}; t = t"

        return self.one_of(
            lambda: f"if :: {inner()} :: {inner()} fi",
            lambda: f"if :: {self.guard()} -> {inner()} :: else -> {self.assignment()} fi",
            atomic,
            atomic,
            lambda: self.pick("%s", "atomic { skip; %s }") % self.counting_loop(),
            *self.given(Feature.UNLESS, escape, escape, escape),
            *self.given(Feature.D_STEP, d_step, d_step, d_step),
            *self.given(Feature.ENDLESS, self.endless_atomic, self.endless_atomic),
        )

    def counting_loop(self) -> str:
        return f"do :: t < {self.pick(2, 'u', 'u')} -> t++; {self.assignment('f', 'a')} :: else -> break od; f = f"

    def endless_atomic(self) -> str:
        """Each lap has one way on, since SPIN would try every path down to its depth limit."""
        lap = self.pick("skip", "f = 1 - f", "t++", "t = 1; t = 0")
        loop = f"do :: {self.atom()} -> {self.label()}{lap} :: else -> break od"
        return f"atomic {{ {self.pick('', f'{self.assignment()}; ')}{loop}; t = t }}"

    def certain(self) -> str:
        """What never blocks, as a d_step needs."""
        return self.one_of(
            self.assignment,
            self.counting_loop,
            lambda: f"if :: {self.guard()} -> {self.assignment()} :: true -> {self.assignment()} fi; t = t",
            *self.given(Feature.ASSERTS, self.assertion),
        )

    # Simple statements

    def guard(self) -> str:
        return "timeout" if Feature.TIMEOUT in self.features and self.one_in(2) else self.test()

    def assertion(self) -> str:
        return f"assert({self.test()} || {self.test()})" if self.one_in(2) else f"assert({self.unlikely(False)})"

    def private(self) -> str:
        return self.pick("t++", "t = 1", "t = 3 - t", "skip", "t < 2", "if :: t = 0 :: t = 1 fi")

    def assignment(self, *targets: str) -> str:
        target = self.pick(*targets or ("u", "u", "f", "f", "t", "a", *self.given(Feature.ARITHMETIC, "w", "w")))
        if target == "a":
            return f"{self.element()} = {self.pick('f', '1', '0')}"
        if target == "w":
            return f"w = {self.arithmetic()}"
        return target + self.one_of(
            lambda: self.pick("++", "--") if target != "f" else " = 1 - f",
            lambda: f" = {self.small()}",
            lambda: f" = {self.pick(0, 1, 1, 2)}",
            *self.given(
                Feature.ARITHMETIC,
                lambda: f" = {self.pick('w', 'w / 2', 'w % 3', 'w >> 1')}",
                lambda: f" = {self.arithmetic()}",
            ),
        )

    def communication(self) -> str:
        return self.one_of(self.send, self.receive)

    def send(self) -> str:
        sign = self.pick("!", "!", "!!") if self.capacity and not self.is_in_order else "!"
        return f"c {sign} {self.small()}, {self.pick('0', '1', 'f')}"

    def receive(self) -> str:
        fields = f"{self.pick('t', 't', 'u', '_', '1', 'eval(t)', 'w')}, {self.pick('_', '_', 'f', '0', '1')}"
        anywhere = "c ? %s" if self.is_in_order else "c ?? %s"
        forms = ("c ? %s", anywhere, "c ? %s", "c ? <%s>") if self.capacity else ("c ? %s",)
        return self.pick(*forms) % fields

    # Expressions

    def small(self) -> str:
        return self.pick("u", "f", "t" if self.in_process else "u", "0", "1", "2")

    def element(self) -> str:
        own = "t" if self.in_process else "u"
        return f"a[{self.pick('0', '1', 'f', f'{own} % 2', *self.given(Feature.UNDEFINED, 'u', own, 'u - 1'))}]"

    def arithmetic(self) -> str:
        left = self.pick("(%s - 2)", "(%s + 254)", "%s", "(%s * 20000)", "(~%s)") % self.pick("u", "f", "t")
        operator = self.pick("+", "-", "*", "/", "%", "&", "|", "^", ">>", "<<")
        right = self.pick("2", "(-2)", "(u + 1)") if operator in "/%" else self.small()
        return f"({left} {operator} {right})"

    def unlikely(self, truth: bool = True) -> str:
        """An atom that is true in few states, or its opposite."""
        subject, value = self.pick(("u", 1), ("u", 2), ("u", 3), ("f", 1), ("a[1]", 1))
        return f"({subject} {'==' if truth else '!='} {value})"

    def atom(self) -> str:
        if (watchers := self.watchers()) and self.one_in(2):
            return f"({self.pick('', '!')}({self.pick(*watchers)}))"
        subjects = ["u", "u", "f", "f", "t" if self.in_process else "u", "a[1]", *self.given(Feature.ARITHMETIC, "w")]
        subjects += () if self.in_process else self.given(Feature.UNDEFINED, "a[u]", "a[u]", "a[u - 1]")
        subject = self.pick(*subjects, "len(c)" if self.capacity else "u")
        return f"({subject} {self.pick('!=', '==', '==', '<=', '>=', '<')} {self.pick(1, 1, 0, 2)})"

    def watchers(self) -> list[str]:
        """Atoms about where the processes are."""
        return [
            *self.given(Feature.REMOTE, *self.remote_atoms),
            *self.given(Feature.LAST, "_last == 0", "_last == 1"),
            *self.given(Feature.ENABLED, f"enabled({self.other})"),
            *self.given(Feature.COUNTING, "_nr_pr == 1", "_nr_pr == 2", "_nr_pr > 2"),
        ]

    def test(self) -> str:
        polls = ("c?[1, 0]", "c??[eval(t), 1]", "nempty(c)", "nfull(c)", "empty(c)") if self.capacity else ()
        return self.one_of(
            self.atom,
            self.atom,
            lambda: f"({self.small()} != {self.element()})",
            lambda: f"({self.atom()} {self.pick('||', '&&')} {self.element()})",
            lambda: self.pick(*polls or (self.atom(),)),
            *self.given(
                Feature.ARITHMETIC, lambda: f"({self.arithmetic()} {self.pick('>=', '!=', '<')} {self.small()})"
            ),
        )
