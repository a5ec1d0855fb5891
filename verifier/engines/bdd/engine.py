"""The BDD engine: one reachable set, then every property, the count of states and what is vacuous."""

from __future__ import annotations

from verifier.core.limits import OUT_OF_MEMORY, Exhausted
from verifier.engines.bdd import vacuity
from verifier.engines.bdd.prover import BddProver
from verifier.engines.bdd.search import ENGINE
from verifier.engines.job import Job
from verifier.engines.prover import Proving
from verifier.solvers.bdd import DDMemoryError


def run(job: Job) -> None:
    if job.shortest:  # a breadth-first search needs every ring
        job.checkpoints = None
    if job.checkpoints and job.checkpoints.own():
        from verifier.engines.bdd.checkpointing import widen_as_saved

        widen_as_saved(job)
    proving = Proving(job, ENGINE, BddProver)
    try:
        if proving.run():
            if not job.names:
                job.report_count(proving.prover.count())
            else:
                with job.budget.statistics.phase("vacuity"):
                    job.report_vacuity([*vacuity.warnings(proving), *job.model.machine().warnings()])
    except DDMemoryError:
        raise Exhausted(OUT_OF_MEMORY) from None
