"""The checks, from a loaded model to a report. Each raises InputError for bad input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verifier.api.bundled import bundled_models, defaults_for
from verifier.api.loading import load
from verifier.core.errors import InputError
from verifier.core.model import Model, Purpose
from verifier.core.results import Report, Result, Verdict
from verifier.engines.bmc import search
from verifier.engines.frames import SolverName
from verifier.engines.induction import prove
from verifier.engines.runs import Method
from verifier.solvers.solver import Budget

__all__ = ["Limits", "SolverName", "bmc", "bundled_models", "defaults_for", "induct", "load", "refine"]

BMC_SECONDS = 20.0  # for a search with neither a depth nor a timeout


@dataclass(frozen=True)
class Limits:
    """For a whole check. None is no limit."""

    timeout: float | None = None  # seconds
    memory_gb: float | None = None  # for the solver
    jobs: int | None = None  # the most processes to use; these checks use one


NO_LIMITS = Limits()


def induct(
    model: Model, invariant: str | None = None, properties: Sequence[str] = (), k: int = 1, limits: Limits = NO_LIMITS
) -> Report:
    """Proves `invariant` by induction over the least number of steps up to `k`, and `properties` from it.

    The first result is the invariant's, which by default is the conjunction of the model's own.
    """
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}")
    if invariant is None:
        if not model.invariant_names:
            raise InputError(f"{model.name} lists no invariants: give the one to prove with --inv")
        invariant = model.conjunction(model.invariant_names)
    return _report(model, prove(model, invariant, _distinct(properties), k, _budget(limits)))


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
    names = _distinct(properties or model.property_names)
    if not names:
        raise InputError(f"{model.name} lists no properties: give one with -p")
    if depth is None and limits.timeout is None:
        limits = replace(limits, timeout=BMC_SECONDS)
    budget = _budget(limits)
    return _report(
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


def refine(model: Model, to: str, using: str | None = None, limits: Limits = NO_LIMITS) -> Report:
    """Proves that every behaviour of the model satisfies the specification `to`, under the invariant `using`.

    The first result is the refinement's. The second is that of the invariant, by default the model's own.
    """
    if using is None:
        using = model.conjunction(model.invariant_names)
    invariant, refinement = prove(model, using, [to], 1, _budget(limits))
    if invariant.verdict is Verdict.NOT_INDUCTIVE:  # its failed obligations keep their counterexamples
        invariant = replace(invariant, verdict=Verdict.UNKNOWN, trace=None)
    return _report(model, [refinement, invariant])


def _distinct(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _budget(limits: Limits) -> Budget:
    return Budget.starting_now(limits.timeout, limits.memory_gb)


def _report(model: Model, results: Sequence[Result]) -> Report:
    restricted = [replace(result, restricted_by=tuple(model.restricted_by)) for result in results]
    return Report(model.name, dict(model.parameters), restricted, list(model.notes))
