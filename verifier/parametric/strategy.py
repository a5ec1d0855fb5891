"""`induct` and `check` for a model with open constants: a proof for all their values, or a failure at one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf

from verifier.checks.certify import sealed
from verifier.checks.decomposition import FAIRNESS, ask
from verifier.checks.induct import showing
from verifier.checks.reports import distinct, report_of
from verifier.checks.request import Request
from verifier.core.errors import Unsupported
from verifier.core.limits import Budget, Clock, Limits, Undecided
from verifier.core.model import Model
from verifier.core.results import REFUTED, Name, Report, Result, Status, Verdict
from verifier.parametric import ENGINE, INFERENCE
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
    search = InstanceSearch(model, results, interrupted, clock, Request(focus=request.focus))
    if request.focus.is_narrow:  # the other obligations are not wanted, and so neither is a run that breaks them
        search.find_steps(invariant)
        return report_of(model, [search.finished(invariant)], search.interrupted, notes_on_assumptions(model, results))
    if request.suggest and any(each.counterexample for result in results for each in result.obligations):
        search.keep_steps()  # the search for lemmas tests the invariant on many instances itself
        return report_of(
            model, list(map(search.finished, asked)), search.interrupted, notes_on_assumptions(model, results)
        )
    search.find_runs()
    search.find_steps(invariant)
    if request.rank is None and search.results[invariant].verdict is Verdict.HOLDS:
        _infer(model, search, search.open_liveness, clock, request, given=invariant)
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
    # A deadlock is more often found than excluded.
    likely = [name for name in search.open_safety if name != model.specification.deadlock_name]
    runs = _infer(model, search, likely, clock, request, is_brief=True)
    search.find_runs(clock.tuning(EverySizeTuning).early_search_seconds)
    search.accept(runs)
    if (rest := [name for name in search.open_safety if search.results[name].is_hasty]) and search.may_go_on:
        again = partial(
            prove_from_stated, model, rest, effort=effort_for(request, limits), rank=request.rank, is_patient=True
        )
        results, search.interrupted = alone(ENGINE, again, rest, clock, request.on_event)
        search.results |= {each.name: each for each in results if each.verdict is Verdict.HOLDS}
    runs = _infer(model, search, search.open_names, clock, request)
    search.accept(runs)
    search.find_runs()
    search.find_runs_further()
    report = _report(model, search, names, None, clock)
    # Beside a real run, the obligations of an invariant that the caller never gave say nothing.
    return replace(report, results=[replace(each, obligations=()) if each.trace else each for each in report.results])


def _infer(
    model: OpenModel,
    search: InstanceSearch,
    names: Sequence[Name],
    clock: Clock,
    request: Request,
    given: str | None = None,
    is_brief: bool = False,
) -> list[Result]:
    """Updates the search's results. Violations are returned instead, since an instance may have a shorter one."""
    if not names or not search.may_go_on:
        return []
    tuning, limits = clock.tuning(EverySizeTuning), clock.left()

    def work(budget: Budget) -> Iterator[Result]:
        from verifier.parametric.inference.search import infer

        return infer(
            model, names, budget, effort_for(replace(request, names_uses=False), limits), request.rank, given, is_brief
        )

    if is_brief:
        limits = clock.left(min(tuning.brief_inference_seconds, (limits.timeout or inf) / 2))
    elif not limits.timeout:
        is_deadlock = names == [model.specification.deadlock_name]
        limits = clock.left(tuning.deadlock_seconds if is_deadlock else tuning.inference_seconds)
    results, search.interrupted = alone(INFERENCE, work, names, Clock(limits), request.on_event)
    for result in results:
        first = search.results[result.name]
        if result.verdict is Verdict.HOLDS:
            search.results[result.name] = replace(result, seconds=clock.seconds)
        elif result.verdict is Verdict.UNKNOWN and not is_brief:
            # The obligation that the lemmas leave says more than one that fails without them.
            reason = "; ".join(distinct(filter(None, [first.reason * (not result.obligations), result.reason])))
            left = replace(first, lemmas=result.lemmas, obligations=result.obligations or first.obligations)
            search.results[result.name] = replace(left, reason=reason, seconds=clock.seconds)
    return [each for each in results if each.verdict in REFUTED and not request.shortest]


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
