"""Work that needs no race, in workers of its own, so that the limits hold while it compiles and inside any solver."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from time import monotonic
from typing import Any, Generic, NamedTuple, TypeVar

from verifier.core.limits import Budget, Undecided
from verifier.core.results import Name, Result, Verdict
from verifier.workers.supervision import supervise
from verifier.workers.worker import Ended, Send, Worker

GRACE_SECONDS = 0.5  # an engine that notices the deadline by itself has more to say than one that is killed

_Found = TypeVar("_Found")
Work = Callable[[Budget], Iterable[_Found]]


class Solo(NamedTuple, Generic[_Found]):
    found: list[_Found]  # all that the work yielded, in order
    stop: Exception | None  # why the work did not finish
    interrupted: bool
    seconds: float

    @property
    def results(self) -> list[Result]:
        return [each for each in self.found if isinstance(each, Result)]

    @property
    def warnings(self) -> list[str]:
        """The distinct warnings. Work gives a warning by yielding a string."""
        return list(dict.fromkeys(each for each in self.found if isinstance(each, str)))

    def unknown(self, name: Name, engine: str) -> Result:
        return Result(name, Verdict.UNKNOWN, engine, self.seconds, reason=str(self.stop or ""))

    def latest(self, names: Sequence[Name], engine: str) -> list[Result]:
        found = {result.name: result for result in self.results}
        return [found.get(name) or self.unknown(name, engine) for name in names]

    @property
    def last(self) -> _Found:
        """The last thing found. It raises what stopped the work if that was an interrupt, or if nothing was found."""
        if self.interrupted:
            raise KeyboardInterrupt
        if self.stop and not self.found:
            raise self.stop
        return self.found[-1]


def run_solo(
    name: str,
    shares: Sequence[Work[_Found]],
    budget: Budget,
    jobs: int | None = None,
    grace: float = GRACE_SECONDS,
    tolerated: tuple[type[Exception], ...] = (Undecided,),
    on_turn: Callable[[], None] = lambda: None,
) -> Solo[_Found]:
    """Runs each share in a worker. `name` is for the statistics. A problem that is not `tolerated` is raised."""
    found: list[_Found] = []
    stop, started = None, monotonic()

    def receive(_: Worker, message: Any) -> None:
        nonlocal stop
        if not isinstance(message, Ended):
            found.append(message)
        elif isinstance(message.problem, tolerated):
            stop = message.problem
        elif message.problem:
            raise message.problem

    budgets = [(share, budget.of_worker(name)) for share in shares]
    workers = [Worker(partial(_serve, share, own), statistics=own.statistics) for share, own in budgets]
    with budget.statistics.phase(name):
        interrupted = supervise(workers, with_grace(budget, grace), jobs, receive, on_turn)
    return Solo(found, stop, interrupted, monotonic() - started)


def handed_out(tasks: Sequence[_Found]) -> Iterator[_Found]:
    """An iterator for workers that are yet to start. Each task goes to the first of them that asks for one."""
    from multiprocessing import get_context

    taken = get_context("fork").Value("q", 0)

    def take() -> int:
        with taken.get_lock():
            taken.value += 1
            return int(taken.value) - 1

    return (tasks[place] for place in takewhile(lambda place: place < len(tasks), iter(take, None)))


class Rival(NamedTuple, Generic[_Found]):
    name: str
    work: Work[_Found]
    is_enough: Callable[[list[_Found]], bool]  # all that it found, once it is over
    delay: float = 0.0  # it starts after this many seconds, or when no other is at work


def run_rivals(
    rivals: Sequence[Rival[_Found]],
    budget: Budget,
    jobs: int | None,
    tolerated: tuple[type[Exception], ...],
    on_turn: Callable[[], None],
) -> tuple[list[Solo[_Found]], int | None]:
    """Runs them until one has found enough. Returns what each did, and the place of that one if there is any."""
    budgets, started = [budget.of_worker(each.name) for each in rivals], monotonic()
    workers = [
        Worker(partial(_serve, rival.work, own), statistics=own.statistics)
        for rival, own in zip(rivals, budgets, strict=True)
    ]
    solos, winner = [Solo[_Found]([], None, False, 0.0) for _ in rivals], None

    def admit() -> None:
        soonest = min((x.delay for x, worker in zip(rivals, workers, strict=True) if not worker.is_over), default=0)
        for rival, worker in zip(rivals, workers, strict=True):
            worker.weight = float(rival.delay <= max(soonest, monotonic() - started))
        on_turn()

    def receive(worker: Worker, message: Any) -> None:
        nonlocal winner
        place = workers.index(worker)
        if not isinstance(message, Ended):
            solos[place].found.append(message)
        elif isinstance(message.problem, tolerated):
            solos[place] = solos[place]._replace(stop=message.problem)
        elif message.problem:
            raise message.problem
        elif winner is None and rivals[place].is_enough(solos[place].found):
            winner = place
            for each in workers:
                each.kill()

    admit()
    with budget.statistics.phase(rivals[0].name):
        interrupted = supervise(workers, with_grace(budget), jobs, receive, admit)
    return [each._replace(interrupted=interrupted, seconds=monotonic() - started) for each in solos], winner


def with_grace(budget: Budget, seconds: float = GRACE_SECONDS) -> Budget:
    return replace(budget, deadline=budget.deadline + seconds)


def _serve(work: Work[object], budget: Budget, send: Send) -> None:
    with budget.statistics.phase("search"):
        for found in work(budget):
            send(found)
