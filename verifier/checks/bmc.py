"""The search for counterexamples up to a depth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import inf

from verifier.checks.certify import sealed
from verifier.checks.decomposition import ask
from verifier.checks.reports import report_of
from verifier.core.limits import NO_LIMITS, Limits
from verifier.core.model import Model
from verifier.core.results import Name, Report
from verifier.portfolio.confrontation import confronted, share_of_search
from verifier.solvers.choosing import SolverName, require_solver, solver_notes
from verifier.workers.supervision import usable_cores

BMC_SECONDS = 20.0  # for a search with neither a depth nor a timeout


def bmc(
    model: Model,
    properties: Sequence[Name] = (),
    depth: int | None = None,
    shortest: bool = False,
    limits: Limits = NO_LIMITS,
    solver: str = SolverName.AUTO,
    reach: Sequence[str] = (),
    certify: bool = False,
) -> Report:
    """As `api.bmc`, for a model with no open constants. It needs a depth or a timeout."""
    from verifier.checks.bmc_workers import Crew
    from verifier.engines.bmc.runs import Method
    from verifier.engines.bmc.search import ENGINE, final

    require_solver(solver)
    method = Method(shortest, solver, any_depth=depth is None)

    def decide(names: Sequence[Name], left: Limits) -> Report:
        whole, searched = left.budget(), model.asked(names)
        # A search with no depth runs until its deadline, so it must leave time for the confrontation.
        budget = whole if depth is not None else whole.at_most(share_of_search(left.timeout or inf))
        crew = Crew(searched, names, depth, method, budget)
        solo = crew.search(left.jobs or usable_cores(), retraces=left.jobs == 1)
        results = [final(result, depth, str(solo.stop or "")) for result in solo.latest(names, ENGINE)]
        notes = [*solver_notes(solver), *crew.notes]
        report = replace(report_of(model, results, solo.interrupted, notes), warnings=solo.warnings)
        return confronted(searched, report, solo.seconds, whole, left.jobs)

    return sealed(model, ask(model, properties, reach, limits, decide), certify)
