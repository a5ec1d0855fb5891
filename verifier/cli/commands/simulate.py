"""`verify simulate`."""

from typing import Annotated, TextIO

from typer import Option

from verifier import api
from verifier.checks.reports import report_of
from verifier.checks.simulate import DEFAULT_STEPS
from verifier.cli.exits import standard_output
from verifier.cli.options import Properties, Shared
from verifier.cli.output import print_json, saving
from verifier.core.results import Report
from verifier.engines.simulation.simulator import Simulation
from verifier.report.json_form import simulation_json
from verifier.report.plain import counted, shortened


def simulate(
    shared: Shared,
    properties: Properties = None,
    seed: Annotated[
        int | None, Option(metavar="S", help="The same seed gives the same run. Default: a new one.")
    ] = None,
    steps: Annotated[int, Option(metavar="K", help="The most steps to take.")] = DEFAULT_STEPS,
) -> int:
    """Print a random run, checking invariants on the way."""
    model = shared.load()
    run = api.simulate(model, properties or (), seed, steps, shared.limits)
    with saving(report_of(model, run.results), shared, run) as report:
        if shared.json:
            print_json(simulation_json(report, run), shared)
        else:
            with standard_output() as file:
                _write(run, report, file)
    return run.exit_code


def _write(run: Simulation, report: Report, file: TextIO) -> None:
    from verifier.report.page import BAD, OPEN, QUIET, STRONG, Page
    from verifier.report.terminal import write_heading
    from verifier.report.traces import write_run

    page = Page(file)
    write_heading(page, report, f": a random run with --seed {run.seed}")
    for restriction in report.restricted_by:
        page.line(("Restricted by: ", OPEN), shortened(restriction))
    page.line()
    write_run(page, run.trace)
    page.line()
    length = counted(max(len(run.trace.states) - 1, 0), "step")
    page.line((f"Ended after {length}: {shortened(run.ending)}", BAD if run.failed else STRONG))
    for result in run.results:
        page.line(
            (result.verdict, BAD if result.trace else OPEN),
            f"  {shortened(str(result.name))}  ",
            (result.reason, QUIET),
        )
    if run.checked and not run.failed:
        page.line("No failure on this run, which proves nothing: ", ", ".join(map(shortened, run.checked)))
    if run.unchecked:
        page.line(("Liveness is not checked by a finite run: " + ", ".join(map(shortened, run.unchecked)), QUIET))
    for warning in report.warnings:
        page.line((f"warning: {warning}", OPEN))
    page.flush()
