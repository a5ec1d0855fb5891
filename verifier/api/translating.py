"""Writes the translation of a PlusCal algorithm into its module."""

from __future__ import annotations

from pathlib import Path

from verifier.api.loading import find_file
from verifier.core.files import read_file, replace_file


def translate(model: str | Path, *, force: bool = False) -> bool:
    """Write the translation of the module's PlusCal algorithm into its file. Returns whether the file changed.

    A translation that may have been edited by hand is replaced only with `force`.
    """
    from verifier.tla.frontend.loading import deep_recursion
    from verifier.tla.frontend.pluscal.rewriting import with_translation

    path = find_file(Path(model))
    before = read_file(path)
    with deep_recursion():
        after = with_translation(path, before, force)
    if after != before:
        replace_file(path, after)
    return after != before
