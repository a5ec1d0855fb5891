"""`verify check`."""

from typing import Annotated

from typer import Option

from verifier import api
from verifier.cli.options import Properties, Reach, Shared
from verifier.cli.output import print_report


def check(
    shared: Shared,
    properties: Properties = None,
    reach: Reach = None,
    engine: Annotated[str, Option(help="Only this engine.")] = "auto",
    shortest: Annotated[bool, Option("--shortest", help="Give counterexamples of the least length.")] = False,
) -> int:
    """Prove or refute everything that the model asks for."""
    return print_report(
        api.check(shared.load(), properties or (), engine, shortest, shared.limits, reach=reach or ()), shared
    )
