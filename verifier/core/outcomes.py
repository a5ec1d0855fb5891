"""What a sweep established."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import field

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
    others: dict[str, int] = field(default_factory=dict, hash=False)  # its values in the ranges after the first

    @property
    def point(self) -> tuple[int, ...]:
        """Its value in each range."""
        return () if self.size is None else (self.size, *self.others.values())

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
    others: dict[str, int] = field(default_factory=dict, hash=False)  # as in an outcome


@dataclass(frozen=True)
class Sweep:
    parameter: str  # what the sizes are values of
    outcomes: list[Outcome]  # by model, then by size, and then by the other ranges
    interrupted: bool = False

    @property
    def smallest_failures(self) -> list[SmallestFailure]:
        """For each model, and each combination of values in the other ranges."""
        series: dict[object, list[Outcome]] = defaultdict(list)
        for outcome in self.outcomes:
            series[outcome.model, *outcome.others.values()].append(outcome)
        return [failure for outcomes in series.values() for failure in self._smallest_failures(outcomes)]

    @staticmethod
    def _smallest_failures(series: Sequence[Outcome]) -> Iterator[SmallestFailure]:
        by_size = {each.size: each.verdicts for each in series if each.size is not None}
        for name in dict.fromkeys(name for verdicts in by_size.values() for name in verdicts):
            undecided: list[int] = []
            for size, verdicts in by_size.items():
                if verdicts.get(name) in REFUTED:
                    yield SmallestFailure(series[0].model, name, size, tuple(undecided), series[0].others)
                    break
                if verdicts.get(name) is not Verdict.HOLDS:
                    undecided.append(size)

    @property
    def exit_code(self) -> int:
        return min((outcome.exit_code for outcome in self.outcomes), key=_EXIT_CODES_WORST_FIRST.index)
