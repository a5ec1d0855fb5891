"""`bmc` for a model with open constants: no short run breaks a property, whatever their values, or one does at one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from time import monotonic

from verifier.checks.bmc import bmc as at_one_size
from verifier.checks.decomposition import ask
from verifier.checks.reports import report_of
from verifier.checks.request import Request
from verifier.core.errors import InternalFault, Unsupported
from verifier.core.limits import OUT_OF_TIME, Budget, Clock, Limits, Undecided
from verifier.core.properties import GoalKind
from verifier.core.results import Name, Report, Result, Verdict
from verifier.engines.bmc.search import ENGINE, final
from verifier.logic.system import Claim
from verifier.logic.terms import TRUE
from verifier.parametric.discharging import UNDECIDED, Discharger, effort_for, where
from verifier.parametric.goals import goals_of
from verifier.parametric.induction import doubt_about_assumptions
from verifier.parametric.instance_search import InstanceSearch
from verifier.parametric.model import OpenModel
from verifier.parametric.strategy import alone, notes_on_assumptions
from verifier.parametric.tuning import EverySizeTuning
from verifier.solvers.quantified.prover import Question
from verifier.tla.quantified.encoding import constants_of
from verifier.tla.quantified.unrolling import Unrolling
from verifier.tla.syntax import Expr
from verifier.workers.supervision import INTERRUPTED

NO_LASSOS = "with open constants, no bound is proved for a temporal property"


def bmc(model: OpenModel, properties: Sequence[Name], depth: int | None, shortest: bool, limits: Limits) -> Report:
    def decide(names: Sequence[Name], left: Limits) -> Report:
        clock, request = Clock(left), Request(shortest=shortest)
        results, interrupted = alone(ENGINE, partial(_deepen, model, names, depth, left), names, clock, None)
        results = [final(result, depth, INTERRUPTED if interrupted else OUT_OF_TIME) for result in results]
        search = InstanceSearch(model, results, interrupted, clock, request)
        search.find_runs()
        search.find_runs_further()
        results = list(map(search.finished, names))
        if search.may_go_on:
            results = _confronted(model, results, clock)
        return report_of(model, results, search.interrupted, notes_on_assumptions(model, results))

    return ask(model, properties, (), limits, decide)


def _deepen(
    model: OpenModel, names: Sequence[Name], depth: int | None, limits: Limits, budget: Budget
) -> Iterator[Result]:
    """Yields a `bounded` result for each depth that a property passes, and an `unknown` one where it does not."""
    specification, started = model.specification, monotonic()
    assert specification.initial and specification.next
    goals = {name: goals_of(specification, name) for name in names}
    stated = [goal for each in goals.values() for kind, goal in each.items() if kind is not GoalKind.TEMPORAL]
    constants = constants_of(specification, stated, model.open_constants, model.computed)
    runs, discharger = (
        Unrolling(constants, specification.variables),
        Discharger(model, constants, budget, effort_for(Request(), limits)),
    )
    passed = {name: Result(name, Verdict.UNKNOWN, ENGINE) for name in names}

    def failure(name: Name, claims: Sequence[Claim], what: str) -> Result | None:
        asked = [claim for claim in claims if claim.goal is not TRUE]
        outcomes = discharger.counted(
            [Question[None](claim) for claim in asked], discharger.decider.tuning.obligation_seconds
        )
        for claim, outcome in zip(asked, outcomes, strict=True):
            if not outcome.is_proved:
                decider = discharger.decider
                sizes = (decider.shrunk(claim.denial, decider.sizes(outcome.model)),) if outcome.model else ()
                why = "the solver finds it false, but no counterexample was replayed" if outcome.model else UNDECIDED
                return replace(passed[name], verdict=Verdict.UNKNOWN, reason=f"'{what}': {why}", suspects=sizes)
        return None

    doubt = doubt_about_assumptions(model, runs.encoding, discharger)
    for name in names:
        if reason := doubt or NO_LASSOS * (GoalKind.TEMPORAL in goals[name]):
            yield replace(passed.pop(name), reason=reason)
    defined = [runs.encoding.assumptions_defined]
    for steps in count() if depth is None else range(depth + 1):
        if not passed:
            return
        if not runs.is_over:
            try:
                defined.append(runs.extend(specification.next if steps else specification.initial))
            except Unsupported as problem:
                yield from (replace(each, verdict=Verdict.UNKNOWN, reason=str(problem)) for each in passed.values())
                return
        for name in list(passed):
            try:
                claims = [] if runs.is_over else _claims(runs, goals[name], steps)
                found = failure(name, defined, f"step {steps} is defined")
                found = found or failure(name, claims, f"{name} after {steps} steps")
            except Unsupported as problem:
                found = replace(passed[name], verdict=Verdict.UNKNOWN, reason=str(problem))
            assumed, seconds = tuple(constants.assumptions), monotonic() - started
            passed[name] = Result(name, Verdict.BOUNDED, ENGINE, seconds, depth=steps, assumptions=assumed)
            yield passed[name] if found is None else found
            if found:
                del passed[name]
        constraints = [(each, False) for each in specification.constraints]
        constraints += [(each, True) for each in specification.action_constraints if steps]
        defined = [] if runs.is_over else [runs.constrain(*each) for each in constraints]
        budget.seconds_left()


def _claims(runs: Unrolling, goals: dict[GoalKind, Expr], steps: int) -> list[Claim]:
    skipped = GoalKind.INITIAL if steps else GoalKind.STEP
    asked = (runs.claims(goal, kind is GoalKind.STEP) for kind, goal in goals.items() if kind is not skipped)
    return [claim for claims in asked for claim in claims]


def _confronted(model: OpenModel, results: list[Result], clock: Clock) -> list[Result]:
    """Searches a few instances with the other encoding. Raises InternalFault if one breaks a bound."""
    tuning, bounded = clock.tuning(EverySizeTuning), {x.name: x for x in results if x.verdict is Verdict.BOUNDED}
    if not bounded:
        return results
    depth, left = min(each.depth or 0 for each in bounded.values()), Clock(clock.left(tuning.question_seconds))
    for _, instance in zip(range(tuning.first_sizes), model.instances(left.left().budget().deadline), strict=False):
        with suppress(Unsupported, Undecided):
            for found in () if left.is_over else at_one_size(instance, list(bounded), depth, True, left.left()).results:
                if found.verdict is Verdict.VIOLATED:
                    place = where({name: instance.parameters[name] for name in model.open_constants})
                    raise InternalFault(f"the interpreter disagrees: {place}, {depth} steps break {found.name}")
    return results
