"""What was established. Plain data, which can pass between processes."""

from __future__ import annotations

from dataclasses import field, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from verifier.core.records import dataclass
from verifier.core.script import Script
from verifier.core.source import Location, Source


class Verdict(StrEnum):
    HOLDS = "holds"
    BOUNDED = "bounded"
    VIOLATED = "violated"
    ERROR = "error"
    NOT_INDUCTIVE = "not-inductive"
    UNKNOWN = "unknown"


REFUTED = (Verdict.VIOLATED, Verdict.ERROR)


class Status(StrEnum):
    PROVED = "proved"
    FAILED = "failed"
    UNKNOWN = "unknown"


class ObligationKind(StrEnum):
    INIT = "init"
    STEP = "step"
    IMPLIES = "implies"
    FAIRNESS = "fairness"


@dataclass(frozen=True)
class Part:
    """Some conjuncts of a specification, as a property of their own. The specification holds if all its parts do."""

    whole: str  # the name of the specification
    kind: ObligationKind
    text: str  # the part's name in a report
    places: tuple[int, ...]  # the indices of the part's conjuncts among those of the specification
    actions: tuple[str, ...] = ()  # for steps: all of the model's actions
    only: str = ""  # the one action whose steps it speaks of, if not all

    def __str__(self) -> str:
        return self.text

    @property
    def by_action(self) -> dict[str, Part]:
        return {action: replace(self, actions=(), only=action) for action in self.actions}


# What an engine is asked about: the name or the text of a property, or a part of one. Users never get a part.
Name = str | Part


def described(name: Name) -> str:
    """The name as a note shows it. A part is named by its specification and its kind."""
    return f"{name.whole} ({name.kind})" if isinstance(name, Part) else name


def whole_of(name: Name) -> str:
    return name.whole if isinstance(name, Part) else name


class PremiseKind(StrEnum):
    CONFIGURATION = "configuration"
    SPECIFICATION = "specification"
    OVERRIDE = "override"
    OPTION = "option"
    INPUT = "input"  # a file or an environment variable that the model reads


@dataclass(frozen=True)
class Premise:
    """A choice that every verdict of a report rests on, beside the parameters and the restrictions."""

    kind: PremiseKind
    text: str

    def __str__(self) -> str:
        return f"{self.kind.capitalize()}: {self.text}"

    @property
    def json(self) -> dict[str, str]:
        return {"kind": self.kind.value, "text": self.text}


class Shape(StrEnum):
    ATOM = "atom"
    SET = "set"
    SEQUENCE = "sequence"
    RECORD = "record"
    FUNCTION = "function"
    ARRAY = "array"
    CHANNEL = "channel"
    PROCESS = "process"  # where a process stands, which is no variable


@dataclass(frozen=True)
class Shown:
    """A value in the model's own syntax, and in ITF's JSON form (with small integers as plain numbers)."""

    text: str
    json: Any
    # Its structure, by which two values are compared. The text has the keys' and parts' texts in this order.
    shape: Shape = field(default=Shape.ATOM, compare=False, repr=False)
    parts: tuple[Shown, ...] = field(default=(), compare=False, repr=False)
    keys: tuple[Shown, ...] = field(default=(), compare=False, repr=False)  # of a record or a function


@dataclass(frozen=True)
class Change:
    variable: str
    place: str  # the variable, or the part of it that changed, such as `color[2]`
    before: str
    after: str


@dataclass(frozen=True)
class Actor:
    """A process."""

    name: str
    pid: int

    def __str__(self) -> str:
        return f"{self.name}({self.pid})"


@dataclass(frozen=True)
class Message:
    """A message on a channel. The sender or the receiver is None if that end is a buffer. A rendezvous has both."""

    channel: str
    fields: tuple[str, ...]
    sender: Actor | None
    receiver: Actor | None
    stays: bool = False  # it is read, but left in the buffer
    is_discarded: bool = False  # it is taken, and none of its fields is stored or matched


@dataclass(frozen=True)
class StepDescription:
    action: str  # with its arguments, such as `PassToken(2)`
    location: Location | None = None
    details: tuple[str, ...] = ()  # such as `with j = 0`
    # These fields are for a language with processes. The details say the same in words.
    actor: Actor | None = None
    message: Message | None = None
    started: Actor | None = None
    output: str = ""  # what a model of either language prints during the step, line breaks included
    callers: tuple[Location, ...] = ()  # for a statement of an inline, where it was called, the innermost call first


@dataclass(frozen=True)
class TraceState:
    step: StepDescription | None  # how it was reached; None for the first
    values: dict[str, Shown]
    changes: tuple[Change, ...] = ()
    abstract: dict[str, Shown] = field(default_factory=dict)  # what a refinement maps it to
    alias: TraceState | None = None  # the values and changes that the model wants people to see in their place


@dataclass(frozen=True)
class Trace:
    states: tuple[TraceState, ...]
    loop: int | None = None  # the index that the last state steps back to
    loop_step: StepDescription | None = None
    broken: str = ""  # the name of the goal that fails, or what was undefined
    broken_at: Location | None = None
    remarks: tuple[str, ...] = ()  # about its end, such as where each process is stuck
    instance: dict[str, str] = field(default_factory=dict, hash=False)  # the values of the open constants
    # For a counterexample to induction: the first state's entries that matter, with their values, and how many do not.
    essentials: tuple[tuple[str, str], ...] = ()
    left_out: int = 0
    output: str = ""  # what the model prints before its first step
    skipped: int = 0  # the steps before its first state. Only a postcondition's run, which is no evidence, skips any
    loop_changes: tuple[Change, ...] = ()  # those of `loop_step` as people see them, so an alias's if there is one

    def closed(self, loop: int) -> Trace:
        """The lasso that this run is, given that its last state is the one at this index again."""
        *states, again = self.states
        changes = (again.alias or again).changes
        return replace(self, states=tuple(states), loop=loop, loop_step=again.step, loop_changes=changes)

    @cached_property
    def steps(self) -> list[StepDescription | None]:
        """Step n leads to state n, and a lasso has one more step, which closes its loop."""
        return [*(state.step for state in self.states), *([self.loop_step] if self.loop is not None else [])]

    @property
    def has_processes(self) -> bool:
        return any(step and step.actor for step in self.steps)

    def state_after(self, step: int) -> TraceState:
        return self.states[step if step < len(self.states) else self.loop or 0]

    @property
    def displayed(self) -> Trace:
        """The trace as people see it."""
        if not any(state.alias for state in self.states):
            return self
        states = (replace(x, values=x.alias.values, changes=x.alias.changes) if x.alias else x for x in self.states)
        return replace(self, states=tuple(states))


@dataclass(frozen=True)
class Obligation:
    name: str
    kind: ObligationKind
    status: Status
    action: str = ""
    conjunct: str = ""
    seconds: float = 0.0
    reason: str = ""
    counterexample: Trace | None = None
    formula: str = ""  # what it states, for a reader, such as `Inv /\ PassToken => Inv'`
    action_at: Location | None = None
    conjunct_at: Location | None = None
    subject: Name = ""  # the property or invariant that it is about as a whole, if there is one
    step_at: tuple[Location, ...] = ()  # Init or the action in full, where `action_at` is not that
    claim_at: tuple[Location, ...] = ()  # the definitions that make up `subject`
    solver: str = ""  # what decided it
    uses: tuple[str, ...] | None = None  # the invariant's lemmas that its proof needs beside its own, if that is known
    # These fields are set only where certificates were asked for.
    query: Script | str = field(default="", repr=False)  # SMT-LIB that is unsatisfiable if the obligation is true
    file: str = ""  # where the query is saved, relative to the report's folder, if it is part of a certificate
    symbol: str = ""  # its name in that file, if the file has others too

    @property
    def script(self) -> str:
        """The query as a text that stands alone."""
        return str(self.query)

    @property
    def place(self) -> str:
        return f"{self.file}#{self.symbol}" if self.symbol else self.file


@dataclass(frozen=True)
class Ground:
    """How some obligations of a certificate follow from the model, so that they can be derived again."""

    rule: str
    claim: Name | None  # what they prove, unless that is the stated invariant itself
    facts: dict[str, Any] = field(hash=False)  # JSON, in which a Reference stands for a witness's place


@dataclass(frozen=True)
class Result:
    name: Name
    verdict: Verdict
    engine: str
    seconds: float = 0.0
    k: int | None = None
    depth: int | None = None
    reason: str = ""
    trace: Trace | None = None  # for `not-inductive`, the counterexample to induction
    obligations: tuple[Obligation, ...] = ()
    inferred_types: tuple[str, ...] = ()
    restricted_by: tuple[str, ...] = ()
    # The next four fields are set only where constants are left open.
    built_in: tuple[str, ...] = ()  # conjuncts that the encoding's sorts stand for, proved with the invariant
    suspects: tuple[dict[str, int], ...] = field(default=(), hash=False)  # sizes at which an obligation seems false
    instance: dict[str, str] = field(default_factory=dict, hash=False)  # the constants' values in the counterexample
    is_hasty: bool = False  # a stated invariant was given up for lack of time, so a longer attempt may succeed
    invariant: str = ""  # the inductive invariant that was found, in the model's own language
    rank: str = ""  # by which liveness was proved
    lemmas: tuple[str, ...] = ()  # what an inference that failed has proved, as an inductive invariant
    suggestions: tuple[str, ...] = ()  # lemmas that are proved to make a candidate inductive
    # The next four are for the candidate of `induct`.
    conjuncts: tuple[str, ...] = ()  # its lemmas, which are the conjuncts that are more than types
    unused: tuple[str, ...] = ()
    diagnosis: str = ""  # whether one that is not inductive is false or weak
    run: Trace | None = None  # from an initial state, if it is false
    inherited_from: str = ""  # the proof for every size that gave this verdict at one size
    checked_by: str = ""  # what confirmed the verdict by another route
    is_on_trust: bool = False  # it rests on a reduction that is not proved, so a counterexample overrules it
    # These are for `holds`, where certificates were asked for. A certificate is partial if `uncertified` is set.
    certificate: tuple[Obligation, ...] = ()  # all that it rests on, those of a lemma included
    grounds: tuple[Ground, ...] = ()
    uncertified: str = ""  # why it has no certificate, or what its certificate leaves out
    assumptions: tuple[str, ...] = ()  # what its certificate takes for granted, beyond the translation of the model
    is_exhaustive: bool = False  # it is `bounded`, and would be at every depth

    @property
    def covers_every_run(self) -> bool:
        return self.verdict is Verdict.HOLDS or self.is_exhaustive


@dataclass(frozen=True)
class Report:
    model: str
    parameters: dict[str, str]
    results: list[Result]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # what makes a success vacuous
    interrupted: bool = False  # by Ctrl-C or a signal, so a caller should not start anything more
    sources: tuple[Source, ...] = ()  # the files that were read, where certificates were asked for
    origin: dict[str, Any] = field(default_factory=dict)  # with those, how the model was loaded, as JSON
    premises: tuple[Premise, ...] = ()
    restricted_by: tuple[str, ...] = ()  # as in each of its results
    coverage: dict[str, int] = field(default_factory=dict)  # how often a complete search took each action or line

    @property
    def exit_code(self) -> int:
        verdicts = {result.verdict for result in self.results}
        if verdicts.intersection(REFUTED):
            return 1
        return 3 if verdicts & {Verdict.NOT_INDUCTIVE, Verdict.UNKNOWN} else 0


@dataclass(frozen=True)
class Count:
    """The number of a model's reachable states."""

    model: str
    parameters: dict[str, str]
    states: int | None  # None if no engine finished
    engine: str = ""
    seconds: float = 0.0
    reason: str = ""  # why no engine finished
    restricted_by: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    interrupted: bool = False
    premises: tuple[Premise, ...] = ()
    coverage: dict[str, int] = field(default_factory=dict)  # as in a report

    @property
    def exit_code(self) -> int:
        return 3 if self.states is None else 0


class Tying(StrEnum):
    TIED = "tied"
    UNTIED = "untied"
    DIFFERS = "differs"


class Tie(NamedTuple):
    """Whether a saved verdict's obligations are those that the model gives."""

    state: Tying
    reason: str = ""
    fresh: tuple[Obligation, ...] = ()  # derived again and not among the saved ones, so they have to be decided too
    assumptions: tuple[str, ...] = ()  # of what was derived again


@dataclass(frozen=True)
class Recheck:
    """What another look at saved certificates found."""

    model: str
    parameters: dict[str, str]
    solver: str
    obligations: list[Obligation]
    verdicts: list[Result]  # as they were saved, each with those of `obligations` that are its certificate
    problems: list[str]  # what is wrong with the index, the set of files, the reports beside them or the sources
    warnings: list[str]  # such as that a source is gone
    interrupted: bool = False
    premises: tuple[Premise, ...] = ()
    ties: list[Tie] | None = None  # one for each verdict, if a model was given
    sources: tuple[str, ...] = ()  # the files of that model

    @property
    def exit_code(self) -> int:
        statuses, ties = {obligation.status for obligation in self.obligations}, self.ties or []
        if self.problems or Status.FAILED in statuses or any(tie.state is Tying.DIFFERS for tie in ties):
            return 1
        claimed = (
            tie for tie, x in zip(ties, self.verdicts, strict=False) if x.verdict is Verdict.HOLDS or x.certificate
        )
        return 0 if statuses == {Status.PROVED} and all(tie.state is Tying.TIED for tie in claimed) else 3


@dataclass(frozen=True)
class Progress:
    seconds: float
    waiting: dict[str, dict[str, str]]  # for each open property, how far each engine that is working on it has got


@dataclass(frozen=True)
class Notice:
    """A note that should not wait for the report."""

    text: str


Event = Result | Progress | Notice
