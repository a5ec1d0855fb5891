"""Tells our library modules from the user's."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from verifier.core.errors import Unsupported
from verifier.core.source import Location
from verifier.tla.syntax import Call, Expr

LIBRARY = Path(__file__).parent / "library"


def is_built_in(location: Location) -> bool:
    return _is_in_library(location.source.path)


@cache
def _is_in_library(path: Path) -> bool:
    return path.parent == LIBRARY


def placed(problem: Unsupported, at: Location) -> Unsupported:
    """The problem at the innermost place that the user wrote, if it is told of each from the inside out."""
    is_ours = problem.location is not None and is_built_in(problem.location) and not is_built_in(at)
    return Unsupported(problem.message, at) if is_ours else problem.placed(at)


def called(expr: Expr) -> str:
    """The name of the library's operator that this is a call of, or nothing."""
    return expr.definition.name if isinstance(expr, Call) and is_built_in(expr.definition.location) else ""
