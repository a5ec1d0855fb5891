"""Holds the search in machine code to the reference and to explicit search, neither of which reduces anything."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator, Sequence
from math import inf

from campaign import engines
from campaign.comparison import verdict_of
from campaign.language import Case
from campaign.reference import Reference
from verifier.core.model import State
from verifier.core.results import Name, Verdict
from verifier.engines.job import Job

ENGINE = "enumeration"
_MANY_SAMPLES = 40
_PROVED = re.compile(r"searched ([\d,]+) states .* proved sound here")
FLOORS = {ENGINE: 0.99, "native": 0.9}  # `native` is the share of defined models that never need the interpreter


class Comparison:
    def __init__(self, case: Case, further: Sequence[str] = ()) -> None:
        """`further` are invariants to ask about beside the model's properties."""
        self.case, self.model = case, case.load()
        self.reference = reference = Reference(self.model.machine())
        self._explicit: dict[tuple[Name, ...], Job] = {}
        self._nearest = {name: reference.nearest(name) for name in (*self.model.property_names, *further)}
        self.wanted = {name: verdict_of(nearest) for name, nearest in self._nearest.items()}
        for name in filter(reference.is_temporal, self.model.property_names):
            found = self._by_explicit_search(self.model.property_names).results.get(name)
            self.wanted[name] = found.verdict if found else Verdict.UNKNOWN
        case.tally.update(f"reference {verdict}" for verdict in self.wanted.values())
        self.holding = [name for name, verdict in self.wanted.items() if verdict is Verdict.HOLDS]
        self.problems: list[str] = []
        self._notes: list[str] = []

    def disagreements(self) -> list[str]:
        """The properties together, and then each alone, since a search reduces as much as all of them allow."""
        names = list(self.wanted)
        self.search(names)
        for name in names if len(names) > 1 else ():
            self.search([name])
        if self.holding:  # few wrong steps change a verdict
            engines.finished(ENGINE, self.model, self.holding, False, self._with_many_samples())
        return self.problems

    def _with_many_samples(self) -> list[object]:
        """The interpreter expands most states of such a search too. In the others, it could mask a fault."""
        (pace,) = engines.pace_of(self.case.number)
        return [pace._replace(least_samples=_MANY_SAMPLES)]

    def search(self, names: Sequence[Name], shortest: bool = False) -> Job:
        job = engines.finished(ENGINE, self.model, names, shortest, engines.pace_of(self.case.number))
        self.problems += [f"{ENGINE}, asked about {', '.join(names)}, {each}" for each in self.judged(job)]
        self._notes += job.notes
        return job

    def count_classes(self, class_of: Callable[[State], Hashable]) -> None:
        """A search under a proved reduction must have stored a state of each class that is reachable."""
        wanted = len(set(map(class_of, self.reference.inside)))
        for note in self._notes:
            if (found := _PROVED.search(note)) and int(found[1].replace(",", "")) < wanted:
                self.problems.append(f"{note}, but {wanted} states differ even so")

    def has_noted(self, text: str) -> bool:
        return any(text in note for note in self._notes)

    def count_states(self) -> None:
        if (wanted := self.reference.states) is not None:
            found = engines.count(ENGINE, self.model, self._with_many_samples())
            self.problems += [f"{ENGINE} counts {found} states, and there are {wanted}"] * (found != wanted)

    def _by_explicit_search(self, names: Sequence[Name]) -> Job:
        if tuple(names) not in self._explicit:
            self._explicit[tuple(names)] = engines.finished("explicit", self.model, names)
        return self._explicit[tuple(names)]

    def judged(self, job: Job) -> Iterator[str]:
        for name in job.names:
            found, wanted = job.results.get(name), self.wanted[name]
            is_decided = found is not None and found.verdict is not Verdict.UNKNOWN
            gives_up = job.shortest and self.reference.is_temporal(name) and wanted is Verdict.VIOLATED
            if is_decided or not gives_up:
                self.case.count(ENGINE, is_decided)
            if found and is_decided and wanted not in (found.verdict, Verdict.UNKNOWN):
                yield f"says {found.verdict} of {name}, and it should say {wanted}"
            elif found and found.trace and job.shortest and len(found.trace.states) > self._nearest[name].violation + 1:
                yield f"breaks {name} in more than {self._nearest[name].violation} steps"
        if set(job.names) <= set(self.holding):
            counts = job.budget.statistics.own.counts
            self.case.tally["with dives"] += counts["dives"] > 0
            if self.reference.undefined_at == inf:
                self.case.count("native", not counts["interpreted states"])
            if len(job.names) > 1 or job.names == self.holding[:1]:
                wanted_warnings = self._by_explicit_search(job.names).warnings
                if sorted(job.warnings or ()) != sorted(wanted_warnings or ()):
                    yield f"warns {job.warnings}, and explicit search warns {wanted_warnings}"


def stored(job: Job) -> int:
    return int(job.budget.statistics.own.counts["states"])
