"""Proof that a model implements another specification."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from verifier.checks.certify import sealed
from verifier.checks.decomposition import assembled, decide_parts
from verifier.checks.reports import report_of
from verifier.checks.request import Request, Strategy
from verifier.core.errors import Unsupported
from verifier.core.limits import Clock, Limits
from verifier.core.model import Model
from verifier.core.results import Name, ObligationKind, Report, Result, Verdict
from verifier.portfolio.lineup import AUTO, SYMBOLIC
from verifier.solvers.choosing import SolverName, solver_notes
from verifier.workers.supervision import INTERRUPTED

# Tuning: induction on the model's own invariants is tried for this long, and for at most this share of a timeout.
INDUCTION_SECONDS = 3.0
INDUCTION_SHARE = 0.25


def refine(strategy: Strategy, model: Model, to: str, using: str | None, limits: Limits, request: Request) -> Report:
    clock, parts = Clock(limits), model.parts(to)
    names: Sequence[Name] = parts or [to]
    inductive = [part for part in parts if part.kind is not ObligationKind.FAIRNESS or model.open_constants]
    safety = [*inductive] if parts else [to]
    report = report_of(model, [])
    if using is not None:
        report = strategy.induct(model, using, safety, limits, request)
    elif safety and _may_try_own_invariants(model, request):
        seconds = min(INDUCTION_SECONDS, INDUCTION_SHARE * (limits.timeout or inf))
        with suppress(Unsupported):
            left = clock.left(seconds if request.solver == SolverName.AUTO else None)
            attempt = strategy.induct(model, model.conjunction(model.invariant_names), safety, left, request)
            if attempt.interrupted or all(result.verdict is Verdict.HOLDS for result in attempt.results):
                report = attempt
    proofs = report.results
    found = {result.name: result for result in proofs[1:]}
    rest = [name for name in names if name not in found]
    if report.interrupted:
        found |= {name: Result(name, Verdict.UNKNOWN, "portfolio", reason=INTERRUPTED) for name in rest}
    elif rest:
        warnings = report.warnings
        report, decided = decide_parts(
            rest, parts, clock, lambda rest, left: strategy.check(model, rest, left, request)
        )
        report = replace(report, warnings=[*warnings, *report.warnings])
        found |= decided
        share = "only for the induction; the engines decided the rest" if proofs else "but no induction was used"
        report = replace(report, notes=[*report.notes, *(f"{note}, {share}" for note in solver_notes(request.solver))])
    refinement = assembled(to, parts, found, inductive if proofs else ()) if parts else found[to]
    if {part.kind for part in parts} == {ObligationKind.INIT}:
        warning = f"{to} is a state predicate, so as a specification it is checked in the initial states alone"
        report = replace(report, warnings=[*report.warnings, warning])
    return sealed(model, replace(report, results=[refinement, *map(_as_lemma, proofs[:1])]), request.certify)


def _may_try_own_invariants(model: Model, request: Request) -> bool:
    """Whether to try induction on the model's own invariants. With open constants, `check` starts with them anyway."""
    is_free_to_choose = request.engine in (AUTO, SYMBOLIC) and not request.shortest
    return is_free_to_choose and bool(model.invariant_names) and not model.open_constants


def _as_lemma(invariant: Result) -> Result:
    """Turns `not-inductive`, which only `induct` reports, into `unknown`. Failed obligations keep their traces."""
    is_open = invariant.verdict is Verdict.NOT_INDUCTIVE
    return replace(invariant, verdict=Verdict.UNKNOWN, trace=None) if is_open else invariant
