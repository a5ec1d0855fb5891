"""The formats of saved traces: ITF, our JSON reports, and TLC's `-dumpTrace json`. Values stay JSON here."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import field, replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from verifier.core.errors import InputError, Unsupported
from verifier.core.files import read_source
from verifier.core.records import dataclass
from verifier.core.source import Source

MAX_TRACE_BYTES = 256 * 2**20
MAX_NESTING = 200  # of a value's JSON
TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING}"

_T = TypeVar("_T")
_KINDS = {dict: "an object", list: "an array", str: "a string", int: "a whole number"}
_QUINT_ACTION = "mbt::actionTaken"
_BOOKKEEPING = re.compile(r"#|mbt::|__")  # of the format, of Quint and of Apalache's temporal encoding


class Step(NamedTuple):
    """What a trace says about the step to a state. It may say nothing."""

    action: str = ""
    pid: int | None = None


class Entry(NamedTuple):
    values: Mapping[str, Any]
    step: Step = Step()


@dataclass(frozen=True)
class Recording:
    entries: Sequence[Entry]
    loop: int | None = None  # the entry that follows the last
    loop_step: Step = field(default_factory=Step)
    name: str = ""  # of the property that it is said to refute
    is_run: bool = True  # false for a counterexample to induction, which starts anywhere
    parameters: Mapping[str, str] = field(default_factory=dict)  # as text, in a trace of ours
    constants: Mapping[str, Any] = field(default_factory=dict)  # as values, in ITF's `params`
    is_loose: bool = False  # sets are written as arrays, and every key as a string
    others: Sequence[str] = ()  # the names of the file's other traces
    skipped: int = 0  # the steps before its first entry


class Malformed(Exception):
    """The JSON is no trace."""


def read_recording(path: Path, wanted: Sequence[str] = ()) -> Recording:
    """Of several traces in a report, the first that was saved for a `wanted` property, or else the first run."""
    found = list(_recordings(_parsed(read_source(path, most_bytes=MAX_TRACE_BYTES))))
    if not (found := [each for each in found if each.entries]):
        raise Malformed("it has no state to replay")
    chosen = min(found, key=lambda each: (each.name not in wanted, bool(each.skipped), not each.is_run))
    if chosen.skipped:
        raise Malformed(f"it holds only the end of a run, without the first {chosen.skipped:,} steps")
    if chosen.loop is not None and not 0 <= chosen.loop < len(chosen.entries):
        raise Malformed(f"its loop starts at state {chosen.loop}, but the states are 0 to {len(chosen.entries) - 1}")
    return replace(chosen, others=[each.name for each in found if each.name and each.entries != chosen.entries])


def _parsed(source: Source) -> Any:
    try:
        return json.loads(source.text)
    except json.JSONDecodeError as problem:
        raise InputError(f"this is not JSON: {problem.msg}", source.span(problem.lineno, problem.colno)) from None
    except RecursionError:
        raise Unsupported(f"{source.path}: {TOO_DEEP}") from None
    except ValueError:
        raise Malformed("it has a number with too many digits") from None


def _expect(data: Any, kind: type[_T], what: str) -> _T:
    if type(data) is not kind:
        raise Malformed(f"{what} must be {_KINDS[kind]}")
    return data


def _get(data: Mapping[str, Any], key: str, kind: type[_T]) -> _T:
    """A field that may be missing or null, and is then empty."""
    return kind() if data.get(key) is None else _expect(data[key], kind, f"`{key}`")


def _objects(data: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    return [_expect(item, dict, f"each item of `{key}`") for item in _get(data, key, list)]


def _recordings(document: Any) -> Iterator[Recording]:
    if isinstance(document, dict) and "schema" in document:
        yield from _of_report(document)
    elif isinstance(document, dict) and "states" in document:
        yield _of_itf(document)
    elif isinstance(document, dict) and {"counterexample", "state"} & document.keys():
        yield _of_tlc(_get(document, "counterexample", dict) or document)
    else:
        raise Malformed("it is neither an ITF trace, a JSON report of verify, nor TLC's -dumpTrace json")


def _step(data: Mapping[str, Any]) -> Step:
    process = _get(data, "process", dict)
    return Step(_get(data, "action", str), _get(process, "pid", int) if process else None)


def _loop(data: Mapping[str, Any]) -> int | None:
    return None if data.get("loop") is None else _get(data, "loop", int)


def _texts(data: Mapping[str, Any], key: str) -> dict[str, str]:
    return {name: str(text) for name, text in _get(data, key, dict).items()}


def _of_itf(document: Mapping[str, Any]) -> Recording:
    """The format leaves `#meta` to each tool, so only our own is read."""
    states, about = _objects(document, "states"), _get(document, "#meta", dict)
    params = [_expect(name, str, "each item of `params`") for name in _get(document, "params", list)]
    is_ours = "parameters" in about and "name" in about
    skipped = {name for name in set().union(*states) if name in params or _BOOKKEEPING.match(name)}
    entries = [
        Entry(
            {name: value for name, value in state.items() if name not in skipped},
            _step(_get(state, "#meta", dict)) if is_ours else Step(str(state.get(_QUINT_ACTION, ""))),
        )
        for state in states
    ]
    constants = {name: state[name] for state in states[:1] for name in params if name in state}
    if not is_ours:
        return Recording(entries, _loop(document), constants=constants)
    title = _get(about, "description", str)
    return Recording(
        entries,
        _loop(document),
        _step(_get(about, "loop_step", dict)),
        _get(about, "name", str) if title == "Counterexample" else "",
        "unreachable" not in title,
        _texts(about, "parameters"),
        skipped=_get(about, "skipped", int),
    )


def _of_report(report: Mapping[str, Any]) -> Iterator[Recording]:
    def recording(holder: Mapping[str, Any], name: str = "", is_run: bool = True) -> Recording:
        entries = [Entry(_get(each, "state", dict), _step(each)) for each in _objects(holder, "trace")]
        parameters = _texts(report, "parameters") | _texts(holder, "instance")
        closing, skipped = _step(_get(holder, "loop_step", dict)), _get(holder, "skipped", int)
        return Recording(entries, _loop(holder), closing, name, is_run, parameters, skipped=skipped)

    yield recording(report)
    for result in _objects(report, "results"):
        name, verdict = _get(result, "name", str), _get(result, "verdict", str)
        yield recording(result, "" if verdict == "holds" else name, verdict != "not-inductive")
        yield recording(_get(result, "run", dict), name)


def _of_tlc(graph: Mapping[str, Any]) -> Recording:
    """States are pairs of a level and the values. Steps are triples of a state, an action and a state."""

    def level(node: Any) -> int:
        if len(_expect(node, list, "each state")) != 2:
            raise Malformed("each state must be a level and its values")
        return _expect(node[0], int, "a state's level")

    nodes = sorted(_get(graph, "state", list), key=level)
    places = {level(node): place for place, node in enumerate(nodes)}
    steps, loop = {}, None
    for edge in _get(graph, "action", list):
        if len(_expect(edge, list, "each action")) != 3 or not {level(edge[0]), level(edge[2])} <= places.keys():
            raise Malformed("each action must lead from one of the states to another")
        start, end = places[level(edge[0])], places[level(edge[2])]
        steps[start + 1] = Step(_get(_expect(edge[1], dict, "an action"), "name", str))
        loop = end if end <= start else loop
    entries = [Entry(_expect(node[1], dict, "a state"), steps.get(place, Step())) for place, node in enumerate(nodes)]
    return Recording(entries, loop, steps.get(len(nodes), Step()), is_loose=True)
