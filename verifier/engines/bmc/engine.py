"""The bounded search as an engine of the portfolio. It can only refute, and reports each depth that it finishes."""

from __future__ import annotations

from verifier.core.model import Purpose
from verifier.core.results import Result, Verdict
from verifier.engines.bmc.runs import Method
from verifier.engines.bmc.search import ENGINE, NO_LONGER_RUN, Search
from verifier.engines.job import Job, compiled_for

ONLY_REFUTES = "a bounded search found no counterexample, and gives no proof"


def run(job: Job) -> None:
    compiled = compiled_for(job.model, Purpose(job.names, shortest=job.shortest, unbounded=True), job.budget)
    bounded = Search(compiled, job.model.machine(), job.names, Method(job.shortest, any_depth=True), job.budget)
    for result in bounded.deepen(None, job.is_open):
        if result.verdict is Verdict.ERROR and not bounded.is_settled(result.name):
            job.report_undefined(result)
            job.progress("searching past an error")
        else:
            job.report(result)
    for name in job.names:
        if job.is_open(name) and not bounded.is_settled(name):
            result = bounded.result(name, None)
            has_reason = result.verdict is not Verdict.ERROR and result.reason not in ("", NO_LONGER_RUN)
            reason = result.reason if has_reason else ONLY_REFUTES
            job.report(Result(name, Verdict.UNKNOWN, ENGINE, result.seconds, depth=result.depth, reason=reason))
