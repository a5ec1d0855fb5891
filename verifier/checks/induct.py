"""Proof by induction, from an invariant that the caller gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.checks.certify import sealed
from verifier.checks.reports import report_of
from verifier.checks.request import Request
from verifier.core.limits import Budget, Limits
from verifier.core.model import Model
from verifier.core.results import Name, Report, Result
from verifier.portfolio.confrontation import confronted
from verifier.solvers.choosing import SolverName, solver_notes
from verifier.workers.solo import run_solo


def induct(model: Model, invariant: str, names: Sequence[Name], limits: Limits, request: Request) -> Report:
    from verifier.engines.induction.k_induction import ENGINE, prove
    from verifier.proof.agreement import Agreement

    model, budget = model.asked([invariant, *names]), limits.budget()
    solver = SolverName.Z3 if request.solver == SolverName.AUTO else request.solver

    def work(own: Budget) -> Iterator[Result | str]:
        agreement = Agreement(model.machine(), own)
        yield from prove(model, invariant, names, request.k, own, solver, request.certify, agreement)
        yield from agreement.warnings()

    solo = run_solo(ENGINE, [work], budget)
    unfinished = [invariant, *names][len(solo.results) :]
    results = [*solo.results, *(solo.unknown(name, ENGINE) for name in unfinished)]
    report = replace(report_of(model, results, solo.interrupted, solver_notes(request.solver)), warnings=solo.warnings)
    return sealed(model, confronted(model, report, solo.seconds, budget, limits.jobs), request.certify)
