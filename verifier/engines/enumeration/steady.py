"""The search by levels and the dives, taking turns by work and not by time, so that every run is the same."""

from __future__ import annotations

from contextlib import suppress
from math import inf

from verifier.core.limits import Undecided
from verifier.engines.enumeration import engine
from verifier.engines.enumeration.dives import Dives
from verifier.engines.enumeration.program import Abandoned, compiled
from verifier.engines.enumeration.tuning import EnumerationTuning
from verifier.engines.explicit.examination import NothingOpen
from verifier.engines.job import Job

# Tuning, in expanded states. Dives wait, since a search by levels finds shorter runs.
MOST_STATES, DIVES_AFTER, DIVE_SHARE = 1_000_000, 10_000, 0.5


def run(job: Job) -> None:
    """Reports as an engine does. Raises Undecided after a fixed amount of work."""
    tuning = job.budget.tuning(EnumerationTuning)._replace(
        fixed_round=512, pruning_seconds=inf, pruning_steps=50_000, restart_seconds=inf
    )
    job.budget = job.budget.tuned(tuning)
    with suppress(NothingOpen), compiled(job) as program:
        for reduction in program.native.reductions:
            if engine.is_worth_a_search(program, reduction):
                with suppress(Abandoned):
                    _Steady(program, reduction).finish()
        while True:
            with suppress(Abandoned):
                return _Steady(program, None).finish()


class _Steady(engine.Run):
    def _explore(self, dives: Dives) -> None:
        program, search, tuning = self._program, self._search, self._tuning
        dived = 0
        while not search.is_finished:
            search.advance()
            program.require_sound_merging()
            if search.is_finished:
                return
            if (done := self._states.store.cursor) >= search.next_look or done >= MOST_STATES:
                search.next_look = done * tuning.look_growth
                program.runtime.renew_credits(program.native.sites)
                self._seek_lassos()
            program.examination.keep_up()
            program.runtime.require_room()
            self._require_gain()
            if done >= MOST_STATES:
                raise Undecided(f"there are more than {MOST_STATES:,} states")
            while dived < DIVE_SHARE * (done - DIVES_AFTER) and not program.job.shortest:
                dived += tuning.fixed_round
                dives.advance()
                self._states.fit_width()
            program.refresh()
