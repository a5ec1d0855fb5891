"""Tiny random Promela programs of up to three processes.

Half are statements at random. In the others, two processes play out a race or a fine point of the language that
random statements seldom meet, among some noise.
"""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from random import Random
from typing import NamedTuple

from campaign.language import Sample
from campaign.promela_statements import Feature, Statements

FORMULAS = (
    *("[] P", "[] (P || Q)", "!<> P", "<> P", "[] <> P", "<> [] P"),
    *("[] (P -> <> Q)", "P U Q", "[] (P -> [] Q)", "P V Q", "([] P) && ([] Q)", "([] Q) && (<> [] P)"),
)
NEXT_FORMULAS = ("[] (P -> X Q)", "X X P")  # SPIN is built without this operator
CLAIMS = (
    "do :: P -> break :: true od",
    "do :: P -> break :: else od; Q",
    "do :: atomic { P -> assert(Q) } :: true od",
    "do :: P -> break :: true od; accept: do :: Q od",
    "waits: do :: P -> goto accept :: true od; accept: true; goto waits",
    "do :: P od",
    "lap: true; accept: true; goto lap",
    "lap: P; true; accept: true; goto lap",
    "true; P; do :: Q -> break :: true od",
)
# S is a send and R a receive. Two that differ in their digit never match the same message.
TRACES = (
    *("end: do :: S0; R0 od", "end: do :: S0 :: S1 :: R0 od", "S0; end: R0", "do :: S0 :: S1 -> break od"),
    *("end: do :: R0 :: R1; R0 od", "if :: S0; S1 :: S1 fi", "R0"),
    *("end: do :: c!_,_; c?_,_ od", "c!_,_; end: c!_,_; R1"),
)
FAR_VALUES = (2, 3, 5, 9, 30, 70, -1, -20)  # wider ranges cost the engines seconds


class Kind(Enum):
    """What is asked beyond assertions and deadlock. SPIN needs a build for each, so its programs have only one."""

    PLAIN = "plain"
    ACCEPTANCE = "acceptance"
    PROGRESS = "progress"
    LTL = "ltl"
    NEVER = "never"
    TRACE = "trace"


class Scene(NamedTuple):
    """What the two processes do. `outcome` is an atom whose truth hangs on the point of the scene."""

    first: str
    second: str
    outcome: str = "(u == 2)"
    clause: str = ""  # the first one's `provided`


def program(random: Random, for_spin: bool = False) -> Sample:
    return _Writer(random, for_spin).program()


class _Writer(Statements):
    def __init__(self, random: Random, for_spin: bool) -> None:
        super().__init__(random, (), random.choice((None, None, 0, 0, 1, 2)))
        self._for_spin = for_spin
        self._kinds = {self.pick(*Kind, Kind.PLAIN, Kind.LTL)}
        if not for_spin and self.one_in(6):
            self._kinds.add(self.pick(*Kind))
        self._has_claim = not self._kinds <= {Kind.PLAIN, Kind.ACCEPTANCE, Kind.TRACE}
        self._scene = self.pick(*self._scenes()) if self.one_in(2) else None
        if Kind.TRACE in self._kinds:
            # SPIN traces the ends of a queue, even where a message goes into or comes out of its middle.
            self._scene, self.talkativeness, self.is_in_order = None, 10, for_spin
        self.features = self._features(random)

    def _features(self, random: Random) -> set[Feature]:
        optional = [each for each in Feature if each not in (Feature.ASSERTS, Feature.ACCEPT, Feature.PROGRESS)]
        features = set(random.sample(optional, self.pick(0, 1) if self._scene else self.pick(1, 2, 2, 3)))
        if Kind.ACCEPTANCE in self._kinds or (Kind.NEVER in self._kinds and self.one_in(3)):
            features.add(Feature.ACCEPT)
        if Kind.PROGRESS in self._kinds:
            features.add(Feature.PROGRESS)
        if self._for_spin and self._has_claim:  # SPIN counts these against a claim
            features -= {Feature.UNDEFINED}
        else:
            features.add(Feature.ASSERTS)
        if Feature.EXCLUSIVE in features:
            self.capacity = self.capacity or self.pick(0, 1, 1, 2, 2)
        if self._scene in (self._arrival, self._stopped_receiver):
            self.capacity = 0
        elif self._scene in (self._full_channel, self._intruder):
            self.capacity = self.pick(1, 2)
        elif self._scene in (self._preempted, self._woken):
            features.add(Feature.PRIORITY)
        if Kind.TRACE in self._kinds and self._for_spin and self.capacity == 0:  # SPIN traces an offer that is refused
            self._kinds = {Kind.PLAIN}
        elif Kind.TRACE in self._kinds and self.capacity is None:
            self.capacity = self.pick(1, 2)
        if Feature.PRIORITY in features and self.capacity == 0:  # the combination is refused
            if self._scene in (self._arrival, self._stopped_receiver):
                features.remove(Feature.PRIORITY)
            else:
                self.capacity = 1
        if self._for_spin and Feature.PRIORITY in features:
            # `pan` asks whether a higher process is ready by trying its statements, which these two can tell.
            features -= {Feature.ENABLED, Feature.EXCLUSIVE}
        if self._for_spin and self.capacity == 0:  # SPIN refuses the combination
            features -= {Feature.ENABLED}
        return features

    def program(self) -> Sample:
        scene = self._scene() if self._scene else None
        start = 0 if scene else self.pick(0, 0, 1, 3)
        wide = self.pick("short", "int") if scene else self.pick("byte", "short")
        lines = [f"bit f; unsigned u : 2 = {start}; {wide} w; bit a[2];"]
        if self.capacity is not None:
            lines.append(f"chan c = [{self.capacity}] of {{ byte, bit }};")
        lines += self._played(scene) if scene else self._processes()
        self.in_process, self.other = False, 0
        if Kind.LTL in self._kinds:
            formula = self.pick(*FORMULAS, *(() if self._for_spin else NEXT_FORMULAS))
            lines.append(f"ltl wanted {{ {self._filled(formula, scene)} }}")
        if Kind.NEVER in self._kinds:
            lines.append(f"never {{ {self._filled(self.pick(*CLAIMS), scene)} }}")
        if Kind.TRACE in self._kinds:
            lines.append(f"{self.pick('trace', 'notrace')} {{ {self._events()} }}")
        is_fair = not self._kinds <= {Kind.PLAIN, Kind.TRACE} and self.one_in(4)
        self.features = ()
        candidate = self.one_of(lambda: self.unlikely(False), lambda: f"{self.atom()} || {self.atom()}")
        return Sample((("model.pml", "\n".join(lines) + "\n"),), is_fair, candidates=(candidate,))

    def _filled(self, template: str, scene: Scene | None) -> str:
        first = f"({self.pick('', '!')}{scene.outcome})" if scene else self.atom()
        return template.replace("Q", self.atom()).replace("P", first)

    def _events(self) -> str:
        text, message = self.pick(*TRACES), self.pick("%d,_", "_,%d", "%d,0")
        for letter, sign in (("S", "!"), ("R", "?")):
            for digit, value in enumerate(self.pick((0, 1), (1, 0))):
                text = text.replace(f"{letter}{digit}", f"c{sign}{message % value}")
        return text

    # Programs at random

    def _processes(self) -> list[str]:
        shape = self.pick("pair", "pair", "pair", "twins", "started", "restarted", "alone")
        if shape == "alone":
            self.features = set(self.features) - {Feature.ENABLED}
            return [self._process("active proctype A()", 3)]
        if shape == "twins":
            self.features = set(self.features) - {Feature.ENABLED}
            return [self._process("active [2] proctype A()", 1)]
        if shape == "pair":
            self.other = 1
            first = self._process("active proctype A()", 2)
            self.other, self.remote_atoms = 0, ["A[0]@here", "A[0]:t == 1"]
            return [first, self._process("active proctype B()", 2)]
        started = self._process("proctype A(bit k)", 2 if shape == "started" else 1, "t = k; ")
        runs = f"run A({self.pick('u', 'f', '1')}){self.priority()}; "
        if shape == "restarted":
            runs += self.pick("", "timeout; ", "_nr_pr < 3; ") + "run A(0); "
        self.other, self.remote_atoms = 1, ["A[1]@here"]
        return [started, self._process("init", 1, runs)]

    def _process(self, head: str, size: int, start: str = "") -> str:
        is_init, head = head == "init", head + self.priority()
        if not is_init and Feature.PROVIDED in self.features and self.pick(True, True, False):
            head += (
                f" provided ({self.pick('u != 2', 'f == 0', 'a[0] == f', *self.given(Feature.UNDEFINED, 'a[u] == 0'))})"
            )
        label = self.pick("end: ", "", "end: ")
        body = self.one_of(
            lambda: self.sequence(1, size + self.pick(0, 1)),
            lambda: self.sequence(size, size),
            lambda: f"{label}do :: {self.sequence(1, self.pick(1, 2))} od",
            lambda: f"{label}do :: {self.sequence(size - 1, 1)} :: {self.simple()}{self.pick('', '; break')} od",
            lambda: f"again: {self.simple()}; {self.statement(1)}; if :: {self.test()} -> goto again :: else fi",
        )
        return self._wrapped(head, start + body)

    def _wrapped(self, head: str, body: str) -> str:
        reserved = self.pick("", "xr c; ", "xs c; ") if Feature.EXCLUSIVE in self.features else ""
        marks = [*self.given(Feature.REMOTE, "here"), *self.given(Feature.ACCEPT, "accept")]
        marks += self.given(Feature.PROGRESS, "progress")
        missing = "".join(f"; {mark}: t = t" for mark in marks if mark not in body and " A(" in head)
        # With priorities, `pan` leaves a process's last bits out of its states, unless a whole byte follows them.
        padding = "byte unused; " if Feature.PRIORITY in self.features else ""
        return f"{head} {{\n  unsigned t : 2; {padding}{reserved}\n  {body}{missing}\n}}"

    # Scenes

    def _scenes(self) -> list[Callable[[], Scene]]:
        return [
            *(self._glitch, self._stopped, self._stopped_receiver, self._arrival, self._late_timeout),
            *(self._rare_branch, self._rare_branch, self._endless, self._passing_label, self._join),
            *(self._full_channel, self._intruder, self._intruder, self._watched, self._relay),
            *(self._preempted, self._woken),
        ]

    def _played(self, scene: Scene) -> list[str]:
        clause = f" provided ({scene.clause})" if scene.clause else ""
        check = (
            f"; assert(!{scene.outcome})" if Feature.ASSERTS in self.features and self.pick(True, True, False) else ""
        )
        bodies = [scene.first, scene.second + check]
        if self.pick(True, False):
            self.other = self.pick(0, 1)
            bodies[1 - self.other] += f"; {self.statement(self.pick(0, 0, 1))}"
        self.remote_atoms = ["A[0]@here"]
        heads = [f"active proctype A(){self.priority()}{clause}", f"active proctype B(){self.priority()}"]
        return [self._wrapped(head, body) for head, body in zip(heads, bodies, strict=True)]

    def _glitch(self) -> Scene:
        """A value that is there for one step."""
        before = self.pick("f = 1", "t = 1", "f = 1; t++", "atomic { f = 1; t++ }")
        return Scene(f"{before}; u = 2; u = {self.pick(0, 1, 3)}", self.pick("skip", "f == 1", "t = u; u = t"))

    def _watched(self) -> Scene:
        """A process that is seen between two private statements."""
        seen = self.pick("A[0]@here", "A[0]@here", "A[0]:t == 1", "A[0]@here && _last == 0")
        return Scene(
            f"f = 1; t = 1; here: t = 2; {self.pick('u = t', 'end: t == 0')}", self.pick("skip", "f == 1"), f"({seen})"
        )

    def _preempted(self) -> Scene:
        """A process that becomes ready in the middle of the other's atomic sequence or private statements."""
        steps = f"f = 1; {self.pick('t++', 't = 1; t++', 'u = 1')}; u = 2"
        return Scene(
            self.pick("%s", "atomic { %s }", "d_step { %s }; t = t") % steps, self.pick("f == 1", "end: f; f = 0")
        )

    def _woken(self) -> Scene:
        """A process whose priority changes while both are ready."""
        return Scene(f"{self.reranking()}; u = 2", f"set_priority({self.pick(0, 1)}, {self.pick(1, 2, 3)}); f = 1")

    def _relay(self) -> Scene:
        """A value that matters only after it has been copied several times."""
        copies = [f"t = {self.pick(1, 2)} + f", self.private(), "w = t"]
        if self.capacity is None:
            return Scene("; ".join([*copies, "a[0] = 1"]), "a[0]; t = w; skip; u = t")
        return Scene("; ".join([*copies, "c ! w, f"]), "c ? t, a[0]; skip; u = t")

    def _stopped(self) -> Scene:
        """A clause that stops a process just before a private statement."""
        return Scene(f"u = 1; {self.private()}", f"u == 1; f = 1{self.pick('', '', '; f = 0')}", clause="f == 0")

    def _stopped_receiver(self) -> Scene:
        return Scene(f"c ? t, _; {self.private()}", f"c ! {self.pick(0, 1)}, 0; f = 1", clause="f == 0")

    def _arrival(self) -> Scene:
        """A sender that can tell whether the receiver has arrived."""
        offer = self.pick("if :: c ! 1, 0 :: else -> u = 2 fi", "{ u = 2 } unless { c ! 1, 0 }")
        return Scene(f"f = 1; {self.private()}; end: c ? _, _", f"f == 1; {offer}")

    def _late_timeout(self) -> Scene:
        between = self.pick("", "t++; ", f"{self.counting_loop()}; ", "d_step { t++; t++ }; ")
        late = self.pick("if :: timeout -> u = 2 :: else fi", "u = 1 + timeout", "u = 2; timeout; u = 0")
        block = "atomic" if "d_step" in between or "; timeout" in late else self.pick("atomic", "atomic", "d_step")
        return Scene(self.pick("f = 1", "u = 1", "end: f == 1"), f"{block} {{ timeout; {between}{late}; t = t }}")

    def _rare_branch(self) -> Scene:
        """Values that a short sample does not meet, and that lie far apart."""
        near, far, wanted = (self.pick(*FAR_VALUES) for _ in range(3))
        delay = "do :: t < 3 -> t++ :: else -> break od"
        first = f"{delay}; if :: f == 1 -> w = w + {far} :: else -> w = w * 2 fi"
        second = f"if :: w = {near} * (u + 1) :: f = 1 fi; {self.pick('skip', 'f = 1', delay)}"
        return Scene(first, second, f"(w == {self.pick(far, near + far, near * 2, wanted)})")

    def _endless(self) -> Scene:
        """A run whose prefix may already break a property."""
        loop = f"do :: f == 0 -> {self.label()}{self.pick('skip', 't++')} :: else -> break od"
        first = f"u = {self.pick(1, 2)}; {self.label()}atomic {{ {loop}; t = t }}; u = {self.pick(0, 2)}"
        return Scene(first, self.pick("skip", "f = 1", "u == 2; f = 1"))

    def _passing_label(self) -> Scene:
        label = "accept: " if Feature.ACCEPT in self.features else self.label()
        inside = self.pick("u = 0", "u = 1; u = 0", "f == 0; u = 0")
        return Scene(f"do :: atomic {{ u = 2; {label}{inside} }} :: f == 1 -> break od", self.pick("skip", "f = 1"))

    def _join(self) -> Scene:
        """One process waits for the other to be gone."""
        return Scene(f"end: _nr_pr == {self.pick(1, 2)}; u = 2", self.pick("skip", "f = 1", "u = _nr_pr"))

    def _full_channel(self) -> Scene:
        sends = "; ".join(self.send() for _ in range((self.capacity or 0) + 1))
        return Scene(f"{sends}; u = 2", self.pick("skip", "f = 1", f"end: {self.receive()}"))

    def _intruder(self) -> Scene:
        """A process that may try the other's end of a channel."""
        use = self.one_of(self.send, self.receive, self.test, lambda: "u = len(c)")
        attempt = self.pick("end: %s", *["atomic { f = 1; %s; f = 0 }"] * 2, "if :: u == 1 -> %s :: else fi") % use
        return Scene(f"{self.pick('xr', 'xs')} c; {self.send()}; u = {self.pick(0, 1)}", attempt)
