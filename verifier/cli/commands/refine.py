"""`verify refine`."""

from typing import Annotated

from typer import Option

from verifier import api
from verifier.cli.live_output import watching
from verifier.cli.options import Engine, Rank, Shared, Shortest, Solver
from verifier.cli.output import print_report
from verifier.portfolio.lineup import AUTO


def refine(
    shared: Shared,
    to: Annotated[str | None, Option(metavar="FORMULA", help="The specification, such as 'TD!Spec'.")] = None,
    using: Annotated[
        list[str] | None,
        Option(metavar="EXPR", help="An invariant to prove and then use; several are conjoined. Default: none."),
    ] = None,
    engine: Engine = AUTO,
    shortest: Shortest = False,
    solver: Solver = api.SolverName.AUTO.value,
    rank: Rank = None,
) -> int:
    """Prove that the model implements another specification."""
    model = shared.load()
    with watching() as on_event:
        report = shared.within_limits(
            lambda: api.refine(
                model, to, using, shared.limits, engine, shortest, on_event, solver, shared.certify, rank
            )
        )
    return print_report(report, shared)
