"""Dives with no search by levels beside them, for a caller that wants only counterexamples."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial

from verifier.core.results import Result
from verifier.engines.enumeration.dives import Dives
from verifier.engines.enumeration.lassos import Lassos
from verifier.engines.enumeration.program import Abandoned, compiled
from verifier.engines.enumeration.starts import InitialRows
from verifier.engines.explicit.examination import NothingOpen
from verifier.engines.job import Job

_STARTS = 8  # of one dive


def refutations(job: Job, engine: str) -> Iterator[Result]:
    """Yields each violation and error, until the budget ends or no property is open."""
    told: list[Result] = []
    for _ in _dive(job, engine):
        for result in (*job.undefined.values(), *job.results.values()):
            if result.trace and result not in told:
                told.append(result)
                yield result


def _dive(job: Job, engine: str) -> Iterator[None]:
    """Yields whenever the job may have new results."""
    with suppress(NothingOpen), compiled(job, engine) as program:
        program.begin(with_labels=True)
        starts = partial(InitialRows(program, program.examination.admits_initial).some, _STARTS)
        while True:
            with suppress(Abandoned), closing(Dives(program, Lassos(program), starts)) as dives:
                while True:
                    yield
                    program.examination.keep_up()
                    program.runtime.require_room()
                    program.refresh()
                    dives.advance()
            program.begin(with_labels=True)
    yield
