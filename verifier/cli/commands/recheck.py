"""`verify recheck`."""

from typing import Annotated

from typer import Argument, Option

from verifier import api
from verifier.cli.exits import INTERRUPTED, standard_output
from verifier.cli.options import Json, require_positive
from verifier.cli.output import print_json
from verifier.report.rechecked import recheck_json, recheck_text


def recheck(
    folder: Annotated[str, Argument(metavar="DIR", help="A folder that --out wrote.")],
    model: Annotated[
        str | None, Option("--model", metavar="MODEL", help="Derive the obligations again from this copy, and compare.")
    ] = None,
    config: Annotated[str | None, Option(metavar="FILE", help="For a configuration outside its folder.")] = None,
    include: Annotated[
        list[str] | None, Option("-I", "--include", metavar="DIR", help="Another folder that it may read. Repeatable.")
    ] = None,
    never: Annotated[
        str | None, Option("-N", "--never", metavar="FILE", help="For a never claim outside its folder.")
    ] = None,
    split: Annotated[
        str | None, Option(metavar="NEW", help="Write each obligation to this new folder, as a file that stands alone.")
    ] = None,
    solver: Annotated[api.Checker, Option(help="The solver that reads the certificates.")] = api.Checker.CVC5,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="What is undecided after this long fails.")] = None,
    jobs: Annotated[int | None, Option(metavar="J", help="The most cores to use. Default: all.")] = None,
    json: Json = False,
) -> int:
    """Check a saved proof again, with another solver."""
    require_positive({"--timeout": timeout, "--jobs": jobs})
    limits = api.Limits(timeout, jobs=jobs)
    outcome = api.recheck(
        folder, solver, limits, model=model, config=config, include=include or (), never=never, split=split
    )
    if json:
        print_json(recheck_json(outcome))
    else:
        with standard_output() as file:
            file.write(recheck_text(outcome))
    return INTERRUPTED if outcome.interrupted else outcome.exit_code
