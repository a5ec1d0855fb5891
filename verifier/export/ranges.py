"""Whether a run leaves the guessed ranges."""

from __future__ import annotations

from verifier.core.choice import Choice
from verifier.core.limits import OUT_OF_MEMORY, Budget, Exhausted, Undecided
from verifier.core.model import Compiled, Model
from verifier.core.system import Run
from verifier.core.walk import support
from verifier.engines.bad_states import Question
from verifier.engines.induction.unrolling import Unrolling
from verifier.engines.job import Job
from verifier.engines.prover import Reached, Target

UNBOUNDED_DEPTH = 12  # tuning: how many steps to search when a variable is unbounded, so that BDDs cannot be used


def find_overflow(model: Model, compiled: Compiled, budget: Budget) -> Run | None:
    """A run to a state where some command overflows, or None if there is none. Raises Undecided or Unsupported."""
    system, terms = compiled.system, compiled.system.terms
    steps = Choice(system, system.commands)
    if steps.overflow is terms.false:
        return None
    if all(variable.is_bounded for variable in (*system.variables, *steps.inputs, *support([system.initial]))):
        return _by_bdds(model, compiled, budget)
    if not Unrolling(system, steps, system.wellformed, budget).is_possible(steps.overflow):
        return None
    runs = Unrolling(system, steps, system.initial, budget)
    for _ in range(UNBOUNDED_DEPTH):
        if run := runs.find(Question(steps.overflow)):
            return run
        runs.extend()
    raise Undecided(f"no run of up to {UNBOUNDED_DEPTH} steps leaves the ranges")


def _by_bdds(model: Model, compiled: Compiled, budget: Budget) -> Run | None:
    from verifier.engines.bdd.prover import BddProver
    from verifier.solvers.bdd import DDMemoryError

    target = Target(list(map(compiled.system.overflows, compiled.system.commands)))
    job = Job(model, [], budget)
    try:
        _, answer = next(BddProver(compiled, job).answers([target], lambda target: True))
    except DDMemoryError:
        raise Exhausted(OUT_OF_MEMORY) from None
    return answer.run if isinstance(answer, Reached) else None
