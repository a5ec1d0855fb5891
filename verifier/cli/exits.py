"""Every way that the process ends: an exit code and at most a message, never a traceback."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn, TextIO

from verifier.cli.pipes import has_met_closed_pipe, is_report_unread
from verifier.core.errors import InternalFault, LocatedError
from verifier.core.limits import is_lack_of_memory
from verifier.core.stack import TOO_DEEP, on_deep_stack
from verifier.core.watchdog import BrokenOff
from verifier.report.plain import error_text, shortened, visible
from verifier.workers.interruption import INTERRUPTION

BAD_INPUT = 2
UNDECIDED = 3
OUR_FAULT = 4
INTERRUPTED = 130  # this code and the next are those that a shell reports for SIGINT and SIGPIPE
PIPE_CLOSED = 141


class _CannotWrite(Exception):
    def __init__(self, cause: str | None) -> None:
        super().__init__(f"error: cannot write the report: {cause}")


class ReportTooLarge(Exception):
    """Unlike Exhausted, it leads to no report of `unknown`, which would take the place of the verdicts."""


@contextmanager
def standard_output() -> Iterator[TextIO]:
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as problem:
        raise _CannotWrite(problem.strerror) from None


def remark(text: str) -> None:
    """Prints on standard error. A failure is ignored, since a closed terminal is no reason to lose the verdicts."""
    with suppress(OSError):
        print(visible(text), file=sys.stderr)


def exit_after(work: Callable[[], int]) -> NoReturn:
    code, message = outcome(work)
    with suppress(OSError, KeyboardInterrupt):
        sys.stdout.flush()
    with suppress(OSError, KeyboardInterrupt):
        if has_met_closed_pipe() and is_report_unread() and (code == INTERRUPTED or not message):
            message = str(_CannotWrite("its reader has closed the pipe"))
        sys.stderr.write(message and f"{message}\n")
        sys.stderr.flush()
    if code != OUR_FAULT:
        code = PIPE_CLOSED if has_met_closed_pipe() else INTERRUPTED if INTERRUPTION.is_requested else code
    # An orderly exit would free every term one by one, and after Ctrl-C do so under a running solver.
    os._exit(code)


def outcome(work: Callable[[], int]) -> tuple[int, str]:
    """The exit code of `work`, and the message for standard error."""
    try:
        return on_deep_stack(work), ""
    except KeyboardInterrupt:
        return INTERRUPTED, "interrupted"
    except _CannotWrite as problem:
        return BAD_INPUT, str(problem)
    except ReportTooLarge as problem:
        return UNDECIDED, f"error: {problem}"
    except LocatedError as problem:
        return BAD_INPUT, error_text(problem)
    except RecursionError:
        return BAD_INPUT, f"error: {TOO_DEEP}"
    except (Exception, BrokenOff) as problem:  # work may be broken off just as it leaves its block
        if isinstance(problem, BrokenOff) or is_lack_of_memory(problem):
            return UNDECIDED, "error: out of memory"
        return OUR_FAULT, _fault_text(InternalFault.of(problem))


def _fault_text(fault: InternalFault) -> str:
    advice = "This is a fault in verify, not in the model, and there is no verdict."
    if os.environ.get("VERIFY_DEBUG"):
        return fault.details + advice
    return f"internal error: {visible(shortened(str(fault)))}\n{advice} Set VERIFY_DEBUG=1 for details."
