"""Holds each depth that the search by levels vouches for to the reference's nearest failure and shortest lasso."""

from __future__ import annotations

from contextlib import suppress
from math import inf

from campaign import engines
from campaign.language import Case, Fault, Suite
from campaign.native.comparison import Comparison
from campaign.native.engine import either_language
from verifier.core.errors import Unsupported
from verifier.core.limits import Limits, Undecided
from verifier.core.results import Name, Result, Verdict
from verifier.engines.enumeration import levels
from verifier.engines.enumeration.tuning import EnumerationTuning
from verifier.engines.job import Job

VOUCHED = "depths"
# A level at a time, with a look for lassos after only some. The second soon gives way to the search with reductions.
_PATIENT = EnumerationTuning(narrow_level=0, first_look=3, look_growth=2, least_samples=1, unreduced_seconds=inf)
_PACES = (_PATIENT, _PATIENT, _PATIENT._replace(unreduced_seconds=0))


def examine(case: Case) -> list[str]:
    depths: dict[Name, int] = {}

    class Recording(Job):
        def report(self, result: Result) -> None:
            if result.verdict is Verdict.BOUNDED:
                depths[result.name] = result.depth or 0
            else:
                super().report(result)

    with engines.reusing():
        comparison, problems = Comparison(case), []
        budget = Limits(engines.SECONDS, engines.MEMORY_GB, tunings=[_PACES[case.number % len(_PACES)]]).budget()
        job = Recording(comparison.model, list(comparison.wanted), budget, most_cores=engines.THREADS)
        with suppress(Unsupported, Undecided):
            levels.run(job)
    reference = comparison.reference
    for name, wanted in comparison.wanted.items():
        found = job.results[name].verdict if name in job.results else Verdict.UNKNOWN
        if found is not wanted and Verdict.UNKNOWN not in (found, wanted):
            problems.append(f"levels say {found} of {name}, and they should say {wanted}")
        if wanted is Verdict.HOLDS:
            case.count(VOUCHED, name in depths or not reference.inside)
        elif name in depths:
            lasso = reference.shortest_lasso(name, depths[name] + 1) if reference.is_temporal(name) else inf
            if (steps := min(*reference.nearest(name), lasso)) <= depths[name]:
                problems.append(f"levels vouch for {name} at depth {depths[name]}, and it fails after {steps} steps")
    return problems


SUITE = Suite(either_language, examine, 10_000, {VOUCHED: 0.95})
FAULTS = [
    Fault(
        "the levels vouch for one step too many",
        "engines/enumeration/breadth.py",
        "return store.depth - (store.cursor < store.level_end)",
        "return store.depth + 1",
    ),
    Fault(
        "the levels vouch for a temporal property before they have sought lassos",
        "engines/enumeration/levels.py",
        "if name not in temporal",
        "",
    ),
]
