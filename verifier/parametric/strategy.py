"""`induct` and `check` for a model with open constants: a proof for all their values, or a failure at one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from verifier.checks.certify import sealed
from verifier.checks.decomposition import FAIRNESS, ask
from verifier.checks.induct import showing
from verifier.checks.reports import distinct, report_of
from verifier.checks.request import Request
from verifier.core.errors import Unsupported
from verifier.core.limits import Budget, Clock, Limits, Undecided
from verifier.core.model import Model
from verifier.core.results import Name, Report, Result, Status, Verdict
from verifier.parametric import ENGINE
from verifier.parametric.confrontation import examined
from verifier.parametric.discharging import effort_for
from verifier.parametric.induction import prove
from verifier.parametric.instance_search import InstanceSearch
from verifier.parametric.model import OpenModel
from verifier.parametric.stated_invariants import prove_from_stated
from verifier.parametric.tuning import EverySizeTuning
from verifier.portfolio.race import OnEvent
from verifier.tla.excerpts import conjuncts
from verifier.workers.solo import Solo, Work, run_solo


def induct(model: Model, invariant: str, names: Sequence[Name], limits: Limits, request: Request) -> Report:
    assert isinstance(model, OpenModel)
    clock, asked = Clock(limits), [invariant, *names]
    proof = partial(prove, model, invariant, names, effort=effort_for(request, limits), rank=request.rank)
    results, interrupted = alone(ENGINE, proof, asked, clock, request.on_event)
    search = InstanceSearch(model, results, interrupted, clock, Request())
    search.find_runs()
    search.find_steps(invariant)
    if search.results[invariant].verdict in (Verdict.HOLDS, Verdict.UNKNOWN):  # or its failure is the answer
        search.find_runs_further()
    return sealed(model, _report(model, search, asked, invariant, clock), request.certify)


def check(model: Model, properties: Sequence[Name], limits: Limits, request: Request) -> Report:
    assert isinstance(model, OpenModel)
    return sealed(model, ask(model, properties, (), limits, partial(_decide, model, request)), request.certify)


def _decide(model: OpenModel, request: Request, names: Sequence[Name], limits: Limits) -> Report:
    clock = Clock(limits)
    proof = partial(prove_from_stated, model, names, effort=effort_for(request, limits), rank=request.rank)
    results, interrupted = alone(ENGINE, proof, names, clock, request.on_event)
    search = InstanceSearch(model, results, interrupted, clock, Request(request.engine, request.shortest))
    search.find_runs()
    if (rest := [name for name in search.open_safety if search.results[name].is_hasty]) and search.may_go_on:
        again = partial(
            prove_from_stated, model, rest, effort=effort_for(request, limits), rank=request.rank, is_patient=True
        )
        results, search.interrupted = alone(ENGINE, again, rest, clock, request.on_event)
        search.results |= {each.name: each for each in results if each.verdict is Verdict.HOLDS}
    if (rest := search.open_safety) and search.may_go_on:
        from verifier.parametric.inference.search import ENGINE as INFERENCE
        from verifier.parametric.inference.search import infer

        tuning = clock.tuning(EverySizeTuning)
        seconds = tuning.deadlock_seconds if rest == [model.specification.deadlock_name] else tuning.inference_seconds
        inferring = clock if limits.timeout else Clock(clock.left(seconds))
        results, search.interrupted = alone(
            INFERENCE,
            partial(infer, model, rest, effort=effort_for(request, limits)),
            rest,
            inferring,
            request.on_event,
        )
        for result in results:
            first = search.results[result.name]
            if result.verdict is Verdict.UNKNOWN:
                reason = "; ".join(distinct([first.reason, result.reason]))
                result = replace(first, reason=reason, suspects=(*first.suspects, *result.suspects))
            search.results[result.name] = replace(result, seconds=clock.seconds)
    search.find_runs_further()
    report = _report(model, search, names, None, clock)
    # Beside a real run, the obligations of an invariant that the caller never gave say nothing.
    return replace(report, results=[replace(each, obligations=()) if each.trace else each for each in report.results])


def alone(
    engine: str, work: Work[Result], names: Sequence[Name], clock: Clock, on_event: OnEvent | None
) -> tuple[list[Result], bool]:
    """The last result for each name, and whether the work was interrupted."""
    left, share = clock.left(), clock.tuning(EverySizeTuning).proof_share
    budget = replace(left, timeout=left.timeout and left.timeout * share).budget()
    solo = _run(engine, work, budget, showing(names, budget, on_event))
    return solo.latest(names, ENGINE), solo.interrupted


def _run(engine: str, work: Work[Result], budget: Budget, on_turn: Callable[[], None] = lambda: None) -> Solo[Result]:
    """A refusal is tolerated, since the instances may still tell."""
    return run_solo(engine, [work], budget, tolerated=(Undecided, Unsupported), on_turn=on_turn)


def _with_hints(
    model: OpenModel, search: InstanceSearch, results: list[Result], given: str | None, clock: Clock
) -> list[Result]:
    """The results, with a helpful ASSUME added, if one is found, to each that a solver or an instance found false."""
    wanting = [
        result
        for result in results
        if (result.name in search.failing or search.results[result.name].suspects)
        and any(each.status is not Status.PROVED and each.kind is not FAIRNESS for each in result.obligations)
    ]
    if not wanting or not search.may_go_on:
        return results
    from verifier.parametric.hints import hinted

    def work(budget: Budget) -> Iterator[Result]:
        for result in wanting:
            yield from hinted(model, result, given, search.failing.get(result.name), budget)

    solo = _run("hints", work, clock.left(clock.tuning(EverySizeTuning).hint_seconds).budget())
    found, search.interrupted = {result.name: result for result in solo.results}, solo.interrupted
    return [found.get(result.name, result) for result in results]


def _report(model: OpenModel, search: InstanceSearch, names: Sequence[Name], given: str | None, clock: Clock) -> Report:
    """Builds the final report, with hints and the confrontation. `given` is the caller's invariant."""
    search.find_clashes()
    results = _with_hints(model, search, list(map(search.finished, names)), given, clock)
    notes = notes_on_assumptions(model, results)
    return examined(model, report_of(model, results, search.interrupted, notes), given, clock)


def notes_on_assumptions(model: OpenModel, results: Sequence[Result]) -> list[str]:
    if not model.open_constants:
        return []
    in_force = distinct([each for result in results for each in result.assumptions])
    stated = [each.expr.text for assumption in model.specification.assumptions for each in conjuncts(assumption)]
    assumed = "; ".join(in_force or stated) or "nothing"
    notes = [f"for every value of {', '.join(model.open_constants)}, assuming: {assumed}"]
    if in_force:
        notes += [f"the proof does without ASSUME {text}" for text in stated if text not in in_force]
    return notes
