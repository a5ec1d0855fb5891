"""The option `--coverage`, and its table."""

from collections.abc import Mapping
from typing import Annotated

from typer import Option

from verifier.cli.exits import standard_output
from verifier.cli.options import Shared
from verifier.report.plain import visible
from verifier.report.statistics import coverage_lines

Coverage = Annotated[
    bool, Option("--coverage", help="Visit every state, and count how often each action or line is taken.")
]


def print_coverage(counts: Mapping[str, int], shared: Shared) -> None:
    """A JSON report has the counts already."""
    if counts and not shared.json:
        with standard_output() as file:
            print("", *map(visible, coverage_lines(counts)), sep="\n", file=file)
