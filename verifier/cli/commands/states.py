"""`verify states`."""

from typing import Annotated

from typer import Option

from verifier import api
from verifier.checks.coverage import COUNTS_STEPS
from verifier.cli.completion import among
from verifier.cli.coverage import Coverage, print_coverage
from verifier.cli.live_output import watching
from verifier.cli.options import Shared
from verifier.cli.output import print_count
from verifier.core.errors import InputError
from verifier.core.limits import Exhausted
from verifier.core.results import Count
from verifier.portfolio.lineup import AUTO, choices


def states(
    shared: Shared,
    engine: Annotated[
        str,
        Option(
            metavar="|".join(choices(counting=True)),
            autocompletion=among(choices(counting=True)),
            help="Only this engine.",
        ),
    ] = AUTO,
    coverage: Coverage = False,
) -> int:
    """Count the reachable states exactly."""
    if coverage and engine not in (AUTO, COUNTS_STEPS):
        raise InputError(f"--coverage needs the engine {COUNTS_STEPS}; leave out --engine")
    chosen = COUNTS_STEPS if coverage else engine
    try:
        model = shared.load()
        with watching() as on_event:
            count = shared.within_limits(lambda: api.states(model, chosen, shared.limits, on_event, shared.out))
    except Exhausted as problem:
        return print_count(Count(shared.model, {}, None, reason=str(problem)), shared)
    code = print_count(count, shared)
    if coverage:
        print_coverage(count.coverage, shared)
    return code
