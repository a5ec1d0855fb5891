"""A proof or a counterexample for every property, from whichever engine gets there first."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.checks.certify import proved_again, sealed
from verifier.checks.decomposition import Clock, ask
from verifier.checks.reports import check_rank, report_of, require_values
from verifier.core.limits import NO_LIMITS, Limits
from verifier.core.model import Model
from verifier.core.results import Count, Event, Progress, Report, Result, Verdict
from verifier.portfolio.confrontation import confronted
from verifier.portfolio.count_race import Counting
from verifier.portfolio.lineup import EngineName, lineup
from verifier.portfolio.race import OnEvent
from verifier.portfolio.verdict_race import Deciding

ASSUMPTIONS = "assumptions"


def check(
    model: Model,
    properties: Sequence[str] = (),
    engine: str = EngineName.AUTO,
    shortest: bool = False,
    limits: Limits = NO_LIMITS,
    on_event: OnEvent | None = None,
    reach: Sequence[str] = (),
    certify: bool = False,
    rank: str | None = None,
) -> Report:
    """Decides `properties`, by default the model's own. `shortest` demands counterexamples of the least length.

    Each state predicate in `reach` asks for a run to a state where it is true. `on_event` is given a Progress
    several times a second, and a Result as soon as a property is decided, except for a specification.
    With `certify`, each `holds` has a certificate or the reason why not. With open constants, `rank` is an integer
    expression by which to prove liveness, and `engine` and `shortest` are for the search of instances.
    """
    entries, asked = lineup(engine), properties or model.property_names
    check_rank(model, rank)
    if reach:
        require_values(model, "--reach")

    def pass_on(event: Event) -> None:
        if on_event and (isinstance(event, Progress) or event.name in asked):
            on_event(event)

    def decide(names: Sequence[str], left: Limits) -> Report:
        if model.open_constants:
            from verifier.parametric.strategy import check_open

            return check_open(model, names, engine, shortest, left, certify, rank)
        if list(names) == [ASSUMPTIONS] and not model.machine().claim(ASSUMPTIONS).goals:  # loading checked them
            return report_of(model, [Result(ASSUMPTIONS, Verdict.HOLDS, "evaluation")])
        clock, budget, searched = Clock(left), left.budget(), model.asked(names)
        report = Deciding(searched, names, entries, shortest, budget, pass_on, certify).report(left.jobs)
        report = confronted(searched, report, clock.seconds, budget, left.jobs)
        return proved_again(searched, report, entries, shortest, clock) if certify else report

    return sealed(model, ask(model, properties, reach, limits, decide), certify)


def states(
    model: Model, engine: str = EngineName.AUTO, limits: Limits = NO_LIMITS, on_event: OnEvent | None = None
) -> Count:
    """Counts the reachable states exactly."""
    require_values(model, "states")
    return Counting(model.asked(()), lineup(engine, counting=True), limits.budget(), on_event).count(limits.jobs)
