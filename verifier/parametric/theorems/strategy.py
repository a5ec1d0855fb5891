"""One result for each theorem: first those without temporal operators, and then those about each specification."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from verifier.checks.certify import sealed
from verifier.checks.reports import distinct, report_of
from verifier.checks.request import Request
from verifier.core.errors import InputError, Unsupported
from verifier.core.limits import OUT_OF_TIME, Clock, Limits, tuning_in
from verifier.core.results import Name, Report, Result, Verdict
from verifier.core.spelling import suggestion
from verifier.parametric import ENGINE, strategy
from verifier.parametric.discharging import effort_for
from verifier.parametric.model import OpenModel
from verifier.parametric.theorems.statements import prove_statements
from verifier.parametric.tuning import EverySizeTuning
from verifier.tla.frontend.theorems import Theorems
from verifier.workers.supervision import INTERRUPTED


def check_theorems(theorems: Theorems, names: Sequence[str], limits: Limits, request: Request) -> Report:
    # A module that states a theorem likely has its invariant too, so a slow candidate is worth the wait.
    tuning = tuning_in(limits.tunings, EverySizeTuning)
    limits = replace(limits, tunings=[tuning._replace(stated_seconds=tuning.theorem_seconds), *limits.tunings])
    clock, listed = Clock(limits), {each.name: each for each in theorems.listed}
    plain = OpenModel(partial(theorems.load, ""), theorems.open_constants)
    if not listed:
        raise InputError(f"{plain.name} states no THEOREM")
    for name in (name for name in names if name not in listed):
        raise InputError(f"{plain.name} has no theorem `{name}`{suggestion(name, listed)}")
    asked = [listed[name] for name in distinct(names or listed)]
    results: dict[Name, Result] = {x.name: _unknown(x.name, x.refusal or INTERRUPTED) for x in asked}
    behaviours = sorted(distinct(each.behaviour for each in asked if not each.refusal), key=bool)
    reports = [report_of(plain, [])]
    for place, behaviour in enumerate(behaviours):
        own, left = [x.name for x in asked if x.behaviour == behaviour and not x.refusal], clock.left()
        if clock.is_over:
            results |= {name: _unknown(name, OUT_OF_TIME) for name in own}
            continue
        share = replace(left, timeout=left.timeout and left.timeout / (len(behaviours) - place))
        try:
            if behaviour:
                proved = {x.name: results[x.name] for x in asked if not x.behaviour and _holds(results[x.name])}
                load = partial(theorems.load, behaviour, proved=list(proved))
                model = OpenModel(load, theorems.open_constants, list(proved.values()))
                reports.append(strategy.check(model, own, share, request))
            else:
                reports.append(_statements(plain, own, share, request))
        except (Unsupported, InputError) as problem:
            if not behaviour:
                raise
            reports.append(report_of(plain, [_unknown(name, str(problem)) for name in own]))
        results |= {each.name: _as_theorem(each) for each in reports[-1].results}
        if reports[-1].interrupted:
            break
    report = report_of(plain, list(results.values()), reports[-1].interrupted)
    notes, warnings = (distinct(x for each in reports for x in getattr(each, kind)) for kind in ("notes", "warnings"))
    return sealed(plain, replace(report, notes=notes, warnings=warnings), request.certify)


def _statements(model: OpenModel, names: Sequence[str], limits: Limits, request: Request) -> Report:
    work = partial(prove_statements, model, names, effort=effort_for(request, limits))
    results, interrupted = strategy.alone(ENGINE, work, names, Clock(limits), request.on_event)
    return report_of(model, results, interrupted, strategy.notes_on_assumptions(model, results))


def _holds(result: Result) -> bool:
    return result.verdict is Verdict.HOLDS


def _unknown(name: str, reason: str) -> Result:
    return Result(name, Verdict.UNKNOWN, ENGINE, reason=reason)


def _as_theorem(result: Result) -> Result:
    """What TLC cannot evaluate has some value in TLA+, so an error refutes no theorem."""
    if result.verdict is Verdict.ERROR:
        return replace(result, verdict=Verdict.UNKNOWN, trace=None, reason=f"an instance is undefined: {result.reason}")
    return result
