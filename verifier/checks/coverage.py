"""How often each action, or each line of a program, is taken from the reachable states."""

from __future__ import annotations

from dataclasses import replace

from verifier.checks.check import states
from verifier.core.errors import Unsupported
from verifier.core.limits import NO_LIMITS, Limits
from verifier.core.model import Model
from verifier.core.results import Count, Report
from verifier.portfolio.race import OnEvent

COUNTS_STEPS = "enumeration"  # the only engine that does


def coverage(model: Model, limits: Limits = NO_LIMITS, on_event: OnEvent | None = None) -> Count:
    """Counts the reachable states, and in `coverage` the steps of each action or line from them.

    It is a search of its own, without reductions, so the counts do not depend on which engine decides a property.
    """
    return states(model, COUNTS_STEPS, limits, on_event)


def with_coverage(model: Model, report: Report, limits: Limits, on_event: OnEvent | None = None) -> Report:
    """The report with the counts, or else with a note on why there are none. Its verdicts stay as they are."""
    if report.interrupted:
        return report
    try:
        count = coverage(model, limits, on_event)
    except Unsupported as problem:
        count = Count(report.model, report.parameters, None, reason=str(problem))
    notes = [f"there is no coverage, since not every state was visited: {count.reason}"] if count.states is None else []
    return replace(report, coverage=count.coverage, notes=[*report.notes, *notes], interrupted=count.interrupted)
