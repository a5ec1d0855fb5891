"""OxiDD's classes, straight from its extension module.

The package only passes them on, but it first looks up its own version, which takes longer than a small proof.
"""

from __future__ import annotations

import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

__all__ = ["BCDDFunction", "BCDDManager", "BCDDSubstitution", "BooleanOperator", "DDDMPFile", "DDMemoryError"]


def _load_without_package(name: str) -> None:
    """If the module is not found, the import below goes the usual way."""
    package = None if name in sys.modules else find_spec(name.partition(".")[0])
    spec = package and PathFinder.find_spec(name, package.submodule_search_locations)
    if spec and spec.loader:
        spec.loader.exec_module(module := module_from_spec(spec))
        sys.modules[name] = module


_load_without_package("oxidd._oxidd")

from oxidd._oxidd import (  # noqa: E402
    BCDDFunction,
    BCDDManager,
    BCDDSubstitution,
    BooleanOperator,
    DDDMPFile,
    DDMemoryError,
)
