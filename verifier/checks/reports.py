"""What the checks share in naming properties and reporting on them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from verifier.core.errors import InputError
from verifier.core.model import Model
from verifier.core.results import Report, Result

_Item = TypeVar("_Item")


def distinct(items: Iterable[_Item]) -> list[_Item]:
    return list(dict.fromkeys(items))


def listed(names: str | Sequence[str]) -> Sequence[str]:
    """A caller may give one name in place of a list of them. An empty string is no name."""
    if isinstance(names, str):
        return [names] if names else []
    return names


def require_values(model: Model, what: str) -> None:
    if model.open_constants:
        names = ", ".join(model.open_constants)
        raise InputError(
            f"{what} needs a value for {names}; only properties in check, bmc, induct and refine can do without"
        )


def report_of(model: Model, results: Sequence[Result], interrupted: bool = False, notes: Sequence[str] = ()) -> Report:
    report = Report(model.name, dict(model.parameters), list(results), [*model.notes, *notes], interrupted=interrupted)
    return with_premises(model, report)


def with_premises(model: Model, report: Report) -> Report:
    """Adds the model's premises, restrictions and warnings to the report, whichever engine gave the verdicts."""
    premises, restrictions = tuple(model.premises), tuple(model.restricted_by)
    results = [replace(_quoted(model, result), restricted_by=restrictions) for result in report.results]
    warnings = distinct([*model.warnings, *report.warnings])
    return replace(report, results=results, warnings=warnings, premises=premises, restricted_by=restrictions)


def _quoted(model: Model, result: Result) -> Result:
    if not (result.obligations or result.certificate):
        return result
    obligations, certificate = model.quoted(result.obligations), model.quoted(result.certificate)
    return replace(result, obligations=tuple(obligations), certificate=tuple(certificate))
