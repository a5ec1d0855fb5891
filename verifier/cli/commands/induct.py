"""`verify induct`."""

from typing import Annotated

from typer import Option

from verifier import api
from verifier.api.bundled import defaults_for
from verifier.checks.reports import distinct
from verifier.cli.options import Properties, Rank, Shared, Solver
from verifier.cli.output import print_report


def induct(
    shared: Shared,
    inv: Annotated[
        list[str] | None,
        Option(metavar="EXPR", help="The state predicate to prove; several are conjoined. Default: the model's own."),
    ] = None,
    k: Annotated[int, Option("--k", metavar="K", help="Try induction over 1 to K steps.")] = 1,
    properties: Properties = None,
    solver: Solver = api.SolverName.AUTO.value,
    rank: Rank = None,
) -> int:
    """Prove an invariant by induction, and properties from it."""
    model, defaults = shared.load(), defaults_for(shared.model)
    invariant = model.conjunction(distinct(inv)) if inv else defaults.invariant
    goals = properties or (() if inv else defaults.goals)
    report = shared.in_time(lambda: api.induct(model, invariant, goals, k, shared.limits, solver, shared.certify, rank))
    return print_report(report, shared)
