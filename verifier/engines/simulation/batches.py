"""Many random runs in machine code, in batches that each give the same answer wherever they are taken.

The order in which machine code lists successors depends on the values that it has met before. So every batch but the
first must start from the memory that the first one leaves, as it does in a forked process.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import count
from random import Random
from time import monotonic
from typing import NamedTuple

from verifier.core.errors import EvaluationError, InternalFault, Unsupported
from verifier.core.limits import Budget
from verifier.core.model import Model
from verifier.core.native import Merging
from verifier.core.properties import GoalKind
from verifier.core.results import Name, Result
from verifier.engines.enumeration.program import Program, compiled
from verifier.engines.enumeration.runs import Failing, Runs
from verifier.engines.explicit.watch import Watch
from verifier.engines.job import Job
from verifier.engines.simulation.simulator import ENGINE, Simulation, Simulator

# Batches grow from a size at which a failure comes soon to one whose values still take little memory.
FIRST_STEPS, MOST_STEPS = 1 << 14, 1 << 21
BATCHES_OF_A_SIZE = 2
TALLY_SECONDS = 0.05


class Batch(NamedTuple):
    number: int
    runs: int


class Tally(NamedTuple):
    """What a batch has done so far."""

    number: int
    runs: int
    steps: int
    given_up: Sequence[Result] = ()  # the properties that could not be evaluated
    shown: Simulation | None = None  # a failing run, or the very first


def later_batches(runs: int, steps: int) -> Iterator[Batch]:
    """Those after the first run."""
    left, size = runs - 1, FIRST_STEPS
    for number in count(1):
        if not left:
            return
        yield (batch := Batch(number, min(max(size // (steps + 1), 1), left)))
        left -= batch.runs
        if number % BATCHES_OF_A_SIZE == 0:
            size = min(2 * size, MOST_STEPS)


@contextmanager
def prepared(
    model: Model, names: Sequence[Name], seed: int, steps: int, budget: Budget
) -> Iterator[Batches | InterpretedBatches]:
    claims = Watch(model.machine(), names, ENGINE, lambda _: None, lambda _: None).open
    kinds = {name: {goal.kind for goal in claim.goals} for name, claim in claims.items()}
    job = Job(model, [name for name in claims if kinds[name] != {GoalKind.TEMPORAL}], budget)
    with ExitStack() as stack:
        batches: Batches | InterpretedBatches
        try:
            batches = Batches(stack.enter_context(compiled(job, ENGINE, Merging.NONE)), names, seed, steps)
        except Unsupported:
            batches = InterpretedBatches(job, names, seed, steps)
        yield batches


class InterpretedBatches:
    """For a model that has no machine code, such as one that draws at random by itself."""

    def __init__(self, job: Job, names: Sequence[Name], seed: int, steps: int) -> None:
        self._job, self._names, self._seed, self._steps = job, names, seed, steps

    def first(self) -> Tally:
        run = self._run(self._seed)
        return Tally(0, int(bool(run.trace.states)), _length(run), shown=run)

    def take(self, batch: Batch) -> Iterator[Tally]:
        tally, random = Tally(batch.number, 0, 0), Random(f"{self._seed} {batch.number}")
        while tally.runs < batch.runs and not tally.shown:
            run = self._run(random.getrandbits(64))
            if not run.failed:
                self._job.budget.seconds_left()  # a run that was cut short does not count
            tally = Tally(batch.number, tally.runs + 1, tally.steps + _length(run), shown=run if run.failed else None)
            yield tally

    def _run(self, seed: int) -> Simulation:
        run = Simulator(self._job.model.machine(), self._names, seed, self._job.budget).run(self._steps)
        return replace(run, seed=self._seed)


def _length(run: Simulation) -> int:
    return max(len(run.trace.states) - 1, 0)


class Batches:
    def __init__(self, program: Program, names: Sequence[Name], seed: int, steps: int) -> None:
        self._program, self._names, self._seed, self._steps = program, names, seed, steps
        self._runs: Runs | None = None

    def first(self) -> Tally:
        """Takes one run, which is shown unless a later one fails. It has no `runs` if there is no state to begin in."""
        *_, tally = self.take(Batch(0, 1))
        if tally.shown:
            return tally
        assert self._runs
        simulator, steps = self._simulator(), self._steps
        shown = simulator.run_along(self._runs.last_path(), steps) if tally.runs else simulator.run(steps)
        return tally._replace(shown=shown)

    def take(self, batch: Batch) -> Iterator[Tally]:
        """Yields a tally now and then, and at the end."""
        job, due = self._program.job, monotonic() + TALLY_SECONDS
        try:
            self._runs = self._runs or Runs(self._program, self._steps)
            for _ in self._runs.take(batch.runs, Random(f"{self._seed} {batch.number}")):
                if monotonic() > due:
                    due = monotonic() + TALLY_SECONDS
                    yield self._tally(batch)
                    job.budget.seconds_left()
                    self._program.runtime.require_room()
        except Failing as failing:
            yield self._failed(batch, self._simulator().run_along(failing.path, self._steps))
        except EvaluationError:
            yield self._failed(batch, self._simulator().run_into_undefined_start())
        else:
            yield self._tally(batch)

    def _simulator(self) -> Simulator:
        return Simulator(self._program.machine, self._names, self._seed, self._program.job.budget)

    def _tally(self, batch: Batch) -> Tally:
        runs, steps = (self._runs.count, self._runs.steps) if self._runs else (0, 0)
        return Tally(batch.number, runs, steps, list(self._program.job.results.values()))

    def _failed(self, batch: Batch, run: Simulation) -> Tally:
        if not run.failed:
            self._program.job.budget.seconds_left()
            raise InternalFault("the interpreter found fault with a run, and then could not repeat that")
        tally = self._tally(batch)
        return tally._replace(runs=max(tally.runs, 1), shown=run)
