"""What the HTML report's script needs to mark a value's changes and to filter a trace."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise

from verifier.core.differences import Edit, Verb, changed_names, edits
from verifier.core.results import Shape, Shown, Trace
from verifier.core.trace_filter import arguments, family, movers, touched, variable_names
from verifier.report.json_form import Json
from verifier.report.plain import one_line, visible

MOST_ARGUMENTS = 40  # more are data, and no names of processes


def add_changes(table: Json, trace: Trace, index_of: Callable[[str], int]) -> None:
    """Adds each change within a value, under the indices of the variable's name and of the two values' texts."""
    for number in range(1, len(trace.steps)):
        before, state = trace.states[number - 1], trace.state_after(number)
        for old, new in ((before.values, state.values), (before.abstract, state.abstract)):
            for name in changed_names(old, new):
                if new[name].shape is not Shape.ATOM:
                    key = f"{index_of(name)},{index_of(old[name].text)},{index_of(new[name].text)}"
                    if key not in table:
                        table[key] = _change(new[name], list(edits(name, old[name], new[name])))


def filters_of(trace: Trace) -> Json:
    """For each kind of filter, the names to choose from, each with the steps that pass."""
    by_mover, by_argument, by_variable = (defaultdict[str, list[int]](list) for _ in range(3))
    has_processes, acting, messages = trace.has_processes, movers(trace), []
    by_variable |= {name: [] for name in variable_names(trace)}
    for number, step in enumerate(trace.steps[1:], 1):
        for mover in acting[number]:
            by_mover[mover if has_processes else family(mover)].append(number)
            for argument in () if has_processes else arguments(mover):
                by_argument[argument].append(number)
        for name in set(touched(trace, number, step)):
            by_variable[name].append(number)
        if step and step.message:
            messages.append(number)
    return {
        "movers": _choices(dict(sorted(by_mover.items()))),
        "arguments": _choices(dict(sorted(by_argument.items())) if len(by_argument) <= MOST_ARGUMENTS else {}),
        "variables": _choices(by_variable),
        "messages": _choices({"sends and receives": messages} if messages else {}),
    }


def _choices(steps: Mapping[str, list[int]]) -> list[tuple[str, list[int]]]:
    return [(visible(one_line(name)), numbers) for name, numbers in steps.items()]


def _change(value: Shown, found: Sequence[Edit]) -> list[object]:
    """The edits, and the offsets in the value's text at which a mark begins or ends."""
    marked = sorted((path, edit.verb is Verb.ADDED) for edit in found for path in edit.paths)
    offsets = list(_offsets(value, 0, marked))
    if not (value.text.isascii() and value.text.isprintable()):  # the script counts the escaped text, in UTF-16
        stretches = (visible(value.text[start:end]) for start, end in pairwise([0, *offsets]))
        offsets = list(accumulate(len(text.encode("utf-16-le")) // 2 for text in stretches))
    listed = [(edit.verb.value, edit.place, ", ".join(edit.items), edit.before or edit.where) for edit in found]
    return [[list(map(visible, texts)) for texts in listed], offsets]


def _offsets(value: Shown, start: int, marked: Sequence[tuple[tuple[int, ...], bool]]) -> Iterator[int]:
    """Where the parts at these paths begin and end, in order. A part that is added is marked with its key."""
    within = defaultdict(list)
    for path, is_added in marked:
        if not path:
            yield from (start, start + len(value.text))
            return
        within[path[0]].append((path[1:], is_added))
    end = 0
    for index, part in enumerate(value.parts[: max(within, default=-1) + 1]):
        key = (
            "" if not value.keys else value.keys[index].json if value.shape is Shape.RECORD else value.keys[index].text
        )
        entry = value.text.index(key or part.text, end)
        own = value.text.index(part.text, entry + len(key))
        end = own + len(part.text)
        if index in within:
            is_added = within[index] == [((), True)]
            yield from (start + entry, start + end) if is_added else _offsets(part, start + own, within[index])
