"""The search by levels as a bounded search. It refutes, and it vouches for depths.

Soundness: a depth is reported only by a search with no symmetry, view or merging of private steps. Each of its steps is
at least one step of the model, so a run of K steps passes only stored states of the levels up to K, and all of those
are expanded. A temporal property also waits until these levels have been searched for lassos.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import inf
from time import monotonic

from verifier.core.native import Merging
from verifier.core.results import Name, Result, Verdict
from verifier.engines.enumeration import engine
from verifier.engines.enumeration.program import ENGINE, Abandoned, Program, compiled
from verifier.engines.enumeration.sampling import SAMPLED
from verifier.engines.enumeration.tuning import EnumerationTuning
from verifier.engines.explicit.examination import NothingOpen
from verifier.engines.job import Job


def run(job: Job) -> None:
    """Reports as an engine does, and `bounded` for each depth. It never dives, and decides no postcondition."""
    tuning = job.budget.tuning(EnumerationTuning)._replace(dive_shares=(0, 0))
    job.budget = job.budget.tuned(tuning)
    left: list[Name] = []
    with suppress(NothingOpen), compiled(job, most_merging=Merging.INVISIBLE) as program:
        for name in program.watch.awaits_end:
            program.watch.drop(name)
        program.examination.checked_by = SAMPLED
        can_reduce = bool(program.native.reductions) or not program.native.is_literal
        with suppress(Abandoned):
            _Unreduced(program, tuning.unreduced_seconds if can_reduce else inf).finish()
        left = list(program.watch.open)
    if left:
        job.names = left
        engine.run(job)


class _Unreduced(engine.Run):
    """Raises Abandoned once it has had its time."""

    def __init__(self, program: Program, seconds: float) -> None:
        super().__init__(program, None)
        self._started, self._seconds = monotonic(), seconds
        self._depths: dict[Name, int] = {}

    def _after_round(self) -> None:
        if monotonic() - self._started > self._seconds and not self._search.is_finished:
            self._seek_lassos()
            raise Abandoned
        temporal = self._program.labelling.open_names()
        self._vouch([name for name in self._program.watch.open if name not in temporal])

    def _seek_lassos(self) -> None:
        super()._seek_lassos()
        self._vouch(list(self._program.watch.open))

    def _vouch(self, names: Sequence[Name]) -> None:
        program, depth = self._program, self._search.expanded_depth
        for name in names:
            if depth > self._depths.get(name, -1) and name not in program.watch.errors:
                if not self._depths:
                    self._confront()
                self._depths[name] = depth
                seconds = monotonic() - self._started
                program.job.report(Result(name, Verdict.BOUNDED, ENGINE, seconds, depth=depth, checked_by=SAMPLED))
