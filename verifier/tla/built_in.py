"""Tells our library modules from the user's."""

from __future__ import annotations

from pathlib import Path

from verifier.core.source import Location
from verifier.tla.syntax import Call, Expr

LIBRARY = Path(__file__).parent / "library"


def is_built_in(location: Location) -> bool:
    return location.source.path.parent == LIBRARY


def called(expr: Expr) -> str:
    """The name of the library's operator that this is a call of, or nothing."""
    return expr.definition.name if isinstance(expr, Call) and is_built_in(expr.definition.location) else ""
