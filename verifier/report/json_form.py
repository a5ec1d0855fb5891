"""The JSON report. Scripts rely on its fields: add to them, and raise SCHEMA to change one."""

from __future__ import annotations

from typing import Any

from verifier.core.results import Actor, Count, Message, Obligation, Report, Result, StepDescription, Trace, TraceState

SCHEMA = 1

Json = dict[str, Any]


def report_json(report: Report) -> Json:
    return {
        "schema": SCHEMA,
        "model": report.model,
        "parameters": dict(report.parameters),
        "results": [_result(result) for result in report.results],
        **_present(notes=list(report.notes), warnings=list(report.warnings), interrupted=report.interrupted or None),
    }


def count_json(count: Count) -> Json:
    return {
        "schema": SCHEMA,
        "model": count.model,
        "parameters": dict(count.parameters),
        "states": count.states,
        "engine": count.engine or None,
        **_present(
            seconds=round(count.seconds, 3),
            reason=count.reason,
            restricted_by=list(count.restricted_by),
            notes=list(count.notes),
            interrupted=count.interrupted or None,
        ),
    }


def _present(**fields: Any) -> Json:
    """The fields that say something. Zero does."""
    return {name: value for name, value in fields.items() if value not in (None, "", [])}


def _result(result: Result) -> Json:
    return _present(
        name=result.name,
        verdict=result.verdict.value,
        engine=result.engine,
        seconds=round(result.seconds, 3),
        k=result.k,
        depth=result.depth,
        reason=result.reason,
        invariant=result.invariant,
        checked_by=result.checked_by,
        restricted_by=list(result.restricted_by),
        inferred_types=list(result.inferred_types),
        obligations=[_obligation(obligation) for obligation in result.obligations],
    ) | trace_json(result.trace)


def _obligation(obligation: Obligation) -> Json:
    return _present(
        name=obligation.name,
        kind=obligation.kind.value,
        status=obligation.status.value,
        action=obligation.action,
        conjunct=obligation.conjunct,
        seconds=round(obligation.seconds, 3),
        reason=obligation.reason,
    ) | trace_json(obligation.counterexample)


def trace_json(trace: Trace | None) -> Json:
    if trace is None:
        return {}
    return {"trace": [_state(state) for state in trace.states]} | _present(
        loop=trace.loop,
        loop_step=trace.loop_step and _step(trace.loop_step),
        broken=trace.broken,
        broken_at=trace.broken_at and str(trace.broken_at),
        remarks=list(trace.remarks),
    )


def _state(state: TraceState) -> Json:
    return {
        **(_step(state.step) if state.step else {"action": None}),
        "state": {name: shown.json for name, shown in state.values.items()},
        **_present(abstract={name: shown.json for name, shown in state.abstract.items()} or None),
        **_present(changes=[{"place": c.place, "before": c.before, "after": c.after} for c in state.changes]),
    }


def _step(step: StepDescription) -> Json:
    return _present(
        action=step.action,
        location=step.location and str(step.location),
        details=list(step.details),
        process=_actor(step.actor),
        message=step.message and _message(step.message),
        started=_actor(step.started),
    )


def _actor(actor: Actor | None) -> Json | None:
    return {"name": actor.name, "pid": actor.pid} if actor else None


def _message(message: Message) -> Json:
    return _present(
        channel=message.channel,
        fields=list(message.fields),
        sender=_actor(message.sender),
        receiver=_actor(message.receiver),
        stays=message.stays or None,
    )
