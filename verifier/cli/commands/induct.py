"""`verify induct`."""

from typing import Annotated

from typer import Option

from verifier import api
from verifier.cli.live_output import watching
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
    suggest: Annotated[bool, Option("--suggest", help="Propose the lemmas that the invariant lacks.")] = False,
    action: Annotated[str | None, Option(metavar="NAME", help="Check only this action, or Init.")] = None,
    conjunct: Annotated[str | None, Option(metavar="NAME", help="Check only this conjunct of the invariant.")] = None,
) -> int:
    """Prove an invariant by induction, and properties from it."""
    model, goals = shared.load(), properties or ()
    with watching() as on_event:
        report = shared.within_limits(
            lambda: api.induct(
                model, inv, goals, k, shared.limits, solver, shared.certify, rank, on_event, suggest, action, conjunct
            )
        )
    return print_report(report, shared)
