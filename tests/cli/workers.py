"""The processes that a command has started."""

import time
from contextlib import suppress

import psutil


def are_gone(workers):
    def is_alive(worker):
        with suppress(psutil.NoSuchProcess):
            return worker.status() != psutil.STATUS_ZOMBIE

    deadline = time.monotonic() + 20
    while any(map(is_alive, workers)) and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(workers) and not any(map(is_alive, workers))
