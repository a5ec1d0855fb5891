"""`verify check`."""

from functools import partial
from typing import Annotated

from typer import Option

from verifier import api
from verifier.api.reports import report_of
from verifier.cli.options import Properties, Reach, Shared
from verifier.cli.output import Printer
from verifier.cli.watching import watching


def check(
    shared: Shared,
    properties: Properties = None,
    reach: Reach = None,
    engine: Annotated[
        api.EngineName, Option(help="Only this engine; `symbolic` is all but `explicit`.")
    ] = api.EngineName.AUTO,
    shortest: Annotated[bool, Option("--shortest", help="Give counterexamples of the least length.")] = False,
) -> int:
    """Prove or refute everything that the model asks for."""
    model, printer = shared.load(), Printer(shared)
    with watching(partial(printer.print_early, report_of(model, []))) as on_event:
        report = api.check(model, properties or (), engine, shortest, shared.limits, on_event, reach or ())
    return printer.finish(report)
