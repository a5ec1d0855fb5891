"""`verify bmc`."""

from typing import Annotated

from typer import Option

from verifier import api
from verifier.cli.options import Properties, Reach, Shared, Shortest, Solver
from verifier.cli.output import print_report


def bmc(
    shared: Shared,
    properties: Properties = None,
    reach: Reach = None,
    depth: Annotated[
        int | None, Option(metavar="K", help="Search runs of up to K steps. Default: as deep as 20 seconds allow.")
    ] = None,
    shortest: Shortest = False,
    solver: Solver = api.SolverName.AUTO.value,
) -> int:
    """Search for counterexamples, up to a depth."""
    model = shared.load()
    report = shared.within_limits(
        lambda: api.bmc(model, properties or (), depth, shortest, shared.limits, solver, reach or (), shared.certify)
    )
    return print_report(report, shared)
