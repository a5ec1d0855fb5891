"""What the checks share in naming properties and reporting on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.core.model import Model
from verifier.core.results import Report, Result


def distinct(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(names))


def report_of(model: Model, results: Sequence[Result], interrupted: bool = False, notes: Sequence[str] = ()) -> Report:
    restricted = [replace(result, restricted_by=tuple(model.restricted_by)) for result in results]
    return Report(model.name, dict(model.parameters), restricted, [*model.notes, *notes], interrupted=interrupted)
