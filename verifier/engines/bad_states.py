"""Safety goals, lowered to the one thing that engines decide: whether a bad state is reachable."""

from __future__ import annotations

from collections.abc import Sequence

from verifier.core.choice import Choice
from verifier.core.properties import Goal, GoalKind
from verifier.core.records import dataclass
from verifier.core.system import System
from verifier.core.terms import Term


@dataclass(frozen=True)
class Question:
    bad: Term  # over the state, and inputs that may take any value
    step: Choice | None = None  # for a step goal, the bad step, which extends the run to the state


def lower(system: System, goals: Sequence[Goal[Term]], steps: Choice) -> Question:
    """The condition under which one of `goals`, all of one kind, fails. Raises Unsupported for inexpressible deadlock.

    An initial goal is to be asked of initial states only; a step goal covers the commands of `steps`.
    """
    terms = system.terms
    broken = terms.not_(terms.all(goal.test for goal in goals))
    match goals[0].kind:
        case GoalKind.STEP:
            return Question(terms.and_(steps.fires, steps.during(broken)), steps)
        case GoalKind.DEADLOCK:
            return Question(terms.and_(system.constraint, system.stuck(), broken))
        case kind:
            assert kind is not GoalKind.TEMPORAL
            return Question(broken)
