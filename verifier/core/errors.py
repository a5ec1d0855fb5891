"""The exceptions, classified by whose fault they are."""

from __future__ import annotations

import os
from typing import Self

from verifier.core.source import Location


class LocatedError(Exception):
    def __init__(self, message: str, location: Location | None = None) -> None:
        super().__init__(message, location)
        self.message = message
        self.location = location

    def __str__(self) -> str:
        return f"{self.location}: {self.message}" if self.location else self.message

    def placed(self, location: Location) -> Self:
        """This error at `location`, unless the error has a location already."""
        return self if self.location else type(self)(self.message, location)


class InputError(LocatedError):
    """The model, its configuration or an option is wrong."""


class Unsupported(InputError):
    """The model is valid, but uses a construct that we refuse or goes past a stated limit."""


class EvaluationError(LocatedError):
    """An interpreter met something undefined, such as a function applied outside its domain."""


class InternalFault(Exception):
    """A fault of our own, such as a trace that does not replay. Never reported as a verdict."""

    details = ""  # the traceback, which `of` fills in

    @classmethod
    def of(cls, problem: BaseException) -> Self:
        """Turns any exception into a fault that says where it arose, and that can pass between processes."""
        import traceback

        if isinstance(problem, cls) and problem.details:
            return problem
        cause = str(problem) if isinstance(problem, InternalFault) else f"{type(problem).__name__}: {problem}"
        frame = traceback.extract_tb(problem.__traceback__)[-1]
        fault = cls(f"{cause} ({os.path.basename(frame.filename)}:{frame.lineno})")
        fault.details = "".join(traceback.format_exception(problem))
        return fault
