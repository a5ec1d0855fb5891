"""The report of a check that never returned, from the results that it announced."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.checks.certify import filed, sealed
from verifier.checks.reports import distinct, report_of
from verifier.core.model import Model
from verifier.core.results import Report, Result, Verdict
from verifier.workers.supervision import INTERRUPTED


def nothing_decided(model: Model, properties: Sequence[str], reach: Sequence[str], certify: bool) -> Report:
    """A report with `unknown` for everything that `check` would report on."""
    names = distinct([*(properties or (() if reach else model.property_names)), *reach])
    return sealed(model, report_of(model, [Result(name, Verdict.UNKNOWN, "none") for name in names]), certify)


def cut_short(undecided: Report, decided: Sequence[Result], reason: str) -> Report:
    found = {result.name: result for result in decided}
    results = [found.get(result.name) or replace(result, reason=reason) for result in undecided.results]
    is_certified = bool(undecided.sources)
    return replace(undecided, results=filed(results) if is_certified else results, interrupted=reason == INTERRUPTED)
