"""`verify induct`."""

from typing import Annotated

from typer import Option

from verifier import api
from verifier.api.bundled import defaults_for
from verifier.cli.options import Properties, Rank, Shared, Solver
from verifier.cli.output import print_report


def induct(
    shared: Shared,
    inv: Annotated[
        str | None, Option(metavar="EXPR", help="The state predicate to prove. Default: the model's invariants.")
    ] = None,
    k: Annotated[int, Option("--k", metavar="K", help="Try induction over 1 to K steps.")] = 1,
    properties: Properties = None,
    solver: Solver = api.SolverName.AUTO.value,
    rank: Rank = None,
) -> int:
    """Prove an invariant by induction, and properties from it."""
    if inv is None:
        defaults = defaults_for(shared.model)
        inv, properties = defaults.invariant, properties or list(defaults.goals)
    model = shared.load()
    report = shared.in_time(
        lambda: api.induct(model, inv, properties or (), k, shared.limits, solver, shared.certify, rank)
    )
    return print_report(report, shared)
