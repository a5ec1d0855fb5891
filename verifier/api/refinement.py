"""Proof that a model implements another specification."""

from __future__ import annotations

from dataclasses import replace

from verifier.api.limits import NO_LIMITS, Limits
from verifier.api.reports import report_of
from verifier.core.model import Model
from verifier.core.results import Report, Verdict
from verifier.engines.induction import prove


def refine(model: Model, to: str, using: str | None = None, limits: Limits = NO_LIMITS) -> Report:
    """Proves that every behaviour of the model satisfies the specification `to`, under the invariant `using`.

    The first result is the refinement's. The second is that of the invariant, by default the model's own.
    """
    if using is None:
        using = model.conjunction(model.invariant_names)
    invariant, refinement = prove(model, using, [to], 1, limits.budget())
    if invariant.verdict is Verdict.NOT_INDUCTIVE:  # its failed obligations keep their counterexamples
        invariant = replace(invariant, verdict=Verdict.UNKNOWN, trace=None)
    return report_of(model, [refinement, invariant])
