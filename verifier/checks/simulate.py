"""Random runs of a model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING

from verifier.checks.reports import distinct, listed, require_values
from verifier.core.errors import InputError
from verifier.core.limits import NO_LIMITS, Budget, Limits
from verifier.core.model import Model
from verifier.workers.solo import run_solo

if TYPE_CHECKING:
    from verifier.engines.simulation.simulator import Simulation

DEFAULT_STEPS = 100
GROWTH = 8
FRESH_SEEDS = 1_000_000  # a fresh seed is below this, so that it is short enough to type


def simulate(
    model: Model,
    properties: Sequence[str] = (),
    seed: int | None = None,
    steps: int = DEFAULT_STEPS,
    limits: Limits = NO_LIMITS,
    runs: int | None = None,
) -> Simulation:
    """A run of up to `steps` steps, which ends at the first failure of `properties`, by default the model's own.

    The same seed gives the same run. Without one, a fresh seed is drawn. Raises Undecided if the limits do not suffice
    for a first step.

    With `runs`, that many are taken in machine code, or as many as the limits allow. The result is the first that
    fails, shortened, or else the first of all.
    """
    require_values(model, "simulate")
    if steps < 0:
        raise InputError(f"the number of steps must be at least 0, not {steps}")
    if runs is not None and runs < 1:
        raise InputError(f"the number of runs must be at least 1, not {runs}")
    if seed is None:
        seed = Random().randrange(FRESH_SEEDS)
    names = distinct(listed(properties) or model.property_names)
    model = model.asked(names)
    if runs is not None:
        from verifier.checks.many_runs import many_runs

        return many_runs(model, names, seed, steps, runs, limits)

    from verifier.engines.simulation.simulator import ENGINE, Simulator

    def prefixes(budget: Budget) -> Iterator[Simulation]:
        """Yields the run. With a timeout it yields ever longer prefixes, since only one replayed in time is shown."""
        length = steps if limits.timeout is None else min(1, steps)
        longest = 0
        while True:
            run = Simulator(model.machine(), names, seed, budget).run(length)
            if len(run.trace.states) < longest and not run.failed:
                budget.seconds_left()  # raises if the deadline cut this run short, so the previous one is kept
            yield run
            longest = len(run.trace.states)
            if length == steps or longest <= length:
                return
            budget.seconds_left()
            length = min(length * GROWTH, steps)

    solo = run_solo(ENGINE, [prefixes], limits.budget())
    return replace(solo.last, ending=str(solo.stop)) if solo.stop and not solo.last.failed else solo.last
