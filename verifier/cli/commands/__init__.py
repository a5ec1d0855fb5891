"""The commands, one in each module. Each returns its exit code."""

from importlib import import_module
from typing import Annotated

from typer import Exit, Option, Typer

from verifier.cli.exits import standard_output
from verifier.cli.registration import as_job
from verifier.cli.repeats import OneValueCommand

COMMANDS = (
    *("check", "bmc", "induct", "refine", "theorems", "states", "simulate"),
    *("replay", "recheck", "translate", "export", "models"),
)
EXIT_CODES = "Exit codes: 0 holds or bounded, 1 violated or error, 2 bad input, 3 undecided, 4 a fault of verify's own."


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        with standard_output() as file:
            print("verify", version("smt-verifier"), file=file)
        raise Exit


def _before_command(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def application(wanted: str = "") -> Typer:
    """Setting a command up takes time, so the application has only the `wanted` one, if there is such a command."""
    app = Typer(
        help="Prove or refute properties of TLA+ and Promela models, as they are written.",
        epilog=EXIT_CODES,
        context_settings={"help_option_names": ["-h", "--help"]},
        no_args_is_help=True,
        add_completion=wanted not in COMMANDS,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(_before_command)  # with no callback, a single command would go without its name
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        app.command(cls=OneValueCommand)(as_job(getattr(import_module(f"{__name__}.{name}"), name)))
    return app
