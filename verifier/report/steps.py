"""What every form of a report says alike about the steps of a trace."""

from __future__ import annotations

from verifier.core.results import StepDescription, Trace
from verifier.report.plain import counted, shortened

LONGEST_WHOLE_RUN = 1000  # steps
LAST_STEPS = 20  # that a longer run is shown with
MOST_OUTPUT_LINES = 20  # of one step


def steps_left_out(trace: Trace) -> range:
    """A very long run, such as one through a log, matters mostly for how it ends. A loop is shown whole."""
    if trace.skipped + len(trace.states) <= LONGEST_WHOLE_RUN + 1:
        return range(0)
    return range(
        not trace.skipped, min(len(trace.states) - LAST_STEPS, len(trace.states) if trace.loop is None else trace.loop)
    )


def output_lines(output: str) -> list[str]:
    lines = [shortened(line) for line in output.removesuffix("\n").split("\n")] if output else []
    if len(lines) > MOST_OUTPUT_LINES:
        lines[MOST_OUTPUT_LINES:] = [f"... and {counted(len(lines) - MOST_OUTPUT_LINES, 'more line')}"]
    return lines


def called_from(step: StepDescription) -> str:
    """For a statement of an inline: what follows its place."""
    own = step.location and step.location.source.path
    return "".join(f" from {at.line if at.source.path == own else at}" for at in step.callers)
