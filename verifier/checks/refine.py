"""Proof that a model implements another specification."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from math import inf

from verifier.checks.certify import sealed
from verifier.checks.check import check
from verifier.checks.decomposition import Clock, assembled, decide_parts
from verifier.checks.induct import induct, require_inductive_solver
from verifier.checks.reports import check_rank, report_of
from verifier.core.errors import Unsupported
from verifier.core.limits import NO_LIMITS, Limits
from verifier.core.model import Model
from verifier.core.results import ObligationKind, Report, Result, Verdict
from verifier.portfolio.lineup import EngineName
from verifier.portfolio.race import OnEvent
from verifier.solvers.choosing import SolverName, solver_notes

# Tuning: how long to try the model's own invariants as an inductive one, and at most what share of a timeout.
INDUCTION_SECONDS = 3.0
INDUCTION_SHARE = 0.25


def refine(
    model: Model,
    to: str,
    using: str | None = None,
    limits: Limits = NO_LIMITS,
    engine: str = EngineName.AUTO,
    shortest: bool = False,
    on_event: OnEvent | None = None,
    solver: str = SolverName.AUTO,
    certify: bool = False,
    rank: str | None = None,
) -> Report:
    """Proves that every behaviour of the model satisfies the specification `to`: initial states, steps and fairness.

    The invariant `using` is proved by induction, and then used for all but fairness. The first result is the
    refinement's, with its obligations. The second is that of the invariant, if one was used. `solver` is the
    induction's, and `rank` is as for `check`.
    """
    require_inductive_solver(model, solver)
    check_rank(model, rank)
    clock, parts = Clock(limits), model.parts(to)
    names = [part.name for part in parts] or [to]
    inductive = [part for part in parts if part.kind is not ObligationKind.FAIRNESS or model.open_constants]
    safety = [part.name for part in inductive] if parts else [to]
    report = report_of(model, [])
    if using is not None:
        report = induct(model, using, safety, limits=limits, solver=solver, certify=certify, rank=rank)
    elif model.open_constants:
        pass  # `check` starts with the model's own invariants
    elif safety and model.invariant_names and engine in (EngineName.AUTO, EngineName.SYMBOLIC) and not shortest:
        seconds = min(INDUCTION_SECONDS, INDUCTION_SHARE * (limits.timeout or inf))
        with suppress(Unsupported):
            left = clock.left(seconds if solver == SolverName.AUTO else None)
            attempt = induct(model, None, safety, limits=left, solver=solver, certify=certify)
            if attempt.interrupted or all(result.verdict is Verdict.HOLDS for result in attempt.results):
                report = attempt
    proofs = report.results
    found = {result.name: result for result in proofs[1:]}

    def decide(properties: Sequence[str], left: Limits) -> Report:
        return check(model, properties, engine, shortest, left, on_event, certify=certify, rank=rank)

    rest = [name for name in names if name not in found]
    if report.interrupted:
        found |= {name: Result(name, Verdict.UNKNOWN, "portfolio", reason="interrupted") for name in rest}
    elif rest:
        warnings = report.warnings
        report, decided = decide_parts({to: parts}, rest, clock, decide)
        report = replace(report, warnings=[*warnings, *report.warnings])
        found |= decided
        share = "only for the induction; the engines decided the rest" if proofs else "but no induction was used"
        report = replace(report, notes=[*report.notes, *(f"{note}, {share}" for note in solver_notes(solver))])
    refinement = assembled(to, parts, found, inductive if proofs else ()) if parts else found[to]
    if {part.kind for part in parts} == {ObligationKind.INIT}:
        warning = f"{to} is a state predicate, so as a specification it is checked in the initial states alone"
        report = replace(report, warnings=[*report.warnings, warning])
    return sealed(model, replace(report, results=[refinement, *map(_as_lemma, proofs[:1])]), certify)


def _as_lemma(invariant: Result) -> Result:
    """`not-inductive` is a verdict of `induct` alone. The failed obligations keep their counterexamples."""
    is_open = invariant.verdict is Verdict.NOT_INDUCTIVE
    return replace(invariant, verdict=Verdict.UNKNOWN, trace=None) if is_open else invariant
