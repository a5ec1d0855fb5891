"""The bounded search as an engine of the portfolio, and as `verify bmc` runs it. It can only refute."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from verifier.core.errors import Unsupported
from verifier.core.limits import Budget
from verifier.core.model import Compiled, Model, Purpose
from verifier.core.results import Name, Result, Verdict
from verifier.engines.bmc.runs import Method
from verifier.engines.bmc.search import ENGINE, Search
from verifier.engines.job import Job, compiled_for
from verifier.proof.agreement import CONFRONTED, Agreement
from verifier.solvers.choosing import SolverName

ONLY_REFUTES = "a bounded search found no counterexample, and gives no proof"
_HUGE = 2**32


class _Widened(Exception):
    """The shared compilation has been outgrown."""


def run(job: Job) -> None:
    # Leaving integers unbounded changes nothing until a range is huge or has to be widened.
    shared = job.shared
    if (
        shared
        and not isinstance(shared, Unsupported)
        and all(each.hi - each.lo < _HUGE for each in shared.system.variables)
    ):
        with suppress(_Widened):
            return _search(job, shared)
    return _search(job, compiled_for(job.model, replace(job.purpose, unbounded=True), job.budget))


def _search(job: Job, compiled: Compiled) -> None:
    def is_wanted(name: Name) -> bool:
        if compiled is job.shared and bounded.compiled is not compiled:
            raise _Widened
        return job.is_open(name)

    bounded = Search(compiled, job.model.machine(), job.names, Method(job.shortest, any_depth=True), job.budget)
    for result in bounded.deepen(None, is_wanted):
        if result.verdict is Verdict.ERROR and not bounded.is_settled(result.name):
            job.report_undefined(result)
            job.progress("searching past an error")
        else:
            job.report(result)
    for name in job.names:
        if job.is_open(name) and not bounded.is_settled(name):
            result = bounded.result(name, None)
            has_reason = result.verdict is not Verdict.ERROR and result.reason and not result.is_exhaustive
            reason = result.reason if has_reason else ONLY_REFUTES
            job.report(Result(name, Verdict.UNKNOWN, ENGINE, result.seconds, depth=result.depth, reason=reason))


def confronted_results(
    model: Model,
    names: Sequence[Name],
    depth: int | None,
    method: Method,
    is_wanted: Callable[[Name], bool],
    budget: Budget,
) -> Iterator[Result | str]:
    """Yields each result whenever it changes, any warnings, and at the end the final result of every property."""
    purpose = Purpose(names, shortest=method.shortest, unbounded=method.solver != SolverName.CADICAL)
    agreement = Agreement(model.machine(), budget)
    search = Search(compiled_for(model, purpose, budget), model.machine(), names, method, budget)
    has_warned = False
    final = (search.result(name, depth) for name in names if is_wanted(name))
    for result in chain(search.deepen(depth, is_wanted), final):
        if result.verdict is not Verdict.BOUNDED:
            yield result
            continue
        is_confronted = agreement.confront(search.compiled)
        if not has_warned:  # first, since a result may end the worker
            has_warned = True
            yield from agreement.warnings()
        yield replace(result, checked_by=CONFRONTED) if is_confronted else result
