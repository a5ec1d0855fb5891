"""`verify check`."""

from functools import partial

from verifier import api
from verifier.api.reports import report_of
from verifier.cli.options import Engine, Properties, Rank, Reach, Shared, Shortest
from verifier.cli.output import Printer
from verifier.cli.watching import watching


def check(
    shared: Shared,
    properties: Properties = None,
    reach: Reach = None,
    engine: Engine = api.EngineName.AUTO,
    shortest: Shortest = False,
    rank: Rank = None,
) -> int:
    """Prove or refute everything that the model asks for."""
    model, printer = shared.load(), Printer(shared)
    with watching(partial(printer.print_early, report_of(model, []))) as on_event:
        report = api.check(
            model, properties or (), engine, shortest, shared.limits, on_event, reach or (), shared.certify, rank
        )
    return printer.finish(report)
