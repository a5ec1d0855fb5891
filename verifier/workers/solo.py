"""One engine in a worker of its own, so that the limits hold while it compiles and inside any solver call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from verifier.core.results import Result, Verdict
from verifier.portfolio.link import Warned
from verifier.solvers.solver import Budget, Undecided
from verifier.workers.supervision import supervise
from verifier.workers.worker import Ended, Send, Worker

GRACE_SECONDS = 0.5  # an engine that notices the deadline by itself has more to say than one that is killed


class Solo(NamedTuple):
    results: list[Result]  # all that it gave, in order
    stopped: str  # why it did not finish; empty if it did
    interrupted: bool
    seconds: float
    warnings: list[str]

    def unknown(self, name: str, engine: str) -> Result:
        return Result(name, Verdict.UNKNOWN, engine, self.seconds, reason=self.stopped)


_Found = TypeVar("_Found")
Work = Callable[[], Iterable[Result | Warned]]


def run_alone(work: Work, budget: Budget) -> Solo:
    return run_side_by_side([work], budget)


def last_found(work: Callable[[], Iterable[_Found]], budget: Budget) -> tuple[_Found, Undecided | None]:
    """The last thing that `work` yields within the limits, and what stopped it. That is raised if there is nothing."""
    found: list[_Found] = []
    stops: list[Undecided] = []

    def receive(_: Worker, message: Any) -> None:
        match message:
            case Ended(Undecided() as problem):
                stops.append(problem)
            case Ended(Exception() as problem):
                raise problem
            case _ if not isinstance(message, Ended):
                found[:] = [message]

    if supervise([Worker(partial(_serve, work))], with_grace(budget), 1, receive):
        raise KeyboardInterrupt
    if not found:
        raise stops[0]
    return found[0], next(iter(stops), None)


def with_grace(budget: Budget) -> Budget:
    return replace(budget, deadline=budget.deadline + GRACE_SECONDS)


def _serve(work: Callable[[], Iterable[object]], send: Send) -> None:
    for result in work():
        send(result)


def run_side_by_side(shares: Sequence[Work], budget: Budget) -> Solo:
    """One engine's work in independent shares, all running at once."""
    results: list[Result] = []
    warnings: list[str] = []
    stopped, started = "", monotonic()

    def receive(_: Worker, message: object) -> None:
        nonlocal stopped
        match message:
            case Result():
                results.append(message)
            case Warned():
                warnings.extend(each for each in message.warnings if each not in warnings)
            case Ended(Undecided() as problem):
                stopped = str(problem)
            case Ended(Exception() as problem):
                raise problem

    workers = [Worker(partial(_serve, share)) for share in shares]
    interrupted = supervise(workers, with_grace(budget), len(workers), receive)
    return Solo(results, stopped, interrupted, monotonic() - started, warnings)
