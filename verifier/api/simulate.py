"""A random run of a model."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from verifier.api.limits import NO_LIMITS, Limits
from verifier.api.reports import distinct, require_values
from verifier.core.errors import InputError
from verifier.core.model import Model
from verifier.engines.simulation import Simulation, Simulator

DEFAULT_STEPS = 100
FRESH_SEEDS = 1_000_000  # few enough to type


def simulate(
    model: Model,
    properties: Sequence[str] = (),
    seed: int | None = None,
    steps: int = DEFAULT_STEPS,
    limits: Limits = NO_LIMITS,
) -> Simulation:
    """A run of up to `steps` steps, which ends at the first failure of `properties`, by default the model's own.

    The same seed gives the same run. Without one, a fresh seed is drawn.
    """
    require_values(model, "simulate")
    if steps < 0:
        raise InputError(f"the number of steps must be at least 0, not {steps}")
    if seed is None:
        seed = Random().randrange(FRESH_SEEDS)
    return Simulator(model.machine(), distinct(properties or model.property_names), seed, limits.budget()).run(steps)
