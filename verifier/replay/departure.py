"""Where a trace leaves the model, and the nearest that the model can do there."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from verifier.core.differences import Edit, Verb
from verifier.core.limits import Budget
from verifier.core.model import Move
from verifier.replay.guides import Guide
from verifier.replay.outcome import Departure, Difference
from verifier.replay.search import Found

MOST_DIFFERENCES = 20  # listed in words


def departure_of(guide: Guide, found: Found, budget: Budget) -> Departure:
    state, target = found.end, found.missed
    assert target is not None

    def distance(move: Move) -> tuple[bool, int]:
        budget.seconds_left()
        return not guide.is_named(state, move, target.step), len(guide.differences(move.state, target))

    nearest = min(guide.every(state).moves, key=distance, default=None)
    return Departure(
        found.place,
        len(found.moves) > found.place,
        target.step.action if state is not None else "",
        [] if state is None else guide.differences(state, target),
        guide.machine.describe(state, nearest) if nearest and state is not None else None,
        guide.differences(nearest.state, target) if nearest else [],
    )


def summary(departure: Departure) -> str:
    if departure.closes_loop:
        return f"the loop does not close: the step back to state {departure.state} is not a step of the model"
    if not departure.state:
        return "state 0 is not an initial state of the model"
    return f"the step to state {departure.state} is not a step of the model"


def remarks(departure: Departure) -> Iterator[str]:
    if departure.state or departure.closes_loop:
        by = f" by {departure.action}" if departure.action else ""
        yield f"The trace goes {'back' if departure.closes_loop else 'on'} to state {departure.state}{by}:"
        yield from _lines(_change, departure.changes) or ["  nothing changes"]
        if not (step := departure.nearest):
            yield "The model lists no step from here."
            return
        named = ", ".join([f"{step.actor}: {step.action}" if step.actor else step.action, *step.details])
        ending = "but then:" if departure.differences else "with the same values."
        yield f"The model's nearest step is {named}{f' ({step.location})' if step.location else ''}, {ending}"
    else:
        yield "In the nearest initial state:" if departure.differences else "The model lists no initial state."
    yield from _lines(_misfit, departure.differences)


def _change(edit: Edit) -> str:
    items = ", ".join(edit.items)
    return f"* {edit.place}: {edit.before} -> {items}" if edit.verb is Verb.REPLACED else f"* {edit.worded(items)}"


def _misfit(edit: Edit) -> str:
    items = ", ".join(edit.items)
    if edit.verb is Verb.REPLACED:
        return f"  {edit.place} is {edit.before} in the model, and {items} in the trace"
    return f"  {edit.place} has {items} only in the {'trace' if edit.verb is Verb.ADDED else 'model'}"


def _lines(worded: Callable[[Edit], str], differences: Sequence[Difference]) -> list[str]:
    edits = [edit for each in differences for edit in each.edits]
    lines = list(map(worded, edits[:MOST_DIFFERENCES]))
    return [*lines, f"  and {len(edits) - len(lines)} more"] if len(edits) > len(lines) else lines
