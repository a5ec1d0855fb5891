"""One engine in a worker of its own, so that the limits hold while it compiles and inside any solver call."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from time import monotonic
from typing import NamedTuple

from verifier.core.results import Result, Verdict
from verifier.portfolio.supervision import supervise
from verifier.portfolio.worker import Ended, Send, Worker
from verifier.solvers.solver import Budget, Undecided

GRACE_SECONDS = 0.5  # an engine that notices the deadline by itself has more to say than one that is killed


class Solo(NamedTuple):
    results: list[Result]  # all that it gave, in order
    stopped: str  # why it did not finish; empty if it did
    interrupted: bool
    seconds: float

    def unknown(self, name: str, engine: str) -> Result:
        return Result(name, Verdict.UNKNOWN, engine, self.seconds, reason=self.stopped)


def run_alone(work: Callable[[], Iterable[Result]], budget: Budget) -> Solo:
    results: list[Result] = []
    stopped, started = "", monotonic()

    def serve(send: Send) -> None:
        for result in work():
            send(result)

    def receive(_: Worker, message: object) -> None:
        nonlocal stopped
        match message:
            case Result():
                results.append(message)
            case Ended(Undecided() as problem):
                stopped = str(problem)
            case Ended(Exception() as problem):
                raise problem

    interrupted = supervise([Worker(serve)], replace(budget, deadline=budget.deadline + GRACE_SECONDS), 1, receive)
    return Solo(results, stopped, interrupted, monotonic() - started)
