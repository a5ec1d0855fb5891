"""What the checks share in naming properties and reporting on them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verifier.core.errors import InputError
from verifier.core.model import Model
from verifier.core.results import Report, Result, Verdict


def distinct(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(names))


def require_values(model: Model, what: str) -> None:
    if model.open_constants:
        names = ", ".join(model.open_constants)
        raise InputError(
            f"{what} needs a value for {names}; only properties in check, induct and refine can do without"
        )


def check_rank(model: Model, rank: str | None) -> None:
    if rank is not None and not model.open_constants:
        raise InputError("--rank goes with --n all or --any; at one size, liveness is decided without a rank")


def report_of(model: Model, results: Sequence[Result], interrupted: bool = False, notes: Sequence[str] = ()) -> Report:
    restricted = [replace(result, restricted_by=tuple(model.restricted_by)) for result in results]
    return Report(model.name, dict(model.parameters), restricted, [*model.notes, *notes], interrupted=interrupted)


def nothing_decided(model: Model, properties: Sequence[str], reach: Sequence[str]) -> Report:
    """What `check` would report on."""
    names = distinct([*(properties or (() if reach else model.property_names)), *reach])
    return report_of(model, [Result(name, Verdict.UNKNOWN, "none") for name in names])


def cut_short(undecided: Report, decided: Sequence[Result], reason: str) -> Report:
    """For a check that never returned, from the results that it announced."""
    found = {result.name: result for result in decided}
    results = [found.get(result.name) or replace(result, reason=reason) for result in undecided.results]
    return replace(undecided, results=results)
