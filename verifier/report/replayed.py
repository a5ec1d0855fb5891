"""A replay in JSON and in one sentence."""

from __future__ import annotations

from verifier.core.results import Report
from verifier.replay.outcome import Departure, Outcome, Replayed
from verifier.report.json_form import Json, present, report_json, step_json, trace_json
from verifier.report.plain import counted


def headline(run: Replayed) -> str:
    if run.outcome is Outcome.UNKNOWN:
        return f"It is not known whether {run.file} is a run of the model"
    steps = counted(len(run.trace.states) - (run.trace.loop is None), "step")
    if run.outcome is Outcome.LEAVES:
        return f"{run.file} leaves the model {f'after {steps}' if run.trace.states else 'at its start'}"
    return f"{run.file} is a run of the model, {'of' if run.trace.loop is None else 'a lasso of'} {steps}"


def replay_json(report: Report, run: Replayed) -> Json:
    facts = {"outcome": run.outcome.value, "checked": list(run.checked), "unchecked": dict(run.unchecked)}
    document = report_json(report) | facts | present(departure=run.departure and _departure(run.departure))
    document.pop("fingerprint", None)  # a run has no certificates
    return document | trace_json(run.trace)


def _departure(departure: Departure) -> Json:
    return present(
        state=departure.state,
        closes_loop=departure.closes_loop or None,
        action=departure.action,
        changes=[{"place": each.place, "before": each.model, "after": each.trace} for each in departure.changes],
        nearest=departure.nearest and step_json(departure.nearest),
        differences=[{"place": each.place, "model": each.model, "trace": each.trace} for each in departure.differences],
    )
