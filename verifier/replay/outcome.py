"""What a replay established. Plain data, which can pass between processes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field
from enum import StrEnum

from verifier.core.differences import Edit, edits
from verifier.core.records import dataclass
from verifier.core.results import Report, Shown, StepDescription, Trace


class Outcome(StrEnum):
    FOLLOWS = "follows"
    LEAVES = "leaves"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Difference:
    place: str
    model: str
    trace: str
    edits: tuple[Edit, ...] = field(default=(), compare=False)  # from the model's value to the trace's

    @classmethod
    def between(cls, place: str, model: Shown, trace: Shown) -> Difference:
        return cls(place, model.text, trace.text, tuple(edits(place, model, trace)))


@dataclass(frozen=True)
class Departure:
    state: int  # the first of the trace's states that the model cannot go to; it is the loop's start if `closes_loop`
    closes_loop: bool
    action: str  # by which the trace claims to get there, if it says
    changes: Sequence[Difference]  # between the last state that matched and that one
    nearest: StepDescription | None  # the model's step that comes closest; None if it has none
    differences: Sequence[Difference]  # between the state after that step, or the nearest initial state, and that one


@dataclass(frozen=True)
class Replayed:
    report: Report  # a result for each property that fails on the way, and one for the trace unless it follows
    file: str
    outcome: Outcome
    trace: Trace = field(default_factory=lambda: Trace(()))  # the run that fits, as far as there is one
    departure: Departure | None = None
    checked: Sequence[str] = ()  # the properties that do not fail on this run, which proves nothing
    unchecked: Mapping[str, str] = field(default_factory=dict)  # those that it cannot decide, each with the reason

    @property
    def exit_code(self) -> int:
        return self.report.exit_code
