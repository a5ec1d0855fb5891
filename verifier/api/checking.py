"""A proof or a counterexample for every property, from whichever engine gets there first."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any

from verifier.api.limits import NO_LIMITS, Limits
from verifier.api.questions import ask
from verifier.api.reports import report_of
from verifier.core.model import Model
from verifier.core.results import Report, Result


def check(
    model: Model,
    properties: Sequence[str] = (),
    engine: str = "auto",
    shortest: bool = False,
    limits: Limits = NO_LIMITS,
    on_event: Callable[[Any], None] | None = None,
    reach: Sequence[str] = (),
) -> Report:
    return ask(model, properties, reach, limits, lambda names, left: _decide(model, names, shortest, left))


def _decide(model: Model, names: Sequence[str], shortest: bool, limits: Limits) -> Report:
    from verifier.engines.bdd.engine import run

    results: dict[str, Result] = {}
    job: Any = SimpleNamespace(model=model, names=names, shortest=shortest, budget=limits.budget())
    job.is_open = lambda name: name not in results
    job.report = lambda result: results.setdefault(result.name, result)
    job.progress = job.report_vacuity = lambda _: None
    run(job)
    return report_of(model, [results[name] for name in names])
