"""Runs and counterexamples to induction, on a terminal."""

from __future__ import annotations

from verifier.core.results import StepDescription, Trace, TraceState
from verifier.core.source import Location
from verifier.report.page import BAD, CHANGED, QUIET, STRONG, Page, Piece
from verifier.report.plain import abridged, counted, shortened

MOST_CHANGES = 20  # listed for one step
LONGEST_FORMULA = 240


def write_run(page: Page, trace: Trace) -> None:
    """The first and last states in full, and between them what each step changed."""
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
    return [(abridged(step.action), STRONG), details, *_place(step.location)]


def _place(location: Location | None) -> list[Piece]:
    return [(f"  {location}", QUIET)] if location else []
