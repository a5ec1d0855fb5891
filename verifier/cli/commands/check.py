"""`verify check`."""

from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

from verifier import api
from verifier.checks.coverage import with_coverage
from verifier.checks.reports import report_of, require_values
from verifier.checks.unfinished import cut_short, nothing_decided
from verifier.cli.completion import models
from verifier.cli.coverage import Coverage, print_coverage
from verifier.cli.live_output import watching
from verifier.cli.options import Engine, Properties, Rank, Reach, Shared, Shortest
from verifier.cli.output import Printer
from verifier.core.errors import InputError
from verifier.core.limits import Exhausted
from verifier.core.results import Event, Result
from verifier.portfolio.lineup import AUTO
from verifier.workers.supervision import INTERRUPTED


def check(
    shared: Shared,
    properties: Properties = None,
    reach: Reach = None,
    engine: Engine = AUTO,
    shortest: Shortest = False,
    rank: Rank = None,
    coverage: Coverage = False,
    others: Annotated[
        list[str] | None, Argument(metavar="[MODEL]...", autocompletion=models, help="More models, for a sweep.")
    ] = None,
    ranges: Annotated[
        list[str] | None,
        Option("--range", metavar="NAME=A..B", help="Sweep over a constant or macro, as --n A..B does. Repeatable."),
    ] = None,
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Run the jobs on this Dask scheduler.")] = None,
) -> int:
    """Prove or refute everything that the model asks for."""
    asked: dict[str, Any] = {"properties": properties or (), "reach": reach or (), "rank": rank}
    asked |= {"engine": engine, "shortest": shortest}
    if others or ranges or cluster is not None or ".." in (shared.n or ""):
        from verifier.cli.sweeps import run_sweep

        if coverage:
            raise InputError("--coverage is for one model at one size, not for a sweep")
        return run_sweep(shared, others or (), ranges or (), cluster=cluster, **asked)
    model, printer = shared.load(), Printer(shared)
    if coverage:
        require_values(model, "--coverage")
    decided: list[Result] = []
    with watching(partial(printer.print_early, report_of(model, []))) as show:

        def on_event(event: Event) -> None:
            if isinstance(event, Result):
                decided.append(event)
            show(event)

        try:
            report = shared.within_limits(
                lambda: api.check(
                    model,
                    limits=shared.limits,
                    on_event=on_event,
                    certify=shared.certify,
                    checkpoints=shared.out,
                    **asked,
                )
            )
        except (Exhausted, KeyboardInterrupt) as problem:
            undecided = nothing_decided(model, properties or (), reach or (), shared.certify)
            report = cut_short(undecided, decided, str(problem) or INTERRUPTED)
        if coverage:
            report = with_coverage(model, report, shared.limits, show)
    code = printer.finish(report)
    if coverage:
        print_coverage(report.coverage, shared)
    return code
