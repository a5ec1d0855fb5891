"""Runs and counterexamples to induction, on a terminal."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verifier.core.results import Change, StepDescription, Trace, TraceState
from verifier.core.source import Location
from verifier.report.page import BAD, CHANGED, QUIET, STRONG, Page, Piece
from verifier.report.plain import abridged, counted, shortened

MOST_CHANGES = 20  # listed for one step
LONGEST_FORMULA = 240
STATEMENT_COLUMN = 40  # a longer statement pushes its own effects to the right
_MARGINS = 6
_PROCESS = re.compile(r".+\(\d+\)")  # as an Actor is written; its locals are `Name(pid):local`


def write_run(page: Page, trace: Trace) -> None:
    """The first and last states in full, and between them what each step changed."""
    if any(state.step and state.step.actor for state in trace.states):
        _write_run_of_processes(page, trace)
        return
    number_width = len(str(len(trace.states) - 1))
    for index, state in enumerate(trace.states):
        title = _step(state.step) if state.step else [("Initial state", STRONG)]
        loop = [("  <- the loop starts here", CHANGED)] if index == trace.loop else []
        page.line((f"{index:>{number_width}}  ", QUIET), *title, *loop)
        with page.indented(number_width + 2):
            (_write_changes if index else _write_state)(page, state)
    if trace.loop is not None:
        step = [" by ", *_step(trace.loop_step)] if trace.loop_step else []
        page.line((f"Back to state {trace.loop}, for ever,", CHANGED), *step)
    if len(trace.states) > 1:
        page.line(("Last state", STRONG))
        _write_state(page, trace.states[-1])
    _write_ending(page, trace)


def write_counterexample_to_induction(page: Page, trace: Trace) -> None:
    later = trace.states[1:]
    for first in trace.states[:1]:
        page.line(("State before" if later else "State", STRONG), (" (it may be unreachable)", QUIET))
        _write_state(page, first)
    for state in later:
        page.line(("Step ", STRONG), *(_step(state.step) if state.step else []))
        _write_changes(page, state)
    _write_ending(page, trace)


def _write_run_of_processes(page: Page, trace: Trace) -> None:
    """Such runs are long and their steps are small, so each step is one row of a table."""
    rows = [(state.step, state.changes) for state in trace.states if state.step]
    if trace.loop_step and trace.loop_step.actor:
        rows.append((trace.loop_step, ()))
    cells = [
        (str(number), str(step.actor or ""), str(step.location or ""), shortened(step.action, LONGEST_FORMULA))
        for number, (step, _) in enumerate(rows, 1)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    page.line(("Initial state", STRONG))
    _write_packed_state(page, trace.states[0])
    page.line(("Steps", STRONG))
    for index, ((number, actor, place, statement), (step, changes)) in enumerate(zip(cells, rows, strict=True)):
        if index == trace.loop:
            page.line(("The loop starts here", CHANGED))
        effects = _effects(step, changes)
        page.line(
            (f"  {number:>{widths[0]}}  ", QUIET),
            (f"{actor:<{widths[1]}}  ", STRONG),
            (f"{place:<{widths[2]}}  ", QUIET),
            f"{statement:<{min(widths[3], STATEMENT_COLUMN)}}  " if effects else statement,
            (effects, CHANGED),
        )
    is_stuck = len(rows) < len(trace.states)
    if trace.loop is not None:
        again = f"Back to step {trace.loop + 1}, for ever"
        page.line(("No process can move, so the last state repeats for ever" if is_stuck else again, CHANGED))
    page.line(("Last state" if is_stuck else f"State before step {len(rows)}", STRONG))
    _write_packed_state(page, trace.states[-1])
    _write_ending(page, trace)


def _effects(step: StepDescription, changes: Sequence[Change]) -> str:
    """The details already say what happened to the step's channel, and the row says whose locals these are."""
    channel = step.message.channel if step.message else None
    stores = [f"{c.place.removeprefix(f'{step.actor}:')} = {c.after}" for c in changes if c.variable != channel]
    if len(stores) > MOST_CHANGES:
        stores[MOST_CHANGES:] = [f"and {counted(len(stores) - MOST_CHANGES, 'more change')}"]
    effects = "; ".join(filter(None, [*step.details, ", ".join(stores)]))
    return "" if effects == step.action else shortened(effects)


def _write_packed_state(page: Page, state: TraceState) -> None:
    """Many values to a line: the globals, then each process with its locals."""
    groups: dict[str, list[str]] = {"": []}
    for name, shown in state.values.items():
        owner, _, local = name.rpartition(":")
        if _PROCESS.fullmatch(name):
            groups.setdefault(name, []).insert(0, f"{name} {shown.text}")
        else:
            groups.setdefault(owner, []).append(f"{local} = {abridged(shown.text)}")
    for items in filter(None, groups.values()):
        line = f"  {items[0]}"
        for item in items[1:]:
            if len(line) + len(item) + _MARGINS > page.width:
                page.line(f"{line},")
                line = f"    {item}"
            else:
                line += f", {item}"
        page.line(line)


def _write_state(page: Page, state: TraceState) -> None:
    changed = {change.variable for change in state.changes}
    width = max(map(len, state.values), default=0)
    for name, shown in state.values.items():
        text = f"{name:<{width}} = {abridged(shown.text)}"
        page.line((f"* {text}", CHANGED) if name in changed else f"  {text}")


def _write_changes(page: Page, state: TraceState) -> None:
    for change in state.changes[:MOST_CHANGES]:
        before, after = abridged(change.before), abridged(change.after)
        page.line((f"* {abridged(change.place)}", CHANGED), f": {before} -> ", (after, CHANGED))
    if len(state.changes) > MOST_CHANGES:
        page.line((f"* and {counted(len(state.changes) - MOST_CHANGES, 'more change')}", CHANGED))
    if not state.changes:
        page.line(("  nothing changes", QUIET))


def _write_ending(page: Page, trace: Trace) -> None:
    if trace.broken:
        page.line(("Fails: ", BAD), shortened(trace.broken), *_place(trace.broken_at))
    # A name such as `TypeOK!3` says little without its text.
    if trace.broken_at and (text := " ".join(trace.broken_at.text.split())) not in trace.broken:
        page.line((f"  {shortened(text, LONGEST_FORMULA)}", QUIET))
    for remark in trace.remarks:
        page.line(remark)


def _step(step: StepDescription) -> list[Piece]:
    details = "".join(f", {abridged(detail)}" for detail in step.details)
    actor = f"{step.actor}: " if step.actor else ""
    return [(actor + abridged(step.action), STRONG), details, *_place(step.location)]


def _place(location: Location | None) -> list[Piece]:
    return [(f"  {location}", QUIET)] if location else []
