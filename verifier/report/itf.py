"""Traces in the Informal Trace Format (Apalache's ADR-015), which Apalache, Quint and their tools read."""

from __future__ import annotations

from typing import Any

from verifier.core.results import Trace, TraceState
from verifier.report.json_form import Json, present, step_json

# The format wants every variable in every state, but a process and its locals come and go.
ABSENT = {"#unserializable": "absent"}


def itf_json(trace: Trace, about: Json) -> Json:
    names = list(dict.fromkeys(name for state in trace.states for name in state.values))
    ending = present(
        broken=trace.broken, loop_step=trace.loop_step and step_json(trace.loop_step), remarks=list(trace.remarks)
    )
    return {
        "#meta": {"format": "ITF", **about, **ending, **present(skipped=trace.skipped or None)},
        "vars": names,
        "states": [_state(index, state, names) for index, state in enumerate(trace.states)],
        **present(loop=trace.loop),
    }


def _state(index: int, state: TraceState, names: list[str]) -> Json:
    abstract = {name: _value(shown.json) for name, shown in state.abstract.items()}
    return {
        "#meta": {
            "index": index,
            **(step_json(state.step) if state.step else {}),
            **present(abstract=abstract or None),
        },
        **{name: _value(state.values[name].json) if name in state.values else ABSENT for name in names},
    }


def _value(value: Any) -> Any:
    """The format has no plain numbers, however small."""
    match value:
        case bool():
            return value
        case int():
            return {"#bigint": str(value)}
        case list():
            return [_value(item) for item in value]
        case dict():
            return {key: _value(item) for key, item in value.items()}
    return value
