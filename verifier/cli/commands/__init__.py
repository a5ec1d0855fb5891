"""The commands, one in each module. Each returns its exit code."""

from importlib import import_module

from typer import Typer

from verifier.cli.registration import as_job
from verifier.cli.repeats import OneValueCommand

COMMANDS = (
    *("check", "bmc", "induct", "refine", "theorems", "states", "simulate"),
    *("replay", "recheck", "translate", "export", "models"),
)
EXIT_CODES = "Exit codes: 0 holds or bounded, 1 violated or error, 2 bad input, 3 undecided, 4 a fault of verify's own."


def application(wanted: str = "") -> Typer:
    """Setting a command up takes time, so the application has only the `wanted` one, if there is such a command."""
    app = Typer(
        help="Prove or refute properties of TLA+ and Promela models, as they are written.",
        epilog=EXIT_CODES,
        context_settings={"help_option_names": ["-h", "--help"]},
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)  # or a single command would go without its name
    for name in [wanted] if wanted in COMMANDS else COMMANDS:
        app.command(cls=OneValueCommand)(as_job(getattr(import_module(f"{__name__}.{name}"), name)))
    return app
