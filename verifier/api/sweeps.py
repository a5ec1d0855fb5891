"""`check` for several models and sizes, as independent jobs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product
from math import inf, prod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from verifier.checks.reports import listed
from verifier.core.errors import InputError
from verifier.core.limits import NO_LIMITS, Limits, Undecided
from verifier.portfolio.lineup import AUTO, lineup
from verifier.workers.supervision import INTERRUPTED

if TYPE_CHECKING:
    from verifier.api.sweep_jobs import LocalJob
    from verifier.core.outcomes import Outcome, Sweep
    from verifier.sweep.local import OnEnd, Transcript

MAX_JOBS = 1000
PACKING_SHARE = 0.5  # the share of the timeout for reading models, so that a slow one leaves time for the others


def sweep(
    models: str | Path | Sequence[str | Path],
    sizes: Iterable[int] | None = None,
    *,
    parameter: str | None = None,
    ranges: Mapping[str, Iterable[int]] | None = None,
    properties: Sequence[str] = (),
    engine: str = AUTO,
    shortest: bool = False,
    reach: Sequence[str] = (),
    certify: bool = False,
    rank: str | None = None,
    limits: Limits = NO_LIMITS,
    cluster: str | None = None,
    on_outcome: Callable[[Outcome], None] = lambda outcome: None,
    **loading: Any,
) -> Sweep:
    """Checks each model at each of `sizes`, which are values of `parameter`, by default of `load`'s `n`.

    `ranges` gives the values of further constants or macros, and every combination is checked. Without `sizes`, the
    first of them is the `parameter`.

    `loading` is passed to `load`. `cluster` is the address of a Dask scheduler. Bad input in one job is that job's
    outcome, and is not raised. `on_outcome` is called as each job ends.
    """
    from verifier.api.sweep_jobs import LocalJob, Question, report_from
    from verifier.core.outcomes import Outcome, Sweep
    from verifier.sweep.local import run_locally

    lineup(engine)
    further = {name: _ascending(values) for name, values in (ranges or {}).items()}
    if sizes is None and further:
        sizes = further.pop(parameter := next(iter(further)))
    for name in [] if sizes is None else [parameter, *further]:
        if name in (loading.get("defines") or {}) if name else loading.get("n"):
            raise InputError(f"{name or 'the size'} is given twice, as a range and as a value")
    if (parameter or "n") in further:
        raise InputError(f"{parameter or 'n'} is given two ranges")
    named = list(dict.fromkeys([models] if isinstance(models, str | Path) else models))
    values: list[int | None] = [None] if sizes is None else [*_ascending(sizes)]
    if not 0 < len(named) * len(values) * prod(map(len, further.values())) <= MAX_JOBS:
        raise InputError(f"a sweep has from 1 to {MAX_JOBS} jobs, one for each model at each size")
    combinations = [dict(zip(further, each, strict=True)) for each in product(*further.values())]
    cases = [
        (model, size, others) for size in values for others in combinations for model in named
    ]  # the small ones first
    question = Question(tuple(listed(properties)), engine, shortest, tuple(listed(reach)), certify, rank)
    jobs = [LocalJob(model, _at_size(loading, parameter, size, others), question) for model, size, others in cases]
    blanks = [Outcome(str(model), size, others=others) for model, size, others in cases]
    outcomes: dict[int, Outcome] = {}

    def on_end(place: int, transcript: Transcript) -> None:
        problem = transcript.problem
        if problem is None or isinstance(problem, Undecided):
            stopped = str(problem or "")
            outcomes[place] = replace(blanks[place], report=report_from(transcript.messages, stopped), stopped=stopped)
        else:
            outcomes[place] = replace(blanks[place], problem=problem)
        on_outcome(outcomes[place])

    for job in jobs[: len(named)]:
        job.import_ahead()
    if cluster is None:
        interrupted = run_locally([job.run for job in jobs], limits.budget(), limits.jobs, on_end)
    else:
        interrupted = _ship(jobs, cluster, limits, on_end)
    by_model = sorted(range(len(cases)), key=lambda place: place % len(named))
    # Ctrl-C may strike between a job's end and its record.
    ordered = [outcomes.get(at) or replace(blanks[at], stopped=INTERRUPTED) for at in by_model]
    return Sweep(parameter or "n", ordered, interrupted)


def _ascending(values: Iterable[int]) -> list[int]:
    return sorted(set(islice(values, MAX_JOBS + 1)))


def _at_size(
    loading: dict[str, Any], parameter: str | None, size: int | None, others: Mapping[str, int]
) -> dict[str, Any]:
    if size is None:
        return loading
    defines = {**(loading.get("defines") or {}), **others}
    return loading | ({"defines": defines | {parameter: size}} if parameter else {"defines": defines, "n": size})


def _ship(jobs: Sequence[LocalJob], address: str, limits: Limits, on_end: OnEnd) -> bool:
    from verifier.api.sweep_jobs import ShippedJob
    from verifier.sweep.cluster import require_cluster, run_on_cluster
    from verifier.sweep.local import run_locally

    require_cluster(address)
    budget = limits.budget()
    packed: dict[int, ShippedJob] = {}

    def on_packed(place: int, transcript: Transcript) -> None:
        match transcript.messages:
            case [ShippedJob() as job]:
                packed[place] = job
            case _:
                on_end(place, transcript)

    if run_locally(
        [job.pack for job in jobs], budget.at_most((limits.timeout or inf) * PACKING_SHARE), None, on_packed
    ):
        return True
    places = sorted(packed)
    runs = [packed[place].run for place in places]
    return run_on_cluster(address, runs, budget, limits.jobs, lambda at, transcript: on_end(places[at], transcript))
