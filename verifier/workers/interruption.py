"""A request to stop, which a signal handler makes and the loops that wait for workers honour between turns.

An exception that is raised at an arbitrary instruction could strike between a verdict and its record. This is state of
the whole process, as signals are.
"""

from __future__ import annotations

from verifier.core.records import dataclass


@dataclass
class Interruption:
    is_requested: bool = False
    is_winding_up: bool = False  # a report is on its way, so there is no need for force

    def honour(self) -> None:
        """Raises KeyboardInterrupt once it is requested, and ever after, so that no later stage starts."""
        if self.is_requested:
            self.is_winding_up = True
            raise KeyboardInterrupt


INTERRUPTION = Interruption()
