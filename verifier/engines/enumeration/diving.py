"""Dives with no search by levels beside them, for a caller that wants only counterexamples."""

from __future__ import annotations

from contextlib import closing, suppress
from functools import partial

from verifier.engines.enumeration.dives import Dives
from verifier.engines.enumeration.lassos import Lassos
from verifier.engines.enumeration.program import Abandoned, compiled
from verifier.engines.enumeration.starts import InitialRows
from verifier.engines.explicit.examination import NothingOpen
from verifier.engines.job import Job

_STARTS = 8  # of one dive


def run(job: Job) -> None:
    """Reports each violation and error, until the budget ends or no property is open."""
    with suppress(NothingOpen), compiled(job) as program:
        program.begin(with_labels=True)
        starts = partial(InitialRows(program, program.examination.admits_initial).some, _STARTS)
        while True:
            with suppress(Abandoned), closing(Dives(program, Lassos(program), starts)) as dives:
                while True:
                    program.examination.keep_up()
                    program.runtime.require_room()
                    program.refresh()
                    dives.advance()
            program.begin(with_labels=True)
