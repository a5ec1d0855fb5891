"""`verify simulate`."""

from typing import TYPE_CHECKING, Annotated, TextIO

from typer import Option

from verifier import api
from verifier.checks.reports import report_of
from verifier.checks.simulate import DEFAULT_STEPS
from verifier.cli.exits import standard_output
from verifier.cli.options import Properties, Shared
from verifier.cli.output import print_filter_problems, print_json, saving
from verifier.core.results import Report
from verifier.report.json_form import simulation_json
from verifier.report.plain import counted, diagnostic, shortened

if TYPE_CHECKING:
    from verifier.engines.simulation.simulator import Effort, Simulation


def simulate(
    shared: Shared,
    properties: Properties = None,
    seed: Annotated[
        int | None, Option(metavar="S", help="The same seed gives the same run. Default: a new one.")
    ] = None,
    steps: Annotated[int, Option(metavar="K", help="The most steps to take.")] = DEFAULT_STEPS,
    runs: Annotated[
        int | None, Option(metavar="N", help="Take N runs in machine code, and print the first that fails.")
    ] = None,
) -> int:
    """Print a random run, checking invariants on the way."""
    model = shared.load()
    run = shared.within_limits(lambda: api.simulate(model, properties or (), seed, steps, shared.limits, runs))
    with saving(report_of(model, run.results), shared, run) as report:
        if shared.json:
            print_json(simulation_json(report, run), shared)
        else:
            with standard_output() as file:
                _write(run, report, file, shared)
            print_filter_problems(shared, [run.trace])
    return run.exit_code


def _summary(effort: "Effort", has_failed: bool) -> str:
    taken = f"Took {counted(effort.runs, 'run')} and {counted(effort.steps, 'step')}"
    if effort.stopped:
        taken += f", and stopped early: {effort.stopped}"
    if not effort.runs:
        return f"{taken}."
    return f"{taken}. Above is {'the one that fails' if has_failed else 'the first'}."


def _write(run: "Simulation", report: Report, file: TextIO, shared: Shared) -> None:
    from verifier.report.page import BAD, OPEN, QUIET, STRONG, Page
    from verifier.report.terminal import write_heading
    from verifier.report.traces import write_run

    page = Page(file)
    write_heading(page, report, f": {'random runs' if run.effort else 'a random run'} with --seed {run.seed}")
    for restriction in report.restricted_by:
        page.line(("Restricted by: ", OPEN), shortened(restriction))
    page.line()
    write_run(page, run.trace, shared.show)
    page.line()
    length = counted(max(len(run.trace.states) - 1, 0), "step")
    page.line((f"Ended after {length}: {shortened(run.ending)}", BAD if run.failed else STRONG))
    if run.effort:
        page.line((_summary(run.effort, run.failed), STRONG))
    for result in run.results:
        page.line(
            (result.verdict, BAD if result.trace else OPEN),
            f"  {shortened(str(result.name))}  ",
            (result.reason, QUIET),
        )
    if run.checked and not run.failed:
        where = "these runs" if run.effort else "this run"
        page.line(f"No failure on {where}, which proves nothing: ", ", ".join(map(shortened, run.checked)))
    if run.unchecked:
        page.line(
            ("Not checked, since a finite run cannot refute them: " + ", ".join(map(shortened, run.unchecked)), QUIET)
        )
    for warning in report.warnings:
        page.line((diagnostic("warning", warning), OPEN))
    page.flush()
