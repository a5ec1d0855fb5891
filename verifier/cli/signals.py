"""Ctrl-C, SIGTERM and SIGHUP all end a run in the same way: with a report of what it has decided."""

from __future__ import annotations

import signal

from verifier.workers.interruption import INTERRUPTION
from verifier.workers.worker import ENDING_SIGNALS

NOTICING_SECONDS = 1.0  # work that waits for no worker, such as reading a model, is broken off after this long
REPORTING_SECONDS = 20.0  # a report that nobody reads is broken off after this long


def handle_signals() -> None:
    for number in ENDING_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup, or in a shell's background job
            signal.signal(number, _request_stop)


def _request_stop(number: int, _: object) -> None:
    if not INTERRUPTION.is_requested:
        INTERRUPTION.is_requested = True
        signal.signal(signal.SIGALRM, _insist)
        signal.setitimer(signal.ITIMER_REAL, NOTICING_SECONDS)
    elif number == signal.SIGINT:  # only Ctrl-C forces a stop: tools such as `timeout` send SIGTERM twice
        _force()


def _insist(*_: object) -> None:
    if not INTERRUPTION.is_winding_up:
        _force()
    signal.signal(signal.SIGALRM, _force)
    signal.setitimer(signal.ITIMER_REAL, REPORTING_SECONDS)


def _force(*_: object) -> None:
    raise KeyboardInterrupt
