"""Gives every `holds` a certificate, or the reason why it has none."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from verifier.checks.reports import with_premises
from verifier.core.errors import Unsupported
from verifier.core.limits import Clock
from verifier.core.model import Model
from verifier.core.results import Report, Result, Verdict, described
from verifier.engines.job import Job
from verifier.portfolio.lineup import EXPLICIT, Entry
from verifier.portfolio.verdict_race import OVERRULED, VerdictRace, overrules, require_agreement

# Tuning: proving verdicts again to get certificates may take this long, or as long as the first proof if that is more.
CERTIFYING_SECONDS = 20.0


def sealed(model: Model, report: Report, certify: bool) -> Report:
    """A finished report, with its sources and the names of its certificates' files if those were asked for."""
    report = with_premises(model, report)
    if not certify:
        return report
    return replace(report, results=filed(report.results), sources=tuple(model.sources), origin=dict(model.origin))


def filed(results: Sequence[Result]) -> list[Result]:
    from verifier.proof.certificates import with_files

    return with_files(list(map(_explained, results)))


def proved_again(model: Model, report: Report, entries: Sequence[Entry], shortest: bool, clock: Clock) -> Report:
    """Proves again each `holds` that has no certificate, with the engines that can give one."""
    results = {result.name: _explained(result) for result in report.results}
    clock = Clock(clock.left(max(CERTIFYING_SECONDS, clock.seconds)))
    provers, interrupted = [entry for entry in entries if entry.certifies], report.interrupted
    latest = list(results.values())
    while not interrupted:
        lacking = [result for result in latest if result.verdict is Verdict.HOLDS and not result.certificate]
        provers = [entry for entry in provers if entry.name not in {result.engine for result in lacking}]
        if not (lacking and provers):
            break
        names, left, latest = [result.name for result in lacking], clock.left(), []
        with suppress(Unsupported):
            race = VerdictRace(Job(model, names, left.budget(), shortest, certify=True), provers)
            again = race.report(left.jobs, "certificates")
            latest, interrupted = again.results, again.interrupted
        results |= {result.name: _merged(results[result.name], result) for result in latest}
    overruled = [first.name for first in report.results if overrules(results[first.name], first)]
    notes = [*report.notes, *(OVERRULED.format(described(name)) for name in overruled)]
    return replace(report, results=list(results.values()), notes=notes, interrupted=interrupted)


def _explained(result: Result) -> Result:
    if result.verdict is not Verdict.HOLDS or result.certificate or result.uncertified:
        return result
    if result.trace:
        return replace(result, uncertified="its evidence is the run, which was replayed")
    search = "explicit search" if result.engine == EXPLICIT else result.engine
    return replace(result, uncertified=f"{search} decided it, and gives no certificate")


def _merged(first: Result, second: Result) -> Result:
    require_agreement(first, second)
    if overrules(second, first):
        return second
    if second.certificate:
        return replace(second, engine=first.engine, seconds=first.seconds, checked_by=first.checked_by)
    failure = second.uncertified if second.verdict is Verdict.HOLDS else f"proving it again failed: {second.reason}"
    return replace(first, uncertified="; ".join(filter(None, [first.uncertified, failure])))
