"""Runs and counterexamples to induction, on a terminal."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verifier.core.results import Change, StepDescription, Trace, TraceState
from verifier.core.source import Location
from verifier.report.page import BAD, CHANGED, QUIET, STRONG, Page, Piece
from verifier.report.plain import abridged, counted, shortened
from verifier.report.steps import called_from, output_lines, steps_left_out

MOST_CHANGES = 20  # listed for one step
LONGEST_FORMULA = 240
LONG_RUN = 30  # steps
STATEMENT_COLUMN = 40  # a longer statement pushes its own effects to the right
_MARGINS = 6
_PROCESS = re.compile(r".+\(\d+\)")  # as an Actor is written; its locals are `Name(pid):local`


def write_run(page: Page, trace: Trace) -> None:
    """The first and last states in full, and between them what each step changed."""
    if any(state.step and state.step.actor for state in trace.states):
        _write_run_of_processes(page, trace)
        return
    trace, number_width = trace.displayed, len(str(trace.skipped + len(trace.states) - 1))
    left_out = steps_left_out(trace)
    for index, state in enumerate(trace.states):
        if index in left_out:
            if index == left_out.start:
                page.line((f"... {trace.skipped + len(left_out):,} steps are left out; --json has more", QUIET))
            continue
        title = _step(state.step) if state.step else [("Initial state", STRONG)]
        loop = [("  <- the loop starts here", CHANGED)] if index == trace.loop else []
        page.line((f"{trace.skipped + index:>{number_width}}  ", QUIET), *title, *loop)
        with page.indented(number_width + 2):
            (_write_changes if index else _write_state)(page, state)
            _write_abstract(page, state, trace.states[index - 1] if index else None)
            _write_output(page, state.step.output if state.step else trace.output)
    if trace.loop is not None:
        step = [" by ", *_step(trace.loop_step)] if trace.loop_step else []
        page.line((f"Back to state {trace.loop}, for ever,", CHANGED), *step)
        _write_output(page, trace.loop_step.output if trace.loop_step else "")
    if len(trace.states) > 1:
        page.line(("Last state", STRONG))
        _write_state(page, trace.states[-1])
        _write_abstract(page, trace.states[-1], None)
    _write_ending(page, trace)


def write_counterexample_to_induction(page: Page, trace: Trace) -> None:
    later = trace.states[1:]
    for first in trace.states[:1]:
        page.line(("State before" if later else "State", STRONG), (" (it may be unreachable)", QUIET))
        if trace.left_out:
            _write_essentials(page, trace)
        else:
            _write_state(page, first)
        _write_abstract(page, first, None)
    for before, state in zip(trace.states, later, strict=False):
        page.line(("Step ", STRONG), *(_step(state.step) if state.step else []))
        _write_changes(page, state)
        _write_abstract(page, state, before)
    _write_ending(page, trace)


def _write_essentials(page: Page, trace: Trace) -> None:
    width = max((len(place) for place, _ in trace.essentials), default=0)
    for place, value in trace.essentials:
        page.line(f"  {place:<{width}} = {abridged(value)}")
    others = "1 other entry does" if trace.left_out == 1 else f"{trace.left_out} other entries do"
    page.line((f"  {others} not matter (--json has the whole state)", QUIET))


def _write_run_of_processes(page: Page, trace: Trace) -> None:
    """Such runs are long and their steps are small, so each step is one row of a table."""
    steps = [(state.step, state.changes) for state in trace.states if state.step]
    if trace.loop_step and trace.loop_step.actor:
        steps.append((trace.loop_step, ()))
    page.line(("Initial state", STRONG))
    _write_packed_state(page, trace.states[0])
    _write_table(page, steps, trace.loop)
    is_stuck = len(steps) < len(trace.states)
    if trace.loop is not None:
        stuck = f"From step {trace.loop + 1} no process can move, so the last state repeats for ever"
        page.line((stuck if is_stuck else f"Back to step {trace.loop + 1}, for ever", CHANGED))
    page.line(("Last state" if is_stuck else f"State before step {len(steps)}", STRONG))
    _write_packed_state(page, trace.states[-1])
    _write_ending(page, trace)


def _write_table(page: Page, steps: Sequence[tuple[StepDescription, Sequence[Change]]], loop: int | None) -> None:
    """A long run leaves out the steps that only lead up to their process's next one. A loop is shown whole."""
    foldable = 0 if len(steps) <= LONG_RUN else min(len(steps) - 1, len(steps) if loop is None else loop)
    files = {step.location.source.path.name for step, _ in steps if step.location}
    rows = {}
    for index, (step, changes) in enumerate(steps):
        if index >= foldable or changes or step.details or step.output or steps[index + 1][0].actor != step.actor:
            place = f"line {step.location.line}" if step.location and len(files) == 1 else str(step.location or "")
            place += called_from(step)
            rows[index] = (str(index + 1), str(step.actor or ""), place, shortened(step.action, LONGEST_FORMULA))
    widths = [max(map(len, column)) for column in zip(*rows.values(), strict=True)]
    left_out = len(steps) - len(rows)
    page.line(
        ("Steps", STRONG),
        f" in {min(files)}" if len(files) == 1 else "",
        (f" (without {left_out} that change no variable; --json has them all)" if left_out else "", QUIET),
    )
    for index, (number, actor, place, statement) in rows.items():
        if index == loop:
            page.line(("The loop starts here", CHANGED))
        effects = _effects(*steps[index])
        page.line(
            (f"  {number:>{widths[0]}}  ", QUIET),
            (f"{actor:<{widths[1]}}  ", STRONG),
            (f"{place:<{widths[2]}}  ", QUIET),
            f"{statement:<{min(widths[3], STATEMENT_COLUMN)}}  " if effects else statement,
            (effects, CHANGED),
        )
        with page.indented(widths[0] + 2):
            _write_output(page, steps[index][0].output)


def _write_output(page: Page, output: str) -> None:
    for line in output_lines(output):
        page.line(("  prints ", QUIET), line)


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


def _write_abstract(page: Page, state: TraceState, before: TraceState | None) -> None:
    """What a refinement maps the state to: all of it, or what differs from the state before."""
    changed = {name: now for name, now in state.abstract.items() if not before or before.abstract.get(name) != now}
    for name, shown in changed.items():
        page.line(("  abstract ", QUIET), (f"{name} = {abridged(shown.text)}", CHANGED if before else ""))
    if state.abstract and not changed:
        page.line(("  abstract state unchanged", QUIET))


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
    return [(actor + abridged(step.action), STRONG), details, *_place(step.location), (called_from(step), QUIET)]


def _place(location: Location | None) -> list[Piece]:
    return [(f"  {location}", QUIET)] if location else []
