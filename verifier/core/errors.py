"""Everything that can go wrong, by whose fault it is."""

from __future__ import annotations

from verifier.core.source import Location


class LocatedError(Exception):
    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message


class InputError(LocatedError):
    """The model, its configuration or an option is wrong."""


class Unsupported(InputError):
    """The model is valid, but uses a construct that we refuse or goes past a stated limit."""


class EvaluationError(LocatedError):
    """An interpreter met something undefined, such as a function applied outside its domain."""


class InternalFault(Exception):
    """A fault of our own, such as a trace that does not replay. Never reported as a verdict."""
