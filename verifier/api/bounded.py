"""The search for counterexamples up to a depth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.api.limits import NO_LIMITS, Limits
from verifier.api.questions import ask
from verifier.api.reports import report_of
from verifier.core.errors import InputError
from verifier.core.model import Model, Purpose
from verifier.core.results import Report
from verifier.engines.bmc import search
from verifier.engines.frames import SolverName
from verifier.engines.runs import Method

BMC_SECONDS = 20.0  # for a search with neither a depth nor a timeout


def bmc(
    model: Model,
    properties: Sequence[str] = (),
    depth: int | None = None,
    shortest: bool = False,
    limits: Limits = NO_LIMITS,
    solver: SolverName = SolverName.AUTO,
    reach: Sequence[str] = (),
) -> Report:
    """Searches for counterexamples to `properties`, by default the model's own, up to `depth` steps or the timeout.

    `shortest` demands counterexamples of the least length, at the cost of a slower search. Each state predicate in
    `reach` asks for a run to a state where it is true.
    """
    if depth is not None and depth < 0:
        raise InputError(f"the depth must be at least 0, not {depth}")
    if depth is None and limits.timeout is None:
        limits = replace(limits, timeout=BMC_SECONDS)
    method = Method(shortest, SolverName(solver), any_depth=depth is None)

    def decide(names: Sequence[str], left: Limits) -> Report:
        budget = left.budget()
        compiled = model.compile(Purpose(names, exact=shortest))
        return report_of(model, search(compiled, model.machine(), names, depth, method, budget))

    return ask(model, properties, reach, limits, decide)
