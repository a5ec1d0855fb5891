"""A search for counterexamples in which no choice goes by the clock, so that they are a function of the job alone.

Engines take their turns in a fixed order, and a turn ends after a fixed amount of work. The last one has no end.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from math import inf

from verifier.core.errors import EvaluationError, Unsupported
from verifier.core.limits import Exhausted, Undecided
from verifier.core.model import Machine
from verifier.core.properties import GoalKind
from verifier.core.results import Name, Result, Verdict
from verifier.engines.explicit import engine as explicit
from verifier.engines.job import Job

# Tuning: the interpreter expands this many states before machine code is worth compiling. A model with more initial
# states than the second number, or more steps from the first of them, goes straight to BDDs.
INTERPRETED_STATES, WIDEST = 1024, 5000


class _Turn(Job):
    on_result: Callable[[Result], None]

    def report(self, result: Result) -> None:
        super().report(result)
        self.on_result(result)

    def report_undefined(self, result: Result) -> None:
        self.on_result(result)


def search(job: Job, on_result: Callable[[Result], None]) -> None:
    """Passes on what the engines report. Only the first counterexample of each verdict to a property counts."""
    names = list(job.names)
    for engine in _engines(job.model.machine()):
        turn = _Turn(job.model, names, job.budget, job.shortest)
        turn.on_result = on_result
        try:
            engine(turn)
        except Exhausted:
            raise  # a limit strikes at no fixed point, so what followed would vary
        except (Unsupported, Undecided):
            pass
        settled = {name for name, each in turn.results.items() if each.verdict is not Verdict.UNKNOWN}
        if not (names := [name for name in names if name not in settled]):
            return


def _engines(machine: Machine) -> Sequence[Callable[[Job], None]]:
    if _is_wide(machine):
        return _by_bdds, _enumerate, explicit.run
    return _interpret, _enumerate, _by_bdds, explicit.run


def _is_wide(machine: Machine) -> bool:
    with suppress(EvaluationError, Unsupported):
        initial = list(islice(machine.initial_states(), WIDEST + 1))
        moves = (move for state in initial[:1] for move in machine.moves(state))
        return len(initial) > WIDEST or len(list(islice(moves, WIDEST + 1))) > WIDEST
    return False


def _interpret(job: Job) -> None:
    job.budget = job.budget.tuned(explicit.ExplicitTuning(most_states=INTERPRETED_STATES))
    explicit.run(job)


def _enumerate(job: Job) -> None:
    from verifier.engines.enumeration import steady

    steady.run(job)


def _by_bdds(job: Job) -> None:
    from verifier.engines.bdd import engine
    from verifier.engines.bdd.tuning import BddTuning

    if job.shortest:  # for any other property a bounded search, which goes by the clock, would shorten the run
        job.names = [name for name in job.names if _is_plain_safety(job.model.machine(), name)]
    if job.names:
        job.budget = job.budget.tuned(BddTuning(chaining_seconds=inf, untuned_seconds=inf, look_pause=0))
        engine.run(job)


def _is_plain_safety(machine: Machine, name: Name) -> bool:
    with suppress(Unsupported):
        kinds = {goal.kind for goal in machine.claim(name).goals}
        return len(kinds) == 1 and GoalKind.TEMPORAL not in kinds
    return False
