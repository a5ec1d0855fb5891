"""The `verify` command. It only presents: whatever it does, a caller of `verifier.api` can do."""

from __future__ import annotations

import gc
import sys
from collections.abc import Callable

from verifier.cli.exits import exit_after
from verifier.cli.pipes import guard_streams
from verifier.cli.signals import handle_signals


def main() -> None:
    guard_streams()
    gc.set_threshold(200_000, 50, 100)  # terms and states live long, so frequent collections find nothing
    handle_signals()
    exit_after(_dispatch)


def _dispatch() -> int:
    from verifier.cli.commands import application

    # typer would turn some exceptions into exit code 1, which means `violated`, so it only picks the job.
    jobs: list[Callable[[], int]] = []
    try:
        application("".join(sys.argv[1:2]))(prog_name="verify", obj=jobs)
    except SystemExit as stop:
        if not jobs:
            return 2 if stop.code else 0
    return jobs[0]()
