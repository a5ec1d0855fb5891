"""The bounded search, at a fixed size or with open constants."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from verifier.checks import bmc as at_one_size
from verifier.checks.reports import listed, require_values
from verifier.core.errors import InputError
from verifier.core.limits import NO_LIMITS, Limits
from verifier.core.model import Model
from verifier.core.results import Report
from verifier.parametric.fixed_size import as_open, is_tla
from verifier.solvers.choosing import FOR_INDUCTION, SolverName

if TYPE_CHECKING:
    from verifier.tla.model import TlaModel


def bmc(
    model: Model,
    properties: Sequence[str] = (),
    depth: int | None = None,
    shortest: bool = False,
    limits: Limits = NO_LIMITS,
    solver: str = SolverName.AUTO,
    reach: Sequence[str] = (),
    certify: bool = False,
) -> Report:
    """Searches for counterexamples to `properties`, by default the model's own, up to `depth` steps or the timeout.

    `shortest` demands counterexamples of the least length, at the cost of a slower search. Each state predicate in
    `reach` asks for a run to a state where it is true. With open constants, `bounded` is about all of their values.
    """
    properties, reach = listed(properties), listed(reach)
    if depth is not None and depth < 0:
        raise InputError(f"the depth must be at least 0, not {depth}")
    if depth is None and limits.timeout is None:
        limits = replace(limits, timeout=at_one_size.BMC_SECONDS)
    if not model.open_constants:
        if is_tla(model):
            from verifier.tla.bounded import for_bounded_search

            model = for_bounded_search(cast("TlaModel", model), properties, reach)
        return at_one_size.bmc(model, properties, depth, shortest, limits, solver, reach, certify)
    if reach:
        require_values(model, "--reach")
    if solver not in FOR_INDUCTION:
        raise InputError(f"with --n all or --any the solver is auto or z3, not {solver}")
    from verifier.parametric import bounded

    return bounded.bmc(as_open(model), properties, depth, shortest, limits)
