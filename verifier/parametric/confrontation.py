"""Confronts a proof for every size with the interpreter, and asks whether the proof is vacuous."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from time import monotonic
from typing import NamedTuple

from verifier.checks.reports import distinct, report_of
from verifier.core.errors import InputError, InternalFault, LocatedError
from verifier.core.limits import Budget, Clock, Undecided
from verifier.core.results import REFUTED, Name, Report, Result, Verdict
from verifier.parametric import vacuity
from verifier.parametric.agreement import Agreement
from verifier.parametric.discharging import in_instance
from verifier.parametric.model import OpenModel
from verifier.parametric.overlaps import overlapping
from verifier.portfolio.confrontation import PHASE, confronted
from verifier.proof.agreement import CONFRONTED
from verifier.tla.model import TlaModel
from verifier.tla.quantified.kinds import COMPARABLE, UNTYPED
from verifier.workers.solo import Work, run_solo, with_grace

# Tuning
SHARE = 0.1  # of the run's time. The first instance is searched however short this share is.
MOST_SECONDS = 6.0
OVERDUE_SECONDS = 3.0  # for an ASSUME, a step or a question that does not end by itself
INSTANCES = 6


class Confronted(NamedTuple):
    """What the confrontation has checked so far."""

    is_covered: bool = False  # the configuration's own instance satisfies what the encoding assumes
    instances: int = 0  # in which the interpreter looked for a counterexample
    steps: int = 0  # first states and steps of the interpreter that were found in the encoding
    warnings: tuple[str, ...] = ()

    def __str__(self) -> str:
        done = {
            f"{CONFRONTED} in {self.instances} instance{'s' * (self.instances > 1)}": self.instances,
            "the configuration's own instance is covered": self.is_covered,
            f"the encoding has the {self.steps} first states and steps that were tried": self.steps,
        }
        return "; ".join(text for text, is_done in done.items() if is_done)


def examined(model: OpenModel, report: Report, candidate: str | None, clock: Clock) -> Report:
    """Adds warnings to the report, and `checked_by` to each `holds`. Raises InternalFault if the interpreter disagrees.

    `candidate` is the invariant that the caller gave, if any.
    """
    proofs = [result for result in report.results if result.verdict is Verdict.HOLDS]
    if not proofs or report.interrupted:
        return report
    invariants = distinct([candidate or result.invariant or "TRUE" for result in proofs])
    seconds = min(SHARE * clock.seconds, MOST_SECONDS)
    limits = clock.left(seconds + OVERDUE_SECONDS)
    shares: list[Work[Confronted | Result | str]] = [
        partial(confront_instances, model, proofs, invariants, seconds),
        partial(vacuity.warnings, model, invariants[0]),
    ]
    solo = run_solo(PHASE, shares, with_grace(limits.budget()), limits.jobs, 0, (Undecided, LocatedError))
    done = next((each for each in reversed(solo.found) if isinstance(each, Confronted)), Confronted())
    settled = {each.name: replace(each, checked_by=str(done)) for each in proofs}
    settled |= {each.name: replace(each, seconds=clock.seconds) for each in solo.results}
    results = [settled.get(each.name, each) for each in report.results]
    warnings = distinct([*report.warnings, *solo.warnings, *done.warnings])
    return replace(report, results=results, warnings=warnings, interrupted=solo.interrupted)


def confront_instances(
    model: OpenModel, proofs: Sequence[Result], invariants: Sequence[str], seconds: float, budget: Budget
) -> Iterator[Confronted | Result]:
    """Searches every instance before it follows any run further than its first step.

    A result is the `error` of a property whose proof took a value of no stated type to be comparable.
    """
    until, done = monotonic() + seconds, Confronted()
    lemmas = [replace(proofs[0], name=name) for name in invariants if all(name != each.name for each in proofs)]
    claims = [replace(each, is_on_trust=UNTYPED in each.assumptions) for each in (*proofs, *lemmas)]
    encodings, runs = [model.encoding(invariant) for invariant in invariants], []
    is_trusting = any(COMPARABLE in each.assumptions for each in proofs)

    def in_time(steps: Iterator[bool]) -> Iterator[bool]:
        while monotonic() < until and (is_found := next(steps, None)) is not None:
            yield is_found

    for instance, is_own in islice(_instances(model, [each.name for each in proofs]), INSTANCES):
        agreements = [Agreement(model, encoding, instance, budget) for encoding in encodings]
        is_covered = all(each.is_covered() for each in agreements)
        done = done._replace(is_covered=done.is_covered or (is_covered and is_own))
        if not (is_trusting and model.may_clash(instance)):  # or an error there would be no fault of the proof
            # `confronted` spends only a fraction of the time that it is given.
            share = seconds / SHARE / (INSTANCES if done.instances else 1)
            try:
                searched = confronted(instance, report_of(instance, claims), share, budget)
                yield from (_clash(model, instance, each) for each in searched.results if each.verdict in REFUTED)
            except InternalFault as fault:
                raise InternalFault(f"{fault}, with {agreements[0].where}") from None
            done = done._replace(instances=done.instances + 1, warnings=(*done.warnings, *searched.warnings * is_own))
        yield done
        runs += [each.run() for each in agreements]
        for is_found in in_time(islice(runs[-1], 2)):
            yield (done := done._replace(steps=done.steps + is_found))
        if done.instances and monotonic() > until:
            return
    for is_found in in_time(chain(*runs)):
        yield (done := done._replace(steps=done.steps + is_found))


def _clash(model: OpenModel, instance: TlaModel, found: Result) -> Result:
    """The result for a run that refutes a proof on trust. Only comparisons were trusted, so a violation is a fault."""
    if found.verdict is Verdict.VIOLATED:
        raise InternalFault(f"the interpreter disagrees: a run violates {found.name}, which was proved for every size")
    return in_instance(found, {name: instance.parameters[name] for name in model.open_constants})


def _instances(model: OpenModel, names: Sequence[Name]) -> Iterator[tuple[TlaModel, bool]]:
    """Yields the instances to confront, each with whether it is the configuration's own."""
    with suppress(InputError):
        yield model.own_instance(), True
    for values in chain([dict.fromkeys(model.is_set, 2)], islice(overlapping(model, names), 2)):
        with suppress(InputError):
            yield model.instance(values), False
    yield from ((instance, False) for instance in model.instances())
