"""`verify recheck`."""

from typing import Annotated

from typer import Argument, Option

from verifier import api
from verifier.cli.completion import files, models
from verifier.cli.exits import INTERRUPTED, standard_output
from verifier.cli.options import Jobs, Json, Junit, Timeout, require_cores
from verifier.cli.output import print_json
from verifier.report.rechecked import recheck_json, recheck_text


def recheck(
    folder: Annotated[str, Argument(metavar="DIR", autocompletion=files(), help="A folder that --out wrote.")],
    model: Annotated[
        str | None,
        Option(
            "--model",
            metavar="MODEL",
            autocompletion=models,
            help="Derive the obligations again from this copy, and compare.",
        ),
    ] = None,
    config: Annotated[
        str | None, Option(metavar="FILE", autocompletion=files(".cfg"), help="For a configuration outside its folder.")
    ] = None,
    include: Annotated[
        list[str] | None,
        Option(
            "-I",
            "--include",
            metavar="DIR",
            autocompletion=files(),
            help="Another folder that it may read. Repeatable.",
        ),
    ] = None,
    never: Annotated[
        str | None,
        Option("-N", "--never", metavar="FILE", autocompletion=files(""), help="For a never claim outside its folder."),
    ] = None,
    split: Annotated[
        str | None, Option(metavar="NEW", help="Write each obligation to this new folder, as a file that stands alone.")
    ] = None,
    solver: Annotated[api.Checker, Option(help="The solver that reads the certificates.")] = api.Checker.CVC5,
    timeout: Timeout = None,
    jobs: Jobs = None,
    json: Json = False,
    junit: Junit = None,
) -> int:
    """Check a saved proof again, with another solver."""
    require_cores(jobs)
    limits = api.Limits(timeout, jobs=jobs)
    outcome = api.recheck(
        folder, solver, limits, model=model, config=config, include=include or (), never=never, split=split
    )
    if junit is not None:
        from verifier.cli.junit_file import write_junit
        from verifier.report.junit import recheck_suite

        write_junit(junit, [recheck_suite(outcome)])
    if json:
        print_json(recheck_json(outcome))
    else:
        with standard_output() as file:
            file.write(recheck_text(outcome))
    return INTERRUPTED if outcome.interrupted else outcome.exit_code
