"""`induct` and `check` for a model with open constants: a proof for all their values, or a failure at one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verifier.api.instances import InstanceSearch
from verifier.api.limits import Limits
from verifier.api.questions import Clock
from verifier.api.reports import distinct, report_of
from verifier.core.errors import Unsupported
from verifier.core.model import Model
from verifier.core.results import Report, Result, Verdict
from verifier.parametric.model import OpenModel
from verifier.parametric.proving import ENGINE, prove
from verifier.parametric.stated import prove_from_stated
from verifier.portfolio.solo import run_alone
from verifier.solvers.solver import Budget, Undecided
from verifier.tla.quantified.questions import conjuncts, text_of

PROOF_SHARE = 0.75  # Tuning: of what is left of a timeout. The rest is for the instances.
# Tuning: the timeout of inference where the caller gives none, so that the larger instances get their turn.
INFERENCE_SECONDS, DEADLOCK_SECONDS = 80.0, 8.0


def induct_open(
    model: Model, invariant: str, names: Sequence[str], limits: Limits, certify: bool, rank: str | None
) -> Report:
    assert isinstance(model, OpenModel)
    clock, asked = Clock(limits), [invariant, *names]
    results, interrupted = _alone(partial(prove, model, invariant, names, certify=certify, rank=rank), asked, clock)
    search = InstanceSearch(model, results, clock)
    search.interrupted = interrupted
    search.find_runs()
    search.find_steps(invariant)
    if search.results[invariant].verdict in (Verdict.HOLDS, Verdict.UNKNOWN):  # or its failure is the answer
        search.find_runs_further()
    return _report(model, search, asked)


def check_open(
    model: Model, names: Sequence[str], engine: str, shortest: bool, limits: Limits, certify: bool, rank: str | None
) -> Report:
    assert isinstance(model, OpenModel)
    clock = Clock(limits)
    results, interrupted = _alone(partial(prove_from_stated, model, names, certify=certify, rank=rank), names, clock)
    search = InstanceSearch(model, results, clock, engine, shortest)
    search.interrupted = interrupted
    search.find_runs()
    if (rest := search.open_safety) and not search.interrupted:
        from verifier.parametric.inference import infer

        seconds = DEADLOCK_SECONDS if rest == [model.specification.deadlock_name] else INFERENCE_SECONDS
        inferring = clock if limits.timeout else Clock(clock.left(seconds))
        results, search.interrupted = _alone(partial(infer, model, rest, certify=certify), rest, inferring)
        for result in results:
            first = search.results[result.name]
            if result.verdict is Verdict.UNKNOWN:
                reason = "; ".join(distinct([first.reason, result.reason]))
                result = replace(first, reason=reason, suspects=(*first.suspects, *result.suspects))
            search.results[result.name] = replace(result, seconds=clock.seconds)
    search.find_runs_further()
    report = _report(model, search, names)
    # Beside a real run, the obligations of an invariant that the caller never gave say nothing.
    return replace(report, results=[replace(each, obligations=()) if each.trace else each for each in report.results])


def _alone(work: Callable[[Budget], Iterable[Result]], names: Sequence[str], clock: Clock) -> tuple[list[Result], bool]:
    """The last result for each name, and whether the work was interrupted."""
    left = clock.left()
    budget = replace(left, timeout=left.timeout and left.timeout * PROOF_SHARE).budget()

    def attempt() -> Iterator[Result]:
        try:
            yield from work(budget)
        except Unsupported as problem:  # the instances may still have something to say
            raise Undecided(str(problem)) from None

    solo = run_alone(attempt, budget)
    latest = {result.name: result for result in solo.results}
    return [latest.get(name) or solo.unknown(name, ENGINE) for name in names], solo.interrupted


def _report(model: OpenModel, search: InstanceSearch, names: Sequence[str]) -> Report:
    results = list(map(search.finished, names))
    in_force = distinct([each for result in results for each in result.assumptions])
    stated = [text_of(each.expr) for assumption in model.specification.assumptions for each in conjuncts(assumption)]
    assumed = "; ".join(in_force or stated) or "nothing"
    notes = [f"for every value of {', '.join(model.open_constants)}, assuming: {assumed}"]
    if in_force:
        notes += [f"the proof does without ASSUME {text}" for text in stated if text not in in_force]
    return report_of(model, results, search.interrupted, notes)
