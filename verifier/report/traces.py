"""Runs and counterexamples to induction, on a terminal."""

from __future__ import annotations

import re
from collections.abc import Sequence

from verifier.core.differences import Edit, Verb, abstract_edits, changed_names, step_edits
from verifier.core.results import Shape, StepDescription, Trace
from verifier.core.source import Location
from verifier.core.trace_filter import UNFILTERED, TraceFilter
from verifier.report.page import BAD, CHANGED, OPEN, QUIET, STRONG, Page, Piece
from verifier.report.plain import abridged, counted, shortened
from verifier.report.steps import (
    Gap,
    called_from,
    edit_text,
    filter_text,
    items_text,
    listed_edits,
    outline,
    output_lines,
    value_text,
)
from verifier.report.wrapping import write_wrapped

LONGEST_FORMULA = 240
LONG_RUN = 30  # steps
STATEMENT_COLUMN = 40  # a longer statement pushes its own effects to the right
HOW_TO_SEE_ALL = "--full-trace prints them. `verify replay` takes it too, for a trace that --out or --json saved."


def write_run(page: Page, trace: Trace, show: TraceFilter | None = None) -> None:
    """The first and last states in full, and between them what each step changed."""
    writer = _Writer(page, trace, show or UNFILTERED)
    if trace.has_processes:
        writer.write_run_of_processes()
    elif trace.states:
        writer.write_run_of_actions()
    write_ending(page, trace)


def write_counterexample_to_induction(page: Page, trace: Trace, show: TraceFilter | None = None) -> None:
    if trace.states:
        _Writer(page, trace, show or UNFILTERED).write_induction()
    write_ending(page, trace)


def write_ending(page: Page, trace: Trace) -> None:
    if trace.broken:
        write_wrapped(page, ("Fails: ", BAD), shortened(trace.broken), *_place(trace.broken_at))
    # A name such as `TypeOK!3` says little without its text.
    if trace.broken_at and (text := " ".join(trace.broken_at.text.split())) not in trace.broken:
        write_wrapped(page, (f"  {shortened(text, LONGEST_FORMULA)}", QUIET))
    for remark in trace.remarks:
        write_wrapped(page, remark)


class _Writer:
    def __init__(self, page: Page, trace: Trace, asked: TraceFilter) -> None:
        self._page, self._trace = page, trace.displayed
        self._show, problems = asked.within([self._trace])
        self._numbers = self._show.steps(self._trace)
        for problem in problems if trace.states else ():
            write_wrapped(page, ("Filter set aside: ", OPEN), problem)
        if self._show.selects:
            write_wrapped(page, (filter_text(trace, self._numbers, self._show), OPEN))

    def write_run_of_actions(self) -> None:
        page, trace = self._page, self._trace
        last = len(trace.states) - 1
        width = len(str(trace.skipped + last))
        if trace.skipped:
            page.line((f"... the first {trace.skipped:,} steps were not kept", QUIET))
        numbers = [number for number in self._numbers if number <= last]
        is_loop_ahead = trace.loop is not None
        for part in [0, *outline(trace, numbers, self._show)]:
            if isinstance(part, Gap):
                self._write_gap(part)
                continue
            if is_loop_ahead and part >= (trace.loop or 0):
                is_loop_ahead = False
                if part != trace.loop:
                    page.line((f"The loop starts at state {trace.loop}", CHANGED))
            step = trace.steps[part]
            title = _step(step) if step else [("Initial state", STRONG)]
            loop = [("  <- the loop starts here", CHANGED)] if part == trace.loop else []
            write_wrapped(page, (f"{trace.skipped + part:>{width}}  ", QUIET), *title, *loop, hanging=width + 6)
            with page.indented(width + 2):
                (self._write_changes if part else self._write_state)(part)
                self._write_output(step.output if step else trace.output)
        if trace.loop is not None:
            by = [" by ", *_step(trace.loop_step)] if trace.loop_step else []
            write_wrapped(page, (f"Back to state {trace.loop}, for ever,", CHANGED), *by)
            if trace.loop != last and last + 1 in self._numbers:
                with page.indented(width + 2):
                    self._write_changes(last + 1)
            self._write_output(trace.loop_step.output if trace.loop_step else "")
        if last:
            page.line(("Last state", STRONG))
            self._write_state(last)

    def write_induction(self) -> None:
        page, trace = self._page, self._trace
        page.line(("State before" if trace.states[1:] else "State", STRONG), (" (it may be unreachable)", QUIET))
        if trace.left_out and not self._show.full:
            self._write_essentials()
            self._write_abstract_state(0)
        else:
            self._write_state(0)
        for number in self._numbers:
            step = trace.steps[number]
            write_wrapped(page, ("Step ", STRONG), *(_step(step) if step else []))
            self._write_changes(number)

    def write_run_of_processes(self) -> None:
        """Such runs are long and their steps are small, so each step is one row of a table."""
        page, trace = self._page, self._trace
        is_stuck = not (trace.loop_step and trace.loop_step.actor)
        page.line(("Initial state", STRONG))
        self._write_packed_state(0)
        self._write_table([number for number in self._numbers if number < len(trace.states) or not is_stuck])
        if trace.loop is not None:
            stuck = f"From step {trace.loop + 1} no process can move, so the last state repeats for ever"
            page.line((stuck if is_stuck else f"Back to step {trace.loop + 1}, for ever", CHANGED))
        page.line(("Last state" if is_stuck else f"State before step {len(trace.states)}", STRONG))
        self._write_packed_state(-1)

    def _write_essentials(self) -> None:
        trace = self._trace
        shown = [(place, text) for place, text in trace.essentials if self._show.shows(re.split(r"[.\[]", place)[0])]
        width = max((len(place) for place, _ in shown), default=0)
        for place, text in shown:
            write_wrapped(self._page, f"  {place:<{width}} = {abridged(text)}", hanging=width + 6)
        others = "1 other entry does" if trace.left_out == 1 else f"{trace.left_out} other entries do"
        self._page.line((f"  {others} not matter (--json has the whole state)", QUIET))

    def _write_table(self, numbers: Sequence[int]) -> None:
        page, trace = self._page, self._trace
        parts = outline(trace, numbers, self._show)
        steps = {part: step for part in parts if isinstance(part, int) and (step := trace.steps[part])}
        effects = {number: self._effects(number, step) for number, step in steps.items()}
        idle = {number for number in steps if self._only_leads_up(number)}
        files = {step.location.source.path.name for step in steps.values() if step.location}
        rows = {at: self._row(at, step, len(files) == 1) for at, step in steps.items() if at not in idle}
        widths = [max(map(len, column)) for column in zip(*rows.values(), strict=True)]
        write_wrapped(
            page,
            ("Steps", STRONG),
            f" in {min(files)}" if len(files) == 1 else "",
            (f" (without {len(idle)} that change no variable; --full-trace has all)" if idle else "", QUIET),
        )
        is_loop_ahead = trace.loop is not None
        for part in parts:
            if isinstance(part, Gap):
                self._write_gap(part)
            elif part in rows:
                if is_loop_ahead and part > (trace.loop or 0):
                    is_loop_ahead = False
                    page.line(("The loop starts here", CHANGED))
                self._write_row(rows[part], widths, effects[part])
                if steps[part].output:
                    with page.indented(widths[0] + 2):
                        self._write_output(steps[part].output)

    def _only_leads_up(self, number: int) -> bool:
        """A long run leaves out the steps that only lead up to their process's next one, except in its loop."""
        trace, steps = self._trace, self._trace.steps
        end = len(trace.states) - 1 if trace.loop is None else min(trace.loop + 1, len(trace.states) - 1)
        if self._show.full or len(steps) - 1 <= LONG_RUN or number >= end:
            return False
        step, following = steps[number : number + 2]
        is_silent = step and not (trace.states[number].changes or step.details or step.output)
        return bool(is_silent and step and following and following.actor == step.actor)

    def _row(self, number: int, step: StepDescription, has_one_file: bool) -> tuple[str, str, str, str]:
        place = f"line {step.location.line}" if step.location and has_one_file else str(step.location or "")
        statement = step.action if self._show.full else shortened(step.action, LONGEST_FORMULA)
        return str(number), str(step.actor or ""), place + called_from(step), statement

    def _write_row(self, row: Sequence[str], widths: Sequence[int], effects: str) -> None:
        """Effects that do not fit beside their statement go under it."""
        page, (number, actor, place, statement) = self._page, row
        start = [
            (f"  {number:>{widths[0]}}  ", QUIET),
            (f"{actor:<{widths[1]}}  ", STRONG),
            (f"{place:<{widths[2]}}  ", QUIET),
        ]
        room = page.room - sum(widths[:3]) - 8
        for cell in (f"{statement:<{min(widths[3], STATEMENT_COLUMN)}}  ", f"{statement}  ") if effects else ():
            if len(cell) + len(effects) <= room:
                page.line(*start, cell, (effects, CHANGED))
                return
        write_wrapped(page, *start, statement, hanging=widths[0] + 8)
        if effects:
            with page.indented(widths[0] + 6):
                write_wrapped(page, (effects, CHANGED), hanging=2)

    def _effects(self, number: int, step: StepDescription) -> str:
        """The details already say what happened to the step's channel, and the row says whose locals these are."""
        channel = step.message.channel if step.message else None
        edits, more = listed_edits([x for x in step_edits(self._trace, number) if x.variable != channel], self._show)
        stores = [edit_text(edit, self._show).removeprefix(f"{step.actor}:") for edit in edits]
        stores += [f"and {counted(more, 'more change')}"] if more else []
        effects = "; ".join(filter(None, [*step.details, ", ".join(stores)]))
        return "" if effects == step.action else effects

    def _write_gap(self, gap: Gap) -> None:
        write_wrapped(self._page, (f"... {gap.text(self._trace)}", OPEN))
        write_wrapped(self._page, (f"    {HOW_TO_SEE_ALL}", QUIET))

    def _write_output(self, output: str) -> None:
        for line in output_lines(output, self._show.full):
            self._page.line(("  prints ", QUIET), line)

    def _write_packed_state(self, index: int) -> None:
        """Many values to a line: the globals, then each process with its locals."""
        groups: dict[str, list[str]] = {"": []}
        places = {}
        for name, shown in self._trace.states[index].values.items():
            owner, _, local = name.rpartition(":")
            if shown.shape is Shape.PROCESS:
                places[name] = [f"{name} {shown.text}"]
                groups.setdefault(name, [])
            elif self._show.shows(name):
                groups.setdefault(owner, []).append(f"{local} = {value_text(shown.text, self._show)}")
        for owner, items in groups.items():
            if items or (owner and not self._show.variables):
                write_wrapped(self._page, "  " + ", ".join([*places.get(owner, ()), *items]))

    def _write_state(self, index: int) -> None:
        states = self._trace.states
        changed = changed_names(states[max(index - 1, 0)].values, states[index].values)
        values = {name: shown for name, shown in states[index].values.items() if self._show.shows(name)}
        width = max(map(len, values), default=0)
        for name, shown in values.items():
            text = f"{name:<{width}} = {value_text(shown.text, self._show)}"
            write_wrapped(self._page, (f"* {text}", CHANGED) if name in changed else f"  {text}", hanging=width + 6)
        self._write_abstract_state(index)

    def _write_abstract_state(self, index: int) -> None:
        for name, shown in self._trace.states[index].abstract.items():
            if self._show.shows(name):
                write_wrapped(self._page, ("  abstract ", QUIET), f"{name} = {value_text(shown.text, self._show)}")

    def _write_changes(self, number: int) -> None:
        page, own, abstract = self._page, step_edits(self._trace, number), abstract_edits(self._trace, number)
        edits, more = listed_edits(own, self._show)
        for edit in edits:
            write_wrapped(page, (f"* {value_text(edit.place, self._show)}", CHANGED), *self._edit(edit))
        if more:
            page.line((f"* and {counted(more, 'more change')}", CHANGED))
        if not own:
            page.line(("  nothing changes", QUIET))
        edits, more = listed_edits(abstract, self._show)
        for edit in edits:
            write_wrapped(page, ("  abstract ", QUIET), (edit_text(edit, self._show), CHANGED))
        if more:
            page.line(("  abstract ", QUIET), (f"and {counted(more, 'more change')}", CHANGED))
        if self._trace.state_after(number).abstract and not abstract:
            page.line(("  abstract state unchanged", QUIET))

    def _edit(self, edit: Edit) -> list[Piece]:
        items = (items_text(edit, self._show), CHANGED)
        if edit.verb is Verb.REPLACED:
            return [f": {value_text(edit.before, self._show)} -> ", items]
        return [f": {edit.verb} ", items, f" {edit.where}" if edit.where else ""]


def _step(step: StepDescription) -> list[Piece]:
    details = "".join(f", {abridged(detail)}" for detail in step.details)
    actor = f"{step.actor}: " if step.actor else ""
    return [(actor + abridged(step.action), STRONG), details, *_place(step.location), (called_from(step), QUIET)]


def _place(location: Location | None) -> list[Piece]:
    return [(f"  {location}", QUIET)] if location else []
