"""Decides properties and counts states by visiting them all.

A search under a reduction comes first where the model has one. It decides safety if the reduction is proved or
trusted, and otherwise it only looks for counterexamples. Liveness and a census get the whole graph.

A symmetry among processes is sought only in a long search, which then starts again. It proves liveness without fairness
too. If it shows a lasso, the search goes back to the whole graph until that property is refuted.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from random import Random
from time import monotonic
from typing import TYPE_CHECKING

from verifier.core.model import State
from verifier.core.native import Reduction
from verifier.core.properties import Census
from verifier.core.results import Name, described
from verifier.engines.enumeration.breadth import Breadth
from verifier.engines.enumeration.dives import Dives
from verifier.engines.enumeration.lassos import Lassos
from verifier.engines.enumeration.paths import path_along
from verifier.engines.enumeration.program import Abandoned, Program, compiled
from verifier.engines.enumeration.progress import Reporter
from verifier.engines.enumeration.sampling import SAMPLED, Sampling
from verifier.engines.explicit.examination import NothingOpen
from verifier.engines.job import Job

if TYPE_CHECKING:
    from verifier.engines.enumeration.checkpointing import Checkpointing

_DIVE_STARTS = 8
_ENOUGH_TO_JUDGE = 2000  # expanded states, before the share of those with doubts means anything


def run(job: Job) -> None:
    if not job.checkpoints:
        return _search(job)
    from verifier.engines.checkpoints.file import Refused
    from verifier.engines.enumeration.checkpointing import Checkpointing

    with closing(Checkpointing(job)) as checkpointing:
        try:
            _search(job, checkpointing)
        except Refused as problem:
            checkpointing.close()
            checkpointing.keeper.refuse(problem)
            _search(job, checkpointing)
    if left := list(filter(job.is_open, checkpointing.unwatched)):
        job.names = left
        _search(job)


def _search(job: Job, checkpointing: Checkpointing | None = None) -> None:
    with suppress(NothingOpen), compiled(job) as program:
        program.examination.checked_by = SAMPLED
        reductions, seeker = program.native.reductions, _Seeker(program)
        if checkpointing and (saved := checkpointing.attach(program)):
            stage, reduction = saved
            is_last, reductions = stage == len(reductions), reductions[stage + 1 :]
            with suppress(Abandoned):
                Run(program, reduction, seeker if is_last else None, checkpointing).finish(checkpointing.resume)
                if is_last:
                    return
        for reduction in reductions:
            if is_worth_a_search(program, reduction):
                with suppress(Abandoned):
                    Run(program, reduction, None, checkpointing).finish()
        while True:
            with suppress(Abandoned):
                return Run(program, seeker.reduction(), seeker, checkpointing).finish()


class _Seeker:
    """Asks for a reduction once a search has proved long, and again as properties are decided."""

    def __init__(self, program: Program) -> None:
        self._program, self._open_count, self._due = program, 0, program.tuning.seek_after
        self._found: Reduction | None = None

    def _awaits_lasso(self) -> bool:
        return not self._program.refutable.isdisjoint(self._program.watch.open)

    def reduction(self) -> Reduction | None:
        """The one for the next search."""
        return None if self._awaits_lasso() else self._found

    def seek(self, stored: int, seconds: float) -> None:
        """Raises Abandoned if it finds one."""
        program, open_count = self._program, len(self._program.watch.open)
        if program.reduction or stored < self._due or open_count == self._open_count:
            return
        if program.labelling.open_names() and (
            program.labelling.fairness.conditions or self._awaits_lasso() or seconds < program.tuning.seek_seconds
        ):
            return
        if program.job.names and not program.job.shortest:
            self._open_count, self._due = open_count, stored * program.tuning.look_growth
            self._found = program.sought_reduction(program.modes[-1], program.counts_steps)
            if self._found:
                raise Abandoned


def _of_whole_graph(program: Program) -> list[Name]:
    return [*program.labelling.open_names(), *program.watch.awaits_end]


def is_worth_a_search(program: Program, reduction: Reduction) -> bool:
    temporal = _of_whole_graph(program)
    if len(temporal) == len(program.watch.open):
        return False
    return reduction.is_asked or not (temporal or (reduction.permutations and program.is_symmetry_lost))


class Run:
    """One search of all the states, with dives beside it."""

    def __init__(
        self,
        program: Program,
        reduction: Reduction | None,
        seeker: _Seeker | None = None,
        checkpointing: Checkpointing | None = None,
    ) -> None:
        self._seeker, self._checkpointing = seeker, checkpointing
        program.examination.keep_up()
        program.begin(reduction, with_labels=not reduction or reduction.keeps_runs)
        self._program, self._reduction, self._tuning = program, reduction, program.tuning
        self._search, self._lassos, self._sampling = Breadth(program), Lassos(program), Sampling(program)
        self._states = self._search.states

    def finish(self, resume: Callable[[Breadth], None] | None = None) -> None:
        with closing(self._states):
            self._search.start()
            if resume:
                resume(self._search)
            with self._checkpointing.guarding(self._search) if self._checkpointing else nullcontext():
                with closing(Dives(self._program, self._lassos, self._some_starts)) as dives:
                    self._explore(dives)
                self._seek_lassos()
            self._program.examination.require_open()
            self._program.refresh()
            self._confront()
            self._conclude()

    def _seek_lassos(self) -> None:
        self._lassos.refute(self._states, self._search.initial_count)

    def _confront(self) -> None:
        self._sampling.compare_start(self._states)
        while self._sampling.count < min(self._tuning.least_samples, self._states.store.count):
            self._sampling.compare_one(self._states)

    def _after_round(self) -> None:
        """A bounded search reports its depth here."""

    def _some_starts(self, random: Random) -> Sequence[bytes]:
        count = self._search.initial_count
        return [self._states.row(number) for number in random.sample(range(count), min(count, _DIVE_STARTS))]

    def _explore(self, dives: Dives) -> None:
        program, search, tuning, started = self._program, self._search, self._tuning, monotonic()
        reporter, next_report = Reporter(program, self._states), started
        while not search.is_finished:
            if self._seeker:
                self._seeker.seek(self._states.total("stored"), monotonic() - started)
            search.advance()
            program.require_sound_merging()
            done, now = self._states.store.cursor, monotonic()
            if done >= search.next_look and not search.is_finished:
                search.next_look = done * tuning.look_growth
                program.runtime.renew_credits(program.native.sites)
                self._seek_lassos()
            if now >= next_report or search.is_finished:
                next_report = now + tuning.round_seconds
                reporter.report()
                program.examination.keep_up()
                program.runtime.require_room()
                self._require_gain()
            if self._sampling.seconds < tuning.sample_share * (now - started - tuning.dives_after):
                self._sampling.compare_one(self._states)
            while (
                dives.seconds < self._due_to_dives(now - started, reporter.growing_seconds) and not search.is_finished
            ):
                dives.advance()
                self._states.fit_width()
            program.refresh()
            self._after_round()
            if self._checkpointing:
                self._checkpointing.keep_up(search)

    def _due_to_dives(self, seconds: float, growing_seconds: float) -> float:
        job, (early, late), seconds = self._program.job, self._tuning.dive_shares, seconds - self._tuning.dives_after
        later = max(seconds - 1, 0) + (self._tuning.growing_factor - 1) * growing_seconds
        return 0 if job.shortest or not job.names else early * min(seconds, 1) + late * later

    def _require_gain(self) -> None:
        if self._reduction and not self._reduction.is_asked:
            expanded = max(self._states.total("expanded"), _ENOUGH_TO_JUDGE)
            if self._states.total("doubted") > self._tuning.most_doubted * expanded:
                raise Abandoned

    def _take_census(self) -> None:
        states, initial = self._states, self._search.distinct_initial
        last = next((number for number in reversed(range(states.store.count)) if states.mark(number)), None)
        rows = [] if last is None else states.rows_to(last)
        census = Census(states.total("visible"), initial, initial + sum(states.counts()), len(rows))
        self._program.watch.conclude(census, self._stored, lambda length: path_along(self._program, rows[-length:]))

    def _stored(self) -> Iterator[State]:
        for rows in self._states.batches():
            self._program.job.budget.seconds_left()
            yield from map(self._program.native.decoded, rows)

    def _conclude(self) -> None:
        program, reduction, job = self._program, self._reduction, self._program.job
        program.require_sound_merging(is_final=True)
        temporal = _of_whole_graph(program) if reduction and not reduction.keeps_runs else []
        names = [name for name in program.watch.open if name not in temporal]
        if reduction:
            is_lost = reduction.permutations and program.is_symmetry_lost
            unproved = reduction.unproved or (reduction.names if is_lost else ())
            used, stored = " and ".join(reduction.names), f"{self._states.total('stored'):,} states"
            if unproved and not reduction.is_trusted:
                if clean := ", ".join(described(name) for name in names if name not in program.watch.errors):
                    job.note(
                        f"a search of {stored} with {used} found no counterexample to {clean}. That is no proof, since "
                        f"{' and '.join(unproved)} could not be proved sound; "
                        "--trust-reductions accepts it, as TLC does",
                        is_urgent=True,
                    )
                return
            job.note(f"enumeration searched {stored} with {used}, {'on trust' if unproved else 'proved sound here'}")
            program.examination.is_on_trust = bool(unproved)
        if not temporal:
            counts = self._states.counts()
            job.report_coverage(program.native.coverage(counts))
            about_runs = self._lassos.warnings(self._states, self._search.initial_count)
            program.examination.report_vacuity(
                self._search.has_initial_state, [*program.native.idle_parts(counts), *about_runs]
            )
        if not job.names:
            job.report_count(self._states.total("visible"))
        if program.watch.awaits_end and not reduction:
            self._take_census()
        for name in names:
            if name in program.watch.open:
                program.watch.settle(name)
        program.examination.is_on_trust = False
        program.examination.require_open()
