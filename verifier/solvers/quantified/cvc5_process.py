"""cvc5 in a process of its own, since it holds Python's lock while it works and can run far past its time limit.

The process is not forked: Z3 makes a fork wait for the calls in other threads.
"""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Mapping

from verifier.core.errors import InternalFault
from verifier.core.limits import Undecided
from verifier.core.orphans import die_with
from verifier.solvers.scripts import NARROWLY, Refused, by_cvc5_with

STARTING_SECONDS = 0.15
_ANSWERS: Mapping[str, bool | None] = {"sat": True, "unsat": False, "unknown": None, "": None}


class Cvc5Process:
    """It dies with the thread that starts it."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            encoding="utf-8",
        )

    def is_satisfiable(self, commands: str, seconds: float) -> bool | None:
        with self._process as process:
            try:
                reply, _ = process.communicate(commands, seconds + STARTING_SECONDS)
            except subprocess.TimeoutExpired:
                return None
            finally:
                process.kill()
        if reply not in _ANSWERS:
            raise InternalFault(reply)
        return _ANSWERS[reply]

    def interrupt(self) -> None:
        self._process.kill()


def _reply(commands: str) -> str:
    try:
        return "sat" if by_cvc5_with(commands, NARROWLY) else "unsat"
    except Undecided:
        return "unknown"
    except Refused as problem:
        return str(problem)


if __name__ == "__main__":
    die_with(int(sys.argv[1]))
    os.write(1, _reply(sys.stdin.buffer.read().decode()).encode())
    os._exit(0)  # freeing cvc5's terms takes time
