"""Every way that the process ends: an exit code and at most a message, never a traceback."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn, TextIO

from verifier.api.stack import on_deep_stack
from verifier.core.errors import InternalFault, LocatedError
from verifier.report.plain import error_text, shortened, visible

BAD_INPUT = 2
UNDECIDED = 3
OUR_FAULT = 4
INTERRUPTED = 130  # these two as a shell reports SIGINT and SIGPIPE
PIPE_CLOSED = 141


class _CannotWrite(Exception):
    def __init__(self, cause: OSError) -> None:
        super().__init__(f"error: cannot write the report: {cause.strerror}")
        self.code = PIPE_CLOSED if isinstance(cause, BrokenPipeError) else BAD_INPUT


@contextmanager
def standard_output() -> Iterator[TextIO]:
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as problem:
        raise _CannotWrite(problem) from None


def exit_after(work: Callable[[], int]) -> NoReturn:
    code, message = outcome(work)
    with suppress(OSError):
        sys.stderr.write(message and f"{message}\n")
        sys.stderr.flush()
        sys.stdout.flush()
    # An orderly exit would free every term one by one, and after Ctrl-C do so under a running solver.
    os._exit(code)


def outcome(work: Callable[[], int]) -> tuple[int, str]:
    """The exit code of `work`, and the message for standard error."""
    try:
        return on_deep_stack(work), ""
    except KeyboardInterrupt:
        return INTERRUPTED, "interrupted"
    except _CannotWrite as problem:
        return problem.code, str(problem)
    except LocatedError as problem:
        return BAD_INPUT, error_text(problem)
    except RecursionError:
        return BAD_INPUT, "error: the model nests or recurses too deeply; is a recursive definition endless?"
    except MemoryError:
        return UNDECIDED, "error: out of memory"
    except Exception as problem:
        return OUR_FAULT, _fault_text(problem)


def _fault_text(problem: Exception) -> str:
    import traceback

    cause = str(problem) if isinstance(problem, InternalFault) else f"{type(problem).__name__}: {problem}"
    advice = "This is a fault in verify, not in the model, and there is no verdict."
    if os.environ.get("VERIFY_DEBUG"):
        return "".join(traceback.format_exception(problem)) + advice
    frame = traceback.extract_tb(problem.__traceback__)[-1]
    place = f"{os.path.basename(frame.filename)}:{frame.lineno}"
    return f"internal error: {visible(shortened(cause))} ({place})\n{advice} Set VERIFY_DEBUG=1 for details."
