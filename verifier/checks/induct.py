"""Proof by induction, from an invariant that the caller gives."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from verifier.checks.certify import sealed
from verifier.checks.reports import check_rank, distinct, report_of
from verifier.core.errors import InputError
from verifier.core.limits import NO_LIMITS, Limits
from verifier.core.model import Model
from verifier.core.results import Report, Result
from verifier.engines.induction.k_induction import ENGINE, prove
from verifier.portfolio.confrontation import confronted
from verifier.portfolio.link import Warned
from verifier.proof.agreement import Agreement
from verifier.solvers.choosing import FOR_INDUCTION, SolverName, require_solver, solver_notes
from verifier.workers.solo import run_alone


def induct(
    model: Model,
    invariant: str | None = None,
    properties: Sequence[str] = (),
    k: int = 1,
    limits: Limits = NO_LIMITS,
    solver: str = SolverName.AUTO,
    certify: bool = False,
    rank: str | None = None,
) -> Report:
    """Proves `invariant` by induction over the least number of steps up to `k`, and `properties` from it.

    The first result is the invariant's, which by default is the conjunction of the model's own. `rank` is as
    for `check`.
    """
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}")
    require_inductive_solver(model, solver)
    check_rank(model, rank)
    if invariant is None:
        if not model.invariant_names:
            raise InputError(f"{model.name} lists no invariants: give the one to prove with --inv")
        invariant = model.conjunction(model.invariant_names)
    names, budget = distinct(properties), limits.budget()
    if model.open_constants:
        from verifier.parametric.strategy import induct_open

        if k > 1:
            raise InputError("with --n all or --any, induction is over one step: leave out --k")
        return sealed(model, induct_open(model, invariant, names, limits, certify, rank), certify)
    model = model.asked([invariant, *names])
    chosen = SolverName.Z3 if solver == SolverName.AUTO else solver

    def work() -> Iterator[Result | Warned]:
        agreement = Agreement(model.machine())
        yield from prove(model, invariant, names, k, budget, chosen, certify, agreement)
        yield Warned(agreement.warnings(budget))

    solo = run_alone(work, budget)
    unfinished = [invariant, *names][len(solo.results) :]
    results = [*solo.results, *(solo.unknown(name, ENGINE) for name in unfinished)]
    report = replace(report_of(model, results, solo.interrupted, solver_notes(solver)), warnings=solo.warnings)
    return sealed(model, confronted(model, report, solo.seconds, budget, limits.jobs), certify)


def require_inductive_solver(model: Model, solver: str) -> None:
    if model.open_constants and solver not in (SolverName.AUTO, SolverName.Z3):
        raise InputError(
            f"with --n all or --any the solver is z3, not {solver}; `verify recheck` gives a second opinion"
        )
    require_solver(solver, FOR_INDUCTION)
