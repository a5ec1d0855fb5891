"""What follows an induction that has not proved all: simpler counterexamples, a look for a run, and more lemmas."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from verifier.checks.check import check
from verifier.checks.request import Request
from verifier.core.errors import LocatedError, Unsupported
from verifier.core.limits import Budget, Clock, Undecided
from verifier.core.model import Model
from verifier.core.results import REFUTED, Name, Report, Result, Verdict
from verifier.parametric import INFERENCE
from verifier.parametric.fixed_size import as_open, is_tla
from verifier.parametric.tuning import EverySizeTuning
from verifier.workers.solo import run_solo

FALSE, WEAK = (
    "It is false, and no lemma can mend it: a run breaks it",
    "It is true in every reachable state, so it lacks a lemma",
)
WEAK_WITHIN = "No run breaks it within the restrictions, so it may only lack a lemma"
UNTOLD = "A brief search found no run that breaks it"


def advised(
    model: Model, candidate: str, names: Sequence[Name], report: Report, clock: Clock, request: Request
) -> Report:
    """The first result is the candidate's."""
    for step in (_simplified, _diagnosed, partial(_with_suggestions, names=names, request=request)):
        if not (report.interrupted or clock.is_over):
            report = step(model, candidate, report, clock)
    return report


def _with_first(report: Report, first: Result, interrupted: bool) -> Report:
    return replace(report, results=[first, *report.results[1:]], interrupted=interrupted)


def _simplified(model: Model, candidate: str, report: Report, clock: Clock) -> Report:
    if (first := report.results[0]).verdict is not Verdict.NOT_INDUCTIVE or not is_tla(model):
        return report

    def work(budget: Budget) -> Iterator[Result]:
        from verifier.parametric.workbench.counterexamples import simplified

        return simplified(as_open(model), candidate, first, budget)

    budget = clock.left(clock.tuning(EverySizeTuning).simplifying_seconds).budget()
    solo = run_solo("simplifying", [work], budget, tolerated=(Undecided, LocatedError))
    return _with_first(report, [first, *solo.results][-1], solo.interrupted)


def _diagnosed(model: Model, candidate: str, report: Report, clock: Clock) -> Report:
    """With open constants, the instances have been searched already."""
    if (first := report.results[0]).verdict is not Verdict.NOT_INDUCTIVE or model.open_constants:
        return report
    with suppress(Unsupported):
        search = check(model, [candidate], clock.left(clock.tuning(EverySizeTuning).diagnosis_seconds), Request())
        [found] = search.results
        weak = WEAK_WITHIN if found.restricted_by else WEAK
        diagnosis = {Verdict.VIOLATED: FALSE, Verdict.HOLDS: weak, Verdict.UNKNOWN: UNTOLD}.get(found.verdict, "")
        run = found.trace if found.verdict is Verdict.VIOLATED else None
        return _with_first(report, replace(first, diagnosis=diagnosis, run=run), search.interrupted)
    return report


def _with_suggestions(
    model: Model, candidate: str, report: Report, clock: Clock, names: Sequence[Name], request: Request
) -> Report:
    first, verdicts = report.results[0], {each.verdict for each in report.results}
    if not request.suggest or verdicts == {Verdict.HOLDS} or first.verdict in REFUTED or first.run:
        return report
    wanted = [name for name, each in zip(names, report.results[1:], strict=True) if each.verdict not in REFUTED]

    def work(budget: Budget) -> Iterator[Result]:
        from verifier.parametric.discharging import effort_for
        from verifier.parametric.inference.search import suggest

        return suggest(as_open(model), candidate, wanted, budget, effort_for(replace(request, certify=False), limits))

    limits = clock.left()
    limits = limits if limits.timeout else clock.left(clock.tuning(EverySizeTuning).inference_seconds)
    solo = run_solo(INFERENCE, [work], limits.budget(), tolerated=(Undecided, Unsupported))
    found = (solo.results or [solo.unknown(candidate, INFERENCE)])[-1]
    if found.verdict is Verdict.HOLDS:
        notes = ["no lemma is lacking: the proof only needs more time"] * (not found.suggestions)
        report = replace(report, notes=[*report.notes, *notes])
        return _with_first(report, replace(first, suggestions=found.suggestions), solo.interrupted)
    if found.verdict in REFUTED and found.name == candidate:
        return _with_first(report, replace(first, diagnosis=FALSE, run=found.trace), solo.interrupted)
    cause = f"a run breaks {found.name}" if found.verdict in REFUTED else found.reason
    report = replace(report, notes=[*report.notes, f"no lemmas are suggested: {cause}"])
    return _with_first(report, replace(first, lemmas=found.lemmas), solo.interrupted)
