"""Verdicts are about a PlusCal algorithm's translation, so that must be there, and be up to date."""

from __future__ import annotations

import re

from verifier.core.errors import InputError
from verifier.core.source import Location, Source
from verifier.tla.frontend.parsing import locate_offset
from verifier.tla.frontend.root import Root

_ALGORITHM = re.compile(r"--(fair\s+)?algorithm\s+\w+")
_TRANSLATION = re.compile(r"(Init|Next|Spec)\w*\s*(==|\N{DELTA EQUAL TO})")


def translation_warnings(root: Root) -> list[str]:
    """Raises InputError if an algorithm has no translation, or was edited after it."""
    has_no_state = not root.modules.root.variables and not root.modules.substitutions
    warnings = list(root.modules.warnings)
    for source in root.modules.sources:
        if algorithm := _ALGORITHM.search(source.text):
            at = locate_offset(source, algorithm.start(), len(algorithm[0].split("\n")[0]))
            if has_no_state or not ("Next" in root.symbols or _TRANSLATION.search(source.text)):
                message = "this PlusCal algorithm has not been translated; run the PlusCal translator on the file first"
                raise InputError(message, at)
            warnings += _compare(source, at)
    return warnings


def _compare(source: Source, algorithm: Location) -> list[str]:
    from verifier.tla.frontend.pluscal.staleness import Edited, divergence

    if not (found := divergence(source.text)):
        return []
    if found.edited is Edited.ALGORITHM:
        message = f"this PlusCal algorithm was edited after its translation ({found.difference})"
        raise InputError(f"{message}; run the PlusCal translator on the file again", algorithm)
    cause = "was edited by hand" if found.edited is Edited.TRANSLATION else "is out of date, or was edited by hand"
    return [
        f"{Location(source, found.line)}: the PlusCal translation {cause} ({found.difference}); "
        "the verdicts are about the translation, not the algorithm"
    ]
