"""Checks a saved trace against a model."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from verifier.checks.reports import listed, report_of, require_values
from verifier.core.limits import NO_LIMITS, Limits
from verifier.core.model import Model
from verifier.core.saved_files import JSON
from verifier.replay.outcome import Outcome, Replayed
from verifier.workers.solo import run_solo


def replay(
    model: Model, trace: str | os.PathLike[str], properties: Sequence[str] = (), limits: Limits = NO_LIMITS
) -> Replayed:
    """Finds the run of the model that a saved trace records, or where the trace leaves the model.

    `trace` is an ITF file, a JSON report or its folder, or TLC's `-dumpTrace json`. `properties` are tested along the
    run; the default is the model's own and the one that the trace was saved for. No verdict is ever `holds`.
    """
    from verifier.replay.following import follow
    from verifier.replay.judging import ENGINE

    require_values(model, "replay")
    path = Path(trace, JSON) if os.path.isdir(trace) else Path(trace)
    solo = run_solo(ENGINE, [lambda budget: [follow(model, path, listed(properties), budget)]], limits.budget())
    if solo.found:
        return solo.found[0]
    report = replace(report_of(model, [solo.unknown(path.name, ENGINE)]), interrupted=solo.interrupted)
    return Replayed(report, path.name, Outcome.UNKNOWN)
