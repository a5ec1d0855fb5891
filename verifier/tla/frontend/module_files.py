"""Which file a module's name stands for: the user's, or one of our library."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from verifier.core.files import read_source
from verifier.core.source import Location
from verifier.tla.built_in import LIBRARY

# TLC implements these itself, whatever a file of that name says.
STANDARD = frozenset({"Naturals", "Integers", "Reals", "Sequences", "FiniteSets", "Bags", "TLC"})
# TLC or Apalache computes these too, so the copies that people keep beside their models have dummy definitions.
_COMPUTED = frozenset({"Json", "IOUtils", "CSV", "TLCExt", "Randomization", "Apalache"})
_DEFINED = re.compile(r"^(\w+) *(?:\(.*\))? *==", re.MULTILINE)
# These hold only theorems, so all that matters is what they extend.
PROOF_LIBRARIES = {
    "FunctionTheorems": ("Integers", "Functions"),
    "FoldsTheorems": ("Folds", "FiniteSets"),
    "FiniteSetTheorems": ("Integers", "FiniteSets", "Functions", "Sequences", "WellFoundedInduction"),
    "FiniteSetsExtTheorems": ("Integers", "FiniteSets", "FiniteSetsExt"),
    "FiniteSetsExt_theorems": ("Integers", "FiniteSets", "FiniteSetsExt"),
    "GraphTheorems": ("Graphs",),
    "QuorumTheorems": ("Quorum", "Integers", "FiniteSets"),
    "SequenceTheorems": ("Integers", "Sequences", "Functions"),
    "SequencesExtTheorems": ("Integers", "Sequences", "Functions", "SequencesExt"),
    "BagsTheorems": ("Integers", "Bags", "FiniteSets"),
}


def module_file(name: str, folders: Sequence[Path], wanted_at: Location) -> Path | None:
    paths = [path for folder in folders for path in sorted(folder.glob(f"{name}.[tT][lL][aA]"))]
    if name in _COMPUTED and paths and paths[-1].parent == LIBRARY and _is_copy(paths[0], paths[-1], wanted_at):
        return paths[-1]
    return paths[0] if paths else None


def _is_copy(path: Path, ours: Path, wanted_at: Location) -> bool:
    """Whether the two share a definition, unlike a module of the user's that only has the same name."""
    first, second = (set(_DEFINED.findall(read_source(each, wanted_at).text)) for each in (path, ours))
    return path == ours or bool(first & second)
