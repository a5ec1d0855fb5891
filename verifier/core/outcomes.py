"""What a sweep established."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.core.errors import LocatedError
from verifier.core.records import dataclass
from verifier.core.results import REFUTED, Report, Verdict

_EXIT_CODES_WORST_FIRST = (4, 1, 2, 3, 0)


@dataclass(frozen=True)
class Outcome:
    """The outcome of checking one model at one size."""

    model: str  # as the caller named it
    size: int | None
    report: Report | None = None  # None if there is a problem, or if the job stopped before the model was read
    stopped: str = ""  # why the job did not finish
    problem: Exception | None = None  # bad input, or a fault of ours

    @property
    def verdicts(self) -> dict[str, Verdict]:
        return {str(result.name): result.verdict for result in self.report.results} if self.report else {}

    @property
    def exit_code(self) -> int:
        if self.problem:
            return 2 if isinstance(self.problem, LocatedError) else 4
        return self.report.exit_code if self.report else 3


@dataclass(frozen=True)
class SmallestFailure:
    model: str
    property: str
    size: int
    undecided: tuple[int, ...]  # smaller sizes of the sweep, at which the property may fail too


@dataclass(frozen=True)
class Sweep:
    parameter: str  # what the sizes are values of
    outcomes: list[Outcome]  # by model, and then by size
    interrupted: bool = False

    @property
    def smallest_failures(self) -> list[SmallestFailure]:
        models = dict.fromkeys(outcome.model for outcome in self.outcomes)
        return [failure for model in models for failure in self._smallest_failures(model)]

    def _smallest_failures(self, model: str) -> Iterator[SmallestFailure]:
        by_size = {each.size: each.verdicts for each in self.outcomes if each.model == model and each.size is not None}
        for name in dict.fromkeys(name for verdicts in by_size.values() for name in verdicts):
            undecided: list[int] = []
            for size, verdicts in by_size.items():
                if verdicts.get(name) in REFUTED:
                    yield SmallestFailure(model, name, size, tuple(undecided))
                    break
                if verdicts.get(name) is not Verdict.HOLDS:
                    undecided.append(size)

    @property
    def exit_code(self) -> int:
        return min((outcome.exit_code for outcome in self.outcomes), key=_EXIT_CODES_WORST_FIRST.index)
