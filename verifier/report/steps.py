"""What every form of a report says alike about the steps of a trace."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from verifier.core.differences import Edit, Verb
from verifier.core.results import StepDescription, Trace
from verifier.core.trace_filter import TraceFilter, family
from verifier.report.plain import abridged, counted, shortened

LONGEST_WHOLE_RUN = 200  # steps
LONGEST_WHOLE_LOOP = 100
FIRST_STEPS, LAST_STEPS = 10, 20  # that a longer run or loop is shown with
MOST_MOVERS = 8  # named for the steps that are left out
MOST_CHANGES = 20  # listed for one step
MOST_ITEMS = 20  # listed for one change
MOST_OUTPUT_LINES = 20  # of one step


class Gap(NamedTuple):
    """Steps that a summary leaves out."""

    numbers: list[int]

    def text(self, trace: Trace) -> str:
        steps = filter(None, map(trace.steps.__getitem__, self.numbers))
        tally = Counter(str(step.actor) if step.actor else family(step.action) for step in steps)
        named = [f"{count:,} by {shortened(name, 60)}" for name, count in tally.most_common(MOST_MOVERS)]
        if rest := sorted(tally.values(), reverse=True)[MOST_MOVERS:]:
            named.append(f"{sum(rest):,} by {counted(len(rest), 'other')}")
        first, last = (trace.skipped + self.numbers[end] for end in (0, -1))
        return f"{len(self.numbers):,} steps are left out, from {first} to {last}: {', '.join(named)}"


def outline(trace: Trace, numbers: Sequence[int], show: TraceFilter) -> list[int | Gap]:
    """The steps of these numbers. Of very many, only the start, the way into a loop, the loop and the end."""
    if show.full or len(numbers) <= LONGEST_WHOLE_RUN:
        return list(numbers)
    kept = {*numbers[: 0 if trace.skipped else FIRST_STEPS], *numbers[-LAST_STEPS:]}
    if trace.loop is not None:
        entry = bisect_right(numbers, trace.loop)
        looping = LONGEST_WHOLE_LOOP if len(numbers) - entry <= LONGEST_WHOLE_LOOP else FIRST_STEPS
        kept.update(numbers[max(entry - FIRST_STEPS, 0) : entry + looping])
    parts: list[int | Gap] = []
    for is_kept, group in groupby(numbers, kept.__contains__):
        stretch = list(group)
        parts += stretch if is_kept or len(stretch) < FIRST_STEPS else [Gap(stretch)]
    return parts


def filter_text(trace: Trace, numbers: Sequence[int], show: TraceFilter) -> str:
    tests = [f"by {' or '.join(show.processes)}"] if show.processes else []
    tests += [f"that change {' or '.join(show.variables)}"] if show.variables else []
    tests += ["with a message"] if show.messages else []
    return f"Only the steps {', '.join(tests)}: {len(numbers):,} of {max(len(trace.steps) - 1, 0):,}"


def value_text(value: str, show: TraceFilter) -> str:
    return value if show.full else abridged(value)


def items_text(edit: Edit, show: TraceFilter) -> str:
    """What an edit adds, removes or stores."""
    items = [value_text(item, show) for item in edit.items[: None if show.full else MOST_ITEMS]]
    more = len(edit.items) - len(items)
    return ", ".join(items) + (f" and {more:,} more" if more else "")


def edit_text(edit: Edit, show: TraceFilter) -> str:
    """An edit in few words, without the value that it replaces."""
    if edit.verb is Verb.REPLACED:
        return f"{edit.place} = {items_text(edit, show)}"
    return edit.worded(items_text(edit, show))


def listed_edits(edits: Sequence[Edit], show: TraceFilter) -> tuple[list[Edit], int]:
    """The edits to list, and how many more pass the filter."""
    passing = [edit for edit in edits if show.shows(edit.variable)]
    listed = passing if show.full else passing[:MOST_CHANGES]
    return listed, len(passing) - len(listed)


def output_lines(output: str, full: bool = False) -> list[str]:
    lines = output.removesuffix("\n").split("\n") if output else []
    if len(lines) > MOST_OUTPUT_LINES and not full:
        lines[MOST_OUTPUT_LINES:] = [f"... and {counted(len(lines) - MOST_OUTPUT_LINES, 'more line')}"]
    return lines if full else list(map(shortened, lines))


def called_from(step: StepDescription) -> str:
    """For a statement of an inline: what follows its place."""
    own = step.location and step.location.source.path
    return "".join(f" from {at.line if at.source.path == own else at}" for at in step.callers)
