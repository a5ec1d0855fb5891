"""`verify states`."""

from typing import Annotated

from typer import Option

from verifier import api
from verifier.cli.live_output import watching
from verifier.cli.options import Shared
from verifier.cli.output import print_count
from verifier.core.limits import Exhausted
from verifier.core.results import Count
from verifier.portfolio.lineup import AUTO, choices


def states(
    shared: Shared,
    engine: Annotated[str, Option(metavar="|".join(choices(counting=True)), help="Only this engine.")] = AUTO,
) -> int:
    """Count the reachable states exactly."""
    try:
        model = shared.load()
    except Exhausted as problem:
        return print_count(Count(shared.model, {}, None, reason=str(problem)), shared)
    with watching() as on_event:
        count = api.states(model, engine, shared.limits, on_event)
    return print_count(count, shared)
