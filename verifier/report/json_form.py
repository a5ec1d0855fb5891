"""The JSON report. Scripts rely on its fields: add to them, and raise SCHEMA to change one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from verifier.core.results import Actor, Count, Message, Obligation, Report, Result, StepDescription, Trace, TraceState

if TYPE_CHECKING:
    from verifier.engines.simulation.simulator import Simulation

SCHEMA = 1

Json = dict[str, Any]


def report_json(report: Report) -> Json:
    return {
        "schema": SCHEMA,
        "model": report.model,
        "parameters": dict(report.parameters),
        "results": [_result(result) for result in report.results],
        **present(premises=[each.json for each in report.premises], restricted_by=list(report.restricted_by)),
        **present(notes=list(report.notes), warnings=list(report.warnings), interrupted=report.interrupted or None),
        **present(coverage=dict(report.coverage) or None, fingerprint=_fingerprint(report)),
    }


def _fingerprint(report: Report) -> str | None:
    """The report's fingerprint, or None unless the report is being saved."""
    if not any(result.certificate or result.uncertified for result in report.results):
        return None
    from verifier.proof.certificates import fingerprint

    return fingerprint(report)


def simulation_json(report: Report, run: Simulation) -> Json:
    facts = {"seed": run.seed, "ending": run.ending, "checked": run.checked, "unchecked": run.unchecked}
    effort = run.effort._asdict() if run.effort else {}
    document = report_json(report) | facts | effort | trace_json(run.trace)
    document.pop("fingerprint", None)  # a run has no certificates
    return document


def count_json(count: Count) -> Json:
    return {
        "schema": SCHEMA,
        "model": count.model,
        "parameters": dict(count.parameters),
        "states": count.states,
        "engine": count.engine or None,
        **present(
            seconds=round(count.seconds, 3),
            reason=count.reason,
            premises=[each.json for each in count.premises],
            restricted_by=list(count.restricted_by),
            notes=list(count.notes),
            interrupted=count.interrupted or None,
            coverage=dict(count.coverage) or None,
        ),
    }


def present(**fields: Any) -> Json:
    """The fields that are not None, an empty string or an empty list. Zero is kept."""
    return {name: value for name, value in fields.items() if value not in (None, "", [])}


def _result(result: Result) -> Json:
    return present(
        name=result.name,
        verdict=result.verdict.value,
        engine=result.engine,
        seconds=round(result.seconds, 3),
        k=result.k,
        depth=result.depth,
        reason=result.reason,
        invariant=result.invariant,
        rank=result.rank,
        inherited_from=result.inherited_from,
        lemmas=list(result.lemmas),
        suggestions=list(result.suggestions),
        unused=list(result.unused),
        diagnosis=result.diagnosis,
        run=trace_json(result.run) or None,
        checked_by=result.checked_by,
        certificate=list(dict.fromkeys(obligation.file for obligation in result.certificate)),
        assumptions=list(result.assumptions),
        uncertified=result.uncertified,
        restricted_by=list(result.restricted_by),
        inferred_types=list(result.inferred_types),
        built_in=list(result.built_in),
        instance=dict(result.instance) or None,
        obligations=[_obligation(obligation) for obligation in result.obligations],
    ) | trace_json(result.trace)


def _obligation(obligation: Obligation) -> Json:
    return present(
        name=obligation.name,
        kind=obligation.kind.value,
        status=obligation.status.value,
        action=obligation.action,
        conjunct=obligation.conjunct,
        seconds=round(obligation.seconds, 3),
        reason=obligation.reason,
        formula=obligation.formula,
        action_at=obligation.action_at and str(obligation.action_at),
        conjunct_at=obligation.conjunct_at and str(obligation.conjunct_at),
        solver=obligation.solver,
        uses=list(obligation.uses or ()),
        file=obligation.file,
        symbol=obligation.symbol,
    ) | trace_json(obligation.counterexample)


def trace_json(trace: Trace | None) -> Json:
    if trace is None:
        return {}
    return {"trace": [_state(state) for state in trace.states]} | present(
        loop=trace.loop,
        loop_step=trace.loop_step and step_json(trace.loop_step),
        broken=trace.broken,
        broken_at=trace.broken_at and str(trace.broken_at),
        remarks=list(trace.remarks),
        output=trace.output,
        skipped=trace.skipped or None,
        matters=[{"place": place, "value": value} for place, value in trace.essentials],
    )


def _state(state: TraceState) -> Json:
    return {
        **(step_json(state.step) if state.step else {"action": None}),
        "state": {name: shown.json for name, shown in state.values.items()},
        **present(alias=state.alias and {name: shown.json for name, shown in state.alias.values.items()}),
        **present(abstract={name: shown.json for name, shown in state.abstract.items()} or None),
        **present(changes=[{"place": c.place, "before": c.before, "after": c.after} for c in state.changes]),
    }


def step_json(step: StepDescription) -> Json:
    return present(
        action=step.action,
        location=step.location and str(step.location),
        called_from=list(map(str, step.callers)),
        details=list(step.details),
        output=step.output,
        process=_actor(step.actor),
        message=step.message and _message(step.message),
        started=_actor(step.started),
    )


def _actor(actor: Actor | None) -> Json | None:
    return {"name": actor.name, "pid": actor.pid} if actor else None


def _message(message: Message) -> Json:
    return present(
        channel=message.channel,
        fields=list(message.fields),
        sender=_actor(message.sender),
        receiver=_actor(message.receiver),
        stays=message.stays or None,
    )
