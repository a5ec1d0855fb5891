"""The search for counterexamples up to a depth."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.api.limits import NO_LIMITS, Limits
from verifier.api.reports import distinct, report_of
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
) -> Report:
    """Searches for counterexamples to `properties`, by default the model's own, up to `depth` steps or the timeout.

    `shortest` demands counterexamples of the least length, at the cost of a slower search.
    """
    if depth is not None and depth < 0:
        raise InputError(f"the depth must be at least 0, not {depth}")
    names = distinct(properties or model.property_names)
    if not names:
        raise InputError(f"{model.name} lists no properties: give one with -p")
    if depth is None and limits.timeout is None:
        limits = replace(limits, timeout=BMC_SECONDS)
    budget = limits.budget()
    return report_of(
        model,
        search(
            model.compile(Purpose(names, exact=shortest)),
            model.machine(),
            names,
            depth,
            Method(shortest, SolverName(solver), any_depth=depth is None),
            budget,
        ),
    )
