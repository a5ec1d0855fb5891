"""A proof or a counterexample for every property, from whichever engine gets there first."""

from __future__ import annotations

import os
from collections.abc import Sequence

from verifier.checks.certify import proved_again, sealed
from verifier.checks.decomposition import ask
from verifier.checks.reports import report_of, require_values
from verifier.checks.request import Request
from verifier.core.limits import NO_LIMITS, Clock, Limits
from verifier.core.model import Model
from verifier.core.results import Count, Event, Name, Part, Report, Result, Verdict
from verifier.engines.job import Job
from verifier.portfolio.confronted_race import ConfrontedRace
from verifier.portfolio.count_race import CountRace
from verifier.portfolio.lineup import AUTO, EXPLICIT, lineup
from verifier.portfolio.race import OnEvent
from verifier.proof.grounds import asked_with

ASSUMPTIONS = "assumptions"


def check(model: Model, properties: Sequence[Name], limits: Limits, request: Request) -> Report:
    entries, asked = lineup(request.engine), properties or model.property_names
    folders = iter([request.checkpoints])  # for the first race alone: a later one only finds whom to blame

    def pass_on(event: Event) -> None:
        if request.on_event and (
            not isinstance(event, Result) or (event.name in asked and not isinstance(event.name, Part))
        ):
            request.on_event(event)

    def decide(names: Sequence[Name], left: Limits) -> Report:
        if list(names) == [ASSUMPTIONS] and not model.machine().claim(ASSUMPTIONS).goals:  # loading checked them
            return report_of(model, [Result(ASSUMPTIONS, Verdict.HOLDS, "evaluation")])
        clock, budget, searched = Clock(left), left.budget(), model.asked(names)
        job = _resumable(Job(searched, names, budget, request.shortest, request.certify), next(folders, None))
        report = _race_for(request.engine, left)(job, [*entries, *request.attempts], pass_on).report(left.jobs)
        if request.certify:
            return asked_with(proved_again(searched, report, entries, request.shortest, clock), names)
        return report

    return sealed(model, ask(model, properties, request.reach, limits, decide), request.certify)


def states(
    model: Model,
    engine: str = AUTO,
    limits: Limits = NO_LIMITS,
    on_event: OnEvent | None = None,
    checkpoints: str | os.PathLike[str] | None = None,
) -> Count:
    """Counts the reachable states exactly. `checkpoints` is as for `check`."""
    require_values(model, "states")
    job = _resumable(Job(model.asked(()), (), limits.budget()), checkpoints)
    return CountRace(job, lineup(engine, counting=True), on_event).count(limits.jobs)


def _race_for(engine: str, limits: Limits) -> type[ConfrontedRace]:
    if limits.jobs != 1 or engine == EXPLICIT:  # by itself, explicit search always finds the same trace
        return ConfrontedRace
    from verifier.portfolio.retracing import RetracedRace

    return RetracedRace


def _resumable(job: Job, folder: str | os.PathLike[str] | None) -> Job:
    if folder is not None:
        from verifier.engines.checkpoints.folder import Checkpoints

        job.checkpoints = Checkpoints(folder, job.model, job.names, job.shortest)
    return job
