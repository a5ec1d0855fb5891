"""The commands. Each returns its exit code."""

from typing import Annotated

from typer import Option, Typer

from verifier import api
from verifier.api.bundled import bundled_models, defaults_for
from verifier.cli.options import Json, Properties, Shared, as_job
from verifier.cli.output import print_models, print_report
from verifier.core.errors import InputError

app = Typer(
    help="Prove or refute properties of TLA+ and Promela models, as they are written.",
    epilog="Exit codes: 0 holds or bounded, 1 violated or error, 2 bad input, 3 undecided, 4 a fault of verify's own.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


@app.command()
@as_job
def induct(
    shared: Shared,
    inv: Annotated[
        str | None, Option(metavar="EXPR", help="The state predicate to prove. Default: the model's invariants.")
    ] = None,
    k: Annotated[int, Option("--k", metavar="K", help="Try induction over 1 to K steps.")] = 1,
    properties: Properties = None,
) -> int:
    """Prove an invariant by induction, and properties from it."""
    if inv is None:
        defaults = defaults_for(shared.model)
        inv, properties = defaults.invariant, properties or list(defaults.goals)
    return print_report(api.induct(shared.load(), inv, properties or (), k, shared.limits), shared)


@app.command()
@as_job
def bmc(
    shared: Shared,
    properties: Properties = None,
    depth: Annotated[
        int | None, Option(metavar="K", help="Search runs of up to K steps. Default: as deep as 20 seconds allow.")
    ] = None,
    shortest: Annotated[bool, Option("--shortest", help="Give counterexamples of the least length.")] = False,
    solver: Annotated[
        api.SolverName, Option(help="`auto` is CaDiCaL, or Z3 if some integer has no bound.")
    ] = api.SolverName.AUTO,
) -> int:
    """Search for counterexamples, up to a depth."""
    return print_report(api.bmc(shared.load(), properties or (), depth, shortest, shared.limits, solver), shared)


@app.command()
@as_job
def refine(
    shared: Shared,
    to: Annotated[str | None, Option(metavar="FORMULA", help="The specification, such as 'TD!Spec'.")] = None,
    using: Annotated[
        str | None, Option(metavar="EXPR", help="An invariant to prove and then use. Default: the model's invariants.")
    ] = None,
) -> int:
    """Prove that the model implements another specification."""
    model = shared.load()
    target = defaults_for(shared.model).target if to is None else to
    if target is None:
        raise InputError("give the specification to refine with --to, such as --to 'Abstract!Spec'")
    return print_report(api.refine(model, target, using, shared.limits), shared)


@app.command()
@as_job
def models(json: Json = False) -> int:
    """List the bundled models and their variants."""
    print_models(bundled_models().values(), json)
    return 0
