"""The outcome of a recheck, as JSON and as plain lines."""

from __future__ import annotations

from collections.abc import Iterator

from verifier.core.results import Recheck, Result, Status, Verdict
from verifier.report.json_form import SCHEMA, Json, present
from verifier.report.plain import counted, one_line, visible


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
                "confirmed": _is_confirmed(recheck, each) and not each.uncertified,
                "uncertified": each.uncertified,
                "restricted_by": list(each.restricted_by),
                "assumptions": list(each.assumptions),
            }
            for each in recheck.verdicts
        ],
        "problems": recheck.problems,
        "warnings": recheck.warnings,
    }


def recheck_text(recheck: Recheck) -> str:
    return "".join(f"{visible(one_line(line))}\n" for line in _lines(recheck))


def _is_confirmed(recheck: Recheck, result: Result) -> bool:
    return not recheck.problems and {each.status for each in result.certificate} == {Status.PROVED}


def _lines(recheck: Recheck) -> Iterator[str]:
    yield ", ".join([recheck.model, *(f"{name} = {value}" for name, value in recheck.parameters.items())])
    yield from map(str, recheck.premises)
    for result in recheck.verdicts:
        if not result.certificate:
            state = "no certificate"
        elif _is_confirmed(recheck, result):
            state = "confirmed in part" if result.uncertified else "confirmed"
        else:
            state = "NOT CONFIRMED"
        yield f"{state:<17}  {result.name}{'' if result.verdict is Verdict.HOLDS else f' ({result.verdict})'}"
        details = [result.uncertified, *(f"restricted by {each}" for each in result.restricted_by)]
        details += [f"assumes that {each}" for each in result.assumptions]
        yield from (f"{'':<19}{detail}" for detail in details if detail)
    for each in recheck.obligations:
        if each.status is not Status.PROVED:
            yield f"{each.status}: {each.name} ({each.place}): {each.reason}"
    yield from (f"failed: {problem}" for problem in recheck.problems)
    yield from (f"warning: {warning}" for warning in recheck.warnings)
    proved = sum(each.status is Status.PROVED for each in recheck.obligations)
    yield f"{recheck.solver} proved {proved} of {counted(len(recheck.obligations), 'obligation')}"
