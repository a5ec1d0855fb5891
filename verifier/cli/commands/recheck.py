"""`verify recheck`."""

from math import inf
from typing import Annotated

from typer import Argument, Option

from verifier import api
from verifier.cli.exits import INTERRUPTED, standard_output
from verifier.cli.options import Json
from verifier.cli.output import print_json
from verifier.core.errors import InputError
from verifier.report.rechecked import recheck_json, recheck_text


def recheck(
    folder: Annotated[str, Argument(metavar="DIR", help="A folder that --out wrote.")],
    solver: Annotated[api.Checker, Option(help="The solver that reads the certificates.")] = api.Checker.CVC5,
    timeout: Annotated[float | None, Option(metavar="SECONDS", help="What is undecided after this long fails.")] = None,
    json: Json = False,
) -> int:
    """Check a saved proof again, with another solver."""
    if timeout is not None and not 0 < timeout < inf:
        raise InputError(f"--timeout takes a positive number, not {timeout}")
    outcome = api.recheck(folder, solver, api.Limits(timeout))
    if json:
        print_json(recheck_json(outcome))
    else:
        with standard_output() as file:
            file.write(recheck_text(outcome))
    return INTERRUPTED if outcome.interrupted else outcome.exit_code
