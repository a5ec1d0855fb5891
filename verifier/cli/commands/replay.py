"""`verify replay`."""

from dataclasses import replace
from typing import Annotated, TextIO

from typer import Argument

from verifier import api
from verifier.cli.completion import files
from verifier.cli.exits import INTERRUPTED, standard_output
from verifier.cli.options import Properties, Shared
from verifier.cli.output import print_filter_problems, print_json, saving
from verifier.core.results import Report
from verifier.replay.outcome import Outcome, Replayed
from verifier.report.plain import diagnostic, shortened
from verifier.report.replayed import headline, replay_json


def replay(
    shared: Shared,
    trace: Annotated[
        str,
        Argument(
            metavar="TRACE",
            autocompletion=files(".json"),
            help="An ITF file, a JSON report or its folder, or TLC's -dumpTrace json.",
        ),
    ],
    properties: Properties = None,
) -> int:
    """Check and show a saved trace, and say where it leaves the model."""
    model = shared.load()
    run = shared.within_limits(lambda: api.replay(model, trace, properties or (), shared.limits))
    with saving(run.report, shared, run) as report:
        if shared.json:
            print_json(replay_json(report, run), shared)
        else:
            with standard_output() as file:
                _write(run, report, file, shared)
            print_filter_problems(shared, [run.trace])
    return INTERRUPTED if report.interrupted else run.exit_code


def _write(run: Replayed, report: Report, file: TextIO, shared: Shared) -> None:
    from verifier.report.page import BAD, OPEN, QUIET, STRONG, Page
    from verifier.report.terminal import STYLES, write_heading
    from verifier.report.traces import write_ending, write_run
    from verifier.report.wording import extent

    page = Page(file)
    write_heading(page, report, f": a replay of {run.file}")
    page.line()
    write_run(page, replace(run.trace, remarks=tuple(map(shortened, run.trace.remarks))), shared.show)
    page.line()
    page.line((headline(run), {Outcome.FOLLOWS: STRONG, Outcome.LEAVES: BAD, Outcome.UNKNOWN: OPEN}[run.outcome]))
    for result in report.results:
        failure = result.trace if result.name != run.file else None
        where = f"  ({extent(result)})" if failure else f"  {result.reason}"
        page.line((result.verdict, STYLES[result.verdict]), f"  {shortened(str(result.name))}", (where, QUIET))
        if failure:
            with page.indented():
                write_ending(page, failure)
    if run.checked:
        page.line("No failure on this run, which proves nothing: ", ", ".join(map(shortened, run.checked)))
    for why in dict.fromkeys(run.unchecked.values()):
        names = ", ".join(shortened(name) for name, reason in run.unchecked.items() if reason == why)
        page.line((f"This run does not decide {names}: {shortened(why)}", QUIET))
    for warning in report.warnings:
        page.line((shortened(diagnostic("warning", warning)), OPEN))
    page.flush()
