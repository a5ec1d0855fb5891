"""Random runs under the interpreter, one after another. They reach the deep states that a short search does not."""

from __future__ import annotations

from contextlib import suppress
from itertools import count

from verifier.core.errors import Unsupported
from verifier.engines.job import Job
from verifier.engines.simulation.simulator import Simulator

FIRST_STEPS, MOST_STEPS = 8, 2000


def run(job: Job) -> None:
    """Ends only with its budget, or when it has refuted every property."""
    machine, names = job.model.machine(), list(job.names)
    for seed in count():
        if not names:
            return
        job.budget.seconds_left()
        with suppress(Unsupported):
            simulation = Simulator(machine, names, seed, job.budget).run(min(FIRST_STEPS * (seed + 1), MOST_STEPS))
            for result in simulation.results:
                job.report(result)
                names.remove(result.name)
