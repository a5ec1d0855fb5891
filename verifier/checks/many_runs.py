"""Many random runs on all the cores. What comes of them does not depend on how many cores there are."""

from __future__ import annotations

import mmap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from verifier.core.limits import Budget, Limits
from verifier.core.model import Model
from verifier.core.results import Name
from verifier.core.statistics import Statistics
from verifier.engines.simulation.batches import Batch, Batches, InterpretedBatches, Tally, later_batches, prepared
from verifier.engines.simulation.simulator import ENGINE, Effort, Simulation
from verifier.workers.solo import run_solo
from verifier.workers.supervision import usable_cores


def many_runs(model: Model, names: Sequence[Name], seed: int, steps: int, runs: int, limits: Limits) -> Simulation:
    """The first of the runs that fails, or else the first of all."""
    cores = limits.jobs or usable_cores()

    def work(budget: Budget) -> Iterator[Simulation]:
        with prepared(model, names, seed, steps, budget) as batches:
            total, waiting = batches.first(), later_batches(runs, steps)
            yield _simulation(total)
            while total.runs and not _has_failed(total) and (chosen := list(islice(waiting, cores))):
                tallies, stop = _side_by_side(batches, chosen, budget)
                for tally in tallies:
                    total = total if _has_failed(total) else _added(total, tally)
                yield _simulation(total)
                if stop:
                    raise stop

    solo = run_solo(ENGINE, [work], limits.budget())
    run = solo.last
    assert run.effort
    return replace(run, effort=run.effort._replace(stopped=str(solo.stop))) if solo.stop and not run.failed else run


def _side_by_side(
    batches: Batches | InterpretedBatches, chosen: Sequence[Batch], budget: Budget
) -> tuple[list[Tally], Exception | None]:
    """The last tally of each batch, in their order, and why one of them did not finish."""
    with mmap.mmap(-1, len(chosen)) as failed:  # a flag for each batch, which the processes share

        def take(place: int, _: Budget) -> Iterator[Tally]:
            for tally in batches.take(chosen[place]):
                failed[place] = _has_failed(tally)
                yield tally
                if any(failed[:place]):
                    return

        shares = [partial(take, place) for place in range(len(chosen))]
        solo = run_solo(ENGINE, shares, replace(budget, statistics=Statistics()), len(chosen), grace=0)
    latest = {tally.number: tally for tally in solo.found}
    return [latest[number] for number in sorted(latest)], solo.stop


def _has_failed(tally: Tally) -> bool:
    return bool(tally.shown and tally.shown.failed)


def _added(total: Tally, more: Tally) -> Tally:
    given_up = {result.name: result for result in (*total.given_up, *more.given_up)}
    runs, steps = total.runs + more.runs, total.steps + more.steps
    return Tally(more.number, runs, steps, list(given_up.values()), more.shown or total.shown)


def _simulation(total: Tally) -> Simulation:
    run = total.shown
    assert run
    results = {result.name: result for result in (*total.given_up, *run.results)}
    checked = [name for name in run.checked if name not in map(str, results)]
    return replace(run, results=list(results.values()), checked=checked, effort=Effort(total.runs, total.steps))
