"""The commands, one in each module. Each returns its exit code."""

from typer import Typer

from verifier.cli.commands.bmc import bmc
from verifier.cli.commands.check import check
from verifier.cli.commands.export import export
from verifier.cli.commands.induct import induct
from verifier.cli.commands.models import models
from verifier.cli.commands.recheck import recheck
from verifier.cli.commands.refine import refine
from verifier.cli.commands.replay import replay
from verifier.cli.commands.simulate import simulate
from verifier.cli.commands.states import states
from verifier.cli.commands.theorems import theorems
from verifier.cli.commands.translate import translate
from verifier.cli.registration import as_job
from verifier.cli.repeats import OneValueCommand

app = Typer(
    help="Prove or refute properties of TLA+ and Promela models, as they are written.",
    epilog="Exit codes: 0 holds or bounded, 1 violated or error, 2 bad input, 3 undecided, 4 a fault of verify's own.",
    context_settings={"help_option_names": ["-h", "--help"]},
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (check, bmc, induct, refine, theorems, states, simulate, replay, recheck, translate, export, models):
    app.command(cls=OneValueCommand)(as_job(command))
