"""What an engine is asked, and how it answers. The portfolio runs each engine's job in a process of its own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol

from verifier.core.model import Model
from verifier.core.results import Result
from verifier.solvers.solver import Budget

NOT_SHORTEST = "it found a counterexample, but cannot tell whether that is the shortest"


class Job(Protocol):
    @property
    def model(self) -> Model: ...

    @property
    def names(self) -> Sequence[str]:
        """The properties to decide. With none, the job is to count the reachable states."""

    @property
    def shortest(self) -> bool: ...

    @property
    def certify(self) -> bool:
        """Whether a `holds` should come with its certificate, if the engine has one to give."""

    @property
    def budget(self) -> Budget: ...

    def is_open(self, name: str) -> bool:
        """False once any engine has decided the property. Cheap enough to ask often."""

    def report(self, result: Result) -> None:
        """A verdict, or `unknown` with the reason if this engine gives up on the property."""

    def report_undefined(self, result: Result) -> None:
        """An `error` that stands unless a violation is found. The property stays open."""

    def report_count(self, states: int) -> None:
        """The exact number of reachable states that are visible and inside the constraint."""

    def report_vacuity(self, warnings: Sequence[str]) -> None:
        """Everything that makes a success vacuous, once that is known in full. Empty if nothing does."""

    def progress(self, text: str) -> None:
        """How far it has got, such as `depth 12` or `1.4e6 states`. Cheap enough to call often."""


# Returns when it can do no more. Raising Unsupported or Undecided gives up on every open property.
Engine = Callable[[Job], None]
