"""The resources that a check may use."""

from __future__ import annotations

from dataclasses import dataclass

from verifier.solvers.solver import Budget


@dataclass(frozen=True)
class Limits:
    """For a whole check."""

    timeout: float | None = None  # seconds; by default there is no limit
    memory_gb: float | None = None  # of all its processes together; by default, most of what is free
    jobs: int | None = None  # the most processes to run at a time; by default, one for each core

    def budget(self) -> Budget:
        return Budget.starting_now(self.timeout, self.memory_gb)


NO_LIMITS = Limits()
