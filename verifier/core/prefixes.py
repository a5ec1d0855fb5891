"""When a finite run is a counterexample to a temporal formula, whatever follows it."""

from __future__ import annotations

from collections.abc import Sized

from verifier.core.system import Stuttering


def prefixes_refute(stuttering: Stuttering, assumed_formulas: Sized) -> bool:
    """Whether every finite run is the start of one that counts.

    That is so of processes, whose fairness any run can still meet, and whose formulas speak of states. A
    specification that may always stutter can have fairness that rules a prefix out, so it needs a whole lasso, as in
    TLC. If it has none, stuttering makes any prefix a lasso.
    """
    return stuttering is Stuttering.WHEN_STUCK and not len(assumed_formulas)
