"""What an engine is asked, and how it answers.

An engine is a function of a job. It returns when it can do no more, and gives up on every open property by raising
Unsupported or Undecided.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field, replace
from typing import TYPE_CHECKING

from verifier.core.errors import Unsupported
from verifier.core.limits import Budget
from verifier.core.model import Compiled, History, Model, Purpose
from verifier.core.records import dataclass
from verifier.core.results import Name, Result, Verdict
from verifier.core.system import Run
from verifier.proof.grounds import run_text

if TYPE_CHECKING:
    from verifier.engines.checkpoints.folder import Checkpoints

NOT_SHORTEST = "it found a counterexample, but cannot tell whether that is the shortest"


@dataclass
class Job:
    """A plain job keeps the engine's answers. In a race it is a `Link`, which sends them out of the worker."""

    model: Model
    names: Sequence[Name]  # the properties to decide; with none, the job is to count the reachable states
    budget: Budget = field(default_factory=Budget)
    shortest: bool = False
    certify: bool = False  # a `holds` should come with its certificate, if the engine has one to give
    most_cores: int = 1
    shared: Compiled | Unsupported | None = None  # what compiling for `purpose` gave, if that was done beforehand
    checkpoints: Checkpoints | None = None  # where a long search may save itself, and an earlier one may have
    results: dict[Name, Result] = field(default_factory=dict)
    undefined: dict[Name, Result] = field(default_factory=dict)
    states: int | None = None
    warnings: list[str] | None = None
    coverage: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def purpose(self) -> Purpose:
        return Purpose(self.names, exact=not self.names, shortest=self.shortest)

    def compiled(self) -> Compiled:
        """The model compiled for `purpose`, which in a race is done once for all the engines."""
        if isinstance(self.shared, Unsupported):
            raise self.shared
        return self.shared or compiled_for(self.model, self.purpose, self.budget)

    def is_open(self, name: Name) -> bool:
        """False once any engine has decided the property. Cheap enough to ask often."""
        return name not in self.results or self.results[name].verdict is Verdict.BOUNDED

    def report(self, result: Result) -> None:
        """Reports a verdict, a finished depth, or `unknown` with the reason if the engine gives up on the property."""
        assert self.is_open(result.name)
        self.results[result.name] = result

    def announce_proof(self) -> None:
        """Says that a `holds` lacks only its confrontation with the interpreter."""

    def report_undefined(self, result: Result) -> None:
        """Reports an `error` that stands unless a violation is found. The property stays open."""
        assert self.is_open(result.name)
        self.undefined.setdefault(result.name, result)

    def report_count(self, states: int) -> None:
        """Reports the exact number of reachable states that are visible and inside the constraint."""
        self.states = states

    def report_vacuity(self, warnings: Sequence[str]) -> None:
        """Reports everything that makes a success vacuous, once that is known in full. The list may be empty."""
        self.warnings = list(warnings)

    def report_coverage(self, counts: dict[str, int]) -> None:
        """Reports how often a complete search took each action or line."""
        self.coverage = counts

    def note(self, text: str, is_urgent: bool = False) -> None:
        """Adds a note to the report. An urgent one is shown at once, and reported only if something stays undecided.

        To keep an urgent note in any case, add it again as a plain one.
        """
        self.notes.append(text)

    def cores(self) -> int:
        """How many threads the engine may run just now."""
        return self.most_cores

    def promise(self, seconds: float) -> None:
        """Says how much processor time the engine still expects to need, which may be infinite."""

    def progress(self, text: str) -> None:
        """Says how far the engine has got, such as `depth 12` or `1.4e6 states`. Cheap enough to call often."""

    def expect_checkpoint(self, seconds: float) -> None:
        """Says that the engine would write a checkpoint in this time if it were asked to stop. 0 takes that back."""

    def is_asked_to_stop(self) -> bool:
        return False

    def announce_checkpoint(self, is_under_way: bool = True) -> None:
        """Says that one is being written, which is worth waiting for."""


def compiled_for(model: Model, purpose: Purpose, budget: Budget) -> Compiled:
    with budget.statistics.phase("compiling"):
        compiled = model.compile(replace(purpose, tunings=budget.tunings))
    compiled.history = History(purpose)
    return compiled


def widened(compiled: Compiled, overflow: Run, budget: Budget) -> Compiled:
    budget.statistics.count("widenings")
    with budget.statistics.phase("compiling"):
        wider = compiled.widened(overflow)
    if history := compiled.history:
        wider.history = History(history.purpose, (*history.widenings, run_text(overflow, compiled.system)))
    return wider
