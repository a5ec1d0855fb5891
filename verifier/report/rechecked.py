"""The outcome of a recheck, as JSON and as plain lines."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import repeat

from verifier.core.results import Recheck, Result, Status, Tie, Tying, Verdict
from verifier.report.json_form import SCHEMA, Json, present
from verifier.report.plain import counted, one_line, visible

NO_MODEL = "--model derives the obligations again from your copy of it"
UNREACHED = "the certificate says that no run reaches such a state"


def recheck_json(recheck: Recheck) -> Json:
    return {
        "schema": SCHEMA,
        "model": recheck.model,
        "parameters": recheck.parameters,
        "premises": [premise.json for premise in recheck.premises],
        "solver": recheck.solver,
        "obligations": [
            {"name": each.name, "status": each.status.value, "file": each.file, "seconds": round(each.seconds, 3)}
            | present(symbol=each.symbol, reason=each.reason)
            for each in recheck.obligations
        ],
        "verdicts": [
            {
                "name": each.name,
                "verdict": each.verdict.value,
                "confirmed": _is_confirmed(recheck, each, tie) and not each.uncertified,
                "tied": tie.state is Tying.TIED and _is_confirmed(recheck, each, tie),
                "untied": _why_untied(recheck, each, tie),
                "uncertified": each.uncertified,
                "restricted_by": list(each.restricted_by),
                "assumptions": list(each.assumptions),
            }
            for each, tie in _verdicts(recheck)
        ],
        "sources": list(recheck.sources),
        "problems": recheck.problems,
        "warnings": recheck.warnings,
    }


def recheck_text(recheck: Recheck) -> str:
    return "".join(f"{visible(line)}\n" for line in _lines(recheck))


def _exactly(name: str) -> str:
    """Spaces around a name can make it a formula, and no longer the property of that name."""
    return name if name == name.strip() else f'"{name}"'


def _verdicts(recheck: Recheck) -> Iterator[tuple[Result, Tie]]:
    return zip(recheck.verdicts, recheck.ties or repeat(Tie(Tying.UNTIED, NO_MODEL)), strict=False)


def _is_confirmed(recheck: Recheck, result: Result, tie: Tie) -> bool:
    statuses = {each.status for each in (*result.certificate, *tie.fresh)}
    return not recheck.problems and tie.state is not Tying.DIFFERS and statuses == {Status.PROVED}


def _why_untied(recheck: Recheck, result: Result, tie: Tie) -> str:
    return tie.reason or ("" if _is_confirmed(recheck, result, tie) else "it is not confirmed")


def _lines(recheck: Recheck) -> Iterator[str]:
    """What a verdict is about keeps its line breaks, since one ends a comment and may end a list of conjuncts."""
    yield ", ".join([recheck.model, *(f"{name} = {value}" for name, value in recheck.parameters.items())])
    yield from map(str, recheck.premises)
    if recheck.sources:
        yield f"Derived again from: {', '.join(recheck.sources)}"
    for result, tie in _verdicts(recheck):
        if not result.certificate:
            state = "no certificate"
        elif _is_confirmed(recheck, result, tie):
            state = "confirmed in part" if result.uncertified else "confirmed"
        else:
            state = "NOT CONFIRMED"
        verdict = "" if result.verdict is Verdict.HOLDS else f" ({result.verdict})"
        yield f"{state:<17}  {_exactly(str(result.name))}{verdict}"
        untied = _why_untied(recheck, result, tie)
        is_told = recheck.ties is not None and (result.certificate or result.verdict is Verdict.HOLDS)
        details = [f"NOT TIED to the model: {one_line(untied)}" if untied else "tied to the model"] if is_told else []
        details += [UNREACHED] if result.certificate and result.verdict is Verdict.VIOLATED else []
        details += [one_line(result.uncertified), *(f"restricted by {each}" for each in result.restricted_by)]
        details += [f"assumes that {each}" for each in result.assumptions]
        yield from (f"{'':<19}{detail}" for detail in details if detail)
    for each in recheck.obligations:
        if each.status is not Status.PROVED:
            yield one_line(f"{each.status}: {each.name} ({each.place or 'derived again'}): {each.reason}")
    yield from (f"failed: {one_line(problem)}" for problem in recheck.problems)
    yield from (f"warning: {one_line(warning)}" for warning in recheck.warnings)
    if recheck.ties is None and recheck.obligations:
        yield f"No verdict is tied to the model: {NO_MODEL}"
    proved = sum(each.status is Status.PROVED for each in recheck.obligations)
    yield f"{recheck.solver} proved {proved} of {counted(len(recheck.obligations), 'obligation')}"
