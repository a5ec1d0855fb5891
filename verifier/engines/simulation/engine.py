"""Random runs under the interpreter, one after another. They reach the deep states that a short search does not."""

from __future__ import annotations

from contextlib import suppress
from itertools import count
from typing import NamedTuple

from verifier.core.errors import Unsupported
from verifier.engines.job import Job
from verifier.engines.simulation.simulator import Simulator


class SimulationTuning(NamedTuple):
    first_steps: int = 8  # each run is this much longer than the one before
    most_steps: int = 2000


def run(job: Job) -> None:
    """Simulates until the budget ends or every property is refuted."""
    machine, names, tuning = job.model.machine(), list(job.names), job.budget.tuning(SimulationTuning)
    for seed in count():
        if not names:
            return
        job.budget.seconds_left()
        job.budget.statistics.count("runs")
        steps = min(tuning.first_steps * (seed + 1), tuning.most_steps)
        with suppress(Unsupported):
            for result in Simulator(machine, names, seed, job.budget).run(steps).results:
                job.report(result)
                names.remove(result.name)
