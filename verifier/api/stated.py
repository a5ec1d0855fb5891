"""The check of what a module itself claims."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from verifier.api.bundled import find_bundled
from verifier.api.loading import find_file, folders_of, from_folder_of
from verifier.checks.reports import listed
from verifier.checks.request import Request
from verifier.core.errors import InputError
from verifier.core.limits import NO_LIMITS, Limits
from verifier.core.results import Report
from verifier.portfolio.race import OnEvent


def theorems(
    module: str | Path,
    names: Sequence[str] = (),
    *,
    defines: Mapping[str, str | int] | None = None,
    include: str | Path | Sequence[str | Path] = (),
    limits: Limits = NO_LIMITS,
    on_event: OnEvent | None = None,
    certify: bool = False,
) -> Report:
    """Checks a TLA+ module's THEOREMs, by default all, for every value of the constants that `defines` leaves open.

    It reads neither their proofs nor a configuration. A theorem without a name goes by its text, or else its place.
    """
    from verifier.parametric.theorems.strategy import check_theorems
    from verifier.tla.frontend.theorems import Theorems

    path = bundled.original.file if (bundled := find_bundled(module)) else find_file(Path(module))
    if path.suffix.lower() != ".tla":
        raise InputError(f"only a TLA+ module has theorems, and {module} is none")
    folders, values = folders_of(include), {name: str(value) for name, value in (defines or {}).items()}
    request = Request(on_event=on_event, certify=certify, names_uses=certify)
    report = check_theorems(Theorems(path, folders, values), listed(names), limits, request)
    origin = {"theorems": True, "defines": values, "include": [from_folder_of(path, each) for each in folders]}
    return replace(report, origin=origin) if certify else report
