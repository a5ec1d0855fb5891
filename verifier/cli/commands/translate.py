"""`verify translate`."""

from typing import Annotated

from typer import Argument, Option

from verifier import api
from verifier.cli.completion import files
from verifier.cli.exits import standard_output
from verifier.report.plain import visible


def translate(
    model: Annotated[
        str, Argument(metavar="MODEL", autocompletion=files(".tla"), help="A TLA+ file with a PlusCal algorithm.")
    ],
    force: Annotated[bool, Option("--force", help="Replace the translation even if it was edited by hand.")] = False,
) -> int:
    """Write the translation of a PlusCal algorithm into its module."""
    outcome = "the translation was written" if api.translate(model, force=force) else "the translation is up to date"
    with standard_output() as file:
        print(f"{visible(model)}: {outcome}", file=file)
    return 0
