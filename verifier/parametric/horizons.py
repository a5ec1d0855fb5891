"""Counterexamples in an instance whose steps or properties run through an infinite set, such as all ballots."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verifier.checks.check import check
from verifier.checks.reports import report_of
from verifier.checks.request import Request
from verifier.core.errors import LocatedError
from verifier.core.limits import Budget, Clock, Limits, Undecided
from verifier.core.model import State
from verifier.core.properties import GoalKind
from verifier.core.results import Name, Report, Result, Verdict
from verifier.parametric.confirming import Confirming, Fact
from verifier.parametric.goals import OF_RUNS, goals_of
from verifier.parametric.tuning import EverySizeTuning
from verifier.proof.replay import Replay
from verifier.tla.horizon import within
from verifier.tla.model import TlaModel
from verifier.workers.solo import run_solo


def violations_within_horizon(instance: TlaModel, names: Sequence[Name], limits: Limits) -> Report:
    """Searches with the infinite sets cut short. It reports only the violations that are confirmed without the cut."""
    clock, found, interrupted = Clock(limits), dict[Name, Result](), False
    tuning = clock.tuning(EverySizeTuning)
    wanted = [name for name in names if goals_of(instance.specification, name).keys() & OF_RUNS]
    for horizon in tuning.horizons:
        if interrupted or not (rest := [name for name in wanted if name not in found]):
            break
        report = check(TlaModel(within(instance.specification, horizon)), rest, clock.left(), Request())
        if runs := [each for each in report.results if each.verdict is Verdict.VIOLATED]:
            budget = replace(limits, timeout=len(runs) * tuning.instance_seconds).budget()
            work = partial(_confirmed, instance, runs)
            solo = run_solo("replay", [work], budget, tolerated=(Undecided, LocatedError))
            found, interrupted = found | {each.name: each for each in solo.results}, solo.interrupted
        interrupted |= report.interrupted
        if any(each.verdict is Verdict.UNKNOWN for each in report.results):
            break
    return report_of(instance, list(found.values()), interrupted)


def _confirmed(instance: TlaModel, runs: Sequence[Result], budget: Budget) -> Iterator[Result]:
    confirming, variables = Confirming(instance, budget), instance.specification.variables
    for run in (each for each in runs if each.trace and each.trace.loop is None):
        assert run.trace
        states = [confirming.state([at.values[each.name].text for each in variables]) for at in run.trace.states]
        if found := violation_along(instance, states, run.name, budget):
            yield replace(found, engine=run.engine, seconds=run.seconds)


def violation_along(instance: TlaModel, states: Sequence[State], name: Name, budget: Budget) -> Result | None:
    """The property's result, if these states are a run of the instance, and break it at their end."""
    for kind, goal in goals_of(instance.specification, name).items():
        last = Fact(goal, states[-2:] if kind is GoalKind.STEP else states[-1:], False)
        with suppress(LocatedError):
            how = partial(Replay.breaks, name=name, kind=kind)
            if kind in OF_RUNS and (found := Confirming(instance, budget).replayed(states, None, how, last)):
                return replace(found.confirmed.result(name, ""), checked_by=found.checked_by)
    return None
